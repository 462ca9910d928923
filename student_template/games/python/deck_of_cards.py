"""A deck of playing cards."""

from card import Card


class DeckOfCards:
    """The 52 cards, dealt one at a time. Keep the list private: start its name with an underscore."""

    def __init__(self) -> None:
        """Make a deck with every card in it, always in the same order."""
        raise NotImplementedError

    def shuffle(self) -> None:
        """Bring back all 52 cards, in a new random order."""
        raise NotImplementedError

    def deal_card(self) -> Card | None:
        """Return the next card, or None when all have been dealt."""
        raise NotImplementedError

    def __str__(self) -> str:
        """Return text that names every card. Print nothing, and deal nothing."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        """Return whether the other is a deck with the same cards in the same order."""
        raise NotImplementedError
