"""Turn the verdicts of checks into points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import msgspec

from grader.judge.plan import Planned
from grader.model.mistakes import COMMON
from grader.model.result import Failure, Hidden, ItemResult, Penalty, Result, Status, exact, number
from grader.model.spec import Item, Policy


@dataclass(frozen=True)
class Verdict:
    check: Planned
    status: Status | Literal["skipped"]
    failure: Failure | None = None
    expected_exception: bool = False


def _counted(verdicts: Sequence[Verdict]) -> Sequence[Verdict]:
    """A check that could not be set up gives its share to the others. If none could, they all fail."""
    return [verdict for verdict in verdicts if verdict.status != "skipped"] or verdicts


def _shares(verdicts: Iterable[Verdict]) -> Fraction:
    return sum((exact(verdict.check.share) for verdict in verdicts), Fraction())


def _cause(failure: Failure) -> object:
    if named := tuple(mistake.id for mistake in failure.mistakes if mistake.id not in COMMON):
        return named, failure.member
    return (failure.trace[0], failure.actual) if failure.trace else (failure.message, failure.member)


def score_item(item: Item, verdicts: Sequence[Verdict]) -> ItemResult:
    # Public and hidden checks are scored apart, so that the public ones give what they give in a handout.
    parts = [[verdict for verdict in verdicts if verdict.check.hidden == hidden] for hidden in (False, True)]
    counted = [verdict for part in parts for verdict in _counted(part)]
    statuses = {verdict.status for verdict in counted}
    status: Status = "error" if "error" in statuses else "review" if "review" in statuses else "failed"
    worth = [exact(item.points) * _shares(part) / _shares(verdicts) for part in parts]
    earned = [
        most * _shares(v for v in part if v.status == "passed") / _shares(_counted(part))
        if part and status == "failed"
        else 0
        for part, most in zip(parts, worth, strict=True)
    ]
    points, public_points = number(Fraction(sum(earned))), number(Fraction(earned[0]))
    most, public_most = number(exact(item.points)), number(worth[0])
    hidden = Hidden(number(exact(points) - exact(public_points)), number(exact(most) - exact(public_most)))
    # One cause gets one message, however many of the item's checks it stops.
    distinct: dict[object, Failure] = {}
    for verdict in counted:
        if failure := verdict.failure:
            distinct.setdefault(_cause(failure), msgspec.structs.replace(failure, hidden=verdict.check.hidden))
    return ItemResult(
        id=item.id,
        title=item.title,
        status="passed" if statuses == {"passed"} else status,
        points=points,
        max_points=most,
        extra_credit=item.extra_credit,
        repro=next((failure.repro for failure in distinct.values() if failure.repro), None)
        if status == "failed"
        else None,
        failures=tuple(distinct.values()),
        cases=sum(verdict.check.cases for verdict in verdicts),
        hidden=hidden if parts[1] else None,
    )


def with_penalties(result: Result, policy: Policy, *others: Penalty) -> Result:
    """The result with its penalties worked out anew, and totalled."""
    penalties = []
    if result.repairs:
        penalties.append(
            Penalty("repair", "The code does not compile as it stands", number(exact(policy.repair_penalty)))
        )
    cap = policy.extra_credit_cap
    if cap is not None and (excess := exact(result.totalled().extra_credit) - exact(cap)) > 0:
        penalties.append(Penalty("extra-credit-cap", f"At most {cap:g} points of extra credit count", number(excess)))
    return msgspec.structs.replace(result, penalties=(*penalties, *others)).totalled()
