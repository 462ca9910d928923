package edu.example.cards;

import static edu.example.deck.Card.*;

import edu.example.deck.Card;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

public class Hand
{
    private enum Type { HIGH_CARD, PAIR, TWO_PAIRS, THREE_OF_A_KIND, FLUSH, FOUR_OF_A_KIND }

    private static final Comparator<Card> BY_VALUE = new Comparator<Card>()
    {
        public int compare(Card a, Card b)
        {
            return a.getValue() - b.getValue();
        }
    };

    private edu.example.deck.Card[] cards;
    private int numCards;

    public Hand(int size)
    {
        cards = new Card[size];
    }

    private List<Card> copy()
    {
        return new ArrayList<>(Arrays.asList(cards).subList(0, numCards));
    }

    public int getNumCards()
    {
        return copy().size();
    }

    public void addCard(Card card)
    {
        Require.argument(card != null);
        Require.state(numCards < cards.length);
        cards[numCards++] = card;
    }

    public String toString()
    {
        List<String> names = new ArrayList<>();
        copy().forEach(card -> names.add(RANK_ABBREVS[card.getRank()] + SUIT_ABBREVS[card.getSuit()]));
        return names.toString();
    }

    public Card getCard(int index)
    {
        Require.argument(0 <= index && index < numCards);
        return cards[index];
    }

    public Card playCard(int index)
    {
        Card card = getCard(index);
        Collections.rotate(Arrays.asList(cards).subList(index, numCards--), -1);
        return card;
    }

    public Card highCard()
    {
        return Collections.max(copy(), BY_VALUE);
    }

    public int numCardsOfRank(int rank)
    {
        List<Card> rest = copy();
        rest.removeIf(card -> card.getRank() != rank);
        return rest.size();
    }

    public boolean hasFlush()
    {
        return !copy().removeIf(card -> card.getSuit() != cards[0].getSuit());
    }

    private boolean has(int size, int times)
    {
        for (int rank = ACE; rank <= KING; rank++)
            if (numCardsOfRank(rank) >= size)
                times--;
        return times <= 0;
    }

    public boolean hasPair() { return has(2, 1); }
    public boolean hasTwoPairs() { return has(2, 2); }
    public boolean hasThreeOfAKind() { return has(3, 1); }
    public boolean hasFourOfAKind() { return has(4, 1); }

    public int handType()
    {
        Type type = has(4, 1) ? Type.FOUR_OF_A_KIND : hasFlush() ? Type.FLUSH : has(3, 1) ? Type.THREE_OF_A_KIND
            : has(2, 2) ? Type.TWO_PAIRS : has(2, 1) ? Type.PAIR : Type.HIGH_CARD;
        return type.ordinal();
    }
}
