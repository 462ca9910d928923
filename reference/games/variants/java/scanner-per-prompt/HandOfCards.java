public class HandOfCards {
    private Card[] myCards;
    private int firstEmpty = 0;

    public HandOfCards(int max) { myCards = new Card[max]; }

    public int getFirstEmpty() { return firstEmpty; }

    public void addCard(Card card) {
        if (firstEmpty == myCards.length) System.out.println("This hand is full!");
        else if (card != null) myCards[firstEmpty++] = card;
    }

    private int howMany(int faceNumber) {
        int n = 0;
        for (Card c : myCards)
            if (c != null && c.getFace().equals(DeckOfCards.faceName(faceNumber))) n++;
        return n;
    }

    public boolean hasPair() {
        for (int f = 0; f < 13; f++)
            if (howMany(f) > 1) return true;
        return false;
    }

    public boolean isFlush() {
        for (Card c : myCards)
            if (c != null && !c.getSuit().equals(myCards[0].getSuit())) return false;
        return true;
    }

    public int sumFaces() {
        int sum = 0;
        for (int f = 0; f < 13; f++) sum += howMany(f) * (f < 10 ? f + 1 : 10);
        return sum;
    }

    public boolean checkFullHouse() {
        boolean two = false, three = false;
        for (int f = 0; f < 13; f++) {
            if (howMany(f) == 2) two = true;
            if (howMany(f) == 3) three = true;
        }
        return two && three && firstEmpty == 5;
    }

    public String toString() {
        String out = "";
        for (int i = 0; i < firstEmpty; i++) out += "\n   * " + myCards[i];
        return out;
    }
}
