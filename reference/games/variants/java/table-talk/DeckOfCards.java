import java.util.*;

public class DeckOfCards {
    private static final String[] FACES = {"Ace", "Deuce", "Three", "Four", "Five", "Six", "Seven",
        "Eight", "Nine", "Ten", "Jack", "Queen", "King"};
    private static final String[] SUITS = {"Spades", "Hearts", "Diamonds", "Clubs"};
    private final Card[] cards = new Card[52];
    private final Random generator = new Random();
    private int used;

    public DeckOfCards() {
        for (int s = 0; s < 4; s++)
            for (int f = 0; f < 13; f++) cards[s * 13 + f] = new Card(FACES[f], SUITS[s]);
    }

    public static String[] getFaces() { return FACES.clone(); }

    public void shuffle() {
        Collections.shuffle(Arrays.asList(cards), generator);
        used = 0;
    }

    public boolean hasCards() { return used < cards.length; }
    public Card dealCard() { return hasCards() ? cards[used++] : null; }
    public String toString() { return Arrays.toString(cards); }

    public boolean equals(Object obj) {
        return obj instanceof DeckOfCards that && used == that.used && Arrays.equals(cards, that.cards);
    }
}
