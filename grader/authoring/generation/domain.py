"""The inputs that a check may be given: a range for each place that holds numbers, and the shapes of the examples."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any, Literal

from grader.authoring.generation.layouts import Inputs, Layout, Place, like
from grader.authoring.generation.shapes import Misfit, Shape

SMALL = 20
WIDE = 10_000
"""Its square still fits Java's int many times over."""
FAR = 1_200_002
"""Past any 999999 that a minimum starts at. It is even, and a multiple of no other small number."""


@dataclass(frozen=True)
class Range:
    """The numbers that one place may hold."""

    low: float
    high: float
    kind: Literal["wide", "scale", "work", "fixed"] = "wide"
    """A `scale` is one such as 0 to 100. A number that sets the `work` stays near its examples. One that is `fixed`,
    such as the 0 that ends the input, is left as it comes."""
    usual: float = SMALL
    """About as large as the examples."""
    moves: bool = False
    """The numbers of all such places may be moved `FAR` together."""
    turning_points: tuple[int, ...] = ()
    """Large numbers, from each of which on the solution does something new."""

    def holds(self, number: float) -> bool:
        return self.kind == "fixed" or self.low <= number <= self.high

    def drawn(self, old: Any, random: Random) -> Any:
        """Of the same type as `old`."""
        high = self.high if self.kind != "wide" else min(self.high, self.usual)
        low = min(max(self.low, -high), high)
        if type(old) is int:
            return random.randint(math.ceil(low), max(math.floor(high), math.ceil(low)))
        number = round(random.uniform(low, high), random.choice((0, 1, 2) if high > 1 else (1, 2)))
        return float(min(max(number, low), high))


@dataclass
class Domain:
    """Brings made-up inputs within what is assumed, and spreads them over it."""

    layout: Layout
    shapes: Sequence[Shape]
    ranges: Mapping[Place, Range]
    elsewhere: Range
    """For a place that has no range of its own."""
    largest_answer: float = math.inf
    """A whole number beyond this is near overflow, or would take naive code too long to reach."""

    def range_of(self, place: Place) -> Range:
        return self.ranges.get(place, self.elsewhere)

    def is_misshapen(self, inputs: Inputs) -> bool:
        return not all(shape.holds(inputs) for shape in self.shapes)

    def out_of_range(self, inputs: Inputs) -> list[tuple[int, Place, Any]]:
        """Each such number, with its index among `layout.numbers`."""
        numbers = self.layout.numbers(inputs)
        offset = self._offset(numbers)
        return [(at, place, n) for at, (place, n) in enumerate(numbers) if not self._holds(place, n, offset)]

    def fitted(self, inputs: Inputs, random: Random, without: Shape | None = None) -> Inputs:
        """With as little changed as it takes. Numbers that were equal stay so, where they can."""
        offset = self._offset(self.layout.numbers(inputs))
        replaced: dict[Any, Any] = {}

        def fit(place: Place, number: Any) -> Any:
            own = self.range_of(place)
            for choice in (number, number + offset * own.moves, -number, replaced.get(number, number)):
                if self._holds(place, choice, offset):
                    return like(number, choice) if choice is not number else number
            replaced[number] = own.drawn(number, random) + offset * own.moves
            return replaced[number]

        inputs = self.layout.with_numbers(inputs, fit)
        for shape in self.shapes:
            with suppress(Misfit):
                inputs = inputs if shape is without else shape.restored(inputs)
        return inputs

    def spread(self, inputs: Inputs, random: Random, redraws: float) -> Inputs:
        """Made-up numbers are small. This stretches or moves them and keeps their order, or else draws them anew."""
        factor = 10 ** random.uniform(0.5, 3) if random.random() < 0.3 else 1
        offset = random.choice((FAR, FAR, -FAR, -2 * SMALL)) if random.random() < 0.25 else 0
        is_redrawn = random.random() < redraws
        changed: dict[Any, Any] = {}

        def change(place: Place, number: Any) -> Any:
            own = self.range_of(place)
            if own.kind == "fixed":
                return number
            if number not in changed and own.turning_points and random.random() < 0.25:
                point = random.choice(own.turning_points)
                changed[number] = random.choice((point - 1, point, *random.sample(range(point // 4, 2 * point), 4)))
            elif number not in changed and is_redrawn and random.random() < 0.7:
                changed[number] = own.drawn(number, random)
            elif number not in changed and own.kind == "wide" and factor > 1 and own.moves >= bool(offset):
                changed[number] = round((number + random.random()) * factor, 0 if type(number) is int else 2)
            new = like(number, changed[number]) if own.holds(changed.get(number, math.inf)) else number
            return like(number, new + offset) if own.moves and (offset > 0 or own.low < 0) else new

        return self.layout.with_numbers(inputs, change)

    def straying(self, inputs: Inputs, random: Random) -> Inputs:
        """With one number just outside its range. The solution may turn out to have a rule for that."""
        if not (numbers := self.layout.numbers(inputs)):
            return inputs
        at = random.choice((len(numbers) - 1, random.randrange(len(numbers))))
        own, number = self.range_of(numbers[at][0]), numbers[at][1]
        outside = [math.ceil(own.low) - 1, -abs(number) - 1, *([own.high + 1] if own.kind == "scale" else [])]
        return self.layout.with_number(inputs, at, random.choice(outside))

    def _offset(self, numbers: list[tuple[Place, Any]]) -> int:
        """How far the input has been moved, if at all."""
        moving = [(own, number) for place, number in numbers if (own := self.range_of(place)).moves]
        if any(number > own.high and abs(number - FAR) <= own.high for own, number in moving):
            return FAR
        return -FAR if any(number < own.low < 0 and abs(number + FAR) <= own.high for own, number in moving) else 0

    def _holds(self, place: Place, number: float, offset: int) -> bool:
        own = self.range_of(place)
        return abs(number - offset) <= own.high if offset and own.moves else own.holds(number)
