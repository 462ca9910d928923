/** A playing card: a face and a suit, both strings. */
public class Card {
    public static final java.util.List<String> FACES = java.util.List.of(
        "Ace", "Deuce", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Jack", "Queen", "King");
    public static final java.util.List<String> SUITS = java.util.List.of("Hearts", "Diamonds", "Clubs", "Spades");

    /** Makes a card, such as new Card("Ace", "Hearts"). */
    public Card(String face, String suit) {
        throw new UnsupportedOperationException("not written yet");
    }

    public String getFace() {
        throw new UnsupportedOperationException("not written yet");
    }

    public String getSuit() {
        throw new UnsupportedOperationException("not written yet");
    }

    public void setFace(String face) {
        throw new UnsupportedOperationException("not written yet");
    }

    public void setSuit(String suit) {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns the name, such as Ace of Hearts. */
    @Override
    public String toString() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Returns whether the other is a card of the same face and suit. */
    @Override
    public boolean equals(Object other) {
        throw new UnsupportedOperationException("not written yet");
    }
}
