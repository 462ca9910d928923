"""Learn the range of each number by running the solution with other numbers in its place.

| The solution, as the number changes | Its range |
| Works harder, or its answer soars | Near the examples, so that naive code can pass |
| Only moves its answer along | Wide. If it picks among the numbers by size, also negative, and very large. |
| Does something new only past the wide range | Twice as far as that |
| Does nothing new past some constant | The everyday scale that holds that, such as 1 to 12 |
| Anything else | Wide, and not negative |

An example always lies within the range, and every range is cut short well before an answer would overflow.
"""

import math
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

from grader.authoring.generation.domain import FAR, SMALL, WIDE, Range
from grader.authoring.generation.layouts import ArgumentLayout, Layout, Place, RunLayout, like
from grader.authoring.generation.shapes import BOARD_SIDE
from grader.authoring.search.candidates import Attempt, Candidate
from grader.authoring.search.footprints import NO_FOOTPRINT
from grader.authoring.search.further_out import FURTHEST, turning_points
from grader.checks.verdicts import Skipped

SCALES = (7, 12, 23, 31, 59, 100)
"""Weekdays, months, hours, days, minutes and marks."""
_COUNTED_FROM_ONE = (7, 12, 31)
_PAST_A_SCALE = 30
_OF_A_LIST = ("item", "value")
UNEVEN_WORK = 500
"""How far a number may go if the work only varies with it, as in a test for a prime. Naive code is linear there."""
SAFE_ANSWER, SOARING_ANSWER = 10**8, 10**5
MOST_PLACES, MOST_BASES, MOST_SLOPE = 12, 3, 50


