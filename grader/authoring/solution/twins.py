"""Show that cases are fair, as mutants show that they are strong.

A *twin* is the solution, run as another right program might run: with other last bits in its floats, its sets in
reverse, other values in its unset variables, ints that do not wrap round, other draws of chance and another time on the
clock. Each case is put to two twins that differ in all of these at once, in opposite directions, and the second takes
the cases backwards. Most cases need no more than that. For one whose answer changes, the differences are then made one
at a time, to name the cause.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from grader.assignment.cases import Case
from grader.authoring.generation.runs import pattern_of
from grader.authoring.solution.answering import Answerer, Tried
from grader.authoring.solution.departures import differences, differing
from grader.authoring.solution.fairness import Flaw
from grader.authoring.solution.ordering import wrong_order
from grader.checks.declarations import Check
from grader.checks.inputs import examples_of
from grader.checks.session.allowance import BRIEF_TICKS
from grader.checks.session.connection import Connection, Following
from grader.grading.judge.live import run_cases
from grader.grading.judge.outcome import Outcome
from grader.grading.judge.runner import Runner
from grader.languages.capabilities.fairness import FairInputs
from grader.sandbox.protocol.messages import Twin

DOWN = Twin(floats=-1, order=1, chance=-1, clock=-1, unset=1)
UP = Twin(floats=1, order=1, chance=1, clock=1, unset=1)
PINNED = Twin(chance=-1, clock=-1)
"""It gives the same answer every time, whatever the solution draws or reads."""
_DIFFERENCES: dict[Flaw, list[dict[str, int]]] = {
    "random": [{"chance": lean} for lean in (1, 0, -1)],
    "clock": [{"clock": lean} for lean in (1, 0, -1)],
    "order": [{"order": 1}],
    "unset": [{"unset": 1}],
    "overflow": [{"overflow": 1}],
    "rounding": [{"floats": -1, "order": 1}, {"floats": 1, "order": 1}],
}
_OF_SINGLE_INPUTS: tuple[Flaw, ...] = ("order", "unset", "overflow", "rounding")
"""Any other cause spoils the whole check, since the inputs that it spares are those that test nothing."""
MOST_DIAGNOSED = 4
"""Of the cases that change. The others are left out all the same."""
TIMES_THE_TICKS = 4


@dataclass
class Changes:
    """What the twins made of one check's cases."""

    outcomes: dict[int, Outcome] = field(default_factory=dict)
    """By the index of each case whose answer changed."""
    causes: dict[int, Flaw] = field(default_factory=dict)
    """For some of those."""
    flaw: Flaw | None = None
    """If leaving them out would not make the check fair."""


