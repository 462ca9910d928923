class Hand<T extends Card> {
    protected Card cards[];
    protected Integer numCards = 0;

    Hand() { this(5); }
    Hand(Integer size) { cards = new Card[size]; }

    Integer getNumCards() { return numCards; }

    boolean addCard(T card) {
        System.out.println("adding " + card);
        if (card == null) throw new IllegalArgumentException();
        try {
            cards[numCards] = card;
        } catch (ArrayIndexOutOfBoundsException e) {
            throw new IllegalStateException(e);
        }
        numCards++;
        return true;
    }

    void addCard(String ignored) {}

    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < numCards; i++) text.append(", ").append(cards[i].getAbbrev());
        return "[" + text.substring(Math.min(2, text.length())) + "]";
    }

    @SuppressWarnings("unchecked")
    T getCard(Integer index) throws Exception {
        if (index >= 0 && index < numCards) return (T) cards[index];
        throw new IllegalArgumentException();
    }

    Card playCard() throws Exception { return playCard(0); }

    Card playCard(int index) throws Exception {
        Card card = getCard(index), kept[] = new Card[cards.length];
        int next = 0;
        for (int i = 0; i < numCards; i++) if (i != index) kept[next++] = cards[i];
        cards = kept;
        numCards = next;
        return card;
    }

    private Card highCard() {
        Card best = null;
        for (int i = numCards - 1; i >= 0; i--) if (best == null || cards[i].getValue() >= best.getValue()) best = cards[i];
        return best;
    }

    Integer numCardsOfRank(int rank) {
        int count = 0;
        for (Card card : cards) if (card != null && card.getRank() == rank) count++;
        return count;
    }

    Boolean hasFlush() {
        int[] suits = new int[4];
        for (Card card : cards) if (card != null && ++suits[card.getSuit()] == numCards) return true;
        return false;
    }

    private int ranksWith(int least) {
        int found = 0;
        for (int rank = 1; rank < Card.RANK_NAMES.length; rank++) found += numCardsOfRank(rank) >= least ? 1 : 0;
        return found;
    }

    Boolean hasPair() { return ranksWith(2) != 0; }
    Boolean hasTwoPairs() { return ranksWith(2) > 1; }
    Boolean hasThreeOfAKind() { return ranksWith(3) != 0; }
    Boolean hasFourOfAKind() { return ranksWith(4) != 0; }

    Integer handType() {
        int type = Math.min(ranksWith(2), 2);
        if (hasThreeOfAKind()) type = 3;
        if (hasFlush()) type = 4;
        if (hasFourOfAKind()) type = 5;
        return type;
    }
}
