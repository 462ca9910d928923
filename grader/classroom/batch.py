"""Grade everything in a download that has changed since the last run."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.classroom.alarms import looks_like_the_wrong_assignment
from grader.classroom.copying import given_code
from grader.classroom.downloads.download import Download, Upload
from grader.classroom.downloads.teams import teammates
from grader.classroom.folder import ClassFolder, ClassRun
from grader.classroom.marks.choices import narrowed, noted
from grader.classroom.marks.facts import Choice, Ruling
from grader.classroom.marks.file import MarksFile
from grader.classroom.marks.history import Marks
from grader.classroom.options import ClassOptions, combined, without
from grader.classroom.publish import Publisher
from grader.classroom.questions.asking import raised_questions
from grader.classroom.questions.inputs import SavedInputs
from grader.classroom.questions.record import Inquiry, RaisedQuestion
from grader.classroom.questions.retelling import other_failures
from grader.classroom.upgrade import open_folder
from grader.classroom.uploads import keep_original, original_entries, read_whole, refused_digest
from grader.grading.examiner import sparing_the_verdict
from grader.grading.grader import Grader
from grader.grading.judge.blank import blank_result, digests
from grader.grading.judge.plan import Plan
from grader.grading.lint.verdict import needs_linting_again
from grader.grading.pool import Setup, in_parallel
from grader.languages import lack
from grader.model.classroom import ClassReport
from grader.model.errors import GraderError, InputError, UploadRefused
from grader.model.result import Note, Person, Result
from grader.model.spec import Policy
from grader.model.submission import Submission

Job = tuple[Person, Submission]
AnyJob = TypeVar("AnyJob")


@dataclass(frozen=True)
class ClassRequest:
    """What one command asks of a run."""

    options: ClassOptions
    forget: Sequence[str] = ()
    jobs: int | None = None
    scheduler: str | None = None


def grade_job(
    grader: Grader, job: Job, fixes: bool | None = None, on_item: Callable[[object], None] = lambda item: None
) -> Result:
    """Whatever goes wrong is this student's row, never the end of the run."""
    student, submission = job
    try:
        return grader.grade(submission, student, fixes=fixes, on_item=on_item)
    except Exception as error:
        known = isinstance(error, InputError | GraderError)
        text = str(error) if known else f"The grader broke. {type(error).__name__}: {error}"
        return blank_result(grader.plan, submission.digest, student, "error", Note("grader-error", text))


def grade_download(
    download: Download,
    setup: Setup,
    out: Path,
    request: ClassRequest,
    on_result: Callable[[], None] = lambda: None,
    on_wait: Callable[[], None] = lambda: None,
) -> ClassReport:
    """Grade the class, and only then publish it. `setup` has the assignment as its own files state it."""
    folder, stated = open_folder(out, on_wait), setup.assignment
    with folder.locked(on_wait):
        last = folder.last_run()
        if last and last.assignment != stated.id:
            last = _make_way(folder, last, stated.id)
        remembered = without(last.options if last else ClassOptions(), request.forget)
        options, notices = combined(
            remembered, request.options, (last and last.stated_policy) or Policy(), stated.policy
        )
        _check_files(options, request.options, out)
        setup = replace(setup, assignment=options.applied_to(stated), coverage="lines" if options.unreached else "")
        plan = Plan(setup.assignment, setup.cache)  # A fault in the checks is told once, not once for each student.
        run = _new_run(download, setup, options, stated.policy, last)
        publisher = Publisher(folder, run)
        folder.keep_run(run)
        folder.keep_copies(run)
        request = replace(request, options=options)
        count = _grade_changed(download, folder, setup, plan, request, publisher.marks_file.marks, on_result)
        run.stage = "graded"
        graded = folder.graded_class(run)
        publisher.marks_file.refresh()
        run.inquiry = _inquiry(folder, run, graded, plan, setup, request, publisher.marks_file.marks)
        folder.keep_run(run)
        folder.note_new_grades()
        publisher.enter_overrides(graded)
        report = publisher.publish(graded)
        return msgspec.structs.replace(report, graded=count, notices=(*notices, *report.notices))


def _grade_changed(
    download: Download,
    folder: ClassFolder,
    setup: Setup,
    plan: Plan,
    request: ClassRequest,
    marks: Marks,
    on_result: Callable[[], None],
) -> int:
    """Keep a result for every upload. Returns how many had to be graded."""
    on_choices: dict[str, Note | None] = {}

    def done(found: Result, new: bool = True) -> None:
        result = noted(found, on_choices.get(found.student.id))
        if new or result != found:
            folder.keep_graded(result)
        on_result()

    def changed() -> Iterator[Job]:
        for upload in download.uploads:
            student, submission = upload.enrolled.student, read_upload_of(upload)
            keep_original(folder.original_path(student.id), upload.entries)
            if isinstance(submission, Submission):
                submission, on_choices[student.id] = narrowed(submission, marks.get(Choice, student.id))
            if isinstance(submission, Note):
                done(blank_result(plan, refused_digest(upload.entries), student, "review", submission))
            elif (old := folder.graded(student.id)) and _still_holds(old, setup, submission, request.options.fixes):
                done(old, new=False)
            elif upload.graded and _still_holds(upload.graded, setup, submission, request.options.fixes):
                done(upload.graded)
            else:
                yield student, submission

    count = 0
    died = Note("grader-error", "The process that was grading this upload died, twice.")
    with closing(_outcomes(changed(), setup, request)) as outcomes:
        for (student, submission), result in outcomes:
            done(result or blank_result(plan, submission.digest, student, "error", died))
            count += 1
    return count


