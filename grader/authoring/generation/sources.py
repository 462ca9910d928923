"""Where a search gets its inputs from: new ones, and small changes to those that proved interesting."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from grader.authoring.generation.cases import Inventor
from grader.authoring.generation.constants import Constants
from grader.authoring.generation.draw import Draw
from grader.authoring.generation.layouts import ArgumentLayout, Inputs, Layout, RunLayout, SequenceLayout
from grader.authoring.generation.runs import RunPattern, pattern_of
from grader.authoring.generation.stretching import Stretched, longer_arguments, longer_sequences
from grader.checks.declarations import Check
from grader.model.types import ARRAY_MAKERS
from grader.model.values import SIMPLE

MOST_CALLS = 24


class InputSource(ABC):
    """Makes the inputs of one check. Both ways raise CannotMake."""

    layout: Layout
    family: str
    """The checks of one family, such as a class, have one domain."""
    examples: Sequence[Inputs]
    """All that the author gave for that family."""
    redraws = 0.4
    """The share of new inputs whose numbers are drawn without regard to each other."""
    least: float = 0
    """Of a number, unless something allows less."""
    cost = 1
    """Roughly, of trying one input."""

    @abstractmethod
    def new(self, draw: Draw) -> Inputs: ...

    @abstractmethod
    def near(self, inputs: Inputs, draw: Draw) -> Inputs: ...

    def longer(self, known: Sequence[Inputs], constants: Constants, random: Random) -> Iterable[Stretched]:
        """Like those, and as long as the constants. Not for a program, whose constant may be a buffer's size."""
        return ()

    def is_about_its_subject(self, inputs: Inputs) -> bool:
        return True

    def up_to_its_subject(self, inputs: Inputs) -> Inputs:
        """Without what follows the last use of the member that the check is about."""
        return inputs


def source_for(check: Check, inventor: Inventor, checks: Sequence[Check]) -> InputSource | None:
    """None if the author draws the inputs in a way of their own."""
    if check.about:
        return (_Sequences if check.about.is_sequence else _Arguments)(check, inventor, checks)
    if not check.parameters:
        return _Nothing(check)
    patterns = [pattern_of(strategy) for strategy in check.strategies.values()]
    return _Runs(check, patterns[0]) if len(patterns) == 1 and patterns[0] else None


class _Arguments(InputSource):
    def __init__(self, check: Check, inventor: Inventor, checks: Sequence[Check]) -> None:
        assert check.about
        self._check, self._inventor, key = check, inventor, check.about.key
        parameters = zip(check.parameters, inventor.subject(check).parameters, strict=False)
        tables = [name for name, parameter in parameters if parameter.type.name in ARRAY_MAKERS]  # See `tables.py`.
        stated = check.parameters if inventor.subject(check).kind == "variable" else []  # See `stated.py`.
        self.layout = ArgumentLayout(key, [*check.about.strategies, *tables, *stated])
        self.family = f"{key}({', '.join(check.parameters)}) but {sorted(check.about.strategies)}"
        alike = [other for other in checks if other.about and other.about.key == key]
        self.examples = [each for other in alike if other.parameters == check.parameters for each in other.examples]

    def new(self, draw: Draw) -> Inputs:
        return self._inventor.inputs(self._check, draw)

    def near(self, inputs: Inputs, draw: Draw) -> Inputs:
        return self._inventor.near(self._check, inputs, draw) if inputs else inputs

    def longer(self, known: Sequence[Inputs], constants: Constants, random: Random) -> Iterable[Stretched]:
        names = [name for _, values in self.layout.calls(known[0]) for name in values]
        return longer_arguments(known, names, constants.whole, random)


class _Sequences(InputSource):
    redraws, cost = 0.15, 3

    def __init__(self, check: Check, inventor: Inventor, checks: Sequence[Check]) -> None:
        self._check, self._inventor, self._subject = check, inventor, inventor.subject(check)
        members = sorted(inventor.members_around(self._subject), key=lambda member: len(member.parameters))
        self.layout = SequenceLayout({member.name: [each.name for each in member.parameters] for member in members})
        self.family = self._subject.owner
        alike = [c for c in checks if c.about and c.about.is_sequence and inventor.subject(c).owner == self.family]
        self.examples = [{check.parameters[0]: steps} for c in alike for each in c.examples for steps in each.values()]

    def new(self, draw: Draw) -> Inputs:
        return self._inventor.inputs(self._check, draw)

    def near(self, inputs: Inputs, draw: Draw) -> Inputs:
        """Mostly with more calls, which use what the earlier ones were given. So their effects come to be seen."""
        ((name, (first, *steps)),) = inputs.items()
        random, given = draw.random, [value for _, *values in steps for value in values]
        draw.earlier += given
        others = self.new(draw)[name][1:] or steps
        if not others:
            return inputs
        at, (member, *arguments) = random.randint(0, len(steps)), random.choice(others)
        alike = [value for value in given if arguments and type(value) is type(arguments[0]) in SIMPLE]
        for_each = [[member, value, *arguments[1:]] for value in dict.fromkeys(alike)][:8] or [[member, *arguments]] * 3
        changes: list[list[Any]] = [
            steps + others[:4],
            steps + for_each,
            steps + for_each,
            [*steps[:at], [member, *arguments], *steps[at:]],
            steps[:at] + steps[at + 1 :],
            steps[: at + 1] + steps[at:],
        ]
        changed = {name: [first, *random.choice(changes)[:MOST_CALLS]]}
        return changed if self.is_about_its_subject(changed) else inputs

    def longer(self, known: Sequence[Inputs], constants: Constants, random: Random) -> Iterable[Stretched]:
        return longer_sequences(known, constants.whole, random)

    def is_about_its_subject(self, inputs: Inputs) -> bool:
        return any(step[0] == self._subject.name for steps in inputs.values() for step in steps)

    def up_to_its_subject(self, inputs: Inputs) -> Inputs:
        ((name, steps),) = inputs.items()
        own = [at for at, step in enumerate(steps) if step[0] == self._subject.name]
        return {name: steps[: own[-1] + 1]} if own else inputs


class _Nothing(InputSource):
    def __init__(self, check: Check) -> None:
        self.layout, self.family, self.examples = ArgumentLayout("", ()), check.name, []

    def new(self, draw: Draw) -> Inputs:
        return {}

    def near(self, inputs: Inputs, draw: Draw) -> Inputs:
        return {}


class _Runs(InputSource):
    redraws, cost = 0.15, 5

    def __init__(self, check: Check, pattern: RunPattern) -> None:
        self._pattern, self._name = pattern, check.parameters[0]
        self.family = (check.more_of or check).name
        self.examples = [*({self._name: dict(sample)} for sample in pattern.samples), *check.examples]
        self.layout = RunLayout(pattern.samples)
        self.least = min([0.01, *(each for each in pattern.near if not isinstance(each, str))])

    def new(self, draw: Draw) -> Inputs:
        return {self._name: self._pattern.run(draw.random)}

    def near(self, inputs: Inputs, draw: Draw) -> Inputs:
        return {self._name: self._pattern.run(draw.random, inputs[self._name])}
