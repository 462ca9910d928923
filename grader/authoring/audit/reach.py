"""Find the checks that run a line of the solution. One of them should notice a fault that is planted there."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.assignment.load import template_folder
from grader.assignment.variants import reference_files, source_files
from grader.authoring.search.footprints import Line
from grader.grading.explain.traces import Tracker
from grader.grading.grader import Grader
from grader.grading.uploads.upload import submission_of
from grader.languages.base import Selection
from grader.model.audit import Mutant
from grader.model.interface import loose
from grader.model.spec import Assignment

_MOST_NAMED = 3
"""How many checks a survivor names."""
_MOST_PIECES = 20
"""A check's cases are split into at most this many runs, each of which is traced."""
_IDLE = "No check runs this method, and students are not asked to write it."


def with_checks(grader: Grader, language: str, survivors: Sequence[Mutant]) -> list[Mutant]:
    """The mutants that no check caught, each with its `checks` set to those that run its line.

    The check that runs the fewest lines comes first, as it is the most likely to be meant to test that one. A mutant of
    code that is no part of the exercise, such as a demo, is given that as its `reason`.
    """
    submission = submission_of(reference_files(grader.assignment, language))
    with grader.connected(submission) as (runner, selection):
        examiner, tracker = grader.examiner(runner, selection), Tracker(runner.connection)
        lines_of = {
            check.name: {
                (visit.file, visit.line)
                for piece in examiner.pieces(check, _MOST_PIECES)
                for visit in tracker.follow(piece, with_values=False).visits
            }
            for check in examiner.checks
            if check.is_of_the_code
        }
        idle = _idle_lines(grader.assignment, selection, set().union(*lines_of.values()))
    checks_of = _checks_by_line(lines_of)
    return [
        replace(
            each,
            checks=checks_of.get((each.file, each.line), ())[:_MOST_NAMED],
            reason=_IDLE if (each.file, each.line) in idle else None,
        )
        for each in survivors
    ]


def likeliest_checks(grader: Grader, language: str) -> dict[Line, tuple[str, ...]]:
    """By file and line, the properties that run it, the narrowest first.

    It only spares trials, so coverage will do. That is quicker than a trace, but cannot tell a suite's tests apart.
    """
    submission = submission_of(reference_files(grader.assignment, language))
    lines_of = {}
    with grader.connected(submission, coverage="lines") as (runner, selection):
        examiner = grader.examiner(runner, selection)
        for check in (check for check in examiner.checks if check.kind == "property"):
            runner.reached = set()
            examiner.status_or_error(check)
            lines_of[check.name] = {(file, abs(line)) for file, *pair in runner.reached for line in pair}
    return _checks_by_line(lines_of)


def _checks_by_line(lines_of: dict[str, set[Line]]) -> dict[Line, tuple[str, ...]]:
    narrowest_first = sorted(lines_of, key=lambda name: len(lines_of[name]))
    ran = set().union(*lines_of.values())
    return {line: tuple(name for name in narrowest_first if line in lines_of[name]) for line in ran}


def _idle_lines(assignment: Assignment, selection: Selection, ran: set[Line]) -> set[Line]:
    """Those of the methods that no check enters, and that neither the template nor a declaration names."""
    language = selection.language
    template = source_files(template_folder(assignment) / language.name, language.name)
    names = [method.name for file in template for method in language.outline(file).methods]
    names += [member.name for member in assignment.interface.members.values()]
    asked_for = set(map(loose, [*names, *(name for own in assignment.modules.values() for name in own)]))
    idle: set[Line] = set()
    for file in selection.files if ran else ():
        for method in language.outline(file).methods:
            lines = {(file.path, line) for line in range(method.first_line, method.last_line + 1)}
            idle |= lines if lines.isdisjoint(ran) and loose(method.name) not in asked_for else set()
    return idle
