public class Card {
    private String face;
    private String suit;

    public Card(String face, String suit) {
        this.face = face;
        this.suit = suit;
    }

    public String getFace() { return this.face; }
    public String getSuit() { return this.suit; }
    public void setFace(String face) { this.face = face; }
    public void setSuit(String suit) { this.suit = suit; }
    public String toString() { return this.face + " of " + this.suit; }

    public boolean equals(Object obj) {
        if (obj == null || getClass() != obj.getClass()) return false;
        Card that = (Card) obj;
        return this.face.equals(that.face) && this.suit.equals(that.suit);
    }
}
