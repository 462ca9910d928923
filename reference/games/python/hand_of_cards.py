"""The cards of one player."""

from collections import Counter

from card import FACES, Card


class HandOfCards:
    """A private list of cards, and the index of its first empty slot."""

    def __init__(self, size: int) -> None:
        """Make an empty hand with room for size cards."""
        self._cards: list = [None] * size
        self._first_empty = 0

    def add_card(self, card: Card) -> None:
        """Add the card if there is room, and otherwise change nothing."""
        if self._first_empty < len(self._cards):
            self._cards[self._first_empty] = card
            self._first_empty += 1

    def has_pair(self) -> bool:
        """Return whether at least two cards have the same face."""
        return any(count >= 2 for count in self._face_counts())

    def is_flush(self) -> bool:
        """Return whether all the cards have the same suit, however many there are."""
        return len({card.get_suit() for card in self._held()}) == 1

    def sum_faces(self) -> int:
        """Extra credit: return the sum of the faces. An ace is 1; a jack, queen or king is 10."""
        return sum(min(FACES.index(card.get_face()) + 1, 10) for card in self._held())

    def is_full_house(self) -> bool:
        """Extra credit: return whether the hand is exactly three cards of one face and two of another."""
        return sorted(self._face_counts()) == [2, 3]

    def __str__(self) -> str:
        """Return the names of the cards."""
        return ", ".join(str(card) for card in self._held())

    def _held(self) -> list[Card]:
        return self._cards[: self._first_empty]

    def _face_counts(self) -> list[int]:
        return list(Counter(card.get_face() for card in self._held()).values())
