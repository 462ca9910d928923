"""Make a suite of pytest, unittest or doctest ready for a worker."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from importlib import metadata
from pathlib import PurePosixPath

from packaging.requirements import Requirement

from grader.languages.base import Program
from grader.languages.capabilities.suites import ReadyTests, Tests
from grader.languages.python.running import wire
from grader.languages.python.syntax import first_line, parsed
from grader.languages.python_nodes import DEFINITIONS
from grader.model.encodings import decode_text
from grader.model.spec import Assignment
from grader.sandbox.protocol.messages import RunTests

_PROMPT = re.compile(rb"(?m)^\s*>>>")
"""Any other file of text is data, which pytest may not even be able to decode."""
_NEVER_COLLECTED = ("conftest.py", "__init__.py")


def prepare_tests(tests: Tests, program: Program, assignment: Assignment) -> ReadyTests:
    settings: wire.PythonSettings = program.settings
    aliases = {file.module: file.path for file in settings.files}
    aliases |= {name: place.path for name, place in program.modules.items()} | tests.aliases
    files = dict(tests.files)
    graded = {member.name for member in assignment.interface.functions} | set(assignment.interface.class_named)
    graded |= {name for names in assignment.modules.values() for name in names}
    if tests.are_a_students:
        files = dict(_apart_from_the_code(name, content, aliases) for name, content in files.items())
    code = [PurePosixPath(name) for name in files if name.endswith(".py")]
    if not tests.are_a_students:  # A file of the student's must not stand in for one of the suite's.
        taken = {path.stem for path in code} - assignment.modules.keys()
        aliases = {name: path for name, path in aliases.items() if name not in taken}
    collect = [str(path) for path in code if path.name not in _NEVER_COLLECTED]
    collect += [name for name in files if name.endswith((".txt", ".rst", ".md")) and _PROMPT.search(files[name])]
    setup = wire.PythonTestSetup(
        collect=collect,
        aliases=aliases,
        packages=sorted(set(_packages(files, {*aliases, *assignment.modules}, graded)) - set(aliases)),
        scripts=[place.path for name, place in program.modules.items() if not assignment.modules[name]],
        expected={name: list(names) for name, names in assignment.modules.items()},
        graded=sorted(graded),
        plugins=list(_plugins(assignment.supplies.packages)),
        is_secret=tests.are_a_students,
        visibility=default_visibility(files[str(path)] for path in code),
    )
    return ReadyTests(RunTests(files, setup))


def default_visibility(scripts: Iterable[bytes]) -> str:
    """What they give to Gradescope's JSONTestRunner. That call is behind a main guard, so it never runs here."""
    trees = (parsed(decode_text(script)) for script in scripts if b"JSONTestRunner" in script)
    for nodes in (list(ast.walk(tree)) for tree in trees if tree):
        constants = {ast.unparse(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)}
        for given in (node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "visibility"):
            value = getattr(constants.get(ast.unparse(given), given), "value", given)
            if value not in (None, "visible"):
                return value if isinstance(value, str) else "hidden"
    return "visible"


def _packages(files: dict[str, bytes], modules: Collection[str], graded: Collection[str]) -> Iterator[str]:
    """An upload's folders do not count, so whatever folder the tests import a module from is made up for them."""
    trees = (parsed(decode_text(content)) for name, content in files.items() if name.endswith(".py"))
    for node in (node for tree in trees if tree for node in ast.walk(tree)):
        paths = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            paths = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        for *folders, last in (path.split(".") for path in paths):
            if last in modules or (last in graded and not set(folders) & set(modules)):
                yield from (".".join(folders[:depth]) for depth in range(1, len(folders) + 1))


def _plugins(packages: Collection[str]) -> Iterator[str]:
    for package in packages:
        entries = metadata.distribution(Requirement(package).name).entry_points
        yield from (entry.module for entry in entries.select(group="pytest11"))


def _apart_from_the_code(name: str, content: bytes, aliases: Collection[str]) -> tuple[str, bytes]:
    """Tests that stand in the very file that they test must use the module under test, not the definitions above."""
    path = PurePosixPath(name)
    tree = parsed(content.decode())
    if path.stem not in aliases or tree is None:
        return name, content
    lines = content.decode().split("\n")
    bases = {"TestCase"}
    for node in tree.body:
        if isinstance(node, DEFINITIONS):
            is_kept = any((getattr(each, "name", "") or "").lower().startswith("test") for each in ast.walk(node))
            is_kept |= any(ast.unparse(base).rpartition(".")[2] in bases for base in getattr(node, "bases", ()))
            is_kept |= "fixture" in "".join(map(ast.unparse, node.decorator_list))
            bases |= {node.name} if is_kept else set()
        else:
            is_kept = isinstance(node, ast.Import | ast.ImportFrom | ast.Assign)
        if not is_kept:
            first = first_line(node)
            lines[first - 1 : node.end_lineno] = [""] * ((node.end_lineno or first) - first + 1)
            lines[first - 1] = f"from {path.stem} import {node.name}" if hasattr(node, "name") else ""
    return str(path.with_stem(f"{path.stem}_tests")), "\n".join(lines).encode()