class Twins:
    """Runs the solution as its twins."""

    def __init__(self, answerer: Answerer, runner: Runner) -> None:
        self._solution, self._runner = answerer, runner

    def changes(self, check: Check, tried: Sequence[Tried]) -> Changes:
        """The cases must have been answered in this order, afresh.

        An overflow is meant if the author chose the inputs, or if an example has one, as that of a hash may.
        """
        is_made_up = check.draws and all(map(pattern_of, check.strategies.values()))
        changes = self._changes(check, tried, overflow=int(is_made_up))
        examples = examples_of(check.more_of or check) if "overflow" in changes.causes.values() else []
        is_meant = any(self._cause(check.more_of or check, example) == "overflow" for example in examples)
        return self._changes(check, tried, overflow=0) if is_meant else changes

    def _changes(self, check: Check, tried: Sequence[Tried], overflow: int) -> Changes:
        changes, indexes = Changes(), [index for index, each in enumerate(tried) if each.answers and each.passed]
        connection = self._runner.connection
        connection.has_leaned = False
        for twin, order in ((DOWN, indexes), (UP, indexes[::-1])):
            # Other last bits can keep a loop from ever settling, which says nothing about its answer.
            if not self._put_to(replace(twin, overflow=overflow), check, tried, order, changes):
                self._put_to(replace(twin, floats=0), check, tried, order, changes)
            if changes.flaw or (not connection.has_leaned and all(each.only_runs for each in tried)):
                break
        if changes.outcomes and not changes.flaw:
            cause: Flaw = min(changes.causes.values(), key=_OF_SINGLE_INPUTS.index, default="rounding")
            changes.flaw = wrong_order(tried, changes.outcomes) if cause == "order" else None
            if not changes.flaw and len(changes.outcomes) == len(tried):
                changes.flaw = cause
        return changes

    def unsteady(self, check: Check, tried: Sequence[Tried]) -> list[tuple[Tried, Tried]]:
        """The cases that go differently with other chance and another time, each as it went both ways."""
        twins, excerpts = (PINNED, Twin(chance=1, clock=1)), [each.excerpt for each in tried]
        doubtful: set[int] = set()
        for twin in twins:
            with self._as(twin):
                doubtful.update(differing(self._runner.connection, excerpts))
        if not doubtful:
            return []
        inputs = [tried[at].inputs for at in sorted(doubtful)]
        low, high = (self._answers(twin, check, inputs) for twin in twins)
        return [(one, other) for one, other in zip(low, high, strict=True) if one.answers != other.answers]

    def _put_to(self, twin: Twin, check: Check, tried: Sequence[Tried], order: list[int], changes: Changes) -> bool:
        """Add what this twin changes. False if it did not come to an end on some case."""
        order = [index for index in order if index not in changes.outcomes]
        with self._as(twin):
            order = self._doubtful_runs(check, tried, order)
            cases = [tried[index] for index in order]
            for at, outcome in differences(self._runner, check, cases):
                is_endless = outcome.had_a_fatal_accident
                if len(changes.causes) < MOST_DIAGNOSED or is_endless:
                    cause = self._cause(check, cases[at].inputs)
                    if is_endless and cause not in ("random", "clock"):
                        return False
                    if cause is None:
                        continue
                    if cause not in _OF_SINGLE_INPUTS:
                        changes.flaw = "random" if cause == "state" and check.fresh_state else cause
                        return True
                    changes.causes[order[at]] = cause
                changes.outcomes[order[at]] = outcome
        return True

    def _doubtful_runs(self, check: Check, tried: Sequence[Tried], order: list[int]) -> list[int]:
        """Without the runs of a program that go as before in one shared process, which spares most of them a fork."""
        connection, doubtful = self._runner.connection, []
        if not (connection.program.reloads and all(each.only_runs for each in tried)):
            return order
        with connection.following(Following({}, connection.allowance.ticks, is_rough=True)):
            for at, outcome in differences(self._runner, check, [tried[index] for index in order]):
                doubtful.append(order[at])
                if outcome.had_a_fatal_accident:  # Each of those takes long.
                    doubtful += order[at + 1 :]
                    break
        connection.end()
        return doubtful

    def _cause(self, check: Check, inputs: Case) -> Flaw | None:
        """The first difference that changes the answer to this case alone. If none does, it was the cases before.

        None if the twin's hooks are at fault, as when they make a deep recursion too deep.
        """
        for base in (PINNED, Twin()):  # Pinned, it may not answer at all.
            if not (alone := self._answers(base, check, [inputs])[0]).obstacle:
                self._solution.settle([alone])
                causes = (flaw for flaw in _DIFFERENCES if self._is_changed_by(flaw, base, check, alone))
                return next(causes, None if alone.only_runs else "state")
        return None

    def _is_changed_by(self, flaw: Flaw, base: Twin, check: Check, tried: Tried) -> bool:
        for difference in _DIFFERENCES[flaw]:
            with self._as(replace(base, **difference)):
                again = partial(run_cases, check=check, cases=[tried.case], excusing=False)
                if self._runner.in_session(again).status == "failed":
                    return True
        return False

    def _answers(self, twin: Twin, check: Check, cases: Sequence[Case]) -> list[Tried]:
        with self._as(twin):
            return self._solution.try_all(check, cases, self._runner)

    @contextmanager
    def _as(self, twin: Twin) -> Iterator[None]:
        connection = self._runner.connection
        before, connection.twin = connection.twin, twin
        ticks = max(BRIEF_TICKS, TIMES_THE_TICKS * self._solution.runner.connection.most_ticks)
        try:
            with connection.allowance.capped(ticks):
                yield
        finally:
            connection.twin = before


@contextmanager
def twin_runner(solution: Runner) -> Iterator[Runner]:
    """It is the solution's own if the language has nothing to change in the code."""
    own, plan = solution.connection, solution.plan
    fairness = own.language.get(FairInputs)
    program = fairness.twin_of(own.program) if fairness else own.program
    if program is own.program:
        yield solution
        return
    with closing(Connection(own.language, program, own.assignment, plan.value_classes, "")) as connection:
        connection.bindings, connection.class_names = own.bindings, own.class_names
        connection.load_mode, connection.allowance.ticks_to_load = own.load_mode, own.allowance.ticks_to_load
        yield Runner(plan, connection, None)


def erratic_members(unsteady: Sequence[tuple[Tried, Tried]]) -> set[str]:
    """The keys of the methods, such as `shuffle`, that make two runs of the same sequences go differently."""
    paths = []
    for one, other in unsteady:
        parting = next((at for at, (a, b) in enumerate(zip(one.answers, other.answers, strict=False)) if a != b), 0)
        if parting:
            paths.append([answer.to for answer in one.answers[1 : parting + 1]])
    erratic = set()
    while paths:
        *earlier, last = min(paths, key=len)
        # The difference shows in the last call, but is the doing of an earlier one if it never shows without that.
        alike = [path[:-1] for path in paths if path[-1] == last]
        cause = next((key for key in reversed(earlier) if all(key in path for path in alike)), last)
        erratic.add(cause)
        paths = [path for path in paths if cause not in path]
    return erratic
