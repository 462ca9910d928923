"""Recognise a platform's gradebook export: its students, and the column to fill."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain

from grader.classroom.gradebook.tables import Table
from grader.model.errors import InputError
from grader.model.wording import nearest

_BLACKBOARD_COLUMN = re.compile(r"(.*?)\s*(\[[^\[]*\])?\s*\|\d+")
_BRIGHTSPACE_COLUMN = re.compile(r"(.*) Points Grade\s*(<.*>)?")
_CANVAS_COLUMN = re.compile(r"(.*?)\s*\(\d+\)")
_CANVAS_SUM = re.compile(r"(Current|Final|Override) (Score|Points|Grade)")
# Words before the points, such as "up to", mark a column that Blackboard works out from others.
_BLACKBOARD_CALCULATED = re.compile(r"\[[^\[:\uff1a]*[:\uff1a]\s*[^\W\d][^\[\d]*\d[^\[]*\]\s*\|\d+$")
_NAME_COLUMNS = {"Canvas": [0], "Moodle": [1], "Blackboard": [1, 0]}  # Where the headings are in another language.
_NUMBER = r"\d[\d.,' \xa0\u202f]*"
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True, kw_only=True)
class Export:
    """A gradebook as its platform exported it. Rows and columns are those of `table`."""

    platform: str
    table: Table
    """From the row of headings on."""
    column: int
    """The one to fill."""
    id_columns: list[int]
    name_columns: list[int]
    ids: dict[int, list[str]]
    """For each student's row, the ids in it. The platform's own comes first."""
    names: dict[int, str]
    points: dict[int, Fraction | None]
    stated_points: str
    """What the column is worth, as the export writes it."""
    decimal_mark: str

    @property
    def headings(self) -> list[str]:
        return self.table.rows[0]

    def find(self, heading: str) -> int | None:
        """The column with that heading, in any case."""
        return next((n for n, own in enumerate(self.headings) if own.casefold() == heading.casefold()), None)


def recognise(sheets: Sequence[Table], wanted: str, name: str) -> Export:
    """The first of a file's tables that is an export. `wanted` names the column to fill, and `name` the file."""
    platform, table = _from_the_headings(sheets, name)
    headings = table.rows[0]
    id_columns, name_columns, ids, names = _students(platform, table)
    if ragged := next((row for row in ids if any(table.rows[row][len(headings) :])), None):
        raise InputError(
            f"{name}: the row of {ids[ragged][0]} has more cells than there are headings, so its columns cannot be"
            " told apart. Look for a comma that is not in quotes, or export the file again."
        )
    column = _column(platform, headings, wanted, {*id_columns, *name_columns}, name)
    if platform == "Moodle":
        stated = _moodle_points(table, list(ids), column, name)
    else:
        stated = dict.fromkeys(
            ids, _canvas_points(table, ids, column) if platform == "Canvas" else _in_heading(headings[column])
        )
    worth = next(filter(None, stated.values()), "")
    numbers = chain(stated.values(), (cell for row in table.rows[1:] for cell in row[column:]))
    marks = (found[1] for cell in numbers if (found := re.fullmatch(r"[\d.,]*\d([.,])\d\d?", cell)))
    return Export(
        platform=platform,
        table=table,
        column=column,
        id_columns=id_columns,
        name_columns=name_columns,
        ids=ids,
        names=names,
        points={row: _points(text or worth, headings[column], name) for row, text in stated.items()},
        stated_points=worth,
        decimal_mark=next(marks, "," if table.format.delimiter == ";" else "."),
    )


def students_in(sheets: Sequence[Table], name: str) -> list[tuple[list[str], str]]:
    """The ids and the name of each student in an export. `name` is the file's."""
    _, _, ids, names = _students(*_from_the_headings(sheets, name))
    return [(ids[row], names[row]) for row in ids]


def _students(platform: str, table: Table) -> tuple[list[int], list[int], dict[int, list[str]], dict[int, str]]:
    """The columns of ids and of names; and for each student's row, what those hold."""
    id_columns, name_columns = _identity(platform, [heading.casefold() for heading in table.rows[0]])
    ids = {
        row: [_id(table.cell(row, column), platform == "Moodle" and column == id_columns[0]) for column in id_columns]
        for row in range(1, len(table.rows))
    }
    ids = {row: found for row, found in ids.items() if (found[0].isdecimal() if platform == "Moodle" else any(found))}
    names = {row: " ".join(table.cell(row, n) for n in name_columns).strip() for row in ids}
    return id_columns, name_columns, ids, names


