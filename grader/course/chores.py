"""The slow work of a running course, other than grading. It is done one thing at a time, in a process of its own."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from grader.course.materials import Materials, prepare_materials
from grader.course.publishing import publish
from grader.course.settings import Course, Offering, Stamp
from grader.course.turns import Turns
from grader.course.warm_process import WarmProcess
from grader.grading.preflight import require_a_passing_solution
from grader.model.errors import InputError
from grader.report.text import counted

log = logging.getLogger(__name__)
QUIET_SECONDS = 3
RETRY_SECONDS = 60
WATCHED_SECONDS = 30


@dataclass
class Upkeep:
    """How far the chores for one assignment have come."""

    tried: Stamp | None = None
    """The assignment's files when its solution was last run on its checks."""
    is_proven: bool = False
    materials: Materials | None = None
    materials_of: Stamp | None = None
    materials_are_wanted: bool = False
    is_behind: bool = True
    """The folder of results may lack something."""
    is_publishing: bool = False
    published: str = ""
    """A digest of what was last written there."""
    watched_until: float = 0
    """Someone is looking at the results, so they should not wait for a quiet moment."""
    rests_until: dict[str, float] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    """These two are by the name of a chore."""

    def may_do(self, chore: str) -> bool:
        return time.monotonic() >= self.rests_until.get(chore, 0)


class Chores:
    """For each assignment: prove its checks on its solution, prepare its materials, and publish its results.

    Feedback comes first, so unless someone waits for them, the last two are left for a moment when nothing is graded.
    """

    def __init__(self, turns: Turns, scheduler: str | None, on_proven: Callable[[Offering], None]) -> None:
        self._turns, self._scheduler, self._on_proven = turns, scheduler, on_proven
        self._upkeep: dict[str, Upkeep] = {}
        self._process = WarmProcess()
        self._last_busy = time.monotonic()
        self.wanted = threading.Event()
        self._done = threading.Condition()

    def close(self) -> None:
        self._process.close()

    def of(self, assignment: str) -> Upkeep:
        return self._upkeep.get(assignment) or self._upkeep.setdefault(assignment, Upkeep())

    def is_ready(self, offering: Offering) -> bool:
        upkeep = self.of(offering.id)
        return upkeep.is_proven and upkeep.tried == offering.stamp

    def fall_behind(self, assignment: str) -> None:
        self.of(assignment).is_behind, self._last_busy = True, time.monotonic()

    def materials(self, offering: Offering) -> Materials | None:
        """The latest that are ready."""
        upkeep = self.of(offering.id)
        if upkeep.materials_of != offering.stamp:
            upkeep.materials_are_wanted = True
            self.wanted.set()
        return upkeep.materials

    def catch_up(self, offering: Offering, seconds: float = 0) -> bool:
        """Ask for the results to be published soon, and wait that long for them. True if they are up to date."""
        upkeep = self.of(offering.id)
        upkeep.watched_until = time.monotonic() + WATCHED_SECONDS
        if upkeep.is_behind:
            self.wanted.set()
        with self._done:
            return self._done.wait_for(lambda: not (upkeep.is_behind or upkeep.is_publishing), seconds)

    def do_one(self, course: Course) -> bool:
        """The most urgent. False if there is none."""
        if not self._turns.is_idle():
            self._last_busy = time.monotonic()
        due = [chore for offering in course.offerings.values() for chore in self._due(course, offering)]
        if not due:
            return False
        _, name, offering, chore = min(due, key=lambda each: each[0])
        upkeep = self.of(offering.id)
        try:
            chore()
            upkeep.problems.pop(name, None)
        except Exception as error:
            known = isinstance(error, InputError | OSError)
            problem = f"{offering.id}: {name} failed. {error if known else repr(error)}"
            if upkeep.problems.get(name) != problem:
                log.error(problem)
            upkeep.problems[name], upkeep.rests_until[name] = problem, time.monotonic() + RETRY_SECONDS
        with self._done:
            self._done.notify_all()
        return True

    def _due(self, course: Course, offering: Offering) -> list[tuple[int, str, Offering, Callable[[], None]]]:
        """Each with its rank and its name."""
        upkeep, is_quiet = self.of(offering.id), time.monotonic() - self._last_busy >= QUIET_SECONDS
        if upkeep.tried != offering.stamp:
            upkeep.rests_until.clear()
        due: list[tuple[int, str, Callable[[], None]]] = []
        if not self.is_ready(offering):
            due.append((0, "Trying the solution", partial(self._prove, offering)))
        else:
            is_watched = time.monotonic() < upkeep.watched_until
            if upkeep.is_behind and (is_quiet or is_watched) and not self._turns.regrades_left(offering.id):
                due.append((1 if is_watched else 3, "Writing the results", partial(self._publish, course, offering)))
        if upkeep.materials_of != offering.stamp and (is_quiet or upkeep.materials_are_wanted):
            rank = 2 if upkeep.materials_are_wanted else 4
            due.append((rank, "Preparing the starter files", partial(self._prepare, offering)))
        return [(rank, name, offering, chore) for rank, name, chore in due if upkeep.may_do(name)]

    def _prove(self, offering: Offering) -> None:
        upkeep = self.of(offering.id)
        if upkeep.tried:
            self._process.stop()  # It has imported the checks as they were.
        upkeep.is_proven, upkeep.tried = False, offering.stamp
        self._process.call(require_a_passing_solution, offering.assignment)
        upkeep.is_proven = upkeep.is_behind = True
        self._on_proven(offering)

    def _prepare(self, offering: Offering) -> None:
        upkeep = self.of(offering.id)
        materials = self._process.call(prepare_materials, offering.assignment)
        if not offering.was_edited():
            upkeep.materials, upkeep.materials_of = materials, offering.stamp
            for problem in materials.problems:
                log.warning("%s: %s", offering.id, problem)

    def _publish(self, course: Course, offering: Offering) -> None:
        upkeep, started = self.of(offering.id), time.monotonic()
        upkeep.is_publishing, upkeep.is_behind = True, False
        try:
            upkeep.published, moves = self._process.call(publish, course, offering, upkeep.published, self._scheduler)
        except Exception:
            upkeep.is_behind = True
            raise
        finally:
            upkeep.is_publishing = False
        # However often work comes, this takes no more than a quarter of one core.
        upkeep.rests_until["Writing the results"] = time.monotonic() + min(3 * (time.monotonic() - started), 60)
        if moves:
            lines = (f"\n  {move.student}: {move.old} -> {move.new}" for move in moves)
            log.info("%s was regraded, and %s moved:%s", offering.id, counted(len(moves), "grade"), "".join(lines))
