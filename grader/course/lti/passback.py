"""Keep the platform's gradebook in step with the released grades."""

import json
import logging
import threading
import time

from grader.course.feedback import released_grade
from grader.course.running import RunningCourse
from grader.course.settings import Course, LtiSettings, Offering
from grader.course.standing import now
from grader.model.storage import stamp

log = logging.getLogger(__name__)
LOOK_AGAIN_SECONDS = 60
"""An extension that runs out releases a grade, and changes no file."""
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 2, 600


class Passback:
    """A thread that sends each released grade which differs from the one that was last sent.

    The records say what was sent, so nothing is lost in a restart. After a failure it waits, twice as long each time.
    """

    def __init__(self, running: RunningCourse) -> None:
        self._running, self._records = running, running.records
        self._seen: dict[str, object] = {}
        self._next_look: dict[str, float] = {}
        self._failures: dict[str, int] = {}
        """These three are by assignment."""

    def start(self) -> None:
        threading.Thread(target=self._follow, daemon=True).start()

    def _follow(self) -> None:
        while True:
            time.sleep(1)
            course = self._running.course
            for offering in course.offerings.values():
                try:
                    if course.lti:
                        self._look_at(course, course.lti, offering)
                except Exception as error:
                    self._note(offering, repr(error))

    def _look_at(self, course: Course, settings: LtiSettings, offering: Offering) -> None:
        if (release := self._records.releases().get(offering.id)) is None:
            self._running.passback_problems.pop(offering.id, None)
            return
        accounts, upkeep = self._records.platform_users(), self._running.chores.of(offering.id)
        service = self._records.setting(f"lti column {offering.id}") or self._records.setting("lti columns")
        state = release, accounts, service, settings, stamp(offering.results / "index.html"), upkeep.published
        if state == self._seen.get(offering.id) and time.monotonic() < self._next_look.get(offering.id, 0):
            return
        self._seen[offering.id] = state
        sent, unsent = self._records.sent_grades(offering.id), {}
        for student in accounts.keys() & course.students.keys():
            grade = released_grade(self._running, self._running.standings.of(course, student)[offering.id], now())
            # With the column in the note, grades are sent again when the instructor links another.
            if grade and (note := f"{grade.total}/{grade.out_of} {_column_in(service)}") != sent.get(student):
                unsent[student] = grade, note
        problem = ""
        if unsent and not service:
            problem = "It has not said where they go. Let the tool use its grade services, and open a link there again."
        elif unsent:
            from grader.course.lti.sending import send_grades

            problem = send_grades(settings, self._records, offering, service, dict(sorted(unsent.items())))
        self._note(offering, problem)

    def _note(self, offering: Offering, problem: str) -> None:
        problems = self._running.passback_problems
        if not problem:
            problems.pop(offering.id, None)
            self._failures[offering.id], self._next_look[offering.id] = 0, time.monotonic() + LOOK_AGAIN_SECONDS
            return
        if offering.id not in problems:
            log.error("%s: grades have not reached the platform. %s", offering.id, problem)
        problems[offering.id] = (
            f"{offering.id}: some grades have not reached the platform, and will be sent again. {problem}"
        )
        failures = self._failures[offering.id] = self._failures.get(offering.id, 0) + 1
        pause = min(FIRST_RETRY_SECONDS * 2 ** (failures - 1), LAST_RETRY_SECONDS)
        self._next_look[offering.id] = time.monotonic() + pause


def _column_in(service: str) -> str:
    return str(json.loads(service or "{}").get("lineitem", ""))
