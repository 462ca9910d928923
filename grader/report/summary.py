"""What a class's results add up to, for the dashboard and the terminal."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.model.classroom import ClassReport, Row
from grader.model.result import ItemResult, LintFinding, Result

BINS = 10
CONFLICT = "Marks in conflict"
QUESTIONED = "Waits for your answer about an input"
NEEDS_REVIEW = "Needs review"
GRADER_ERROR = "Grader error"
POINTS_CHANGED = "Override for an item whose points changed"
OLDER_MARKS = "Marks for an older upload"
TO_MARK = "To mark by hand"
APPEALED = "The student asks"
NOTHING_GRADED = "Nothing graded"
REPAIRED = "Repaired"
CHOSE_A_FILE = "Chose a file"
ONLY_TO_SEE = (NOTHING_GRADED, REPAIRED, CHOSE_A_FILE)
"""The grade stands, so a look settles these. marks.jsonl names them by these words."""
HOLDING_BACK = (CONFLICT, QUESTIONED, NEEDS_REVIEW, GRADER_ERROR, POINTS_CHANGED, OLDER_MARKS, TO_MARK)
ATTENTION = (*HOLDING_BACK, APPEALED, *ONLY_TO_SEE)
"""Every reason for a person to look at a result, in the order in which they are shown."""


def attention(result: Result) -> dict[str, str]:
    """Why a person should look at this result: for each heading in ATTENTION that applies, the detail."""
    found = {CONFLICT: _parts(result.disputed), OLDER_MARKS: _parts(result.older_marks)}
    unsettled = [item for item in result.items if item.undecided and result.set_total is None]
    found[TO_MARK] = ", ".join(item.id for item in unsettled if item.awaits_a_mark)
    found[QUESTIONED] = ", ".join(item.id for item in unsettled if item.questions)
    unsettled = [item for item in unsettled if not item.questions]
    for heading, status in ((NEEDS_REVIEW, "review"), (GRADER_ERROR, "error")):
        if items := [item for item in unsettled if item.status == status and not item.awaits_a_mark]:
            said = (f"{item.id}: {f.question or f.message}" for item in items for f in item.failures[-1:])
            found[heading] = result.problem.text if result.problem else " ".join(said) or _parts(i.id for i in items)
    found[POINTS_CHANGED] = " ".join(
        f"{item.id}: {item.points:g} was set out of {worth:g}, and now counts out of {item.max_points:g}."
        for item in result.items
        if (worth := item.override and item.override.older_max_points)
    )
    if result.older_max_total:
        total = f"The total of {result.total:g} was set when {result.older_max_total:g} could be earned."
        found[POINTS_CHANGED] = f"{total} {found[POINTS_CHANGED]}".strip()
    broken = [note for note in (result.problem, *result.notes) if note and note.id == "does-not-compile"]
    # A problem that left the items to a person is told under their heading, and is over once they are settled.
    is_left = any(item.undecided and not item.manual for item in result.items)
    problem = None if is_left or result.settled_by_hand else result.problem
    if cause := problem or next(iter(broken), None):
        found[NOTHING_GRADED] = cause.text.partition("\n")[0]
    found[APPEALED] = _parts(open_appeals(result))
    found[REPAIRED] = " ".join(dict.fromkeys(repair.action for repair in result.repairs))
    found[CHOSE_A_FILE] = " ".join(note.text for note in result.notes if note.id == "chose-file")
    return {heading: found[heading] for heading in ATTENTION if found.get(heading) and heading not in result.seen}


def open_appeals(result: Result) -> list[str]:
    """The items about which the student has asked, and has had no reply."""
    return [appeal.item for appeal in result.appeals if not appeal.reply]


def _parts(items: Iterable[str]) -> str:
    return ", ".join(item or "the whole submission" for item in items)


def holding_back(result: Result) -> list[str]:
    """Why the student's feedback must wait."""
    return [heading for heading in attention(result) if heading in HOLDING_BACK]


def needing_a_person(report: ClassReport) -> dict[str, list[tuple[Row, str]]]:
    reasons = [(row, attention(row.result)) for row in report.rows]
    groups = {heading: [(row, found[heading]) for row, found in reasons if heading in found] for heading in ATTENTION}
    return {heading: rows for heading, rows in groups.items() if rows}


@dataclass
class CommonFinding:
    """One kind of the linters' findings, and the students who have it."""

    example: LintFinding
    language: str | None
    rows: list[Row] = field(default_factory=list)


def common_findings(report: ClassReport) -> list[CommonFinding]:
    groups: dict[str, CommonFinding] = {}
    for row in report.rows:
        for kind, finding in {each.kind: each for each in reversed(row.result.lint_findings)}.items():
            groups.setdefault(kind, CommonFinding(finding, row.result.language)).rows.append(row)
    return sorted(groups.values(), key=lambda group: (-len(group.rows), group.example.kind))


def pass_rates(report: ClassReport) -> list[tuple[ItemResult, int, int]]:
    """Each item that checks decide, how many passed it, and for how many it is decided."""
    rates = []
    for column in zip(*(row.result.items for row in report.rows), strict=True):
        if not column[0].manual and column[0].max_points:
            passed = sum(item.status == "passed" for item in column)
            decided = sum(not item.undecided for item in column)
            rates.append((column[0], passed, decided))
    return rates


def distribution(results: list[Result], most: float) -> list[tuple[str, int]]:
    """Scores by tenths; the last bin holds full marks. Extra credit would crowd that bin, so it is left out."""
    counts = [0] * (BINS + 1)
    for result in results:
        counts[min(int(result.score * BINS / most) if most else BINS, BINS)] += 1
    return [(f"{most * n / BINS:g}", count) for n, count in enumerate(counts)]
