"""Work out what the page of one student shows."""

from grader.classroom.marks.facts import WHOLE
from grader.classroom.review.state import StudentWork
from grader.classroom.review.view import MarkerView
from grader.model.result import ItemResult, Result
from grader.report.summary import open_appeals


def first_to_do(work: StudentWork) -> str:
    """The item at which to open a student's page."""
    result = work.result
    if flagged := (*result.disputed, *result.older_marks, *open_appeals(result)):
        return flagged[0]
    if result.problem:
        return WHOLE
    return next((item.id for item in result.items if _waits(item) and result.set_total is None), WHOLE)


def _waits(item: ItemResult) -> bool:
    return item.undecided or bool(item.override and item.override.older_max_points)


def stale_items(result: Result) -> list[str]:
    """Those whose marks were made for an older upload, or out of other points."""
    reweighed = [item.id for item in result.items if item.override and item.override.older_max_points]
    return list(dict.fromkeys([*result.older_marks, *reweighed, *([WHOLE] if result.older_max_total else [])]))


def neighbours(
    view: MarkerView, work: StudentWork, item: str, walk: str
) -> tuple[StudentWork | None, StudentWork | None, str]:
    """The students before and after this one, and where this one stands among them."""

    def belongs(other: StudentWork) -> bool:
        if walk == "group":
            return other.groups.get(item) == work.groups.get(item)
        return walk != "queue" or bool(other.waits_for)

    among = [other for other in view.own_work() if other is work or belongs(other)]
    at = next((index for index, other in enumerate(among) if other is work), None)
    if at is None:
        return None, None, "In another marker's part"
    if walk == "queue":  # It goes round, so that nobody who was skipped is left behind.
        others = among[at + 1 :] + among[:at]
        if not others:
            return None, None, "Nobody else waits"
        return others[-1], others[0], f"{len(others):,} more in the queue"
    before = among[at - 1] if at > 0 else None
    after = among[at + 1] if at + 1 < len(among) else None
    position = f"{at + 1:,} of {len(among):,}"
    return before, after, f"{position} in this group" if walk == "group" else position
