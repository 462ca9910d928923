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
