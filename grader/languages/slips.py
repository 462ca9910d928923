"""Repair slips of typing, such as a missing colon or bracket, where only one repair is plain.

A language proposes small edits near its compiler's first error, and the compiler judges each. Edits that compile may
still mean different things, as `(a + b) * c` and `(a + b * c)` do. Those that make nonsense are passed over,
and if the rest disagree, nothing is repaired. No code is run here, so no repair can be chosen for its score.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.languages import repairs
from grader.languages.repairs import CompileError
from grader.languages.tokens import blank, rewritten
from grader.model.result import Repair
from grader.model.submission import SourceFile

MAX_SLIPS = 30
MAX_CHARACTERS = 4_000_000
"""In all the texts that are compiled for one file."""
_PAIRS = ("()", "[]", "{}")
_PIECE = re.compile(r"[\w.]+(?<!\.)|[-+*/<>=!]=|\S")


@dataclass(frozen=True)
class Slip:
    """New text for some lines. Every line keeps its number."""

    first: int
    """Counted from 0."""
    lines: tuple[str, ...]
    action: str
    mistake: str = "slip"
    shown_below: str = ""
    """If set, the report shows this as a line of its own, where it was really added to the end of the line."""

    @property
    def span(self) -> range:
        return range(self.first, self.first + len(self.lines))

    def applied_to(self, text: str) -> str:
        return _applied(text, [self])


class SlipRules(ABC):
    """What the search must know about a language."""

    most_trials = 1000
    """How many texts may be compiled for one file. A count gives the same result on any machine."""

    @abstractmethod
    def first_error(self, text: str) -> CompileError | None: ...

    @abstractmethod
    def candidates(self, text: str, error: CompileError) -> Iterable[Slip]: ...

    @abstractmethod
    def meaning(self, text: str) -> Hashable:
        """Of a text that compiles. It is the same for two that differ only in spacing and needless brackets."""

    @abstractmethod
    def oddities(self, text: str) -> int:
        """How many things in a text that compiles nobody would write on purpose."""


class _OverBudget(Exception):
    pass


class SlipMender:
    """Mends one file, or pieces of it, within one budget."""

    def __init__(self, file: SourceFile, rules: SlipRules) -> None:
        self._file, self._rules = file, rules
        self._trials = self._characters = 0
        self.repairs: list[Repair] = []

    def mended(self, text: str) -> str | None:
        """None unless slips are all that is wrong, and each has one plain repair. Lines count as in the file."""
        try:
            steps = self._first_way(text)
            if steps is None:
                return None
            chosen = [slip for slip, _, _ in steps]
            for index, (_, _, candidates) in enumerate(steps):
                others = chosen[:index] + chosen[index + 1 :]
                if (plain := self._plainest(_applied(text, others), _apart_from(others, candidates))) is None:
                    return None
                chosen[index] = plain
        except _OverBudget:
            return None
        self.repairs += [self._told(slip, error) for slip, (_, error, _) in zip(chosen, steps, strict=True)]
        return _applied(text, chosen)

    def _first_way(self, text: str) -> list[tuple[Slip, CompileError, list[Slip]]] | None:
        """Some slips that make it compile, each with its error and all the edits that get past that error."""
        steps: list[tuple[Slip, CompileError, list[Slip]]] = []
        while error := self._error_in(text):
            tried = _apart_from([slip for slip, _, _ in steps], self._rules.candidates(text, error))
            after = {slip: self._error_in(_applied(text, [slip])) for slip in dict.fromkeys(tried)}
            reach = {
                slip: later.line if later else len(text)
                for slip, later in after.items()
                if not later or (later.line != error.line and later.line - 1 not in slip.span)
            }
            if not reach or len(steps) == MAX_SLIPS:
                return None
            steps.append((max(reach, key=reach.__getitem__), error, list(reach)))
            text = _applied(text, [steps[-1][0]])
        return steps

    def _plainest(self, text: str, candidates: Sequence[Slip]) -> Slip | None:
        """`text` has just this one slip left."""
        if len(candidates) == 1:
            return candidates[0]
        texts = {slip: new for slip in candidates if not self._error_in(new := _applied(text, [slip]))}
        meanings = {slip: self._rules.meaning(new) for slip, new in texts.items()}
        if len(set(meanings.values())) > 1:
            oddities = {slip: self._rules.oddities(new) for slip, new in texts.items()}
            meanings = {slip: each for slip, each in meanings.items() if oddities[slip] == min(oddities.values())}
        return next(iter(meanings)) if len(set(meanings.values())) == 1 else None

    def _error_in(self, text: str) -> CompileError | None:
        self._trials, self._characters = self._trials + 1, self._characters + len(text)
        if self._trials > self._rules.most_trials or self._characters > MAX_CHARACTERS:
            raise _OverBudget
        return self._rules.first_error(text)

    def _told(self, slip: Slip, error: CompileError) -> Repair:
        # A compiler often notices a slip only on a later line, and the report must name the one to mend.
        at_the_slip = CompileError(slip.first + 1, error.message, slip.mistake)
        if slip.shown_below:
            below = range(slip.span.stop + 1, slip.span.stop + 1)
            return repairs.repair(self._file, at_the_slip, slip.action, below, slip.shown_below)
        lines = range(slip.first + 1, slip.span.stop + 1)
        return repairs.repair(self._file, at_the_slip, slip.action, lines, "\n".join(slip.lines))


def _applied(text: str, slips: Iterable[Slip]) -> str:
    lines = text.split("\n")
    for slip in slips:
        lines[slip.first : slip.span.stop] = slip.lines
    return "\n".join(lines)


def _apart_from(others: Sequence[Slip], candidates: Iterable[Slip]) -> list[Slip]:
    """A line that needs two repairs has no plain one."""
    taken = {number for other in others for number in other.span}
    return [slip for slip in candidates if taken.isdisjoint(slip.span)]


def _as_letters(string: str) -> str:
    first = len(string.partition("\n")[0])
    return "s" * first + blank(string[first:])


class Lines:
    """A text, from which to propose the edits that every language has in common."""

    def __init__(self, text: str, language: str) -> None:
        self._masked = rewritten(text, language, string=_as_letters)
        self.text = text.split("\n")
        self.code = self._masked.split("\n")
        """Without comments, and with letters for the first line of each string."""

    def before(self, number: int) -> int | None:
        """The nearest line above that has code."""
        return next((each for each in reversed(range(min(number, len(self.code)))) if self.code[each].strip()), None)

    def end_of(self, number: int) -> int:
        return len(self.code[number].rstrip())

    def inserted(self, number: int, column: int, new: str, action: str, replacing: int = 0) -> Slip:
        line = self.text[number]
        return Slip(number, (line[:column] + new + line[column + replacing :],), action)

    def brackets(self, numbers: Iterable[int], pairs: Sequence[str] = _PAIRS) -> Iterator[Slip]:
        """For each kind of bracket whose counts differ, every way to even them on one of these lines.

        The end of a line comes first: of edits that mean the same, the first is the one that a student sees.
        """
        surplus = {pair: self._masked.count(pair[0]) - self._masked.count(pair[1]) for pair in pairs}
        unclosed = [pair[1] for pair in pairs if surplus[pair] > 0]
        unopened = [pair for pair in pairs if surplus[pair] < 0]
        for number in numbers:
            pieces = list(_PIECE.finditer(self.code[number]))[::-1]
            for closer in unclosed:
                yield from (self.inserted(number, each.end(), closer, f"Added a missing {closer}.") for each in pieces)
            for opener, closer in map(tuple, unopened):
                for start in (each.start() for each in pieces if each[0] == closer):
                    yield self.inserted(number, start, "", f"Removed a {closer} that closes nothing.", 1)
                    yield from (self.inserted(number, start, new, f"Put {new} for {closer}.", 1) for new in unclosed)
                # Without it, two names may have run together.
                columns = (
                    each.start() for each in re.finditer(r"\S", self.code[number].rpartition(closer)[0] + closer)
                )
                yield from (
                    self.inserted(number, column, opener, f"Added a missing {opener}.") for column in [*columns][::-1]
                )

    def quotes(self, number: int) -> Iterator[Slip]:
        """Every way to pair a quote that is left open on this line."""
        line = self.text[number]
        is_unpaired = re.search("[\"']", self.code[number]) or line.count('"') % 2
        # After a backslash, it may be a second backslash that is missing.
        if not is_unpaired or re.search(r"\\[\"']\W*$", line):
            return
        columns = sorted({end for piece in re.finditer(r"\w+|\S", line) for end in piece.span()}, reverse=True)
        for quote in (each for each in "\"'" if each in line):
            for column in (found.start() for found in re.finditer("[\"']", line) if found[0] != quote):
                yield self.inserted(number, column, quote, "Made the two quotes match.", 1)
            for column in columns:
                around = line[max(column - 1, 0) : column + 1]
                # The space after a comma or an operator is no part of the text that follows.
                opens_too_soon = line.count(quote, 0, column) % 2 == 0 and re.match(r"[=,+?:] ", around)
                if not opens_too_soon and not set(around) & {'"', "'"} - {quote}:
                    yield self.inserted(number, column, quote, "Added a missing quote.")
