"""Turn the verdicts of checks into points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

import msgspec

from grader.grading.judge.credit import credit_for
from grader.grading.judge.plan import Planned
from grader.model.mistakes import COMMON
from grader.model.result import (
    ITEM_PLACES,
    CheckResult,
    Failure,
    Hidden,
    ItemResult,
    Number,
    Penalty,
    Result,
    Shown,
    Status,
    exact,
    number,
)
from grader.model.spec import Item, Policy
from grader.model.wording import listed


@dataclass(frozen=True)
class Verdict:
    """How a check of any kind came out, with its failure in words. An item is scored from these."""

    check: Planned
    status: Status | Literal["skipped"]
    failure: Failure | None = None
    expected_exception: bool = False
    partial: float = 0
    """The part of its share that it earns although it failed. Above 1, it has passed and awards a bonus."""
    details: tuple[str, ...] = ()
    cases: str = ""
    guess_gets: float | None = None
    lines_right: str = ""
    """These three are as in `CheckResult`."""

    @staticmethod
    def of(check: Planned, kept: CheckResult) -> "Verdict":
        counts = kept.cases, kept.guess_gets, kept.lines_right
        return Verdict(check, kept.status, None, False, kept.partial, (), *counts)

    @property
    def part_earned(self) -> float:
        return max(self.partial, 1) if self.status == "passed" else self.partial


def _counted(verdicts: Sequence[Verdict]) -> Sequence[Verdict]:
    """A check that could not be set up gives its share to the others. If none could, they all fail."""
    return [verdict for verdict in verdicts if verdict.status != "skipped"] or verdicts


def _shares(verdicts: Iterable[Verdict]) -> Fraction:
    return sum((exact(verdict.check.share) for verdict in verdicts), Fraction())


MOST_FAILED_TESTS = 3
"""That are shown in full for one item. The others are only named."""


def _cause(failure: Failure) -> object:
    if named := tuple(mistake.id for mistake in failure.mistakes if mistake.id not in COMMON):
        return named, failure.member
    return (failure.trace[0], failure.actual) if failure.trace else (failure.message, failure.member)


def _earned(item: Item, part: Sequence[Verdict], verdicts: Sequence[Verdict]) -> Fraction:
    """Of the item's points, what these of its checks earn."""
    if not part:
        return Fraction()
    worth = exact(item.points) * _shares(part) / _shares(verdicts)
    earned = sum(exact(each.check.share) * exact(each.part_earned) for each in part)
    return worth * earned / _shares(_counted(part))


def _status(counted: Sequence[Verdict]) -> Status:
    statuses = {verdict.status for verdict in counted}
    if "error" in statuses:
        return "error"
    if "review" in statuses:
        return "review"
    return "passed" if statuses == {"passed"} else "failed"


