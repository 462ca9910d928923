public class HandOfCards {
    private Card[] hand;
    private int firstEmpty;

    public HandOfCards() { this(5); }
    public HandOfCards(int maxSize) { hand = new Card[maxSize]; }

    public void addCard(Card c) {
        if (c != null && firstEmpty < hand.length) hand[firstEmpty++] = c;
    }

    private int countLike(int index) {
        int count = 0;
        for (int i = 0; i < firstEmpty; i++)
            if (hand[i].getFace().equals(hand[index].getFace())) count++;
        return count;
    }

    public boolean hasPair() {
        for (int i = 0; i < firstEmpty; i++)
            if (countLike(i) >= 2) return true;
        return false;
    }

    public boolean isFlush() {
        for (int i = 1; i < firstEmpty; i++)
            if (!hand[i].getSuit().equals(hand[0].getSuit())) return false;
        return true;
    }

    public int sumFaces() {
        int sum = 0;
        for (int i = 0; i < firstEmpty; i++) sum += DeckOfCards.valueOf(hand[i].getFace());
        return sum;
    }

    public boolean isFullHouse() {
        for (int i = 0; i < firstEmpty; i++)
            if (countLike(i) != 2 && countLike(i) != 3) return false;
        return firstEmpty == 5;
    }

    public String toString() {
        String s = "";
        for (int i = 0; i < firstEmpty; i++) s += (i > 0 ? ", " : "") + hand[i];
        return s;
    }
}
