import java.util.Scanner;

public class Casino {
    private final Scanner scan = new Scanner(System.in);
    private final DeckOfCards deck = new DeckOfCards();
    private HandOfCards[] seats;

    public static void main(String[] args) throws InterruptedException {
        Casino casino = new Casino();
        System.out.println("Step right up, and welcome to the casino!");
        casino.pairs();
        Thread.sleep(400);
        casino.keepDealing("flush");
        casino.keepDealing("full house");
        Thread.sleep(400);
        casino.blackjack();
        System.out.println("Thanks for playing!");
    }

    private static String who(int seat) { return seat == 0 ? "You" : "Player " + (seat + 1); }

    private int askPlayers() {
        System.out.print("How many players are joining us (including you)? ");
        int count = scan.nextInt();
        scan.nextLine(); // eat the rest of the line
        return count;
    }

    private void seat(int count, int limit) {
        seats = new HandOfCards[count];
        for (int i = 0; i < count; i++) seats[i] = new HandOfCards(limit);
    }

    private void newDeal(int rounds) {
        for (HandOfCards hand : seats) hand.clear();
        deck.shuffle();
        deck.shuffle(); // once more for luck
        for (int r = 0; r < rounds; r++) oneEach();
    }

    private void oneEach() {
        for (int i = 0; i < seats.length && deck.hasCards(); i++) seats[i].addCard(deck.dealCard());
    }

    private void pairs() {
        seat(askPlayers(), 14);
        newDeal(0);
        for (int round = 1; deck.hasCards(); round++) {
            System.out.println("-- Round " + round + " --");
            for (int i = 0; i < seats.length && deck.hasCards(); i++) {
                seats[i].addCard(deck.dealCard());
                if (seats[i].hasPair()) {
                    System.out.println(who(i) + " got the first pair and won in round " + round + "! " + seats[i]);
                    return;
                }
            }
        }
        System.out.println("That was the last card and nobody won. We'll call it a draw.");
    }

    private void keepDealing(String goal) {
        seat(5, 5);
        int tries = 0;
        boolean success = false;
        do {
            System.out.println("Attempt " + ++tries + "...");
            newDeal(5);
            for (HandOfCards hand : seats)
                if (goal.equals("flush") ? hand.isFlush() : hand.isAFullHouse()) success = true;
        } while (!success);
        System.out.println("Finally, a " + goal + "! That only took " + tries + (tries == 1 ? " try." : " tries."));
    }

    private void blackjack() {
        seat(askPlayers(), 11); // the 11 lowest cards already add up to 21
        newDeal(2);
        while (true) {
            System.out.println("You're holding " + seats[0] + " for " + seats[0].sumFaces() + ".");
            if (seats[0].sumFaces() > 21) {
                System.out.println("Ouch, that's a bust. You lost!");
                return;
            }
            System.out.print("(H)it or (S)tand? ");
            if (!scan.nextLine().trim().toUpperCase().startsWith("H") || seats[0].sumFaces() == 21) break;
            oneEach();
        }
        int best = 0;
        for (int i = 0; i < seats.length; i++) {
            System.out.println(who(i) + " finished on " + seats[i].sumFaces() + " with " + seats[i]);
            if (seats[i].sumFaces() <= 21 && seats[i].sumFaces() > seats[best].sumFaces()) best = i;
        }
        System.out.println(best == 0 ? "You win! Congratulations!" : who(best) + " wins, so no prize for you today.");
    }
}
