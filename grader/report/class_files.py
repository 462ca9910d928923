"""A class's results for other programs: `grades.csv` and `class.json`. docs/reference/formats.md describes both."""

import csv
import io

import msgspec

from grader.model.classroom import ClassReport
from grader.model.result import exact, number
from grader.report.text import inert

FORMAT = 1
"""Of `class.json`."""


def spreadsheet_text(cell: str) -> str:
    """A leading apostrophe makes a spreadsheet show what it would otherwise run."""
    cell = " ".join(inert(cell).split())
    return "'" + cell if cell.startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")) else cell


def grades_csv(report: ClassReport) -> str:
    """A row for each student. What is undecided is left empty, and the byte-order mark is for Excel."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    own = ["id", "name", "total", "score", "extra_credit", "penalty", "undecided"]
    items = [f"item {item.id}" if item.id in own else item.id for item in report.rows[0].result.items]
    text.write("\ufeff" + ",".join(own + items) + "\r\n")
    for result in (row.result for row in report.rows):
        penalty = number(sum((exact(penalty.points) for penalty in result.penalties), exact(0)))
        sums = ["" if result.undecided else value for value in (result.total, result.score, result.extra_credit)]
        doubted = {*result.disputed, *result.older_marks}
        doubted |= {item.id for item in result.items if item.override and item.override.older_max_points}
        waiting = {item.id for item in result.items if item.undecided or item.id in doubted}
        undecided = max(len(waiting), 1) if result.undecided else 0
        earned = ["" if item.id in waiting else item.points for item in result.items]
        who = map(spreadsheet_text, (result.student.id, result.student.name))
        writer.writerow([*who, *sums, penalty, undecided, *earned])
    return text.getvalue()


def class_json(report: ClassReport, assignment: str) -> bytes:
    document = {"format": FORMAT, "class_of": assignment, "groups": report.groups, "identical": report.identical}
    document["questions"] = [question for question in report.questions if question.answer is None]
    document["answered"] = [question for question in report.questions if question.answer]
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
