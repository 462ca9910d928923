"""Commands for the author of an assignment."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from grader.cli import options
from grader.model.errors import InputError

if TYPE_CHECKING:
    from grader.classroom.downloads.download import Download


def cases(
    assignment: options.AssignmentArgument,
    everything: Annotated[bool, Option("--all", help="Redraw the cases that are up to date too.")] = False,
    seed: Annotated[int, Option(help="The seed to draw with.")] = 0,
    against: Annotated[
        Path | None,
        Option(metavar="DOWNLOAD", help="Add the inputs that show a class's passing programs to be wrong."),
    ] = None,
    html: Annotated[
        Path | None, Option(help="Write a page on which to review the cases. It is for staff only.")
    ] = None,
    portable: options.Portable = False,
    unconfined: options.Unconfined = False,
) -> None:
    """Draw the saved cases that are missing or out of date, and try them on the solution. That can change scores."""
    from grader.assignment.load import load_assignment
    from grader.authoring.cases.rehearsal import rehearse
    from grader.authoring.cases.update import CasesOptions, update_cases
    from grader.grading.preflight import refuse_unusable_types
    from grader.report.authoring import show_rehearsal, show_suite, show_update
    from grader.report.progress import progress

    loaded = load_assignment(assignment)
    refuse_unusable_types(loaded)
    must_confine = not (portable or unconfined)
    download = _download_to_search(against, must_confine) if against else None
    options.check_output(html)
    if html:
        _refuse_a_page_that_cannot_be(html, loaded.folder, against)
    if loaded.has_suite:
        from grader.authoring.cases.suite import update_suite

        with progress("Listing the tests"):
            saved, notes = update_suite(loaded, portable, everything)
        show_suite(sum(map(len, saved.tests.values())), notes, loaded.folder)
    if (loaded.folder / "checks.py").is_file():
        request = CasesOptions(seed, everything, portable, in_full=bool(html))
        with progress("Choosing cases"):
            update = update_cases(load_assignment(assignment), request, progress)
        show_update(update, loaded.folder)
        if html:
            from grader.report.overview import overview_page

            options.write_output(html, overview_page(loaded.title, update, assignment))
            print(f"Wrote {html}. It shows hidden cases, so it is for staff only.")
    with progress("Trying the solution"):
        rehearsal = rehearse(load_assignment(assignment), portable)
    show_rehearsal(rehearsal)
    if download and not rehearsal.failing:
        from grader.classroom.against import strengthen
        from grader.grading.pool import Setup
        from grader.report.against import show_strengthening
        from grader.report.terminal import console

        setup = Setup(load_assignment(assignment), portable=portable, must_confine=must_confine)
        with progress("Looking for wrong programs that pass"):
            found = strengthen(download, setup, seed, progress)
        show_strengthening(console(), found)
        if found.rehearsal and found.rehearsal.failing:
            show_rehearsal(rehearsal := found.rehearsal)
    raise Exit(1 if rehearsal.failing else 0)


def _download_to_search(path: Path, must_confine: bool) -> "Download":
    """It is refused before any case has changed."""
    from grader.classroom.downloads.download import read_download
    from grader.grading.preflight import require_confinement

    download = read_download(path)
    if must_confine:
        require_confinement()
    return download


def _refuse_a_page_that_cannot_be(html: Path, folder: Path, against: Path | None) -> None:
    if against:
        raise InputError("--against may add cases. Run it first, and then ask for --html.")
    if not (folder / "checks.py").is_file():
        raise InputError(f"{folder} has a test suite and no checks.py, so it has no cases to show. Leave out --html.")
    if html.resolve().is_relative_to(folder):
        raise InputError(f"{html} would become a part of the assignment, and might reach students. Write it elsewhere.")


def new(
    folder: Annotated[Path, Argument(help="The folder to make.", show_default=False)],
    solution: Annotated[
        Path | None, Option("--from", help="Your solution: a file or a folder.", show_default=False)
    ] = None,
    examples: Annotated[Path | None, Option(help="A file with one example call on each line.")] = None,
    tests: Annotated[list[Path] | None, Option(help="Your own test suite: a file or a folder. Repeatable.")] = None,
    provided: Annotated[
        list[str] | None, Option(help="A function, class or file that students are given whole. Repeat it for more.")
    ] = None,
    graded: Annotated[
        list[str] | None, Option(help="A function, class or field to require, though no example names it. Repeatable.")
    ] = None,
    helper: Annotated[
        list[str] | None, Option(help="A function, method or class that students need not write. Repeatable.")
    ] = None,
    hidden: Annotated[
        int | None,
        Option(min=0, max=99, metavar="PERCENT", help="What hidden cases are worth. By default, 25."),
    ] = None,
    points: Annotated[float | None, Option(help="What the assignment is worth. By default, 100.")] = None,
    title: Annotated[str | None, Option(help="By default, the folder's name.")] = None,
    portable: options.Portable = False,
) -> None:
    """Make an assignment from your solution. Without one, start from a small example."""
    from grader.report.progress import progress

    if solution is None:
        from grader.authoring.scaffold import new_assignment

        if examples or tests or provided or graded or helper or hidden or points is not None or title:
            raise InputError("These options are for an assignment that is made from a solution. Give --from too.")
        new_assignment(folder)
        print(f"Made {folder}. Start with assignment.toml and checks.py; to test them, run: grader audit {folder}")
        return
    if tests:
        from grader.authoring.adopt import adopt
        from grader.report.authoring import show_adopted

        if examples or hidden:
            raise InputError(
                "With --tests, there are no --examples. To hide tests, use hidden_tests in assignment.toml."
            )
        if graded or helper:
            raise InputError("With --tests, the tests say what is graded. Leave out --graded and --helper.")
        with progress("Making the assignment"):
            adopted = adopt(folder, solution, tests, tuple(provided or ()), points, title, portable)
        show_adopted(*adopted, folder)
        return
    from grader.authoring.cases.update import CasesOptions
    from grader.authoring.derive import derive
    from grader.authoring.draft.assignment import HIDDEN_PERCENT, DraftOptions
    from grader.report.authoring import show_derived, show_rehearsal

    hidden = HIDDEN_PERCENT if hidden is None else hidden
    wanted = DraftOptions(
        examples,
        tuple(provided or ()),
        hidden,
        100 if points is None else points,
        title,
        tuple(graded or ()),
        tuple(helper or ()),
    )
    with progress("Making the assignment"):
        derived = derive(folder, solution, wanted, CasesOptions(portable=portable), progress)
    show_derived(derived.update, folder, derived.items)
    if any(derived.rehearsal.failed_checks.values()):
        show_rehearsal(derived.rehearsal)
    raise Exit(1 if derived.rehearsal.failing else 0)


def audit(
    assignment: options.AssignmentArgument,
    json: options.JsonFile = None,
    html: options.HtmlFile = None,
    language: Annotated[list[str] | None, Option(help="Audit only this language.")] = None,
    sample: Annotated[int | None, Option(min=0, help="Try only so many mutants, chosen by the seed.")] = None,
    seed: Annotated[int, Option(help="The seed of the sample.")] = 0,
    variants: Annotated[bool, Option(help="Grade the solutions in variants/.")] = True,
    jobs: options.Jobs = None,
    cache: options.Cache = True,
    portable: options.Portable = False,
) -> None:
    """Test the checks: plant faults in the reference, and grade the other solutions."""
    from grader.assignment.load import load_assignment
    from grader.authoring.audit.run import AuditOptions, Auditor
    from grader.grading.pool import Setup
    from grader.report import terminal
    from grader.report.audit import audit_page, show_audit
    from grader.report.progress import progress

    options.check_output(json, html)
    setup = Setup(load_assignment(assignment), cache, portable)
    with progress("Auditing"):
        found = Auditor(setup, AuditOptions(language or (), sample, seed, variants, jobs), progress).run()
    if json:
        options.write_output(json, found.to_json())
    if html:
        options.write_output(html, audit_page(found))
    show_audit(terminal.console(), found)
    raise Exit(0 if found.passed else 1)
