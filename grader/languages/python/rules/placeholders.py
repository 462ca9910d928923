"""Tell a function that a student has written from one that only holds its place."""

import ast
from collections.abc import Iterable
from typing import Literal

from grader.languages.python.rules.scopes import Function, Scope, has_receiver, parameters
from grader.languages.python.running.outline import assigned_by
from grader.languages.python.syntax import parsed
from grader.languages.python_nodes import FUNCTIONS
from grader.model.interface import loose
from grader.model.submission import SourceFile

_NEUTRAL = {"None", "0", "0.0", "-1", "False", "''", "[]", "{}", "()", "list()", "dict()", "set()", "tuple()"}
_FIXED = (ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict, ast.UnaryOp, ast.unaryop, ast.expr_context)
Body = tuple[str, str]
"""A function's name, and its statements without layout, comments or docstring."""


def bodies_in(files: Iterable[SourceFile]) -> set[Body]:
    trees = filter(None, (parsed(file.text) for file in files))
    return {_body(node) for tree in trees for node in ast.walk(tree) if isinstance(node, FUNCTIONS)}


def work_in(function: Scope, template: set[Body]) -> Literal["placeholder", "template", "forwards", "own", "set aside"]:
    node = function.node
    assert isinstance(node, Function)
    statements = _statements(node)
    match statements:
        case [ast.Raise(ast.Call(ast.Name("__set_aside__")))]:
            return "set aside"
    filler = _Filler(function, node)
    if all(map(filler.is_idle, statements)) or _ends_unwritten(statements):
        return "placeholder"
    if not isinstance(node, ast.Lambda) and _body(node) in template:
        return "template"
    return "forwards" if len(statements) == 1 and _only_forwards(statements[0], function) else "own"


def _only_forwards(statement: ast.stmt, function: Scope) -> bool:
    call = statement.value if isinstance(statement, ast.Return | ast.Expr) else None
    if not isinstance(call, ast.Call) or not all(isinstance(each, ast.Name | ast.Constant) for each in call.args):
        return False
    match call.func:
        case ast.Name(name):
            return name in function.module.bindings
        case ast.Attribute(ast.Name("self"), name):
            return function.parent is not None and name in function.parent.bindings
    return False


def _statements(function: Function) -> list[ast.stmt]:
    if isinstance(function, ast.Lambda):
        return [ast.Return(function.body)]
    return [each for each in function.body if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))]


def _body(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Body:
    return loose(function.name), "".join(map(ast.dump, _statements(function)))


def _ends_unwritten(statements: list[ast.stmt]) -> bool:
    """Whatever comes first, no call can get past a `raise NotImplementedError`."""
    for statement in statements:
        match statement:
            case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
                return True
        if any(isinstance(part, ast.Return | ast.Yield | ast.YieldFrom) for part in ast.walk(statement)):
            break
    return False


class _Filler:
    """Recognises statements that compute nothing."""

    def __init__(self, function: Scope, node: Function) -> None:
        names = [parameter.arg for parameter in parameters(node)]
        self._inputs = names[1:] if has_receiver(function) else names
        self._variables = {*self._inputs, *assigned_by(node)}

    def is_idle(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Pass() | ast.Raise() | ast.Return(None) | ast.Assert(ast.Constant()):
                return True
            case ast.Return(value) | ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, value):
                return value is None or self._is_idle_value(value)
            case ast.Expr(ast.Call(ast.Name("print"), arguments)):
                return all(isinstance(each, ast.Constant) and self._is_idle_value(each) for each in arguments)
        return False

    def _is_idle_value(self, value: ast.expr) -> bool:
        if isinstance(value, ast.Name) and value.id in self._variables:
            return True
        is_fixed = all(isinstance(part, _FIXED) for part in ast.walk(value))
        # A function without parameters, such as a dog's `sound`, may be complete with a constant.
        return (is_fixed and bool(self._inputs)) or ast.unparse(value) in _NEUTRAL
