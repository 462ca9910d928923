package cs1.cardgames;

import java.util.Scanner;

public class Driver {
    private static final Scanner KEYBOARD = new Scanner(System.in);
    private static DeckOfCards deck;

    private static int readPlayers() {
        while (true) {
            System.out.println("Please enter the number of players (2 to 8):");
            try {
                int n = Integer.parseInt(KEYBOARD.nextLine().trim());
                if (n >= 2 && n <= 8) return n;
                System.out.println("That is out of range.");
            } catch (NumberFormatException e) {
                System.out.println("That is not a number.");
            }
        }
    }

    private static HandOfCards[] freshGame(int players, int capacity, int cardsEach) {
        deck = new DeckOfCards();
        deck.shuffle();
        HandOfCards[] hands = new HandOfCards[players];
        for (int p = 0; p < players; p++) {
            hands[p] = new HandOfCards(capacity);
            for (int c = 0; c < cardsEach; c++) hands[p].addCard(deck.dealCard());
        }
        return hands;
    }

    public static void main(String[] args) {
        HandOfCards[] hands = freshGame(readPlayers(), 52, 0);
        String result = null;
        for (int p = 0; result == null; p = (p + 1) % hands.length) {
            hands[p].addCard(deck.dealCard());
            if (hands[p].hasPair()) result = "Player " + (p + 1) + " has a pair and is the winner!";
            else if (deck.isEmpty()) result = "There is no winner. The game is a draw.";
        }
        System.out.println(result + "\nFinal hands:");
        for (int p = 0; p < hands.length; p++) System.out.println("Player " + (p + 1) + ": " + hands[p]);

        int flushAt = 0, fullHouseAt = 0;
        for (int attempt = 1; flushAt == 0 || fullHouseAt == 0; attempt++) {
            for (HandOfCards hand : freshGame(5, 5, 5)) {
                if (flushAt == 0 && hand.isFlush()) flushAt = attempt;
                if (fullHouseAt == 0 && hand.hasFullHouse()) fullHouseAt = attempt;
            }
        }
        System.out.println("\nNumber of attempts until a flush: " + flushAt);
        System.out.println("Number of attempts until a full house: " + fullHouseAt + "\n");

        hands = freshGame(readPlayers(), 21, 2);
        System.out.println("You are Player 1 and you hold " + hands[0]);
        while (hands[0].sumFaces() < 21 && !deck.isEmpty()) {
            System.out.println("Your total is " + hands[0].sumFaces() + ". Type \"Hit\" or \"Stand\":");
            String answer = KEYBOARD.nextLine().trim();
            if (answer.equalsIgnoreCase("Stand")) break;
            if (!answer.equalsIgnoreCase("Hit")) {
                System.out.println("Invalid choice, try again.");
                continue;
            }
            for (HandOfCards hand : hands)
                if (!deck.isEmpty()) hand.addCard(deck.dealCard());
            System.out.println("You now hold " + hands[0]);
        }
        if (hands[0].sumFaces() > 21) {
            System.out.println("Sorry, " + hands[0].sumFaces() + " is too many. You lose.");
            return;
        }
        int best = 0;
        for (int p = 0; p < hands.length; p++) {
            int sum = hands[p].sumFaces();
            System.out.println("Player " + (p + 1) + ": " + hands[p] + " = " + sum + (sum > 21 ? " (bust)" : ""));
            if (sum <= 21 && sum > hands[best].sumFaces()) best = p;
        }
        System.out.println(best == 0 ? "Congratulations, you are the winner!" : "The winner is Player " + (best + 1) + ".");
    }
}
