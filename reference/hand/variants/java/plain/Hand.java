public class Hand {
    private Card[] cards;
    private int numCards;

    public Hand(int size) {
        cards = new Card[size];
        numCards = 0;
    }

    public int getNumCards() {
        return numCards;
    }

    public void addCard(Card card) {
        if (card == null) throw new IllegalArgumentException("that is not a card");
        if (numCards >= cards.length) throw new IllegalStateException("no room");
        cards[numCards] = card;
        numCards += 1;
    }

    public String toString() {
        String text = "";
        for (int i = 0; i < numCards; i++) {
            if (i > 0) text += ", ";
            text += cards[i].getAbbrev();
        }
        return "[" + text + "]";
    }

    public Card getCard(int index) {
        if (index < 0 || index >= numCards) throw new IllegalArgumentException("bad index");
        return cards[index];
    }

    public Card playCard(int position) {
        if (position < 0 || position >= numCards) throw new IllegalArgumentException("bad position");
        Card played = cards[position];
        for (int i = position; i < numCards - 1; i++) cards[i] = cards[i + 1];
        numCards -= 1;
        return played;
    }

    public Card highCard() {
        int best = 0;
        for (int i = 1; i < numCards; i++) {
            if (cards[i].getValue() > cards[best].getValue()) best = i;
        }
        return cards[best];
    }

    public int numCardsOfRank(int rank) {
        int count = 0;
        for (int i = 0; i < numCards; i++) {
            if (cards[i].getRank() == rank) count++;
        }
        return count;
    }

    public boolean hasFlush() {
        for (int k = 1; k < numCards; k++) {
            if (cards[k].getSuit() != cards[0].getSuit()) return false;
        }
        return true;
    }

    private int[] tally() {
        int[] counts = new int[14];
        for (int i = 0; i < numCards; i++) counts[cards[i].getRank()]++;
        java.util.Arrays.sort(counts);
        return counts;
    }

    public boolean hasPair() { return tally()[13] >= 2; }
    public boolean hasTwoPairs() { return tally()[12] >= 2; }
    public boolean hasThreeOfAKind() { return tally()[13] >= 3; }
    public boolean hasFourOfAKind() { return tally()[13] >= 4; }

    public int handType() {
        int most = tally()[13], suits = 0;
        for (int i = 0; i < numCards; i++) suits |= 1 << cards[i].getSuit();
        if (most >= 4) return 5;
        if (Integer.bitCount(suits) == 1) return 4;
        if (most == 3) return 3;
        return most < 2 ? 0 : tally()[12] == 2 ? 2 : 1;
    }
}
