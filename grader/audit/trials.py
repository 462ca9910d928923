"""What each process of an audit does: grade one solution, or find the first check that one mutant fails."""

from dataclasses import dataclass
from typing import Literal

from grader.assignment.variants import Variant
from grader.checks.suite import blame
from grader.grading.grader import Grader, Ungradable
from grader.intake.upload import submission_of
from grader.model.errors import InputError
from grader.model.result import Person, Result
from grader.mutation.mutants import Planted


@dataclass(frozen=True)
class Trial:
    planted: Planted
    only: frozenset[str] = frozenset()
    """Try just these checks, and all of them."""


@dataclass(frozen=True)
class Fate:
    status: Literal["killed", "survived", "not compiled", "error"]
    failed: tuple[str, ...] = ()
    error: str = ""


def grade_variant(grader: Grader, variant: Variant) -> Result:
    return grader.grade(submission_of(variant.files), Person(variant.name, variant.name))


def try_mutant(grader: Grader, trial: Trial) -> Fate:
    failed: list[str] = []
    items: dict[str, set[str]] = {}
    try:
        with grader.connected(submission_of(trial.planted.files)) as (runner, _):
            if runner.connection.program.broken:
                return Fate("not compiled")
            for check in (check for check in grader.plan.checks if not trial.only or check.name in trial.only):
                status = runner.run(check.name).status
                items.setdefault(check.item, set()).add(status)
                failed += [check.name] * (status in ("failed", "review"))
                if failed and not trial.only:
                    break
    except Ungradable as error:
        return Fate("not compiled" if error.problem.id == "does-not-compile" else "killed")
    except InputError:
        raise
    except Exception as error:
        return Fate("error", error=blame(error, grader.assignment.folder))
    return Fate("killed" if failed or {"skipped"} in items.values() else "survived", tuple(failed))