def _inquiry(
    folder: ClassFolder,
    run: ClassRun,
    graded: dict[str, Result],
    plan: Plan,
    setup: Setup,
    request: ClassRequest,
    marks: Marks,
) -> Inquiry:
    """The questions that the class raises now, and all that their answers will need."""

    def jobs(results: list[Result]) -> Iterator[Job]:
        for student in (result.student for result in results):
            with suppress(InputError):  # It was too large to keep.
                upload = read_whole(original_entries(folder.original_path(student.id)))
                yield student, narrowed(upload, marks.get(Choice, student.id))[0]

    def regrade(results: list[Result], other: Setup) -> Iterator[Result]:
        plain = replace(request, options=ClassOptions(fixes=request.options.fixes))
        with closing(_outcomes(jobs(results), other, plain)) as outcomes:
            yield from (result for _, result in outcomes if result)

    inputs = SavedInputs.of(plan)
    uploads = [graded[team[0]] for team in dict.fromkeys(teammates(run.students, run.layout).values())]
    raised: list[RaisedQuestion] = []
    with sparing_the_verdict():
        raised = raised_questions(inputs, uploads, plan, setup)
    # An answer can be changed, so every input that has been asked about may yet be ruled out.
    conditions = [*(each.question.condition for each in raised), *(each.condition for each in marks.all(Ruling))]
    in_doubt = frozenset().union(*map(inputs.outside, conditions))
    others = other_failures(graded.values(), in_doubt, run.inquiry.other_failures, plan, setup, regrade)
    return Inquiry(inputs, raised, others)


def _check_files(options: ClassOptions, given: ClassOptions, out: Path) -> None:
    if (options.gradebook is None) != (options.column is None):
        raise InputError("--gradebook and --column go together: the export, and the name of the column to fill.")
    for table in map(Path, filter(None, (given.gradebook, given.roster))):
        if table.parent == out.resolve() and table.stem.casefold() in ("grades", "gradebook"):
            raise InputError(f"The results would overwrite {table}. Rename it, or give another folder for them.")
    for path in filter(None, (given.overrides, given.gradebook, given.roster)):
        if not Path(path).is_file():
            raise InputError(f"There is no file at {path}.")


def _new_run(
    download: Download, setup: Setup, options: ClassOptions, stated_policy: Policy, last: ClassRun | None
) -> ClassRun:
    assignment = setup.assignment
    return ClassRun(
        assignment=assignment.id,
        title=assignment.title,
        items=assignment.items,
        policy=assignment.policy,
        stated_policy=stated_policy,
        options=options,
        layout=download.layout,
        students=[upload.enrolled for upload in download.uploads],
        strays=download.strays,
        totals=last.totals if last else {},
        source=str(assignment.folder),
        portable=setup.portable,
        unconfined=not setup.must_confine,
        given=given_code(assignment),
        inquiry=Inquiry(other_failures=last.inquiry.other_failures if last else {}),
    )


def _make_way(folder: ClassFolder, last: ClassRun, assignment: str) -> ClassRun:
    """What carries over to another assignment. Only a run that was a slip makes way for one."""
    holds = f"{folder.path} holds the results of {last.assignment}"
    if not looks_like_the_wrong_assignment(folder.all_graded(last.assignment)):
        raise InputError(f"{holds}. Give another folder for {assignment}.")
    file = MarksFile(folder.path, last.assignment)
    if file.marks.students():
        raise InputError(
            f"{holds}, with marks in {file.path}. Move that file, or give another folder for {assignment}."
        )
    if file.path.exists():  # It holds only a rubric, or marks that were taken back.
        file.path.replace(file.path.with_stem(f"marks-of-{last.assignment}"))
    return msgspec.structs.replace(last, totals={})


def read_upload_of(upload: Upload) -> Submission | Note:
    """Or why it is refused."""
    try:
        return Note("upload-refused", upload.doubt) if upload.doubt else read_whole(upload.entries)
    except UploadRefused as refusal:
        return Note("upload-refused", str(refusal))


def _still_holds(old: Result, setup: Setup, submission: Submission, fixes: bool | None) -> bool:
    sought_less = not old.sought_further if fixes else fixes is None and not old.sought_fixes
    can_search = old.language and not (old.problem or lack(old.language, "edits"))
    if sought_less and can_search and any(item.fails_a_check for item in old.items):
        return False
    broke = any(item.status == "error" for item in old.items)
    unmeasured = bool(setup.coverage and old.protections) and all(source.unreached is None for source in old.sources)
    # The digests do not tell whether a newer Python or JDK has been installed since.
    needs_newer = any(note and note.id == "newer-language" for note in (old.problem, *old.notes))
    is_outdated = broke or unmeasured or needs_newer or needs_linting_again(old)
    return old.digests == digests(setup.assignment, submission.digest) and not is_outdated


def _outcomes(
    jobs: Iterator[Job], setup: Setup, request: ClassRequest
) -> Generator[tuple[Job, Result | None], None, None]:
    return on_workers(partial(grade_job, fixes=request.options.fixes), jobs, setup, request)


def on_workers(
    task: Callable[[Grader, AnyJob], Result], jobs: Iterator[AnyJob], setup: Setup, request: ClassRequest
) -> Generator[tuple[AnyJob, Result | None], None, None]:
    """On this machine's cores, or on the cluster that was asked for."""
    if request.scheduler:
        from grader.classroom.cluster import on_cluster

        return on_cluster(task, jobs, setup, request.scheduler)
    return in_parallel(task, jobs, setup, request.jobs)
