"""A deck of cards. This file is provided: grading always uses the original."""

import random

from card import Card


class Deck:
    """The 52 cards, dealt one at a time."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Bring back all 52 cards, in their first order."""
        suits = range(Card.DIAMONDS, Card.SPADES + 1)
        self._cards = [Card(rank, suit) for suit in suits for rank in range(Card.ACE, Card.KING + 1)]

    def shuffle(self) -> None:
        """Put the cards that are left into a random order."""
        random.shuffle(self._cards)

    def deal_card(self) -> Card | None:
        """Take the top card, or None when the deck is empty."""
        return self._cards.pop() if self._cards else None

    def get_cards_left(self) -> int:
        return len(self._cards)

    def is_empty(self) -> bool:
        return not self._cards

    # The Java spellings work too.
    dealCard = deal_card
    getCardsLeft = get_cards_left
    isEmpty = is_empty
