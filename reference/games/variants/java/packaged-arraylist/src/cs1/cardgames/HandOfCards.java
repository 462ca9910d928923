package cs1.cardgames;

import java.util.*;

public class HandOfCards {
    private final Card[] cards;
    private int firstEmpty = 0;

    public HandOfCards(int capacity) { cards = new Card[capacity]; }

    public Card[] getCards() { return Arrays.copyOf(cards, firstEmpty); }

    public Boolean addCard(Card card) {
        if (firstEmpty == cards.length) return false;
        cards[firstEmpty++] = card;
        return true;
    }

    private Map<String, Integer> tally() {
        Map<String, Integer> counts = new HashMap<>();
        for (Card c : getCards()) counts.put(c.getFace(), counts.getOrDefault(c.getFace(), 0) + 1);
        return counts;
    }

    public Boolean hasPair() { return tally().size() < firstEmpty; }

    public Boolean hasFullHouse() {
        return firstEmpty == 5 && tally().containsValue(3) && tally().containsValue(2);
    }

    public Boolean isFlush() {
        Set<String> suits = new HashSet<>();
        for (Card c : getCards()) suits.add(c.getSuit());
        return suits.size() == 1;
    }

    public Integer sumFaces() {
        int total = 0;
        for (Card c : getCards()) total += Math.min(10, DeckOfCards.FACES.indexOf(c.getFace()) + 1);
        return total;
    }

    @Override public String toString() { return Arrays.toString(getCards()); }
}
