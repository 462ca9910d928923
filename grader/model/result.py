"""The frozen, versioned result that every view reads. docs/reference/formats.md describes each field."""

import functools
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

import msgspec
from msgspec import Struct

from grader.model.errors import InputError

FORMAT = 1
Status = Literal["passed", "failed", "review", "error"]
Shown = Literal["never", "after_due_date", "after_published"]
"""When Gradescope shows students a hidden check."""
Number = int | float
ITEM_PLACES = 4
"""An item keeps the decimals that its author wrote, so that 3.333, 3.333 and 3.334 make 10. Sums have two."""
COST_OF_A_FINDING, MOST_CHARGED = Fraction(1, 10), 2
"""The share of its item that a linter's finding costs, and how many of one kind do."""
RIGHT, WRONG, LEFT_OUT, UNKNOWN = ".x-?"
"""The letters of `CheckResult.cases`."""


@functools.lru_cache(maxsize=256)
def exact(points: float) -> Fraction:
    """The decimal that was written, not its nearest binary fraction."""
    return Fraction(str(points))


def number(points: Fraction, places: int = 2) -> Number:
    rounded = round(points, places)
    return int(rounded) if rounded.denominator == 1 else float(rounded)


class Person(Struct, frozen=True):
    id: str
    name: str


class Cell(Struct, frozen=True):
    """Where a notebook's cell lies in the one text that is made of its code."""

    number: int
    """Among all cells, counting from 1."""
    heading: int
    """The line of the comment that stands before its first line."""


class Location(Struct, frozen=True):
    """A line of the student's code."""

    file: str
    line: int
    function: str = ""
    cell: int | None = None
    """In a notebook. `line` then counts from the top of this cell."""

    def __str__(self) -> str:
        cell = f", cell {self.cell}" if self.cell else ""
        is_named = self.function and not self.function.startswith("<")  # Python's <module> means nothing to a beginner.
        return f"{self.file}{cell}, line {self.line}" + (f", in {self.function}" if is_named else "")

    def among(self, cells: Sequence[Cell]) -> "Location":
        """From a line of a notebook's whole text to a line of a cell."""
        cell = next((cell for cell in reversed(cells) if cell.heading < self.line), None)
        if cell is None or self.cell:
            return self
        return Location(self.file, self.line - cell.heading, self.function, cell.number)


class Mistake(Struct, frozen=True):
    """A named cause of failure, by which a class can be grouped."""

    id: str
    title: str
    hint: str


class TranscriptLine(Struct, frozen=True):
    kind: Literal["output", "input", "note"]
    text: str
    wrong: bool = False


class CodeLine(Struct, frozen=True):
    """A line of the student's code that a failing case ran."""

    location: Location
    code: str = ""
    values: str = ""
    """In a table of steps: the variables as the line is reached."""


class GivenFile(Struct, frozen=True):
    name: str
    text: str
    """The start of it, if it is long."""


class Mending(Struct, frozen=True, kw_only=True):
    """What a small edit at a failure's location was seen to do. It says nothing of the edit itself."""

    how: Literal["alone", "together", "either", "mostly"]
    """The check passes: with it, with edits at the `others` too, or with any one. Or most failing cases do."""
    missing: Literal["", "before", "after"] = ""
    """If the edit only adds code, on which side of the line."""
    others: tuple[Location, ...] = ()
    unedited: Location | None = None
    """The location that the failure would have had without a search."""


class Failure(Struct, frozen=True, kw_only=True):
    """Why one check did not pass."""

    check: str
    title: str
    message: str
    expected: str | None = None
    actual: str | None = None
    repro: str | None = None
    hint: str | None = None
    mistakes: tuple[Mistake, ...] = ()
    member: str | None = None
    location: Location | None = None
    trace: tuple[Location, ...] = ()
    transcript: tuple[TranscriptLine, ...] = ()
    question: str | None = None
    hidden: bool = False
    odd_case: int | None = None
    """Only in results from before 0.3.0. `CheckResult.cases` tells more."""
    command: str | None = None
    """How to run the program as the check did."""
    files: tuple[GivenFile, ...] = ()
    chance: str | None = None
    """The seed, and what the scripted calls of the library gave."""
    diff: str | None = None
    """From the expected text to the actual one, with its spaces made visible."""
    summary: str | None = None
    """In a few plain words, such as "search gives None for an empty list"."""
    lines: tuple[CodeLine, ...] = ()
    """The code of each line that it names."""
    steps: tuple[CodeLine, ...] = ()
    """Of a short failing call, in order."""
    extent: tuple[int, int] | None = None
    """The first and last line, in the whole source, of the method around `location`."""
    functions: tuple[Location, ...] = ()
    """The start of each of the student's that ran for the method, or the part of a program, under test."""
    sure: bool = False
    """There is evidence that `location` is the line to change. Without, it may be only where a function starts."""
    mending: Mending | None = None

    @property
    def is_a_crash(self) -> bool:
        """A program threw an exception, which a report says before anything else."""
        return bool(self.transcript and self.trace)


