"""Make and read a student's cards and hands by whichever way works, so that one mistake costs one item."""

import re
from itertools import product
from typing import Any

from grader.author import Field, Student, attempt, probe, skip

from .cards import FACES, SUITS, letter_of

_READERS = ("getters", "toString", "fields")


def words_of(student: Student, card: Any, reader: str) -> list[Any]:
    """The card's face and suit."""
    with student.observing():
        if reader == "getters":
            return [card.getFace(), card.getSuit()]
        if reader == "toString":
            words = re.findall(r"\w+", card.toString() or "")
        else:
            words = [student.get(card, field) for field in student.fields(card)]
        return [next((word for word in words if letter_of(word) in letters), None) for letters in (FACES, SUITS)]


@probe
def card_way(student: Student) -> dict[str, Any]:
    """How to read a card, and whether its constructor takes the suit first."""
    samples = (["Queen", "Clubs"], ["Five", "Hearts"])

    def reads_back(reader: str, step: int) -> bool:
        return all(words_of(student, student.Card(*words[::step]), reader) == words for words in samples)

    def swaps(reader: str) -> bool:
        card = student.Card(*samples[0])
        return [card.getFace(), card.getSuit()] == samples[0][::-1] and card.toString() == "Clubs of Queen"

    if attempt(swaps, "getters").value:
        return {"read": "getters", "swapped": True}
    for reader, step in product(_READERS, (1, -1)):
        if attempt(reads_back, reader, step).value and (step == 1 or not attempt(reads_back, "toString", 1).value):
            return {"read": reader, "swapped": step == -1}
    return {"read": "getters", "swapped": False}


def read(student: Student, card: Any) -> str | None:
    """The card as two letters, or what it says if it is none of the 52."""
    if card is None:
        return None
    with student.preparing():
        face, suit = words_of(student, card, card_way(student)["read"])
    known = letter_of(face) in FACES and letter_of(suit) in SUITS
    return f"{letter_of(face)}{letter_of(suit)}" if known else f"{face} of {suit}"


def deal_all(student: Student, deck: Any) -> list[Any]:
    """Up to 52 cards, for as long as dealCard gives any."""
    cards: list[Any] = []
    while len(cards) < 52 and (card := attempt(deck.dealCard).value) is not None:
        cards.append(card)
    return cards


@probe
def spellings(student: Student) -> dict[str, str]:
    """For each letter, the word that the student's own deck uses."""
    reader = card_way(student)["read"]
    words = re.findall(r"\w+", attempt(lambda: student.DeckOfCards().toString()).value or "")
    words = [word for word in words if len(word) > 2]  # A bare number there may only count the cards.
    for card in attempt(lambda: deal_all(student, student.DeckOfCards())).value or []:
        words += attempt(words_of, student, card, reader).value or []
    return FACES | SUITS | {letter: word for word in words if (letter := letter_of(word))}


@probe
def shuffles_itself(student: Student) -> bool:
    """Whether a new deck is shuffled already. That costs deck-equals, and must not cost the games as well."""

    def top_cards() -> list[str | None]:
        deck = student.DeckOfCards()
        return [read(student, deck.dealCard()) for _ in range(10)]

    return attempt(top_cards).value != attempt(top_cards).value


class Maker:
    """Builds the student's cards. It asks the probes once, so it can be used in the middle of a game."""

    def __init__(self, student: Student) -> None:
        self._student, self.words = student, spellings(student)
        self._step = -1 if card_way(student)["swapped"] else 1

    def later(self, card: str) -> Any:
        return self._student.later(self._student.Card, *[self.words[letter] for letter in card][:: self._step])

    def now(self, card: str) -> Any:
        with self._student.preparing():
            return self._student.Card(*[self.words[letter] for letter in card][:: self._step])


def array_of(student: Student, hand: Any) -> Field | None:
    """The field that holds the cards. The handout does not name it."""
    with student.observing():
        arrays = [field for field in student.fields(hand) if field.array]
        slots = {field: student.get(hand, field) or [] for field in arrays} if len(arrays) > 1 else {}
    of_cards = [field for field in slots if not any(isinstance(slot, str | int) for slot in slots[field])]
    return next(iter(of_cards or arrays), None)


def contents(student: Student, hand: Any) -> list[str | None]:
    """What the hand's array holds, up to its last card."""
    array = array_of(student, hand) or skip()
    with student.observing():
        slots = student.get(hand, array) or []
    cards = [read(student, slot) if hasattr(type(slot), "__getattr__") else None for slot in slots]
    while cards and cards[-1] is None:
        cards.pop()
    return cards


def _filled(student: Student, by_fields: bool, cards: list[Any], size: int) -> Any:
    hand = student.HandOfCards(size)
    if not by_fields:
        for card in cards:
            hand.addCard(card)
        return hand
    with student.observing():
        fields = student.fields(hand)
    student.set(hand, array_of(student, hand) or skip(), [*cards, *[None] * (size - len(cards))])
    student.set(hand, _counter(fields) or skip(), len(cards))
    return hand


def _counter(fields: list[Field]) -> Field | None:
    named = [field for field in fields if "firstempty" in field.name.lower().replace("_", "")]
    return next(iter(named or [field for field in fields if field.number == 0]), None)


@probe
def fills_by_fields(student: Student) -> bool:
    """True if addCard is broken, and the hand can be filled without it."""
    maker, cards = Maker(student), ["5h", "Qc", "9s"]

    def works(by_fields: bool) -> bool:
        hands = [_filled(student, by_fields, [maker.later(card) for card in cards], size) for size in (3, 7)]
        counters = [_counter(student.fields(hand)) for hand in hands]
        counted = all(counter is None or counter.number == 3 for counter in counters)
        return counted and all(contents(student, hand) == cards for hand in hands)

    return not attempt(works, False).value and bool(attempt(works, True).value)


def holding(student: Student, cards: list[Any], spare: int = 0) -> Any:
    """A hand of these cards, given as letters or as the student's own objects."""
    maker, by_fields = Maker(student), fills_by_fields(student)
    made = [maker.later(card) if isinstance(card, str) else card for card in cards]
    with student.preparing():
        return _filled(student, by_fields, made, max(len(cards) + spare, 1))
