"""Fill and read a student's hand by whichever way works, so that one broken method costs one item."""

from typing import Any

from grader.author import Student, attempt, expect, probe

from .cards import Card, as_text, parse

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


@probe
def way(student: Student) -> Way:
    """How to make, fill and read this submission's hands."""
    working = next((way for way in _WAYS if _round_trips(student, way)), _WAYS[-1])
    # A constructor that makes too many slots must not cost addCard the item for a full hand.
    if working["make"] == "constructor" and working["fill"] == "addCard" and _overflows(student, working):
        resized = working | {"make": "constructor, then fields"}
        if _round_trips(student, resized) and not _overflows(student, resized):
            working = resized
    # A reader that counts stale slots must not cost playCard its item.
    if working["read"] == "methods" and not _reads_after_a_play(student, working):
        by_fields = working | {"read": "fields"}
        if _round_trips(student, by_fields) and _reads_after_a_play(student, by_fields):
            working = by_fields
    return working


def _round_trips(student: Student, way: Way) -> bool:
    def sample(cards: list[Card], capacity: int) -> None:
        hand = _filled(student, way, cards, capacity)
        for _ in range(2):  # A reader that changes the hand is right only the first time.
            _expect_by(student, way["read"], hand, cards)

    return all(attempt(sample, parse(text), capacity).ok for text, capacity in _SAMPLES)


def _overflows(student: Student, way: Way) -> bool:
    return attempt(lambda: _filled(student, way, parse("2C 3C"), 2).addCard(parse("4C")[0])).ok


def _reads_after_a_play(student: Student, way: Way) -> bool:
    def sample() -> None:
        hand = _filled(student, way, parse("2C 3C 4C"), 4)
        hand.playCard(0)
        _expect_by(student, way["read"], hand, parse("3C 4C"))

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
            return _filled(student, way(student), cards, max(len(cards) + spare, 1))
        position = min(played[0], len(cards))
        before = [*cards[:position], played[1], *cards[position:]]
        hand = _filled(student, way(student), before, len(before) + spare)
        hand.playCard(position)
        expect_holding(student, hand, cards)
        return hand


def add(student: Student, hand: Any, held: list[Card], card: Card, capacity: int) -> None:
    """Put one more card into a hand that holds `held`."""
    if way(student)["fill"] == "addCard":
        hand.addCard(card)
    else:
        write_fields(student, way(student), hand, [*held, card], capacity)
