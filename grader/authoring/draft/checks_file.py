"""Write `checks.py`."""

import keyword
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from grader.authoring.draft.declarations import default_value
from grader.authoring.draft.lambdas import LambdaChoices, table_for
from grader.authoring.draft.layout import LINE_LENGTH, Bracketed, Verbatim, call, labelled, laid_out, one_line, quoted
from grader.authoring.draft.members import DeclaredMember, Members
from grader.authoring.draft.plan import RESERVED, PlannedCheck, share_option
from grader.authoring.draft.reader import Example
from grader.authoring.draft.scripts import DraftedProgram
from grader.authoring.draft.surroundings import CASES, DraftedSurroundings
from grader.authoring.draft.values import can_be_written, code_of, imports_for
from grader.authoring.generation.guessing import SomeFunction, Unknown, type_of
from grader.model.arrays import Tabular
from grader.model.interface import Parameter
from grader.model.types import Kind

_HEADING = '"""Each check makes calls, and compares what comes of them with the saved answers."""'
_MOST_EXAMPLES = 5
"""For one check. Those that the author listed are all kept."""
_LONGEST_EXAMPLE = 600
_CASES_OF_A_VARIABLE, _CASES_WITH_ARRAYS = 10, 25
"""Fewer than usual, since each runs a whole notebook, or takes pandas milliseconds."""
_STRATEGIES = {
    "int": "st.integers(-9, 20)",
    "float": "st.integers(-40, 80).map(lambda n: n / 4)",
    "bool": "st.booleans()",
    "str": 'st.text("abAB ", max_size=4)',
}


@dataclass(frozen=True)
class Loosening:
    """How a check must give way, to be fair to every right solution."""

    any_order: bool = False
    any_line_order: bool = False
    fresh_state: bool = False


def spread_strategy(
    entry: DeclaredMember, parameter: Parameter, examples: Sequence[Example], members: Members
) -> str | None:
    """For Python's `*arguments`, whose type a declaration does not keep. None if it cannot be told."""
    values = [value for each in examples if each.entry is entry for value in each.arguments[parameter.name]]
    element = _STRATEGIES.get(entry.part.spread_type) or _STRATEGIES.get(type_of(values, members.lineage))
    return element and f"st.lists({element}, max_size=5)"


