"""Run checks on the solution, and write its answers into their cases."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import msgspec
from hypothesis.errors import UnsatisfiedAssumption

from grader.assignment.cases import ANSWERS, TYPED, Case, Ran, SavedAnswer, inputs_of
from grader.authoring.solution.numbers import NumberKinds
from grader.authoring.solution.prompting import PromptFinder
from grader.checks.answers import AnswerSheet, Behaviour
from grader.checks.declarations import Check
from grader.checks.proxies.saving import Unanswered
from grader.checks.proxies.student import Student
from grader.checks.run import Run
from grader.checks.session.connection import Connection
from grader.checks.session.session import Session
from grader.checks.verdicts import Failed, Skipped, Undecided
from grader.grading.judge.live import run_case
from grader.grading.judge.runner import Runner
from grader.model.calls import Call
from grader.model.errors import CannotPass
from grader.model.submission import SourceFile
from grader.model.values import Thrown
from grader.sandbox.protocol.codec import compact

TIME_MARGIN = 4
"""An input is used only if the solution answers it so many times faster than a student must."""


@dataclass(frozen=True)
class Excerpt:
    """The steps of one case, and the solution's replies."""

    steps: list[bytes]
    replies: list[bytes]


@dataclass(frozen=True)
class Tried:
    """One case, as it went for the solution."""

    inputs: Case
    answers: list[SavedAnswer]
    calls: list[Call]
    excerpt: Excerpt | None
    obstacle: Exception | None = None
    """Why the input cannot be used, if so."""
    passed: bool = True
    """False if the solution fails something else that the check asks."""
    runs: Sequence[Run] = ()

    @property
    def only_runs(self) -> bool:
        """Each run of a program starts from nothing, so such a case goes the same way after any others."""
        return bool(self.runs) and not self.calls

    @cached_property
    def case(self) -> Case:
        return self.inputs | {ANSWERS: msgspec.to_builtins(self.answers)} if self.answers else self.inputs


def shorten_time_limit(connection: Connection) -> None:
    connection.allowance.shorten(TIME_MARGIN)


class Answerer:
    """Runs a check's cases on the solution, and saves what each call gives."""

    def __init__(self, runner: Runner, files: Iterable[SourceFile]) -> None:
        """The runner is connected to these files, with their assertions on."""
        self.runner = runner
        lines = {file.path: file.text.split("\n") for file in files}
        self.behaviour = Behaviour(lambda path, number: "".join(lines.get(path, [])[number - 1 : number]))
        assignment = runner.plan.assignment
        self._runs: dict[str, dict[str, Tried]] = defaultdict(dict)
        self._numbers = NumberKinds(assignment.interface)
        self._prompts: dict[str, PromptFinder] = defaultdict(lambda: PromptFinder(bool(assignment.supplies.data)))

    def try_all(self, check: Check, cases: Sequence[Case], twin: Runner | None = None) -> list[Tried]:
        """Answer the cases in one state, as a submission meets them. A program is not run twice on one input."""
        known = {} if twin else self._runs[check.name]
        new = [case for case in cases if compact(inputs_of(case)) not in known] if known else cases
        tried = (twin or self.runner).in_session(lambda session: list(map(partial(self.attempt, session, check), new)))
        if not known and not all(each.only_runs for each in tried):
            return tried
        known |= {compact(each.inputs): each for each in tried}
        return [replace(known[compact(inputs_of(case))]) for case in cases]  # Each copy has a `case` of its own.

    def remember_runs(self, check: Check, tried: Iterable[Tried]) -> None:
        """Those that a search has made, if the check is known to do nothing but run programs."""
        if known := self._runs[check.name]:
            known |= {compact(each.inputs): each for each in tried if each.only_runs and not each.obstacle} | known

    def watch(self, tried: Iterable[Tried]) -> None:
        """Learn what no single answer shows: which numbers are always whole, and which lines are prompts."""
        for each in tried:
            self._numbers.note(each.answers)
            for program, ran, typed in _runs_in(each):
                self._prompts[program].note(ran.pieces, typed)

    def settle(self, tried: Iterable[Tried]) -> None:
        """Write what has been learned into these answers, before their `case` is used."""
        for each in tried:
            self._numbers.mark(each.answers)
            for program, ran, typed in _runs_in(each):
                self._prompts[program].mark(ran, typed)

    def attempt(self, session: Session, check: Check, case: Case) -> Tried:
        sheet = AnswerSheet([], check.about.key if check.about else "", behaviour=self.behaviour)
        obstacle: Exception | None = None
        passed = True
        session.forget_accidents()
        try:
            run_case(Student(session), session, check, case, sheet)
        except Unanswered as unanswered:
            obstacle = unanswered.failure
        except Failed as failure:
            # With inputs that the grader chose, a call outside a comparing block can break a precondition too.
            passed = False
            obstacle = failure if check.about and (isinstance(failure.actual, Thrown) or failure.mistake) else None
        except Skipped as skipped:
            obstacle = skipped.cause or skipped
        except (UnsatisfiedAssumption, Undecided) as reason:
            obstacle = reason
        except CannotPass as error:
            if not check.about:
                raise
            obstacle = error
        told = session.tape.cut()
        excerpt = Excerpt(told.steps, list(map(bytes, told.replies))) if told.is_whole and not told.probes else None
        return Tried(inputs_of(case), sheet.answers, session.calls, excerpt, obstacle, passed, session.runs)


def _runs_in(tried: Tried) -> Iterator[tuple[str, Ran, list[str]]]:
    """Each with what was run, and the lines that it read."""
    unread = [line or "" for line in tried.inputs.get(TYPED, ())]
    for answer in tried.answers:
        if answer.effects and (count := len(answer.effects.pieces) - 1) > 0:
            yield answer.to, answer.effects, unread[:count]
            unread = unread[count:]
        if answer.ran:
            typed = next((run.typed for run in tried.runs if run.pieces == answer.ran.pieces), [])
            yield answer.to, answer.ran, typed
