"""The output folder of a class: where each thing goes, and what a later run can trust."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import filelock
import msgspec
from msgspec import Struct

from grader.model.classroom import Enrolled
from grader.model.errors import InputError
from grader.model.result import Result
from grader.model.spec import Item, Policy
from grader.storage import digest, read_checked, write_checked

FORMAT = 1
_SAFE_NAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))\w([\w@ .,+-]{0,60}\w)?")


class ClassRun(Struct, kw_only=True):
    """What publishing needs besides the graded results, so that an override can take effect without the download."""

    format: int = FORMAT
    assignment: str
    title: str
    items: tuple[Item, ...]
    policy: Policy
    layout: str
    students: list[Enrolled]
    strays: list[str]
    overrides: str | None = None
    gradebook: str | None = None
    column: str | None = None
    roster: str | None = None
    reveal_hidden: bool = False
    first_seen: dict[str, str] = {}
    """For an override that was written by hand, the upload that it was first applied to."""
    totals: dict[str, str] = {}
    """As of the last run that finished, so that one that was stopped hides no move."""


def file_names(ids: Sequence[str]) -> dict[str, str]:
    """A name for each student that every file system can hold, and keep apart from the others."""
    folded = Counter(student.casefold() for student in ids)
    return {
        student: student
        if _SAFE_NAME.fullmatch(student) and folded[student.casefold()] == 1
        else f"{re.sub(r'[^A-Za-z0-9]+', '_', student)[:40]}-{digest([student])[:10]}"
        for student in ids
    }


class ClassFolder:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file. Give a folder for the results.")
        self.path = path
        self._state = path / ".propgrade"

    @contextmanager
    def locked(self, on_wait: Callable[[], None]) -> Iterator[None]:
        """The system frees the lock when its holder dies, so a killed run never blocks the next."""
        self._state.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self._state / "lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            on_wait()
            lock.acquire()
        try:
            for leftover in (*self.path.glob(".*.partial"), *self.path.glob("*/.*.partial")):
                leftover.unlink()
            yield
        finally:
            lock.release()

    def result_path(self, name: str) -> Path:
        return self.path / "results" / f"{name}.json"

    def report_path(self, name: str) -> Path:
        return self.path / "reports" / f"{name}.html"

    def overrides_path(self, run: ClassRun) -> Path:
        return Path(run.overrides) if run.overrides else self.path / "overrides.toml"

    def graded(self, student: str) -> Result | None:
        """What the checks found, before any policy or override."""
        content = read_checked(self._state / digest([student]))
        return Result.from_json(content) if content else None

    def keep_graded(self, result: Result) -> None:
        write_checked(self._state / digest([result.student.id]), msgspec.json.encode(result))

    def last_run(self) -> ClassRun | None:
        content = read_checked(self._state / "run")
        if content and msgspec.json.decode(content).get("format", FORMAT) > FORMAT:
            raise InputError(f"{self.path} was written by a newer propgrade. Upgrade to use it.")
        return msgspec.json.decode(content, type=ClassRun) if content else None

    def keep_run(self, run: ClassRun) -> None:
        write_checked(self._state / "run", msgspec.json.encode(run))
