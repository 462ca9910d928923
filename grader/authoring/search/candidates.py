"""An input that was tried on the solution, with what came of it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.assignment.cases import Case, SavedAnswer
from grader.authoring.generation.layouts import Inputs
from grader.authoring.search.footprints import Footprint
from grader.authoring.solution.answering import Tried
from grader.checks.session.failures import FATAL_ACCIDENTS
from grader.checks.verdicts import Failed
from grader.model.values import Thrown
from grader.sandbox.protocol.codec import compact
from grader.sandbox.protocol.forms import leaves_of

MAX_ANSWER_CHARACTERS = 4000
_PIECE = re.compile(r"(-?\d{1,18}(?:\.\d+)?)|[^\s\d-]+|\S")


@dataclass
class Candidate:
    """It may be saved as a case, if it is usable."""

    values: Inputs
    tried: Tried
    footprint: Footprint
    is_pruned: bool = False
    """Calls that the solution did not answer have been left out."""
    strays: bool = False
    """It lies outside what is assumed, and the solution was not seen to have a rule for it."""
    is_misshapen: bool = False
    """It lacks a shape of the examples."""
    is_novel: bool = False
    """It strays, but only in its length, or some comparison came out as it does for no other input."""
    is_fatal: bool = False
    """Some other code took long to fail on it."""

    @property
    def inputs(self) -> Case:
        return self.tried.inputs

    @cached_property
    def text(self) -> str:
        return compact(self.inputs)

    @property
    def had_an_accident(self) -> bool:
        return isinstance(self.tried.obstacle, Failed) and self.tried.obstacle.mistake in FATAL_ACCIDENTS

    @property
    def has_crashed(self) -> bool:
        """The solution ran into an exception, and not into an `assert` of its own."""
        thrown = getattr(self.tried.obstacle, "actual", None)
        return isinstance(thrown, Thrown) and thrown.name != "AssertionError"

    @cached_property
    def answer_length(self) -> int:
        answers = self.tried.answers
        return max(
            (len(repr((each.gave, each.printed, each.ran and each.ran.pieces, each.effects))) for each in answers),
            default=0,
        )

    @property
    def is_usable(self) -> bool:
        return not self.tried.obstacle and self.answer_length <= MAX_ANSWER_CHARACTERS

    @cached_property
    def answer(self) -> list[Any]:
        """All that the solution gave, raised and printed, as a row of plain values. What it printed is in pieces."""
        return [] if self.tried.obstacle else [leaf for each in self.tried.answers for leaf in _as_a_row(each)]

    @cached_property
    def pieces(self) -> list[Any]:
        """The same, with each text in pieces too."""
        return [piece for leaf in self.answer for piece in (pieces_of(leaf) if isinstance(leaf, str) else [leaf])]

    @property
    def largest_answer(self) -> int:
        return max((abs(leaf) for leaf in self.answer if type(leaf) is int), default=0)


Attempt = Callable[[Inputs], Candidate]


def size_of(inputs: Case) -> tuple[int, int, str]:
    """For sorting, the smallest first."""
    text = compact(inputs)
    return len(text), text.count("-"), text


def pieces_of(text: str) -> list[Any]:
    """Its numbers, words and signs."""
    found = _PIECE.finditer(text)
    return [piece[0] if not piece[1] else float(piece[1]) if "." in piece[1] else int(piece[1]) for piece in found]


def _as_a_row(answer: SavedAnswer) -> Iterator[Any]:
    yield from leaves_of([answer.raised or answer.gave, answer.arguments or []], reading="int")
    yield from pieces_of(answer.printed or "")
    if ran := answer.ran:
        yield from pieces_of(" ".join([*ran.pieces, *filter(None, ran.files.values()), f"status{ran.status}."]))
    for state in answer.objects:
        for inner in (*state.queries, *filter(None, [state.items]), *(use for _, use in state.uses)):
            yield from _as_a_row(inner)
    for query in answer.then:
        yield from _as_a_row(query)
