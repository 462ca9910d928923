/** A playing card. This file is provided: grading always uses the original. */
public class Card {
    public static final int ACE = 1;
    public static final int JACK = 11;
    public static final int QUEEN = 12;
    public static final int KING = 13;

    public static final int DIAMONDS = 0;
    public static final int HEARTS = 1;
    public static final int CLUBS = 2;
    public static final int SPADES = 3;

    // Ranks start at 1, so slot 0 is unused.
    public static final String[] RANK_NAMES =
        {null, "Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King"};
    public static final String[] RANK_ABBREVS =
        {null, "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"};
    public static final String[] SUIT_NAMES = {"Diamonds", "Hearts", "Clubs", "Spades"};
    public static final String[] SUIT_ABBREVS = {"D", "H", "C", "S"};

    private final int rank;
    private final int suit;
    private int value;

    /** Makes a card of the usual value: 1 for an ace, 10 for a face card, and otherwise its rank. */
    public Card(int rank, int suit) {
        this(rank, suit, Math.min(rank, 10));
    }

    public Card(int rank, int suit, int value) {
        if (rank < ACE || rank > KING) {
            throw new IllegalArgumentException("invalid rank: " + rank);
        }
        if (suit < DIAMONDS || suit > SPADES) {
            throw new IllegalArgumentException("invalid suit: " + suit);
        }
        this.rank = rank;
        this.suit = suit;
        setValue(value);
    }

    /** Makes a copy. */
    public Card(Card other) {
        this(other.rank, other.suit, other.value);
    }

    public int getRank() {
        return rank;
    }

    public int getSuit() {
        return suit;
    }

    public int getValue() {
        return value;
    }

    public void setValue(int value) {
        if (value < 0) {
            throw new IllegalArgumentException("invalid value: " + value);
        }
        this.value = value;
    }

    public boolean isAce() {
        return rank == ACE;
    }

    public boolean isFaceCard() {
        return rank >= JACK;
    }

    /** Returns a short name, such as AS, 3H or 10C. */
    public String getAbbrev() {
        return RANK_ABBREVS[rank] + SUIT_ABBREVS[suit];
    }

    /** Returns the full name, such as Ace of Spades. */
    @Override
    public String toString() {
        return RANK_NAMES[rank] + " of " + SUIT_NAMES[suit];
    }

    /** Cards are equal when rank and suit are, whatever their values. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Card && rank == ((Card) other).rank && suit == ((Card) other).suit;
    }

    @Override
    public int hashCode() {
        return 4 * rank + suit;
    }
}
