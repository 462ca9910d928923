"""Inputs and probe results as JSON. Types that JSON lacks are objects with one key, which names the type."""

import json
import math
from collections.abc import Mapping
from typing import Any

from grader.assignment.declarations import Value
from grader.model.calls import Json


def to_plain(value: Any) -> Json:
    if value is None or type(value) in (bool, int, str):
        return value
    if type(value) is float:
        return value if math.isfinite(value) else {"float": repr(value)}
    if isinstance(value, Value):
        return {type(value).__name__: [to_plain(part) for part in vars(value).values()]}
    if type(value) is list:
        return [to_plain(part) for part in value]
    if type(value) is tuple:
        return {"tuple": [to_plain(part) for part in value]}
    if type(value) in (set, frozenset):
        return {"set": sorted(map(to_plain, value), key=repr)}
    if type(value) is dict:
        return {"dict": [[to_plain(key), to_plain(part)] for key, part in value.items()]}
    raise TypeError(
        f"a {type(value).__name__} cannot be saved. Use numbers, text, lists, tuples, sets, dicts or a Value class"
    )


def from_plain(data: Json, value_classes: Mapping[str, type[Value]]) -> Any:
    if isinstance(data, list):
        return [from_plain(part, value_classes) for part in data]
    if not isinstance(data, dict):
        return data
    ((tag, contents),) = data.items()
    contents = from_plain(contents, value_classes)
    built_in = {"float": float, "tuple": tuple, "set": set, "dict": dict}
    return built_in[tag](contents) if tag in built_in else value_classes[tag](*contents)


def compact(data: Json) -> str:
    return json.dumps(data, separators=(",", ":"))
