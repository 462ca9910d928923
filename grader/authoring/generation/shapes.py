"""The shapes that all the examples of a member share, such as being sorted or square.

A shape is given by how to restore it, and an input has the shape if that changes nothing. `search/probing.py` then
drops those that the running solution shows to be a coincidence.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, cycle, islice, pairwise, permutations
from typing import Any, Literal

from grader.authoring.generation.layouts import Inputs, Layout, RunLayout, Values
from grader.authoring.generation.text import is_prose
from grader.model.values import New

Test = Literal["", "answer", "order", "repeats", "index", "bounds", "count"]
"""How running may show that a shape is a coincidence. With none, it always stands, as does a `count`."""
TELLING = 3
"""So many items must be in order, or differ, before that means anything."""
BOARD_SIDE = 6
_PLAIN_TEXT: dict[str, Callable[[str], str]] = {
    "capitals": str.lower,
    "digits": partial(re.sub, r"\d", ""),
    "punctuation": partial(re.sub, r"[^\w\s]", ""),
    "spare spaces": lambda text: " ".join(text.split()),
}


class Misfit(Exception):
    """The input cannot be given the shape, as an empty list cannot be given an index."""


@dataclass(frozen=True)
class Shape:
    """Something that holds of a parameter in every example."""

    member: str
    parameter: str
    text: str
    """What follows the parameter's name, for the author."""
    restored: Callable[[Inputs], Inputs]
    """Raises Misfit."""
    test: Test = ""
    other: str = ""
    """The second parameter, if it relates two."""

    def holds(self, inputs: Inputs) -> bool:
        try:
            return self.restored(inputs) == inputs
        except Misfit:
            return False


@dataclass(frozen=True)
class _CallShape:
    parameter: str
    text: str
    restore: Callable[[Values], Any]
    """Gives the parameter's new value."""
    test: Test = ""
    other: str = ""


def shared_shapes(layout: Layout, examples: Sequence[Inputs], made_up: Sequence[Inputs]) -> list[Shape]:
    """In the order in which to restore them. A few `made_up` inputs show where there are grids without an example."""
    shown: dict[str, list[Values]] = {}
    for member, values in (call for inputs in examples for call in layout.calls(inputs)):
        shown.setdefault(member, []).append(values)
    calls = [call for inputs in (*examples, *made_up) for call in layout.calls(inputs)]
    grids = dict.fromkeys((member, name) for member, values in calls for name in values if _is_a_grid(values[name]))
    found = [(member, _of_value(name, "has rows of one length", _rectangle)) for member, name in grids]
    found += [(member, each) for member, own in shown.items() for each in _suggested(own)]
    shapes = [_on_inputs(layout, member, each) for member, each in found]
    shapes += _counts(examples) if isinstance(layout, RunLayout) else []
    return [shape for shape in shapes if all(map(shape.holds, examples))]


def _on_inputs(layout: Layout, member: str, shape: _CallShape) -> Shape:
    def change(called: str, values: Values) -> Values:
        if called != member or not {shape.parameter, shape.other or shape.parameter} <= values.keys():
            return values
        try:
            return values | {shape.parameter: shape.restore(values)}
        except (TypeError, IndexError):  # It is of another type this time, such as None.
            return values

    restored = partial(layout.with_calls, change=change)
    return Shape(member, shape.parameter, shape.text, restored, shape.test, shape.other)


def _of_value(name: str, text: str, restore: Callable[[Any], Any], test: Test = "") -> _CallShape:
    return _CallShape(name, text, lambda values: restore(values[name]), test)


def _suggested(calls: list[Values]) -> Iterator[_CallShape]:
    """Those for which some example is large enough to tell."""
    columns = {name: [call[name] for call in calls] for name in calls[0] if all(name in call for call in calls)}
    lists = [value for values in columns.values() for value in values if isinstance(value, list | tuple)]
    longest = max((len(set(map(repr, value))) for value in lists), default=0)
    for name, values in columns.items():
        yield from _of_one(name, values, is_telling=longest >= TELLING)
    sized = {name: values for name, values in columns.items() if _all_are(values, list, tuple, str)}
    for (name, values), (other, others) in combinations(sized.items(), 2):
        # Two words are often as long as each other by chance.
        if sum(len(each) > 1 for each in values) > _all_are(values + others, str):
            text = f"is as long as {other}"
            yield _CallShape(name, text, partial(_as_long, name, other), other=other)
            yield _CallShape(other, "", partial(_as_long, other, name), other=name)
    for (low, lows), (high, highs) in pairwise(columns.items()):
        if _all_are(lows + highs, int, float) and sum(a < b for a, b in zip(lows, highs, strict=True)) > 1:
            yield _CallShape(high, f"is at least {low}", partial(_at_least, high, low), "bounds", low)
    for name, other in permutations(columns, 2):
        if _all_are(columns[name], int) and other in sized:
            beyond = int(any(at == len(items) for at, items in zip(columns[name], sized[other], strict=True)))
            text = f"is at most the length of {other}" if beyond else f"is an index of {other}"
            yield _CallShape(name, text, partial(_within, name, other, beyond), "index", other)


