"""What lateness costs, from whatever a download says about time."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from grader.model.classroom import Enrolled
from grader.model.result import Penalty, exact, number
from grader.model.spec import Policy
from grader.model.times import stored_time


def extensions_of(ids: Iterable[str], policy: Policy) -> list[object]:
    """The times that the policy gives to any of these ids."""
    folded = set(map(str.casefold, ids))
    return [time for student, time in policy.extensions.items() if student.casefold() in folded]


def shortens(extension: object, policy: Policy) -> bool:
    """Whether the time is before everyone's due time, as it is with the wrong year."""
    time, due = stored_time(extension), stored_time(policy.due)
    return bool(time and due and time < due)


def latest_extension(extensions: Iterable[object], policy: Policy) -> datetime | None:
    return max(filter(None, (stored_time(time) for time in extensions if not shortens(time, policy))), default=None)


def late_penalty(enrolled: Enrolled, policy: Policy, more: Sequence[object] = ()) -> tuple[list[Penalty], str]:
    """The penalty, if any, and what had to be assumed. `more` are extensions besides the student's in the policy."""
    extensions = [*extensions_of((enrolled.student.id, *enrolled.other_ids), policy), *more]
    due, submitted = stored_time(policy.due), enrolled.submitted
    if not policy.late_penalty:
        return [], "No late penalty is set, so lateness cost nothing." if due or enrolled.flagged_late else ""
    if submitted and due:
        assumed = "" if submitted.tzinfo else f"The download's times have no zone, and were read as {due.tzinfo}."
        instant = submitted.replace(tzinfo=submitted.tzinfo or due.tzinfo)
        # Whichever time is kindest counts, so that no extension costs points.
        times = sorted(filter(None, map(stored_time, (due, *extensions))), reverse=True)
        due = min(times, key=lambda time: days_late(instant, time))
        days = days_late(instant, due)
        reason = f"Late by {'up to a day' if days == 1 else f'up to {days} days'}; it was due {due:%Y-%m-%d %H:%M %Z}"
    elif submitted:
        return [], "No due time is set, so nobody was counted late."
    elif not enrolled.flagged_late:
        return [], "The download has no times, so a student whom it does not flag as late was counted on time."
    elif latest_extension(extensions, policy):
        return [], "The download only flags lateness, so a student with an extension was counted on time."
    else:
        days, reason = 1, "Flagged as late, and counted as one day"
        assumed = "The download only flags lateness, so each flag was counted as one day."
    points = exact(policy.late_penalty) * days
    points = points if policy.max_late_penalty is None else min(points, exact(policy.max_late_penalty))
    return [Penalty("late", reason, number(points))] if points > 0 else [], assumed


def days_late(submitted: datetime, due: datetime) -> int:
    """Each day ends at the due time on the clock, so one in which the clocks change has 23 or 25 hours."""
    instant = submitted.astimezone(UTC).replace(microsecond=0)
    days = max((instant - due).days - 1, 0)
    while instant > (due + timedelta(days=days)).astimezone(UTC):  # Adding days to a time keeps its clock reading.
        days += 1
    return days
