"""A hand of playing cards."""

from card import Card


class Hand:
    """Up to a fixed number of cards, kept in the order in which they were added."""

    # The types of hand. A better hand has a larger number.
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIRS = 2
    THREE_OF_A_KIND = 3
    FLUSH = 4
    FOUR_OF_A_KIND = 5

    # The only two fields. The cards are in the first num_cards slots of the list.
    cards: list
    num_cards: int

    def __init__(self, max_cards: int) -> None:
        """Make an empty hand: cards is a list of exactly max_cards slots."""
        raise NotImplementedError

    def get_total_value(self) -> int:
        """Return the sum of the values of the cards, which is 0 for an empty hand."""
        total = 0
        for index in range(self.num_cards):
            total += self.cards[index].get_value()
        return total

    def get_num_cards(self) -> int:
        """Return how many cards the hand holds now."""
        raise NotImplementedError

    def add_card(self, card: Card) -> None:
        """Put the card into the first empty slot.

        Raise ValueError if card is None, and RuntimeError if the hand is full.
        """
        raise NotImplementedError

    def __str__(self) -> str:
        """Return the abbreviations in the form [3H, JS], or [] for an empty hand."""
        raise NotImplementedError

    def get_card(self, index: int) -> Card:
        """Return the card at the index. Raise ValueError if there is no card there."""
        raise NotImplementedError

    def play_card(self, index: int) -> Card:
        """Remove and return the card at the index, and move the later cards left.

        Raise ValueError if there is no card there.
        """
        raise NotImplementedError

    def high_card(self) -> Card:
        """Return the card of largest value; of several, the first."""
        raise NotImplementedError

    def num_cards_of_rank(self, rank: int) -> int:
        """Return how many cards have the rank, which is 0 for an invalid rank."""
        raise NotImplementedError

    def has_flush(self) -> bool:
        """Return whether all the cards have the same suit."""
        raise NotImplementedError

    def has_pair(self) -> bool:
        """Extra credit: return whether some rank occurs at least twice."""
        raise NotImplementedError

    def has_two_pairs(self) -> bool:
        """Extra credit: return whether two different ranks each occur at least twice."""
        raise NotImplementedError

    def has_three_of_a_kind(self) -> bool:
        """Extra credit: return whether some rank occurs at least three times."""
        raise NotImplementedError

    def has_four_of_a_kind(self) -> bool:
        """Extra credit: return whether some rank occurs at least four times."""
        raise NotImplementedError

    def hand_type(self) -> int:
        """Extra credit: return the largest of the hand-type constants that applies."""
        raise NotImplementedError
