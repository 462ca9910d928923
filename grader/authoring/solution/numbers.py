"""Learn from many answers how the numbers in each are to be compared."""

import re
from collections.abc import Iterable, Iterator

from grader.assignment.cases import SavedAnswer
from grader.model.calls import Json
from grader.model.interface import Interface
from grader.sandbox.protocol.forms import leaves_of

_DECIMAL = re.compile(r"\d\.\d")


class NumberKinds:
    """A member that has never given a float is held to whole numbers. One that gives 0 or 2.5 may also give 0.0."""

    def __init__(self, interface: Interface) -> None:
        self._members = interface.members
        self._give_floats = {
            key for key, member in self._members.items() if any(part.kind == "float" for part in member.type.walk())
        }

    def note(self, answers: Iterable[SavedAnswer]) -> None:
        for answer in _with_queries(answers):
            if any(isinstance(leaf, float) for leaf in _leaves_in(answer)):
                self._give_floats.add(answer.to)

    def mark(self, answers: Iterable[SavedAnswer]) -> None:
        for answer in _with_queries(answers):
            leaves, member = list(_leaves_in(answer)), self._members.get(answer.to)
            texts = [leaf for leaf in (*leaves, answer.printed) if isinstance(leaf, str)]
            answer.decimals = any(map(_DECIMAL.search, texts))
            # Where the declared type is a whole number, that already says it.
            if member and member.type.kind != "int" and answer.to not in self._give_floats and not answer.objects:
                answer.whole = any(type(leaf) is int for leaf in leaves)


def _with_queries(answers: Iterable[SavedAnswer]) -> Iterator[SavedAnswer]:
    for answer in answers:
        yield answer
        yield from _with_queries(answer.then)
        for other in answer.others:
            yield from _with_queries(other.queries)
        for state in answer.objects:
            yield from _with_queries(state.queries)


def _leaves_in(answer: SavedAnswer) -> Iterator[Json]:
    return leaves_of([answer.gave, answer.arguments], reading="float")
