"""Options that several commands share."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from grader.model.errors import InputError, NotOurFile
from grader.model.storage import write_atomically

_ASSIGNMENT_HELP = "The name of a built-in assignment, or an assignment's folder."
AssignmentOption = Annotated[str, Option("--assignment", "-a", help=_ASSIGNMENT_HELP, show_default=False)]
AssignmentArgument = Annotated[str, Argument(help=_ASSIGNMENT_HELP, show_default=False)]
JsonFile = Annotated[Path | None, Option("--json", help="Write the result as JSON to this file.")]
HtmlFile = Annotated[Path | None, Option("--html", help="Write the HTML report to this file.")]
Cache = Annotated[bool, Option(help="Use saved scripts of calls. The result is the same without.")]
Portable = Annotated[
    bool,
    Option(
        "--portable",
        envvar="PROPGRADE_PORTABLE",
        show_envvar=False,
        help="Run as on macOS and Windows: no fork, no confinement.",
    ),
]
Unconfined = Annotated[
    bool,
    Option("--unconfined", help="Grade even if this machine cannot keep the code from your files."),
]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, help="How many processes to use. The default is every core.")
]
Fixes = Annotated[
    bool | None,
    Option(help="Search further for the small edit that shows which line is wrong, or not at all. It earns nothing."),
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Grade on this Dask cluster.")]
Port = Annotated[int, Option(min=0, max=65535, help="The port of the course's server. With 0, any free one.")]
Repair = Annotated[bool | None, Option(help="Grade what can be saved of files that do not compile.")]
RepairPenalty = Annotated[float | None, Option(min=0, help="Points that a repair costs.")]


def check_output(*paths: Path | None) -> None:
    """Refuse before the work is done, not after."""
    for path in paths:
        if path and path.is_dir():
            raise InputError(f"{path} is a folder. Give the name of a file to write.")
        if path and path.is_file() and not _is_own_stream(path):
            from grader.report.ours import may_replace

            if not may_replace(path):
                raise NotOurFile(path, "give another name to write to")


def write_output(path: Path, content: str | bytes) -> None:
    check_output(path)  # Again, since a file may have been put there during the work.
    if _is_own_stream(path) or (path.exists() and not path.is_file()):  # Such as a pipe, which must not be replaced.
        with path.open("ab") as stream:
            stream.write(content.encode(errors="replace") if isinstance(content, str) else content)
    else:
        write_atomically(path.resolve() if path.is_symlink() else path, content)


def _is_own_stream(path: Path) -> bool:
    """/dev/stdout looks like an ordinary file when the command's output goes to one."""
    with suppress(OSError):
        return path.is_symlink() and any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    return False
