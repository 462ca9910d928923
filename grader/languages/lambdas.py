"""Recover the source of a function that a check passed to student code, so that a repro can show it."""

import ast
import builtins
import inspect
import linecache
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from grader.model.values import is_simple


def as_lambda(function: Any, spellings: Mapping[str, str]) -> ast.Lambda | None:
    """The function as a lambda that needs nothing around it, if it is one expression.

    The numbers and texts that it takes from outside are filled in. `spellings` maps the declared names of members to
    the student's.
    """
    if not isinstance(function, FunctionType) or (node := _expression_of(function)) is None:
        return None
    outside = inspect.getclosurevars(function)
    values = {**outside.globals, **outside.nonlocals}
    local = {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
    local |= {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}
    free = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} - local
    if not all(is_simple([values[name]]) if name in values else hasattr(builtins, name) for name in free):
        return None

    class Filler(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.expr:
            if name.id not in free or name.id not in values:
                return name
            # Parsed, not a Constant, so that a negative number gets the brackets that it needs.
            return ast.parse(repr(values[name.id]), mode="eval").body

        def visit_Attribute(self, attribute: ast.Attribute) -> ast.expr:
            return ast.Attribute(self.visit(attribute.value), spellings.get(attribute.attr, attribute.attr))

    filled: ast.Lambda = Filler().visit(node)
    return filled


def _expression_of(function: FunctionType) -> ast.Lambda | None:
    code = function.__code__
    linecache.checkcache(code.co_filename)
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        return None
    # Several lambdas can share a line, so the right one is the innermost that holds each of the code's instructions.
    places = [(line, column) for line, _, column, end_column in code.co_positions() if line and column and end_column]
    found = None
    for node in ast.walk(tree):  # Outer ones come first.
        match node:
            case ast.Lambda(body=body) if code.co_name == "<lambda>" and node.lineno == code.co_firstlineno:
                start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
                if places and all(start <= place < end or place == (node.lineno, node.col_offset) for place in places):
                    found = node
            case ast.FunctionDef(body=[ast.Return(ast.expr() as body)]) if node.lineno == code.co_firstlineno:
                parameters = [ast.arg(each.arg) for each in node.args.args]
                found = ast.Lambda(ast.arguments([], parameters, None, [], [], None, []), body)
    return found
