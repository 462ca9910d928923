"""Work out an answer that is a variable, by running its file from the top with other values for what it states.

To the judge, such a variable is a function of those values. Every statement runs whatever became of the others, so a
cell that fails, loops or asks for input costs only the answers that need it.
"""

import ast
import copy
import functools
import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from types import CodeType
from typing import Any, NamedTuple

from grader.languages.python.running.effects import changed_by, mentions_a_change, read_by, states
from grader.languages.python.worker.accidents import Interruption
from grader.languages.python.worker.ipython import execute
from grader.languages.python.worker.ticks import Ticks
from grader.languages.python_nodes import IMPORTS, imported_as
from grader.sandbox.protocol.messages import Accident

MAX_PRINTED = 1 << 20
"""By one statement. Nobody reads it, but a loop that prints would take very long to spend its ticks."""
_SLOW_PACKAGES = ("numpy", "pandas", "matplotlib", "seaborn")
_HARMLESS = {"print", "display", "len", "round", "type", "int", "float", "str", "list", "sum", "min", "max", "range"}


class _Statement(NamedTuple):
    code: CodeType
    reads: set[str]
    changes: list[str]
    is_compound: bool
    restates: list[str]
    """The inputs for which the given values are to take the place of its own."""


class _Failure(NamedTuple):
    error: BaseException
    stop: Accident | None
    """If it was an endless loop."""


class _Sink(io.TextIOBase):
    size = 0

    def write(self, text: str) -> int:
        self.size += len(text)
        if self.size > MAX_PRINTED:
            raise Interruption("endless-output")
        return len(text)


class Rerun:
    """Gives one variable's value for any values of its inputs."""

    def __init__(
        self,
        name: str,
        inputs: Sequence[str],
        source: Callable[[], tuple[str, list[CodeType]]],
        furnish: Callable[[dict[str, Any]], None],
        ticks: Ticks,
    ) -> None:
        """`source` gives the file's text and its compiled statements, and `furnish` readies a namespace for them."""
        self._name, self._inputs, self._source, self._furnish, self._ticks = name, inputs, source, furnish, ticks
        self._endless: dict[CodeType, _Failure] = {}

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        given = dict(zip(self._inputs, values, strict=False)) | named
        namespace = {"__name__": "__main__", **copy.deepcopy(given)}
        self._furnish(namespace)
        spoilt: dict[str, _Failure] = {}
        for statement in self._statements:
            restated = [name for name in statement.restates if name in given]
            failure = None if restated and restated == statement.changes else self._run(statement.code, namespace)
            namespace.update({name: copy.deepcopy(given[name]) for name in restated})
            cause = next((spoilt[name] for name in sorted(statement.reads & spoilt.keys())), failure)
            for name in statement.changes:
                if failure and cause and (statement.is_compound or namespace.get(name, ...) is ...):
                    spoilt[name] = cause
                elif not failure and name not in statement.reads:
                    spoilt.pop(name, None)
        if failure := spoilt.get(self._name):
            self._ticks.stop = failure.stop
            raise failure.error
        if self._name not in namespace:
            raise NameError(f"name {self._name!r} is not defined")
        if namespace[self._name] is ...:
            raise NotImplementedError
        return namespace[self._name]

    def _run(self, code: CodeType, namespace: dict[str, Any]) -> _Failure | None:
        if code in self._endless:
            return self._endless[code]
        failure = None
        try:
            with redirect_stdout(_Sink()):
                execute(code, namespace)
        except BaseException as error:
            failure = _Failure(error, None)
        if stop := self._ticks.stop:
            failure = self._endless[code] = _Failure(Interruption("endless-loop"), stop)
            self._ticks.stop = None
            self._ticks.renew()
        return failure

    @functools.cached_property
    def _statements(self) -> list[_Statement]:
        text, codes = self._source()
        nodes = ast.parse(text).body
        # Besides the first statement of an input, there may be a copy of it, or other data that a student tried.
        variables = {name for node in nodes for name in changed_by(node)}
        stating = {name: [node for node in nodes if states(node, name)] for name in self._inputs}
        for found in stating.values():
            found[1:] = [node for node in found[1:] if variables.isdisjoint(read_by(node))]
        needless = _needless(nodes, self._name)
        return [
            _Statement(
                code,
                read_by(node),
                changed_by(node),
                hasattr(node, "body"),
                [name for name in stating if node in stating[name]],
            )
            for node, code in zip(nodes, codes, strict=True)
            if node not in needless
        ]


def _needless(nodes: list[ast.stmt], answer: str) -> set[ast.stmt]:
    """The statements that only look at tables or draw charts, and on which nothing depends. They take most time."""
    from_packages: set[str] = set()
    looks = []
    for node in nodes:
        if isinstance(node, IMPORTS):
            for alias in node.names:
                if (getattr(node, "module", None) or alias.name).partition(".")[0] in _SLOW_PACKAGES:
                    from_packages.add(imported_as(alias))
            continue
        reads, changes = read_by(node), set(changed_by(node))
        only_binds = isinstance(node, ast.Expr | ast.Assign) and not reads & changes and not mentions_a_change(node)
        called = {_start_of(each.func) for each in ast.walk(node) if isinstance(each, ast.Call)}
        if only_binds and reads & from_packages and called <= from_packages | _HARMLESS:
            looks.append(node)
            from_packages |= changes
        elif isinstance(node, ast.Assign):
            from_packages -= changes - reads
    # A function may read any variable at any time.
    needed = {answer, *(name for node in nodes if node not in looks for name in read_by(node))}
    needless = set()
    for node in reversed(looks):
        if needed.isdisjoint(changed_by(node)):
            needless.add(node)
        else:
            needed |= read_by(node)
    return needless


def _start_of(node: ast.AST) -> str:
    """The name with which a chain such as `df.groupby("a").sum` starts."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
