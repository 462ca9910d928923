"""A playing card."""

FACES = ("Ace", "Deuce", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Jack", "Queen", "King")
SUITS = ("Hearts", "Diamonds", "Clubs", "Spades")


class Card:
    """A face and a suit, both strings."""

    def __init__(self, face: str, suit: str) -> None:
        """Make a card, such as Card("Ace", "Hearts")."""
        raise NotImplementedError

    def get_face(self) -> str:
        """Return the face."""
        raise NotImplementedError

    def get_suit(self) -> str:
        """Return the suit."""
        raise NotImplementedError

    def set_face(self, face: str) -> None:
        """Change the face."""
        raise NotImplementedError

    def set_suit(self, suit: str) -> None:
        """Change the suit."""
        raise NotImplementedError

    def __str__(self) -> str:
        """Return the name, such as Ace of Hearts."""
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        """Return whether the other is a card of the same face and suit."""
        raise NotImplementedError
