"""Fill and read a student's hand by whichever way works, so that one broken method costs one item."""

from collections.abc import Iterator, Sequence
from typing import Any

from grader.author import Student, attempt, expect, probe

from .cards import ASK, Card, Move, as_text, parse

Way = dict[str, str]
Played = tuple[int, Card] | None

# In order of preference. toString comes late: if the methods read a hand that was filled through its fields,
# the representation is the usual one, and the fault is addCard's even if toString happens to hide it.
_WAYS = [
    {"make": make, "fill": fill, "read": read}
    for fill, read in (
        ("addCard", "methods"),
        ("addCard", "fields"),
        ("fields", "methods"),
        ("addCard", "toString"),
        ("short list", "methods"),
        ("fields", "fields"),
    )
    for make in ("constructor", "constructor, then fields", "fields")
    if fill == "addCard" or make != "constructor, then fields"
]
_SAMPLES = (
    ("", 2),
    ("5D", 1),
    ("9S 9S 2H", 3),
    ("KH 3C=12", 5),
    ("AS 7D QC=0 4H 10S JD 8C 6H 2S KC 5C AH=11 3D", 15),
    ("2C 3C 4C 5C 6C 7C", 6),
)
# The cards, the capacity and the moves of hands that are read again after every change.
_CHANGES: tuple[tuple[str, int, list[Move]], ...] = (
    ("", 2, [*parse("2C 3C")]),
    ("2C 3C 4C", 4, [0]),
    ("2C 3C 4C", 3, [2, 0, 0, *parse("5D")]),
    ("2C 3C 4C 5C", 6, [1, *parse("KS"), 3, 1]),
)


@probe
def way(student: Student) -> Way:
    """How to make, fill and read this submission's hands."""
    working = next((way for way in _WAYS if _round_trips(student, way)), _WAYS[-1])
    # A constructor that makes too many slots must not cost addCard the item for a full hand.
    if working["make"] == "constructor" and working["fill"] == "addCard" and _overflows(student, working):
        resized = working | {"make": "constructor, then fields"}
        if _round_trips(student, resized) and not _overflows(student, resized):
            working = resized
    # A reader that counts stale slots, or keeps an earlier answer, must not cost addCard or playCard its item.
    if working["read"] == "methods":
        misread = [change for change in _CHANGES if not _follows(student, working, *change)]
        for reader in ("fields", "toString"):
            other = working | {"read": reader}
            if any(_follows(student, other, *change) for change in misread) and _round_trips(student, other):
                return other
    return working


def _round_trips(student: Student, way: Way) -> bool:
    def sample(cards: list[Card], capacity: int) -> None:
        hand = _filled(student, way, cards, capacity)
        for _ in range(2):  # A reader that changes the hand is right only the first time.
            _expect_by(student, way["read"], hand, cards)

    return all(attempt(sample, parse(text), capacity).ok for text, capacity in _SAMPLES)


def _overflows(student: Student, way: Way) -> bool:
    return attempt(lambda: _filled(student, way, parse("2C 3C"), 2).addCard(parse("4C")[0])).ok


def _follows(student: Student, way: Way, text: str, capacity: int, moves: list[Move]) -> bool:
    def sample() -> None:
        held = parse(text)
        hand = _filled(student, way, held, capacity)
        _expect_by(student, way["read"], hand, held)
        for move in moves:
            held = _moved(student, way, hand, held, capacity, move)
            _expect_by(student, way["read"], hand, held)

    return attempt(sample).ok


def _made(student: Student, way: Way, capacity: int) -> Any:
    hand = student.blank(student.Hand) if way["make"] == "fields" else student.Hand(capacity)
    if way["make"] != "constructor" and way["fill"] == "addCard":
        write_fields(student, way, hand, [], capacity)
    return hand


def _filled(student: Student, way: Way, cards: list[Card], capacity: int) -> Any:
    hand = _made(student, way, capacity)
    if way["fill"] == "addCard":
        for card in cards:
            hand.addCard(card)
    else:
        write_fields(student, way, hand, cards, capacity)
    return hand


def write_fields(student: Student, way: Way, hand: Any, cards: list[Card], capacity: int) -> None:
    student.set(hand, "cards", cards if way["fill"] == "short list" else [*cards, *[None] * (capacity - len(cards))])
    student.set(hand, "numCards", len(cards))


def _expect_by(student: Student, reader: str, hand: Any, cards: list[Card]) -> None:
    with student.observing():
        if reader == "toString":
            expect(hand.toString(), as_text(cards))
        elif reader == "methods":
            expect(hand.getNumCards(), len(cards))
            for index, card in enumerate(cards):
                expect(hand.getCard(index), card)
        else:
            expect(student.get(hand, "numCards"), len(cards))
            slots = student.get(hand, "cards")
            expect(slots[: len(cards)] if isinstance(slots, list) else slots, cards, about="the filled slots")


def expect_holding(student: Student, hand: Any, cards: list[Card]) -> None:
    """Fail unless the hand holds exactly these cards, in this order."""
    _expect_by(student, way(student)["read"], hand, cards)


def holds(student: Student, hand: Any, cards: list[Card]) -> bool:
    return attempt(expect_holding, student, hand, cards).ok


def holding(student: Student, cards: list[Card], spare: int = 0, played: Played = None) -> Any:
    """A hand of these cards, with `spare` empty slots besides any that a played card has left."""
    with student.preparing():
        if played is None:
            return _filled(student, way(student), cards, _capacity(cards, spare, played))
        position = min(played[0], len(cards))
        before = [*cards[:position], played[1], *cards[position:]]
        hand = _filled(student, way(student), before, _capacity(cards, spare, played))
        hand.playCard(position)
        expect_holding(student, hand, cards)
        return hand


def add(student: Student, hand: Any, held: list[Card], card: Card, capacity: int) -> None:
    """Put one more card into a hand that holds `held`."""
    _moved(student, way(student), hand, held, capacity, card)


def _moved(student: Student, way: Way, hand: Any, held: list[Card], capacity: int, move: Move) -> list[Card]:
    """Make the move if the hand allows it, and return the cards that it should then hold."""
    if isinstance(move, Card) and len(held) < capacity:
        if way["fill"] == "addCard":
            hand.addCard(move)
        else:
            write_fields(student, way, hand, [*held, move], capacity)
        return [*held, move]
    if isinstance(move, int) and held:
        index = min(move, len(held) - 1)
        hand.playCard(index)
        return held[:index] + held[index + 1 :]
    return held


def _capacity(cards: list[Card], spare: int, played: Played) -> int:
    return max(len(cards) + spare + (played is not None), 1)


def moments(
    student: Student, cards: list[Card], spare: int, played: Played, moves: Sequence[Move]
) -> Iterator[tuple[Any, list[Card]]]:
    """One hand and the cards that it holds: at the start, at each ASK among the moves, and after the last move.

    The caller puts its question each time, and that must leave the hand as it was. A move that goes wrong is
    another item's fault, so it only skips the case.
    """
    hand, held = holding(student, cards, spare, played), cards
    yield hand, held
    expect_holding(student, hand, held)
    if not moves:
        return
    for move in [*moves, ASK]:
        with student.preparing():
            held = _moved(student, way(student), hand, held, _capacity(cards, spare, played), move)
            if move == ASK:
                expect_holding(student, hand, held)
        if move == ASK:
            yield hand, held
    expect_holding(student, hand, held)
