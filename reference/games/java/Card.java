/** A playing card: a face and a suit, both strings. */
public class Card {
    public static final java.util.List<String> FACES = java.util.List.of(
        "Ace", "Deuce", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Jack", "Queen", "King");
    public static final java.util.List<String> SUITS = java.util.List.of("Hearts", "Diamonds", "Clubs", "Spades");

    private String face;
    private String suit;

    /** Makes a card, such as new Card("Ace", "Hearts"). */
    public Card(String face, String suit) {
        this.face = face;
        this.suit = suit;
    }

    public String getFace() {
        return face;
    }

    public String getSuit() {
        return suit;
    }

    public void setFace(String face) {
        this.face = face;
    }

    public void setSuit(String suit) {
        this.suit = suit;
    }

    /** Returns the name, such as Ace of Hearts. */
    @Override
    public String toString() {
        return face + " of " + suit;
    }

    /** Returns whether the other is a card of the same face and suit. */
    @Override
    public boolean equals(Object other) {
        return other instanceof Card card && face.equals(card.face) && suit.equals(card.suit);
    }
}
