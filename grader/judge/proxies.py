"""What a check holds in place of the student's classes and objects."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec

from grader.assignment.verdicts import Failed, Skipped
from grader.judge import wire
from grader.judge.dialogue import Answer, Run, Script, converse
from grader.judge.session import Session
from grader.model.calls import Call, Json, New, Ref
from grader.model.spec import Member
from grader.model.wording import nearest


@dataclass(frozen=True)
class Field:
    name: str
    declared: str | None
    """The name in `assignment.toml` that this field answers to, if any."""
    shared: bool
    """Class-level state. Java: static and not final. Python: a class attribute that has changed."""
    private: bool
    final: bool
    array: bool
    number: int | None
    """Its value, if that is a whole number."""


@dataclass(frozen=True)
class Watched:
    result: Any
    printed: str
    arguments: list[Any]
    """The arguments as they were after the call."""
    exposed: str | None
    """The field whose very array the call returned, if any."""


class _Calls:
    """Turns calls on proxies into steps of the session."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.members = session.worker.assignment.members

    def member(self, owner: str, name: str, kind: str) -> Member:
        member = self.members.get(f"{owner}.{name}")
        if member is None or member.kind != kind:
            known = [other.name for other in self.members.values() if other.owner == owner and other.kind == kind]
            raise AttributeError(f'assignment.toml declares no {kind} "{name}" in {owner}. {nearest(name, known)}')
        return member

    def wrap(self, value: Any) -> Any:
        if isinstance(value, Ref):
            return Instance(self, value)
        return [self.wrap(part) for part in value] if type(value) is list else value

    def unwrap(self, value: Any) -> Any:
        if isinstance(value, Instance):
            return value._ref
        return [self.unwrap(part) for part in value] if isinstance(value, list | tuple) else value

    def invoke(self, member: Member, target: Ref | None, given: tuple[Any, ...], watch: bool = False) -> Any:
        member = self.members.get(f"{member.key}/{len(given)}", member)
        if len(given) != len(member.parameters):
            raise TypeError(f"{member.key} is declared with {len(member.parameters)} parameters, not {len(given)}")
        arguments = tuple(map(self.unwrap, given))
        if member.kind == "constructor":
            call = Call("new", member.owner, member, None, arguments)
            return self.wrap(self.session.perform(call, ["new", member.owner, wire.encode(arguments), member.key]))
        call = Call("call", member.owner, member, target, arguments, watched=watch)
        step = ["call", target and target.number, member.key, wire.encode(arguments), watch]
        if not watch:
            return self.wrap(self.session.perform(call, step))
        watched: Watched = self.session.perform(call, step, partial(self._read_watched, len(given)))
        call.result = self.unwrap(watched.result)
        self.session.check_type(call, call.result)
        return watched

    def _read_watched(self, count: int, reply: Json) -> Watched:
        match reply:
            case {"watched": result, "printed": str(printed), "args": list(arguments), "alias": str() | None as alias}:
                result, arguments = (self.wrap(self.session.decode(data)) for data in (result, arguments))
                if len(arguments) != count:
                    raise wire.Malformed
                return Watched(result, printed.replace("\r\n", "\n"), arguments, alias)
        raise wire.Malformed


@dataclass(frozen=True)
class Method:
    _calls: _Calls
    _member: Member
    _target: Ref | None

    def __call__(self, *arguments: Any) -> Any:
        return self._calls.invoke(self._member, self._target, arguments)


@dataclass(frozen=True, repr=False)
class Instance:
    """One of the student's objects. Two are equal only if they are the very same object."""

    _calls: _Calls
    _ref: Ref

    def __getattr__(self, name: str) -> Method:
        return Method(self._calls, self._calls.member(self._ref.class_name, name, "method"), self._ref)

    def __repr__(self) -> str:
        return f"a {self._ref.class_name}"


@dataclass(frozen=True)
class Class:
    """One of the student's classes: call it to construct, or call its static methods."""

    _calls: _Calls
    _name: str

    def __call__(self, *arguments: Any) -> Any:
        return self._calls.invoke(self._calls.member(self._name, self._name, "constructor"), None, arguments)

    def __getattr__(self, name: str) -> Method:
        return Method(self._calls, self._calls.member(self._name, name, "method"), None)


