public class Card {
    private String face;
    private String suit;

    public Card(String cardFace, String cardSuit) {
        face = cardFace;
        suit = cardSuit;
    }

    public String getFace() { return face; }
    public String getSuit() { return suit; }
    public void setFace(String face) { this.face = face; }
    public void setSuit(String suit) { this.suit = suit; }
    public String toString() { return face + " of " + suit; }

    public boolean equals(Object o) {
        return o instanceof Card && face.equals(((Card) o).face) && suit.equals(((Card) o).suit);
    }
}