class RangeFinder:
    """Finds the ranges of one function, class or program."""

    def __init__(
        self,
        layout: Layout,
        attempt: Attempt,
        bases: Sequence[Candidate],
        first: dict[Place, Range],
        shown: dict[Place, list[Any]],
        constants: Collection[float],
    ) -> None:
        """`bases` are usable inputs, `first` the ranges to start from, and `shown` the numbers of the examples."""
        self._layout, self._attempt, self._bases, self._shown = layout, attempt, bases, shown
        self._constants = sorted({math.ceil(abs(each)) for each in constants if abs(each) < FAR})
        self.ranges = dict(list(first.items())[:MOST_PLACES])
        self.settling: set[Place] = set()
        """The places at which every large number gets the same answer, or none."""
        self.alike: set[Place] = set()
        """Those whose numbers it only moves along, or that set its work."""
        self._is_steep = False

    def find(self) -> None:
        for place in list(self.ranges):
            if found := self._as_fixed(place) or self._as_fraction(place) or self._as_steep(place):
                self.ranges[place] = found
        rest = [place for place, own in self.ranges.items() if own.kind == "wide"]
        for group in dict.fromkeys(map(tuple, (rest, rest[1:], *([place] for place in rest)))):
            if group and self.alike.isdisjoint(group):
                self._try_moving(group)
        for place in rest:
            own = replace(self.ranges[place], high=self._wide(place))
            if place not in self.alike:
                bounded = self._as_bounded(place, own) or own
                own = (bounded.kind != "work" and self._as_turning(place, own)) or bounded
            self.ranges[place] = own
        self._keep_to_the_calendar()
        self._stop_short_of_overflow()
        for place, own in self.ranges.items():
            if own.low < 0 and own.kind == "wide":
                self.ranges[place] = replace(own, low=-own.high)

    def largest_answer(self, examples: Sequence[Candidate]) -> float:
        usual = 100 * median(base.largest_answer for base in self._bases) if not examples else 0
        limit = SOARING_ANSWER if self._is_steep else max(SAFE_ANSWER, usual)
        return max([limit, *(2 * each.largest_answer for each in examples)])

    def _top(self, place: Place) -> float:
        return max(map(abs, self._shown.get(place, ())), default=0)

    def _wide(self, place: Place) -> float:
        return max(WIDE, 2 * self._top(place), 2 * max(self._constants, default=0))

    def _holders(self, place: Place) -> list[tuple[Candidate, int]]:
        """A few bases that differ elsewhere, each with the index of its last number in that place."""
        found: dict[str, tuple[Candidate, int]] = {}
        for base in self._bases:
            own = [at for at, (other, _) in enumerate(self._layout.numbers(base.values)) if other == place]
            if own:
                found.setdefault(repr(self._layout.with_number(base.values, own[-1], 0)), (base, own[-1]))
        return list(found.values())[:MOST_BASES]

    def _with(self, holder: tuple[Candidate, int], number: float) -> Candidate:
        return _whole(self._attempt(self._layout.with_number(holder[0].values, holder[1], number)))

    def _as_fixed(self, place: Place) -> Range | None:
        """A program's samples agree on it, and the solution takes no other."""
        if not isinstance(self._layout, RunLayout) or len(shown := set(self._shown.get(place, ()))) != 1:
            return None
        others = [number + step for number in shown for step in (1, 2, -1 if number > 1 else 7)]
        is_fixed = not any(self._with(holder, n).is_usable for holder in self._holders(place) for n in others)
        return replace(self.ranges[place], kind="fixed") if is_fixed else None

    def _as_fraction(self, place: Place) -> Range | None:
        """A share or a chance, or the cells of a board."""
        shown = self._shown.get(place, [])
        if place.part == "item" and len(shown) >= BOARD_SIDE**2 and min(shown) >= 0 and 1 < max(shown) <= 9:
            return Range(0, 9 if max(shown) > 4 else max(shown), "scale")
        is_telling = any(0 < number < 1 for number in shown) or (len(shown) > 5 and place.part == "item")
        return Range(0, 1, "scale") if is_telling and all(0 <= number <= 1 for number in shown) else None

    def _as_steep(self, place: Place) -> Range | None:
        """The work or the answer grows at least as fast as the number does."""
        near = math.ceil(max(2 * self._top(place), SMALL))
        for holder in self._holders(place):
            before = self._with(holder, near)
            if before.had_an_accident or all(_has_soared(before, self._with(holder, n), near) for n in _beyond(near)):
                self._is_steep = True
                self.alike.add(place)
                return replace(self.ranges[place], high=near, kind="work")
        return None

    def _try_moving(self, group: Sequence[Place]) -> None:
        """If the solution does not care where zero is, no large or negative number is a special case."""
        bases = [base for base in self._bases if any(place in group for place, _ in self._layout.numbers(base.values))]

        def moved(base: Candidate, factor: int, offset: int) -> Candidate:
            def move(place: Place, number: Any) -> Any:
                return like(number, factor * number + offset) if place in group else number

            return _whole(self._attempt(self._layout.with_numbers(base.values, move)))

        slopes = []
        for base in bases:
            if (own := _slopes(base, moved(base, 1, FAR), FAR)) is None:
                return
            slopes.append(own)
        mirrored = (moved(base, -1, 0) for base in bases)
        picks = any(_sizes(base) != _sizes(other) for base, other in zip(bases, mirrored, strict=True))
        goes_down = all(
            _slopes(base, moved(base, 1, -FAR), -FAR) == own for base, own in zip(bases, slopes, strict=True)
        )
        moves = picks and not any(own.moves for own in self.ranges.values())
        has_a_list = any(place.part in _OF_A_LIST for place in group)
        for place in group:
            is_unexplained = isinstance(self._layout, ArgumentLayout) and not (place.part or place in self._shown)
            is_signed = place.part in _OF_A_LIST or is_unexplained or ((picks or has_a_list) and not place.part)
            low = -WIDE if goes_down and is_signed else 0
            self.ranges[place] = replace(self.ranges[place], low=low or self.ranges[place].low, moves=moves)
        # A lone number that moves nothing may only have had no say in these inputs.
        if len(group) > 1 or picks or any(map(any, slopes)):
            self.alike.update(group)

    def _as_bounded(self, place: Place, wide: Range) -> Range | None:
        """By what the solution does with large numbers."""
        top, holders = self._top(place), self._holders(place)
        start = 1009 + 2 * math.ceil(max([top, *self._constants]))
        fars = [[self._with(holder, number) for number in (*range(start, start + 4), 16 * start)] for holder in holders]
        laps = [{each.footprint.laps for each in far[:-1]} for far in fars]
        if any(max(own) > min(own) + 1 or max(own) > UNEVEN_WORK for own in laps):
            high = max(UNEVEN_WORK, 2 * top, *(2 * each for each in self._constants if each < WIDE))
            return replace(wide, high=high, kind="work")
        if not all(len({(each.footprint.turns, each.footprint.laps) for each in far}) == 1 for far in fars):
            return None
        steps = [_Steps(self._sweep(holder, top, start), far) for holder, far in zip(holders, fars, strict=True)]
        self.settling |= {place} if all(each.is_flat for each in steps) else set()
        if not (turning := [each for each in steps if each.last is not None]):
            has_a_say = any(not each.is_flat for each in steps)
            return None if has_a_say or not top else replace(wide, high=_scale(top), kind="scale")
        widest = max(turning, key=lambda each: each.needed)
        is_a_constant = any(abs(widest.needed - each) <= 1 for each in self._constants)
        is_steady = is_a_constant or all(each.last == widest.last for each in steps)
        # A guard against zero says nothing of the scale. Nor does a small turn in a formula, such as `% 10`.
        if not is_steady or widest.needed < (3 if widest.is_flat else 12):
            return None
        high = _scale(max(widest.needed, top))
        # A test for a square or a cube says no to nearly every large number too, and yet has no last yes.
        past = (self._with(holders[steps.index(widest)], math.ceil(high) + step) for step in range(1, _PAST_A_SCALE))
        if widest.comes_and_goes and not all(map(widest.is_as_in_the_end, past)):
            return None
        low = wide.low if min(self._shown.get(place, [0])) < 0 else max(wide.low, 0)
        if high in _COUNTED_FROM_ONE and widest.has_no_zero and min(self._shown.get(place, [1])) >= 1:
            low = 1
        return replace(wide, low=max(low, -high), high=high, kind="scale")

    def _as_turning(self, place: Place, wide: Range) -> Range | None:
        """The solution does something new past the wide range."""
        points = turning_points((partial(self._with, each) for each in self._holders(place)), self._bases, wide.high)
        return replace(wide, high=min(2 * points[-1], FURTHEST), turning_points=points) if points else None

    def _sweep(self, holder: tuple[Candidate, int], top: float, far: int) -> dict[int, Candidate]:
        around = [each + step for each in self._constants[-10:] if each > 12 for step in (-1, 0, 1)]
        numbers = sorted({*range(14), *SCALES, *around, math.ceil(top)})
        return {number: self._with(holder, number) for number in numbers if number < far}

    def _keep_to_the_calendar(self) -> None:
        """Beside a month or an hour, a day or a minute stays on its scale, though the solution only hands it on."""
        dated = {place.member for place, own in self.ranges.items() if own.kind == "scale" and 7 < own.high <= 31}
        for place, own in self.ranges.items():
            if place.member in dated and own.kind == "wide" and not own.moves and (top := self._top(place)):
                low = 1 if top <= 31 and min(self._shown[place]) >= 1 else own.low
                self.ranges[place] = replace(own, low=low, high=_scale(max(top, 31)), kind="scale")

    def _stop_short_of_overflow(self) -> None:
        """Raise all the numbers together, by small steps, so that a large answer is seen before one that wraps."""
        growing = {place: own.high for place, own in self.ranges.items() if own.kind in ("wide", "work")}
        limit = max(SAFE_ANSWER, 100 * median(base.largest_answer for base in self._bases))
        longest = sorted(self._bases, key=lambda base: -len(self._layout.numbers(base.values)))[:2]
        safe: dict[Place, float] = dict.fromkeys(growing, 2)
        for step in range(2, 11):
            tops = {place: math.ceil(high ** (step / 10)) for place, high in growing.items()}

            def raised(place: Place, number: Any, tops: dict[Place, int] = tops) -> Any:
                return like(number, tops[place] + number % 3) if place in tops else number

            answers = (self._attempt(self._layout.with_numbers(base.values, raised)) for base in longest)
            if any(each.largest_answer > limit for each in answers):
                for place, high in safe.items():
                    own = self.ranges[place]
                    self.ranges[place] = replace(own, high=max(high, self._top(place)), moves=False)
                return
            safe.update(tops)


