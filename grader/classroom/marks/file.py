"""`marks.jsonl`: a heading, then one change on each line. docs/reference/formats.md describes it."""

import codecs
import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import filelock
import msgspec
from msgspec import Struct

from grader.classroom.marks.facts import Change, Extension
from grader.classroom.marks.history import Marks
from grader.model.errors import InputError
from grader.model.storage import stamp, write_atomically
from grader.model.times import stored_time

FORMAT = 2
NAME = "marks.jsonl"
MAX_MB = 64
_MAX_BYTES = MAX_MB * 1024 * 1024
_DECODER = msgspec.json.Decoder(Change)


class _Heading(Struct):
    format: int
    marks_of: str = ""


def read_changes(path: Path, assignment: str) -> list[Change]:
    if not path.is_file():
        raise InputError(f"There is no file at {path}.")
    if path.stat().st_size > _MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_MB} MB, the limit for a file of marks.")
    first, *lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).split(b"\n")
    _check_heading(first, path, assignment)
    changes: dict[str, Change] = {}
    for number, line in enumerate(lines, 2):
        if not line.strip():
            continue
        try:
            change = _DECODER.decode(line)
            for edit in change.edits:
                if isinstance(edit.fact, Extension):
                    stored_time(edit.fact.due)
            if changes.setdefault(change.id, change) != change:
                raise InputError("An earlier line has the same id.")
        except (msgspec.DecodeError, UnicodeError, RecursionError, InputError) as error:
            reason = str(error).rstrip(".")
            raise InputError(f"{path}, line {number}, is damaged: {reason}. Mend or delete that line.") from None
    return list(changes.values())


def _check_heading(line: bytes, path: Path, assignment: str) -> None:
    try:
        heading = msgspec.json.decode(line, type=_Heading)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        heading = _Heading(FORMAT)
    if heading.format > FORMAT:
        raise InputError(f"{path} has format {heading.format}. Upgrade propgrade to read it.")
    if not heading.marks_of:
        raise InputError(f"{path} is not a file of marks, which grader review writes as {NAME}.")
    if heading.marks_of != assignment:
        raise InputError(f"{path} holds the marks of {heading.marks_of}, not of {assignment}.")


def _holds_marks_of(path: Path, assignment: str) -> bool:
    try:
        with path.open("rb") as file:
            _check_heading(file.readline(4096).removeprefix(codecs.BOM_UTF8), path, assignment)
    except (OSError, InputError):
        return False
    return True


class MarksFile:
    """The marks of a folder of results, which other processes may be changing too."""

    def __init__(self, folder: Path, assignment: str) -> None:
        self.path, self._assignment = folder / NAME, assignment
        self._state = folder / ".propgrade"
        self._lock = filelock.FileLock(self._state / "marks-lock")
        self._backup = self._state / "published-marks.jsonl"
        self._stamp: tuple[int, int, int] | None = None
        self.marks = Marks()
        self.refresh()

    def refresh(self) -> None:
        """`marks` becomes another object if the file was changed by anyone else."""
        if (now := stamp(self.path)) != self._stamp:
            self.marks = Marks(read_changes(self.path, self._assignment) if now else ())
            self._stamp = now

    @contextmanager
    def editing(self) -> Iterator[Marks]:
        """The marks as they now are. The lock is not the folder's, so that a save never waits for a regrade."""
        with self._lock:
            self.refresh()
            yield self.marks

    def change(self, make: Callable[[Marks], Change | None]) -> Change | None:
        """Save the change that is made from the marks as they now are, if there is one."""
        with self.editing() as marks:
            if change := make(marks):
                self.save(change)
        return change

    def save(self, *changes: Change) -> None:
        """While `editing`. After a kill or a power cut, the file has all of these changes or none."""
        heading = msgspec.json.encode(_Heading(FORMAT, self._assignment))
        before = self.path.read_bytes().rstrip().split(b"\n", 1)[1:] if self._stamp else []
        content = b"\n".join([heading, *before, *map(msgspec.json.encode, changes), b""])
        if len(content) > _MAX_BYTES:
            raise InputError(f"{self.path} would pass {MAX_MB} MB, the limit for a file of marks. Nothing was saved.")
        target = self.path.resolve()  # So that a link to the file stays a link.
        # Not `write_atomically`: it does not wait for the disk, and a run that starts now would sweep its file away.
        unfinished = target.with_name(f".{target.name}.saving")
        with unfinished.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(unfinished, target)
        self._stamp = stamp(self.path)
        for change in changes:
            self.marks.add(change)

    def refuse_if_incomplete(self) -> None:
        """Stop if a copy of the marks has changes that this file lacks, as when a sync tool put back an older one.

        Such tools name their copies in many ways, but keep the name's parts. If none is left, the backup tells.
        """
        with self.editing() as marks:
            own = self.path.read_bytes() if self._stamp else b""
            for copy in [*sorted(self.path.parent.glob("*marks*.jsonl*")), self._backup]:
                if copy == self.path or not _holds_marks_of(copy, self._assignment):
                    continue
                if copy.stat().st_size <= len(own) and own.startswith(copy.read_bytes()):
                    continue  # The usual case, which needs no parsing.
                if any(change.id not in marks.changes for change in read_changes(copy, self._assignment)):
                    command = shlex.join(["grader", "merge", str(self.path.parent), str(copy)])
                    raise InputError(
                        f"{copy} has marks that {self.path} lacks, so nothing was published. If you do not want them,"
                        f" delete that copy. To take them in, run: {command}"
                    )

    def back_up(self) -> None:
        """Keep the marks that are about to be published, to tell later if some have vanished."""
        with self.editing():
            self.refuse_if_incomplete()
            if self._stamp:
                write_atomically(self._backup, self.path.read_bytes())

    def merge(self, others: Sequence[Path]) -> list[Change]:
        """Take in the changes that are new here. If any file is at fault, none is taken."""
        with self.editing() as marks:
            new: dict[str, Change] = {}
            for other in others:
                for change in read_changes(other, self._assignment):
                    if (marks.changes.get(change.id) or new.setdefault(change.id, change)) != change:
                        raise InputError(f"{other} has another text for the change {change.id}. Was it edited by hand?")
            if new:
                self.save(*new.values())
        return list(new.values())
