"""The branch coverage of the graded Python reference under the saved cases, as coverage.py counts it."""

import json
import tempfile
from pathlib import Path

import coverage

from grader.assignment.variants import reference_files
from grader.grading.grader import Grader
from grader.grading.uploads.upload import submission_of
from grader.model.submission import SourceFile


def branch_coverage(grader: Grader, language: str, graded: dict[SourceFile, set[int]]) -> tuple[float, list[str]]:
    """The percentage of the graded statements and branches that ran, and those that did not."""
    submission = submission_of(reference_files(grader.assignment, language))
    with grader.connected(submission, coverage="branches") as (runner, selection):
        examiner = grader.examiner(runner, selection)
        for check in examiner.checks:
            if check.is_of_the_code:
                examiner.status(check)
    ran, missed = 0, []
    with tempfile.TemporaryDirectory(prefix="propgrade-") as folder:
        copy, report = Path(folder).resolve() / "reference.py", Path(folder) / "report.json"
        for file, lines in graded.items():
            copy.write_text(file.text, "utf-8")
            measure = coverage.Coverage(data_file=None, config_file=False, branch=True)
            arcs = {(start, end) for path, start, end in examiner.reached if path == file.path}
            measure.get_data().add_arcs({str(copy): arcs | {(-1, -1)}})
            measure.json_report([str(copy)], outfile=str(report))
            (found,) = json.loads(report.read_text())["files"].values()
            ran += len(lines.intersection(found["executed_lines"]))
            ran += sum(start in lines for start, _ in found["executed_branches"])
            missed += [f"{file.path}, line {line}" for line in found["missing_lines"] if line in lines]
            missed += [
                f"{file.path}, from line {start} to {f'line {end}' if end > 0 else 'the end of the method'}"
                for start, end in found["missing_branches"]
                if start in lines
            ]
    return (1000 * ran // (ran + len(missed)) / 10 if missed else 100.0), missed
