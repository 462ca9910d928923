"""The judge's codec: between its values and their forms, for workers, saved cases and probes alike."""

import json
import math
from collections.abc import Mapping
from typing import Any

import msgspec

from grader.model.arrays import TABULAR_FORMS, Tabular
from grader.model.values import (
    EnumConstant,
    FileArgument,
    Lent,
    New,
    Opaque,
    Peer,
    Ref,
    TooLarge,
    Value,
    found_in,
    is_simple,
)
from grader.sandbox.protocol.forms import (
    CONTAINER_FORMS,
    INTEGER_BOUND,
    MAX_DEPTH,
    SCALAR_FORMS,
    is_plain_json,
    scalar_form,
)
from grader.sandbox.protocol.messages import Form

ValueClasses = Mapping[str, type[Value]]


class Malformed(Exception):
    """No worker would send this, so student code has interfered with the process."""


def encode(value: Any, depth: int = 0) -> Form:
    """Raises TypeError for what cannot be sent."""
    kind = type(value)
    if value is None or kind is str or kind is bool:
        return value
    if (kind is int and -INTEGER_BOUND <= value < INTEGER_BOUND) or (kind is float and math.isfinite(value)):
        return value
    if kind is Ref:
        return {"ref": value.number}
    if isinstance(value, Value):
        return {kind.__name__: [encode(part, depth + 1) for part in vars(value).values()]}
    if depth > MAX_DEPTH:
        raise TypeError(f"a value that is nested more than {MAX_DEPTH} deep cannot be saved or passed to student code")
    if isinstance(value, list):
        return list(value) if is_plain_json(value) else [encode(part, depth + 1) for part in value]
    if isinstance(value, dict):
        return {"dict": [[encode(key, depth + 1), encode(part, depth + 1)] for key, part in value.items()]}
    for name, container in CONTAINER_FORMS.items():
        if isinstance(value, container):
            forms = [encode(part, depth + 1) for part in value]
            # The order of a set of strings changes from one run of Python to the next.
            return {name: sorted(forms, key=repr) if isinstance(value, set | frozenset) else forms}
    return _encode_other(value, depth)


def _encode_other(value: Any, depth: int) -> Form:
    match value:
        case New() if value.calls:  # Only in a saved case. A worker is sent the calls one by one.
            return {"filled": encode([New(value.class_name, value.arguments), *map(list, value.calls)], depth)}
        case New():
            return {value.class_name: encode(list(value.arguments), depth)}
        case Peer():
            return {"peer": encode(list(map(list, value.calls)), depth)}
        case EnumConstant():
            return {"constant": [value.class_name, value.name]}
        case FileArgument():
            return {"file": [value.name, value.way]}
        case Lent():
            return {"iterator" if value.is_iterator else "function": value.number}
        case Tabular():
            name = next(name for name, kind in TABULAR_FORMS.items() if isinstance(value, kind))
            return {name: encode(list(vars(value).values()), depth)}
        case str():
            return str.__str__(value)
    if form := scalar_form(value):
        return form
    raise TypeError(
        f"a {type(value).__name__} cannot be saved or passed to student code. Use numbers, text, bytes, dates, lists,"
        " tuples, sets, dicts or a Value class"
    )


def encode_plain(value: Any) -> Form:
    """For what must outlive a worker: a saved case, or what a probe learned."""
    if any(found_in(value, (Ref, Lent))):
        raise TypeError("one of the student's objects cannot be saved. Use plain data")
    return encode(value)


def encode_inputs(inputs: Mapping[str, Any]) -> dict[str, Form]:
    """A check's arguments by name, as a case holds them."""
    return {name: encode_plain(value) for name, value in inputs.items()}


def compact(form: Form) -> str:
    return json.dumps(form, separators=(",", ":"))


class _Object(msgspec.Struct):
    number: int
    type: str
    classes: tuple[str, ...]
    abilities: tuple[str, ...]
    entry: str = ""


class Decoder:
    def __init__(self, value_classes: ValueClasses, classes: frozenset[str] = frozenset()) -> None:
        self._value_classes, self._classes = value_classes, classes
        self._is_saved = False

    def decode(self, form: Form, epoch: int = 0) -> Any:
        """Raises Malformed for anything that is no form."""
        try:
            return self._value(form, epoch, 0)
        except (LookupError, TypeError, ValueError, ArithmeticError):
            raise Malformed from None

    def decode_saved(self, form: Form) -> Any:
        """A form from `cases.json`, which may also hold objects to construct, and the solution's objects by number."""
        self._is_saved = True
        try:
            return self.decode(form)
        finally:
            self._is_saved = False

    def _value(self, form: Form, epoch: int, depth: int) -> Any:
        if type(form) is list:
            return self._values(form, epoch, depth)
        if type(form) is not dict:
            return form
        ((name, contents),) = form.items()
        if name in self._value_classes:
            return self._value_classes[name](*self._values(contents, epoch, depth))
        if name in SCALAR_FORMS:
            return SCALAR_FORMS[name].read(contents)
        if name == "dict":
            pairs = [self._values(pair, epoch, depth) for pair in contents]
            return {_hashable(key): part for key, part in pairs}
        if name in CONTAINER_FORMS:
            parts = self._values(contents, epoch, depth)
            return CONTAINER_FORMS[name](map(_hashable, parts) if name.endswith("set") else parts)
        if name in TABULAR_FORMS:
            table = TABULAR_FORMS[name](*self._values(contents, epoch, depth))
            return table.plain() if any(found_in(table.plain(), Ref)) else table  # Only there are handles looked for.
        if self._is_saved and name in self._classes:
            return New(name, tuple(self._values(contents, epoch, depth)))
        if self._is_saved and name == "filled":
            new, *calls = self._values(contents, epoch, depth)
            return New(new.class_name, new.arguments, tuple(map(tuple, calls)))
        if self._is_saved and name == "peer":
            return Peer(tuple(map(tuple, self._values(contents, epoch, depth))))
        if self._is_saved and name == "ref":
            return Ref(contents, "", (), (), epoch)
        return self._stand_in(name, contents, epoch)

    def _values(self, forms: Form, epoch: int, depth: int) -> list[Any]:
        if type(forms) is not list or depth > MAX_DEPTH + 2:  # Arguments and a Value's fields each add a level.
            raise Malformed
        return list(forms) if is_simple(forms) else [self._value(form, epoch, depth + 1) for form in forms]

    def _stand_in(self, name: str, contents: Form, epoch: int) -> Any:
        match name, contents:
            case "object", _:
                found = msgspec.convert(contents, _Object)
                if self._classes.issuperset(found.classes):
                    return Ref(found.number, found.type, found.classes, found.abilities, epoch, found.entry)
            case "constant", [str(owner), str(constant)] if owner in self._classes:
                return EnumConstant(owner, constant)
            case "opaque", str(description):
                return Opaque(description)
            case "equals_everything", str(description):
                return Opaque(description, equals_everything=True)
            case "too_large", [str(kind), int(length)]:
                return TooLarge(kind, length)
        raise Malformed


def _hashable(value: Any) -> Any:
    """Java can use a list, a set or a map as a key."""
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, dict):
        return frozenset((key, _hashable(part)) for key, part in value.items())
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value