class ChecksWriter:
    """Writes the planned checks, with their examples, as source that an author can edit."""

    def __init__(
        self, members: Members, examples: Sequence[Example], hidden_percent: int, surroundings: DraftedSurroundings
    ) -> None:
        self._surroundings = surroundings
        self._members, self._examples, self._hidden_percent = members, examples, hidden_percent
        # The author is told to add an example, as one line.
        self._imports = {("grader.author", "example")}
        self._tables: dict[str, LambdaChoices] = {}

    def text(
        self, checks: Sequence[PlannedCheck], loosened: Mapping[str, Loosening], scripts: Sequence[DraftedProgram]
    ) -> str:
        """`loosened` is by the names of the public checks."""
        with_hidden = {check.item for check in checks if check.more_of}
        functions = [
            self._function(check, loosened.get(check.more_of or check.name, Loosening()), check.item in with_hidden)
            for check in checks
        ]
        for script in scripts:
            functions += script.checks(self._hidden_percent)
            self._imports |= {("grader.author", name) for name in script.imports}
        tables = [_table_source(table) for table in self._tables.values()]
        return "\n\n\n".join(["\n\n".join([_HEADING, *self._import_blocks(), *tables]), *functions]) + "\n"

    def _import_blocks(self) -> Iterator[str]:
        lines: dict[str, str] = {}
        for module in sorted({module for module, _ in self._imports}):
            names = sorted(name for each, name in self._imports if each == module)
            lines[module] = f"from {module} import {', '.join(names)}"
            if len(lines[module]) > LINE_LENGTH:
                lines[module] = f"from {module} import (\n" + "".join(f"    {name},\n" for name in names) + ")"
        own = lines.pop("grader.author")
        yield from ["\n".join(lines.values()), own] if lines else [own]

    def _imported(self, name: str) -> str:
        self._imports.add(("grader.author", name))
        return name

    def _function(self, check: PlannedCheck, loosening: Loosening, has_hidden: bool) -> str:
        names = ["calls"] if self._members.is_played(check.entry) else _names_of_parameters(check)
        options = [quoted(check.item)]
        if has_hidden:
            options.append(share_option(self._hidden_percent, is_hidden=bool(check.more_of)))
        options += ["hidden=True", f"more_of={check.more_of}"] if check.more_of else []
        around = list(self._surroundings.decorators(check.more_of or check.name))
        if names and check.entry.part.kind == "variable":
            options.append(f"cases={_CASES_OF_A_VARIABLE}")
        elif names and check.entry.member.takes_arrays:
            options.append(f"cases={_CASES_WITH_ARRAYS}")
        elif around:
            options.append(f"cases={CASES}")
        options += ["fresh_state=True"] if loosening.fresh_state else []
        self._imports |= {("grader.author", name) for name in self._surroundings.imports(check.name)}
        decorators = [_call(f"@{self._imported('check')}", options)]
        if names or around:
            decorators += [self._inputs(check, names), *around]
        if names:
            decorators += [] if check.more_of else self._example_decorators(check)
        lines = [laid_out(each) for each in decorators]
        lines.append(_signature(check.name, ["student", *names]))
        lines.append(f'    """{_title(check)}"""')
        if check.more_of:
            lines.append(laid_out(_call(check.more_of, ["student", *names]), " " * 4))
        else:
            parts = ["result"] * loosening.any_order + ["output"] * loosening.any_line_order
            comparing = self._students("comparing", [f"{part}={self._imported('any_order')}" for part in parts])
            lines += [f"    with {one_line(comparing)}:", laid_out(self._use(check, names), " " * 8)]
        return "\n".join(lines)

    def _students(self, method: str, arguments: list[str]) -> Bracketed:
        """A call of one of `student`'s own methods, which a declared function of that name would hide."""
        if self._members.named("", method):
            return _call(f"{self._imported('Student')}.{method}", ["student", *arguments])
        return _call(f"student.{method}", arguments)

    def _use(self, check: PlannedCheck, names: list[str]) -> Bracketed:
        entry = check.entry
        if self._members.is_played(entry):
            return self._students("play", names)
        arguments = []
        for parameter, name in zip(check.parameters, names, strict=True):
            table = self._table(entry, parameter)
            value = f"{table.name}[{name}]" if table else name
            arguments.append({"other positions": "*", "keyword": f"{parameter.name}="}.get(parameter.takes, "") + value)
        target = "student"
        for name in filter(None, (entry.part.owner, entry.part.name)):
            is_plain = name.isidentifier() and not keyword.iskeyword(name)
            target = f"{target}.{name}" if is_plain else f"getattr({target}, {quoted(name)})"
        return _call(target, arguments)

    def _table(self, entry: DeclaredMember, parameter: Parameter) -> LambdaChoices | None:
        callback = entry.part.callbacks.get(parameter.name)
        if callback is None:
            return None
        table = table_for(callback, _kind_at_hand(entry)) or table_for(callback, "int")
        if table:
            self._tables[table.name] = table
        return table

    def _inputs(self, check: PlannedCheck, names: list[str]) -> Bracketed:
        entry = check.entry
        key = quoted(self._members.key_of(entry, check.owner))
        if self._members.is_played(entry):
            return _call(f"@{self._imported('calls_for')}", [key])
        strategies = {name: self._strategy(entry, each) for each, name in zip(check.parameters, names, strict=True)}
        overrides = [labelled(f"{name}=", strategy) for name, strategy in strategies.items() if strategy]
        if overrides:
            self._imported("st")
        return call(f"@{self._imported('inputs_for')}", [Verbatim(key), *overrides])

    def _strategy(self, entry: DeclaredMember, parameter: Parameter) -> Verbatim | Bracketed | None:
        """Only where the declared type does not tell the grader what to pass."""
        if table := self._table(entry, parameter):
            return Verbatim(f"st.sampled_from(list({table.name}))")
        if parameter.name in entry.part.callbacks:
            return Verbatim("st.none()")
        if choices := entry.part.choices.get(parameter.name):
            return call("st.sampled_from", [code_of(list(choices))])
        if parameter.takes == "other positions" and entry.member.pythonic:
            strategy = spread_strategy(entry, parameter, self._examples, self._members)
            return Verbatim(strategy) if strategy else None
        return None

    def _example_decorators(self, check: PlannedCheck) -> Iterator[Bracketed]:
        own = [each for each in self._examples if each.entry is check.entry]
        seen: set[str] = set()
        for example in own:
            values = self._values(example, check, own)
            if values is None or not can_be_written(values):
                continue
            decorator = call("@example", list(map(code_of, self._surroundings.in_an_example(values))))
            text = one_line(decorator)
            has_room = example.origin == "listed" or (len(seen) < _MOST_EXAMPLES and len(text) <= _LONGEST_EXAMPLE)
            has_room |= not seen and any(
                isinstance(each, Tabular) for each in values
            )  # Nothing else shows its columns.
            if has_room and text not in seen:
                seen.add(text)
                self._imports |= imports_for(values)
                yield decorator

    def _values(self, example: Example, check: PlannedCheck, all_of_them: list[Example]) -> list[Any] | None:
        """What the example gives the check's parameters. None if it is one for another check, or is part of another."""
        if self._members.is_played(check.entry):
            length = len(example.steps)
            longer = [each for each in all_of_them if len(each.steps) > length and can_be_written(each.steps)]
            goes_on = any(each.steps[length - 1] is example.steps[-1] for each in longer)
            is_of_its_class = example.class_name == check.owner
            return [list(map(list, example.steps))] if is_of_its_class and not goes_on else None
        optional = [each.name for each in check.entry.member.parameters if each.default is not None]
        uses_all_defaults = bool(optional) and example.arguments.keys().isdisjoint(optional)
        if uses_all_defaults != check.leaves_out_defaults:
            return None
        values = []
        for parameter in check.parameters:
            value = (
                example.arguments[parameter.name] if parameter.name in example.arguments else default_value(parameter)
            )
            if table := self._table(check.entry, parameter):
                value = next(iter(table.lambdas)) if isinstance(value, SomeFunction | Unknown | None) else Unknown()
            values.append(value)
        return values