def _of_one(name: str, values: list[Any], is_telling: bool) -> Iterator[_CallShape]:
    """A short list in order `is_telling` if a longer one stands beside it."""
    items = [item for value in values if isinstance(value, list | tuple) for item in value]
    texts = items if items and _all_are(items, str) else values
    if _all_are(texts, str) and is_prose(texts) and max(map(len, texts)) > 1:
        for lacking, plain in _PLAIN_TEXT.items():
            yield _of_value(name, f"has no {lacking}", partial(_each_text, plain), "answer")
    if _all_are(values, dict) and max(map(len, values)) > 1:
        yield _of_value(name, "has no value twice", _distinct_values, "repeats")
    if not _all_are(values, list, tuple):
        return
    if size := board_size(values):
        yield _of_value(name, "is {} by {}".format(*size), partial(_tiled, *size))
    elif any(_is_a_grid(value) and len(value) > 1 for value in values):
        yield _of_value(name, "is square", _square)
    elif items and _all_are(items, int, float, str) and is_telling:
        yield _of_value(name, "has no repeats", lambda value: type(value)(dict.fromkeys(value)), "repeats")
        if _all_are(items, str) or _all_are(items, int, float):
            yield _of_value(name, "is sorted", lambda value: type(value)(sorted(value)), "order")
    elif items and _all_are(items, tuple, New) and max(map(len, values)) >= TELLING:
        for at, field in enumerate(_fields(items[0])):
            if type(field) in (int, float):
                yield _of_value(name, f"has no two items alike in part {at + 1}", partial(_distinct_in, at), "repeats")


def _all_are(values: Sequence[Any], *types: type) -> bool:
    return all(type(value) in types for value in values)


def _each_text(change: Callable[[str], str], value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(_each_text(change, item) for item in value)
    return change(value) if isinstance(value, str) else value


def _fields(record: Any) -> Sequence[Any]:
    return record.arguments if isinstance(record, New) else tuple(record)


def _distinct_in(at: int, records: Any) -> Any:
    return type(records)({_fields(record)[at]: record for record in records}.values())


def _distinct_values(table: Any) -> Any:
    values = list(dict.values(table))
    return {key: value for at, (key, value) in enumerate(table.items()) if value not in values[:at]}


def _is_a_grid(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and _all_are(value, list)


def board_size(examples: Sequence[Any]) -> tuple[int, int] | None:
    """The height and width of grids that are all of one size, and too large for anyone to type without need."""
    if not all(map(_is_a_grid, examples)):
        return None
    sizes = {(len(rows), len(row)) for rows in examples for row in rows}
    return min(sizes) if len(sizes) == 1 and min(min(sizes)) >= BOARD_SIDE else None


def _tiled(height: int, width: int, rows: Any) -> Any:
    if not rows or not all(rows):
        raise Misfit
    return [list(islice(cycle(row), width)) for row in islice(cycle(rows), height)]


def _rectangle(rows: Any) -> Any:
    if not _is_a_grid(rows):
        return rows
    width = min(filter(None, map(len, rows)), default=0)
    return [row[:width] for row in rows if len(row) >= width]


def _square(rows: Any) -> Any:
    side = min([len(rows), *map(len, rows)])
    return [row[:side] for row in rows[:side]]


def _as_long(name: str, other: str, values: Values) -> Any:
    return values[name][: len(values[other])]


def _at_least(high: str, low: str, values: Values) -> Any:
    return values[high] if values[high] >= values[low] else type(values[high])(2 * values[low] - values[high])


def _within(name: str, other: str, beyond: int, values: Values) -> Any:
    if not (choices := len(values[other]) + beyond):
        raise Misfit
    return values[name] % choices


def _counts(examples: Sequence[Inputs]) -> Iterator[Shape]:
    """A typed number that says how many lines follow, or how many words are on the next line or its own."""
    typed = [run.get("typed", ()) for inputs in examples for run in inputs.values()]
    if any(len(str(lines[0]).split()) > TELLING - (len(typed) > 1) for lines in typed if lines):
        yield Shape(
            "the input", "its first number", "says how many words follow on its line", _counting_its_own, "count"
        )
    for at in range(2):
        if any(str(lines[at]).isdecimal() and int(lines[at]) > 1 for lines in typed if lines[at + 1 :]):
            line = f"line {at + 1}"
            yield Shape(
                line, "number 1", "says how many words the next line has", partial(_counting, at, None), "count"
            )
            for spare in (0, 1):
                text = f"says how many lines follow{', but for the last' if spare else ''}"
                yield Shape(line, "number 1", text, partial(_counting, at, spare), "count")


def _counting(at: int, spare_lines: int | None, inputs: Inputs) -> Inputs:
    ((name, run),) = inputs.items()
    lines = list(run.get("typed", ()))
    if len(lines) < at + 2:  # It stops at a count that it refuses.
        return inputs
    count = len(str(lines[at + 1]).split()) if spare_lines is None else len(lines) - at - 1 - spare_lines
    return (
        inputs if str(lines[at]) == str(count) else {name: run | {"typed": [*lines[:at], str(count), *lines[at + 1 :]]}}
    )


def _counting_its_own(inputs: Inputs) -> Inputs:
    ((name, run),) = inputs.items()
    first, *rest = run.get("typed") or [""]
    if not (words := str(first).split()):
        raise Misfit
    count = str(len(words) - 1)
    return inputs if words[0] == count else {name: run | {"typed": [" ".join([count, *words[1:]]), *rest]}}
