"""Turn the verdicts of checks into items, and find which failure follows from which."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from grader.judge.plan import Planned
from grader.languages.base import Method
from grader.model.result import Failure, ItemResult, Penalty, Result, Status, exact, number
from grader.model.spec import Item, Policy


@dataclass(frozen=True)
class Verdict:
    check: Planned
    status: Status | Literal["skipped"]
    failure: Failure | None = None
    expected_exception: bool = False


def score_item(item: Item, verdicts: Sequence[Verdict]) -> ItemResult:
    """A check that could not be set up gives its share to the others. If none could, the item fails."""
    counted = [verdict for verdict in verdicts if verdict.status != "skipped"] or verdicts
    statuses = {verdict.status for verdict in counted}
    status: Status = "passed" if statuses == {"passed"} else "failed"
    earned = sum(exact(verdict.check.share) for verdict in counted if verdict.status == "passed")
    if statuses & {"error", "review"}:
        status, earned = "error" if "error" in statuses else "review", 0
    # One cause gets one message, however many of the item's checks it stops.
    distinct = {(v.failure.message, v.failure.member): v.failure for v in reversed(counted) if v.failure}
    failures = tuple(v.failure for v in counted if v.failure and v.failure in distinct.values())
    return ItemResult(
        id=item.id,
        title=item.title,
        status=status,
        points=number(exact(item.points) * earned / sum(exact(verdict.check.share) for verdict in counted)),
        max_points=number(exact(item.points)),
        extra_credit=item.extra_credit,
        repro=next((failure.repro for failure in failures if failure.repro), None) if status == "failed" else None,
        failures=failures,
        cases=sum(verdict.check.cases for verdict in verdicts),
    )


def with_penalties(result: Result, policy: Policy, *others: Penalty) -> Result:
    """The result with its penalties worked out anew, and totalled."""
    penalties = []
    if result.repairs:
        penalties.append(
            Penalty("repair", "The code did not compile as uploaded", number(exact(policy.repair_penalty)))
        )
    cap = policy.extra_credit_cap
    if cap is not None and (excess := exact(result.totalled().extra_credit) - exact(cap)) > 0:
        penalties.append(Penalty("extra-credit-cap", f"At most {cap:g} points of extra credit count", number(excess)))
    return msgspec.structs.replace(result, penalties=(*penalties, *others)).totalled()


def with_root_causes(
    items: Sequence[ItemResult], verdicts: Sequence[Verdict], methods: Sequence[Method]
) -> tuple[ItemResult, ...]:
    """Mark each item whose method calls, directly or not, a method that fails another item."""
    failing = [(v, v.failure.member) for v in verdicts if v.status == "failed" and v.failure and v.failure.member]
    causes: dict[str, str] = {}
    for verdict, member in failing:
        called = _called_by(member, methods)
        for other, other_member in failing:
            # A method that only mishandles bad arguments does not explain a wrong answer to good ones.
            could_explain = verdict.expected_exception or not other.expected_exception
            one_way = other_member in called and member not in _called_by(other_member, methods)
            if could_explain and one_way and other.check.item != verdict.check.item:
                causes.setdefault(verdict.check.item, other.check.item)
    return tuple(msgspec.structs.replace(item, caused_by=causes.get(item.id)) for item in items)


def _called_by(name: str, methods: Sequence[Method]) -> set[str]:
    reached = [name]
    for caller in reached:
        words = set().union(*(method.words for method in methods if method.name == caller))
        reached += {method.name for method in methods if method.name in words} - set(reached)
    return set(reached[1:])
