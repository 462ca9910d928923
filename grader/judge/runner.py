"""Run checks and probes against one submission: by replay where that settles them, otherwise live."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from grader.assignment.declarations import Check
from grader.assignment.verdicts import Failed, Skipped, Undecided
from grader.judge.cases import Case
from grader.judge.plain import from_plain, to_plain
from grader.judge.plan import Plan
from grader.judge.proxies import Student
from grader.judge.replay import Recordings
from grader.judge.session import NeedsProbe, Session
from grader.languages.worker import Worker
from grader.model.calls import Call, Json
from grader.model.errors import GraderError
from grader.model.result import Mistake

T = TypeVar("T")


@dataclass
class Outcome:
    status: Literal["passed", "failed", "review", "skipped"]
    reason: Failed | Undecided | None = None
    index: int = 0
    """Of the case that decided it."""
    calls: list[Call] = field(default_factory=list)


class Runner:
    def __init__(self, plan: Plan, worker: Worker, recordings: Recordings | None) -> None:
        self.plan, self.worker = plan, worker
        self._recordings = recordings
        self._probes: dict[str, Json | Exception] = {}
        self.diagnoses: dict[str, tuple[Mistake, ...]] = {}

    def run(self, name: str) -> Outcome:
        if self._replay(name):
            return Outcome("passed")
        check = self.plan.suite.checks[name]

        def live(session: Session) -> Outcome:
            outcome = run_cases(session, check, self.plan.cases[name])
            if outcome.status == "passed" and not check.chance:
                self._record(name, session, True)
            return outcome

        return self.in_session(live, keep_coverage=True)

    def remembered(self, name: str, search: Callable[[Session], Json]) -> Json:
        """The result of a search that, like a check, is a function of its name and the worker's replies."""
        if known := self._replay(name, keep_coverage=False):
            return known[0]

        def live(session: Session) -> Json:
            found = search(session)
            self._record(name, session, found)
            return found

        return self.in_session(live)

    def in_session(self, action: Callable[[Session], T], keep_coverage: bool = False) -> T:
        """Run `action` against fresh student state."""
        while True:
            try:
                result = action(Session(self.worker, self.plan.suite, self._probes))
            except NeedsProbe as need:
                self._probe(need.name)
            else:
                self.worker.end(keep_coverage)
                return result

    def _probe(self, name: str) -> Json | Exception:
        if name not in self._probes:
            known = self._replay(name)
            self._probes[name] = known[0] if known else self.in_session(lambda s: self._probe_live(name, s), True)
        return self._probes[name]

    def _probe_live(self, name: str, session: Session) -> Json | Exception:
        try:
            value = to_plain(self.plan.suite.probes[name].function(Student(session)))
        except (Failed, Undecided, Skipped) as verdict:
            return verdict  # It becomes the verdict of each check that asks.
        self._record(name, session, value)
        return value

    def _replay(self, name: str, keep_coverage: bool = True) -> list[Json]:
        # Once code has looped, a replay would only wait for the same loop again.
        if self._recordings is None or self.worker.stops:
            return []
        return self._recordings.replay(name, self.worker, self._probe, keep_coverage)

    def _record(self, name: str, session: Session, outcome: Json) -> None:
        if self._recordings and session.recordable:
            self._recordings.record(name, self.worker, session.log, outcome)


def run_cases(session: Session, check: Check, cases: Sequence[Case]) -> Outcome:
    """Run cases until one fails. A definite failure outranks a doubt, and a pass needs at least one answer."""
    from hypothesis.errors import UnsatisfiedAssumption  # The checks have loaded Hypothesis by now.

    student = Student(session)
    doubt = skipped = None
    observed = False
    for index, case in enumerate(cases):
        session.begin_case()
        exchanges = session.exchanges
        try:
            check.function(student, **{name: from_plain(case[name], session.suite.value_classes) for name in case})
        except AssertionError as error:
            failure = error if isinstance(error, Failed) else Failed(str(error) or "An assertion does not hold.")
            return Outcome("failed", failure, index, session.calls)
        except Undecided as undecided:
            doubt = doubt or Outcome("review", undecided, index)
        except Skipped as skip:
            session.log.troubles += 100
            skipped = skipped if skipped and skipped.reason else Outcome("skipped", skip.cause, index, session.calls)
        except UnsatisfiedAssumption:
            skipped = skipped or Outcome("skipped", None, index)
        else:
            observed |= session.exchanges > exchanges or bool(session.log.needs)
    if outcome := doubt or (Outcome("passed") if observed else skipped):
        return outcome
    raise GraderError(f"{check.where}: {check.name} observes nothing. Make it call the student's code.")
