/** The cards of one player: a private array, and firstEmpty, the index of its first empty slot. */
public class HandOfCards {
    /** Makes an empty hand with room for size cards. */
    public HandOfCards(int size) {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Adds the card if there is room, and otherwise changes nothing. */
    public void addCard(Card card) {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns whether at least two cards have the same face. */
    public boolean hasPair() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns whether all the cards have the same suit, however many there are. */
    public boolean isFlush() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Extra credit: returns the sum of the faces. An ace is 1; a jack, queen or king is 10. */
    public int sumFaces() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Extra credit: returns whether the hand is exactly three cards of one face and two of another. */
    public boolean isFullHouse() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns the names of the cards. */
    @Override
    public String toString() {
        throw new UnsupportedOperationException("not written yet");
    }
}
