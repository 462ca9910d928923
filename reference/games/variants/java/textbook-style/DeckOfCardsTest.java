import java.util.Scanner;

public class DeckOfCardsTest {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        DeckOfCards myDeckOfCards = new DeckOfCards();

        System.out.print("How many players? ");
        HandOfCards[] players = deal(myDeckOfCards, input.nextInt(), 14, 0);
        int winner = -1;
        for (int i = 0; i < 52 && winner < 0; i++) {
            players[i % players.length].addCard(myDeckOfCards.dealCard());
            if (players[i % players.length].hasPair()) winner = i % players.length;
        }
        if (winner < 0) System.out.println("It is a draw.");
        else System.out.printf("Player %d wins with a pair.%n", winner);

        int tries = 0;
        boolean found = false;
        while (!found) {
            tries++;
            for (HandOfCards h : deal(myDeckOfCards, 5, 5, 5)) found = found || h.isFlush();
        }
        System.out.printf("It took %d tries to get a flush.%n", tries);

        tries = 0;
        found = false;
        while (!found) {
            tries++;
            for (HandOfCards h : deal(myDeckOfCards, 5, 5, 5)) found = found || h.isFullHouse();
        }
        System.out.printf("It took %d tries to get a full house.%n", tries);

        System.out.print("How many players? ");
        players = deal(myDeckOfCards, input.nextInt(), 12, 2);
        System.out.println("Your hand: " + players[0]);
        while (players[0].sumFaces() < 21) {
            System.out.print("hit or stand? ");
            if (!input.next().equalsIgnoreCase("hit")) break;
            for (HandOfCards h : players) h.addCard(myDeckOfCards.dealCard());
            System.out.println("Your hand: " + players[0]);
        }
        if (players[0].sumFaces() > 21) {
            System.out.println("You went over 21. You lost.");
        } else {
            winner = 0;
            for (int i = 1; i < players.length; i++)
                if (players[i].sumFaces() <= 21 && players[i].sumFaces() > players[winner].sumFaces()) winner = i;
            System.out.printf("Player %d wins with %d: %s%n", winner, players[winner].sumFaces(), players[winner]);
            if (winner == 0) System.out.println("Congratulations!");
        }
        input.close();
    }

    // shuffles, then deals the given number of rounds to new hands
    private static HandOfCards[] deal(DeckOfCards deck, int count, int size, int rounds) {
        deck.shuffle();
        HandOfCards[] hands = new HandOfCards[count];
        for (int i = 0; i < count; i++) hands[i] = new HandOfCards(size);
        for (int i = 0; i < count * rounds; i++) hands[i % count].addCard(deck.dealCard());
        return hands;
    }
}
