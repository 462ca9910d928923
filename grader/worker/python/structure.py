"""Say what a class and its objects consist of."""

from collections import deque
from contextlib import suppress
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

ARRAYS = (list, deque)
_VARARGS = 0x04


def _namespace(owner: Any) -> dict[str, Any]:
    if isinstance(owner, ModuleType):
        return vars(owner)
    own = [cls for cls in owner.__mro__ if cls.__module__ not in ("builtins", "typing", "abc", "collections.abc")]
    return {name: value for cls in reversed(own) for name, value in vars(cls).items()}


def describe(owner: Any) -> dict[str, Any]:
    """The methods, and every attribute name in use: those that the constructor mentions come first."""
    methods = []
    attributes: list[str] = []
    namespace = _namespace(owner)
    for name, value in sorted(namespace.items(), key=lambda pair: pair[0] != "__init__"):
        function = value.fget if isinstance(value, property) else getattr(value, "__func__", value)
        if not callable(function) or isinstance(function, type):
            continue
        function = getattr(function, "__wrapped__", function)
        method = {
            "name": name,
            "parameters": ["*args"],
            "least": 0,
            "most": 99,
            "property": isinstance(value, property),
        }
        if isinstance(function, FunctionType):
            code = function.__code__
            implicit = 0 if isinstance(owner, ModuleType) or isinstance(value, staticmethod) else 1
            method |= {
                "parameters": list(code.co_varnames[: code.co_argcount]),
                "least": code.co_argcount - implicit - len(function.__defaults__ or ()),
                "most": 99 if code.co_flags & _VARARGS else code.co_argcount - implicit,
                "static": not implicit or isinstance(value, classmethod),
                "stub": code.co_names == ("NotImplementedError",),
                "file": code.co_filename,
                "line": code.co_firstlineno,
            }
            attributes += code.co_names
        methods.append(method)
    return {"methods": methods, "attributes": [*attributes, *namespace, *getattr(owner, "__annotations__", ())]}


def instance_fields(instance: Any) -> dict[str, Any]:
    fields = dict(getattr(instance, "__dict__", {}))
    for name, slot in _namespace(type(instance)).items():
        if isinstance(slot, MemberDescriptorType):
            with suppress(AttributeError):
                fields[name] = slot.__get__(instance)
    fields.pop("__orig_class__", None)
    return fields


def class_state(cls: type) -> dict[str, Any]:
    """A snapshot of the class's own data, to tell later whether it changed."""
    return {
        name: _snapshot(value, 3)
        for name, value in _namespace(cls).items()
        if not (name.startswith("__") and name.endswith("__"))
        and not isinstance(value, FunctionType | property | staticmethod | classmethod | type | MemberDescriptorType)
    }


def _snapshot(value: Any, depth: int) -> Any:
    if type(value) in (int, float, str, bool):
        return repr(value)
    if depth and isinstance(value, list | tuple | set | dict | deque):
        return [_snapshot(part, depth - 1) for part in (value.items() if isinstance(value, dict) else value)]
    return id(value)
