"""Fill one column of a platform's export. Students are matched by id, and no other cell is touched."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from grader.classroom.exports import Export
from grader.classroom.tables import Table
from grader.model.classroom import Enrolled
from grader.model.errors import InputError
from grader.model.result import Result, exact

_KEPT = {"EX", "N/A"}


def ids_from_roster(roster: Table, students: Sequence[Enrolled], name: str) -> dict[str, list[str]]:
    """For each student, the other cells of their row. The column that holds most of the download's ids is the key."""
    known = {enrolled.student.id.casefold(): enrolled.student.id for enrolled in students}
    rows = [[cell.removeprefix("#") for cell in roster.values(row)] for row in range(len(roster.rows))]
    hits = Counter(column for row in rows for column, cell in enumerate(row) if cell.casefold() in known)
    if not hits:
        raise InputError(f"No column of {name} holds the download's ids, such as {students[0].student.id}.")
    key = hits.most_common(1)[0][0]
    keyed = [row for row in rows if len(row) > key and row[key].casefold() in known]
    return {known[row[key].casefold()]: row[:key] + row[key + 1 :] for row in keyed}


def _rows_of(
    export: Export, layout: str, enrolled: Enrolled, roster: list[str], index: dict[str, set[int]]
) -> set[int]:
    # These platforms number students for themselves, and such a number may by chance be another's elsewhere.
    internal = layout in ("Canvas", "Moodle", "Brightspace")
    ids = [*enrolled.other_ids, *roster, *([] if internal else [enrolled.student.id])]
    rows = {row for known in ids if known for row in index.get(known.casefold(), ())}
    if layout == export.platform != "Brightspace":
        own_id = enrolled.student.id.casefold()
        own = {row for row in index.get(own_id, ()) if export.ids[row][0].casefold() == own_id}
        # Moodle gives a team its group's number, which can equal some participant's.
        words = set(re.findall(r"\w+", enrolled.student.name.casefold()))
        is_blind = words == {"participant"}
        strangers = {
            row
            for row in own
            if export.names[row] and words.isdisjoint(re.findall(r"\w+", export.names[row].casefold()))
        }
        rows = (own - strangers if layout == "Moodle" and not is_blind else own) or rows
    return rows


def fill(
    export: Export, layout: str, students: Sequence[tuple[Enrolled, Result]], roster: dict[str, list[str]]
) -> list[str]:
    """Write the totals into the export's table, and say what the instructor should know."""
    index: dict[str, set[int]] = {}
    for row, ids in export.ids.items():
        for known in ids:
            index.setdefault(known.casefold(), set()).add(row)
    matches = [
        _rows_of(export, layout, enrolled, roster.get(enrolled.student.id, []), index) for enrolled, _ in students
    ]
    claims = Counter(row for rows in matches for row in rows)
    lists: dict[str, list[str]] = {}
    for (enrolled, result), rows in zip(students, matches, strict=True):
        who = f"{enrolled.student.name} ({enrolled.student.id})"
        if not rows:
            advice = " (the two use different ids; join them with --roster)" if not claims else ""
            lists.setdefault(f"Not in the gradebook{advice}", []).append(who)
        elif len({export.ids[row][0] for row in rows}) > 1 or any(claims[row] > 1 for row in rows):
            lists.setdefault("Left as they were, because the id fits more than one student", []).append(who)
        elif result.undecided:
            lists.setdefault("Left as they were, because an item is undecided", []).append(who)
        else:
            for remark in filter(None, {_write(export, row, result) for row in rows}):
                lists.setdefault(remark, []).append(who)
    for row in export.ids.keys() - claims.keys():
        who = f"{export.names[row]} ({next(filter(None, export.ids[row]))})".strip()
        lists.setdefault("In the gradebook with no upload, and left as they were", []).append(who)
    remarks = [f"{heading}: {'; '.join(sorted(people))}." for heading, people in sorted(lists.items())]
    unscaled = None in export.points.values()
    return remarks + ["The export does not give the column's points, so the totals were not scaled."] * unscaled


def _write(export: Export, row: int, result: Result) -> str | None:
    table, most = export.table, export.points[row]
    if table.cell(row, export.column).upper() in _KEPT:
        return "Left as they were, because the gradebook excuses them"
    grade = exact(result.total) * (most / exact(result.max_score) if most and result.max_score else 1)
    remark = None
    if most and grade > most and export.platform == "Moodle":
        grade, remark = most, "Capped at the maximum, because Moodle skips a higher grade"
    elif most and grade > most and export.platform == "Brightspace":
        remark = "Above the maximum, which Brightspace caps unless the item can exceed it"
    hundredths = int(grade * 100 + Fraction(1, 2))
    text = f"{hundredths // 100}{export.decimal_mark}{hundredths % 100:02}"
    quoted = table.delimiter in text or all(cell.strip().startswith('"') for cell in table.rows[0])
    cells = table.rows[row]
    cells += [""] * (export.column + 1 - len(cells))
    cells[export.column] = f'"{text}"' if quoted else text
    return remark