class Override(Struct, frozen=True):
    """The instructor set the item's points."""

    comment: str
    graded_points: Number | None
    """What the checks gave, if they decided."""
    older_upload: bool = False
    older_max_points: Number | None = None
    """What the item was worth when the points were set, if it is now worth something else."""
    by: str = ""
    """The marker, or `overrides.toml` for points that were entered from a file."""


class Comment(Struct, frozen=True, kw_only=True):
    """What a marker said. With points, it is a deduction."""

    text: str
    points: Number = 0
    item: str | None = None
    """None if it is on the whole submission."""
    location: Location | None = None
    code: str = ""
    """The line that it was put on. If the upload no longer has that line there, it has no location."""
    by: str = ""


class Appeal(Struct, frozen=True):
    """What a student asked about an item once its grade was released, and a marker's reply."""

    id: str
    item: str
    text: str
    reply: str = ""


class Hidden(Struct, frozen=True):
    """The part of an item's points that comes from hidden checks."""

    points: Number
    max_points: Number
    shown: Shown = "never"
    public_points: Number | None = None
    """What the public checks earned, if only hidden ones leave the item undecided."""


class CheckResult(Struct, frozen=True):
    """How one check came out, from which its item can be scored again without running anything."""

    name: str
    status: Status | Literal["skipped"]
    hidden: bool = False
    partial: float = 0
    """The part of its share that it earns although it failed, or that a test awarded by itself."""
    cases: str = ""
    """If it failed, a letter for each saved case: . right, x wrong, - left out, or ? not tried or not decided."""
    guess_gets: float | None = None
    """If it can earn partial credit: how many of its cases a trivial program gets right."""
    lines_right: str = ""
    """For runs of a program, a digit for each case: how many tenths of a wrong output are right."""


class LintFinding(Struct, frozen=True, kw_only=True):
    """Something untidy on one line of the student's code."""

    id: str
    """It stays the same for as long as the line's text does, wherever the line moves."""
    kind: str
    title: str
    """These two are shared by all findings of one habit."""
    rule: str
    """As the linter names it."""
    message: str
    location: Location
    code: str
    points: Number = 0
    """What it costs."""
    struck: bool = False
    """A marker has ruled that it does not count."""


class Lint(Struct, frozen=True):
    """What decides the points of an item for tidy code."""

    linter: str = ""
    """With its version. It is empty if none ran."""
    written: int = 100
    """The percentage of the work that is written, and so of the points that can be earned."""
    findings: tuple[LintFinding, ...] = ()
    unlisted: int = 0
    """How many more there are, of kinds that are listed often enough."""

    @property
    def standing(self) -> list[LintFinding]:
        return [finding for finding in self.findings if not finding.struck]


