"""Turn a course's tries at one assignment into a class's download: for each student, the try that counts."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC

from msgspec.structs import replace

from grader.classroom.downloads.download import Download, Upload
from grader.classroom.folder import ClassFolder
from grader.classroom.marks.history import Marks
from grader.classroom.questions.rulings import Rulings
from grader.course.records import Records, Try
from grader.course.settings import Offering
from grader.course.standing import Standing, as_text
from grader.course.uploads import entries_of
from grader.grading.judge.blank import digests
from grader.grading.judge.score import with_penalties
from grader.grading.uploads.entries import Entry
from grader.model.result import Note, Result
from grader.model.spec import Assignment
from grader.report.text import counted

LAYOUT = "a course"


@dataclass(frozen=True)
class Counted:
    """The class that a course's tries make."""

    download: Download
    assignment: Assignment
    """Its policy has each student's late days as an extension."""
    considered: list[Try]
    """Every try that was taken into account."""


def counted_class(offering: Offering, standings: Sequence[Standing], records: Records, marks: Marks) -> Counted:
    """Tries that have not been graded yet are passed over."""
    uploads, considered, extensions = [], [], dict(offering.policy.extensions)
    ruled = _rulings(offering, marks)
    listing = functools.lru_cache(maxsize=1)(lambda try_id: entries_of(records.upload(try_id)))
    for whole in standings:
        graded = [each for each in whole.tries if each.version]
        standing = dataclasses.replace(whole, tries=graded)
        if not graded:
            continue
        best, result = _best(standing, records, ruled)
        notes = [Note("attempts", _which(standing, best))] if len(whole.tries) > 1 else []
        if standing.late_days and (due := standing.due_after(standing.late_days)):
            extensions[best.student] = as_text(due)
            notes.append(Note("late-days", f"This assignment used {counted(standing.late_days, 'late day')}."))
        arrived = best.arrived.astimezone(offering.due.tzinfo if offering.due else UTC)
        enrolled = replace(standing.enrolled, submitted=arrived, notes=tuple(notes), in_download=(best.id,))
        uploads.append(Upload(enrolled, _lazy_entries(best, listing), graded=result))
        is_settled = all(each.version for each in whole.candidates)
        considered += whole.tries if is_settled else graded
    uploads.sort(key=lambda upload: upload.enrolled.student.id)
    assignment = replace(offering.assignment, policy=replace(offering.policy, extensions=extensions))
    return Counted(Download(LAYOUT, uploads, []), assignment, considered)


def _which(standing: Standing, best: Try) -> str:
    why = "the instructor's choice" if best.is_chosen else f"the {standing.offering.counts} one"
    return f"Try {standing.number(best)} counts, as {why}."


def _best(standing: Standing, records: Records, ruled: Callable[[Result], Result]) -> tuple[Try, Result]:
    """By the total that is sure, after lateness. Of equals, the one that a person could still raise, then the later."""

    def rank(pair: tuple[Try, Result]) -> tuple[float, float]:
        result = with_penalties(ruled(pair[1]), standing.offering.policy, *standing.penalties(pair[0].arrived))
        return result.total, open_points(result)

    results = ((each, records.result(each.id)) for each in reversed(standing.candidates))
    return max(((each, result) for each, result in results if result), key=rank)


def open_points(result: Result) -> float:
    """What the items are worth that the checks left to a person. An upload that could not be read has none."""
    return 0 if result.problem else sum(item.max_points for item in result.items if item.undecided and not item.manual)


def _rulings(offering: Offering, marks: Marks) -> Callable[[Result], Result]:
    """Leaves out the inputs that were ruled unfair, which must not decide between two tries either."""
    folder = ClassFolder(offering.results)
    run = folder.last_run() if offering.counts == "best" else None
    sample = folder.graded(run.students[0].student.id) if run and run.stage != "grading" else None
    current = digests(offering.assignment, "")

    def fits(result: Result) -> bool:
        return replace(result.digests, submission="") == current

    if not (run and sample and fits(sample)):
        return lambda result: result
    rulings = Rulings(run.inquiry, run.items, marks)
    return lambda result: rulings.applied(result) if fits(result) else result


def _lazy_entries(own: Try, listing: Callable[[str], list[Entry]]) -> list[Entry]:
    """So that the uploads of a whole class are never in memory at once."""

    def read(index: int) -> bytes:
        return listing(own.id)[index].read()

    entries = enumerate(listing(own.id))
    return [dataclasses.replace(entry, read=functools.partial(read, index)) for index, entry in entries]
