"""Set one override in a class that is already graded."""

from collections.abc import Callable
from pathlib import Path

from grader.classroom.folder import ClassFolder
from grader.classroom.overrides import OverrideEntry, problem_with, write_override
from grader.classroom.publish import Publisher
from grader.model.classroom import ClassReport
from grader.model.errors import InputError
from grader.model.wording import nearest


def set_override(
    out: Path, student: str, item: str, points: float | None, comment: str, on_wait: Callable[[], None] = lambda: None
) -> ClassReport:
    """Record an override, or with no points remove it, and bring every file of the class up to date."""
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
        if len(graded) < len(ids):
            raise InputError(f"The grading in {out} is not finished. Run grader class again first.")
        entry = (
            None
            if points is None
            else OverrideEntry(student, item, points, comment, graded[student].digests.submission[:12])
        )
        if problem := entry and problem_with(entry, run.items):
            raise InputError(problem)
        publisher = Publisher(folder, run)  # A fault in the instructor's files is told before anything is saved.
        write_override(folder.overrides_path(run), (student, item), entry, run.items)
        publisher.load_overrides()
        for result in graded.values():
            publisher.add(result)
        return publisher.finish(0)
