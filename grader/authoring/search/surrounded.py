"""Gather the inputs of a check that has surroundings. They are made from its samples, with no steering."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import msgspec

from grader.assignment.cases import FILES, TYPED, Case, SavedAnswer, arguments_of
from grader.authoring.generation.draw import Draw
from grader.authoring.generation.furnishing import Furnisher, turning_points
from grader.authoring.generation.layouts import Inputs
from grader.authoring.generation.values import CannotMake
from grader.authoring.search.candidates import Candidate
from grader.authoring.solution.answering import Answerer, Tried
from grader.authoring.solution.fairness import Unfair, Unfairness
from grader.checks.declarations import Check
from grader.checks.inputs import examples_of
from grader.checks.surroundings import texts_in
from grader.model.spec import Assignment
from grader.sandbox.protocol.codec import compact, encode_inputs

TRIES_FOR_EACH, MOST_ACCIDENTS = 3, 6
_SIGNS = re.compile(r'[,;"\n]')


def in_surroundings(
    check: Check,
    assignment: Assignment,
    arguments: Callable[[Draw], Inputs],
    draws: Iterator[Draw],
    attempt: Callable[[Case], Candidate],
    count: int,
) -> list[Candidate]:
    """Up to `count` different inputs that the solution answers."""
    furnisher, found, accidents = Furnisher(check, assignment), dict[str, Candidate](), 0
    shows_signs = any(map(_has_signs, examples_of(check)))
    for draw in islice(draws, count * TRIES_FOR_EACH):
        # Its prompts, its line ends and the names of its files are no arguments.
        words = tuple(each for each in turning_points(draw.constants) if isinstance(each, str))
        draw.constants = replace(draw.constants, texts=words)
        with suppress(CannotMake):
            own = encode_inputs(arguments(draw))
            candidate = attempt(furnisher.furnished(own, draw))
            accidents += candidate.had_an_accident
            # Right code may put quotes round a comma that it writes to a file, or may not.
            has_written = any(answer.effects and answer.effects.files for answer in candidate.tried.answers)
            candidate.strays = draw.extreme
            if candidate.is_usable and (shows_signs or not has_written or not _has_signs(candidate.inputs)):
                found.setdefault(candidate.text, candidate)
        if len(found) >= count or accidents >= MOST_ACCIDENTS:
            break
    # Where the solution takes a turn that no other input makes it take, it has a rule for the input.
    usual = {turn for each in found.values() if not each.strays for turn in each.footprint.turns}
    for each in found.values():
        each.strays = each.strays and usual.issuperset(each.footprint.turns)
    return list(found.values())


def _has_signs(case: Case) -> bool:
    return any(map(_SIGNS.search, texts_in(arguments_of(case))))


def most_in_the_same(cases: list[Case]) -> tuple[list[Case], Case]:
    """The arguments of the cases that share the commonest surroundings, and those surroundings."""
    around = [{key: case[key] for key in (TYPED, FILES) if key in case} for case in cases]
    counts = Counter(map(compact, around))
    commonest = max(around, key=lambda each: counts[compact(each)])
    return [arguments_of(case) for case, own in zip(cases, around, strict=True) if own == commonest], commonest


def refuse_what_is_kept(check: Check, answerer: Answerer, apart: list[Candidate]) -> None:
    """Raises Unfair if these, which were each tried in a new state, get other answers when they share one.

    They do from a solution that reads its file only once, or that keeps a Scanner with a part of a line unread.
    """
    if not (cases := [each.inputs for each in apart if not each.tried.runs]):
        return
    expected = [_outcome(each.tried) for each in apart]
    if list(map(_outcome, answerer.try_all(check, cases * 2))) != expected * 2:
        (again,) = answerer.try_all(replace(check, fresh_state=True), cases[:1])
        if _outcome(again) == expected[0]:  # If it does not repeat itself, that is another flaw.
            raise Unfair([Unfairness(check, "state")])


def _outcome(tried: Tried) -> list[SavedAnswer]:
    """Without the parts that are saved only once the solution has been seen to need them."""
    return [msgspec.structs.replace(each, printed=None, arguments=None) for each in tried.answers]