class Student:
    """A submission, as a check sees it. `student.Name` is the declared class of that name."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._calls = _Calls(session)
        self.probed = session.probed

    def __getattr__(self, name: str) -> Any:
        written = [spec.name for spec in self._session.worker.assignment.written]
        if name not in written:
            raise AttributeError(f'assignment.toml declares no class "{name}" for students. {nearest(name, written)}')
        return Class(self._calls, name)

    def blank(self, cls: Class) -> Any:
        """An object whose constructor has not run."""
        return self._calls.wrap(self._session.perform(Call("blank", cls._name), ["blank", cls._name]))

    def later(self, cls: Class, *arguments: Any) -> New:
        """An object to be constructed where it is used: as an argument, or as a scripted result."""
        return New(cls._name, tuple(map(self._calls.unwrap, arguments)))

    def get(self, instance: Instance, field: str | Field) -> Any:
        """Read a field, private or not: a declared one by its name, or any that `fields` gave."""
        ref = instance._ref
        member = self._field(ref, field, "Object")
        step = ["get", ref.number, member.key]
        return self._calls.wrap(self._session.perform(Call("get", ref.class_name, member, ref), step))

    def set(self, instance: Instance, field: str | Field, value: Any) -> None:
        """Write a field, private or not."""
        ref, value = instance._ref, self._calls.unwrap(value)
        first = value[0] if isinstance(value, list) and value else None
        member = self._field(ref, field, f"{getattr(first, 'class_name', 'Object')}[]" if first else "Object")
        call = Call("set", ref.class_name, member, ref, (value,))
        self._session.perform(call, ["set", ref.number, member.key, wire.encode(value)])

    def _field(self, ref: Ref, field: str | Field, kind: str) -> Member:
        if isinstance(field, str):
            return self._calls.member(ref.class_name, field, "field")
        if field.declared:
            return self._calls.member(ref.class_name, field.declared, "field")
        member = Member(ref.class_name, field.name, "field", kind)
        self._session.worker.bind_own_field(member)
        return member

    def fields(self, instance: Instance) -> list[Field]:
        """The object's fields now, and its class's state. Constants are left out."""
        ref = instance._ref
        call = Call("fields", ref.class_name, None, ref)
        fields: list[Field] = self._session.perform(call, ["fields", ref.number, ref.class_name], _read_fields)
        return fields

    def watch(self, method: Method, *arguments: Any) -> Watched:
        """Call a method, and see what it printed and what it did to its arguments."""
        watched: Watched = self._calls.invoke(method._member, method._target, arguments, watch=True)
        return watched

    def other_getters(self, instance: Instance) -> list[Callable[[], Any]]:
        """The public methods without parameters that the student added, and that could return an array."""
        self._session.recordable = False  # This comes from the student's class, not from a reply.
        ref = instance._ref
        bindings = self._session.worker.bindings
        names = [key.partition(".") for key in bindings if key not in self._calls.members and bindings[key].wire]
        members = [Member(owner, name, "method", "Object") for owner, _, name in names if owner == ref.class_name]
        return [Method(self._calls, member, ref) for member in members]

    def run_main(
        self,
        answer: Iterable[str] | Answer = (),
        *,
        record: Iterable[str] = (),
        script: Mapping[str, Script] | None = None,
    ) -> Run:
        """Run the main program from fresh state. Objects made earlier in the case do not survive it.

        `answer` is the lines to type, or a function that is given the run so far and returns the next one. `record`
        names methods to log, as "Class.method". `script` maps such names to functions that are given the run and the
        call, and return what the method is to return instead; a result of null is never replaced.
        """
        keys = [*record, *(script or {})]
        for owner, _, name in (key.partition(".") for key in keys):
            self._calls.member(owner, name, "method")
        lines = iter(() if callable(answer) else answer)
        return converse(
            self._session, answer if callable(answer) else lambda run: next(lines, None), keys, script or {}
        )

    @contextmanager
    def preparing(self) -> Iterator[None]:
        """A failure in this block belongs to another item, so it skips the case."""
        before, self._session.preparing = self._session.preparing, True
        try:
            yield
        except Failed as failure:
            raise Skipped(failure) from None
        finally:
            self._session.preparing = before

    @contextmanager
    def observing(self) -> Iterator[None]:
        """Calls in this block change nothing, so a repro leaves them out unless one of them fails."""
        before, self._session.quiet = self._session.quiet, True
        try:
            yield
        finally:
            self._session.quiet = before


def _read_fields(reply: Json) -> list[Field]:
    try:
        return msgspec.convert(reply["fields"], list[Field])
    except (KeyError, TypeError, ValueError):
        raise wire.Malformed from None
