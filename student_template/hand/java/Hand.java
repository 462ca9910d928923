/** Up to a fixed number of playing cards, kept in the order in which they were added. */
public class Hand {
    // The types of hand. A better hand has a larger number.
    public static final int HIGH_CARD = 0;
    public static final int PAIR = 1;
    public static final int TWO_PAIRS = 2;
    public static final int THREE_OF_A_KIND = 3;
    public static final int FLUSH = 4;
    public static final int FOUR_OF_A_KIND = 5;

    // The only two fields. The cards are in the first numCards slots of the array.
    private Card[] cards;
    private int numCards;

    /** Makes an empty hand: cards is an array of exactly maxCards slots. */
    public Hand(int maxCards) {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns the sum of the values of the cards, which is 0 for an empty hand. */
    public int getTotalValue() {
        int total = 0;
        for (int i = 0; i < numCards; i++) {
            total += cards[i].getValue();
        }
        return total;
    }

    /** Returns how many cards the hand holds now. */
    public int getNumCards() {
        throw new UnsupportedOperationException("not written yet");
    }

    /**
     * Puts the card into the first empty slot.
     *
     * @throws IllegalArgumentException if card is null
     * @throws IllegalStateException if the hand is full
     */
    public void addCard(Card card) {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns the abbreviations in the form [3H, JS], or [] for an empty hand. */
    @Override
    public String toString() {
        throw new UnsupportedOperationException("not written yet");
    }

    /**
     * Returns the card at the index.
     *
     * @throws IllegalArgumentException if there is no card there
     */
    public Card getCard(int index) {
        throw new UnsupportedOperationException("not written yet");
    }

    /**
     * Removes and returns the card at the index, and moves the later cards left.
     *
     * @throws IllegalArgumentException if there is no card there
     */
    public Card playCard(int index) {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns the card of largest value; of several, the first. */
    public Card highCard() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns how many cards have the rank, which is 0 for an invalid rank. */
    public int numCardsOfRank(int rank) {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns whether all the cards have the same suit. */
    public boolean hasFlush() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Extra credit: returns whether some rank occurs at least twice. */
    public boolean hasPair() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Extra credit: returns whether two different ranks each occur at least twice. */
    public boolean hasTwoPairs() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Extra credit: returns whether some rank occurs at least three times. */
    public boolean hasThreeOfAKind() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Extra credit: returns whether some rank occurs at least four times. */
    public boolean hasFourOfAKind() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Extra credit: returns the largest of the hand-type constants that applies. */
    public int handType() {
        throw new UnsupportedOperationException("not written yet");
    }
}
