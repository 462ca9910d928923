/** Deals a hand and looks at it. Run it with: javac *.java && java Demo */
public class Demo {
    public static void main(String[] args) {
        Deck deck = new Deck();
        deck.shuffle();
        Hand hand = new Hand(5);
        for (int i = 0; i < 5; i++) {
            hand.addCard(deck.dealCard());
        }
        System.out.println("Your hand: " + hand);
        System.out.println("Total value: " + hand.getTotalValue());
        System.out.println("High card: " + hand.highCard());
        System.out.println("Played: " + hand.playCard(0));
        System.out.println("Left: " + hand);
    }
}
