"""`grader cases --against`: use a class's uploads as mutants, and add the inputs that show passing ones to be wrong."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from math import ceil

from grader.assignment.cases import Case, inputs_of
from grader.assignment.load import load_assignment
from grader.authoring.cases.rehearsal import rehearse
from grader.authoring.cases.update import CasesOptions, update_cases
from grader.authoring.search.challenger import Challenger, challenging
from grader.classroom.batch import Job, grade_job, read_upload_of
from grader.classroom.downloads.download import Download
from grader.grading.connecting import Ungradable
from grader.grading.examiner import sparing_the_verdict
from grader.grading.grader import Grader
from grader.grading.judge.plan import Plan
from grader.grading.pool import Setup, in_parallel
from grader.model.classroom import Strengthening
from grader.model.errors import InputError
from grader.model.result import Result
from grader.model.submission import Submission
from grader.report.progress import Progress
from grader.sandbox.protocol.codec import compact

MOST_IN_A_JOB = 8
"""A process must first learn what the solution is like, so it searches several uploads in one go."""
Found = dict[str, list[Case]]
"""By the name of a check: inputs that one upload fails, the smallest first."""


def strengthen(download: Download, setup: Setup, seed: int, progress: Progress) -> Strengthening:
    """Add to the assignment's cases, which must be up to date. No folder of results is touched."""
    plan = Plan(setup.assignment, setup.cache)
    if not any(check.compares and check.cases > 1 for check in plan.checks):
        raise InputError(
            "--against needs a check that compares with the solution on inputs that are drawn, and there is none."
            " To try new inputs on one upload, use grader grade --fresh."
        )
    read = ((upload.enrolled.student, read_upload_of(upload)) for upload in download.uploads)
    jobs = [(student, submission) for student, submission in read if isinstance(submission, Submission)]
    before = _graded(jobs, setup, progress)
    passed = {job[1].digest: (job[1], _passed_checks(before[job[0].id], plan)) for job in jobs if job[0].id in before}
    passing = [passed[key] for key in sorted(passed) if passed[key][1]]
    found = list(_searched(passing, setup, seed, progress))
    report = Strengthening(len(download.uploads), len(passing), unsearched=found.count(None))
    if not (inputs := _fewest([each for each in found if each])):
        return report
    folder = setup.assignment.folder
    update_cases(setup.assignment, CasesOptions(seed, portable=setup.portable, found=inputs), progress)
    rehearsal = rehearse(load_assignment(folder), setup.portable)
    setup = replace(setup, assignment=load_assignment(folder))
    counts = {check.name: check.cases for check in plan.checks}
    added = {check.name: check.cases - counts[check.name] for check in Plan(setup.assignment, setup.cache).checks}
    report = replace(report, added={name: count for name, count in added.items() if count > 0}, rehearsal=rehearsal)
    if rehearsal.failing:
        return report
    after = _graded([job for job in jobs if job[0].id in before and before[job[0].id].total], setup, progress)
    pairs = [(before[student.id], after[student.id]) for student, _ in jobs if student.id in after]
    return replace(report, moved=[(old, new) for old, new in pairs if old.total != new.total])


def _graded(jobs: Sequence[Job], setup: Setup, progress: Progress) -> dict[str, Result]:
    results = {}
    with progress("Grading", len(jobs)) as advance, closing(in_parallel(grade_job, jobs, setup)) as outcomes:
        for (student, _), result in outcomes:
            advance()
            if result:
                results[student.id] = result
    return results


def _passed_checks(result: Result, plan: Plan) -> set[str]:
    items = {item.id for item in result.items if item.status == "passed"}
    return {check.name for check in plan.checks if check.compares and check.item in items}


def _searched(
    passing: Sequence[tuple[Submission, set[str]]], setup: Setup, seed: int, progress: Progress
) -> Iterator[Found | None]:
    """For each upload. None if its search broke off."""
    size = min(ceil(len(passing) / 2), MOST_IN_A_JOB) or 1
    jobs = [passing[start : start + size] for start in range(0, len(passing), size)]
    task = partial(_search, seed=seed)
    with progress("Searching", len(jobs)) as advance, closing(in_parallel(task, jobs, setup)) as outcomes:
        for job, found in outcomes:
            advance()
            yield from found or [None] * len(job)


def _search(grader: Grader, uploads: Sequence[tuple[Submission, set[str]]], seed: int) -> list[Found | None]:
    found: list[Found | None] = [None] * len(uploads)
    with challenging(grader, seed) as challenger:
        for at, (submission, passed) in enumerate(uploads):
            checks = [check for check in challenger.checks if check.name in passed]
            own = Challenger(grader, challenger.solution, challenger.gatherer, checks)
            with sparing_the_verdict(), suppress(Ungradable):  # One odd program must not end the others' search.
                found[at] = {name: list(map(inputs_of, cases)) for name, cases in own.failing_cases(submission).items()}
    return found


def _fewest(found: Sequence[Found]) -> Found:
    """Enough of the inputs to show each fault. One that many uploads fail comes first, and then the smallest."""
    chosen: Found = {}
    for name in sorted({name for each in found for name in each}):
        faults = [{compact(case): case for case in each[name]} for each in found if each.get(name)]
        while faults:
            inputs = {text: case for fault in faults for text, case in fault.items()}
            best = min(inputs, key=lambda text: (-sum(text in fault for fault in faults), len(text), text))
            chosen.setdefault(name, []).append(inputs[best])
            faults = [fault for fault in faults if best not in fault]
    return chosen
