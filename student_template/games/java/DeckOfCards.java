/** The 52 cards, dealt one at a time. Keep the array private. */
public class DeckOfCards {
    /** Makes a deck with every card in it, always in the same order. */
    public DeckOfCards() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Brings back all 52 cards, in a new random order. */
    public void shuffle() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns the next card, or null when all have been dealt. */
    public Card dealCard() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns text that names every card. Prints nothing, and deals nothing. */
    @Override
    public String toString() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns whether the other is a deck with the same cards in the same order. */
    @Override
    public boolean equals(Object other) {
        throw new UnsupportedOperationException("not written yet");
    }
}
