"""A result as a student may see it: of hidden checks, only what they are worth."""

from collections.abc import Iterable

from msgspec.structs import replace

from grader.model.result import ItemResult, Result, exact, number


def public_items(items: Iterable[ItemResult]) -> list[ItemResult]:
    public = []
    for item in items:
        failures = tuple(failure for failure in item.failures if not failure.hidden)
        shown = replace(item, failures=failures, repro=next((f.repro for f in failures if f.repro), None), hidden=None)
        if item.hidden is None or item.override:
            public.append(shown)
        elif most := number(exact(item.max_points) - exact(item.hidden.max_points)):
            points = number(exact(item.points) - exact(item.hidden.points))
            status = item.status if item.undecided else "passed" if points == most else "failed"
            public.append(replace(shown, status=status, points=points, max_points=most))
    failing = {item.id for item in public if item.failures}
    return [item if item.caused_by in failing and item.failures else replace(item, caused_by=None) for item in public]


def for_student(result: Result) -> Result:
    """The sums stay as they are, because they are the grade."""
    worth = sum((exact(item.hidden.max_points) for item in result.items if item.hidden), exact(result.hidden_points))
    return replace(result, items=tuple(public_items(result.items)), hidden_points=number(worth))


def public_only(result: Result) -> Result:
    """As if the hidden checks had not run."""
    return for_student(result).totalled()
