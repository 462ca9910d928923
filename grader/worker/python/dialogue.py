"""Run the student's main. What it prints and calls goes to the judge, which answers each request for input."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from grader.worker.python import streams
from grader.worker.python.accidents import describe_error
from grader.worker.python.modules import Modules
from grader.worker.python.values import Values

EVENTS_PER_MESSAGE = 200
UNASKED_MESSAGES = 20


class Dialogue:
    def __init__(
        self,
        send: Callable[[Any], None],
        receive: Callable[[], Any],
        modules: Modules,
        values: Values,
        output: streams.Output,
    ) -> None:
        self._send, self._receive = send, receive
        self._modules, self._values, self._output = modules, values, output
        self._events: list[Any] = []
        self._unasked = 0
        self._building = False

    def run(self, request: dict[str, Any], program: dict[str, Any], bindings: dict[str, Any]) -> None:
        recorded = [(key, program["classes"][key.partition(".")[0]]) for key in request["record"] if key in bindings]

        def wrap_methods(cls: type) -> None:
            for key, place in recorded:
                if place["name"] == cls.__name__:
                    self._wrap_method(cls, bindings[key]["name"], key, key in request["script"])

        def wrap_function(path: str, function: Any) -> Any:
            for key, place in recorded:
                if place == {"path": path, "name": ""} and bindings[key]["name"] == getattr(function, "__name__", ""):
                    return self._recording(function, key, key in request["script"], implicit=0, static=True)
            return function

        self._modules.on_class, self._modules.on_function = wrap_methods, wrap_function
        self._output.kept, self._output.on_line = bytearray(), self._pass_on_line
        streams.install(self._output, lambda: self._ask("line").get("line"))
        outcome = {}
        try:
            self._modules.run_main(program["main"])
        except BaseException as error:
            outcome = describe_error(error, self._modules.files, brief=False)
        self._ask("end", **outcome)

    def _wrap_method(self, cls: type, name: str, key: str, scripted: bool) -> None:
        found = inspect.getattr_static(cls, name, None)
        real = getattr(found, "__func__", found)
        if not isinstance(real, FunctionType):
            return
        static = not isinstance(found, FunctionType)
        recording = self._recording(real, key, scripted, implicit=not isinstance(found, staticmethod), static=static)
        aliases = [other for other, value in vars(cls).items() if value is found]
        for alias in {name, *aliases}:
            setattr(cls, alias, type(found)(recording) if static else recording)

    def _recording(self, real: Any, key: str, scripted: bool, *, implicit: int, static: bool) -> Any:
        """`implicit` counts the leading arguments, self or cls, that the caller did not write."""

        @functools.wraps(real)
        def recording(*arguments: Any, **keywords: Any) -> Any:
            result = real(*arguments, **keywords)
            given = [*arguments[implicit:], *keywords.values()]
            return self._returned(key, None if static else arguments[0], given, result, scripted)

        return recording

    def _returned(self, key: str, receiver: Any, arguments: list[Any], result: Any, scripted: bool) -> Any:
        if self._building:
            return result
        self._note_printed()
        self._events.append([key, *map(self._values.encode, (receiver, arguments, result))])
        if result is None or not scripted:
            if len(self._events) >= EVENTS_PER_MESSAGE:
                self._ask("nothing")
            return result
        answer = self._ask("value")
        if "value" in answer:
            self._building = True
            try:
                result = self._values.builder(answer["value"])()
            finally:
                self._building = False
            self._events.append({"scripted": self._values.encode(result)})
        return result

    def _note_printed(self) -> None:
        if text := self._output.take():
            self._events.append(text)

    def _pass_on_line(self) -> None:
        """If the program now loops in silence, the judge has at least seen what came before."""
        if self._unasked < UNASKED_MESSAGES:
            self._unasked += 1
            self._flush({})

    def _flush(self, message: dict[str, Any]) -> None:
        self._note_printed()
        self._send({"events": self._events} | message)
        self._events = []

    def _ask(self, want: str, **details: Any) -> Any:
        self._unasked = 0
        self._flush({"want": want, **details})
        return self._receive()
