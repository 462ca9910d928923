import java.io.*;

class Card {
    private String face, suit;

    Card(String f, String s) { face = f; suit = s; }

    String getFace() { return face; }
    String getSuit() { return suit; }
    void setFace(String f) { face = f; }
    void setSuit(String s) { suit = s; }
    boolean equals(Card c) { return c != null && face.equals(c.face) && suit.equals(c.suit); }
    public String toString() { return face + " of " + suit; }
}

class DeckOfCards {
    private Card[] cards = new Card[52];
    private int left = 0;

    DeckOfCards() {
        for (String s : "Hearts Diamonds Clubs Spades".split(" "))
            for (String f : "Ace 2 3 4 5 6 7 8 9 10 Jack Queen King".split(" "))
                cards[left++] = new Card(f, s);
    }

    void shuffle() {
        left = 52;
        for (int i = 51; i > 0; i--) {
            int j = (int) (Math.random() * (i + 1));
            Card t = cards[i];
            cards[i] = cards[j];
            cards[j] = t;
        }
    }

    Card dealCard() { return left == 0 ? null : cards[--left]; }

    boolean equals(DeckOfCards d) {
        if (d == null || left != d.left) return false;
        for (int i = 0; i < left; i++)
            if (!cards[i].equals(d.cards[i])) return false;
        return true;
    }

    public String toString() {
        StringBuilder b = new StringBuilder();
        for (int i = left - 1; i >= 0; i--) b.append(cards[i]).append('\n');
        return b.toString();
    }
}

class HandOfCards {
    private Card[] cards;
    private int firstEmpty;

    HandOfCards(int n) { cards = new Card[n]; }

    void addCard(Card c) {
        if (c == null || firstEmpty >= cards.length) return;
        cards[firstEmpty++] = c;
    }

    private int matches() {
        int m = 0;
        for (int i = 0; i < firstEmpty; i++)
            for (int j = i + 1; j < firstEmpty; j++)
                if (cards[i].getFace().equals(cards[j].getFace())) m++;
        return m;
    }

    boolean hasPair() { return matches() > 0; }

    // 3 matches inside the triple + 1 for the pair
    boolean fullHouse() { return firstEmpty == 5 && matches() == 4; }

    boolean isFlush() {
        boolean same = firstEmpty > 0;
        for (int i = 1; i < firstEmpty; i++) same &= cards[i].getSuit().equals(cards[i - 1].getSuit());
        return same;
    }

    int sumFaces() {
        int s = 0;
        for (int i = 0; i < firstEmpty; i++) {
            switch (cards[i].getFace()) {
                case "Ace" -> s += 1;
                case "Jack", "Queen", "King" -> s += 10;
                default -> s += Integer.parseInt(cards[i].getFace());
            }
        }
        return s;
    }

    public String toString() {
        String s = "";
        for (int i = 0; i < firstEmpty; i++) s += "[" + cards[i] + "]";
        return s;
    }
}

public class Main {
    static HandOfCards[] hands(int n, int size) {
        HandOfCards[] h = new HandOfCards[n];
        for (int i = 0; i < n; i++) h[i] = new HandOfCards(size);
        return h;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader br = new BufferedReader(new InputStreamReader(System.in));
        DeckOfCards d = new DeckOfCards();

        System.out.print("# of players: ");
        HandOfCards[] h = hands(Integer.parseInt(br.readLine().trim()), 20);
        d.shuffle();
        for (int p = 0; ; p = (p + 1) % h.length) {
            Card c = d.dealCard();
            if (c == null) {
                System.out.println("Draw");
                break;
            }
            h[p].addCard(c);
            if (h[p].hasPair()) {
                System.out.println("Winner: " + p);
                break;
            }
        }

        int n = 0, a = -1, b = -1;
        do {
            n++;
            d.shuffle();
            for (HandOfCards x : hands(5, 5)) {
                for (int i = 0; i < 5; i++) x.addCard(d.dealCard());
                if (a < 0 && x.isFlush()) a = n;
                if (b < 0 && x.fullHouse()) b = n;
            }
        } while (a < 0 || b < 0);
        System.out.println(a + " tries for a flush and " + b + " tries for a full house");

        System.out.print("# of players: ");
        h = hands(Integer.parseInt(br.readLine().trim()), 20);
        d.shuffle();
        for (HandOfCards x : h) x.addCard(d.dealCard());
        boolean hit = true;
        while (hit) { // the first pass deals everybody's second card
            for (HandOfCards x : h) x.addCard(d.dealCard());
            System.out.println(h[0] + " " + h[0].sumFaces());
            if (h[0].sumFaces() >= 21) break;
            System.out.print("Hit? y/n: ");
            hit = br.readLine().trim().equalsIgnoreCase("y");
        }
        if (h[0].sumFaces() > 21) {
            System.out.println("You lose");
            System.exit(0);
        }
        int w = 0;
        for (int p = 1; p < h.length; p++)
            if (h[p].sumFaces() < 22 && h[p].sumFaces() > h[w].sumFaces()) w = p;
        System.out.println("Winner: " + w + " " + h[w]);
        if (w == 0) System.out.println("Congrats!");
    }
}
