"""A course while it is served: it follows its files, takes work in, and keeps the grading and the chores going."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from datetime import datetime

from grader.classroom.marks.decisions import Decisions, change_of
from grader.classroom.marks.file import MarksFile
from grader.course.chores import RETRY_SECONDS, Chores
from grader.course.grades import Grades
from grader.course.publishing import private_folder
from grader.course.records import Records, Try
from grader.course.settings import NAME, Course, Offering, Stamp, load_course, stamp_of
from grader.course.standing import Standings, now, terms_in
from grader.course.workers import Workers
from grader.model.errors import InputError

log = logging.getLogger(__name__)
MOST_FAULTS = 3
"""After so many in a row, a try is graded again only when the assignment is edited or the server is started."""


class RunningCourse:
    """What the pages share. `course` is replaced whole after an edit, so a request reads it once."""

    def __init__(self, course: Course, scheduler: str | None = None) -> None:
        self.course, self._scheduler = course, scheduler
        self.records = Records(course.folder)
        self.standings, self.grades = Standings(self.records), Grades()
        self.workers = Workers(
            self.records,
            lambda: self.course,
            lambda offering: self.chores.is_ready(offering),
            lambda graded: self.chores.fall_behind(graded.assignment),
        )
        self.chores: Chores = Chores(self.workers.turns, scheduler, lambda offering: self._line_up([offering], True))
        self.passback_problems: dict[str, str] = {}
        """By assignment, why grades have not reached the learning platform."""
        self._problem = ""
        self._read: Stamp = ()
        self._reading = threading.Lock()
        self._marks_read: dict[str, tuple[object, list[object]]] = {}
        self._is_closing = False

    def start(self, jobs: int | None) -> None:
        upcoming = [each for each in self.course.offerings.values() if not each.due or each.due > now()]
        self.workers.start(jobs, self._scheduler, next(iter(upcoming), None))
        threading.Thread(target=self._keep_up, daemon=True).start()

    def close(self) -> None:
        self._is_closing = True
        self.workers.close()
        self.chores.close()

    def problems(self) -> list[str]:
        """For the staff."""
        found = [self._problem, self.workers.problem]
        for offering in self.course.offerings.values():
            upkeep = self.chores.of(offering.id)
            found += upkeep.problems.values()
            found += [
                f"{offering.id}: {problem}" for problem in (upkeep.materials.problems if upkeep.materials else ())
            ]
        return list(filter(None, [*found, *self.passback_problems.values()]))

    def current(self, assignments_too: bool = False) -> Course:
        """Read again if it was edited. After a faulty edit, the course goes on as it was."""
        with self._reading:
            stamp = stamp_of([self.course.folder / NAME, self.course.roster])
            if stamp != self._read or (assignments_too and self._may_be_out_of_date()):
                self._read = stamp
                self._load()
            return self.course

    def _may_be_out_of_date(self) -> bool:
        return bool(self._problem) or any(each.was_edited() for each in self.course.offerings.values())

    def _load(self) -> None:
        try:
            course = load_course(self.course.folder)
        except (InputError, OSError) as error:
            problem = f"An edit has not taken effect, and the course goes on as it was. {error}"
            if problem != self._problem:
                log.error(problem)
            self._problem = problem
            return
        before, self.course, self._problem = self.course, course, ""
        if course != before:
            log.info("Read the course again.")
            self._line_up(course.offerings.values())
            self.fall_behind()

    def fall_behind(self) -> None:
        """Late days tie the assignments together, so a change to one student's terms can reach any of them."""
        for assignment in self.course.offerings:
            self.chores.fall_behind(assignment)
        self.chores.wanted.set()

    def take(self, offering: Offering, student: str, arrived: datetime, content: bytes) -> Try:
        """It is on the disk when this returns."""
        taken = self.records.add_try(offering.id, student, arrived, content)
        self.workers.turns.add(taken)
        return taken

    def decide(self, offering: Offering, by: str, action: Callable[[Decisions], object]) -> None:
        """Save what the action decides in the assignment's marks, and have the results follow."""
        MarksFile(private_folder(offering), offering.id).change(change_of(action, by))
        self.chores.fall_behind(offering.id)
        self.chores.catch_up(offering)

    def line_up(self, student: str) -> None:
        """After a change in which of their tries could count."""
        self._line_up(self.course.offerings.values(), students=[student])
        self.fall_behind()

    def _line_up(self, offerings: Iterable[Offering], all_faults: bool = False, students: Iterable[str] = ()) -> None:
        """Every try that has no result, or whose result is faulty, or is out of date and could count."""
        course, waiting = self.course, []
        ready = [each.id for each in offerings if self.chores.is_ready(each) and each.id in course.offerings]
        for student in (students or course.students) if ready else ():
            for standing in map(self.standings.of(course, student).__getitem__, ready):
                stale = [each for each in standing.candidates if each.version != standing.offering.version]
                faulty = [each for each in standing.tries if each.faults and (all_faults or each.faults < MOST_FAULTS)]
                waiting += [*(each for each in standing.tries if not each.version), *stale, *faulty]
        for each in sorted(waiting, key=lambda each: each.arrived):
            self.workers.turns.add(each)

    def _keep_up(self) -> None:
        lined_up = time.monotonic()
        while not self._is_closing:
            self.chores.wanted.clear()
            try:
                course = self.current(assignments_too=True)
                self._follow_the_marks(course)
                if time.monotonic() - lined_up > RETRY_SECONDS:
                    lined_up = time.monotonic()
                    self._line_up(course.offerings.values())
                if self.chores.do_one(course):
                    continue
            except Exception:
                log.exception("The upkeep of the course met a fault, and goes on.")
            self.chores.wanted.wait(1)

    def _follow_the_marks(self, course: Course) -> None:
        """An extension, a waiver or a ruling can change which try counts, and where late days go."""
        for offering in course.offerings.values():
            marks, (seen, terms) = self.standings.marks(offering), self._marks_read.get(offering.id, (None, []))
            if marks is not seen:
                self._marks_read[offering.id] = marks, terms_in(marks)
                if self._marks_read[offering.id][1] != terms:
                    self.fall_behind()
