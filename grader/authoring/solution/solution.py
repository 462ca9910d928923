"""The assignment's own solution, running, and the answers from it that are fair to hold students to."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from grader.assignment.cases import Case
from grader.assignment.variants import reference_files
from grader.authoring.generation.values import CannotMake
from grader.authoring.solution.answering import Answerer, Tried, shorten_time_limit
from grader.authoring.solution.fairness import HANGS_ON, Unfair, Unfairness
from grader.authoring.solution.gaps import without_stray_gaps
from grader.authoring.solution.queries import learn_queries
from grader.authoring.solution.twins import Twins, erratic_members, twin_runner
from grader.checks.declarations import Check
from grader.checks.inputs import examples_of
from grader.checks.verdicts import Failed
from grader.grading.connecting import Ungradable
from grader.grading.grader import Grader
from grader.grading.judge.runner import Runner
from grader.grading.uploads.upload import submission_of
from grader.languages import language_title
from grader.languages.base import Selection
from grader.model.errors import InputError, MissingTool
from grader.model.values import Thrown

SAMPLE_CASES = 40
"""Shared among the checks, for learning what the solution's methods are like."""
Cases = Mapping[str, Sequence[Case]]


class Solution:
    """The running solution. It learns what its members are like, and gives only the answers that its twins give too."""

    def __init__(self, runner: Runner, selection: Selection, twin: Runner) -> None:
        self.runner, self.selection = runner, selection
        self.answerer = Answerer(runner, selection.files)
        self._twins = Twins(self.answerer, twin)
        self.checks = runner.plan.checks_file.checks
        self.erratic: set[str] = set()
        self.notes: list[str] = []

    def compares(self, check: Check, cases: Sequence[Case]) -> bool:
        return any(tried.answers for tried in self.answerer.try_all(check, cases))

    def learn_behaviour(self, cases: Cases) -> None:
        """Which members print, return something, hang on chance or the clock, or only tell about their object."""
        behaviour = self.answerer.behaviour
        behaviour.queries = []
        each = min(max(SAMPLE_CASES // len(cases), 2), 12)
        sample = []
        for name, own in cases.items():
            check = self.checks[name]
            usable = [tried for tried in self.answerer.try_all(check, own) if not tried.obstacle]
            unsteady = self._twins.unsteady(check, [tried for tried in usable if not tried.only_runs])
            if check.about and check.about.is_sequence:
                self.erratic |= erratic_members(unsteady)
            left_out = [tried.inputs for tried, _ in unsteady]
            sample.append((check, [tried for tried in usable if tried.inputs not in left_out]))
        learn_queries(
            self.answerer,
            [(check, [t.inputs for t in tried if not self._is_erratic(t)][-each:]) for check, tried in sample],
        )
        behaviour.queries = [key for key in behaviour.queries if key not in self.erratic]

    def answer(self, cases: Cases, obstacles: Mapping[str, Exception]) -> dict[str, list[Tried]]:
        """The cases that are usable and fair, with their answers. Raises Unfair if a check cannot be made fair."""
        answered, flaws = {}, []
        for name, own in cases.items():
            check = self.checks[name]
            tried = self.answerer.try_all(check, own)
            usable = [each for each in tried if not each.obstacle and not self._is_erratic(each, check)]
            usable = without_stray_gaps(check, usable, self.runner.plan.assignment.interface)
            if len(usable) < len(tried):  # With shared state, the answers depend on which cases ran.
                usable = [
                    each for each in self.answerer.try_all(check, [t.inputs for t in usable]) if not each.obstacle
                ]
            answered[name] = usable = _without_spare_lines(check, usable)
            self.answerer.watch(usable)
            if not usable:
                obstacle = next((each.obstacle for each in tried if each.obstacle), obstacles.get(name))
                flaws.append(Unfairness(check, "unusable", f"The solution answers no input. {why(obstacle)}"))
        for name, usable in answered.items():
            self.answerer.settle(usable)
            if flaw := self._drop_the_unfair(self.checks[name], usable):
                flaws.append(flaw)
        if flaws:
            raise Unfair(flaws)
        return answered

    def refuse_the_unsteady(self, cases: Cases) -> None:
        """As `answer`, for a few cases. That none of them is usable says little."""
        try:
            self.answer(cases, {})
        except Unfair as unfair:
            if flaws := [each for each in unfair.found if each.flaw not in ("unusable", "rounding")]:
                raise Unfair(flaws) from None

    def _drop_the_unfair(self, check: Check, usable: list[Tried]) -> Unfairness | None:
        changes = self._twins.changes(check, usable)
        if changes.flaw:
            return Unfairness(check, changes.flaw)
        name = (check.more_of or check).name
        for cause in dict.fromkeys(changes.causes.values()):
            when = "" if cause in ("unset", "overflow") else ", as in a tie"
            self.notes.append(f"{name}: inputs are left out where the answer hangs on {HANGS_ON[cause]}{when}.")
        usable[:] = [each for index, each in enumerate(usable) if index not in changes.outcomes]
        return None

    def _is_erratic(self, tried: Tried, check: Check | None = None) -> bool:
        """Whether it calls a method that hangs on chance or the clock, other than the one that the check is about."""
        subject = check.about.key if check and check.about else ""
        return any(answer.to in self.erratic - {subject} for answer in tried.answers)


def _without_spare_lines(check: Check, usable: list[Tried]) -> list[Tried]:
    """A student may read all the input at once, so a run is given no lines that are simply too many.

    Those that the solution leaves because it stops early, as after a bad value, are another matter.
    """
    whole = {len(run.typed) for each in usable for run in each.runs if not run.unread}
    examples = examples_of(check) if whole else []
    return [
        each
        for each in usable
        if each.inputs in examples or not any(run.unread and len(run.typed) in whole for run in each.runs)
    ]


def why(obstacle: Exception | None) -> str:
    if isinstance(obstacle, CannotMake):
        return f"The grader cannot make up a value of the type {obstacle}. Give a strategy for it in @inputs_for."
    if isinstance(obstacle, Failed) and obstacle.actual == Thrown("AssertionError"):
        return f"The assert in {obstacle.trace[0]} refuses it. Give an @example that it accepts."
    return f"{str(obstacle).removesuffix('.')}." if obstacle and str(obstacle) else ""


@contextmanager
def running_solution(grader: Grader) -> Iterator[Solution]:
    """The solution in the first language that this machine can run."""
    assignment = grader.assignment
    problem: Exception = InputError(f"The checks need a solution, and there is none in {assignment.folder}.")
    with ExitStack() as stack:
        for language in assignment.provided:
            if not (files := reference_files(assignment, language)):
                continue
            try:
                runner, selection = stack.enter_context(grader.connected(submission_of(files), assertions=True))
            except MissingTool as error:
                problem = error
                continue
            except Ungradable as error:
                raise InputError(f"The {language_title(language)} solution could not be run. {error}") from None
            shorten_time_limit(runner.connection)
            yield Solution(runner, selection, stack.enter_context(twin_runner(runner)))
            return
    raise problem
