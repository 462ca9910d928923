"""`grader grade`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from grader.cli import options


def grade(
    path: Annotated[Path, Argument(help="A folder, file or zip.", show_default=False)],
    assignment: options.AssignmentOption,
    json: options.JsonFile = None,
    html: options.HtmlFile = None,
    staff: Annotated[bool, Option("--staff", help="Put hidden checks and whole fixes in the HTML report.")] = False,
    fresh: Annotated[bool, Option("--fresh", help="Also explore new inputs, without scoring them.")] = False,
    fixes: options.Fixes = None,
    repair: options.Repair = None,
    repair_penalty: options.RepairPenalty = None,
    cache: options.Cache = True,
    portable: options.Portable = False,
    unconfined: options.Unconfined = False,
) -> None:
    """Grade one submission."""
    from grader import api
    from grader.assignment.load import load_assignment
    from grader.model.errors import InputError
    from grader.report import terminal
    from grader.report.progress import progress

    if staff and not html:
        raise InputError("--staff chooses what the HTML report shows. Give --html too.")
    options.check_output(json, html)
    with progress("Grading"):
        result = api.grade(
            path,
            assignment,
            fresh=fresh,
            fixes=fixes,
            coverage=html is not None,
            cache=cache,
            portable=portable,
            unconfined=unconfined,
            repair=repair,
            repair_penalty=repair_penalty,
        )
    if json:
        options.write_output(json, result.to_json())
    if html:
        show_fixes = load_assignment(assignment).policy.show_fixes
        options.write_output(html, api.render_html(result, staff=staff, show_fixes=show_fixes))
    out = terminal.console()
    terminal.show_result(out, result)
    if html:
        terminal.say(out, f"Report, for {'staff only' if staff else 'the student'}: {html}")
    if any(item.status == "error" for item in result.items):
        raise Exit(3)
