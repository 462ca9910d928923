"""Convert between the student's values and plain, bounded data."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

import msgspec

from grader.worker.python.accidents import clean
from grader.worker.python.modules import Modules

MAX_TEXT = 100_000
MAX_ELEMENTS = 20_000
MAX_DEPTH = 12
MAX_INTEGER = 1 << 2000


class Values:
    def __init__(self, modules: Modules, written: list[str], value_classes: dict[str, list[str]]) -> None:
        self._modules = modules
        self._written = written
        self._value_classes = value_classes
        self._encoders: dict[type, Callable[[Any], Any]] = {}
        self.objects: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._room = 0

    def forget_objects(self) -> None:
        self.objects.clear()
        self._numbers.clear()

    def builder(self, data: Any) -> Callable[[], Any]:
        """A function that makes the value anew each time, since student code may change it."""
        if isinstance(data, list):
            parts = [self.builder(part) for part in data]
            return lambda: [part() for part in parts]
        if not isinstance(data, dict):
            return lambda: data
        if "ref" in data:
            return partial(self.objects.__getitem__, data["ref"])
        if "float" in data:
            return partial(float, data["float"])
        if "new" in data:
            cls, arguments = self._modules.owner(data["new"]), data["args"]
            if not any(isinstance(argument, list | dict) for argument in arguments):
                return partial(cls, *arguments)
            build = self.builder(arguments)
            return lambda: cls(*build())
        container, contents = (dict, self.builder(data["map"])) if "map" in data else (set, self.builder(data["set"]))
        return lambda: container(contents())

    def encode(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind is bool or (kind is int and -MAX_INTEGER < value < MAX_INTEGER):
            return value
        if encoder := self._encoders.get(kind):
            return encoder(value)
        if kind is str and len(value) < MAX_TEXT and value.isascii():
            return value
        self._room = MAX_ELEMENTS
        return self._encode(value, 0)

    def _encode(self, value: Any, depth: int) -> Any:
        kind = type(value)
        self._room -= 1
        if value is None or kind is bool:
            return value
        if self._room < 0 or depth > MAX_DEPTH:
            return {"other": "value that is too large to show"}
        if encoder := self._encoders.get(kind) or self._encoder_for(kind):
            return encoder(value)
        if kind.__module__ != "builtins" and _equals_everything(value):
            return {"other": clean(kind.__name__, 80), "equals_everything": True}
        if issubclass(kind, str):
            return clean(value, MAX_TEXT)
        if issubclass(kind, int):
            whole = int.__index__(value)
            return whole if abs(whole) < MAX_INTEGER else {"other": "huge int"}
        if issubclass(kind, float):
            real = float.__float__(value)
            return real if math.isfinite(real) else {"float": repr(real)}
        if issubclass(kind, list | tuple | deque | set | frozenset | dict):
            if len(value) > self._room:
                return {"other": f"{kind.__name__} of {len(value)} elements"}
            parts = [self._encode(part, depth + 1) for part in (value.items() if isinstance(value, dict) else value)]
            if isinstance(value, dict | set | frozenset):
                return {"map" if isinstance(value, dict) else "set": sorted(parts, key=msgspec.json.encode)}
            return parts
        return {"other": clean(kind.__name__, 80)}

    def _encoder_for(self, kind: type) -> Callable[[Any], Any] | None:
        if kind.__module__ == "builtins":
            return None
        for name in (*self._value_classes, *self._written):
            cls = self._modules.owner(name)
            if isinstance(cls, type) and issubclass(kind, cls):
                self._encoders[kind] = (
                    self._by_value(name) if name in self._value_classes else partial(self._by_number, name)
                )
                return self._encoders[kind]
        return None

    def _by_value(self, name: str) -> Callable[[Any], Any]:
        """The same few values come back thousands of times, so each is encoded once."""
        fields, known = self._value_classes[name], dict[Any, Any]()
        state_of = attrgetter(*fields, "__class__")

        def encode(value: Any) -> Any:
            try:
                return known[state_of(value)]
            except (KeyError, TypeError, AttributeError):
                state = [getattr(value, field, None) for field in fields]
            encoded = {"new": name, "args": [self.encode(part) for part in state]}
            if all(type(part) in (int, str) for part in state):
                known[state_of(value)] = msgspec.Raw(msgspec.json.encode(encoded))
            return encoded

        return encode

    def _by_number(self, name: str, value: Any) -> Any:
        number = self._numbers.setdefault(id(value), len(self.objects))
        if number == len(self.objects):
            self.objects.append(value)
        return {"ref": number, "class": name}


def _equals_everything(value: Any) -> bool:
    try:
        return (value == object()) is True
    except Exception:
        return False
