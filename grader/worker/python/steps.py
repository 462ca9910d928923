"""Carry out the judge's steps: construct, call, and read or write fields."""

import threading
from collections.abc import Callable
from operator import methodcaller
from typing import Any

from grader.worker.python.accidents import Accident, describe_error
from grader.worker.python.modules import Modules
from grader.worker.python.streams import Output
from grader.worker.python.structure import ARRAYS, class_state, instance_fields
from grader.worker.python.values import Values

Step = Callable[[], Any]
MISSING = {"missing": True}


class Steps:
    def __init__(self, modules: Modules, values: Values, output: Output, bindings: dict[str, Any]) -> None:
        self._modules, self._values, self._output, self._bindings = modules, values, output, bindings
        self._threads = threading.active_count()
        self._class_states: dict[type, dict[str, Any]] = {}

    def note_class_state(self, cls: type) -> None:
        self._class_states[cls] = class_state(cls)

    def run(self, steps: list[list[Any]], order: list[int], brief: bool) -> list[Any]:
        """A recording repeats few distinct steps many times, so each becomes a function once."""
        functions: list[Step] = [getattr(self, "_" + action)(*details) for action, *details in steps]
        known_threads = self._threads
        replies: list[Any] = []
        threads = threading._active  # type: ignore[attr-defined]  # active_count() would take a lock each step.
        for index in order:
            try:
                reply = functions[index]()
                if len(threads) > known_threads:
                    _wait_for_threads()
            except BaseException as error:
                reply = describe_error(error, self._modules.files, brief)
                if "accident" in reply:
                    return [*replies, reply]
            replies.append(reply)
        return replies

    def _begin(self) -> Step:
        def begin() -> None:
            self._values.forget_objects()
            self._output.size = 0

        return begin

    def _new(self, class_name: str, arguments: list[Any], key: str) -> Step:
        if key not in self._bindings:
            return lambda: MISSING
        build, encode = self._values.builder({"new": class_name, "args": arguments}), self._values.encode
        return lambda: encode(build())

    def _blank(self, class_name: str) -> Step:
        cls = self._modules.owner(class_name)
        return lambda: self._values.encode(object.__new__(cls)) if isinstance(cls, type) else MISSING

    def _get(self, target: int, key: str) -> Step:
        return self._attribute(target, self._field(key), [])

    def _set(self, target: int, key: str, value: Any) -> Step:
        return self._attribute(target, self._field(key), [value])

    def _field(self, key: str) -> dict[str, Any]:
        """A field that is not declared goes by the student's own name for it."""
        return self._bindings.get(key) or {"name": key.partition(".")[2], "how": "field"}

    def _attribute(self, target: int, binding: dict[str, Any], arguments: list[Any]) -> Step:
        build = self._values.builder(arguments)

        def access() -> Any:
            instance = self._values.objects[target]
            if arguments and (binding["how"] == "field" or hasattr(instance, binding["name"])):
                return setattr(instance, binding["name"], *build())
            value = getattr(instance, binding["name"], MISSING)
            return MISSING if value is MISSING else self._values.encode(value)

        return access

    def _call(self, target: int | None, key: str, arguments: list[Any], watch: bool) -> Step:
        binding = self._bindings.get(key)
        if binding is None:
            return lambda: MISSING
        if binding["how"] == "attribute" and target is not None:
            access = self._attribute(target, binding, arguments)
            return (lambda: {"watched": access(), "printed": "", "args": arguments, "alias": None}) if watch else access
        name, objects = binding["name"], self._values.objects
        encode = (lambda _: None) if binding["void"] else self._values.encode
        builders = [self._values.builder(argument) for argument in arguments]
        if watch or target is None or binding["how"] != "method" or len(builders) > 1:
            owner = self._modules.owner(key.partition(".")[0])

            def call() -> Any:
                receiver, values = owner if target is None else objects[target], [build() for build in builders]
                if watch:
                    return self._watch(receiver, binding, values, encode)
                return encode(_invoke(receiver, binding, values))

            return call
        # Nearly all calls take one of these forms, which spare lists and frames.
        if arguments and isinstance(arguments[0], list | dict):
            only = builders[0]
            if binding["void"]:
                return lambda: (getattr(objects[target], name)(only()), None)[1]
            return lambda: encode(getattr(objects[target], name)(only()))
        method = methodcaller(name, *arguments)
        return lambda: encode(method(objects[target]))

    def _watch(self, receiver: Any, binding: dict[str, Any], values: list[Any], encode: Callable[[Any], Any]) -> Any:
        self._output.kept = bytearray()
        try:
            result = _invoke(receiver, binding, values)
            printed = self._output.take()
        finally:
            self._output.kept = None
        fields = instance_fields(receiver) if isinstance(result, ARRAYS) else {}
        alias = next((name for name, value in fields.items() if value is result), None)
        return {"watched": encode(result), "printed": printed, "args": self._values.encode(values), "alias": alias}

    def _fields(self, target: int, class_name: str) -> Step:
        declared = {
            binding["name"]: key.partition(".")[2]
            for key, binding in self._bindings.items()
            if key.startswith(class_name + ".") and binding["how"] == "field"
        }

        def fields() -> Any:
            instance = self._values.objects[target]
            cls = type(instance)
            before, now = self._class_states.get(cls, {}), class_state(cls)
            own = instance_fields(instance)
            shared = {name: getattr(cls, name) for name in now if now[name] != before.get(name)}
            return {
                "fields": [
                    {
                        "name": str(name),
                        "declared": declared.get(name),
                        "shared": group is shared,
                        "private": str(name).startswith("_"),
                        "final": False,
                        "array": isinstance(value, ARRAYS),
                        "number": value if type(value) is int and abs(value) < 1 << 63 else None,
                    }
                    for group in (own, shared)
                    for name, value in group.items()
                ]
            }

        return fields


def _invoke(receiver: Any, binding: dict[str, Any], values: list[Any]) -> Any:
    match binding["how"]:
        case "str":
            return receiver.__str__()  # str() would hide a missing return behind a TypeError of its own.
        case "eq":
            return receiver == values[0]
        case "attribute":
            return getattr(receiver, binding["name"])
    return getattr(receiver, binding["name"])(*values)


def _wait_for_threads() -> None:
    waits = 0  # Those that ran out. Counted, not timed, so that a paused machine does not use them up.
    for thread in threading.enumerate():
        while thread.is_alive() and not thread.daemon and thread is not threading.current_thread():
            thread.join(0.1)
            if thread.is_alive() and (waits := waits + 1) >= 20:
                raise Accident("thread-left-running")
