"""Tell whether a check's saved cases were drawn from the code that it has today.

The fingerprint is a digest of the check's `@given` and `@example`s, of every top-level statement that they reach by
name, and of the files that those name. It covers each field of each syntax node, so no edit to them can go unseen;
only layout, comments and docstrings are left out. Drawing a sample would not do as a fingerprint: Hypothesis's inputs
change with its version, and an upgrade must not change anyone's cases.
"""

import ast
import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from grader.assignment.files import CALLS_FILE, CASES_FILE, files_of
from grader.checks.checks_file import ChecksFile
from grader.checks.declarations import Check
from grader.languages.python_nodes import DEFINITIONS
from grader.model.storage import digest

VERSION = "2:"
"""Starts each fingerprint, and changes with the way that they are worked out."""
_WRITTEN_BY_THE_GRADER = {"assignment.toml", CASES_FILE, CALLS_FILE}


def fingerprint(check: Check, checks_file: ChecksFile, folder: Path) -> str:
    statements = [node for file in sorted(checks_file.files) for node in _statements(file)]
    reached: list[ast.AST] = _inner_decorators(check, statements)
    givers: dict[str, list[ast.AST]] = {}
    for statement in statements:
        for name, giver in _gives(statement):
            givers.setdefault(name, []).append(giver)
    for user in reached:  # It grows as more is reached.
        for name in sorted(_names(user)):
            reached += [giver for giver in givers.get(name, []) if giver not in reached]
    return VERSION + digest([str(check.cases), *map(_dump, reached), *_named_files(reached, folder)])[:16]


def _statements(file: Path) -> list[ast.stmt]:
    return ast.parse(file.read_bytes()).body


def _inner_decorators(check: Check, statements: Iterable[ast.stmt]) -> list[ast.AST]:
    """All but `@check`, whose hint and share do not change the inputs. A check made another way counts whole."""
    for statement in statements:
        if isinstance(statement, ast.FunctionDef) and statement.name == check.name:
            return [*statement.decorator_list[1:]]
    line = inspect.unwrap(check.function).__code__.co_firstlineno
    return [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)]


def _gives(statement: ast.stmt) -> Iterator[tuple[str, ast.AST]]:
    """Each name whose value the statement may set or change, with the code that does so."""
    if isinstance(statement, DEFINITIONS):
        yield statement.name, statement
        changed = {name for node in ast.walk(statement) if isinstance(node, ast.Global) for name in node.names}
        yield from ((name, statement) for name in changed)
    elif isinstance(statement, ast.ImportFrom | ast.Import):
        # One name at a time, so that importing one more does not count as a change.
        module = getattr(statement, "module", None) or ""
        for alias in statement.names:
            origin = ast.Tuple([ast.Constant(module), ast.Name(alias.name)])
            yield alias.asname or alias.name, origin
    elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        yield from ((name, statement) for target in targets for name in _names(target))
    else:  # A call, a loop or a condition may change whatever it mentions.
        yield from ((name, statement) for name in _names(statement))


def _names(node: ast.AST) -> set[str]:
    """Attributes count, since `cards.HANDS` reaches `HANDS` in another file."""
    names = set()
    for part in ast.walk(node):
        if isinstance(part, ast.Name):
            names.add(part.id)
        elif isinstance(part, ast.Attribute):
            names.add(part.attr)
        elif isinstance(part, DEFINITIONS):
            names.add(part.name)
    return names


def _dump(node: object) -> str:
    """Like `ast.dump`, but the same in every version of Python: a field that is empty is left out."""
    if isinstance(node, list):
        is_docstring = [isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant) for part in node]
        return ",".join(_dump(part) for part, skip in zip(node, is_docstring, strict=True) if not skip)
    if not isinstance(node, ast.AST):
        return hex(node) if type(node) is int else ascii(node)
    fields = [
        f"{name}={_dump(value)}"
        for name, value in ast.iter_fields(node)
        if name not in ("ctx", "kind") and value is not None and value != []
    ]
    return f"{type(node).__name__}({';'.join(fields)})"


def _named_files(reached: list[ast.AST], folder: Path) -> Iterator[bytes]:
    """The contents of the assignment's files, and of those in its folders, whose names the code spells out."""
    constants = (part.value for node in reached for part in ast.walk(node) if isinstance(part, ast.Constant))
    texts = {PurePosixPath(text).name for text in constants if isinstance(text, str)} - _WRITTEN_BY_THE_GRADER
    for path in files_of(folder):
        if texts.intersection(path.relative_to(folder).parts):
            yield path.read_bytes().replace(b"\r\n", b"\n")  # Git changes the line ends on Windows.
