"""Commands for the author of an assignment."""

from typing import Annotated

from typer import Option

from grader.cli import options


def cases(
    assignment: options.AssignmentArgument,
    everything: Annotated[bool, Option("--all", help="Redraw the cases that are up to date too.")] = False,
    seed: Annotated[int, Option(help="The seed to draw with.")] = 0,
) -> None:
    """Draw the saved cases that are missing or out of date. New cases can change scores."""
    from grader.assignment.load import load_assignment
    from grader.assignment.suite import load_suite
    from grader.judge.inputs import redraw

    loaded = load_assignment(assignment)
    counts = redraw(load_suite(loaded), loaded, seed, everything)
    for name, count in counts.items():
        print(f"{count:6}  {name}")
    path = loaded.folder / "cases.json"
    print(f"Drew {sum(counts.values()):,} cases into {path}." if counts else f"{path} is up to date; --all redraws it.")
