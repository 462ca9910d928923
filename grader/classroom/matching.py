"""Find each student's row in a gradebook export, by id alone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from grader.classroom.exports import Export, bare_id
from grader.classroom.grid import Table
from grader.model.classroom import Enrolled
from grader.model.errors import InputError
from grader.model.result import Person


def ids_from_roster(roster: Table, students: Sequence[Enrolled], name: str) -> dict[str, list[str]]:
    """For each student, the other cells of their row. The column that holds most of the download's ids is the key."""
    known = {enrolled.student.id.casefold(): enrolled.student.id for enrolled in students}
    shortened = Counter(map(_without_zeros, known))
    known |= {_without_zeros(id_): student for id_, student in known.items() if shortened[_without_zeros(id_)] == 1}
    rows = [list(map(bare_id, roster.values(row))) for row in range(len(roster.rows))]
    hits = Counter(column for row in rows for column, cell in enumerate(row) if cell.casefold() in known)
    if not hits:
        raise InputError(f"No column of {name} holds the download's ids, such as {students[0].student.id}.")
    key = hits.most_common(1)[0][0]
    keyed = [row for row in rows if len(row) > key and row[key].casefold() in known]
    return {known[row[key].casefold()]: row[:key] + row[key + 1 :] for row in keyed}


def _without_zeros(id_: str) -> str:
    """What is left of an id once a spreadsheet has taken it for a number."""
    return (id_.lstrip("0") or id_) if id_.isdecimal() else id_


class _Index:
    """The rows of an export, by the ids in them."""

    def __init__(self, export: Export) -> None:
        self._exact: dict[str, set[int]] = {}
        self._shortened: dict[str, set[int]] = {}
        # A platform's own numbers never had zeros in front, so student number 0011 is not its user 11.
        first_padded = 1 if export.platform in ("Canvas", "Moodle") else 0
        for row, ids in export.ids.items():
            for known in filter(None, ids):
                self._exact.setdefault(known.casefold(), set()).add(row)
            for known in filter(str.isdecimal, ids[first_padded:]):
                self._shortened.setdefault(_without_zeros(known), set()).add(row)

    def rows(self, id_: str) -> set[int]:
        return self._exact.get(id_.casefold()) or self._shortened.get(_without_zeros(id_), set())


def _joining_cells(roster: dict[str, list[str]], index: _Index) -> dict[str, list[str]]:
    """Only the columns that reach the most rows. Another may hold a tutor's login, or points that look like an id."""
    cells = {(column, cell.casefold()) for row in roster.values() for column, cell in enumerate(row)}
    reach = Counter(column for column, cell in cells if index.rows(cell))
    best = {column for column, count in reach.items() if count == max(reach.values())}
    return {student: [cell for column, cell in enumerate(row) if column in best] for student, row in roster.items()}


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))))


def _are_participants(export: Export, students: Sequence[Person]) -> bool:
    """Moodle gives a team its group's number, which can equal a participant's. A download has one kind only."""
    rows = {ids[0]: row for row, ids in export.ids.items()}
    pairs = [(_words(student.name), rows[student.id]) for student in students if student.id in rows]
    # Under blind marking, the name is the word before the number in the first column.
    agree = sum(
        any(
            other and (words <= other or other <= words)
            for other in map(_words, (export.names[row], export.table.cell(row, 0)))
        )
        for words, row in pairs
    )
    too_many_for_teams = 2 * len(pairs) > len(rows) and not any(export.names.values())
    return 2 * agree >= len(pairs) or too_many_for_teams


def matching_rows(
    export: Export, layout: str, students: Sequence[Enrolled], roster: dict[str, list[str]]
) -> list[set[int]]:
    """For each student, the rows that their ids lead to."""
    index = _Index(export)
    roster = _joining_cells(roster, index)
    # These platforms number students for themselves, and such a number may by chance be another's elsewhere.
    internal = layout in ("Canvas", "Moodle", "Brightspace")
    same_ids = layout == export.platform != "Brightspace" and (
        layout != "Moodle" or _are_participants(export, [enrolled.student for enrolled in students])
    )

    def rows_of(enrolled: Enrolled) -> set[int]:
        own_id = enrolled.student.id.casefold()
        own = {row for row in index.rows(own_id) if same_ids and export.ids[row][0].casefold() == own_id}
        ids = [*enrolled.other_ids, *roster.get(enrolled.student.id, []), *([] if internal else [own_id])]
        return own or {row for known in ids for row in index.rows(known)}

    return list(map(rows_of, students))
