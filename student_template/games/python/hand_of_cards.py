"""The cards of one player."""

from card import Card


class HandOfCards:
    """A private list of cards, and the index of its first empty slot."""

    def __init__(self, size: int) -> None:
        """Make an empty hand with room for size cards."""
        raise NotImplementedError

    def add_card(self, card: Card) -> None:
        """Add the card if there is room, and otherwise change nothing."""
        raise NotImplementedError

    def has_pair(self) -> bool:
        """Return whether at least two cards have the same face."""
        raise NotImplementedError

    def is_flush(self) -> bool:
        """Return whether all the cards have the same suit, however many there are."""
        raise NotImplementedError

    def sum_faces(self) -> int:
        """Extra credit: return the sum of the faces. An ace is 1; a jack, queen or king is 10."""
        raise NotImplementedError

    def is_full_house(self) -> bool:
        """Extra credit: return whether the hand is exactly three cards of one face and two of another."""
        raise NotImplementedError

    def __str__(self) -> str:
        """Return the names of the cards."""
        raise NotImplementedError
