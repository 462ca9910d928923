"""Repros in Python."""

import builtins
import keyword
import math
from typing import Any

from grader.languages.repro import Dialect
from grader.model.calls import Call, Ref
from grader.model.spec import snake_case


class PythonDialect(Dialect):
    comment = "#"
    null = "None"
    booleans = ("False", "True")

    def expression(self, call: Call) -> str:
        cls = self.class_name(call.class_name)
        target = self.literal(call.target) if call.target else cls
        if call.action == "blank":
            return f"object.__new__({cls})"
        if call.action == "fields":
            shared = [field.name for field in call.result or () if field.shared]
            return f"{cls}.{shared[0]}" if shared else f"vars({target})"
        assert call.member
        binding, arguments = self.bindings[call.member.key], self.arguments(call)
        if call.action == "new":
            return self.construct(cls, arguments)
        match "field" if call.member.kind == "field" else binding.wire and binding.wire["how"]:
            case "field" | "attribute":
                return f"{target}.{binding.name}" + (f" = {arguments}" if call.arguments else "")
            case "str":
                return f"str({target})"
            case "eq":
                return f"{target} == {arguments}"
        return f"{target}.{binding.name}({arguments})".removeprefix(".")

    def construct(self, class_name: str, arguments: str) -> str:
        return f"{class_name}({arguments})"

    def data(self, value: Any, kind: str) -> str:
        if isinstance(value, list | tuple):
            return "[" + ", ".join(map(self.literal, value)) + "]"
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self.literal(key)}: {self.literal(part)}" for key, part in value.items()) + "}"
        if isinstance(value, set | frozenset):
            return "{" + ", ".join(sorted(map(self.literal, value))) + "}" if value else "set()"
        if isinstance(value, float) and not math.isfinite(value):
            return f'float("{value}")'
        text = repr(value)
        return f'"{text[1:-1]}"' if isinstance(value, str) and not {'"', "'"} & set(value) else text

    def element(self, holder: str, index: int, ref: Ref) -> str:
        return f"{holder}[{index}]"

    def variable_name(self, basis: str) -> str:
        name = snake_case(basis)
        return name + "_" * (keyword.iskeyword(name) or name in ("str", "print", "vars", "range", "object"))

    def assign(self, kind: str, name: str, expression: str) -> str:
        return f"{name} = {expression}"

    def statement(self, expression: str) -> str:
        return expression

    def print(self, expression: str, kind: str) -> str:
        return "print" + expression[3:] if expression.startswith("str(") else f"print({expression})"

    def tolerate(self, expression: str, exception: str) -> list[str]:
        known = hasattr(builtins, exception)
        return ["try:", f"    {expression}", f"except {exception if known else 'Exception'}:", "    pass"]

    def repeat(self, block: list[str], times: int) -> list[str]:
        return [f"for _ in range({times}):", *("    " + line for line in block)]
