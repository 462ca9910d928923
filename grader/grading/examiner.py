"""Give a verdict on any kind of check: a property, a test of the suite, or what a student's tests must do."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

import msgspec

from grader.checks.rules import Demand
from grader.checks.session.connection import Connection, Following, Reached
from grader.grading.explain.evidence import Evidence
from grader.grading.judge.outcome import Outcome
from grader.grading.judge.plan import Planned
from grader.grading.judge.runner import Runner
from grader.grading.judge.score import Verdict
from grader.languages.base import Selection
from grader.model.errors import InputError
from grader.model.result import LEFT_OUT, Failure, Note
from grader.model.spec import Item
from grader.model.values import Thrown

if TYPE_CHECKING:  # Few assignments have tests, and a self-check must start quickly.
    from grader.grading.explain.lines import Locator
    from grader.grading.explain.pointer import Pointer
    from grader.grading.explain.traces import Attempt
    from grader.grading.suites.exam import SuiteExam
    from grader.grading.suites.own import Connect, OwnTests

_SLOW = "It is too slow for the largest inputs. That costs nothing here."


@contextmanager
def sparing_the_verdict(connection: Connection | None = None) -> Iterator[None]:
    """For work that only explains a verdict. If it breaks, the rest of the block is lost, and nothing else."""
    try:
        yield
    except Exception:
        if os.environ.get("PROPGRADE_DEBUG"):
            raise
        if connection:
            connection.close()  # It may have been left in the middle of a call.


class Examiner:
    """Gives one submission its verdicts. It hands each check to what runs that kind, and has each failure explained."""

    def __init__(self, runner: Runner, selection: Selection, connect: "Connect", stop_at_a_loop: bool = False) -> None:
        """With `stop_at_a_loop`, a suite is given up at its first endless loop."""
        self.runner, self.selection, self._connect, self._stop_at_a_loop = runner, selection, connect, stop_at_a_loop
        self.connection = runner.connection
        self.checks = runner.plan.checks_in(selection.language.name)
        self.evidence: dict[str, Evidence] = {}
        """By the name of each check that failed."""
        runner.watch = self._watch

    def _watch(self, demand: Demand) -> bool:
        from grader.grading.watching import really_runs

        tests = [partial(self._suite.passes_alone, check) for check in self.checks if check.kind == "test"]
        return really_runs(self.runner, tests, demand)

    @cached_property
    def _suite(self) -> "SuiteExam":
        from grader.grading.suites.exam import SuiteExam

        return SuiteExam(self.runner.plan, self.connection, self._stop_at_a_loop)

    @cached_property
    def _own_tests(self) -> "OwnTests":
        from grader.grading.suites.own import OwnTests

        return OwnTests(self.selection, self.connection, self._connect)

    @property
    def reached(self) -> Reached:
        return self.runner.reached | (self._suite.reached if self.runner.plan.assignment.has_suite else set())

    def notes(self) -> list[Note]:
        return self._own_tests.notes() if self.runner.plan.assignment.grades_tests else []

    def status(self, planned: Planned) -> str:
        """Without the time that it takes to explain a failure. A check that breaks raises its error."""
        if planned.kind == "property":
            return self.runner.run(planned.name).status
        if planned.kind == "test":
            return "passed" if self._suite.share_earned(planned) == 1 else "failed"
        return self.verdict(planned).status

    def status_or_error(self, planned: Planned) -> str:
        try:
            return self.status(planned)
        except Exception:  # Trial code can trip a check in ways that no upload has.
            self.connection.close()
            return "error"

    def verdicts(self, checks_of_an_item: Sequence[Planned]) -> list[Verdict]:
        verdicts = list(map(self.verdict, checks_of_an_item))
        if any(each.status != "passed" for each in verdicts if not each.check.hidden):
            return verdicts
        return [
            self._unless_memorised(each) if each.status == "failed" and each.check.kind == "property" else each
            for each in verdicts
        ]

    def verdict(self, planned: Planned) -> Verdict:
        if planned.kind == "property":
            return self._on_a_property(planned)
        if planned.kind == "manual":
            return Verdict(planned, "review")
        if planned.kind != "test":
            return self._own_tests.verdict(planned)
        verdict = self._suite.verdict(planned)
        if verdict.failure is None or not self._suite.may_be_followed(planned):
            return verdict
        with sparing_the_verdict(self.connection):
            again = partial(self._suite.passes_alone, planned)
            verdict = replace(verdict, failure=self._pointer.at_test(planned, verdict.failure, again))
        return verdict

    @cached_property
    def _pointer(self) -> "Pointer":
        from grader.grading.explain.pointer import Pointer

        return Pointer(self.runner, self.selection, self.evidence)

    @property
    def locator(self) -> "Locator":
        return self._pointer.locator

    @contextmanager
    def edited(self, patch: dict[str, str]) -> Iterator["Examiner"]:
        """An examiner of that code, in the same worker and with a brief budget.

        Each check loads the code anew, but they share a process, which compiles it only once.
        """
        self.connection.end()  # What other edits have done to their process must not be seen.
        following = Following(patch, self.connection.allowance.brief_ticks, is_rough=True)
        with self.runner.following(following, keeps_probes=False) as runner:
            yield Examiner(runner, self.selection, self._connect, stop_at_a_loop=True)

    def pieces(self, planned: Planned, most: int) -> "list[Attempt]":
        """Ways to run the check once more, which together take in all its cases."""
        if planned.kind == "test":
            return [partial(self._suite.passes_alone, planned)]
        cases = self.runner.plan.cases[planned.name]
        size = math.ceil(len(cases) / most)
        return [self._pointer.attempt(planned.name, cases[at : at + size]) for at in range(0, len(cases), size)]

    def _on_a_property(self, planned: Planned) -> Verdict:
        runner = self.runner
        try:
            outcome = runner.run(planned.name)
        except InputError:
            raise
        except Exception as error:
            return self._broken(planned, error)
        if outcome.status == "passed":
            return Verdict(planned, "passed", details=(_SLOW,) if outcome.is_slow else ())
        expected_exception = isinstance(getattr(outcome.reason, "expected", None), Thrown)
        verdict = Verdict(planned, outcome.status, None, expected_exception)
        if self._item_of(planned).partial:
            try:
                verdict = self._tallied(verdict, outcome)
            except Exception as error:  # Points hang on it.
                return self._broken(planned, error)
        else:
            with sparing_the_verdict(self.connection):
                verdict = self._tallied(verdict, outcome)
        return replace(verdict, failure=self._explained(planned, outcome))

    def _item_of(self, planned: Planned) -> Item:
        return next(item for item in self.runner.plan.assignment.items if item.id == planned.item)

    def _tallied(self, verdict: Verdict, outcome: Outcome) -> Verdict:
        """With how each case came out, for a check that compares with the solution or holds cases back."""
        from grader.grading.judge.guesses import Guesses
        from grader.grading.judge.tally import as_letters, tally

        planned, plan = verdict.check, self.runner.plan
        check, cases = plan.checks_file.checks[planned.name], plan.cases[planned.name]
        if outcome.status != "failed" or not (planned.compares or check.more_of) or check.chance:
            return verdict
        tallied = tally(self.runner, check, cases, outcome)
        verdict = replace(verdict, cases=as_letters(tallied))
        if not (planned.compares and self._item_of(planned).partial) or planned.gate:
            return verdict
        guesses = Guesses(planned, cases)
        tenths = "".join(str(min(int(10 * guesses.share_of(each.lines)), 9)) for each in tallied)
        counted = [index for index, each in enumerate(tallied) if each.letter != LEFT_OUT]
        return replace(verdict, guess_gets=guesses.best(counted), lines_right=tenths.rstrip("0"))

    def _explained(self, planned: Planned, outcome: Outcome) -> Failure:
        """As much of the explanation as can be had. Each stage runs the check again, and may break it."""
        from grader.grading.explain.failure import (  # It loads Hypothesis, which a passing run does without.
            explain,
            told,
        )

        runner, shown = self.runner, outcome
        check, cases = runner.plan.checks_file.checks[planned.name], runner.plan.cases[planned.name]
        failure = None
        with sparing_the_verdict(self.connection):
            failure, shown = explain(runner, check, cases, outcome)
        if failure is None:
            failure = Failure(check=planned.name, title=planned.title, message="This check does not pass.")
            with sparing_the_verdict(self.connection):
                failure = told(runner, check, outcome)
        with sparing_the_verdict(self.connection):
            if outcome.status != "review":
                failure = self._pointer.at_property(check, failure, shown, outcome.index)
        return failure

    def _broken(self, planned: Planned, error: Exception) -> Verdict:
        from grader.checks.checks_file import describe_error

        self.connection.close()
        cause = describe_error(error, self.runner.plan.assignment.folder)
        message = f"The check broke, which is no fault of the submission. {cause}"
        return Verdict(planned, "error", Failure(check=planned.name, title=planned.title, message=message))

    def _unless_memorised(self, verdict: Verdict) -> Verdict:
        """A failed check of held-back cases, in an item whose public checks all pass."""
        from grader.grading.judge.held_back import answers_only_public_cases

        if not answers_only_public_cases(self.runner.plan, verdict):
            return verdict
        assert verdict.failure
        question = "It is right on every public case, and wrong on most others. Are the answers written into the code?"
        return replace(verdict, status="review", failure=msgspec.structs.replace(verdict.failure, question=question))
