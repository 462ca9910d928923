"""A result as a student may see it: of hidden checks, only what they are worth."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from grader.model.mistakes import FROM_EDITS
from grader.model.result import Failure, Fix, ItemResult, Number, Result, exact, number
from grader.model.spec import ShowFixes

ROUNDING = 0.02
"""The most by which the four sums of a result, which have two decimals, can differ from its items."""


def public_items(items: Iterable[ItemResult]) -> list[ItemResult]:
    public = []
    for item in items:
        failures = tuple(failure for failure in item.failures if not failure.hidden)
        shown = replace(item, failures=failures, repro=next((f.repro for f in failures if f.repro), None), hidden=None)
        checks = tuple(check for check in item.checks if not check.hidden)
        shown = replace(shown, checks=checks if any(check.cases for check in checks) else ())
        if item.hidden is None or item.override:
            public.append(shown)
        elif most := number(exact(item.max_points) - exact(item.hidden.max_points)):
            points = number(exact(item.points) - exact(item.hidden.points))
            status = item.status if item.undecided else "passed" if points >= most else "failed"
            public.append(replace(shown, status=status, points=points, max_points=most))
    failing = {item.id for item in public if item.failures}
    return [item if item.caused_by in failing and item.failures else replace(item, caused_by=None) for item in public]


def _public_fixes(result: Result, show: ShowFixes) -> Iterator[Fix]:
    """A fix for a hidden check would point to what that tests, and its text could spell out the case."""
    if show == "nothing":
        return
    visibly_failing = {item.id for item in public_items(result.items) if item.failures}
    failing_unseen = {item.id for item in result.items if item.hidden and item.hidden.points < item.hidden.max_points}
    for fix in (fix for fix in result.fixes if not fix.hidden):
        if items := tuple(item for item in fix.items if item in visibly_failing):
            with_text = show == "diff" and (fix.hidden is False or failing_unseen.isdisjoint(fix.items))
            yield replace(fix, items=items) if with_text else replace(fix, items=items, old="", new="")


def _as_far_as_shown(items: Iterable[ItemResult], show: ShowFixes) -> tuple[ItemResult, ...]:
    def unmended(failure: Failure) -> Failure:
        if show != "nothing" or failure.mending is None:
            return failure
        lines = tuple(line for line in failure.lines if line.location in failure.trace)
        mistakes = tuple(mistake for mistake in failure.mistakes if mistake.id not in FROM_EDITS)
        place = failure.mending.unedited
        return replace(failure, location=place, lines=lines, extent=None, mistakes=mistakes, sure=False, mending=None)

    return tuple(replace(item, failures=tuple(map(unmended, item.failures))) for item in items)


def for_student(result: Result, show_fixes: ShowFixes = "line") -> Result:
    """The result without its hidden checks. The sums stay as they are, because they are the grade."""
    worth = sum((exact(item.hidden.max_points) for item in result.items if item.hidden), exact(result.hidden_points))
    return replace(
        result,
        items=_as_far_as_shown(public_items(result.items), show_fixes),
        hidden_points=number(worth),
        fixes=tuple(_public_fixes(result, show_fixes)),
        findings=result.findings and tuple(each for each in result.findings if not each.failure.hidden),
    )


def lost_on_hidden(view: Result) -> Number:
    """In a student's view: the points that the sums lack and that no item accounts for. So it gives nothing away."""
    if not view.hidden_points or view.set_total is not None or any(i.undecided and not i.manual for i in view.items):
        return 0
    lost = exact(view.max_score) + exact(view.max_extra_credit) - exact(view.score) - exact(view.extra_credit)
    unseen = number(lost - sum(exact(item.max_points) - exact(item.points) for item in view.items))
    return unseen if unseen > ROUNDING else 0


def public_only(result: Result, show_fixes: ShowFixes = "line") -> Result:
    """As if the hidden checks had not run."""
    return for_student(replace(result, items=tuple(map(_decided_in_public, result.items))), show_fixes).totalled()


def _decided_in_public(item: ItemResult) -> ItemResult:
    """That an item waits for a person would tell how its hidden checks came out."""
    if item.undecided and item.hidden and item.hidden.public_points is not None:
        return replace(item, status="failed", points=item.hidden.public_points)  # `public_items` works out the status.
    return item


def with_hidden_revealed(result: Result, show_fixes: ShowFixes) -> Result:
    """For students, once the hidden checks are no secret. How much of a fix they see is still the policy's to say."""
    fixes = result.fixes if show_fixes == "diff" else [replace(fix, old="", new="") for fix in result.fixes]
    items = _as_far_as_shown(result.items, show_fixes)
    return replace(result, items=items, fixes=tuple(fixes) if show_fixes != "nothing" else ())
