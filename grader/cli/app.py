"""The list of commands."""

from typing import Annotated

import typer

from grader import __version__
from grader.cli import authoring, classroom, grading, machine, student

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
    """Grade Python and Java assignments with thousands of property-based cases."""


app.command()(grading.grade)
app.command()(student.check)
app.command("class")(classroom.grade_class)
app.command()(classroom.override)
app.command()(classroom.demo)
app.command()(authoring.new)
app.command()(authoring.cases)
app.command()(authoring.audit)
app.command()(student.handout)
app.command()(student.gradescope)
app.command()(student.classroom50)
app.command()(machine.doctor)
