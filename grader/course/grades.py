"""The grades of a course, as its folders of results have them: with lateness, marks and comments."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from grader.classroom.folder import ClassFolder, file_names
from grader.course.settings import Course
from grader.course.standing import Standing
from grader.model.errors import InputError
from grader.model.result import Number, Result, exact, number
from grader.model.storage import stamp
from grader.report.class_files import spreadsheet_text
from grader.report.summary import holding_back


class Grade(NamedTuple):
    """One student's, for one assignment."""

    total: Number
    out_of: Number
    waits_for: tuple[str, ...]
    """Why it is not final yet."""


_NOT_YET = Grade(0, 0, ("Being graded",))


def report_name(standing: Standing) -> str:
    """Of the student's files in the folder of results. No other id bears on it, since a roster's differ in any case."""
    student = standing.enrolled.student.id
    return file_names([student])[student]


def _path(standing: Standing) -> Path:
    return ClassFolder(standing.offering.results).result_path(report_name(standing))


def _is_published(standing: Standing) -> bool:
    return bool(standing.tries) and all(each.is_published for each in standing.tries)


def published_result(standing: Standing) -> Result | None:
    """The whole result of the try that counts. None while the folder lacks one of the student's tries."""
    try:
        return Result.from_json(_path(standing).read_bytes()) if _is_published(standing) else None
    except (OSError, InputError):  # The next publishing writes it again.
        return None


class Grades:
    """Remembers each grade until its file changes, since a table of a whole course would read thousands of results."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[object, Grade]] = {}

    def of(self, standing: Standing) -> Grade | None:
        """None if nothing was handed in."""
        if not _is_published(standing):
            return _NOT_YET if standing.tries else None
        path = _path(standing)
        now, known = stamp(path), self._known.get(path)
        if known is None or known[0] != now:
            result = published_result(standing)
            grade = Grade(result.total, result.max_score, tuple(holding_back(result))) if result else _NOT_YET
            known = self._known[path] = now, grade
        return known[1]


def sum_of(grades: Mapping[str, Grade | None]) -> Number | None:
    """None while one of them is not final."""
    given = [grade for grade in grades.values() if grade]
    return None if any(grade.waits_for for grade in given) else number(sum((exact(g.total) for g in given), exact(0)))


def grades_csv(course: Course, grades: Mapping[str, Mapping[str, Grade | None]], late_days: Mapping[str, int]) -> str:
    """A cell is empty if nothing was handed in, and says so if it waits. The byte-order mark is for Excel."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    own = ["id", "name", "total", "late_days_left"]
    columns = [f"assignment {each}" if each in own else each for each in course.offerings]
    text.write("\ufeff" + ",".join([*own[:2], *columns, *own[2:]]) + "\r\n")
    for student, row in grades.items():
        who = map(spreadsheet_text, (student, course.students[student].student.name))
        cells = ["" if grade is None else "waiting" if grade.waits_for else grade.total for grade in row.values()]
        total = sum_of(row)
        writer.writerow([*who, *cells, "waiting" if total is None else total, late_days[student]])
    return text.getvalue()