class ItemResult(Struct, frozen=True, kw_only=True):
    """The points that one item earned, and why it lost any."""

    id: str
    title: str
    status: Status
    points: Number
    max_points: Number
    extra_credit: bool = False
    repro: str | None = None
    failures: tuple[Failure, ...] = ()
    caused_by: str | None = None
    cases: int = 0
    hidden: Hidden | None = None
    override: Override | None = None
    credit: str = ""
    """Why a failed item earns what it does."""
    details: tuple[str, ...] = ()
    """Sentences to show whether it passed or not, such as which test caught which bug."""
    manual: bool = False
    """A person marks it. Until then, its status is `review`; then it is `passed`, whatever the points."""
    checks: tuple[CheckResult, ...] = ()
    """All of its checks, if the cases of a failed one were counted."""
    questions: tuple[str, ...] = ()
    """The ids of the questions about inputs for whose answers it waits."""
    lint: Lint | None = None

    @property
    def fails_a_check(self) -> bool:
        """The code is wrong, and not just untidy."""
        return self.status == "failed" and not self.lint

    @property
    def remarks(self) -> tuple[str, ...]:
        """Its details, and the reason for its partial credit while that stands."""
        return (*(self.credit.splitlines() if self.status == "failed" and not self.override else ()), *self.details)

    @property
    def awaits_a_mark(self) -> bool:
        return self.manual and self.status == "review"

    def settled(self, points: Number, override: Override) -> "ItemResult":
        status = "passed" if self.manual or points == self.max_points else "failed"
        return msgspec.structs.replace(self, status=status, points=points, override=override)

    @property
    def undecided(self) -> bool:
        return self.status in ("review", "error")

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        return tuple({m.id: m for failure in self.failures for m in failure.mistakes}.values())

    @property
    def not_started(self) -> bool:
        stubs_only = {mistake.id for mistake in self.mistakes} == {"not-started"}
        return self.status == "failed" and self.points == 0 and stubs_only and not self.override

    @property
    def not_attempted(self) -> bool:
        """Its code is still a stub, or is not there at all."""
        absent = {"not-started", "missing-member", "missing-part"}
        return (
            self.status == "failed"
            and bool(self.mistakes)
            and all(m.id in absent for m in self.mistakes)
            and not self.points
        )


class Repair(Struct, frozen=True, kw_only=True):
    """A change that made the grader's copy of a file compile."""

    file: str
    line: int
    error: str
    action: str
    diff: str
    method: str | None = None
    mistake: Mistake | None = None
    cell: int | None = None
    """As in a `Location`."""

    @property
    def location(self) -> Location:
        return Location(self.file, self.line, cell=self.cell)


class Fix(Struct, frozen=True, kw_only=True):
    """A small edit after which every saved case of these items passes, and no other item is worse. It earns nothing."""

    file: str
    line: int
    old: str
    new: str
    """These two are whole lines, with their ends. In a student's view, both may be empty."""
    items: tuple[str, ...]
    cell: int | None = None
    named_line: int | None = None
    """The line that its failures name. For code that is added at the end, that is the one before `line`."""
    hidden: bool | None = None
    """It was found for a hidden check. None is for results from before 0.3.0, which do not tell."""

    @property
    def location(self) -> Location:
        return Location(self.file, self.named_line or self.line, cell=self.cell)

    @property
    def size(self) -> int:
        return max(len(self.old.splitlines()), len(self.new.splitlines()))

    @property
    def diff(self) -> str:
        return "\n".join(
            [*("-" + line for line in self.old.splitlines()), *("+" + line for line in self.new.splitlines())]
        )


class Penalty(Struct, frozen=True):
    id: str
    reason: str
    points: Number


class Note(Struct, frozen=True):
    id: str
    text: str


class Source(Struct, frozen=True):
    """A file that was graded."""

    path: str
    text: str
    unreached: tuple[int, ...] | None = None
    cells: tuple[Cell, ...] = ()

    def line_of(self, location: Location) -> int:
        """In `text`."""
        return location.line + next((cell.heading for cell in self.cells if cell.number == location.cell), 0)


class Finding(Struct, frozen=True):
    """A failure on a new input. It is not scored."""

    item: str
    failure: Failure


class Digests(Struct, frozen=True):
    """What a result was worked out from. It holds for as long as these stay the same."""

    submission: str
    cases: str
    assignment: str
    grader: str


