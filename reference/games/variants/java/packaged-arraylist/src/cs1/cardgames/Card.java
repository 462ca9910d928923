package cs1.cardgames;

import java.util.Objects;

public class Card {
    private String face, suit;

    public Card(String face, String suit) {
        setFace(face);
        setSuit(suit);
    }

    public String getFace() { return face; }
    public String getSuit() { return suit; }
    public void setFace(String face) { this.face = face; }
    public void setSuit(String suit) { this.suit = suit; }

    @Override public String toString() { return String.format("%s of %s", face, suit); }
    @Override public int hashCode() { return Objects.hash(face, suit); }

    @Override public boolean equals(Object obj) {
        return obj instanceof Card other && Objects.equals(face, other.face) && Objects.equals(suit, other.suit);
    }
}
