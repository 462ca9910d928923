"""Personal links. Whoever has one is that person."""

import csv
import io

from grader.course.records import Records
from grader.course.settings import NAME, Course
from grader.model.errors import InputError
from grader.model.wording import nearest
from grader.report.class_files import spreadsheet_text

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def address_of(course: Course, records: Records) -> str:
    """The one that the course's file gives, or else the one at which it was last served."""
    return course.url or records.setting("address") or DEFAULT_ADDRESS


def link_to(address: str, token: str) -> str:
    """A browser never sends what follows the #, so the token is in no server's log and in no referrer."""
    return f"{address}/enter#{token}"


def link_of(course: Course, records: Records, person: str, staff: bool = False) -> str:
    return link_to(address_of(course, records), records.token(person, staff))


def _names(course: Course, staff: bool) -> dict[str, str]:
    """By id. A member of staff's id is their name."""
    if staff:
        return {name: name for name in course.staff}
    return {student: enrolled.student.name for student, enrolled in course.students.items()}


def replace_link(course: Course, records: Records, person: str, staff: bool = False) -> None:
    """The old link stops working at once, also in browsers that have opened it."""
    if person not in (names := _names(course, staff)):
        where = f"{course.folder / NAME} has no instructor or marker" if staff else f"{course.roster} has no id"
        raise InputError(f'{where} "{person}". {nearest(person, list(names)[:2000])}'[:400])
    records.replace_token(person, staff)


def links_csv(course: Course, records: Records, staff: bool = False, only: str | None = None) -> str:
    names, address, text = _names(course, staff), address_of(course, records), io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["id", "name", "link", "token"])
    for person, token in records.tokens([only] if only else names, staff).items():
        writer.writerow([spreadsheet_text(person), spreadsheet_text(names[person]), link_to(address, token), token])
    return text.getvalue()
