"""Part a Python file into its scopes, and say which of them a name belongs to. Nothing here runs any code."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.languages.python.running.outline import names_among
from grader.languages.python_nodes import FUNCTIONS, imported_as

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_LEAVES = (ast.Return, ast.Raise, ast.Break, ast.Continue)


@dataclass(eq=False)
class Scope:
    """A module, class, function, lambda or comprehension."""

    node: ast.AST
    name: str
    path: str
    provided: bool
    parent: "Scope | None" = None
    bindings: dict[str, list[ast.AST]] = field(default_factory=dict)
    """For each of its own names, the nodes that give it a value."""
    globals: set[str] = field(default_factory=set)
    nonlocals: set[str] = field(default_factory=set)

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, Function)

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def module(self) -> "Scope":
        return self.parent.module if self.parent else self

    @property
    def runner(self) -> "Scope":
        """The scope as part of which this one's code runs. Only a function waits until it is called."""
        return self.parent.runner if self.parent and not self.is_function else self

    @property
    def decorators(self) -> set[str]:
        return _names_in_decorators(self.node)

    def home_of(self, name: str) -> "Scope":
        """The scope that holds the variable. For a builtin, or a name that is not defined, that is the module."""
        scope = self
        while scope.parent and name not in scope.globals:
            if name in scope.bindings and name not in scope.nonlocals and (scope is self or not scope.is_class):
                return scope
            scope = scope.parent
        return self.module


class Scopes:
    """Of all the files of a program."""

    def __init__(self) -> None:
        self.modules: list[Scope] = []
        self.opened_by: dict[ast.AST, Scope] = {}
        self.around: dict[ast.AST, Scope] = {}
        """Each node that can run, with the scope in which it is evaluated. Annotations are not among them."""

    def add(self, tree: ast.Module, name: str, path: str, provided: bool) -> None:
        module = self.opened_by[tree] = Scope(tree, name, path, provided)
        self.modules.append(module)
        pending: list[tuple[ast.AST, Scope]] = [(node, module) for node in reversed(_in_force(tree.body))]
        while pending:  # A long chain of operators is too deep for recursion.
            node, scope = pending.pop()
            self.around[node] = scope
            _note_names(node, scope)
            pending += list(self._children(node, scope))[::-1]

    def _children(self, node: ast.AST, scope: Scope) -> Iterator[tuple[ast.AST, Scope]]:
        outer: list[ast.AST | None] = [*getattr(node, "decorator_list", [])]
        inner: list[ast.AST] = []
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                outer += [*node.args.defaults, *node.args.kw_defaults]
                inner += [*parameters(node), *filter(None, [node.args.vararg, node.args.kwarg])]
                inner += [node.body] if isinstance(node, ast.Lambda) else _in_force(node.body)
            case ast.ClassDef():
                outer += node.bases
                inner += _in_force(node.body)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                inner += ast.iter_child_nodes(node)
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()])) if not scope.parent:
                outer += node.orelse  # The checks never run a main program's block when they call a function.
            case ast.NamedExpr() if scope.parent and isinstance(scope.node, Comprehension):
                yield node.target, scope.runner
                outer.append(node.value)
            case _:
                outer += _evaluated_parts(node)
        yield from ((child, scope) for child in outer if child)
        if isinstance(node, Function | ast.ClassDef | Comprehension):
            own = self.opened_by[node] = Scope(node, getattr(node, "name", "lambda"), scope.path, scope.provided, scope)
            yield from ((child, own) for child in inner)


def parameters(function: Function) -> list[ast.arg]:
    return [*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs]


def has_receiver(function: Scope) -> bool:
    return bool(function.parent and function.parent.is_class) and "staticmethod" not in function.decorators


def _names_in_decorators(node: ast.AST) -> set[str]:
    return names_among(part for decorator in getattr(node, "decorator_list", []) for part in ast.walk(decorator))


def _evaluated_parts(node: ast.AST) -> Iterator[ast.AST]:
    for name, value in ast.iter_fields(node):
        parts = value if isinstance(value, list) else [value]
        if parts and isinstance(parts[0], ast.stmt):
            yield from _in_force(parts)
        elif name not in ("annotation", "ctx", "op", "ops"):
            yield from (part for part in parts if isinstance(part, ast.AST))


def _in_force(block: list[ast.stmt]) -> list[ast.stmt]:
    """Without what follows a `return` or the like, and without a definition that is replaced before any use."""
    end = next((index + 1 for index, statement in enumerate(block) if isinstance(statement, _LEAVES)), len(block))
    kept: list[ast.stmt] = []
    replaced: set[str] = set()
    for statement in reversed(block[:end]):
        defined = _defined_by(statement)
        if defined and defined <= replaced:
            continue
        kept.append(statement)
        replaced |= defined
        if isinstance(statement, ast.Assign) and replaced:  # As in `old = f`, which keeps the earlier f alive.
            replaced -= names_among(ast.walk(statement.value))
        replaced -= _names_in_decorators(statement)
    return kept[::-1]


def _defined_by(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {statement.name}
        case ast.ImportFrom():
            return set(map(imported_as, statement.names)) - {"*"}
        case ast.Assign([ast.Name(name)], ast.Lambda()):
            return {name}
    return set()


def _note_names(node: ast.AST, scope: Scope) -> None:
    name = None
    match node:
        case ast.Global(names):
            scope.globals.update(names)
        case ast.Nonlocal(names):
            scope.nonlocals.update(names)
        case ast.Name(ctx=ast.Store() | ast.Del()):
            name = node.id
        case ast.arg():
            name = node.arg
        case ast.alias():
            name = imported_as(node)
        case _ if isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)):
            name = node.name
    if name:
        (scope.module if name in scope.globals else scope).bindings.setdefault(name, []).append(node)
