"""Change a class that is already graded, and bring its files up to date."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.folder import ClassFolder, ClassRun
from grader.classroom.marks.decisions import Decisions, change_of
from grader.classroom.marks.file import MarksFile
from grader.classroom.publish import Publisher
from grader.classroom.regrade import follow_choices
from grader.classroom.upgrade import open_folder, require_a_full_record
from grader.model.classroom import ClassReport
from grader.model.errors import InputError
from grader.model.result import Result
from grader.model.wording import nearest


@dataclass
class GradedClass:
    """A class whose last run has finished, while its folder is locked."""

    folder: ClassFolder
    run: ClassRun
    graded: dict[str, Result]
    publisher: Publisher

    def graded_work(self, student: str) -> Result:
        if student not in self.graded:
            mend = nearest(student, list(self.graded)[:2000])
            raise InputError(f'No student in {self.folder.path} has the id "{student}". {mend}'[:400])
        return self.graded[student]

    def decide(self, by: str, action: Callable[[Decisions], object]) -> None:
        """Save what the action decides, as one change."""
        self.publisher.marks_file.change(change_of(action, by))

    def follow_choices(self) -> str:
        """Regrade those whose choice of files has changed. Returns why that could not be done, if so."""
        problem = ""
        try:
            follow_choices(self.folder, self.run, self.publisher.marks_file.marks, self.graded.values())
        except InputError as error:
            problem = str(error)
        self.graded = self.folder.graded_class(self.run)
        return problem

    def publish(self) -> ClassReport:
        return self.publisher.publish(self.graded)


@contextmanager
def graded_class(
    out: Path, on_wait: Callable[[], None] = lambda: None, feedback: bool = False
) -> Iterator[GradedClass]:
    """Open and lock a graded class. A fault in the instructor's files is told before anything is saved."""
    folder = open_folder(out, on_wait)
    folder.graded_run()  # Before the lock, which would make the folder.
    with folder.locked(on_wait):
        run = folder.graded_run()
        if feedback:
            require_a_full_record(run, out, " with --feedback")
        run = replace(run, options=replace(run.options, feedback=run.options.feedback or feedback))
        graded, publisher = folder.graded_class(run), Publisher(folder, run)
        publisher.enter_overrides(graded)  # Now, so that what the command decides is the later word.
        yield GradedClass(folder, run, graded, publisher)


def merge_marks(out: Path, files: Sequence[Path], on_wait: Callable[[], None]) -> int:
    """Take in other markers' changes, and count the new ones. It needs no finished run: one may wait for these."""
    run = open_folder(out, on_wait).graded_run()
    return len(MarksFile(out, run.assignment).merge(files))
