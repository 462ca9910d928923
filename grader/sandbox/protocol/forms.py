"""How values are written as JSON, in messages and in `cases.json`, and how large they may be.

None, booleans, text, lists, finite floats and integers of up to 64 bits are JSON's own. Anything else is an object
with one key, which names its form:

    {"tuple": [1, 2]}   {"dict": [["a", 1]]}   {"date": "2031-02-14"}   {"Card": [12, 3]}

An array, a series or a data frame is a list of the fields that `model/arrays.py` gives it, as in
`{"ndarray": [[1, 2], "uint8"]}`.

A key that is no form is the name of a class, with the arguments that construct it. The judge's codec and the Python
worker's both read the tables here; the Java worker has the same forms in Scalars.java.
"""

from collections import deque
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

MAX_WEIGHT = 5_000_000
"""Of one value. Each number and container counts as one, as do four characters and sixteen bits of an integer."""
MAX_DEPTH = 200
LARGE_WEIGHT = 10_000
"""From here on, moving a value takes time enough that it is kept off the student's clock."""
MAX_MESSAGE = 10_000
"""Characters of an exception's message."""
INTEGER_BOUND = 1 << 63

CONTAINER_FORMS: dict[str, Any] = {"tuple": tuple, "deque": deque, "set": set, "frozenset": frozenset}


class Scalar(NamedTuple):
    type: Any
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


def _read_fraction(texts: list[str]) -> Fraction:
    return Fraction(int(texts[0], 16), int(texts[1], 16))


# Each is written by its base class's own method, which a student's subclass cannot override.
SCALAR_FORMS = {
    # In hexadecimal, because Python refuses to convert more than 4,300 decimal digits.
    "int": Scalar(int, lambda value: int.__format__(value, "x"), lambda text: int(text, 16)),
    "float": Scalar(float, float.__repr__, float),
    "complex": Scalar(complex, complex.__repr__, complex),
    "bytes": Scalar(bytes, bytes.hex, bytes.fromhex),
    "bytearray": Scalar(bytearray, bytearray.hex, bytearray.fromhex),
    "decimal": Scalar(Decimal, Decimal.__str__, Decimal),
    "fraction": Scalar(Fraction, lambda value: [f"{part:x}" for part in value.as_integer_ratio()], _read_fraction),
    "datetime": Scalar(datetime, datetime.isoformat, datetime.fromisoformat),  # Before date, of which it is a kind.
    "date": Scalar(date, date.isoformat, date.fromisoformat),
    "time": Scalar(time, time.isoformat, time.fromisoformat),
    "timedelta": Scalar(timedelta, lambda span: [span.days, span.seconds, span.microseconds], lambda p: timedelta(*p)),
    "range": Scalar(range, lambda span: [span.start, span.stop, span.step], lambda parts: range(*parts)),
}


def scalar_form(value: object) -> dict[str, Any] | None:
    for name, scalar in SCALAR_FORMS.items():
        if issubclass(type(value), scalar.type):
            return {name: scalar.write(value)}
    return None


def is_plain_json(values: list[Any]) -> bool:
    """Whether a list is all small integers, and so is its own form. This is fast for a list of a million."""
    return set(map(type, values)) == {int} and min(values) >= -INTEGER_BOUND and max(values) < INTEGER_BOUND


def leaves_of(form: Any, reading: str = "") -> Iterator[Any]:
    """The plain values in a form, at any depth. A scalar of the form named `reading` comes as the value itself."""
    if isinstance(form, dict) and reading in form:
        yield SCALAR_FORMS[reading].read(form[reading])
    elif isinstance(form, list | dict):
        for part in form.values() if isinstance(form, dict) else form:
            yield from leaves_of(part, reading)
    else:
        yield form
