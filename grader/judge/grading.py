"""Grade one submission from start to finish."""

import random
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from functools import partial

import msgspec

from grader.assignment.suite import blame
from grader.judge.blank import blank_result
from grader.judge.causes import with_root_causes
from grader.judge.plan import Plan, Planned
from grader.judge.replay import Recordings
from grader.judge.runner import Runner, run_cases
from grader.judge.score import Verdict, score_item, with_penalties
from grader.judge.session import COSTLY
from grader.languages.base import Coverage, Preparation, Selection, absent_classes
from grader.languages.select import nothing_found, select
from grader.languages.worker import Unloadable, Worker
from grader.model.calls import Thrown
from grader.model.errors import InputError
from grader.model.mistakes import COMMON
from grader.model.result import (
    Failure,
    Finding,
    ItemResult,
    Location,
    Note,
    Repair,
    Result,
    Source,
    Student,
)
from grader.model.spec import Assignment
from grader.model.submission import Submission
from grader.sandbox.launcher import open_launcher


class Ungradable(Exception):
    """No check can run, and every item fails for this one reason."""

    def __init__(self, problem: Note, selection: Selection | None = None, cause: Failure | None = None) -> None:
        super().__init__(problem.text)
        self.problem, self.selection, self.cause = problem, selection, cause


class Grader:
    """Grades any number of submissions of one assignment, one at a time. Close it when done."""

    def __init__(
        self,
        assignment: Assignment,
        *,
        cache: bool = True,
        portable: bool = False,
        coverage: Coverage = "",
    ) -> None:
        self.assignment = assignment
        self._preparation = Preparation(assignment, open_launcher(portable), coverage)
        try:
            self.plan = Plan(assignment, cache)
        except BaseException:
            self.close()
            raise
        self._recordings = Recordings(assignment) if cache else None

    def close(self) -> None:
        self._preparation.launcher.close()

    @contextmanager
    def connected(self, submission: Submission) -> Iterator[tuple[Runner, Selection]]:
        """A runner for the submission's code. Raises Ungradable if there is none to run."""
        selection = select(submission, self.assignment)
        if selection is None:
            raise Ungradable(nothing_found(submission, self.assignment))
        program = selection.language.prepare(selection, self._preparation)
        if not program.classes and not program.main:
            broken = program.broken[0]
            where = Location(broken.file, broken.line)
            mistakes = (broken.mistake,) if broken.mistake else ()
            cause = Failure(check="", title="", message=broken.error, location=where, mistakes=mistakes)
            raise Ungradable(_does_not_compile(broken), selection, cause)
        program.absent = absent_classes(selection, program, self.assignment)
        with closing(Worker(selection.language, program, self._preparation, self.plan.value_classes)) as worker:
            try:
                worker.connect()
            except Unloadable as error:
                mistake = COMMON[error.reason]
                text = f"The code could not be loaded, so no check could run. {mistake.title}. {mistake.hint}"
                cause = Failure(check="", title="", message=text, mistakes=(mistake,))
                raise Ungradable(Note("cannot-load", text), selection, cause) from None
            yield Runner(self.plan, worker, self._recordings), selection

    def grade(
        self,
        submission: Submission,
        student: Student,
        *,
        fresh: bool = False,
        only: Collection[str] = (),
        on_item: Callable[[ItemResult], None] = lambda item: None,
    ) -> Result:
        """`only` limits the grading to some items. `on_item` hears of each item as it is decided."""
        try:
            with self.connected(submission) as (runner, selection):
                verdicts: list[Verdict] = []
                items = []
                for item in self.assignment.items:
                    if not only or item.id in only:
                        own = [_verdict(runner, check) for check in self.plan.checks_of(item)]
                        verdicts += own
                        items.append(score_item(item, own))
                        on_item(items[-1])
                findings = _explore(runner, verdicts) if fresh else None
        except Ungradable as error:
            return self._ungraded(error, submission, student, only)
        worker, program = runner.worker, runner.worker.program
        methods = [method for file in selection.files for method in selection.language.outline(file).methods]
        result = msgspec.structs.replace(
            blank_result(self.plan, submission.digest, student, "failed"),
            language=selection.language.name,
            items=with_root_causes(items, verdicts, methods),
            repairs=tuple(program.repairs),
            notes=(*map(_does_not_compile, program.broken), *selection.notes, *program.notes, *worker.notes),
            findings=findings,
            protections=worker.protections,
            sources=tuple(self._sources(worker, selection, items)),
        )
        return with_penalties(result, self.assignment.policy)

    def _ungraded(self, error: Ungradable, submission: Submission, student: Student, only: Collection[str]) -> Result:
        result = blank_result(self.plan, submission.digest, student, "failed", error.problem, error.cause)
        items = tuple(item for item in result.items if not only or item.id in only)
        result = msgspec.structs.replace(result, items=items).totalled()
        if error.selection is None:
            return result
        sources = tuple(Source(file.path, file.text) for file in error.selection.files)
        language, notes = error.selection.language.name, tuple(error.selection.notes)
        return msgspec.structs.replace(result, language=language, notes=notes, sources=sources)

    def _sources(self, worker: Worker, selection: Selection, items: list[ItemResult]) -> Iterator[Source]:
        # A worker that was killed took its measurements with it, so nothing can be said of that method.
        lost = {f.member for item in items for f in item.failures if any(m.id in COSTLY for m in f.mistakes)}
        lost |= {repair.method for repair in worker.program.repairs}
        for file in selection.files:
            statements = worker.program.statements.get(file.path)
            if not self._preparation.coverage or statements is None:
                yield Source(file.path, file.text)
                continue
            reached = {abs(line) for pair in worker.reached[file.path] for line in pair}
            for method in selection.language.outline(file).methods:
                if method.name in lost:
                    reached.update(range(method.first_line, method.last_line + 1))
            yield Source(
                file.path, file.text, tuple(sorted(n for n in statements if reached.isdisjoint(statements[n])))
            )


def _does_not_compile(broken: Repair) -> Note:
    quoted = f"\n    {broken.diff.strip()}" if broken.diff.strip() else ""
    text = f"{broken.file}, line {broken.line}, does not compile: {broken.error}{quoted}\n{broken.action}"
    return Note("does-not-compile", text)


def _verdict(runner: Runner, planned: Planned) -> Verdict:
    try:
        outcome = runner.run(planned.name)
        if outcome.status == "passed":
            return Verdict(planned, "passed")
        from grader.judge.explain import explain  # It loads Hypothesis, which a passing run does without.

        failure = explain(runner, runner.plan.suite.checks[planned.name], runner.plan.cases[planned.name], outcome)
        return Verdict(planned, outcome.status, failure, isinstance(getattr(outcome.reason, "expected", None), Thrown))
    except InputError:
        raise
    except Exception as error:
        runner.worker.close()
        cause = blame(error, runner.plan.assignment.folder)
        message = f"The check broke, which is no fault of the submission. {cause}"
        return Verdict(planned, "error", Failure(check=planned.name, title=planned.title, message=message))


def _explore(runner: Runner, verdicts: list[Verdict]) -> tuple[Finding, ...]:
    """Try new inputs on the checks that passed."""
    from grader.judge.explain import explain
    from grader.judge.inputs import draw

    findings = []
    for verdict in verdicts:
        check = runner.plan.suite.checks[verdict.check.name]
        if verdict.status == "passed" and check.strategies and (cases := draw(check, random.getrandbits(64))):
            outcome = runner.in_session(partial(run_cases, check=check, cases=cases))
            if outcome.status == "failed":
                findings.append(Finding(check.item, explain(runner, check, cases, outcome)))
    return tuple(findings)
