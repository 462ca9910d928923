"""Spare an edited file the compiling of the functions that the edit leaves as they were.

Putting in ticks and compiling take most of a trial's time. So such a function is compiled with an empty body, and its
code is then exchanged for the one that the loaded file has.
"""

import ast
from collections.abc import Iterable, Iterator
from types import CodeType

_Place = tuple[str, int]
"""A function's qualified name, and its first line."""


class UneditedFunctions:
    """The functions and methods of a file as it was loaded."""

    def __init__(self, text: str, tree: ast.Module, compiled: Iterable[CodeType]) -> None:
        rows, codes = text.split("\n"), {_place_of(code): code for top in compiled for code in _nested(top)}
        self._loaded = {
            place: (_rows_of(node, rows), codes[place])
            for place, node in _functions(tree)
            if place in codes and set(codes[place].co_freevars) <= {"__class__"}
        }
        self._emptied: dict[_Place, CodeType] = {}

    def empty_them(self, text: str, tree: ast.Module) -> None:
        """In the tree of that text."""
        rows, self._emptied = text.split("\n"), {}
        for place, node in _functions(tree):
            old_rows, code = self._loaded.get(place, ([], None))
            if code and _rows_of(node, rows) == old_rows:
                self._emptied[place] = code
                # A method that calls `super()` must still be given its class.
                stub = ast.Name("__class__", ast.Load()) if code.co_freevars else ast.Constant(None)
                node.body = [ast.copy_location(ast.Expr(ast.copy_location(stub, node)), node)]

    def filled(self, code: CodeType) -> CodeType:
        """Code that was compiled from that tree, with those functions whole again."""
        if (whole := self._emptied.get(_place_of(code))) is not None:
            return whole
        parts = (self.filled(each) if isinstance(each, CodeType) else each for each in code.co_consts)
        return code.replace(co_consts=tuple(parts))


def _functions(tree: ast.Module) -> Iterator[tuple[_Place, ast.FunctionDef]]:
    for top in tree.body:
        prefix, nodes = (f"{top.name}.", top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        for node in nodes:
            if isinstance(node, ast.FunctionDef):
                yield (prefix + node.name, _first_line(node)), node


def _first_line(node: ast.FunctionDef) -> int:
    return next(iter(node.decorator_list), node).lineno


def _rows_of(node: ast.FunctionDef, rows: list[str]) -> list[str]:
    return rows[_first_line(node) - 1 : node.end_lineno]


def _place_of(code: CodeType) -> _Place:
    return code.co_qualname, code.co_firstlineno


def _nested(code: CodeType) -> Iterator[CodeType]:
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield each
            yield from _nested(each)
