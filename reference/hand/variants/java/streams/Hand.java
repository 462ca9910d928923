import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.stream.Stream;

public final class Hand {
    private final Card[] cards;
    private int numCards;

    public Hand(int capacity) { this.cards = new Card[capacity]; }

    private Stream<Card> held() { return Arrays.stream(cards, 0, numCards); }

    public int getNumCards() { return (int) held().count(); }

    public void addCard(Card card) {
        if (Objects.isNull(card)) throw new IllegalArgumentException();
        if (numCards == cards.length) throw new FullHand();
        cards[numCards++] = new Card(card);
    }

    static class FullHand extends IllegalStateException {}

    @Override
    public String toString() { return held().map(Card::getAbbrev).collect(joining(", ", "[", "]")); }

    public Card getCard(int index) {
        if (index < 0) throw new IllegalArgumentException();
        return held().skip(index).findFirst().orElseThrow(IllegalArgumentException::new);
    }

    public Card playCard(int index) {
        var card = getCard(index);
        System.arraycopy(cards, index + 1, cards, index, --numCards - index);
        return card;
    }

    public Card highCard() { return held().reduce((a, b) -> b.getValue() > a.getValue() ? b : a).get(); }

    public int numCardsOfRank(int rank) { return (int) held().filter(card -> card.getRank() == rank).count(); }

    public boolean hasFlush() { return held().map(Card::getSuit).distinct().count() == 1; }

    private long groups(int size) {
        return held().collect(groupingBy(Card::getRank, counting())).values().stream().filter(n -> n >= size).count();
    }

    public boolean hasPair() { return groups(2) > 0; }
    public boolean hasTwoPairs() { return groups(2) > 1; }
    public boolean hasThreeOfAKind() { return groups(3) > 0; }
    public boolean hasFourOfAKind() { return groups(4) > 0; }

    public int handType() {
        return List.of(true, hasPair(), hasTwoPairs(), hasThreeOfAKind(), hasFlush(), hasFourOfAKind()).lastIndexOf(true);
    }
}
