"""What a student is told of their tries. The pages and the API both ask here, and read no result themselves."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec.structs import replace

from grader.course.grades import Grade, published_result
from grader.course.records import Try
from grader.course.running import RunningCourse
from grader.course.standing import Standing
from grader.grading.judge.score import with_penalties
from grader.model.hidden import public_only, with_hidden_revealed
from grader.model.result import Result
from grader.report.summary import holding_back
from grader.report.text import counted

TryStatus = Literal["waiting", "grading", "graded", "deferred", "skipped"]
"""The last two are past the tries of the hour: the feedback comes later, or a later try has taken its place."""


@dataclass(frozen=True)
class TryView:
    """One try, as its student may see it now."""

    own: Try
    standing: Standing
    status: TryStatus
    counts: bool | None
    """None while that is a secret."""
    result: Result | None = None
    is_final: bool = False
    """The result is the released one, with hidden checks and marks."""
    ahead: int = 0
    items_done: int = 0

    @property
    def number(self) -> int:
        return self.standing.number(self.own)

    @property
    def feedback_at(self) -> datetime | None:
        return self.standing.feedback_times.get(self.own.id)

    @property
    def progress(self) -> str:
        """Why there is no result yet, if there is none."""
        if self.status == "waiting":
            ahead = f", with {counted(self.ahead, 'student')} ahead of you" if self.ahead else ""
            return f"It is waiting to be graded{ahead}."
        if self.status == "grading":
            return (
                f"It is being graded: {self.items_done} of {len(self.standing.offering.assignment.items)} items done."
            )
        if self.status == "deferred":
            return "You have used the feedback of this hour, so this try's comes later."
        return "You handed in again before its feedback was due, so it has none." if self.status == "skipped" else ""

    @property
    def counting(self) -> str:
        if self.counts is None:
            return "Your best try counts."
        return "This try counts." if self.counts else "Another try counts."

    @property
    def lateness(self) -> str:
        """Empty if it is on time."""
        if not (days := self.standing.days_late(self.own.arrived)):
            return ""
        late = f"{counted(days, 'day')} late"
        if covered := min(days, self.standing.late_days):
            late += (
                f", covered by {counted(covered, 'late day')}"
                if covered == days
                else f", less {counted(covered, 'late day')}"
            )
        cost = self.standing.cost(self.own.arrived)
        return f"{late}, which costs {cost:g} point{'' if cost == 1 else 's'}" if cost else late


def released_grade(running: RunningCourse, standing: Standing, at: datetime) -> Grade | None:
    """None until the release, and while it waits for a person."""
    grade = running.grades.of(standing) if standing.is_released(at) else None
    return grade if grade and not grade.waits_for else None


def view_of(running: RunningCourse, standing: Standing, own: Try, at: datetime) -> TryView:
    is_released, counts = released_grade(running, standing, at) is not None, None
    if is_released:
        counts = bool(own.is_counted)
    elif len(standing.candidates) == 1:
        counts = standing.candidates[0].id == own.id
    policy = standing.offering.policy
    if is_released and counts and (final := published_result(standing)) and not holding_back(final):
        return TryView(own, standing, "graded", counts, with_hidden_revealed(final, policy.show_fixes), is_final=True)
    due = standing.feedback_times.get(own.id)
    if not standing.is_released(at) and (due is None or due > at):
        return TryView(own, standing, "deferred" if due else "skipped", counts)
    if own.version and (whole := running.records.result(own.id)):
        # The penalties come second, since a cap on extra credit would tell what the hidden checks gave.
        shown = with_penalties(public_only(whole, policy.show_fixes), policy, *standing.penalties(own.arrived))
        return TryView(own, standing, "graded", counts, replace(shown, student=standing.enrolled.student))
    if (done := running.workers.items_done(own)) is not None:
        return TryView(own, standing, "grading", counts, items_done=done)
    return TryView(own, standing, "waiting", counts, ahead=running.workers.turns.ahead_of(own.student))
