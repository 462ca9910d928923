"""Repros in Java, which compile inside any `main`."""

import json
import math
import re
from typing import Any

from grader.languages.base import Binding
from grader.languages.repro import Dialect
from grader.model.calls import Call, Ref

_RESERVED = {"class", "int", "double", "char", "long", "new", "package", "case", "switch", "default", "args", "i", "e"}
_COLLECTIONS = {"List": "ArrayList", "Set": "HashSet", "Map": "HashMap", "Collection": "ArrayList"}


def _erased(kind: str) -> str:
    return re.sub(r"<.*>", "", kind)


def _qualified(kind: str) -> str:
    return re.sub(r"\b(\w*(?:List|Set|Map)|Collection)\b(?=<|$)", r"java.util.\1", kind)


def _type_arguments(kind: str) -> list[str]:
    """For Map<String, List<Integer>>, the two inner types."""
    inner = kind.partition("<")[2][:-1]
    commas = [i for i, c in enumerate(inner) if c == "," and inner.count("<", 0, i) == inner.count(">", 0, i)]
    return [inner[: commas[0]].strip(), inner[commas[0] + 1 :].strip()] if commas else [inner.strip()] * 2


class JavaDialect(Dialect):
    comment = "//"
    null = "null"
    booleans = ("false", "true")

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._handles: dict[str, str] = {}
        """For each private member, the variable that reaches it by reflection."""
        self._prelude: list[str] = []
        self._may_throw = False

    def expression(self, call: Call) -> str:
        cls = self.class_name(call.class_name)
        if call.action == "blank":
            self._may_throw = True
            factory = "sun.reflect.ReflectionFactory.getReflectionFactory()"
            constructor = f"newConstructorForSerialization({cls}.class, Object.class.getConstructor())"
            return f"({cls}) {factory}.{constructor}.newInstance()"
        if call.action == "fields":
            return f"java.util.Arrays.toString({cls}.class.getDeclaredFields())"
        assert call.member
        binding = self.bindings[call.member.key]
        found = binding.found
        if call.member.kind == "field":
            return self._field(call, cls, binding)
        arguments = self.arguments(call, found.get("parameters"))
        self._may_throw |= found.get("throws", False)
        if found.get("private"):
            return self._reflective_call(call, cls, binding, arguments)
        if arguments == "null" and found.get("overloaded"):
            arguments = f"({_qualified(found['parameters'][0])}) null"
        if call.action == "new":
            return self.construct(cls, arguments)
        return f"{self.literal(call.target) if call.target else cls}.{binding.name}({arguments})"

    def _field(self, call: Call, cls: str, binding: Binding) -> str:
        target = self.literal(call.target)
        value = self.arguments(call, [binding.found["type"]] if binding.found else None)
        if binding.found and not binding.found["private"] and not binding.found["final"]:
            return f"{target}.{binding.name}" + (f" = {value}" if call.arguments else "")
        handle = self._handle(f"{binding.name}Field", f'{cls}.class.getDeclaredField("{binding.name}")')
        if call.arguments:
            return f"{handle}.set({target}, {value})"
        cast = f"({binding.found['type']}) " if binding.found.get("type", "").endswith("[]") else ""
        return f"{cast}{handle}.get({target})"

    def _reflective_call(self, call: Call, cls: str, binding: Binding, arguments: str) -> str:
        types = [f"{_qualified(_erased(kind))}.class" for kind in binding.found["parameters"]]
        values = f"new Object[] {{{arguments}}}"
        if call.action == "new":
            handle = self._handle("constructor", f"{cls}.class.getDeclaredConstructor({', '.join(types)})")
            return f"{handle}.newInstance({values})"
        lookup = f"{cls}.class.getDeclaredMethod({', '.join([json.dumps(binding.name), *types])})"
        kind = binding.found["type"]
        cast = f"({kind}) " if isinstance(call.result, Ref) or kind.endswith("[]") else ""
        return f"{cast}{self._handle(f'{binding.name}Method', lookup)}.invoke({self.literal(call.target)}, {values})"

    def _handle(self, name: str, lookup: str) -> str:
        if lookup not in self._handles:
            name = self._handles[lookup] = self.variable(name)
            self._prelude += [f"var {name} = {lookup};", f"{name}.setAccessible(true);"]
            self._may_throw = True
        return self._handles[lookup]

    def enclose(self, lines: list[str]) -> list[str]:
        if not self._may_throw:
            return lines
        body = ["    " + line for line in self._prelude + lines]
        return ["try {", *body, "} catch (Exception e) { throw new RuntimeException(e); }"]

    def construct(self, class_name: str, arguments: str) -> str:
        return f"new {class_name}({arguments})"

    def data(self, value: Any, kind: str) -> str:
        if isinstance(value, str):
            text = json.dumps(value)
            if kind in ("char", "Character"):
                return "'" + text[1:-1].replace("'", "\\'") + "'"
            return f"new String({text})" if self.compares_strings and kind != "shown" else text
        if isinstance(value, int | float):
            return self._number(value, kind)
        if kind.endswith("[]"):
            return f"new {_erased(kind)} {{{', '.join(self.literal(part, kind[:-2]) for part in value)}}}"
        first, second = _type_arguments(kind)
        usual = "Map" if isinstance(value, dict) else "Set" if isinstance(value, set | frozenset) else "List"
        name = _erased(kind) if re.search("List|Set|Map", kind) else usual
        if isinstance(value, dict):
            entries = [
                f"java.util.Map.entry({self.literal(k, first)}, {self.literal(v, second)})" for k, v in value.items()
            ]
            contents = f"java.util.Map.ofEntries({', '.join(entries)})"
        else:
            parts = [self.literal(part, first) for part in value]
            contents = f"java.util.Arrays.asList({', '.join(sorted(parts) if usual == 'Set' else parts)})"
        return f"new java.util.{_COLLECTIONS.get(name, name)}<>({contents if value else ''})"

    def _number(self, value: float, kind: str) -> str:
        if not math.isfinite(value):
            return "Double." + ("NaN" if math.isnan(value) else f"{'POSITIVE' if value > 0 else 'NEGATIVE'}_INFINITY")
        if kind.lower() in ("double", "float"):
            return repr(float(value)) + "f" * (kind.lower() == "float")
        if kind.lower() in ("short", "byte"):
            return f"({kind.lower()}) {value}"
        return repr(value) + "L" * (kind.lower() == "long")

    def element(self, holder: str, index: int, ref: Ref) -> str:
        return f"{holder}[{index}]"

    def variable_name(self, basis: str) -> str:
        name = basis[:1].lower() + basis[1:]
        return name + "1" * (name in _RESERVED)

    def assign(self, kind: str, name: str, expression: str) -> str:
        return f"{_qualified(kind)} {name} = {expression};"

    def statement(self, expression: str) -> str:
        return re.sub(r"^\([\w\[\]]+\) ", "", expression) + ";"

    def print(self, expression: str, kind: str) -> str:
        if kind == "unknown":
            expression = f"java.util.Arrays.deepToString(new Object[] {{{expression}}})"
        elif kind.endswith("[]"):
            expression = f"java.util.Arrays.{'deepToString' if kind.endswith('[][]') else 'toString'}({expression})"
        return f"System.out.println({expression});"

    def result_type(self, call: Call) -> str:
        assert call.member
        found = self.bindings[call.member.key].found
        return (
            "void"
            if call.member.type == "void"
            else str(found.get("type", "unknown" if call.action == "get" else "Object"))
        )

    def tolerate(self, expression: str, exception: str) -> list[str]:
        return [f"try {{ {self.statement(expression)} }} catch (Throwable ignored) {{ }}"]

    def repeat(self, block: list[str], times: int) -> list[str]:
        return [f"for (int i = 0; i < {times}; i++) {{", *("    " + line for line in block), "}"]

    def safe_comment(self, text: str) -> str:
        # The compiler reads a Unicode escape even in a comment.
        return re.sub(r"\\(?=u)", r"\\ ", super().safe_comment(text))