def _call(name: str, arguments: list[str]) -> Bracketed:
    return call(name, [Verbatim(each) for each in arguments])


def _signature(name: str, parameters: list[str]) -> str:
    return laid_out(_call(f"def {name}", parameters), ending=":")


def _table_source(table: LambdaChoices) -> str:
    rows = "".join(f"    {quoted(name)}: {code},\n" for name, code in table.lambdas.items())
    return f"{table.name} = {{\n{rows}}}"


def _names_of_parameters(check: PlannedCheck) -> list[str]:
    taken = {*RESERVED, check.more_of or check.name, "getattr"}
    names = []
    for parameter in check.parameters:
        name = parameter.name.replace("$", "_")
        while name in taken or (name.isupper() and len(name) > 1):  # The tables have names in capitals.
            name = f"the_{name}"
        taken.add(name)
        names.append(name)
    return names


def _title(check: PlannedCheck) -> str:
    part, member = check.entry.part, check.entry.member
    if check.leaves_out_defaults:
        title = f"{part.name} has the right default values"
    elif part.kind == "variable":
        title = f"{part.name} has the value that it has in the solution"
    elif part.kind == "constructor":
        title = f"A new {part.name} is like the solution's"
    else:
        verb = "does" if member.type.kind == "none" else "gives" if member.kind == "field" else "returns"
        title = f"{part.name} {verb} what the solution does"
    return f"{title}, in more cases" if check.more_of else title


def _kind_at_hand(entry: DeclaredMember) -> Kind:
    """The kind of value that the member most likely passes to a function of no stated type."""
    types = [each.type for each in entry.member.parameters if each.type.kind != "function"]
    kinds = [part.kind for each in types for part in each.walk() if part.kind in ("int", "float", "str")]
    return kinds[0] if kinds else "int"
