"""Print calls as a program that a student can run."""

import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from grader.languages.base import Binding, Language, Program
from grader.model.calls import Call, Constant, New, Opaque, Ref, Thrown

MAX_SHOWN = 200


def refs_in(value: Any) -> Iterator[Ref]:
    if isinstance(value, Ref):
        yield value
    elif isinstance(value, list | tuple):
        for part in value:
            yield from refs_in(part)


def essential(calls: Sequence[Call]) -> list[Call]:
    """Leave out the calls that only observe, but not the last, nor one whose result is needed."""
    kept: list[Call] = []
    needed: set[Ref] = set()
    makers = {ref: call for call in reversed(calls) for ref in refs_in(call.result)}
    for call in reversed(calls):
        if not kept or not call.quiet or any(makers[ref] is call for ref in needed.intersection(refs_in(call.result))):
            kept.append(call)
            needed.update(refs_in((call.target, *call.arguments)))
    return kept[::-1]


class Dialect(ABC):
    """One repro, in the student's language and spelling."""

    comment: str
    null: str
    booleans: tuple[str, str]

    def __init__(self, language: Language, bindings: dict[str, Binding], program: Program) -> None:
        self._language, self.bindings = language, bindings
        self.classes, self.compares_strings = program.classes, program.compares_strings
        self.names: dict[Ref, str] = {}
        self._taken: set[str] = set()

    def program(self, calls: Sequence[Call], remark: str) -> str:
        """The last call is the one that goes wrong: its outcome is printed, beside `remark`."""
        used = {ref for call in calls for ref in refs_in((call.target, *call.arguments))}
        blocks = [self._preparation(call, used) for call in calls[:-1]]
        lines = []
        for block, run in itertools.groupby(blocks):
            times = len(list(run))
            lines += self.repeat(block, times) if times > 3 else block * times
        lines += self._finale(calls[-1])
        lines[-1] += f"  {self.comment} {self.safe_comment(remark)}"
        return "\n".join(self.enclose(lines))

    def _preparation(self, call: Call, used: set[Ref]) -> list[str]:
        expression = self.expression(call)
        if isinstance(call.result, Thrown):
            return self.tolerate(expression, call.result.name)
        new = [ref for ref in refs_in(call.result) if ref in used and ref not in self.names]
        if not new:
            return [self.statement(expression)]
        if isinstance(call.result, Ref):
            self.names[call.result] = self.variable(call.result.class_name)
            return [self.assign(self.class_name(call.result.class_name), self.names[call.result], expression)]
        holder = self.variable("items")
        self.names |= {ref: self.element(holder, call.result.index(ref), ref) for ref in new if ref in call.result}
        return [self.assign("var", holder, expression)]

    def _finale(self, call: Call) -> list[str]:
        lines, after = [], []
        if call.watched and call.member:
            # An argument may have been changed in place, so it gets a name and is printed afterwards.
            arguments = list(call.arguments)
            for index, parameter in enumerate(call.member.parameters):
                if isinstance(arguments[index], list | dict | set):
                    name = self.variable(parameter.name)
                    lines.append(self.assign(parameter.type, name, self.literal(arguments[index], parameter.type)))
                    after.append(self.print(name, parameter.type))
                    arguments[index] = Constant(name)
            call = Call(call.action, call.class_name, call.member, call.target, tuple(arguments))
        kind = self.result_type(call) if call.action in ("call", "get") else "void"
        expression = self.expression(call)
        shown = call.action == "fields" or kind != "void"
        return [*lines, self.print(expression, kind) if shown else self.statement(expression), *after]

    def result_type(self, call: Call) -> str:
        assert call.member
        return call.member.type

    def variable(self, basis: str) -> str:
        base = self.variable_name(basis)
        name = next(name for n in itertools.count(1) if (name := base + str(n) * (n > 1)) not in self._taken)
        self._taken.add(name)
        return name

    def class_name(self, declared: str) -> str:
        return self.classes[declared].name if declared in self.classes else declared

    def arguments(self, call: Call, types: Sequence[str] | None = None) -> str:
        """`types` are the student's, where they may differ from the declared ones."""
        assert call.member
        types = types or [parameter.type for parameter in call.member.parameters] or [call.member.type]
        return ", ".join(self.literal(value, kind) for value, kind in zip(call.arguments, types, strict=False))

    def literal(self, value: Any, kind: str = "") -> str:
        if hasattr(value, "as_constructed"):
            value = value.as_constructed()
        if isinstance(value, Constant):
            return value.source
        if isinstance(value, Ref):
            return self.names.get(value, self.null)
        if isinstance(value, New):
            return self.construct(self.class_name(value.class_name), ", ".join(map(self.literal, value.arguments)))
        if value is None or isinstance(value, bool):
            return self.null if value is None else self.booleans[value]
        return self.data(value, kind)

    def show(self, value: Any) -> str:
        """A value as a report shows it: short, on one line, and without control characters."""
        text = self._show(value)
        return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + "... (cut)"

    def _show(self, value: Any) -> str:
        if isinstance(value, Thrown):
            return self._language.exception_name(value.name)
        if isinstance(value, Ref):
            return f"a {value.class_name}"
        if isinstance(value, Opaque):
            return f"a {value.type_name}" + " that equals everything" * value.equals_everything
        if isinstance(value, Constant):
            return value.source
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(self._show, value)) + "]"
        if isinstance(value, set | frozenset):
            return "{" + ", ".join(sorted(map(self._show, value))) + "}"
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self._show(key)}: {self._show(part)}" for key, part in value.items()) + "}"
        return str(value) if hasattr(value, "as_constructed") else self.literal(value, "shown")

    def safe_comment(self, text: str) -> str:
        return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)

    def enclose(self, lines: list[str]) -> list[str]:
        return lines

    @abstractmethod
    def expression(self, call: Call) -> str: ...
    @abstractmethod
    def construct(self, class_name: str, arguments: str) -> str: ...
    @abstractmethod
    def data(self, value: Any, kind: str) -> str: ...
    @abstractmethod
    def element(self, holder: str, index: int, ref: Ref) -> str: ...
    @abstractmethod
    def variable_name(self, basis: str) -> str: ...
    @abstractmethod
    def assign(self, kind: str, name: str, expression: str) -> str: ...
    @abstractmethod
    def statement(self, expression: str) -> str: ...
    @abstractmethod
    def print(self, expression: str, kind: str) -> str: ...
    @abstractmethod
    def tolerate(self, expression: str, exception: str) -> list[str]: ...
    @abstractmethod
    def repeat(self, block: list[str], times: int) -> list[str]: ...
