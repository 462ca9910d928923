import java.util.Random;

public class DeckOfCards {
    private Card[] deck = new Card[52];
    private int top = 0;

    public static String faceName(int i) {
        return "Ace,Deuce,Three,Four,Five,Six,Seven,Eight,Nine,Ten,Jack,Queen,King".split(",")[i];
    }

    public DeckOfCards() {
        String[] suits = {"Hearts", "Diamonds", "Clubs", "Spades"};
        for (int i = 0; i < 52; i++) deck[i] = new Card(faceName(i / 4), suits[i % 4]);
    }

    public void shuffle() {
        Random rand = new Random();
        for (int swaps = 0; swaps < 300; swaps++) {
            int a = rand.nextInt(52), b = rand.nextInt(52);
            Card saved = deck[a];
            deck[a] = deck[b];
            deck[b] = saved;
        }
        top = 0;
    }

    public Card dealCard() {
        if (top > 51) return null;
        return deck[top++];
    }

    public String toString() {
        String out = "";
        for (int i = top; i < 52; i++) out += (i + 1) + ". " + deck[i] + "\n";
        return out;
    }

    public boolean equals(Object other) { return other instanceof DeckOfCards && toString().equals(other.toString()); }
}
