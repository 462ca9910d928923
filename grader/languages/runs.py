"""Find the pattern in a large argument, so that a repro can say `list(range(1_000_000))`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from grader.model.values import is_simple

MAX_RUNS = 5
MAX_PERIOD = 12


class Progression(NamedTuple):
    first: Any
    step: int
    """0 repeats `first`, which need not be a number then."""
    length: int

    @property
    def as_range(self) -> range:
        return range(self.first, self.first + self.step * self.length, self.step)


def progressions(values: Sequence[Any]) -> list[Progression] | None:
    """The values as a few runs, each of equal values or of evenly spaced integers; None if they are not."""
    if not is_simple(values):
        return None
    runs: list[Progression] = []
    start = 0
    while start < len(values) and len(runs) < MAX_RUNS:
        first, stop = values[start], start + 1
        both_whole = stop < len(values) and type(first) is int and type(values[stop]) is int
        step = values[stop] - first if both_whole else 0
        while stop < len(values) and type(values[stop]) is type(first):
            if values[stop] != (first + step * (stop - start) if step else first):
                break
            stop += 1
        # Any two integers are evenly spaced, but the second more likely starts a run of its own.
        runs.append(Progression(first, step, stop - start) if stop - start > 2 else Progression(first, 0, 1))
        start += runs[-1].length
    return runs if start == len(values) else None


def repeated_text(text: str) -> list[tuple[str, int]] | None:
    """The text as a few pieces, each with how often it repeats; None if it is not."""
    pieces: list[tuple[str, int]] = []
    for _ in range(MAX_RUNS * MAX_PERIOD):
        if not text:
            return pieces if len(pieces) <= MAX_RUNS else None
        units = (text[:period] for period in range(1, MAX_PERIOD + 1))
        unit, times = max(((unit, _repeats(text, unit)) for unit in units), key=_covered)
        if times < MAX_PERIOD:  # An odd character, which joins those before it.
            unit, times = text[0], 1
        text = text[len(unit) * times :]
        if times == 1 and pieces and pieces[-1][1] == 1:
            unit = pieces.pop()[0] + unit
        pieces.append((unit, times))
    return None


def _covered(piece: tuple[str, int]) -> int:
    unit, times = piece
    return len(unit) * times if times >= MAX_PERIOD else 0


def _repeats(text: str, unit: str) -> int:
    """How often `unit` stands at the start of the text, by bisection."""
    low, high = 1, len(text) // len(unit)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if text.startswith(unit * middle) else (low, middle - 1)
    return low
