"""Find the variables of modules and classes that some function changes. One that none changes is a constant."""

import ast
from collections.abc import Iterable, Iterator

from grader.languages.call_graph import Use
from grader.languages.python.rules.flow import Flow
from grader.languages.python.rules.flow_values import Library, Method, Shared, is_data, unwrapped
from grader.languages.python.rules.scopes import Scope
from grader.languages.python_nodes import CHANGING_METHODS

_CHANGING_FUNCTIONS = {"heapq.heappush", "heapq.heappop", "heapq.heapify", "random.shuffle", "bisect.insort"}


class GlobalState:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        in_functions = (node for node, scope in flow.scopes.around.items() if scope.runner.is_function)
        self._changed = {variable for node in in_functions for variable in self._changed_by(node)}

    def uses_in(self, nodes: Iterable[ast.AST]) -> Iterator[Use]:
        for node in nodes:
            if isinstance(node, ast.Global):
                yield Use("global", node.lineno, node.names[0])
            elif isinstance(node, ast.Name | ast.Attribute):
                for variable in self._named_by(node) & self._changed:
                    yield Use("global", node.lineno, variable.name)

    def _named_by(self, node: ast.Name | ast.Attribute) -> set[Shared]:
        """Not a parameter that some other caller fills with a global."""
        if isinstance(node, ast.Attribute):
            return {variable for variable in self._within(node) if variable.name == node.attr}
        home = self._flow.scopes.around[node].home_of(node.id)
        return set() if home.parent else {Shared(home, node.id)}

    def _within(self, node: ast.expr) -> set[Shared]:
        """The variables that this may be, or be a part of."""
        return {value for value in self._flow.values(node) if isinstance(value, Shared)}

    def _changed_by(self, node: ast.AST) -> set[Shared]:
        match node:
            case ast.Name(ctx=ast.Store() | ast.Del()):
                return self._named_by(node)
            case ast.Attribute(owner, name, ast.Store() | ast.Del()):
                holders = {value for value in self._flow.values(owner) if isinstance(value, Scope)}
                return (
                    (self._named_by(node) if holders else set())
                    | self._mutable(owner)
                    | {Shared(each, name) for each in holders}
                )
            case ast.Subscript(container, _, ast.Store() | ast.Del()):
                return self._mutable(container)
            case ast.Call(function, arguments):
                callees = set(map(unwrapped, self._flow.values(function)))
                if isinstance(function, ast.Attribute) and function.attr in CHANGING_METHODS:
                    return self._mutable(function.value) if Method(function.attr) in callees else set()
                if arguments and any(Library(name) in callees for name in _CHANGING_FUNCTIONS):
                    return self._mutable(arguments[0])
        return set()

    def _mutable(self, node: ast.expr) -> set[Shared]:
        """A local may hold a global number at one time and a list at another. Only the list can be changed."""
        return {each for each in self._within(node) if any(map(is_data, self._flow.variable(each.home, each.name)))}
