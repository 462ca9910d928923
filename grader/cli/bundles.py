"""Commands that write a starter repository, or an autograder for a platform."""

from pathlib import Path
from typing import Annotated

from typer import Option

from grader.cli import options
from grader.languages import LANGUAGES

Languages = Annotated[list[str] | None, Option("--language", help="Take only this language. The default is all.")]


def handout(
    assignment: options.AssignmentArgument,
    out: Annotated[Path, Option(help="The folder to make.", show_default=False)],
    language: Annotated[str | None, Option(help=f"{', '.join(LANGUAGES)}: one of the assignment's.")] = None,
) -> None:
    """Write a starter repository that checks itself. It holds no solution and no hidden check."""
    from grader.assignment.load import load_assignment
    from grader.authoring.handout.bundles import repository
    from grader.model.errors import InputError
    from grader.model.storage import write_folder
    from grader.report.progress import progress

    loaded = load_assignment(assignment)
    if language is None and len(loaded.provided) > 1:
        raise InputError(f"A handout is in one language. Give --language {' or --language '.join(loaded.provided)}.")
    with progress("Making the handout"):
        write_folder(out, repository(loaded, (language or next(iter(loaded.provided))).lower()))
    print(f"Wrote {out}. Commit all of it, the hidden folders too, and push.")


def classroom50(
    assignment: options.AssignmentArgument,
    out: Annotated[Path, Option(help="The folder to make: CLASSROOM/autograders/ASSIGNMENT.", show_default=False)],
    language: Languages = None,
) -> None:
    """Write an autograder for Classroom 50, with the public checks only."""
    from grader.assignment.load import load_assignment
    from grader.authoring.handout.bundles import classroom50_files
    from grader.model.storage import write_folder
    from grader.report.progress import progress

    loaded = load_assignment(assignment)
    with progress("Making the autograder"):
        write_folder(out, classroom50_files(loaded, language or list(loaded.provided)))
    print(f"Wrote {out / 'autograder.py'} and the files that it needs.")


def gradescope(
    assignment: options.AssignmentArgument,
    out: Annotated[Path, Option(help="The zip to write.")] = Path("autograder.zip"),
    language: Languages = None,
) -> None:
    """Build the autograder zip for Gradescope."""
    from grader.assignment.load import load_assignment
    from grader.authoring.handout.bundles import gradescope_zip
    from grader.report.progress import progress

    options.check_output(out)
    loaded = load_assignment(assignment)
    with progress("Making the autograder"):
        bundle = gradescope_zip(loaded, language or list(loaded.provided))
    options.write_output(out, bundle)
    print(f"Wrote {out}. It holds the hidden checks, so give it to Gradescope only.")
