"""Find what a solution does only for numbers past their range, where none of its constants points.

`seconds // 3600 % 24` wraps at 86,400, and `count // 1024 // 1024` is 0 up to a million. Cases that stopped short of
those would give full marks without the `% 24`, or for `return 0`.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial

from grader.authoring.generation.domain import FAR
from grader.authoring.search.candidates import Candidate
from grader.authoring.search.footprints import Footprint

FURTHEST = 2_000_000_000
"""It fits Java's int."""
WithNumber = Callable[[int], Candidate]
"""Tries one input, with this number in the place that is being studied."""


def turning_points(inputs: Iterable[WithNumber], bases: Sequence[Candidate], high: float) -> tuple[int, ...]:
    """Each number past `high` that is the first to show something. The `bases` lie within the range."""
    for with_number in inputs if high < FURTHEST else ():
        if (furthest := with_number(FURTHEST)).had_an_accident:  # It is a size, and each such try takes long.
            break
        if points := tuple(_climb(with_number, bases, math.ceil(high), furthest)):
            return points
    return ()


def _climb(with_number: WithNumber, bases: Sequence[Candidate], number: int, furthest: Candidate) -> Iterator[int]:
    near, far = with_number(number // 10), with_number(number)
    seen = _Seen([each for each in (*bases, near, far) if each.is_usable])
    if not far.is_usable or (furthest.is_usable and not seen.news_in(furthest)):
        return
    out_of_reach = _out_of_reach(near.footprint, far.footprint)
    while number < FURTHEST:
        before, number = number, min(2 * number + 1, FURTHEST)
        candidate = with_number(number)
        news = seen.news_in(candidate)
        turned = {turn[1] for turn in candidate.footprint.outcomes if turn in news}
        if not candidate.is_usable or turned & out_of_reach:
            return
        # What holds for one number and not for its neighbour is no matter of size.
        if news and (news := news & seen.news_in(with_number(number - 1))):
            yield bisect_left(range(number), True, lo=before, key=partial(_shows, with_number, seen, news))
            seen.news |= news


def _shows(with_number: WithNumber, seen: "_Seen", news: set[Hashable], number: int) -> bool:
    return not news.isdisjoint(seen.news_in(with_number(number)))


def _out_of_reach(near: Footprint, far: Footprint) -> set[int]:
    """The comparisons that only an overflow would turn, or that are with a type's bound or a hash's modulus."""
    return {site for site, gap in far.gaps.items() if abs(gap) > min(abs(near.gaps.get(site, gap)), FAR)}


class _Seen:
    """What the solution did on some inputs: its turns, and the pieces of its answer that were always the same."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._turns = {turn for each in candidates for turn in each.footprint.turns}
        self._lengths = {len(each.pieces) for each in candidates}
        columns = zip(*(each.pieces for each in candidates), strict=False)
        self._steady = {at: own[0] for at, own in enumerate(columns) if all(each == own[0] for each in own)}
        self.news: set[Hashable] = set()
        """What has been seen since."""

    def news_in(self, candidate: Candidate) -> set[Hashable]:
        # An exponent or a comma in a large number only moves the other pieces along.
        pieces = candidate.pieces if len(candidate.pieces) in self._lengths else ()
        changed = {at for at, piece in enumerate(pieces) if self._steady.get(at, piece) != piece}
        return {*(candidate.footprint.turns - self._turns), *changed} - self.news
