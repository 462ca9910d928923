"""Commands for a whole class."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from grader.cli import options
from grader.cli.course import serve_a_demo
from grader.model.errors import InputError, NotOurFile

if TYPE_CHECKING:
    from grader.model.classroom import ClassReport

_GRADEBOOK, _POLICY = "Gradebook", "Policy, in place of that in assignment.toml"
ResultsArgument = Annotated[Path, Argument(help="The folder that grader class wrote.", show_default=False)]


def grade_class(
    path: Annotated[
        Path, Argument(help="A platform's bulk download, a folder of students, or a course.", show_default=False)
    ],
    assignment: options.AssignmentOption,
    out: Annotated[Path, Option(help="The folder for results. Use it again to resume or regrade.", show_default=False)],
    gradebook: Annotated[
        Path | None, Option(help="The platform's export, to fill.", rich_help_panel=_GRADEBOOK)
    ] = None,
    column: Annotated[str | None, Option(help="The name of its column to fill.", rich_help_panel=_GRADEBOOK)] = None,
    roster: Annotated[
        Path | None,
        Option(
            help="A table that joins the download's ids to the gradebook's, or to names.", rich_help_panel=_GRADEBOOK
        ),
    ] = None,
    overrides: Annotated[Path | None, Option(help="A file of overrides to enter into the marks.")] = None,
    forget: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Drop an option that OUT remembers, such as due, extension=ID or all. Repeatable."),
    ] = None,
    due: Annotated[str | None, Option(help='Such as "2031-02-14 23:59 Europe/Oslo".', rich_help_panel=_POLICY)] = None,
    late_penalty: Annotated[
        float | None, Option(min=0, help="Points for each day or part of one.", rich_help_panel=_POLICY)
    ] = None,
    max_late_penalty: Annotated[
        float | None, Option(min=0, help="The most that lateness costs.", rich_help_panel=_POLICY)
    ] = None,
    extension: Annotated[
        list[str] | None, Option(metavar="ID=TIME", help="One student's due time. Repeatable.", rich_help_panel=_POLICY)
    ] = None,
    extra_credit_cap: Annotated[
        float | None, Option(min=0, help="The most extra credit that counts.", rich_help_panel=_POLICY)
    ] = None,
    reveal_hidden: Annotated[
        bool, Option("--reveal-hidden", help="Show hidden checks in the students' reports.")
    ] = False,
    feedback: Annotated[
        bool, Option("--feedback", help="Also write feedback.zip for the platform, and the gradebook's comments.")
    ] = False,
    fixes: options.Fixes = None,
    show_fixes: Annotated[
        str | None, Option(metavar="nothing|line|diff", help="How much of a fix students see.", rich_help_panel=_POLICY)
    ] = None,
    repair: options.Repair = None,
    repair_penalty: options.RepairPenalty = None,
    unreached: Annotated[
        bool, Option("--unreached", help="Mark in each report the lines that no check ran. Python then takes longer.")
    ] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    cache: options.Cache = True,
    portable: options.Portable = False,
    unconfined: options.Unconfined = False,
) -> None:
    """Grade a whole class: a report for each student, a dashboard, and the gradebook.

    OUT remembers the policy and the other options that shape the grades or the files, for later runs.
    """
    from grader.assignment.load import load_assignment
    from grader.classroom.batch import ClassRequest, grade_download
    from grader.classroom.downloads.download import read_download
    from grader.classroom.options import ClassOptions
    from grader.course.settings import is_a_course, load_course
    from grader.grading.pool import Setup
    from grader.grading.preflight import require_a_passing_solution, require_confinement
    from grader.report import terminal
    from grader.report.progress import progress

    if wrong := [text for text in extension or () if "=" not in text]:
        raise InputError(f'--extension takes ID=TIME, not "{wrong[0]}".')
    if out.resolve() == path.resolve():
        raise InputError(f"{out} holds the uploads. Give another folder for the results.")
    course = load_course(path) if is_a_course(path) else None
    offering = course.offering_of(assignment) if course else None
    loaded = offering.assignment if offering else load_assignment(assignment)
    given = ClassOptions(
        due=due,
        late_penalty=late_penalty,
        max_late_penalty=max_late_penalty,
        extensions=dict(text.split("=", 1) for text in extension or ()),
        extra_credit_cap=extra_credit_cap,
        show_fixes=show_fixes,
        repair=repair,
        repair_penalty=repair_penalty,
        overrides=_absolute(overrides),
        gradebook=_absolute(gradebook),
        column=column,
        roster=_absolute(roster),
        reveal_hidden=reveal_hidden,
        feedback=feedback,
        fixes=fixes,
        unreached=unreached,
    )
    given.applied_to(loaded)  # A wrong value is refused before any folder is made.
    download = None if course else read_download(path, skip=out)
    setup = Setup(loaded, cache, portable, must_confine=not (portable or unconfined))
    if setup.must_confine and not scheduler:
        require_confinement()
    with progress("Trying the solution"):
        require_a_passing_solution(loaded, portable)
    request = ClassRequest(given, forget or (), jobs, scheduler)
    if course and offering:
        from grader.course.publishing import read_class

        download, setup = read_class(course, offering, out, request, setup, progress)
    assert download
    terminal.say(terminal.console(), f"Read {path} as {download.layout}. Students: {len(download.uploads):,}.")
    with progress("Grading", len(download.uploads)) as advance:
        report = grade_download(download, setup, out, request, advance, waiting)
    show(report, out)


def _absolute(path: Path | None) -> str | None:
    return str(path.resolve()) if path else None


def copying(
    out: ResultsArgument,
    folder: Annotated[Path, Argument(help="A new folder to write to.", show_default=False)],
) -> None:
    """Write each student's graded files, and the template, as JPlag and Dolos read them."""
    from grader.classroom.copying import detector_files
    from grader.classroom.upgrade import open_folder, require_a_full_record
    from grader.model.storage import write_folder

    results = open_folder(out, waiting)
    run = results.graded_run()
    require_a_full_record(run, out)
    files = detector_files(list(results.graded_class(run).values()), run)
    if not files:
        raise InputError(f"No code was graded in {out}.")
    write_folder(folder, files)
    for language in sorted({name.partition("/")[0] for name in files}):
        count = sum(name.startswith(f"{language}/joined/") for name in files)
        print(f"Wrote the code of {count:,} to {folder / language}.")


