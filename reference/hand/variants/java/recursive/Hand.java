abstract class Pile {
    Card[] cards;
    int numCards;

    public int getNumCards() { return numCards; }

    public Card getCard(int i) {
        switch (Integer.signum(i) < 0 || i >= numCards ? "bad" : "good") {
            case "good":
                return cards[i];
            default:
                throw new IllegalArgumentException("{ no card }");
        }
    }
}

public class Hand extends Pile {
    public Hand(int size) {
        super();
        cards = new Card[size];
    }

    public void addCard(Card card) {
        if (card == null) throw new IllegalArgumentException();
        else if (numCards == cards.length) throw new IllegalStateException();
        else cards[numCards++] = card;
    }

    private String from(int i) { return i == numCards ? "]" : (i == 0 ? "" : ", ") + cards[i].getAbbrev() + from(i + 1); }
    public String toString() { return '[' + from(0); }

    public Card playCard(int i) {
        Card card = getCard(i);
        if (i == numCards - 1) numCards--;
        else cards[i] = playCard(i + 1);
        return card;
    }

    private Card best(int n) { return n == 1 ? cards[0] : better(best(n - 1), cards[n - 1]); }
    private static Card better(Card first, Card second) { return first.getValue() < second.getValue() ? second : first; }
    public Card highCard() { return best(numCards); }

    private int count(int rank, int n) { return n == 0 ? 0 : count(rank, n - 1) + (cards[n - 1].getRank() == rank ? 1 : 0); }
    public int numCardsOfRank(int rank) { return count(rank, numCards); }

    private boolean oneSuit(int n) { return n < 2 || cards[n - 1].getSuit() == cards[n - 2].getSuit() && oneSuit(n - 1); }
    public boolean hasFlush() { return oneSuit(numCards); }

    private int sets(int size, int rank) { return rank == 0 ? 0 : sets(size, rank - 1) + Math.min(1, numCardsOfRank(rank) / size); }
    public boolean hasPair() { return sets(2, 13) > 0; }
    public boolean hasTwoPairs() { return sets(2, 13) > 1; }
    public boolean hasThreeOfAKind() { return sets(3, 13) > 0; }
    public boolean hasFourOfAKind() { return sets(4, 13) > 0; }

    public int handType() {
        return hasFourOfAKind() ? 5 : hasFlush() ? 4 : hasThreeOfAKind() ? 3 : Math.min(sets(2, 13), 2);
    }

    public static void main(String[] args) {
        System.out.println(new Hand(new Deck().getCardsLeft()));
    }
}
