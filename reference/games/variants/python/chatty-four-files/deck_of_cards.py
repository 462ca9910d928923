import random

from card import Card


class DeckOfCards:
    FACES = "Ace Deuce Three Four Five Six Seven Eight Nine Ten Jack Queen King".split()
    SUITS = ["Hearts", "Diamonds", "Clubs", "Spades"]

    def __init__(self):
        self._cards = [Card(face, suit) for suit in self.SUITS for face in self.FACES]
        self._next = 0

    def shuffle(self):
        self._next = 0
        for first in range(52):
            second = random.randrange(52)
            self._cards[first], self._cards[second] = self._cards[second], self._cards[first]

    def deal_card(self):
        if self._next >= len(self._cards):
            return None
        self._next += 1
        return self._cards[self._next - 1]

    def __eq__(self, other):
        return isinstance(other, DeckOfCards) and self._cards == other._cards

    def __str__(self):
        rows = [self._cards[i : i + 4] for i in range(0, 52, 4)]
        return "\n".join("".join(str(card).ljust(19) for card in row) for row in rows)
