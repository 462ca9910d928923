import java.util.Scanner;

public class CardGames {
    static DeckOfCards deck = new DeckOfCards();

    static int askNumber(String prompt) {
        System.out.print(prompt);
        return new Scanner(System.in).nextInt();
    }

    static void nextPart(String title) {
        System.out.print("Press ENTER to continue...");
        new Scanner(System.in).nextLine();
        System.out.println("\n********** " + title + " **********");
    }

    static HandOfCards[] start(int players, int max, int rounds) {
        deck.shuffle();
        HandOfCards[] table = new HandOfCards[players];
        for (int p = 0; p < players; p++) table[p] = new HandOfCards(max);
        for (int r = 0; r < rounds; r++)
            for (HandOfCards hand : table) hand.addCard(deck.dealCard());
        return table;
    }

    static void hunt(boolean flush) {
        for (int deals = 1; true; deals++) {
            HandOfCards[] table = start(5, 5, 5);
            for (int p = 0; p < 5; p++) {
                if (flush ? table[p].isFlush() : table[p].checkFullHouse()) {
                    System.out.println((flush ? "FLUSH" : "FULL HOUSE") + " for player " + (p + 1)
                            + " on deal #" + deals + table[p]);
                    return;
                }
            }
        }
    }

    public static void main(String[] args) {
        System.out.println("********** GAME 1: PAIRS **********");
        System.out.println("First player with a pair wins. If the cards run out it is a draw.");
        HandOfCards[] table = start(askNumber("Enter number of players: "), 26, 0);
        int p = 0;
        Card card = deck.dealCard();
        while (card != null) {
            table[p].addCard(card);
            System.out.println("Player " + (p + 1) + " <- " + card);
            if (table[p].hasPair()) break;
            p = (p + 1) % table.length;
            card = deck.dealCard();
        }
        System.out.println(card == null ? ">>> DRAW <<<" : ">>> PLAYER " + (p + 1) + " WINS <<<");

        nextPart("GAME 2: RARE HANDS");
        hunt(true);
        hunt(false);

        nextPart("GAME 3: TWENTY-ONE");
        table = start(askNumber("Enter number of players: "), 26, 2);
        System.out.println("Your cards:" + table[0]);
        while (table[0].sumFaces() < 21 && askNumber("Enter 1 to hit or 0 to stand: ") == 1) {
            for (HandOfCards hand : table) hand.addCard(deck.dealCard());
            System.out.println("Your cards:" + table[0]);
        }
        if (table[0].sumFaces() > 21) {
            System.out.println(">>> OVER 21, YOU LOST <<<");
            return;
        }
        int best = 0;
        for (p = 0; p < table.length; p++) {
            System.out.println("Player " + (p + 1) + " total: " + table[p].sumFaces());
            if (table[p].sumFaces() <= 21 && table[p].sumFaces() > table[best].sumFaces()) best = p;
        }
        System.out.println(">>> PLAYER " + (best + 1) + " WINS <<<");
        if (best == 0) System.out.println("That's you. CONGRATULATIONS!");
    }
}
