"""Say what a Python file holds, from its syntax tree. A file that has none is read by `repair/patterns.py`."""

import ast
import functools
import sys
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from grader.languages.base import Definition, Outline
from grader.languages.python.running.effects import changed_by, is_a_placeholder, read_by
from grader.languages.python.syntax import first_line, parsed
from grader.languages.python_nodes import FUNCTIONS
from grader.model.interface import loose
from grader.model.submission import SourceFile

_BLOCKS = (ast.If, ast.While, ast.For, ast.Try, ast.With)


@functools.lru_cache(maxsize=32)
def outline(file: SourceFile) -> Outline:
    if (tree := parsed(file.text)) is None:
        from grader.languages.python.repair.patterns import outline_by_patterns

        return outline_by_patterns(file)
    definitions = list(_definitions(tree, ""))
    classes = tuple(node.name for node, _ in definitions if isinstance(node, ast.ClassDef))
    nodes = {statement: list(ast.walk(statement)) for statement in tree.body}
    everything = [node for inside in nodes.values() for node in inside]
    # A package's `__init__.py` goes by the name of its folder, which `from . import name` leaves unsaid.
    folders = [loose(name) for name in reversed(PurePosixPath(file.path).parent.parts)]
    levels = [node.level for node in everything if isinstance(node, ast.ImportFrom) and not node.module]
    packages = frozenset(folders[level - 1] for level in levels if level <= len(folders))
    imported = _imported(everything) | packages
    own_package = folders[:1] if file.name == "__init__.py" else []
    uses_a_framework = bool({"pytest", "unittest"} & imported)
    names_a_test = any(node.name.lower().startswith("test") for node, _ in definitions)
    assignments = [node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)]
    return Outline(
        classes=classes,
        methods=tuple(_method(node, owner) for node, owner in definitions if not isinstance(node, ast.ClassDef)),
        offers=frozenset(map(loose, (file.stem, file.name.split(".")[0], *classes, *own_package))),
        uses=_imported(node for statement in tree.body if not is_main_guard(statement) for node in nodes[statement])
        | packages,
        uses_as_main=imported,
        runs=any(map(_does_something, tree.body)),
        reads_input=bool({"input", "stdin"} & names_among(everything)),
        is_test=uses_a_framework or file.name == "conftest.py",
        variables=tuple(name for node in assignments for name in sorted(assigned_by(node))),
        assignments=tuple(_assignment(name, statement) for statement in tree.body for name in changed_by(statement)),
        has_tests=names_a_test or uses_a_framework,
        reads_as_it_loads=any(
            {"input", "stdin", "argv"} & names_among(nodes[statement])
            for statement in tree.body
            if not is_main_guard(statement) and not isinstance(statement, (ast.ClassDef, *FUNCTIONS))
        ),
    )


def absolute_imports(file: SourceFile) -> set[str]:
    """The first part of each name that it imports, but not of one that it only tries."""
    tree = parsed(file.text)
    needed = [each for each in tree.body if not isinstance(each, ast.Try)] if tree else []
    nodes = (node for statement in needed for node in ast.walk(statement) if not getattr(node, "level", 0))
    return {_words(node, alias)[0] for node in nodes for alias in _aliases(node)}


def library_imports(file: SourceFile) -> set[str]:
    """The names, in the form of `Outline.uses`, that the file imports from the standard library."""
    if (tree := parsed(file.text)) is None:
        from grader.languages.python.repair.patterns import top_level_imports

        return set(map(loose, top_level_imports(file.text) & sys.stdlib_module_names))
    words = (
        _words(node, alias) for node in ast.walk(tree) for alias in _aliases(node) if not getattr(node, "level", 0)
    )
    return {loose(word) for path in words if path[0] in sys.stdlib_module_names for word in path}


def is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and "__name__" in names_among(ast.walk(statement.test))


def names_among(nodes: Iterable[ast.AST]) -> set[str]:
    """Of variables and of attributes."""
    return {
        node.id if isinstance(node, ast.Name) else node.attr
        for node in nodes
        if isinstance(node, ast.Name | ast.Attribute)
    }


def assigned_by(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}


def _definitions(
    parent: ast.AST, owner: str
) -> Iterator[tuple[ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef, str]]:
    """Classes, methods and functions, each with its class; but nothing from inside a function."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, (ast.ClassDef, *FUNCTIONS)):
            yield node, owner
        if isinstance(node, ast.stmt | ast.ExceptHandler) and not isinstance(node, FUNCTIONS):
            yield from _definitions(node, node.name if isinstance(node, ast.ClassDef) else owner)


def _method(node: ast.FunctionDef | ast.AsyncFunctionDef, owner: str) -> Definition:
    words = frozenset(names_among(ast.walk(node)))
    is_stub = all(map(_is_filler, node.body))
    return Definition(node.name, owner, first_line(node), node.end_lineno or node.lineno, words, is_stub)


def _assignment(name: str, statement: ast.stmt) -> Definition:
    last_line = statement.end_lineno or statement.lineno
    return Definition(name, "", statement.lineno, last_line, frozenset(read_by(statement)), is_a_placeholder(statement))


def _is_filler(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def _does_something(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return "input" in names_among(ast.walk(statement))
    return isinstance(statement, _BLOCKS) or (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call))


def _aliases(node: ast.AST) -> list[ast.alias]:
    return node.names if isinstance(node, ast.Import | ast.ImportFrom) else []


def _words(node: ast.AST, alias: ast.alias) -> list[str]:
    """`from lab.cards import Card` gives lab, cards and Card: any of them could be one of the student's files."""
    module = node.module if isinstance(node, ast.ImportFrom) else None
    return [*(module.split(".") if module else []), *alias.name.split(".")]


def _imported(nodes: Iterable[ast.AST]) -> frozenset[str]:
    return frozenset(loose(word) for node in nodes for word in _files_named_by(node))


def _files_named_by(node: ast.AST) -> list[str]:
    """By an import, or by a notebook's `%run`."""
    match node:
        case ast.Call(ast.Attribute(_, "run_line_magic"), [ast.Constant("run"), ast.Constant(str(line))]):
            return [SourceFile(word, "").stem for word in (*line.split(), *line.replace("'", '"').split('"'))]
    return [word for alias in _aliases(node) for word in _words(node, alias)]
