"""Point the search for inputs at any program, such as a student's, to find where it departs from the solution.

with challenging(grader, seed) as challenger:
    for name, cases in challenger.failing_cases(submission).items(): ...
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from grader.assignment.cases import ANSWERS, Case, inputs_of
from grader.authoring.generation.layouts import Inputs
from grader.authoring.search.candidates import Attempt, Candidate, size_of
from grader.authoring.search.footprints import take_footprint
from grader.authoring.search.gathering import SEARCH_TICKS, Gatherer, gathering
from grader.authoring.search.steering import Search
from grader.authoring.solution.answering import Tried
from grader.authoring.solution.departures import differences
from grader.authoring.solution.fairness import Unfair
from grader.authoring.solution.solution import Solution, running_solution
from grader.authoring.solution.tripped_asserts import learn_required_asserts
from grader.checks.declarations import Check
from grader.checks.session.session import Session
from grader.grading.grader import Grader
from grader.grading.judge.live import run_cases
from grader.grading.judge.runner import Runner
from grader.languages.base import Selection
from grader.model.submission import Submission

Rival = Callable[[], AbstractContextManager[Runner]]
"""Runs other code than the solution's, within the block."""
TRIES = 300
MOST_SUSPECTS, MOST_SHRINKS = 12, 60


class Challenger:
    """Searches one program after another. What it has learned of the solution serves for them all."""

    def __init__(self, grader: Grader, solution: Solution, gatherer: Gatherer, checks: Sequence[Check]) -> None:
        """The gatherer must be ready for these checks."""
        self._grader, self.solution, self.gatherer, self.checks = grader, solution, gatherer, checks

    def failing_cases(self, submission: Submission, tries: int = TRIES) -> dict[str, list[Case]]:
        """By the name of a check: fair cases that the code fails, with their answers, the smallest first.

        Only the checks that compare with the solution are searched, and none that is `more_of` another. `tries` is
        for each function, and a class or a program gets fewer. Raises Ungradable if the code cannot be run.
        """
        found = {}
        with self._grader.connected(submission, coverage="route") as (runner, selection):

            def rival() -> AbstractContextManager[Runner]:
                return nullcontext(runner)

            for check in self.checks:
                candidates = self._steered_by(runner, selection, check, tries)
                usual = [each for each in candidates if not each.strays or self._fails_only_there(check, each, rival)]
                if telling := self.telling(check, usual, rival):
                    found[check.name] = [each.tried.case for each in telling]
        return found

    def telling(self, check: Check, candidates: Sequence[Candidate], rival: Rival) -> list[Candidate]:
        """A few fair ones that the rival fails, with their final answers. The smallest that do not stray come first."""
        ordered = sorted(candidates, key=lambda each: (each.strays, size_of(each.inputs)))
        if not (suspects := _failed(check, ordered, rival)):
            return []
        if search := self.gatherer.search_for(check):
            smallest = self.gatherer.trying(check, partial(_shrunk, check, search, suspects[0], rival))
            suspects = suspects if smallest is suspects[0] else [smallest, *suspects]
        try:
            answered = self.solution.answer({check.name: [each.inputs for each in suspects]}, {})[check.name]
        except Unfair:
            return []
        fair = [replace(each, tried=tried) for each in suspects for tried in answered if tried.inputs == each.inputs]
        return _failed(check, [each for each in fair if each.tried.passed], rival)

    def _steered_by(self, runner: Runner, selection: Selection, check: Check, tries: int) -> list[Candidate]:
        """Those that the code seems to fail. The solution answers each input, and the code leaves the footprint."""
        if (search := self.gatherer.search_of(check, runner, selection)) is None:
            return self.gatherer.gather(check, tries)
        failing: list[Candidate] = []

        def both(session: Session, on_the_solution: Attempt, inputs: Inputs) -> Candidate:
            candidate = on_the_solution(inputs)
            if candidate.is_usable and not session.had_fatal_accident:
                outcome = run_cases(session, check, [candidate.tried.case], excusing=False)
                candidate.footprint = take_footprint(session)
                failing.extend([candidate] if outcome.status == "failed" else [])
            return candidate

        def run(attempt: Attempt) -> list[Candidate]:
            count = tries * 2 // (1 + search.source.cost)
            return runner.in_session(lambda session: search.run(partial(both, session, attempt), count, check.examples))

        with runner.connection.allowance.capped(10 * SEARCH_TICKS):
            kept = set(map(id, self.gatherer.trying(check, run)))
        return [each for each in failing if id(each) in kept]

    def _fails_only_there(self, check: Check, stray: Candidate, rival: Rival) -> bool:
        """Code may take a range for granted. If it is right on both sides of a number, it has no such excuse."""
        search = self.gatherer.search_for(check)
        if search is None or stray.is_misshapen or not (outside := search.domain.out_of_range(stray.values)):
            return False
        if any(search.domain.range_of(place).kind == "work" for _, place, _ in outside):
            return False
        with_number = search.domain.layout.with_number
        around = [with_number(stray.values, at, number + step) for at, _, number in outside for step in (-1, 1)]
        neighbours = self.gatherer.trying(check, lambda attempt: list(map(attempt, around)))
        return all(each.is_usable for each in neighbours) and not _failed(check, neighbours, rival)


def _failed(check: Check, candidates: Sequence[Candidate], rival: Rival) -> list[Candidate]:
    tried: list[Tried] = [each.tried for each in candidates]
    failed = []
    with rival() as runner:
        for index, outcome in islice(differences(runner, check, tried), MOST_SUSPECTS):
            failed.append(candidates[index])
            if outcome.had_a_fatal_accident:
                candidates[index].is_fatal = True
                break
    return failed


def _shrunk(check: Check, search: Search, best: Candidate, rival: Rival, attempt: Attempt) -> Candidate:
    """Leave out one call, item or line after another, for as long as the rival still fails."""
    domain, tries = search.domain, 0 if best.is_fatal or best.strays else MOST_SHRINKS
    smaller = domain.layout.smaller(best.values)
    with suppress(StopIteration):
        for _ in range(tries):
            inputs = next(smaller)
            if search.source.is_about_its_subject(inputs) and not domain.is_misshapen(inputs):
                candidate = attempt(inputs)
                if candidate.is_usable and _failed(check, [candidate], rival):
                    best, smaller = candidate, domain.layout.smaller(candidate.values)
                if candidate.is_fatal:
                    break
    return best


def searchable_checks(grader: Grader) -> list[Check]:
    """Those that draw inputs and compare with the solution. One that is `more_of` another would find nothing new."""
    plan = grader.plan
    drawing = [check for check in plan.checks_file.checks.values() if check.draws and not check.more_of]
    return [check for check in drawing if any(ANSWERS in case for case in plan.cases[check.name])]


@contextmanager
def challenging(grader: Grader, seed: int = 0, checks: Sequence[Check] | None = None) -> Iterator[Challenger]:
    """The assignment's cases must be up to date. By default, the `searchable_checks` are searched."""
    checks = searchable_checks(grader) if checks is None else checks
    with running_solution(grader) as solution, gathering(grader, solution, seed) as gatherer:
        if checks:
            learn_required_asserts(solution)
            saved = {check.name: grader.plan.cases.get(check.name, [])[::4] for check in checks}
            gatherer.get_ready(checks, {name: list(map(inputs_of, cases)) for name, cases in saved.items()})
        yield Challenger(grader, solution, gatherer, checks)
