"""Where a student stands: their own due times, their late days, and which tries have their feedback.

All of it follows from the times of their tries, the course's file and the extensions. It never looks at a result, so
nothing here can give a hidden one away.
"""

import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.lateness import days_late, extensions_of, late_penalty, latest_extension
from grader.classroom.marks.facts import Extension, Ruling, StudentAppeal, WaivedPenalty
from grader.classroom.marks.file import MarksFile
from grader.classroom.marks.history import Marks
from grader.course.records import Records, Try
from grader.course.settings import Course, Offering
from grader.model.classroom import Enrolled
from grader.model.errors import InputError
from grader.model.result import Penalty

HOUR = timedelta(hours=1)


def now() -> datetime:
    return datetime.now(UTC)


def as_text(time: datetime) -> str:
    """In a form that a policy takes, with the name of its zone if it has one."""
    zone = getattr(time.tzinfo, "key", None)
    return f"{time:%Y-%m-%d %H:%M:%S} {zone}" if zone else time.isoformat(" ", "seconds")


@dataclass
class Standing:
    """One student's tries at one assignment, and the terms that hold for them."""

    offering: Offering
    enrolled: Enrolled
    tries: list[Try]
    extension: datetime | None
    is_waived: bool
    """Lateness costs them nothing."""
    has_release: bool
    open_appeals: int
    late_days: int = 0
    """Those that were spent here."""

    @property
    def due(self) -> datetime | None:
        """Before any late day."""
        return self.offering.due and (self.extension or self.offering.due)

    @property
    def closes(self) -> datetime | None:
        """An extension moves it as far as it moves the due time."""
        closes, due = self.offering.closes, self.offering.due
        if not (closes and self.extension):
            return closes
        return max(closes, self.extension + (closes - due if due else timedelta()))

    def is_released(self, at: datetime) -> bool:
        """Nobody sees hidden results while they can still hand in, so a running extension puts their release off."""
        return self.has_release and not (self.extension and at.replace(microsecond=0) <= self.extension)

    def has_opened(self, at: datetime) -> bool:
        return not self.offering.opens or at >= self.offering.opens

    def why_closed(self, at: datetime) -> str:
        """Empty if work is taken at that time."""
        title = self.offering.assignment.title
        if not self.has_opened(at):
            return f"{title} opens at {self.offering.opens:%Y-%m-%d %H:%M %Z}."
        if self.closes and at.replace(microsecond=0) > self.closes:
            return f"{title} closed at {self.closes:%Y-%m-%d %H:%M %Z}."
        return f"{title} is closed, since its grades are released." if self.is_released(at) else ""

    def days_late(self, at: datetime) -> int:
        """Before any late day."""
        return days_late(at, self.due) if self.due else 0

    def due_after(self, late_days: int) -> datetime | None:
        return self.due and self.due + timedelta(days=late_days)

    def penalties(self, at: datetime, late_days: int | None = None) -> list[Penalty]:
        """For work of that time, with the late days that were spent, or with that many."""
        due = self.due_after(self.late_days if late_days is None else late_days)
        if self.is_waived or due is None:
            return []
        return late_penalty(replace(self.enrolled, submitted=at), self.offering.policy, [due])[0]

    def cost(self, at: datetime, late_days: int | None = None) -> float:
        return sum(penalty.points for penalty in self.penalties(at, late_days))

    def late_days_for(self, at: datetime, left: int) -> int:
        """How many more work of that time spends: as many as it needs and are left, if that saves any points."""
        more = max(min(self.days_late(at) - self.late_days, left), 0)
        return more if more and self.cost(at, self.late_days + more) < self.cost(at) else 0

    @property
    def chosen(self) -> Try | None:
        return next((each for each in self.tries if each.is_chosen), None)

    @property
    def candidates(self) -> list[Try]:
        """The tries of which the best counts."""
        return [self.chosen] if self.chosen else self.tries if self.offering.counts == "best" else self.tries[-1:]

    def number(self, own: Try) -> int:
        return [each.id for each in self.tries].index(own.id) + 1

    @cached_property
    def feedback_times(self) -> dict[str, datetime]:
        """By the id of a try, when its feedback is due. One that a later try overtook while it waited has none."""
        times: dict[str, datetime] = {}
        for each, following in zip(self.tries, [*self.tries[1:], None], strict=False):
            time = self._next_feedback(each.arrived, times)
            if following is None or following.arrived >= time:
                times[each.id] = time
        return times

    def next_feedback(self, at: datetime) -> datetime:
        """When a try that came at that time would get its feedback."""
        return self._next_feedback(at, {each: time for each, time in self.feedback_times.items() if time <= at})

    def _next_feedback(self, at: datetime, times: dict[str, datetime]) -> datetime:
        limit = self.offering.tries_per_hour
        used = [times[each.id] for each in self.tries if each.id in times and not each.is_free] if limit else []
        return max(at, used[-limit] + HOUR) if limit and len(used) >= limit else at

    def feedback_left(self, at: datetime) -> int:
        """Of the hour's tries."""
        times = (self.feedback_times.get(each.id) for each in self.tries if not each.is_free)
        return max((self.offering.tries_per_hour or 0) - sum(bool(time and time > at - HOUR) for time in times), 0)


def late_days_left(course: Course, standings: Iterable[Standing]) -> int:
    return course.late_days - sum(each.late_days for each in standings)


def terms_in(marks: Marks) -> list[object]:
    """The marks on which standings and the choice of a try depend."""
    facts = (fact for student in ("", *sorted(marks.students())) for fact in marks.facts(student))
    return [fact for fact in facts if isinstance(fact, Extension | WaivedPenalty | Ruling)]


class Standings:
    """Works out standings from the records, and from the extensions and waivers in each assignment's marks."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._files: dict[Path, MarksFile] = {}
        self._lock = threading.Lock()

    def marks(self, offering: Offering) -> Marks:
        """If their file is damaged, as they last were: work must still be taken, and publishing tells the staff."""
        with self._lock:
            with suppress(InputError, OSError):
                if offering.results not in self._files:
                    self._files[offering.results] = MarksFile(offering.results, offering.id)
                self._files[offering.results].refresh()
            return self._files[offering.results].marks if offering.results in self._files else Marks()

    def of(self, course: Course, student: str) -> dict[str, Standing]:
        """By assignment."""
        enrolled, tries, releases = course.students[student], self._records.tries_of(student), self._records.releases()
        standings = {}
        for offering in course.offerings.values():
            marks = self.marks(offering)
            extensions = extensions_of((student, *enrolled.other_ids), offering.policy)
            extensions += [each.due for each in marks.all(Extension, student)]
            standings[offering.id] = Standing(
                offering=offering,
                enrolled=enrolled,
                tries=[each for each in tries if each.assignment == offering.id],
                extension=latest_extension(extensions, offering.policy),
                is_waived=marks.get(WaivedPenalty, student, "late") is not None,
                has_release=offering.id in releases,
                open_appeals=sum(not each.reply for each in marks.all(StudentAppeal, student)),
            )
        # Late days are spent as the tries come, so that a later try takes none away from an earlier one.
        for each in tries if course.late_days else ():
            standing = standings.get(each.assignment)
            if standing and standing.chosen in (None, each):
                standing.late_days += standing.late_days_for(each.arrived, late_days_left(course, standings.values()))
        return standings

    def on(self, course: Course, offering: Offering) -> list[Standing]:
        """Every student's, in the roster's order."""
        return [self.of(course, student)[offering.id] for student in course.students]
