"""Make an input as long as a constant of the solution says, for `text[:40]` or a counter that wraps at 60.

Made-up inputs are short, so that a student can read them. A long one is put together from the parts of those.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random
from typing import Any

from grader.authoring.generation.draw import MAX_SIZE
from grader.authoring.generation.layouts import Inputs
from grader.authoring.generation.text import is_prose

SHORTEST_LIMIT, LONGEST_MIXTURE, LONGEST_VALUE, LONGEST_SEQUENCE = 6, 20, 300, 120
"""Of the constants that are taken for a limit on a length."""
_KINDS = "aB1!"
FEWEST_LENGTHS = 4
"""A value that has had fewer, such as a board or a time of day, is taken to have a size of its own."""
Stretched = tuple[Inputs, bool]
"""With whether its text may be off the pattern of the examples."""


def longer_arguments(
    known: Sequence[Inputs], names: Sequence[str], constants: Sequence[int], random: Random
) -> Iterator[Stretched]:
    """The shortest first. Each is a `known` input in which the text or the list of one of these names has grown."""
    own = {name: [each for each in known if type(each[name]) in (str, list) and each[name]] for name in names}
    own = {name: found for name, found in own.items() if len({len(each[name]) for each in found}) >= FEWEST_LENGTHS}
    for limit in sorted(each for each in constants if SHORTEST_LIMIT <= each <= LONGEST_VALUE):
        for name, found in own.items():
            model = random.choice(found)
            values = [each[name] for each in found if type(each[name]) is type(model[name])]
            is_text = isinstance(model[name], str)
            is_odd = is_text and not is_prose(values[:1])
            for length in (limit - 1, limit, limit + 1, 2 * limit + 1):
                parts = [part for value in random.choices(values, k=length) for part in value][:length]
                yield model | {name: "".join(parts) if is_text else parts}, is_odd
            for text in _mixtures(limit) if is_text and limit <= LONGEST_MIXTURE else ():
                yield model | {name: text}, is_odd


def _mixtures(length: int) -> list[str]:
    """Texts with every kind of character, and with all but one. Words seldom have those, and a password must."""
    lacking = [(_KINDS.replace(kind, "") * length)[:length] for kind in _KINDS]
    return [*((_KINDS * length)[: length + step] for step in (-1, 0, 1)), *lacking]


def longer_sequences(known: Sequence[Inputs], constants: Sequence[int], random: Random) -> Iterator[Stretched]:
    """Each is a short `known` one, before whose last call one method is called more often than any constant says.

    The object is queried after every call, so that passes the smaller constants too.
    """
    if not (limits := [each for each in constants if 2 * MAX_SIZE < each <= LONGEST_SEQUENCE]):
        return
    sequences = [(name, steps) for each in known for name, steps in each.items() if len(steps) > 1]
    calls: dict[str, dict[str, Any]] = {}
    for step in (step for _, steps in sequences for step in steps[1:]):
        calls.setdefault(step[0], {})[repr(step)] = step
    for alike in (list(each.values()) for each in calls.values()):
        name, steps = min(random.choices(sequences, k=5), key=lambda each: len(each[1]))
        for repeated in (alike[:1], alike):  # A set fills up only with different arguments.
            yield {name: [*steps[:-1], *islice(cycle(repeated), max(limits) + 1), steps[-1]]}, False
