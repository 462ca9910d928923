"""`grader check`."""

import os
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from grader.cli import options

if TYPE_CHECKING:
    from grader.model.result import Result


def check(
    path: Annotated[Path, Argument(help="Anywhere inside your repository.")] = Path(),
    item: Annotated[list[str] | None, Option(metavar="ID", help="Check only this item. Repeatable.")] = None,
    everything: Annotated[bool, Option("--all", help="Show every failure, not only the first to mend.")] = False,
    open_report: Annotated[bool, Option("--open", help="Write the HTML report and open it.")] = False,
    html: options.HtmlFile = None,
    json: options.JsonFile = None,
    junit: Annotated[Path | None, Option(help="Write JUnit XML to this file.")] = None,
    classroom50: Annotated[Path | None, Option(help="Write Classroom 50's result to this file.")] = None,
    fixes: options.Fixes = None,
    assignment: Annotated[str | None, Option("--assignment", "-a", help="Use these checks, outside a handout.")] = None,
    portable: options.Portable = False,
) -> None:
    """Check your own work. It exits with 1 until every required item passes."""
    from grader.cli.selfcheck import find_work, is_finished, self_check
    from grader.report import terminal

    work, only, out = find_work(path, assignment), item or (), terminal.console()
    html = html or (work.root.joinpath("report.html") if open_report and work.root.is_dir() else None)
    options.check_output(html, json, junit, classroom50)
    if assignment:  # A handout's checks were tried on the solution when it was made.
        from grader.grading.preflight import require_a_passing_solution
        from grader.report.progress import progress

        with progress("Trying the solution"):
            require_a_passing_solution(work.assignment, portable)
    terminal.say(out, work.assignment.title + "\n", "bold")
    width = max(len(each.id) for each in work.assignment.items)
    result = self_check(
        work,
        only,
        lambda done: terminal.show_item_line(out, done, width),
        coverage=bool(html),
        portable=portable,
        fixes=fixes,
    )
    terminal.show_next_step(out, result, everything)
    _write_files(result, html, json, junit, classroom50)
    if os.environ.get("GITHUB_ACTIONS") == "true" or os.environ.get("GITHUB_STEP_SUMMARY"):
        _tell_github(result, work.root)
    if html:
        terminal.say(out, f"Report: {html}")
    if html and open_report:
        import webbrowser

        webbrowser.open(html.resolve().as_uri())
    if any(each.status == "error" for each in result.items):
        raise Exit(3)
    raise Exit(0 if is_finished(result, only) else 1)


def _write_files(
    result: "Result", html: Path | None, json: Path | None, junit: Path | None, classroom50: Path | None
) -> None:
    from grader.report.classroom50 import classroom50_json
    from grader.report.junit import junit_xml

    if html:
        from grader.report.html import student_page

        options.write_output(html, student_page(result))
    if json:
        options.write_output(json, result.to_json())
    if junit:
        options.write_output(junit, junit_xml(result))
    if classroom50:
        options.write_output(classroom50, classroom50_json(result, os.environ))


def _tell_github(result: "Result", root: Path) -> None:
    from grader.report import github

    workspace = Path(os.environ.get("GITHUB_WORKSPACE", root)).resolve()
    folder = root.relative_to(workspace) if root.is_relative_to(workspace) else Path()
    for command in github.annotations(result, PurePosixPath(folder.as_posix())):
        print(command, flush=True)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(github.summary(result))
