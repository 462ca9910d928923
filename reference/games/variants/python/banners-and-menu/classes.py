import random

faces = ["Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King"]
suits = ["Clubs", "Diamonds", "Hearts", "Spades"]


class Card:
    def __init__(self, face, suit):
        self._face = face
        self._suit = suit

    def get_face(self):
        return self._face

    def get_suit(self):
        return self._suit

    def set_face(self, face):
        self._face = face

    def set_suit(self, suit):
        self._suit = suit

    def __str__(self):
        return self._face + " of " + self._suit

    def __eq__(self, other):
        return isinstance(other, Card) and str(self) == str(other)


class DeckOfCards:
    def __init__(self):
        self._fill()

    def _fill(self):
        self._cards = [Card(f, s) for f in faces for s in suits]

    def shuffle(self):
        self._fill()
        random.shuffle(self._cards)

    def deal_card(self):
        if len(self._cards) == 0:
            return None
        return self._cards.pop()

    def __str__(self):
        return "\n".join(map(str, self._cards))

    def __eq__(self, other):
        return isinstance(other, DeckOfCards) and self._cards == other._cards


class HandOfCards:
    def __init__(self, size):
        self._cards = [None] * size
        self.first_empty = 0

    def add_card(self, card):
        if card is None or self.first_empty == len(self._cards):
            return False
        self._cards[self.first_empty] = card
        self.first_empty += 1
        return True

    def count_face(self, face):
        return len([i for i in range(self.first_empty) if self._cards[i].get_face() == face])

    def has_pair(self):
        for i in range(self.first_empty):
            if self.count_face(self._cards[i].get_face()) > 1:
                return True
        return False

    def is_flush(self):
        for i in range(1, self.first_empty):
            if self._cards[i].get_suit() != self._cards[i - 1].get_suit():
                return False
        return True

    def sum_faces(self):
        total = 0
        for i in range(13):
            total += self.count_face(faces[i]) * min(i + 1, 10)
        return total

    def has_full_house(self):
        counts = [self.count_face(f) for f in faces]
        return self.first_empty == 5 and 3 in counts and 2 in counts

    def __str__(self):
        return " | ".join(str(self._cards[i]) for i in range(self.first_empty))
