"""The class as the marking page holds it in memory.

A save writes the marks file and works out again only the students whom it touches, so its time hardly grows with the
class. Reports and gradebooks follow in the background. Before each request, the state reads whatever another process
has changed.
"""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from grader.classroom.adjust import Adjuster
from grader.classroom.groups import group_id
from grader.classroom.marks.decisions import Decisions, change_of
from grader.classroom.marks.facts import Change, Remark, Ruling, key_of
from grader.classroom.marks.file import MarksFile
from grader.classroom.marks.history import Marks
from grader.classroom.regrade import follow_choices
from grader.classroom.review.background import BackgroundPublisher
from grader.classroom.review.hiding.work import ClassMask
from grader.classroom.upgrade import open_folder
from grader.model.errors import InputError
from grader.model.result import Result
from grader.model.storage import digest, stamp
from grader.report.summary import attention


@dataclass
class StudentWork:
    """One student's work."""

    handle: str
    """Stands for the student in addresses, and for their name while names are hidden."""
    graded: Result
    """What the checks found, on the inputs that count."""
    result: Result
    waits_for: dict[str, str]
    needed_a_person: bool
    groups: dict[str, str]
    """By item, the id of the group of like failures."""


class ReviewState:
    """A folder of results that is open for marking, by any number of markers. A request holds its `lock`."""

    def __init__(self, out: Path, on_wait: Callable[[], None]) -> None:
        self.folder = open_folder(out, on_wait)
        self.run = self.folder.graded_run()
        self.lock = threading.RLock()
        self.publisher = BackgroundPublisher(out)
        self._file = MarksFile(out, self.run.assignment)
        self._grades_stamp: object = "never read"
        self._overrides_stamp: object = "never read"
        self._marks_read: Marks | None = None
        self._mask: ClassMask | None = None
        with self.folder.locked(on_wait):  # A run that is under way finishes first.
            self.refresh()

    @property
    def marks(self) -> Marks:
        return self._file.marks

    @property
    def mask(self) -> ClassMask:
        """It reads everyone's code, so it is made only once someone hides names."""
        self._mask = self._mask or ClassMask(self.run, self._graded)
        return self._mask

    def refresh(self) -> None:
        grades: object = stamp(self.folder.grades_token)
        if has_new_grades := grades != self._grades_stamp:
            run = self.folder.graded_run()
            # In a course, the next run may have begun already. What was read before then stands until it ends.
            if run.stage == "grading" and self._marks_read is not None:
                has_new_grades, grades = False, self._grades_stamp
            else:
                self._graded, self.run, self._mask = self.folder.graded_class(run), run, None
        if (overrides := stamp(self.folder.overrides_path(self.run))) != self._overrides_stamp:
            self._overrides_stamp = overrides
            self.publisher.wake()  # It enters what is new there.
        self._file.refresh()
        if has_new_grades or self.marks is not self._marks_read:
            self._work_out_everyone()
            self._grades_stamp, self._marks_read = grades, self.marks
            self.publisher.wake()  # Whoever made the change may have been killed before it published.

    def _work_out_everyone(self) -> None:
        self._adjuster = Adjuster(self.run, self.marks)
        self.questions = self._adjuster.rulings.questions(self._graded.values())
        self.works = {student: self._work(graded) for student, graded in self._graded.items()}
        self._students = {work.handle: student for student, work in self.works.items()}

    def _work(self, stored: Result) -> StudentWork:
        graded, result = self._adjuster.rulings.applied(stored), self._adjuster.adjusted(stored)
        waits_for = attention(result)
        handle = digest([self.run.assignment, graded.student.id])[:10]
        groups = {item.id: found for item in graded.items if (found := group_id(graded, item))}
        was_asked_about = any(graded.student.id in question.students for question in self.questions)
        needed_a_person = bool(waits_for or attention(graded) or was_asked_about or result.appeals)
        return StudentWork(handle, graded, result, waits_for, needed_a_person, groups)

    def work(self, handle: str) -> StudentWork:
        if handle not in self._students:
            raise InputError("That student is no longer in the class.")
        return self.works[self._students[handle]]

    def decide(self, marker: str, action: Callable[[Decisions], object]) -> Change | None:
        """Save what the action decides, as one change. None if it changes nothing."""
        return self.save(change_of(action, marker))

    def save(self, make: Callable[[Marks], Change | None]) -> Change | None:
        """Save the change that is made from the marks as they now are."""
        with self._file.editing():
            self.refresh()  # No other process can change the marks between this and the save.
            change = self._file.change(make)
        if change:
            if any(isinstance(edit.fact, Ruling) for edit in change.edits):
                self._work_out_everyone()
            for student in self._touched(change):
                self.works[student] = self._work(self._graded[student])
            self.publisher.wake()
        return change

    def _touched(self, change: Change) -> Iterable[str]:
        students = {key_of(edit.fact)[1] for edit in change.edits}
        remarks = [edit.fact.id for edit in change.edits if isinstance(edit.fact, Remark)]
        students.update(student for remark in remarks for student in self.marks.ever_given(remark))
        # An extension counts for a whole team.
        return {member for student in students for member in self._adjuster.teams.get(student, ())}

    def regrade(self, students: Iterable[str]) -> None:
        """Those of them whose choice of files has changed."""
        with self.folder.locked(lambda: None):
            self.refresh()
            graded = [self._graded[student] for student in students if student in self._graded]
            follow_choices(self.folder, self.run, self.marks, graded)
        self.refresh()
