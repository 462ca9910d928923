public class Card {
    private String face;
    private String suit;

    public Card() { this("Ace", "Spades"); }

    public Card(String newFace, String newSuit) {
        face = newFace;
        suit = newSuit;
    }

    public String getFace() { return face; }
    public void setFace(String newFace) { face = newFace; }
    public String getSuit() { return suit; }
    public void setSuit(String newSuit) { suit = newSuit; }
    public String toString() { return getFace() + " of " + getSuit(); }
    public boolean equals(Object other) { return other instanceof Card && toString().equals(other.toString()); }
}
