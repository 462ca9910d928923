"""Read who is in a course: a table with the headings id and name, or a platform's gradebook export."""

from collections.abc import Iterator
from pathlib import Path

from grader.classroom.gradebook.exports import bare_id, students_in
from grader.classroom.gradebook.tables import Table, read_tables
from grader.model.classroom import Enrolled
from grader.model.errors import InputError
from grader.model.result import Person

_OTHER_IDS = ("email", "login", "username")


def read_students(path: Path) -> dict[str, Enrolled]:
    """By id, in the table's order."""
    sheets = read_tables(path)
    plain = next((sheet for sheet in sheets if sheet.rows and {"id", "name"} <= set(_headings(sheet))), None)
    try:
        listed = list(_listed_in(plain)) if plain else students_in(sheets, str(path))
    except InputError:
        raise InputError(
            f"{path} is no roster. Its first row needs the headings id and name, unless it is a gradebook export of"
            " Canvas, Moodle, Blackboard or Brightspace."
        ) from None
    students: dict[str, Enrolled] = {}
    for ids, name in listed:
        if not (ids := list(dict.fromkeys(filter(None, ids)))):
            raise InputError(f"{path}: {name or 'a student'} has no id. Give each student one.")
        own = Enrolled(Person(ids[0], " ".join(name.split()) or ids[0]), tuple(ids[1:]))
        if (other := students.setdefault(ids[0].casefold(), own)) != own:
            names = f"{other.student.name} and {own.student.name}"
            raise InputError(f'{path}: the id "{ids[0]}" is used twice, for {names}. Give each student their own.')
    return {each.student.id: each for each in students.values()}


def _headings(table: Table) -> list[str]:
    return [heading.casefold() for heading in table.rows[0]]


def _listed_in(table: Table) -> Iterator[tuple[list[str], str]]:
    """Each student's ids, the main one first, and name."""
    headings = _headings(table)
    others = [headings.index(heading) for heading in _OTHER_IDS if heading in headings]
    for row in range(1, len(table.rows)):
        own = bare_id(table.cell(row, headings.index("id")))
        ids = [own, *(table.cell(row, column) for column in others)] if own else []
        yield ids, table.cell(row, headings.index("name"))