def _from_the_headings(sheets: Sequence[Table], name: str) -> tuple[str, Table]:
    for sheet in sheets:
        for first in range(min(len(sheet.rows), 20)):
            if platform := _platform(table := sheet.starting_at(first)):
                return platform, table
    raise InputError(
        f"{name} is not a gradebook export of Canvas, Moodle, Blackboard or Brightspace: no row has the headings"
        " that identify students (ID, Identifier, Username or OrgDefinedId)."
    )


def _platform(table: Table) -> str | None:
    headings = table.rows[0]
    folded = [heading.casefold() for heading in headings]
    # In another language, Canvas's headings keep their order, and each assignment's ends in its number.
    translated = folded[1:2] == ["id"] and any(map(_CANVAS_COLUMN.fullmatch, headings))
    if translated or ("id" in folded and {"student", "lastname"} & set(folded)):
        return "Canvas"
    if "end-of-line indicator" in folded or "orgdefinedid" in folded:
        return "Brightspace"
    if "identifier" in folded:  # Before Blackboard, since a site can add usernames to the worksheet.
        return "Moodle"
    if len(headings) > 2 and ("username" in folded or any(map(_BLACKBOARD_COLUMN.fullmatch, headings))):
        return "Blackboard"
    # Moodle's headings follow the language, but each row starts with one word and the participant's number.
    starts = {re.sub(r"\d+$", "#", row[0]) for row in table.rows[1:] if sum(map(bool, row)) > 1}
    worksheet = len(starts) == 1 and re.fullmatch(r"\D+#", min(starts)) and sum(map(bool, headings)) > 4
    return "Moodle" if worksheet else None


def _identity(platform: str, folded: list[str]) -> tuple[list[int], list[int]]:
    """The columns that hold ids, and those that hold the name."""
    headings, otherwise = {
        "Canvas": (("id", "sis user id", "sis login id", "integration id"), []),
        "Moodle": (("identifier", "id number", "username", "email address"), [0]),
        "Blackboard": (("username", "student id"), [2]),
        "Brightspace": (("orgdefinedid", "username", "email"), []),
    }[platform]
    ids = [folded.index(heading) for heading in headings if heading in folded]
    if platform == "Blackboard" and not ids and len(folded) > 3 and _is_translated_student_id(folded[3]):
        ids = [3]
    names = ("student", "full name", "first name", "firstname", "last name", "lastname")
    named = [folded.index(name) for name in names if name in folded]
    if not named and (platform == "Canvas" or headings[0] not in folded):
        named = _NAME_COLUMNS.get(platform, [])
    return ids if headings[0] in folded else otherwise + ids, named


def _is_translated_student_id(heading: str) -> bool:
    """Blackboard puts the student id after the username, and ends each column of grades in its number."""
    return bool(heading) and not _BLACKBOARD_COLUMN.fullmatch(heading)


def bare_id(cell: str) -> str:
    """Without Brightspace's `#`, or the decimals that a spreadsheet adds to what it takes for a number."""
    return re.sub(r"\A(\d+)[.,]00?\Z", r"\1", cell.removeprefix("#"))


def without_zeros(id_: str) -> str:
    """What is left of an id once a spreadsheet has taken it for a number."""
    return (id_.lstrip("0") or id_) if id_.isdecimal() else id_


def _id(cell: str, participant_column: bool) -> str:
    participant = re.fullmatch(r"\D+(\d+)", cell) if participant_column else None
    return participant[1] if participant else bare_id(cell)


