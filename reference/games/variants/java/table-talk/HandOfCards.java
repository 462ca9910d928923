import java.util.*;

public class HandOfCards {
    private Card[] cards;
    private int firstEmpty;

    public HandOfCards(int limit) { cards = new Card[limit]; }

    public void addCard(Card card) {
        if (firstEmpty >= cards.length) throw new IllegalStateException("The hand is full");
        cards[firstEmpty++] = card;
    }

    public void clear() {
        Arrays.fill(cards, null);
        firstEmpty = 0;
    }

    private int[] sortedRanks() {
        int[] ranks = new int[firstEmpty];
        for (int i = 0; i < firstEmpty; i++)
            ranks[i] = Arrays.asList(DeckOfCards.getFaces()).indexOf(cards[i].getFace()) + 1;
        Arrays.sort(ranks);
        return ranks;
    }

    public boolean hasPair() { return Arrays.stream(sortedRanks()).distinct().count() < firstEmpty; }
    public boolean isFlush() { return Arrays.stream(cards, 0, firstEmpty).map(Card::getSuit).distinct().count() == 1; }
    public int sumFaces() { return Arrays.stream(sortedRanks()).map(r -> Math.min(r, 10)).sum(); }

    public boolean isAFullHouse() {
        int[] r = sortedRanks();
        return r.length == 5 && r[0] != r[4] && r[0] == r[1] && r[3] == r[4] && (r[2] == r[0] || r[2] == r[4]);
    }

    public String toString() { return Arrays.toString(Arrays.copyOf(cards, firstEmpty)); }
}