def demo(
    out: Annotated[Path, Option(help="The folder to write to.")] = Path("propgrade-demo"),
    assignment: options.AssignmentOption = "hand",
    students: Annotated[int, Option(min=1, help="The size of the class.")] = 30,
    course: Annotated[bool, Option("--course", help="Serve the class as a course, in place of grading it.")] = False,
    port: options.Port = 8000,
) -> None:
    """Grade an invented class, to see what propgrade does. Then mark the rest of it with grader review."""
    from msgspec.structs import replace

    from grader.assignment.load import load_assignment
    from grader.classroom.batch import ClassRequest, grade_download
    from grader.classroom.demo import invented_download, is_invented, mark_most, with_an_item_to_mark
    from grader.classroom.downloads.download import read_download
    from grader.classroom.graded import graded_class
    from grader.classroom.options import ClassOptions
    from grader.grading.pool import Setup
    from grader.model.storage import write_atomically
    from grader.report.progress import progress

    if course:
        serve_a_demo(out / "course", load_assignment(assignment), students, port)
        return
    download = out / "invented-class.zip"
    if download.is_file() and not is_invented(download):
        raise NotOurFile(download, "give another folder")
    loaded = load_assignment(assignment)
    write_atomically(download, invented_download(loaded, students))
    setup, request = Setup(with_an_item_to_mark(loaded)), ClassRequest(ClassOptions(feedback=True, unreached=True))
    with progress("Grading", students) as advance:
        graded = grade_download(read_download(download), setup, out, request, advance, waiting)
    with graded_class(out, waiting) as work:
        mark_most(work)
        show(replace(work.publish(), graded=graded.graded, moved=()), out)


def waiting() -> None:
    from grader.report import terminal

    terminal.say(terminal.console(stderr=True), "Another run is using the output folder. Waiting for it to finish.")


def show(report: "ClassReport", out: Path) -> None:
    from grader.report import terminal
    from grader.report.class_terminal import show_class

    show_class(terminal.console(), report, out)