def _column(platform: str, headings: list[str], wanted: str, identity: set[int], name: str) -> int:
    pattern = {"Canvas": _CANVAS_COLUMN, "Blackboard": _BLACKBOARD_COLUMN, "Brightspace": _BRIGHTSPACE_COLUMN}.get(
        platform
    )
    titles = {n: found[1] for n, heading in enumerate(headings) if pattern and (found := pattern.fullmatch(heading))}
    titles = titles or {n: heading for n, heading in enumerate(headings) if n not in identity and heading}
    if platform == "Moodle" and "Grade" in headings:
        titles = {headings.index("Grade"): "Grade"}

    def folded(text: str) -> str:
        return " ".join(text.casefold().split())

    forms = {n: (title, headings[n], headings[n].partition("<")[0]) for n, title in titles.items()}
    found_columns = [n for n in titles if folded(wanted) in map(folded, forms[n])]
    if not found_columns and platform == "Canvas":  # The import matches a heading with no number by its title.
        first = headings.index("Section") + 1 if "Section" in headings else max(identity) + 1
        found_columns = [
            n
            for n in range(first, len(headings))
            if folded(headings[n]) == folded(wanted) and not _CANVAS_SUM.search(headings[n])
        ]
    if platform == "Blackboard":
        calculated = {n for n in titles if _BLACKBOARD_CALCULATED.search(headings[n])}
        titles = {n: title for n, title in titles.items() if n not in calculated}
        if found_columns and calculated.issuperset(found_columns):
            raise InputError(
                f'{name}: "{headings[found_columns[0]]}" is a calculated column, which Blackboard cannot import.'
                f" Give the assignment's own. {nearest(wanted, titles.values())}"
            )
        found_columns = [n for n in found_columns if n not in calculated]
    if len(found_columns) > 1:
        choices = " or ".join(f'"{headings[n]}"' for n in found_columns)
        raise InputError(f'{name} has more than one column "{wanted}". Give the whole heading: {choices}.')
    if not found_columns:
        raise InputError(f'{name} has no column of points called "{wanted}". {nearest(wanted, titles.values())}')
    return found_columns[0]


def _moodle_points(table: Table, rows: list[int], column: int, name: str) -> dict[int, str]:
    headings = table.rows[0]
    at = headings.index("Maximum Grade") if "Maximum Grade" in headings else column + 1
    stated = {row: table.cell(row, at) for row in rows}
    if "Scale" in headings or ("Grade" not in headings and rows and all("\n" in text for text in stated.values())):
        raise InputError(f"{name} is graded on a scale of words, which has no place for points.")
    if "Maximum Grade" in headings or all(re.fullmatch(_NUMBER, text) for text in stated.values()):
        return stated
    cells = {table.cell(row, column) for row in rows}
    if "Grade" not in headings and len(cells) == 1 and re.fullmatch(_NUMBER, cells.pop()):
        raise InputError(f'{name}: "{headings[column]}" holds the maximum. Did you mean "{headings[column - 1]}"?')
    return dict.fromkeys(rows, "")


def _canvas_points(table: Table, students: Collection[int], column: int) -> str:
    others = [row for row in range(1, len(table.rows)) if row not in students]
    labelled = [row for row in others if "points possible" in table.cell(row, 0).casefold()]
    # In another language it is known by its place, above the students.
    rows = labelled or [
        row for row in others if row < min(students, default=0) and table.cell(row, column)[:1].isdigit()
    ]
    return table.cell(rows[0], column) if rows else ""


def _in_heading(heading: str) -> str:
    if brightspace := re.search(rf"MaxPoints:({_NUMBER})", heading):
        return brightspace[1].strip()
    blackboard = re.search(rf"\[([^\[]*?)[:\uff1a]\D*({_NUMBER})[^\[]*\]\s*\|", heading)
    if not blackboard:
        return ""
    label, points = blackboard[1], blackboard[2].strip()
    if not _THOUSANDS_OR_DECIMALS.fullmatch(points):
        return points
    # Blackboard groups thousands as its language does, and never ends decimals in a zero.
    is_english = label == "Total Pts"
    if points.endswith("0") or (is_english and "," in points):
        return re.sub(r"\D", "", points)
    return points + "0" if is_english else points  # A fourth decimal leaves no doubt.


def _points(text: str, heading: str, name: str) -> Fraction | None:
    if not text:
        return None
    digits = re.sub(r"[' \xa0\u202f]", "", text)
    if _THOUSANDS_OR_DECIMALS.fullmatch(digits):
        raise InputError(
            f'{name}: the points of "{heading}" are "{text}", which can be read two ways. Use two decimals.'
        )
    found = re.fullmatch(r"(\d{1,9}(?:[.,]\d{3}){0,2}?)(?:[.,](\d{1,9}))?", digits)
    points = Fraction(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0")) if found else 0
    if not points:
        raise InputError(f'{name}: "{heading}" has "{text}" as its points, so no grade can be scaled to it.')
    return Fraction(points)
