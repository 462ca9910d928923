"""Find a fact in a program's output by comparing runs, not by understanding its sentences.

A slot is a place where a number stands, known by the words around it. The slot that holds the winner is the one
whose number follows the winner from run to run.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from .cards import FACES, SUITS

WINNING = re.compile(r"\bw[io]n(s|ner|ners|ning)?\b|victor|champ|congra[td]")
LOSING = re.compile(r"\blos[est]|bust|\bover\b|defeat")
DRAWING = re.compile(r"\b(draw|drawn|tie|tied|no|nobody|none|without)\b")
CONGRATULATING = re.compile(r"congra[td]")
PRAISING = re.compile(
    r"congra[td]|well done|well played|bravo|\b(nice|good|great)\b|\byou\b.*\bw[io]n|\bw[io]n.*\byou\b"
)
_NUMBER = re.compile(r"\d{1,9}")
Slots = dict[str, set[int]]


class Reader:
    def __init__(self, words: dict[str, str]) -> None:
        faces, suits = ("|".join(re.escape(words[letter].lower()) for letter in letters) for letters in (FACES, SUITS))
        card = rf"(?:{faces})\W*(?:of\W*)?(?:{suits})|\b(?:10|[2-9jqka]) ?[♠♡♢♣♤♥♦♧]|\b(?:10|[2-9])[cdhs]\b"
        self._cards = re.compile(rf"(?:(?:{card})[^\w\n]*)+")

    def plain(self, text: str) -> str:
        """Without colours, or the addresses that objects print as, which change from run to run."""
        return re.sub(r"\x1b\[[\d;]*[a-z]|@[0-9a-f]+\b|0x[0-9a-f]+", "", text.lower())

    def lines(self, text: str) -> list[str]:
        """The lines, with each run of card names as one mark."""
        lines = (" ".join(self._cards.sub(" ¤ ", line).split()) for line in self.plain(text).split("\n"))
        return [line[:400] for line in lines if line][-400:]

    def prompt(self, text: str) -> str:
        return "".join(map(shape, self.lines(text)[-1:]))


def shape(line: str) -> str:
    return _NUMBER.sub("#", line)


def shapes(lines: Iterable[str]) -> set[str]:
    return set(map(shape, lines))


def numbers(line: str) -> list[int]:
    return list(map(int, _NUMBER.findall(line)))


def slots(lines: Iterable[str], label: str = "") -> Slots:
    """Each number under several names, since a wording may vary on one side of it."""
    found: Slots = defaultdict(set)
    for line in lines:
        for place, number in enumerate(_NUMBER.finditer(line)):
            before = shape("".join(re.findall(r"[^\W\d]+|\d+", line[: number.start()])[-1:]))
            after = "".join(re.findall(r"[^\W\d]+", line[number.end() :])[:1])
            for key in (f"1 {before} # {after}", f"2 {before} #", f"3 # {after}", f"4 {place} {shape(line)}"):
                found[label + key].add(int(number[0]))
    return dict(found)


def following(runs: Sequence[Slots], facts: Sequence[int]) -> list[str]:
    """The slots that hold the fact, and nothing else, in every run."""
    return sorted(key for key in runs[0] if all(run.get(key) == {fact} for run, fact in zip(runs, facts, strict=True)))


def read_slots(found: Slots, keys: Sequence[str]) -> set[int] | None:
    return next((found[key] for key in keys if key in found), None)


def winner_slots(lines: Sequence[str]) -> Slots:
    """A number in a line about winning is the better evidence, so its slots sort first."""
    return slots(filter(WINNING.search, lines), "a") | slots(lines, "b")


def learn_winner(endings: Sequence[list[str]], wholes: Sequence[list[str]], seats: Sequence[tuple[int, int]]) -> dict:
    """Where the winner is named, and the first player's number. `seats` has each run's players and winner.

    If no slot always names the winner, `doubtful` says whether something else might, such as a name.
    """
    runs, listings = list(map(winner_slots, endings)), list(map(slots, wholes))
    # Where every player is listed, that shows how they are numbered.
    firsts = [
        first
        for first in (0, 1)
        for key in listings[0]
        if all(run.get(key) == set(range(first, first + n)) for run, (n, _) in zip(listings, seats, strict=True))
    ]
    announced = any(numbers(line) for lines in endings for line in lines if WINNING.search(line))
    for first in dict.fromkeys(firsts or (0, 1)):
        keys = following(runs, [winner + first for _, winner in seats])
        # If the number in the line about winning follows another seat, no other line can make up for that.
        contradicted = any(
            key.startswith("a") for shift in (-1, 0, 1, 2) for key in following(runs, [w + shift for _, w in seats])
        )
        if keys and (keys[0].startswith("a") or not contradicted):
            return {"keys": keys, "first": first, "doubtful": False}
    # The first two runs differ in the winner alone.
    one, other = ([line for line in lines if WINNING.search(line) or not announced] for lines in endings[:2])
    return {"keys": [], "first": firsts[0] if firsts else None, "doubtful": shapes(one) != shapes(other)}
