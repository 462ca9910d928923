"""Grade tries as they come, in processes that stay warm or on a Dask cluster."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from grader.course.records import Records, Try
from grader.course.settings import Course, Offering
from grader.course.turns import Turns
from grader.course.uploads import StoredJob, grade_stored
from grader.course.warm_process import WarmProcess, note_a_step
from grader.grading.judge.blank import blank_result
from grader.grading.judge.plan import Plan
from grader.grading.pool import Setup, warm_grader
from grader.model.errors import GraderError
from grader.model.result import Note, Person, Result
from grader.sandbox.cores import cores

if TYPE_CHECKING:
    from grader.classroom.cluster import WarmCluster

log = logging.getLogger(__name__)


class Workers:
    """A thread for each core, or for each thread of the cluster, which takes the next try and keeps its result.

    The records say what is still to be graded, and the line is only a copy of that. So a try that is dropped here,
    since its assignment is being edited or the disk is full, is simply put into the line again later.
    """

    def __init__(
        self,
        records: Records,
        course: Callable[[], Course],
        is_ready: Callable[[Offering], bool],
        on_result: Callable[[Try], None],
    ) -> None:
        self._records, self._course, self._is_ready, self._on_result = records, course, is_ready, on_result
        self.turns = Turns()
        self.problem = ""
        """Why the last try could not be graded or kept, if so."""
        self._processes: list[WarmProcess] = []
        self._cluster: WarmCluster | None = None
        self._under_way: dict[str, WarmProcess] = {}
        self._graded = threading.Condition()
        self._is_closing = False

    def start(self, jobs: int | None, scheduler: str | None, likeliest: Offering | None) -> None:
        if scheduler:
            from grader.classroom.cluster import WarmCluster

            self._cluster = WarmCluster(scheduler)
        for _ in range(jobs or (self._cluster.threads() if self._cluster else cores())):
            self._processes.append(WarmProcess())
            threading.Thread(target=self._work, args=[self._processes[-1], likeliest], daemon=True).start()

    def close(self) -> None:
        self._is_closing = True
        for process in self._processes:
            process.close()
        if self._cluster:
            self._cluster.close()

    def items_done(self, own: Try) -> int | None:
        """None unless it is being graded. A cluster does not say how far it is."""
        process = self._under_way.get(own.id)
        return process.steps if process else None

    def wait_for(self, own: Try, seconds: float) -> None:
        """Until it has a result."""
        deadline = time.monotonic() + seconds
        with self._graded:
            while not (self._records.find_try(own.id) or own).version and time.monotonic() < deadline:
                self._graded.wait(deadline - time.monotonic())

    def _work(self, process: WarmProcess, likeliest: Offering | None) -> None:
        seen: dict[str, Offering] = {}
        if likeliest and not self._cluster:
            seen[likeliest.id] = likeliest
            with suppress(Exception):  # Whatever is wrong with it, the staff are told when it is tried.
                process.call(_warm_up, likeliest.setup)
        while not self._is_closing:
            taken = self.turns.take()
            try:
                self._grade(taken, process, seen)
            except Exception as error:
                self.problem = f"A try could not be graded, and will be tried again: {error}"
                if not self._is_closing:
                    log.error(self.problem)
            finally:
                self._under_way.pop(taken.id, None)
                self.turns.finish(taken)

    def _grade(self, taken: Try, process: WarmProcess, seen: dict[str, Offering]) -> None:
        course = self._course()
        offering, enrolled = course.offerings.get(taken.assignment), course.students.get(taken.student)
        if not (offering and enrolled and self._is_ready(offering)):
            return
        if (stored := self._records.find_try(taken.id)) and stored.version == offering.version and not stored.faults:
            return
        if seen.setdefault(offering.id, offering).stamp != offering.stamp:
            process.stop()  # It has imported the checks as they were.
            seen.clear()
            seen[offering.id] = offering
        self._under_way[taken.id] = process
        result = self._result((enrolled.student, self._records.upload(taken.id), taken.id), offering, process)
        if offering.was_edited():  # Then it may have met some old files and some new ones.
            return
        self._records.keep_result(taken.id, offering.version, result)
        self.problem = ""
        self._on_result(taken)
        with self._graded:
            self._graded.notify_all()

    def _result(self, job: StoredJob, offering: Offering, process: WarmProcess) -> Result:
        try:
            if self._cluster:
                return self._cluster.run(grade_stored, job, offering.setup)
            return process.call(_grade_here, offering.setup, job)
        except GraderError as error:
            return process.call(_broken, offering.setup, job[0], str(error))


def _warm_up(setup: Setup) -> None:
    warm_grader(setup)


def _grade_here(setup: Setup, job: StoredJob) -> Result:
    return grade_stored(warm_grader(setup), job, lambda item: note_a_step())


def _broken(setup: Setup, student: Person, reason: str) -> Result:
    return blank_result(Plan(setup.assignment, setup.cache), "", student, "error", Note("grader-error", reason))
