"""Set one override in a class that is already graded."""

from collections.abc import Callable
from pathlib import Path

from grader.classroom.folder import ClassFolder, ClassRun
from grader.classroom.override_file import write_override
from grader.classroom.overrides import OverrideEntry, problem_with, read_overrides
from grader.classroom.publish import Publisher
from grader.model.classroom import ClassReport
from grader.model.errors import InputError
from grader.model.result import ITEM_PLACES, Result, exact, number
from grader.model.wording import nearest


def set_override(
    out: Path,
    student: str,
    item: str,
    points: float | None,
    comment: str | None,
    on_wait: Callable[[], None] = lambda: None,
) -> ClassReport:
    """Record an override, or with no points remove it, and bring every file of the class up to date.

    With no comment, an override that is there already keeps its own.
    """
    folder = ClassFolder(out)
    if folder.last_run() is None:
        raise InputError(f"{out} holds no graded class. Give the folder that grader class wrote.")
    with folder.locked(on_wait):
        run = folder.last_run()
        assert run
        ids = [enrolled.student.id for enrolled in run.students]
        if student not in ids:
            raise InputError(f'No student in {out} has the id "{student}". {nearest(student, ids[:2000])}'[:400])
        graded = {known: result for known in ids if (result := folder.graded(known))}
        if len(graded) < len(ids) or any(result.assignment != run.assignment for result in graded.values()):
            raise InputError(f"The grading in {out} is not finished. Run grader class again first.")
        values = None if points is None else _values(run, graded[student], item, points, comment)
        # A fault in the instructor's files is told before anything is saved.
        publisher = Publisher(folder, run, from_copies=True)
        path = folder.overrides_path(run)
        keys = [entry.key for entry in read_overrides(path, run.items)]
        if (student, item) in keys:
            write_override(path, keys.index((student, item)), values)
        elif values:
            write_override(path, None, {"student": student, "item": item, **values})
        else:
            raise InputError(f"{path} has no override of {item} for {student}.")
        publisher.load_overrides()
        for result in graded.values():
            publisher.add(result)
        return publisher.finish(0)


def _values(run: ClassRun, graded: Result, item: str, points: float, comment: str | None) -> dict[str, object]:
    """What to write in the override's table."""
    if problem := problem_with(OverrideEntry(graded.student.id, item, points), run.items):
        raise InputError(problem)
    worth = next(each.points for each in run.items if each.id == item)
    values = {
        "points": number(exact(points), ITEM_PLACES),
        "out_of": number(exact(worth), ITEM_PLACES),
        "comment": comment,
        "submission": graded.digests.submission[:12],
    }
    return {name: value for name, value in values.items() if value is not None}