class _Steps:
    """What the solution does as one number rises, where it does the same for all large ones."""

    def __init__(self, sweep: dict[int, Candidate], far: Sequence[Candidate]) -> None:
        self.is_flat = len({repr(each.answer) for each in far}) == 1
        """Its answer too is the same for all large ones."""
        done = {number: self._behaviour(each) for number, each in sweep.items()}
        self._in_the_end = in_the_end = self._behaviour(far[0])
        self.last = max((number for number in done if done[number] != in_the_end), default=None)
        is_seen = not far[0].is_usable or in_the_end in (done[n] for n in done if 0 < n < (self.last or 0))
        self.comes_and_goes = is_seen and self.is_flat and far[0].is_usable
        self.needed = (self.last or 0) + (not is_seen)
        """Up to here, there is everything that it ever does."""
        others = {done[number] for number in done if number}
        self.has_no_zero = self.is_flat and len(others) > 2 and done[0] in others

    def is_as_in_the_end(self, candidate: Candidate) -> bool:
        return self._behaviour(candidate) == self._in_the_end

    def _behaviour(self, candidate: Candidate) -> Hashable:
        return repr(candidate.answer) if self.is_flat else candidate.footprint.turns


def _whole(candidate: Candidate) -> Candidate:
    """A sequence that had to do without a call is as good as refused."""
    if not candidate.is_pruned:
        return candidate
    return Candidate(candidate.values, replace(candidate.tried, obstacle=Skipped()), NO_FOOTPRINT)


