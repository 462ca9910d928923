"""Fill one column of a platform's export. No other cell is touched."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from grader.classroom.exports import Export
from grader.classroom.matching import matching_rows
from grader.model.classroom import Enrolled
from grader.model.result import Result, exact

_KEPT = {"EX", "N/A"}


def fill(
    export: Export, layout: str, students: Sequence[tuple[Enrolled, Result]], roster: dict[str, list[str]]
) -> list[str]:
    """Write the totals into the export's table, and say what the instructor should know."""
    matches = matching_rows(export, layout, [enrolled for enrolled, _ in students], roster)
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
    if (
        "Grade can be changed" in (headings := table.values(0))
        and table.cell(row, headings.index("Grade can be changed")) == "No"
    ):
        return "Left as they were, because Moodle has locked the grade"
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
