import java.security.SecureRandom;
import java.util.Arrays;

public class DeckOfCards {
    private static final SecureRandom randomNumbers = new SecureRandom();
    private static final int NUMBER_OF_CARDS = 52;
    private static final String[] FACES = {"Ace", "Deuce", "Three", "Four", "Five", "Six",
        "Seven", "Eight", "Nine", "Ten", "Jack", "Queen", "King"};
    private Card[] deck = new Card[NUMBER_OF_CARDS];
    private int currentCard = 0;

    public DeckOfCards() {
        String[] suits = {"Hearts", "Diamonds", "Clubs", "Spades"};
        for (int i = 0; i < deck.length; i++) deck[i] = new Card(FACES[i % 13], suits[i / 13]);
    }

    public static int valueOf(String face) {
        return Math.min(Arrays.asList(FACES).indexOf(face) + 1, 10);
    }

    public void shuffle() {
        currentCard = 0;
        for (int i = 0; i < deck.length; i++) {
            int j = randomNumbers.nextInt(NUMBER_OF_CARDS);
            Card temp = deck[i];
            deck[i] = deck[j];
            deck[j] = temp;
        }
    }

    public Card dealCard() {
        return currentCard < deck.length ? deck[currentCard++] : null;
    }

    public String toString() {
        String s = "";
        for (int i = 0; i < deck.length; i++) s += String.format(i % 4 == 3 ? "%-19s%n" : "%-19s", deck[i]);
        return s;
    }

    public boolean equals(Object o) {
        return o instanceof DeckOfCards && Arrays.equals(deck, ((DeckOfCards) o).deck);
    }
}