def _scale(number: float) -> float:
    return next((top for top in SCALES if number <= top), 2 * math.ceil(number))


def _beyond(near: int) -> tuple[int, int]:
    return 4 * near, 4 * near + 1


def _has_soared(before: Candidate, after: Candidate, near: int) -> bool:
    """Between a number and four times that."""
    if after.had_an_accident or getattr(after.tried.obstacle, "mistake", "") == "endless-recursion":
        return True
    has_grown = (
        after.footprint.laps - before.footprint.laps >= near or after.answer_length - before.answer_length >= near
    )
    has_leapt = before.largest_answer >= near and after.largest_answer > 12 * before.largest_answer
    return bool(before.is_usable and not after.tried.obstacle and (has_grown or has_leapt))


def _sizes(candidate: Candidate) -> list[Any]:
    return [round(abs(piece), 2) if type(piece) in (int, float) else piece for piece in candidate.pieces]


def _slopes(before: Candidate, after: Candidate, shift: int) -> list[int] | None:
    """By how many whole shifts each number in the answer has moved. None if anything else has changed."""
    old, new = before.pieces, after.pieces
    if not after.is_usable or len(old) != len(new) or after.footprint.laps > before.footprint.laps + 1:
        return None
    slopes = []
    for one, other in zip(old, new, strict=True):
        if type(one) in (int, float) and type(other) in (int, float) and max(abs(one), abs(other)) < 1e15:
            slopes.append(round((other - one) / shift))
            if abs(other - one - slopes[-1] * shift) > 0.011 or abs(slopes[-1]) > MOST_SLOPE:
                return None
        elif one != other:
            return None
    return slopes
