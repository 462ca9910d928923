from collections import Counter

from deck_of_cards import DeckOfCards


class HandOfCards:
    def __init__(self, max_size=5):
        self._cards = [None] * max_size
        self._first_empty = 0

    def _held(self):
        return self._cards[: self._first_empty]

    def add_card(self, card):
        if card is not None and self._first_empty < len(self._cards):
            self._cards[self._first_empty] = card
            self._first_empty += 1

    def has_pair(self):
        return any(n >= 2 for n in Counter(card.face for card in self._held()).values())

    def is_flush(self):
        return all(card.suit == self._cards[0].suit for card in self._held())

    def sum_faces(self):
        return sum(min(10, DeckOfCards.FACES.index(card.face) + 1) for card in self._held())

    def is_full_house(self):
        return sorted(Counter(card.face for card in self._held()).values()) == [2, 3]

    def __str__(self):
        return ", ".join(str(card) for card in self._held())
