"""What lateness costs, from whatever a download says about time."""

from datetime import UTC, datetime, timedelta

from grader.model.classroom import Enrolled
from grader.model.result import Penalty, exact, number
from grader.model.spec import Policy
from grader.model.times import stored_time


def late_penalty(enrolled: Enrolled, policy: Policy) -> tuple[list[Penalty], str]:
    """The penalty, if any, and what had to be assumed."""
    extensions = {student.casefold(): time for student, time in policy.extensions.items()}
    ids = map(str.casefold, (enrolled.student.id, *enrolled.other_ids))
    extension = next(filter(None, map(extensions.get, ids)), None)
    due, submitted = stored_time(extension or policy.due), enrolled.submitted
    if not policy.late_penalty:
        return [], "No late penalty is set, so lateness cost nothing." if due or enrolled.flagged_late else ""
    if submitted and due:
        assumed = "" if submitted.tzinfo else f"The download's times have no zone, and were read as {due.tzinfo}."
        days = _days_late(submitted.replace(tzinfo=submitted.tzinfo or due.tzinfo), due)
        reason = f"Late by {'up to a day' if days == 1 else f'up to {days} days'}; it was due {due:%Y-%m-%d %H:%M %Z}"
    elif submitted:
        return [], "No due time is set, so nobody was counted late."
    elif not enrolled.flagged_late:
        return [], "The download has no times, so a student whom it does not flag as late was counted on time."
    elif extension:
        return [], "The download only flags lateness, so a student with an extension was counted on time."
    else:
        days, reason = 1, "Flagged as late, and counted as one day"
        assumed = "The download only flags lateness, so each flag was counted as one day."
    points = exact(policy.late_penalty) * days
    points = points if policy.max_late_penalty is None else min(points, exact(policy.max_late_penalty))
    return [Penalty("late", reason, number(points))] if points > 0 else [], assumed


def _days_late(submitted: datetime, due: datetime) -> int:
    """Each day ends at the due time on the clock, so one in which the clocks change has 23 or 25 hours."""
    instant = submitted.astimezone(UTC).replace(microsecond=0)
    days = max((instant - due).days - 1, 0)
    while instant > (due + timedelta(days=days)).astimezone(UTC):  # Adding days to a time keeps its clock reading.
        days += 1
    return days
