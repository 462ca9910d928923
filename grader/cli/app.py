"""The list of commands."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Annotated

import typer

from grader import __version__
from grader.cli import authoring, bundles, classroom, course, doctor, grading, marking, student

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"propgrade {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Grade programming assignments with thousands of property-based cases."""


_MAKING, _HANDING_OUT = "For instructors: make an assignment", "For instructors: hand it out"
_COURSE = "For instructors: run a course"
COMMANDS: list[tuple[str, Callable[..., None], str]] = [
    ("check", student.check, "For students"),
    ("submit", course.submit, "For students"),
    ("new", authoring.new, _MAKING),
    ("cases", authoring.cases, _MAKING),
    ("audit", authoring.audit, _MAKING),
    ("handout", bundles.handout, _HANDING_OUT),
    ("gradescope", bundles.gradescope, _HANDING_OUT),
    ("classroom50", bundles.classroom50, _HANDING_OUT),
    ("serve", course.serve, _COURSE),
    ("links", course.links, _COURSE),
    ("backup", course.backup, _COURSE),
    ("grade", grading.grade, "For instructors: grade"),
    ("class", classroom.grade_class, "For instructors: grade"),
    ("copying", classroom.copying, "For instructors: grade"),
    ("review", marking.review, "For markers"),
    ("override", marking.override, "For markers"),
    ("merge", marking.merge, "For markers"),
    ("demo", classroom.demo, "For everyone"),
    ("doctor", doctor.doctor, "For everyone"),
]
"""Each with the heading that it has in --help."""


def run(arguments: list[str]) -> None:
    # Typer takes time over each command that it is given, so it gets only the one that was asked for.
    asked_for = [entry for entry in COMMANDS if entry[0] in arguments[:1]]
    for name, command, heading in asked_for or COMMANDS:
        app.command(name, rich_help_panel=heading)(command)
    with ExitStack() as stack:
        if any(heading in (_MAKING, _HANDING_OUT) for _, _, heading in asked_for):
            from grader.languages.opening import keeping_languages

            stack.enter_context(keeping_languages())
        app(arguments, prog_name="grader")
