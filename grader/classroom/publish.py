"""Apply the instructor's say to graded results, and write everything that people read."""

from pathlib import Path

import msgspec

from grader.classroom.exports import recognise
from grader.classroom.folder import ClassFolder, ClassRun, file_names
from grader.classroom.gradebook import fill
from grader.classroom.lateness import late_penalty
from grader.classroom.matching import ids_from_roster
from grader.classroom.overrides import OverrideEntry, overridden, read_overrides
from grader.classroom.tables import read_table
from grader.judge.score import with_penalties
from grader.model.classroom import ClassReport, Enrolled, Row
from grader.model.hidden import for_student
from grader.model.result import Result
from grader.report.dashboard import dashboard_page
from grader.report.grades import grades_csv
from grader.report.html import student_page
from grader.report.text import total_text
from grader.storage import digest, write_atomically


class Publisher:
    """Making one reads all of the instructor's files, so that a mistake in them is told before any grading."""

    def __init__(self, folder: ClassFolder, run: ClassRun) -> None:
        self._folder, self._run = folder, run
        self._enrolled = {enrolled.student.id: enrolled for enrolled in run.students}
        self._names = file_names(list(self._enrolled))
        self.load_overrides()
        self._export = (
            recognise(read_table(Path(run.gradebook)), run.column or "", run.gradebook) if run.gradebook else None
        )
        self._roster = ids_from_roster(read_table(Path(run.roster)), run.students, run.roster) if run.roster else {}
        self._results: dict[str, Result] = {}
        self._assumed: set[str] = set()

    def load_overrides(self) -> None:
        self._overrides = read_overrides(self._folder.overrides_path(self._run), self._run.items)

    def add(self, graded: Result) -> None:
        result = self._adjusted(graded, self._enrolled[graded.student.id])
        name = self._names[result.student.id]
        path, report, text = self._folder.result_path(name), self._folder.report_path(name), result.to_json().encode()
        before = path.read_bytes() if path.is_file() else b""
        whole = report.is_file() and report.read_bytes().rstrip().endswith(b"</html>")
        if before != text or not whole or any(item.hidden for item in result.items):
            write_atomically(report, student_page(result if self._run.reveal_hidden else for_student(result)))
            write_atomically(path, text)  # Last, so that a current result implies a current report.
        self._results[result.student.id] = msgspec.structs.replace(result, sources=())

    def _adjusted(self, graded: Result, enrolled: Enrolled) -> Result:
        entries = [self._dated(entry, graded) for entry in self._overrides if entry.key[0] == enrolled.student.id]
        penalties, assumed = late_penalty(enrolled, self._run.policy)
        self._assumed.add(assumed)
        result = msgspec.structs.replace(
            overridden(graded, entries),
            student=enrolled.student,
            submitted=enrolled.submitted and enrolled.submitted.isoformat(" ", "seconds"),
            notes=(*enrolled.notes, *graded.notes),
        )
        return with_penalties(result, self._run.policy, *penalties)

    def _dated(self, entry: OverrideEntry, graded: Result) -> OverrideEntry:
        seen = self._run.first_seen.setdefault(digest([msgspec.json.encode(entry)]), graded.digests.submission)
        return entry if entry.submission else msgspec.structs.replace(entry, submission=seen)

    def finish(self, graded: int) -> ClassReport:
        run, out = self._run, self._folder.path
        rows = tuple(Row(self._results[student], self._names[student]) for student in self._enrolled)
        remarks = [*sorted(filter(None, self._assumed)), *self._loose_ends()]
        gradebook = run.gradebook and f"gradebook{Path(run.gradebook).suffix}"
        if self._export and gradebook:
            students = [(enrolled, self._results[enrolled.student.id]) for enrolled in run.students]
            remarks += fill(self._export, run.layout, students, self._roster)
            write_atomically(out / gradebook, self._export.table.to_bytes())
        elif stale := next(out.glob("gradebook.*"), None):
            remarks.append(f"{stale.name} is from an earlier run. Give --gradebook again to bring it up to date.")
        totals = {student: total_text(self._results[student]) for student in self._enrolled}
        moved = tuple(
            (self._enrolled[student].student, run.totals[student], total)
            for student, total in totals.items()
            if run.totals.get(student, total) != total
        )
        report = ClassReport(run.title, run.layout, rows, tuple(run.strays), tuple(remarks), moved, graded, gradebook)
        write_atomically(out / "grades.csv", grades_csv(report))
        write_atomically(out / "index.html", dashboard_page(report))
        self._folder.keep_run(msgspec.structs.replace(run, totals=totals))
        return report

    def _loose_ends(self) -> list[str]:
        run = self._run
        known = {i.casefold() for enrolled in run.students for i in (enrolled.student.id, *enrolled.other_ids)}
        unused_overrides = {entry.key[0] for entry in self._overrides} - self._enrolled.keys()
        unused_extensions = {student for student in run.policy.extensions if student.casefold() not in known}
        kept = {path.stem for path in self._folder.path.glob("results/*.json")} - set(self._names.values())
        lists = {
            "Overrides for students who are not in the download": unused_overrides,
            "Extensions for students who are not in the download": unused_extensions,
            "Results of an earlier download, kept but not counted here": kept,
        }
        return [f"{heading}: {', '.join(sorted(ids))}." for heading, ids in lists.items() if ids]
