"""The class as one marker sees it: their part of it, with or without names."""

from collections.abc import Callable, Iterable
from typing import Any

from flask import g

from grader.classroom.review.hiding.work import UploadMask
from grader.classroom.review.state import ReviewState, StudentWork
from grader.model.storage import digest


class MarkerView:
    """What a server supplies for each request, once it knows who is asking. Markers can share a state."""

    def __init__(self, state: ReviewState, marker: str, part: tuple[int, int] = (1, 1), course_page: str = "") -> None:
        """`part` is which of how many parts of the class is this marker's. In a course, `course_page` leads back."""
        self.state, self.marker, self.part, self.course_page = state, marker, part, course_page
        # In the folder, so that it holds in every tab and after a restart.
        self._hiding = state.folder.path / ".propgrade" / f"hide-names-{digest([marker])[:16]}"
        self.hides_names = self._hiding.exists()

    def hide_names(self, hide: bool) -> None:
        if hide:
            self._hiding.touch()
        else:
            self._hiding.unlink(missing_ok=True)
        self.hides_names = hide

    def name(self, work: StudentWork) -> str:
        return f"Student {work.handle[:6]}" if self.hides_names else work.result.student.name

    def hide(self, text: str) -> str:
        """For text that could name any student, such as a marker's comment."""
        return self.state.mask.blot(text) if self.hides_names else text

    def mask(self, work: StudentWork, paths: Iterable[str] = ()) -> Callable[[Any], Any]:
        """For one student's result, and for text about it. `paths` are those of their files that were not graded."""
        return UploadMask(self.state.mask, work.result.sources, paths) if self.hides_names else lambda value: value

    def in_order(self, works: Iterable[StudentWork]) -> list[StudentWork]:
        """A place in the alphabet would betray a name."""
        return sorted(works, key=lambda work: work.handle) if self.hides_names else list(works)

    def own_work(self) -> list[StudentWork]:
        """A student's part depends on their id alone, so a late upload moves nobody else."""
        which, parts = self.part
        return self.in_order(work for work in self.state.works.values() if int(work.handle, 16) % parts == which - 1)

    def group(self, item: str, group: str) -> list[StudentWork]:
        return [work for work in self.own_work() if work.groups.get(item) == group]


def current_view() -> MarkerView:
    view: MarkerView = g.view
    return view
