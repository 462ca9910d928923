"""What each process of an audit does: grade one solution, or find the first check that one mutant fails."""

from dataclasses import dataclass
from typing import Literal

from grader.assignment.variants import Variant
from grader.authoring.audit.mutants import Planted
from grader.checks.checks_file import describe_error
from grader.grading.connecting import Ungradable
from grader.grading.grader import Grader
from grader.grading.uploads.upload import submission_of
from grader.model.errors import InputError
from grader.model.result import Person, Result
from grader.model.spec import Item


@dataclass(frozen=True)
class MutantJob:
    """One mutant to try."""

    planted: Planted
    only: frozenset[str] = frozenset()
    """Try just these checks, and all of them."""
    first: tuple[str, ...] = ()
    """The properties that run its line, the likeliest to fail it first. Empty if that is not known."""


@dataclass(frozen=True)
class Fate:
    """What became of a mutant, and the checks that it failed."""

    status: Literal["killed", "survived", "not compiled", "error"]
    failed: tuple[str, ...] = ()
    error: str = ""


def grade_variant(grader: Grader, variant: Variant) -> Result:
    """Its result, without the items that are marked by hand, or that grade tests which it does not have.

    A variant is written to try the checks, so its style counts only if it says that it loses that item.
    """
    assignment, is_the_authors_own = grader.assignment, variant.name in ("reference", "template")
    outlines = (grader.languages[variant.language].outline(file) for file in variant.files)
    has_tests = is_the_authors_own and any(outline.has_tests for outline in outlines)

    def counts(item: Item) -> bool:
        if item.lint:
            is_whole = is_the_authors_own and (has_tests or not assignment.grades_tests)
            return bool(item.points) and (is_whole or item.id in variant.loses)
        return not item.manual and (has_tests or not (item.catches or item.coverage))

    only = [item.id for item in assignment.items if counts(item)]
    return grader.grade(
        submission_of(variant.files), Person(variant.name, variant.name), fixes=False, only=only or ["no item"]
    )


def try_mutant(grader: Grader, trial: MutantJob) -> Fate:
    failed: list[str] = []
    items: dict[str, set[str]] = {}
    try:
        with grader.connected(submission_of(trial.planted.files)) as (runner, selection):
            if runner.connection.program.broken:
                return Fate("not compiled")
            examiner = grader.examiner(runner, selection, stop_at_a_loop=True)
            places = {name: place for place, name in enumerate(trial.first)}
            # A suite runs as a whole, so it goes first, and all its verdicts are read.
            for check in sorted(examiner.checks, key=lambda each: (not each.test, places.get(each.name, len(places)))):
                is_wanted = check.name in trial.only if trial.only else check.test or not failed
                if is_wanted and check.is_of_the_code:
                    status = examiner.status(check)
                    items.setdefault(check.item, set()).add(status)
                    failed += [check.name] if status in ("failed", "review") else []
    except Ungradable as error:
        return Fate("not compiled" if error.problem.id == "does-not-compile" else "killed")
    except InputError:
        raise
    except Exception as error:
        return Fate("error", error=describe_error(error, grader.assignment.folder))
    return Fate("killed" if failed or {"skipped"} in items.values() else "survived", tuple(failed))
