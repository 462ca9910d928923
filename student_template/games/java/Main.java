/** Three card games. Run them with: javac *.java && java Main */
public class Main {
    public static void main(String[] args) {
        playPairGame();
        runSearches();
        playHitOrStand(); // Remove this call if you leave the extra credit out.
    }

    /** Asks for the number of players, and deals until a hand has a pair or the deck runs out. */
    static void playPairGame() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Reports how many deals of five hands it takes to see a flush and, for extra credit, a full house. */
    static void runSearches() {
        throw new UnsupportedOperationException("not written yet");
    }

    /** Extra credit: asks for a new number of players, and plays for the highest sum not over 21. */
    static void playHitOrStand() {
        throw new UnsupportedOperationException("not written yet");
    }
}
