"""Apply one student's marks to their result."""

from fractions import Fraction

from msgspec.structs import replace

from grader.classroom.marks.conflicts import item_of, keys_in_conflict
from grader.classroom.marks.facts import WHOLE, Dismissal, GivenRemark, Mark, Strike, StudentAppeal, WaivedPenalty
from grader.classroom.marks.history import Marks
from grader.classroom.marks.totals import overlooked
from grader.classroom.uploads import upload_of
from grader.grading.lint.points import with_lint
from grader.model.result import (
    ITEM_PLACES,
    Appeal,
    Comment,
    ItemResult,
    Location,
    Number,
    Override,
    Penalty,
    Result,
    exact,
    number,
)


def with_item_marks(result: Result, marks: Marks) -> Result:
    """The result, which has its sources, with its items as marked. Penalties depend on those, so they come later."""
    student, ids = result.student.id, [*(item.id for item in result.items), WHOLE]
    # The marks of an item that is gone count for nothing.
    own = {item: mark for item in ids if (mark := marks.get(Mark, student, item))}
    comments = [found for mark in own.values() for use in mark.uses if (found := _comment(use, mark, marks, result))]
    disputed = {item_of(key, marks) for key in keys_in_conflict(marks, student)}
    older = tuple(item for item, mark in own.items() if mark.upload != upload_of(result))
    seen = marks.get(Dismissal, student)
    items = [_with_strikes(item, marks.all(Strike, student)) if item.lint else item for item in result.items]
    return replace(
        result,
        items=tuple(_marked(item, own.get(item.id), marks, item.id in older) for item in items),
        comments=tuple(comments),
        appeals=tuple(Appeal(each.id, each.item, each.text, each.reply) for each in marks.all(StudentAppeal, student)),
        disputed=tuple(item for item in ids if item in disputed),
        older_marks=older,
        seen=seen.reasons if seen and seen.upload == upload_of(result) else (),
    )


def with_final_say(result: Result, marks: Marks) -> Result:
    """Waive penalties, take the deductions from the whole submission, and set the total."""
    waived = {waiver.penalty for waiver in marks.all(WaivedPenalty, result.student.id)}
    kept = [penalty for penalty in result.penalties if penalty.id not in waived]
    whole = marks.get(Mark, result.student.id, WHOLE)
    summed = replace(
        result,
        penalties=(*kept, *_deductions(whole and whole.without_points(), marks)),
        waived=tuple(penalty for penalty in result.penalties if penalty.id in waived),
    ).totalled()
    if whole is None or whole.points is None:
        return summed
    final = replace(
        summed,
        penalties=_deductions(whole, marks),
        set_total=number(exact(whole.points)),
        older_max_total=_older_worth(whole, result.max_score + result.max_extra_credit),
    ).totalled()
    if final.total == summed.total and not any(item.undecided for item in result.items):
        return final  # Whoever marked the items came to the same.
    unseen = {mark.item for mark in overlooked(marks, result.student.id)} - set(result.disputed)
    return replace(final, disputed=(*result.disputed, *(item.id for item in result.items if item.id in unseen)))


def _deductions(whole: Mark | None, marks: Marks) -> tuple[Penalty, ...]:
    if whole is None:
        return ()
    costs = [(remark.text, whole.cost(use, remark)) for use in whole.uses if (remark := marks.remark(use.remark))]
    return tuple(Penalty("deduction", text, number(exact(cost), ITEM_PLACES)) for text, cost in costs if cost)


def _older_worth(mark: Mark, worth: float) -> Number | None:
    """What the mark's points were given out of, if that is not what they now count out of."""
    then, now = (number(exact(points), ITEM_PLACES) for points in (mark.out_of or worth, worth))
    return None if mark.points is None or then == now else then


def _with_strikes(item: ItemResult, strikes: list[Strike]) -> ItemResult:
    struck = {strike.finding for strike in strikes}
    if not item.lint or struck.isdisjoint(finding.id for finding in item.lint.findings):
        return item
    findings = tuple(replace(finding, struck=finding.id in struck) for finding in item.lint.findings)
    return with_lint(item, replace(item.lint, findings=findings))


def _marked(item: ItemResult, mark: Mark | None, marks: Marks, is_older: bool) -> ItemResult:
    if mark is None:
        return item
    # A deduction that no longer costs anything still shows that a person has marked what the checks left open.
    deductions = [
        (use, remark)
        for use in mark.uses
        if (remark := marks.remark(use.remark)) and (remark.cost or (remark.is_a_deduction and mark.from_full))
    ]
    if mark.points is None and not deductions:
        return item
    if mark.points is not None:
        start = min(mark.points, item.max_points)
    elif mark.from_full:
        start = item.max_points
    elif item.undecided:
        return item  # The deductions were from points that the checks no longer give.
    else:
        start = item.points
    left = max(exact(start) - sum(exact(remark.cost) for _, remark in deductions), Fraction())
    by = mark.by if mark.points is not None else deductions[-1][0].by
    graded_points = None if item.undecided else item.points
    override = Override(mark.comment, graded_points, is_older, _older_worth(mark, item.max_points), by)
    return item.settled(number(left, ITEM_PLACES), override)


def _comment(use: GivenRemark, mark: Mark, marks: Marks, result: Result) -> Comment | None:
    if (remark := marks.remark(use.remark)) is None or remark.withdrawn:
        return None
    return Comment(
        text=remark.text,
        points=number(exact(mark.cost(use, remark)), ITEM_PLACES),
        item=mark.item or None,
        location=location_of(use, result),
        code=use.code,
        by=use.by,
    )


def location_of(use: GivenRemark, result: Result) -> Location | None:
    """None if that line now holds something else."""
    for source in result.sources:
        lines = source.text.split("\n")
        if source.path == use.file and 0 < use.line <= len(lines) and quoted(lines[use.line - 1]) == use.code:
            return Location(use.file, use.line).among(source.cells)
    return None


def quoted(line: str) -> str:
    """A line of code, as `GivenRemark.code` keeps it."""
    return line.strip()[:200]
