/** The 52 cards, dealt one at a time. This file is provided: grading always uses the original. */
public class Deck {
    private final Card[] cards = new Card[52];
    private int cardsLeft;

    public Deck() {
        reset();
    }

    /** Brings back all 52 cards, in their first order. */
    public void reset() {
        cardsLeft = 0;
        for (int suit = Card.DIAMONDS; suit <= Card.SPADES; suit++) {
            for (int rank = Card.ACE; rank <= Card.KING; rank++) {
                cards[cardsLeft++] = new Card(rank, suit);
            }
        }
    }

    /** Puts the cards that are left into a random order. */
    public void shuffle() {
        for (int last = cardsLeft - 1; last > 0; last--) {
            int chosen = (int) (Math.random() * (last + 1));
            Card card = cards[chosen];
            cards[chosen] = cards[last];
            cards[last] = card;
        }
    }

    /** Takes the top card, or returns null when the deck is empty. */
    public Card dealCard() {
        return isEmpty() ? null : cards[--cardsLeft];
    }

    public int getCardsLeft() {
        return cardsLeft;
    }

    public boolean isEmpty() {
        return cardsLeft == 0;
    }
}
