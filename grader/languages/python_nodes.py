"""Kinds of Python's syntax nodes. They stand here because checks are Python too, whatever students write."""

import ast

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)

FILLING_METHODS = {"add", "append", "extend", "insert", "setdefault", "sort", "update"}
"""Those with which a file builds up a collection after it has named it."""
CHANGING_METHODS = FILLING_METHODS | {
    "appendleft", "clear", "difference_update", "discard", "extendleft", "intersection_update", "pop", "popitem",
    "popleft", "remove", "reverse", "rotate", "subtract",
}  # fmt: skip


def imported_as(alias: ast.alias) -> str:
    """The name that the import binds."""
    return alias.asname or alias.name.partition(".")[0]


def changed_by(node: ast.AST) -> ast.expr | None:
    """What the node stores into or fills, as `TABLE[key] = 1` and `TABLE.append(1)` do.

    A call whose result is used, as in `WANT = calculator.add(40, 1)`, is taken to fill nothing.
    """
    match node:
        case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            return node
        case ast.Expr(ast.Call(ast.Attribute(holder, method))) if method in FILLING_METHODS:
            return holder
        case ast.Call(ast.Attribute(holder, "setdefault")):
            return holder
    return None
