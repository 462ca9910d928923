"""Bring `cases.json` up to date with the checks and the solution."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from random import Random

import msgspec

from grader.assignment.cases import Case, SavedCases, format_cases, inputs_of, read_cases, solution_digest
from grader.assignment.files import CASES_FILE
from grader.authoring.cases.assumed import keep_assumptions
from grader.authoring.cases.chooser import Chooser
from grader.authoring.cases.found import Inputs, found_so_far, still_among, with_found
from grader.authoring.cases.overview import answered_items, every_item
from grader.authoring.generation.runs import pattern_of
from grader.authoring.solution.program_calls import add_calls_to_runs
from grader.authoring.solution.solution import Solution, running_solution
from grader.authoring.solution.tripped_asserts import learn_required_asserts
from grader.checks.cases import undrawn
from grader.checks.checks_file import ChecksFile, describe_error, load_checks
from grader.checks.declarations import Check
from grader.checks.fingerprint import fingerprint
from grader.checks.inputs import draw, drawing, examples_of
from grader.grading.pool import Setup
from grader.model.authoring import Update
from grader.model.errors import GraderError, InputError
from grader.model.overview import ItemOverview
from grader.model.spec import Assignment
from grader.model.storage import write_atomically
from grader.report.progress import Progress
from grader.sandbox.protocol.codec import compact, encode_plain


@dataclass(frozen=True)
class CasesOptions:
    """How `grader cases` is to draw."""

    seed: int = 0
    everything: bool = False
    """Draw anew even the cases that are up to date."""
    portable: bool = False
    found: Inputs = field(default_factory=dict)
    """Inputs that show a student's program to be wrong, to add and to keep."""
    in_full: bool = False
    """Describe every item and every case, and not only what has changed."""


def update_cases(
    assignment: Assignment, request: CasesOptions, progress: Progress, look: Callable[[Solution], None] | None = None
) -> Update:
    """Draw the cases that are out of date. Nothing is written unless every check can be given its cases.

    `look` is given the running solution first, which spares a caller from starting it too.
    """
    checks_file, update = load_checks(assignment), Update()
    saved = {} if request.everything else read_cases(assignment)
    stale = undrawn(checks_file, assignment, saved)
    cases: dict[str, list[Case]] = {}
    for name, check in checks_file.checks.items():
        if name in stale:
            cases[name] = _first_draw(check, assignment, request.seed)
        else:
            cases[name] = list(map(inputs_of, saved[name].cases)) if check.draws else [{}]
    found = found_so_far(checks_file, assignment)
    found |= {name: [*found.get(name, ()), *inputs] for name, inputs in request.found.items()}
    solved: dict[str, list[Case]] = {}
    solved_by, described = "", list[ItemOverview]()
    if checks_file.may_compare or any(check.about for check in checks_file.checks.values()):
        solved_by = solution_digest(assignment)
        unchanged = {name for name, each in saved.items() if each.solved_by == solved_by} - set(stale)
        setup = Setup(assignment, cache=False, portable=request.portable, cases=cases)
        try:
            with closing(setup.grader()) as grader, running_solution(grader) as solution:
                if look:
                    look(solution)
                update.required_asserts = learn_required_asserts(solution)
                if update.required_asserts:  # The mutants must be able to raise them too.
                    setup = replace(setup, assignment=msgspec.structs.replace(assignment, requires_asserts=True))
                chooser = Chooser(grader, solution, setup, request.seed, progress, update)
                solved = with_found(chooser.choose(cases, stale, unchanged), found, solution)
                add_calls_to_runs(solution, solved)
                changed = {name for name in solved if name in stale or name not in unchanged}
                described = answered_items(solution, solved, changed, request.in_full)
        except (InputError, GraderError):
            raise
        except Exception as error:
            raise InputError(describe_error(error, assignment.folder)) from None
    written = _stamped(checks_file, assignment, cases | solved, dict.fromkeys(solved, solved_by))
    for name, each in written.items():
        each.found = still_among(each.cases, found.get(name, []))
    write_atomically(assignment.folder / CASES_FILE, format_cases(written, assignment.solution_ticks))
    update.counts = {
        name: len(each.cases)
        for name, each in written.items()
        if name in stale or name not in saved or each.cases != saved[name].cases
    }
    update.items = every_item(assignment, checks_file.checks.values(), cases | solved, described, request.in_full)
    keep_assumptions(assignment, update, stale)
    return update


def _first_draw(check: Check, assignment: Assignment, seed: int) -> list[Case]:
    with drawing(check, assignment.folder):
        drawn = examples_of(check) + _drawn(check, seed)
    distinct = {compact(case): case for case in drawn}
    return [distinct[text] for text in sorted(distinct, key=len)]


def _drawn(check: Check, seed: int) -> list[Case]:
    """Runs that are like samples need only chance, and Hypothesis would first read every module for its constants."""
    patterns = {name: pattern for name, each in check.strategies.items() if (pattern := pattern_of(each))}
    if len(patterns) < len(check.strategies):
        return draw(check, seed, check.cases)
    random = Random(f"{seed} {check.name} {[each.salt for each in patterns.values()]}")
    count = check.cases if patterns else 0
    return [{name: encode_plain(each.run(random)) for name, each in patterns.items()} for _ in range(count)]


def _stamped(
    checks_file: ChecksFile, assignment: Assignment, cases: dict[str, list[Case]], solved_by: dict[str, str]
) -> dict[str, SavedCases]:
    # Cases that are kept are stamped anew too, since their fingerprint may be of another version.
    return {
        name: SavedCases(fingerprint(check, checks_file, assignment.folder), cases[name], solved_by.get(name, ""))
        for name, check in checks_file.checks.items()
        if check.draws or name in solved_by
    }
