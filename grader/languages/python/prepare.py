"""Make Python files ready for a worker."""

import ast
import os
import sys
import sysconfig

from grader.languages import LANGUAGES, repairs
from grader.languages.base import Program, Selection
from grader.languages.newer import deserved
from grader.languages.python import wire
from grader.languages.python.demos import CAUTIONS, TopLevelCode
from grader.languages.python.fstrings import in_triple_quotes
from grader.languages.python.newer import newer_library, newer_syntax
from grader.languages.python.outline import outline
from grader.languages.python.syntax import first_error, parsed
from grader.languages.repairs import CompileError
from grader.model.spec import Assignment, Limits
from grader.model.submission import SourceFile
from grader.sandbox.launcher import PYTHON_ENVIRONMENT, Launch, python_command

_WORKER = LANGUAGES["python"].warm_module


def prepare(selection: Selection, assignment: Assignment, coverage: bool, portable: bool) -> Program:
    program = Program(
        python_launch(assignment.limits, coverage), None, {}, None, cautions=CAUTIONS, single_use=portable
    )
    texts = {file: text for file in selection.files if (text := _compilable(file, assignment, program)) is not None}
    trees = {file: tree for file, text in texts.items() if (tree := parsed(text))}
    paths = {file.path for file in trees}
    program.places = {owner: place for owner, place in selection.places.items() if place.path in paths}
    program.main = selection.main if selection.main in paths else None
    program.statements = {file.path: _statements(tree) for file, tree in trees.items()}
    program.newer += [use for file, tree in trees.items() for use in newer_library(file, tree)]

    homes = {owner: wire.Home(place.path, place.name) for owner, place in program.places.items()}
    provided = []
    for file in assignment.provided["python"]:
        path = f"(provided) {file.path}"
        provided.append(wire.ModuleFile(path, file.stem, file.text, True, [[]] * CAUTIONS))
        homes |= {name: wire.Home(path, name) for name in outline(file).classes}
    top_level = TopLevelCode(trees.values(), assignment.interface)
    own = [
        wire.ModuleFile(file.path, file.stem, texts[file], False, top_level.left_out(tree), assignment.counts_steps)
        for file, tree in trees.items()
    ]
    program.has_demo = any(file.left_out[1] for file in own)
    program.settings = wire.Settings(provided + own, homes, program.main)
    return program


def _compilable(file: SourceFile, assignment: Assignment, program: Program) -> str | None:
    """The file's text, repaired if need be; or None. Either is noted in the program."""
    text, error = file.text, first_error(file.text)
    if error and sys.version_info < (3, 12):
        text = in_triple_quotes(text)
        error = first_error(text)
    if error is None:
        return text
    from grader.languages.python.repair import repaired

    text, done = repaired(file, text) if assignment.policy.repair else (text, [])
    if blocker := first_error(text):
        program.newer += newer_syntax(file, blocker)
        program.broken.append(repairs.beyond_repair(file, error, assignment.policy.repair, blocker))
        return None
    newer = [use for repair in done for use in newer_syntax(file, CompileError(repair.line, repair.error))]
    program.newer += newer
    program.repairs += deserved(done, newer)
    return text


def python_launch(limits: Limits, coverage: bool) -> Launch:
    memory, file_size = limits.memory_mb << 20, limits.file_mb << 20
    library = os.path.dirname(os.__file__)
    return Launch(
        command=python_command(f"from {_WORKER} import serve_once; serve_once(standard_path, {memory}, {file_size})"),
        readable=[library, os.path.join(sys.base_prefix, sys.platlibdir), sysconfig.get_config_var("DESTSHARED") or ""],
        address_space=memory,
        file_size=file_size,
        modules=[_WORKER, *(["grader.languages.python.worker.tracing"] if coverage else [])],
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
