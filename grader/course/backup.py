"""Back a course up as one zip. Unpacked, it is a course's folder with the roster and the assignments inside."""

import os
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit

from grader.assignment.files import files_of
from grader.assignment.load import DATA, template_folder
from grader.classroom.folder import ClassFolder
from grader.course import records
from grader.course.settings import NAME, RESULTS, Course
from grader.model.encodings import decode_text
from grader.model.errors import InputError


def back_up(course: Course, target: Path, on_wait: Callable[[], None]) -> None:
    """A server may be running. The zip appears only once it is whole, and only its owner can read it."""
    if target.exists():
        raise InputError(f"{target} exists. Give a new name, so that no backup is overwritten.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
        unfinished, database = Path(scratch, "backup.zip"), Path(scratch, records.NAME)
        unfinished.touch(0o600)
        with unfinished.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                # The marks go first, so that none is for a try that the records lack.
                _add_results(archive, course, on_wait)
                records.Records(course.folder).copy_to(database)
                archive.write(database, f"{records.PRIVATE}/{records.NAME}")
                _add_settings(archive, course)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(target)


def _add_results(archive: zipfile.ZipFile, course: Course, on_wait: Callable[[], None]) -> None:
    """Also those of assignments that the course no longer lists."""
    for folder in sorted(filter(Path.is_dir, (course.folder / RESULTS).glob("*"))):
        with ClassFolder(folder).locked(on_wait):
            for path in sorted(folder.rglob("*")):
                if path.is_file() and path.suffix != ".saving":  # A marker's save does not wait for the lock.
                    archive.write(path, path.relative_to(course.folder))


def _add_settings(archive: zipfile.ZipFile, course: Course) -> None:
    """`course.toml`, changed to name the copies of the roster and the assignments."""
    settings: Any = tomlkit.parse(decode_text((course.folder / NAME).read_bytes()))
    settings["roster"] = f"roster{course.roster.suffix}"
    archive.write(course.roster, settings["roster"])
    for table, offering in zip(settings.get("assignments", ()), course.offerings.values(), strict=True):
        folder, template = offering.assignment.folder, template_folder(offering.assignment)
        if folder.parent == (DATA / "reference").resolve():
            table["path"] = folder.name
            continue
        table["path"] = inside = f"assignments/{offering.id}"
        files = {f"template/{path.relative_to(template).as_posix()}": path for path in files_of(template)}
        files |= {path.relative_to(folder).as_posix(): path for path in files_of(folder)}
        for name, path in files.items():
            archive.write(path, f"{inside}/{name}")
    archive.writestr(NAME, tomlkit.dumps(settings))
