"""Bring an assignment's folder of results up to date with the course, as `grader class` would from a download."""

import dataclasses
from contextlib import closing
from pathlib import Path

import msgspec

from grader.classroom.batch import ClassRequest, grade_download, on_workers
from grader.classroom.downloads.download import Download
from grader.classroom.folder import ClassFolder
from grader.classroom.marks.file import NAME as MARKS
from grader.classroom.marks.file import MarksFile
from grader.classroom.options import ClassOptions
from grader.course.counting import counted_class
from grader.course.records import Move, Records
from grader.course.settings import NAME, Course, Offering
from grader.course.standing import Standings, now
from grader.course.uploads import grade_stored
from grader.grading.pool import Setup
from grader.model.errors import InputError
from grader.model.storage import digest
from grader.report.progress import Progress


def private_folder(offering: Offering) -> Path:
    """The folder of results, which other users of the machine cannot open."""
    offering.results.mkdir(parents=True, exist_ok=True)
    offering.results.parent.chmod(0o700)
    return offering.results


def publish(course: Course, offering: Offering, last: str, scheduler: str | None) -> tuple[str, list[Move]]:
    """Returns a digest of what was published, and the totals that moved because the assignment or its terms changed.

    If that digest is `last`, nothing is written again.
    """
    records = Records(course.folder)
    standings = Standings(records)
    marks = standings.marks(offering)
    found = counted_class(offering, standings.on(course, offering), records, marks)
    if not found.download.uploads:
        return "", []
    terms = _digest(offering.version, offering.policy, offering.counts, course.late_days)
    tries = [(each.id, each.version, each.faults, each.is_chosen) for each in found.considered]
    enrolled = [upload.enrolled for upload in found.download.uploads]
    content = _digest(
        terms, str(offering.assignment.folder), found.assignment.policy, enrolled, tries, len(marks.changes)
    )
    run = ClassFolder(offering.results).last_run()
    moves: list[Move] = []
    if not (run and run.stage == "published" and content == last):
        setup, request = Setup(found.assignment, must_confine=True), ClassRequest(ClassOptions(), scheduler=scheduler)
        moved = grade_download(found.download, setup, private_folder(offering), request).moved
        if records.setting(f"terms {offering.id}") != terms:
            handed_in_since, at = {each.student for each in found.considered if not each.is_published}, now()
            moves = [Move(at, who.id, old, new) for who, old, new in moved if who.id not in handed_in_since]
    records.note_published(offering.id, found.considered, {each.in_download[0] for each in enrolled}, moves)
    records.keep_setting(f"terms {offering.id}", terms)
    return content, moves


def _digest(*parts: object) -> str:
    return digest([msgspec.json.encode(parts)])


def read_class(
    course: Course,
    offering: Offering,
    out: Path,
    request: ClassRequest,
    setup: Setup,
    progress: Progress,
) -> tuple[Download, Setup]:
    """For `grader class`, with or without a server running. It first grades the tries that could count."""
    is_own_folder = out.resolve() == offering.results
    if is_own_folder and request.options.applied_to(offering.assignment).policy != offering.policy:
        raise InputError(f"The server tells students the policy in {course.folder / NAME}. Change it there.")
    records = Records(course.folder)
    standings = Standings(records)
    waiting = [
        (standing.enrolled.student, each)
        for standing in standings.on(course, offering)
        for each in standing.candidates
        if each.version != offering.version or each.faults
    ]
    jobs = ((student, records.upload(each.id), each.id) for student, each in waiting)
    with (
        progress("Grading tries", len(waiting)) as advance,
        closing(on_workers(grade_stored, jobs, setup, request)) as done,
    ):
        for job, result in done:
            if result is None:
                raise InputError(f"The process that was grading a try of {job[0].name} died, twice.")
            records.keep_result(job[2], offering.version, result)
            advance()
    found = counted_class(offering, standings.on(course, offering), records, standings.marks(offering))
    if not found.download.uploads:
        raise InputError(f"Nobody in {course.folder} has handed in {offering.id} yet.")
    if is_own_folder:
        private_folder(offering)
    elif (offering.results / MARKS).is_file():  # Results that are written elsewhere need the marks too.
        MarksFile(ClassFolder(out).path, offering.id).merge([offering.results / MARKS])
    return found.download, dataclasses.replace(setup, assignment=found.assignment)
