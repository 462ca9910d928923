"""Carry out the judge's steps: construct, call, and read or write fields.

A check repeats few distinct steps many times, so each is first turned into a function that does only what remains.
"""

import inspect
import os
import threading
from collections.abc import Callable
from functools import lru_cache
from operator import methodcaller
from typing import Any

import msgspec

from grader.languages.python.worker.accidents import Interruption, clean, describe_error
from grader.languages.python.worker.ending import threads_end
from grader.languages.python.worker.modules import Modules
from grader.languages.python.worker.operators import Operations, compare, operator_named
from grader.languages.python.worker.streams import Console
from grader.languages.python.worker.structure import ARRAYS, class_state, instance_fields
from grader.languages.python.worker.surroundings import Keyboard
from grader.languages.python.worker.values import Builder, NotThere, Values
from grader.sandbox.folder import Folder
from grader.sandbox.protocol import messages
from grader.sandbox.protocol.forms import INTEGER_BOUND
from grader.sandbox.protocol.messages import Form, Reply, Returned, Target

Action = Callable[[], Reply]
_STEP: "msgspec.json.Decoder[Any]" = msgspec.json.Decoder(messages.Step)
_NOTHING, _MISSING = Returned(), messages.Missing()
RECENT_STEPS, SHORT_STEP_BYTES = 256, 200
"""So many functions are kept from one request to the next. Those of long steps would take up the student's memory."""


