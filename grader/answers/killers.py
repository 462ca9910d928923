"""For each mutant of the solution, find the first input that shows it to be wrong."""

from dataclasses import dataclass, field
from functools import partial

from grader.checks.declarations import Check
from grader.grading.grader import Grader, Ungradable
from grader.intake.upload import submission_of
from grader.judge.answering import hurry
from grader.judge.live import run_cases
from grader.judge.runner import Runner
from grader.mutation.mutants import Planted


@dataclass
class Hunt:
    is_alive: bool = True
    killers: dict[str, int] = field(default_factory=dict)
    """By the name of a check, the index of a case."""


def hunt(grader: Grader, planted: Planted) -> Hunt | None:
    """None if the mutant cannot run. Each check of its own method gets a killer; the others run only until one has."""
    found = Hunt()
    try:
        with grader.connected(submission_of(planted.files)) as (runner, _):
            if runner.connection.program.broken:
                return None
            hurry(runner.connection)
            checks = grader.plan.suite.checks.values()
            own = [check for check in checks if _is_about(runner, check, planted.mutant.method)]
            for check in [*own, *(check for check in checks if check not in own and not check.hidden)]:
                if not found.is_alive and check not in own:
                    break
                cases = grader.plan.cases[check.name]
                outcome = runner.in_session(partial(run_cases, check=check, cases=cases, excusing=False))
                if outcome.status in ("failed", "skipped"):
                    found.is_alive, found.killers[check.name] = False, outcome.index
    except Ungradable:
        return None
    return found


def _is_about(runner: Runner, check: Check, method: str) -> bool:
    """A check that names no member may be about any."""
    if check.about is None:
        return True
    member = runner.connection.assignment.interface.members[check.about.key]
    names = {member.name, runner.connection.bindings[member.key].name}
    return method in names or (member.kind == "constructor" and method in ("__init__", "<init>"))
