"""An upload as a course stores it: one zip of the files just as they came. Only a grading process opens them."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable

from grader.classroom.batch import grade_job, read_upload_of
from grader.classroom.downloads.download import Upload
from grader.classroom.uploads import refused_digest
from grader.grading.grader import Grader
from grader.grading.judge.blank import blank_result
from grader.grading.uploads.archives import zip_entries
from grader.grading.uploads.entries import Entry, printable
from grader.languages import LANGUAGES
from grader.model.classroom import Enrolled
from grader.model.result import Note, Person, Result
from grader.model.spec import Assignment

MOST_NAME_LENGTH = 500
StoredJob = tuple[Person, bytes, str]
"""A student, their stored upload, and the id of that try."""


def packed(files: Iterable[tuple[str, bytes]]) -> bytes:
    """Of two files with one name, the second goes into a numbered folder."""
    content, taken = io.BytesIO(), set()
    with zipfile.ZipFile(content, "w") as archive:
        for number, (given, data) in enumerate(files, 1):
            parts = re.split(r"[/\\]", re.sub(r"[\x00-\x1f]", "_", printable(given))[-MOST_NAME_LENGTH:])
            name = "/".join(part for part in parts if part not in ("", ".", "..")) or "unnamed"
            while name in taken:
                name = f"{number}/{name}"
            taken.add(name)
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()


def entries_of(content: bytes) -> list[Entry]:
    return zip_entries(io.BytesIO(content), "The upload")


def name_for_pasted_code(assignment: Assignment) -> str:
    """With several languages it ends in .txt, and the grader tells which from the code."""
    wanted = [*assignment.modules, *assignment.programs] or [each.name for each in assignment.interface.written]
    suffixes = [LANGUAGES[language].suffix for language in assignment.provided]
    return (wanted[0] if len(wanted) == 1 else "pasted") + (suffixes[0] if len(suffixes) == 1 else ".txt")


def grade_stored(grader: Grader, job: StoredJob, on_item: Callable[[object], None] = lambda item: None) -> Result:
    """Just as the same files are graded in a class's download."""
    student, entries = job[0], entries_of(job[1])
    read = read_upload_of(Upload(Enrolled(student), entries))
    if isinstance(read, Note):
        return blank_result(grader.plan, refused_digest(entries), student, "review", read)
    return grade_job(grader, (student, read), on_item=on_item)
