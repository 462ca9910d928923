"""Make Python files ready for a worker."""

import ast
import os
import sys
import sysconfig
import warnings
from collections.abc import Iterable

from grader.languages import repairs
from grader.languages.base import Place, Preparation, Program, Selection
from grader.languages.python.fstrings import in_triple_quotes
from grader.languages.python.outline import outline
from grader.languages.python.repair import first_error, repaired
from grader.model.calls import Json
from grader.model.spec import Limits
from grader.sandbox.launcher import PYTHON_ENVIRONMENT, PYTHON_WORKER, Launch, python_command

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def prepare(selection: Selection, preparation: Preparation) -> Program:
    assignment = preparation.assignment
    program = Program(
        python_launch(assignment.limits, bool(preparation.coverage)),
        {},
        {},
        None,
        {},
        single_use=preparation.launcher.portable,
    )
    texts = {}
    for file in selection.files:
        text, error = file.text, first_error(file.text)
        if error and sys.version_info < (3, 12):
            text = in_triple_quotes(text)
            error = first_error(text)
        text, done = repaired(file, text) if error and assignment.policy.repair else (text, [])
        if error and (blocker := first_error(text)):
            program.broken.append(repairs.beyond_repair(file, error, assignment.policy.repair, blocker))
        else:
            texts[file] = text
            program.repairs += done
    with warnings.catch_warnings(action="ignore"):
        trees = {file: ast.parse(text) for file, text in texts.items()}
    paths = {file.path for file in texts}
    program.classes = {name: place for name, place in selection.classes.items() if place.path in paths}
    program.main = selection.main if selection.main in paths else None
    program.statements = {file.path: _statements(tree) for file, tree in trees.items()}

    provided: list[Json] = []
    places = dict(program.classes)
    for file in assignment.provided["python"]:
        path = f"(provided) {file.path}"
        provided.append({"path": path, "module": file.stem, "text": file.text, "skip": [], "provided": True})
        places |= {name: Place(path, name) for name in outline(file).classes}
    demos = _Demos(trees.values())

    def load(cautious: bool) -> dict[str, Json]:
        own = [
            {"path": file.path, "module": file.stem, "text": texts[file], "skip": demos.skipped(tree, cautious)}
            for file, tree in trees.items()
        ]
        files = [{"number": number, "provided": False} | file for number, file in enumerate(provided + own)]
        return {"files": files, "classes": {name: vars(place) for name, place in places.items()}, "main": program.main}

    program.load, program.cautious_load = load(cautious=False), load(cautious=True)
    return program


def python_launch(limits: Limits, coverage: bool) -> Launch:
    memory, file_size = limits.memory_mb << 20, limits.file_mb << 20
    library = os.path.dirname(os.__file__)
    return Launch(
        command=python_command(
            f"from {PYTHON_WORKER} import serve_once; serve_once(standard_path, {memory}, {file_size})"
        ),
        readable=[library, os.path.join(sys.base_prefix, sys.platlibdir), sysconfig.get_config_var("DESTSHARED") or ""],
        address_space=memory,
        file_size=file_size,
        modules=[PYTHON_WORKER, *(["grader.worker.python.tracing"] if coverage else [])],
        environment=PYTHON_ENVIRONMENT,
    )


def _statements(tree: ast.Module) -> dict[int, range]:
    lines = {}
    for function in ast.walk(tree):
        if not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
            continue
        for node in ast.walk(function):
            if not isinstance(node, ast.stmt) or node is function or isinstance(node, ast.Global | ast.Nonlocal):
                continue
            has_no_code = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if not has_no_code and not (isinstance(node, ast.AnnAssign) and node.value is None):
                lines[node.lineno] = range(node.lineno, (node.end_lineno or node.lineno) + 1)
    return lines


def _names(node: ast.AST) -> set[str]:
    return {getattr(part, "id", "") or getattr(part, "attr", "") for part in ast.walk(node)}


class _Demos:
    """Tells the top-level statements that play a demo from those that set up the classes."""

    def __init__(self, trees: Iterable[ast.Module]) -> None:
        nodes = [node for tree in trees for node in tree.body]
        self._functions = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
        self._own = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}

    def skipped(self, tree: ast.Module, cautious: bool) -> list[int]:
        skipped: list[int] = []
        unset: set[str] = set()
        for index, node in enumerate(tree.body):
            if isinstance(node, _DEFINITIONS):
                continue
            stored = {
                part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
            }
            if self._talks(node) or (cautious and self._may_hang(node)) or unset & (_names(node) - stored):
                skipped.append(index)
                unset |= stored
                cautious |= bool(stored)  # Once it has asked the user for something, the rest is the program.
            else:
                unset -= stored
        return skipped

    def _talks(self, node: ast.stmt) -> bool:
        if any(isinstance(part, _DEFINITIONS) for part in ast.walk(node)):
            return False
        names = _names(node)
        reached: list[ast.stmt] = []
        while new := [
            self._functions[name] for name in names if self._functions.get(name, node) not in (*reached, node)
        ]:
            reached += new
            names = names.union(*map(_names, new))
        sets_globals = any(isinstance(part, ast.Global) for function in reached for part in ast.walk(function))
        return bool(names & {"input", "stdin"}) or (
            isinstance(node, ast.Expr) and "print" in names and not sets_globals
        )

    def _may_hang(self, node: ast.stmt) -> bool:
        called = set().union(*(_names(part.func) for part in ast.walk(node) if isinstance(part, ast.Call)))
        loops = any(isinstance(part, ast.While) for part in ast.walk(node))
        return loops or bool(called & self._own) or not isinstance(node, ast.Assign | ast.AnnAssign)
