"""Find which failure follows from which, so that a report can put the cause first."""

from collections.abc import Sequence

import msgspec

from grader.judge.score import Verdict
from grader.languages.base import Definition
from grader.model.result import ItemResult


def with_root_causes(
    items: Sequence[ItemResult], verdicts: Sequence[Verdict], methods: Sequence[Definition]
) -> tuple[ItemResult, ...]:
    """Mark each item whose method calls, directly or not, a method that fails another item."""
    failures = [(v, v.failure) for v in verdicts if v.status == "failed" and v.failure]
    failing = [(verdict, failure.member) for verdict, failure in failures if failure.member and not failure.transcript]
    causes: dict[str, str] = {}
    for verdict, member in failing:
        called = _called_by(member, methods)
        for other, other_member in failing:
            # A method that only mishandles bad arguments does not explain a wrong answer to good ones.
            could_explain = verdict.expected_exception or not other.expected_exception
            one_way = other_member in called and member not in _called_by(other_member, methods)
            if could_explain and one_way and other.check.item != verdict.check.item:
                causes.setdefault(verdict.check.item, other.check.item)
    # A game that was given a wrong answer, or a check that could not be set up, names another item's method.
    own = {verdict.check.item for verdict, _ in failing}
    for verdict in verdicts:
        if verdict.failure and verdict.check.item not in own:
            for other in (other for other, member in failing if member == verdict.failure.member):
                causes.setdefault(verdict.check.item, other.check.item)
    causes = {item.id: causes[item.id] for item in items if item.id in causes and item.status == "failed"}
    return tuple(msgspec.structs.replace(item, caused_by=causes.get(item.id)) for item in items)


def _called_by(name: str, methods: Sequence[Definition]) -> set[str]:
    reached = [name]
    for caller in reached:
        words = set().union(*(method.words for method in methods if method.name == caller))
        reached += {method.name for method in methods if method.name in words} - set(reached)
    return set(reached[1:])
