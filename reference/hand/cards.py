"""Cards as plain data, and the strategies that draw them."""

from collections.abc import Sequence
from typing import Any

from grader.author import Constant, Value, st

ABBREVIATIONS = {"A": 1, **{str(rank): rank for rank in range(2, 11)}, "J": 11, "Q": 12, "K": 13}
RANK_CONSTANTS = {1: "ACE", 11: "JACK", 12: "QUEEN", 13: "KING"}
SUITS = ("DIAMONDS", "HEARTS", "CLUBS", "SPADES")


class Card(Value):
    rank: int
    suit: int
    value: int

    @property
    def abbreviation(self) -> str:
        return list(ABBREVIATIONS)[self.rank - 1] + SUITS[self.suit][0]

    def arguments(self) -> tuple[Any, ...]:
        rank = Constant(f"Card.{RANK_CONSTANTS[self.rank]}") if self.rank in RANK_CONSTANTS else self.rank
        usual = (rank, Constant(f"Card.{SUITS[self.suit]}"))
        return usual if self.value == min(self.rank, 10) else (*usual, self.value)

    def __str__(self) -> str:
        if self.rank not in range(1, 14) or self.suit not in range(4):  # Student code can overwrite a card.
            return f"a card of rank {self.rank} and suit {self.suit}"
        return self.abbreviation + ("" if self.value == min(self.rank, 10) else f" worth {self.value}")


def card(rank: int, suit: int, value: int | None = None) -> Card:
    return Card(rank, suit, min(rank, 10) if value is None else value)


def parse(text: str) -> list[Card]:
    """Read "3H 10C AS=11", where the last is an ace of spades worth 11."""
    words = [word.partition("=") for word in text.split()]
    return [card(ABBREVIATIONS[name[:-1]], "DHCS".index(name[-1]), int(v) if v else None) for name, _, v in words]


def as_text(cards: Sequence[Card]) -> str:
    return "[" + ", ".join(card.abbreviation for card in cards) + "]"


def _one_value_each(cards: list[Card]) -> list[Card]:
    """Two cards that print alike are worth the same, so that a repro's output shows the difference."""
    first: dict[str, Card] = {}
    return [first.setdefault(card.abbreviation, card) for card in cards]


# Hypothesis shrinks towards the start of each list, so a repro uses 2C, 3C and 4C where any card would do.
RANKS = st.sampled_from([*range(2, 14), 1])
ANY_SUIT = st.sampled_from([2, 0, 1, 3])
VALUES = st.sampled_from([None] * 9 + [0, 1, 5, 11, 14, 300])
CARDS = st.builds(card, RANKS, ANY_SUIT, VALUES)
SPARE = st.sampled_from([0, 1, 0, 2, 5])
"""Empty slots."""
PLAYED = st.none() | st.none() | st.tuples(st.integers(0, 3), CARDS)
"""A card that was held at that position and has been played, which may leave a stale slot behind."""

ASK = "ask"
Move = Card | int | str
"""A card to add, a position to play, or ASK: put the question under test to the hand as it now is."""
MOVES = st.just([]) | st.just([]) | st.lists(st.integers(0, 4) | CARDS | st.just(ASK), min_size=1, max_size=6)


def hands(least: int = 0, most: int = 7, cards: st.SearchStrategy[Card] = CARDS) -> st.SearchStrategy[list[Card]]:
    return st.lists(cards, min_size=least, max_size=most).map(_one_value_each)


def _grouped(ranks: list[int], suits: list[int], picks: list[tuple[int, int, int | None]]) -> list[Card]:
    return _one_value_each([card(ranks[r % len(ranks)], suits[s % len(suits)], value) for r, s, value in picks])


def poker_hands(least: int = 0, most: int = 8) -> st.SearchStrategy[list[Card]]:
    """Hands drawn from a few ranks and suits, so that groups, ties and flushes are common."""
    picks = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3), VALUES), min_size=least, max_size=most)
    return st.builds(
        _grouped, st.lists(RANKS, min_size=1, max_size=6), st.lists(ANY_SUIT, min_size=1, max_size=3), picks
    )
