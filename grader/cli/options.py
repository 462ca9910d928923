"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from grader.model.errors import InputError
from grader.storage import write_atomically

_ASSIGNMENT_HELP = "The name of a built-in assignment, or an assignment's folder."
AssignmentOption = Annotated[str, Option("--assignment", "-a", help=_ASSIGNMENT_HELP, show_default=False)]
AssignmentArgument = Annotated[str, Argument(help=_ASSIGNMENT_HELP, show_default=False)]
JsonFile = Annotated[Path | None, Option("--json", help="Write the result as JSON to this file.")]
HtmlFile = Annotated[Path | None, Option("--html", help="Write the HTML report to this file.")]
Cache = Annotated[bool, Option(help="Replay recorded calls. The result is the same without.")]
Portable = Annotated[
    bool,
    Option(
        "--portable",
        envvar="PROPGRADE_PORTABLE",
        show_envvar=False,
        help="Run as on macOS and Windows: no fork, no confinement.",
    ),
]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, help="How many processes to use. The default is every core.")
]
Repair = Annotated[bool | None, Option(help="Grade what can be saved of files that do not compile.")]
RepairPenalty = Annotated[float | None, Option(min=0, help="Points that a repair costs.")]


def check_output(*paths: Path | None) -> None:
    """Refuse before the work is done, not after."""
    for path in paths:
        if path and path.is_dir():
            raise InputError(f"{path} is a folder. Give the name of a file to write.")


def write_output(path: Path, content: str) -> None:
    if path.is_symlink() or (path.exists() and not path.is_file()):  # Such as /dev/stdout, which must not be replaced.
        path.write_text(content, "utf-8")
    else:
        write_atomically(path, content)
