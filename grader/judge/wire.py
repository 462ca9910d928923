"""Arguments on their way to a worker, and its replies on their way back. Replies are not trusted."""

import math
import re
from collections.abc import Mapping
from typing import Any

from grader.assignment.declarations import Value
from grader.model.calls import Json, New, Opaque, Ref

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("int", "long", "short", "byte", "Integer", "Long"), (int,)),
    **dict.fromkeys(("double", "float", "Double", "Float"), (int, float)),
    **dict.fromkeys(("boolean", "Boolean"), (bool,)),
    **dict.fromkeys(("String", "char", "Character"), (str,)),
    **dict.fromkeys(("[]", "List", "ArrayList"), (list,)),
    **dict.fromkeys(("Map", "HashMap"), (dict,)),
    **dict.fromkeys(("Set", "HashSet"), (set,)),
}
_NOUNS = {int: "a whole number", float: "a number", bool: "a boolean", str: "a string"}
_NOUNS |= {list: "an array or list", dict: "a map", set: "a set"}


class Malformed(Exception):
    """No worker would send this, so student code has interfered with the process."""


def encode(value: Any) -> Json:
    if value is None or type(value) in (bool, int, str):
        return value
    if isinstance(value, Value):
        return {"new": type(value).__name__, "args": [encode(part) for part in vars(value).values()]}
    if isinstance(value, Ref):
        return {"ref": value.number}
    if isinstance(value, New):
        return {"new": value.class_name, "args": encode(value.arguments)}
    if isinstance(value, float):
        return value if math.isfinite(value) else {"float": repr(value)}
    if isinstance(value, list | tuple):
        return [encode(part) for part in value]
    if isinstance(value, dict):
        return {"map": encode(list(value.items()))}
    if isinstance(value, set | frozenset):
        return {"set": sorted(map(encode, value), key=repr)}
    raise TypeError(f"a {type(value).__name__} cannot be passed to student code")


def decode(data: Json, value_classes: Mapping[str, type[Value]], classes: list[str], epoch: int) -> Any:
    def inner(data: Json) -> Any:
        if isinstance(data, list):
            return [inner(part) for part in data]
        match data:
            case {"new": str(name), "args": list(arguments)}:
                return value_classes[name](*inner(arguments))
            case {"ref": int(number), "class": str(name)} if name in classes:
                return Ref(number, name, epoch)
            case {"other": str(name)}:
                return Opaque(name, data.get("equals_everything") is True)
            case {"float": str(text)}:
                return float(text)
            case {"map": list(pairs)}:
                return {_hashable(key): part for key, part in inner(pairs)}
            case {"set": list(parts)}:
                return set(map(_hashable, inner(parts)))
            case dict():
                raise Malformed
        return data

    try:
        return inner(data)
    except (KeyError, TypeError, ValueError, RecursionError):
        raise Malformed from None


def _hashable(value: Any) -> Any:
    if isinstance(value, set):
        return frozenset(value)
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def type_wanted(value: Any, declared: str, classes: list[str]) -> str | None:
    """What `value` should have been, in words, if it does not have the declared type."""
    base = "[]" if declared.endswith("[]") else re.sub(r"<.*", "", declared)
    if value is None and not base.islower():
        return None
    if base in _PYTHON_TYPES:
        return None if type(value) in _PYTHON_TYPES[base] else _NOUNS[_PYTHON_TYPES[base][-1]]
    found = value.class_name if isinstance(value, Ref) else type(value).__name__
    return f"a {base}" if base in classes and found != base else None