class Steps:
    def __init__(
        self,
        send: Callable[[messages.Message], None],
        modules: Modules,
        values: Values,
        console: Console,
        keyboard: Keyboard,
        folder: Folder,
        targets: dict[str, Target],
        owners: list[Any],
    ) -> None:
        self._send, self._modules, self._values, self._console, self._targets = send, modules, values, console, targets
        self._keyboard, self._folder = keyboard, folder
        self._threads = set(threading.enumerate())
        self._class_states = {owner: class_state(owner) for owner in owners if isinstance(owner, type)}
        self._operations = Operations()
        self._builds_ahead = self._has_packed = False
        self._recent_action = lru_cache(RECENT_STEPS)(self._action)

    def run(self, request: messages.TakeSteps) -> None:
        self._builds_ahead = request.large
        actions = [
            self._action(step) if request.large or len(step) > SHORT_STEP_BYTES else self._recent_action(bytes(step))
            for step in request.steps
        ]
        self._builds_ahead = False
        if request.large:
            self._send(messages.Unpacked())
        replies: list[Reply] = []
        threads, known_threads = threading._active, len(self._threads)  # type: ignore[attr-defined]  # It needs no lock.
        ticks, accident = self._modules.ticks, messages.Accident
        for index in request.order:
            ticks.spent = 0  # Quicker than `renew`, and exact enough for a batch, which decides nothing about loops.
            try:
                reply = actions[index]()
                if len(threads) > known_threads and not threads_end(self._threads):
                    raise Interruption("thread-left-running")
            except BaseException as error:
                reply = describe_error(error, self._modules.paths)
            replies.append(reply := ticks.stop or reply)
            if type(reply) is accident:
                self._keyboard.release()
                break
        self._has_packed = False
        self._send(messages.Replies(msgspec.Raw(msgspec.json.encode(replies))))

    def _action(self, encoded: bytes | msgspec.Raw) -> Action:
        step = _STEP.decode(encoded)
        try:
            return self._resolve(step)
        except NotThere as absent:
            unfit = messages.Unfit(str(absent), is_object=True)
            return lambda: unfit
        except MemoryError:
            os._exit(1)  # Before `Unpacked`, the judge knows that this is no fault of the student's code.
        except BaseException as error:  # A constructor of the student's, in an argument that is built ahead.
            reply = describe_error(error, self._modules.paths)
            return lambda: reply

    def _resolve(self, step: messages.Step) -> Action:
        match step:
            case messages.Invoke() | messages.Construct():
                return self._call(step) if step.member in self._targets else lambda: _MISSING
            case messages.Begin():
                return self._begin
            case messages.Read() | messages.Write():
                owner, _, name = step.member.partition(".")
                # A field that is not declared goes by the student's own name for it.
                target = self._targets.get(step.member) or Target(owner, name, "field")
                return self._attribute(target, step.target, [step.value] if isinstance(step, messages.Write) else [])
            case messages.Count():
                return lambda: messages.Counted(self._modules.ticks.count(step.counting))
            case messages.TellRoute():
                return lambda: self._modules.ticks.route() or messages.Route()
            case messages.WriteFiles():
                return lambda: self._write_files(step.files)
            case messages.ReadFiles():
                return self._read_files
            case messages.TypeLines():
                return lambda: self._type_lines(step.lines)
            case messages.ListReads():
                return lambda: messages.Reads(list(self._keyboard.places))
            case messages.Operate():
                return self._operate(step)
            case messages.ListFields():
                instance = self._values.builder(step.target)
                return lambda: self._fields(instance(), step.owner)
        if not isinstance(cls := self._modules.owner(step.owner), type):
            return lambda: _MISSING
        if isinstance(step, messages.Blank):
            return lambda: Returned(self._values.encode(object.__new__(cls)))
        abstract = inspect.isabstract(cls) or bool(getattr(cls, "_is_protocol", False))
        return lambda: messages.Inspected(self._values.declared_classes(cls), abstract)

    def _begin(self) -> Reply:
        self._values.forget_objects()
        self._console.size = 0
        self._keyboard.type(None)
        self._folder.renew()
        return _NOTHING

    def _write_files(self, files: dict[str, bytes | None]) -> Reply:
        self._folder.write(files)
        return _NOTHING

    def _read_files(self) -> Reply:
        self._values.files.flush()
        return self._folder.read()

    def _type_lines(self, lines: list[str | None]) -> Reply:
        self._keyboard.type(lines)
        return _NOTHING

    def _builder(self, form: Form) -> Builder:
        build = self._values.builder(form)
        if not self._builds_ahead:
            return build
        value = build()
        return lambda: value

    def _keywords(self, forms: dict[str, Form]) -> Builder:
        return self._builder({"dict": [[name, form] for name, form in forms.items()]}) if forms else dict

    def _receiver(self, target: Target, form: Form) -> Builder:
        if form is not None:
            return self._values.builder(form)
        owner = self._modules.owner(target.owner)
        return lambda: owner

    def _encode(self, value: Any) -> Form:
        """A result. If it is large, the judge is first told that the student's time is over."""
        return self._values.encode(value, self._announce_packing)

    def _announce_packing(self) -> None:
        if not self._has_packed:
            self._has_packed = True
            self._send(messages.Packing())

    def _call(self, step: messages.Construct | messages.Invoke) -> Action:
        target = self._targets[step.member]
        if isinstance(step, messages.Invoke) and (action := self._common_call(step, target)):
            return action
        arguments, keywords = self._builder(step.arguments), self._keywords(step.keywords)
        if isinstance(step, messages.Construct):
            cls = self._modules.owner(target.owner)
            return lambda: Returned(self._encode(cls(*arguments(), **keywords())))
        if target.how == "attribute" and not step.watch:
            return self._attribute(target, step.target, step.arguments)
        receiver, invoke = self._receiver(target, step.target), _invoker(target)
        if step.watch:
            return lambda: self._watch(target, receiver(), arguments(), keywords())

        def call() -> Reply:
            result = invoke(receiver(), *arguments(), **keywords())
            return _NOTHING if target.void else Returned(self._encode(result))

        return call

    def _common_call(self, step: messages.Invoke, target: Target) -> Action | None:
        """Nearly every step calls a method of an object with one argument or none. This spares those a few frames."""
        is_common = target.how == "method" and len(step.arguments) < 2 and not (step.keywords or step.watch)
        if not is_common or step.target is None or "ref" not in step.target:
            return None
        objects, number, name = self._values.objects, step.target["ref"], target.name
        encode, on_large = self._values.encode, self._announce_packing
        is_plain = {list, dict}.isdisjoint(map(type, step.arguments))  # Then it need not be built anew each time.
        if is_plain and not target.void:
            call = methodcaller(name, *step.arguments)
            return lambda: Returned(encode(call(objects[number]), on_large))
        if not step.arguments:
            return None
        argument = self._builder(step.arguments[0])
        if not target.void:
            return lambda: Returned(encode(getattr(objects[number], name)(argument()), on_large))

        def call_for_its_effect() -> Reply:
            getattr(objects[number], name)(argument())
            return _NOTHING

        return call_for_its_effect

    def _attribute(self, target: Target, form: Form, arguments: list[Form]) -> Action:
        receiver, build, name = self._receiver(target, form), self._builder(arguments), target.name

        def access() -> Reply:
            instance = receiver()
            if arguments and (target.how == "field" or hasattr(instance, name)):
                setattr(instance, name, *build())
                return _NOTHING
            try:
                value = getattr(instance, name)
            except AttributeError as error:
                if error.name not in (name, None):  # It comes from inside a property.
                    raise
                return _MISSING
            return Returned(self._encode(value))

        return access

    def _operate(self, step: messages.Operate) -> Action:
        receiver, arguments = self._values.builder(step.target), self._builder(step.arguments)
        keywords = self._keywords(step.keywords)
        may_end = step.operation == "next"
        operation = getattr(self._operations, "take" if may_end else step.operation)

        def operate() -> Reply:
            try:
                result = operation(receiver(), *arguments(), **keywords())
            except StopIteration:
                if may_end:
                    return messages.Exhausted()
                raise
            return Returned(self._encode(result))

        return operate

    def _watch(self, target: Target, receiver: Any, arguments: list[Any], keywords: dict[str, Any]) -> Reply:
        self._console.kept = []
        try:
            result = _invoker(target)(receiver, *arguments, **keywords)
            printed = self._console.take()
        finally:
            self._console.kept = None
        fields = instance_fields(receiver) if isinstance(result, ARRAYS) else {}
        return messages.Observed(
            value=None if target.void else self._encode(result),
            stdout="".join(output.text for output in printed if output.stream == "stdout"),
            stderr="".join(output.text for output in printed if output.stream == "stderr"),
            arguments=list(map(self._encode, arguments)),
            keywords={name: self._encode(value) for name, value in keywords.items()},
            exposed=next((name for name, value in fields.items() if value is result), None),
        )

    def _fields(self, instance: Any, owner: str) -> Reply:
        declared = {
            target.name: key.partition(".")[2]
            for key, target in self._targets.items()
            if target.owner == owner and target.how == "field"
        }
        cls = type(instance)
        now = class_state(cls)
        before = self._class_states.get(cls, now)
        shared = {name: getattr(cls, name) for name in now if now[name] != before.get(name)}
        return messages.FieldList(
            [
                messages.FieldFacts(
                    name=clean(str(name)),
                    declared=declared.get(name),
                    shared=group is shared,
                    private=str(name).startswith("_"),
                    final=False,
                    array=isinstance(value, ARRAYS),
                    number=value if type(value) is int and abs(value) < INTEGER_BOUND else None,
                )
                for group in (instance_fields(instance), shared)
                for name, value in group.items()
            ]
        )


def _invoker(target: Target) -> Callable[..., Any]:
    """A function of the receiver and the arguments."""
    name = target.name
    match target.how:
        case "operator":
            return operator_named(name)
        case "compare":
            return compare
        case "attribute":
            return lambda receiver, *value: setattr(receiver, name, *value) if value else getattr(receiver, name)
    return lambda receiver, /, *arguments, **keywords: getattr(receiver, name)(*arguments, **keywords)
