import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The cards of one player: a private array, and firstEmpty, the index of its first empty slot. */
public class HandOfCards {
    private final Card[] cards;
    private int firstEmpty;

    /** Makes an empty hand with room for size cards. */
    public HandOfCards(int size) {
        cards = new Card[size];
    }

    /** Adds the card if there is room, and otherwise changes nothing. */
    public void addCard(Card card) {
        if (firstEmpty < cards.length) {
            cards[firstEmpty] = card;
            firstEmpty++;
        }
    }

    /** Returns whether at least two cards have the same face. */
    public boolean hasPair() {
        return faceCounts().size() < firstEmpty;
    }

    /** Returns whether all the cards have the same suit, however many there are. */
    public boolean isFlush() {
        for (Card card : held()) {
            if (!card.getSuit().equals(cards[0].getSuit())) {
                return false;
            }
        }
        return true;
    }

    /** Extra credit: returns the sum of the faces. An ace is 1; a jack, queen or king is 10. */
    public int sumFaces() {
        int sum = 0;
        for (Card card : held()) {
            sum += Math.min(Card.FACES.indexOf(card.getFace()) + 1, 10);
        }
        return sum;
    }

    /** Extra credit: returns whether the hand is exactly three cards of one face and two of another. */
    public boolean isFullHouse() {
        return faceCounts().equals(List.of(2, 3));
    }

    /** Returns the names of the cards. */
    @Override
    public String toString() {
        return String.join(", ", held().stream().map(Card::toString).toList());
    }

    private List<Card> held() {
        return Arrays.asList(cards).subList(0, firstEmpty);
    }

    /** Returns how often each face occurs, the rarest first. */
    private List<Integer> faceCounts() {
        Map<String, Integer> counts = new HashMap<>();
        for (Card card : held()) {
            counts.merge(card.getFace(), 1, Integer::sum);
        }
        return counts.values().stream().sorted().toList();
    }
}
