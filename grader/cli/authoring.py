"""Commands for the author of an assignment."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from grader.cli import options


def cases(
    assignment: options.AssignmentArgument,
    everything: Annotated[bool, Option("--all", help="Redraw the cases that are up to date too.")] = False,
    seed: Annotated[int, Option(help="The seed to draw with.")] = 0,
    portable: options.Portable = False,
) -> None:
    """Draw the saved cases that are missing or out of date, and try them on the solution. That can change scores."""
    from grader.answers.update import Request, update_cases
    from grader.assignment.load import load_assignment
    from grader.grading.rehearsal import refuse_unusable_types, rehearse
    from grader.report.rehearsal import show_rehearsal
    from grader.report.terminal import progress
    from grader.report.update import show_update

    loaded = load_assignment(assignment)
    refuse_unusable_types(loaded)
    show_update(update_cases(loaded, Request(seed, everything, portable), progress), loaded.folder)
    show_rehearsal(rehearse(load_assignment(assignment), portable))


def new(folder: Annotated[Path, Argument(help="The folder to make.", show_default=False)]) -> None:
    """Start an assignment: a small, complete one in Python and Java, to make your own."""
    from grader.assignment.scaffold import new_assignment

    new_assignment(folder)
    print(f"Made {folder}. Start with assignment.toml and checks.py; to test them, run: grader audit {folder}")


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
    from grader.audit.run import Auditor, Scope
    from grader.grading.pool import Setup
    from grader.report import terminal
    from grader.report.audit import audit_page, show_audit

    options.check_output(json, html)
    setup = Setup(load_assignment(assignment), cache, portable)
    found = Auditor(setup, Scope(language or (), sample, seed, variants, jobs), terminal.progress).run()
    if json:
        options.write_output(json, found.to_json())
    if html:
        options.write_output(html, audit_page(found))
    show_audit(terminal.console(), found)
    raise Exit(0 if found.passed else 1)
