"""The boundaries that every student meets, whatever Hypothesis draws."""

from collections.abc import Callable, Iterator
from typing import Any

from grader.author import example

from .access import Played
from .cards import ASK, Card, Move, parse

BOUNDARIES = ("", "2C", "2C 3C", "9S 9S", "10D JH QS KC AD", "AS=11 KH=0 5D", "2C 3D 4H 5S 6C 7D 8H 9S 10C JD QH KS AC")
TIES = (
    "JC QC",
    "2C 10D KH",
    "10D 2C KH",
    "KH 9C=10",
    "AC=0 2C=0",
    "2C=300 3C=300",
    "3C 2C=4",
    "AC 2C",
    "2C 3C 4C 5C 6C 7D",
)
FLUSHES = (
    "2C 3D",
    "2D 3C 4C",
    "2C 3D 4C",
    "2C 3C 4D",
    "2H 5H 7H 9H JH",
    "2S 3S 4S 5S 6S 7S",
    "2D 3D 4D 5D 6D 7H",
    "2D 3H",
)
GROUPS = (
    *(
        "2C 2D",
        "AC 3C AD",
        "KC KD",
        "10C JC QC KC 2D",
        "2C=5 5C 3D 4D 6D",
        "2C 2D=7 3C 4C 5C",
        "2C 2D 2H",
        "2C 2D 3C 3D",
    ),
    *("2C 2D 2H 2S", "AC AD KC KD 5H", "2C 3C 2D 4C 2H", "2C 2D 2H 3C 3D", "KC KD 3C KH KS", "AC AD AH AS 2C"),
    *("2C 2D 3C 3D 4C 4D", "2C 2D 2H 3C 3D 3H", "2C 2D 2H 2S 2C", "2C 2C 2C 2C 3C", "2C 2C 2C 3C 4C", "2C 2C 3C 3C 4C"),
    *(
        "2C 2C 3C 4C 5C",
        "2C 3C 4C 5C 6D 6H",
        "2C 3C 4C 5C 6C 7D",
        "3C 4C 5C 2C 2D 2H 2S",
        "2H 5H 7H 9H JH",
        "AC AD AH 2C 3C",
    ),
)
STALE = (
    ("", (0, "KS")),
    ("2C", (1, "KS")),
    ("2C 3C", (0, "KS")),
    ("2C 3C 4C 5C 6C", (5, "2D")),
    ("2C 2D 3C 4C 5C", (0, "6C")),
)


def boundaries(*texts: str, least: int = 0, **others: Any) -> Callable[[Any], Any]:
    """Explicit examples: each of these hands and the usual ones, full and with room, and after a play."""

    def decorate(test: Any) -> Any:
        situations: list[tuple[str, int, Played]] = [(t, spare, None) for t in BOUNDARIES + texts for spare in (0, 2)]
        situations += [(text, spare, (at, parse(card)[0])) for text, (at, card) in STALE for spare in (0, 2)]
        for text, spare, played in situations:
            if len(parse(text)) >= least:
                test = example(cards=parse(text), spare=spare, played=played, moves=[], **others)(test)
        return test

    return decorate


def every_play() -> Iterator[tuple[list[Card], int, int]]:
    """The cards, the empty slots and the position, for every play from a hand of up to four slots.

    The card at that position is the highest and the only spade, so whatever is left of it changes an answer.
    """
    for capacity in range(1, 5):
        for count in range(1, capacity + 1):
            for position in range(count):
                cards = parse("2C 3C 4C")[: count - 1]
                cards.insert(position, parse("KS")[0])
                yield cards, capacity - count, position


def _histories() -> Iterator[tuple[list[Card], int, list[Move]]]:
    for cards, spare, position in every_play():
        yield cards, spare, [position, ASK, *parse("QD")]
    # Every query changes its answer while this hand is filled, and again while it is emptied.
    growing = parse("2C 3C KS KD 3D KH KC")
    for position, spare in ((0, 0), (2, 2), (6, 1)):
        moves: list[Move] = [*growing, *[position] * len(growing), *parse("5H")]
        yield [], len(growing) + spare, [step for move in moves for step in (move, ASK)][:-1]
    # Here every answer but the count changes, so an answer that is kept for each count is wrong.
    swaps: list[Move] = [step for card in parse("KS KD KH KC 2D 2H") for step in (0, card, ASK)]
    for spare in (0, 1):
        yield parse("2C 3C 4C 5C 6C"), spare, swaps[:-1]


def histories(*, least: int = 0, **others: Any) -> Callable[[Any], Any]:
    """Explicit examples: hands that are asked again and again while cards come and go."""

    def decorate(test: Any) -> Any:
        for cards, spare, moves in _histories():
            if len(cards) + spare >= least:
                test = example(cards=cards, spare=spare, played=None, moves=moves, **others)(test)
        return test

    return decorate
