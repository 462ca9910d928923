"""A playing card. This file is provided: grading always uses the original."""


class Card:
    """A rank, a suit, and the value that the card has in a game."""

    ACE = 1
    JACK = 11
    QUEEN = 12
    KING = 13

    DIAMONDS = 0
    HEARTS = 1
    CLUBS = 2
    SPADES = 3

    # Ranks start at 1, so slot 0 is unused.
    RANK_NAMES = (None, "Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King")
    RANK_ABBREVS = (None, "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
    SUIT_NAMES = ("Diamonds", "Hearts", "Clubs", "Spades")
    SUIT_ABBREVS = ("D", "H", "C", "S")

    def __init__(self, rank: int, suit: int, value: int | None = None) -> None:
        """Without a value, an ace is worth 1, a face card 10, and any other card its rank."""
        if not Card.ACE <= rank <= Card.KING:
            raise ValueError(f"invalid rank: {rank}")
        if not Card.DIAMONDS <= suit <= Card.SPADES:
            raise ValueError(f"invalid suit: {suit}")
        self.rank = rank
        self.suit = suit
        self.set_value(min(rank, 10) if value is None else value)

    def get_rank(self) -> int:
        return self.rank

    def get_suit(self) -> int:
        return self.suit

    def get_value(self) -> int:
        return self.value

    def set_value(self, value: int) -> None:
        if value < 0:
            raise ValueError(f"invalid value: {value}")
        self.value = value

    def is_ace(self) -> bool:
        return self.rank == Card.ACE

    def is_face_card(self) -> bool:
        return self.rank >= Card.JACK

    def get_abbrev(self) -> str:
        """A short name, such as AS, 3H or 10C."""
        return f"{Card.RANK_ABBREVS[self.rank]}{Card.SUIT_ABBREVS[self.suit]}"

    def __str__(self) -> str:
        """The full name, such as Ace of Spades."""
        return f"{Card.RANK_NAMES[self.rank]} of {Card.SUIT_NAMES[self.suit]}"

    def __repr__(self) -> str:
        return f"<{self}, worth {self.value}>"

    def __eq__(self, other: object) -> bool:
        """Cards are equal when rank and suit are, whatever their values."""
        return isinstance(other, Card) and self.rank == other.rank and self.suit == other.suit

    def __hash__(self) -> int:
        return hash((self.rank, self.suit))

    # The Java spellings work too.
    getRank = get_rank
    getSuit = get_suit
    getValue = get_value
    setValue = set_value
    isAce = is_ace
    isFaceCard = is_face_card
    getAbbrev = get_abbrev
    toString = to_string = __str__
    equals = __eq__