class Result(Struct, frozen=True, kw_only=True):
    """One student's grade for one upload, with everything that a report shows."""

    format: int = FORMAT
    grader_version: str
    assignment: str
    title: str
    language: str | None
    student: Person
    submitted: str | None = None
    score: Number = 0
    max_score: Number = 0
    extra_credit: Number = 0
    max_extra_credit: Number = 0
    total: Number = 0
    hidden_points: Number = 0
    penalties: tuple[Penalty, ...] = ()
    problem: Note | None = None
    items: tuple[ItemResult, ...]
    repairs: tuple[Repair, ...] = ()
    notes: tuple[Note, ...] = ()
    findings: tuple[Finding, ...] | None = None
    fixes: tuple[Fix, ...] = ()
    sought_fixes: bool = False
    sought_further: bool = False
    """As `--fixes` asks."""
    protections: tuple[str, ...] = ()
    digests: Digests
    sources: tuple[Source, ...] = ()
    comments: tuple[Comment, ...] = ()
    waived: tuple[Penalty, ...] = ()
    set_total: Number | None = None
    """A marker's total, which stands in place of the sum, and settles every item. Only later deductions come off it."""
    older_max_total: Number | None = None
    """The most that could be earned when that total was set, if it is now something else."""
    disputed: tuple[str, ...] = ()
    older_marks: tuple[str, ...] = ()
    """These two are the items whose marks conflict, or were made for another upload. "" is the whole submission."""
    seen: tuple[str, ...] = ()
    """The reasons to look at it that a marker has dismissed."""
    appeals: tuple[Appeal, ...] = ()

    @property
    def undecided(self) -> bool:
        """Whether the total waits for a person: to decide an item, or to confirm marks that may no longer be meant."""
        reweighed = self.older_max_total or any(item.override and item.override.older_max_points for item in self.items)
        is_open = self.set_total is None and any(item.undecided for item in self.items)
        return bool(self.disputed or self.older_marks or reweighed or is_open)

    @property
    def settled_by_hand(self) -> bool:
        """A person has decided all that the checks left open."""
        decided = any(item.override and item.override.graded_points is None for item in self.items if not item.manual)
        return not self.undecided and (decided or self.set_total is not None)

    @property
    def points_to_come(self) -> Number:
        """What the items are worth that a person has yet to mark."""
        waiting = [item for item in self.items if item.awaits_a_mark and self.set_total is None]
        return number(sum((exact(item.max_points) for item in waiting), Fraction()))

    def comments_on(self, item: str | None) -> list[Comment]:
        return [comment for comment in self.comments if comment.item == item]

    def comments_by_line(self, source: Source) -> dict[int, list[Comment]]:
        found: dict[int, list[Comment]] = {}
        for comment in self.comments:
            if comment.location and comment.location.file == source.path:
                found.setdefault(source.line_of(comment.location), []).append(comment)
        return found

    @property
    def lint_findings(self) -> list[LintFinding]:
        """Those that no marker has struck."""
        return [finding for item in self.items if item.lint for finding in item.lint.standing]

    def lint_by_line(self, source: Source) -> dict[int, list[LintFinding]]:
        found: dict[int, list[LintFinding]] = {}
        for finding in self.lint_findings:
            if finding.location.file == source.path:
                found.setdefault(source.line_of(finding.location), []).append(finding)
        return found

    @property
    def lines_from_right(self) -> int | None:
        """How many lines the fixes change, if they mend every item that fails."""
        mended = {item for fix in self.fixes for item in fix.items}
        failing = {
            item.id for item in self.items if item.fails_a_check and not (item.extra_credit and item.not_attempted)
        }
        return sum(fix.size for fix in self.fixes) if self.fixes and failing <= mended else None

    def to_mend(self) -> list[ItemResult]:
        """Items that did not pass: undecided ones first, then root causes before their effects, and style last."""
        causes = {item.caused_by for item in self.items}
        return sorted(
            (item for item in self.items if item.status != "passed" and not item.manual),
            key=lambda item: (bool(item.lint), not item.undecided, item.id not in causes, item.extra_credit),
        )

    def totalled(self) -> "Result":
        """This result with its sums worked out from the items and penalties."""
        required = [item for item in self.items if not item.extra_credit]
        extra = [item for item in self.items if item.extra_credit]
        score, bonus = (sum((exact(item.points) for item in part), Fraction()) for part in (required, extra))
        most, most_extra = (sum((exact(item.max_points) for item in part), Fraction()) for part in (required, extra))
        earned = score + bonus if self.set_total is None else exact(self.set_total)
        lost = sum(exact(penalty.points) for penalty in self.penalties)
        return msgspec.structs.replace(
            self,
            score=number(score),
            max_score=number(most),
            extra_credit=number(bonus),
            max_extra_credit=number(most_extra),
            total=number(max(earned - lost, Fraction())),
        )

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=1).decode() + "\n"

    @staticmethod
    def from_json(text: str | bytes) -> "Result":
        try:
            result = msgspec.json.decode(text, type=Result)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise InputError(f"This is not a propgrade result: {error}") from None
        if result.format > FORMAT:
            raise InputError(f"This result has format {result.format}; upgrade propgrade to read it.")
        return result