def _shut_gates(verdicts: Iterable[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if verdict.check.gate and verdict.status == "failed"]


def _as_told(verdict: Verdict, failure: Failure, public: Sequence[Verdict]) -> Failure:
    """A gate says why checks that passed earn nothing. Of hidden ones, students may not learn even that."""
    if _shut_gates([verdict]) and any(other.status == "passed" for other in public):
        failure = msgspec.structs.replace(failure, hint=f"{failure.hint or ''} This costs the whole item.".lstrip())
    return msgspec.structs.replace(failure, hidden=verdict.check.hidden)


def _shown(hidden: Sequence[Verdict]) -> Shown:
    """An item's hidden checks are shown together, so the most guarded of them decides when."""
    times = {verdict.check.test.shown if verdict.check.test else "never" for verdict in hidden}
    return "never" if "never" in times else "after_published" if "after_published" in times else "after_due_date"


def _kept(verdict: Verdict) -> CheckResult:
    counts = verdict.cases, verdict.guess_gets, verdict.lines_right
    return CheckResult(verdict.check.name, verdict.status, verdict.check.hidden, verdict.partial, *counts)


def _with_credit(item: Item, verdicts: Sequence[Verdict]) -> tuple[list[Verdict], str]:
    """The verdicts with their partial credit, and what a student is told of that."""
    credited, told = [], []
    is_alone = sum(not verdict.check.hidden for verdict in verdicts) == 1
    for verdict in verdicts:
        credit = credit_for(_kept(verdict), item.partial)
        credited.append(
            verdict if verdict.guess_gets is None else replace(verdict, partial=float(credit.share) if credit else 0)
        )
        if credit and not verdict.check.hidden:
            told.append(credit.sentence if is_alone else f"{verdict.check.title}: {credit.sentence}")
    return credited, "" if _shut_gates(each for each in verdicts if not each.check.hidden) else "\n".join(told)


def score_item(item: Item, verdicts: Sequence[Verdict]) -> ItemResult:
    verdicts, credit = _with_credit(item, verdicts)
    # Public and hidden checks are scored apart, so that the public ones give what they give in a handout.
    public = [verdict for verdict in verdicts if not verdict.check.hidden]
    hidden = [verdict for verdict in verdicts if verdict.check.hidden]
    counted = [*_counted(public), *_counted(hidden)]
    status = _status(counted)
    most = number(exact(item.points), ITEM_PLACES)
    public_most = number(exact(item.points) * _shares(public) / _shares(verdicts))
    points: Number = 0
    public_points: Number = 0
    if status in ("passed", "failed"):
        public_points = number(_earned(item, public, verdicts))
        is_exact = all(verdict.part_earned == 1 for verdict in counted)
        points = most if is_exact else number(_earned(item, public, verdicts) + _earned(item, hidden, verdicts))
    # A hidden gate leaves the public part as a handout shows it, and takes those points back in the hidden part.
    points = 0 if _shut_gates(verdicts) else points
    public_points = 0 if _shut_gates(public) else public_points
    public_alone = None
    if status in ("review", "error") and _status(_counted(public)) in ("passed", "failed"):
        public_alone = 0 if _shut_gates(public) else number(_earned(item, public, verdicts))
    hidden_part = Hidden(
        number(exact(points) - exact(public_points), ITEM_PLACES),
        number(exact(most) - exact(public_most), ITEM_PLACES),
        _shown(hidden),
        public_alone,
    )
    # One cause gets one message, however many of the item's checks it stops.
    distinct: dict[object, Failure] = {}
    failed_tests = [verdict for verdict in public if verdict.check.test and verdict.failure]
    only_named = [verdict.failure.title for verdict in failed_tests[MOST_FAILED_TESTS:] if verdict.failure]
    details = [detail for verdict in public for detail in verdict.details]
    if failed_tests:
        tests = sum(bool(verdict.check.test) for verdict in public)
        others = (
            f" Besides those shown: {listed(title.partition(': ')[0] for title in only_named)}." if only_named else ""
        )
        if tests > 1:
            details.append(f"{len(failed_tests)} of {tests} {'public ' if hidden else ''}tests fail.{others}")
    for verdict in counted:
        if (failure := verdict.failure) and verdict not in failed_tests[MOST_FAILED_TESTS:]:
            distinct.setdefault(_cause(failure), _as_told(verdict, failure, public))
    repros = [failure.repro for failure in distinct.values() if failure.repro]
    return ItemResult(
        id=item.id,
        title=item.title,
        status=status,
        points=points,
        max_points=most,
        extra_credit=item.extra_credit,
        manual=item.manual,
        repro=repros[0] if repros and status == "failed" else None,
        failures=tuple(distinct.values()),
        cases=sum(verdict.check.cases for verdict in verdicts),
        hidden=hidden_part if hidden else None,
        credit=credit,
        details=tuple(dict.fromkeys(details)),
        checks=tuple(map(_kept, verdicts)) if any(verdict.cases for verdict in verdicts) else (),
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
