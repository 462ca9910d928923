package cs1.cardgames;

import java.util.*;

public class DeckOfCards {
    static final List<String> FACES = List.of("Ace", "Two", "Three", "Four", "Five", "Six", "Seven",
            "Eight", "Nine", "Ten", "Jack", "Queen", "King");
    private final ArrayList<Card> cards = new ArrayList<>();

    public DeckOfCards() { refill(); }

    private void refill() {
        cards.clear();
        for (String suit : List.of("Clubs", "Diamonds", "Hearts", "Spades"))
            for (String face : FACES) cards.add(new Card(face, suit));
    }

    public void shuffle() {
        refill();
        Collections.shuffle(cards);
    }

    public Boolean isEmpty() { return cards.isEmpty(); }
    public Card dealCard() { return isEmpty() ? null : cards.remove(0); }

    @Override public String toString() { return cards.toString(); }
    @Override public int hashCode() { return cards.hashCode(); }
    @Override public boolean equals(Object obj) { return obj instanceof DeckOfCards d && cards.equals(d.cards); }
}
