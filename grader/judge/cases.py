"""Read and write `cases.json`, the inputs that decide every score."""

import ast
import inspect
import json
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.assignment.declarations import Check
from grader.assignment.suite import Suite
from grader.judge.plain import compact
from grader.model.calls import Json
from grader.model.errors import InputError
from grader.model.spec import Assignment
from grader.storage import digest

FORMAT = 1
Case = dict[str, Json]
"""A check's arguments by name, as plain data."""


class Saved(Struct):
    drawn_from: str
    cases: list[Case]


class _File(Struct):
    format: int
    checks: dict[str, Saved]


def redraw_advice(assignment: Assignment) -> str:
    return f'Run: grader cases "{assignment.folder}"'


def read_cases(assignment: Assignment) -> dict[str, Saved]:
    path = assignment.folder / "cases.json"
    if not path.is_file():
        return {}
    try:
        file = msgspec.json.decode(path.read_text("utf-8-sig"), type=_File)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{path} is damaged ({error}). {redraw_advice(assignment)}") from None
    if file.format > FORMAT:
        raise InputError(f"{path} has format {file.format}. Upgrade propgrade to read it.")
    return file.checks


def cases_for(suite: Suite, assignment: Assignment) -> dict[str, list[Case]]:
    """Each check's cases. A check without `@given` has the one empty case."""
    saved, cases = read_cases(assignment), {}
    for name, check in suite.checks.items():
        cases[name] = (saved[name].cases if name in saved else []) if check.strategies else [{}]
        if not cases[name] or any(case.keys() != check.strategies.keys() for case in cases[name]):
            raise InputError(f"{check.where}: {name} has no saved cases that fit it. {redraw_advice(assignment)}")
    return cases


def format_cases(checks: dict[str, Saved]) -> str:
    """One case a line, so that a redraw gives a readable diff."""
    blocks = [
        f'{json.dumps(name)}: {{"drawn_from": "{saved.drawn_from}", "cases": [\n'
        + ",\n".join(map(compact, saved.cases))
        + "\n]}"
        for name, saved in checks.items()
    ]
    return f'{{"format": {FORMAT}, "checks": {{\n' + ",\n".join(blocks) + "\n}}\n"


def fingerprint(check: Check) -> str:
    """A digest of the code that decides the check's inputs: its strategies, its examples and all that they use."""
    path = Path(inspect.unwrap(check.function).__code__.co_filename)
    definitions: dict[str, list[ast.stmt]] = {}
    for file in sorted(path.parent.glob("*.py")):
        for node in ast.parse(file.read_bytes()).body:
            targets = node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", ast.Pass())]
            for name in [node.name] if hasattr(node, "name") else set().union(*map(_names, targets)):
                definitions.setdefault(name, []).append(node)
    decorators = [part for node in definitions.get(check.name, []) for part in getattr(node, "decorator_list", [])[1:]]
    reached: list[ast.AST] = list(decorators)
    for user in reached:
        reached += [part for name in sorted(_names(user)) for part in definitions.get(name, []) if part not in reached]
    return digest([str(check.cases), *(_shape(part) for node in reached for part in ast.walk(node))])[:16]


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _shape(node: ast.AST) -> str:
    """What a node means, in a form that does not change with the layout or the version of Python."""
    return type(node).__name__ + (
        repr(node.value) if isinstance(node, ast.Constant) else getattr(node, "id", None) or getattr(node, "attr", "")
    )


def out_of_date(suite: Suite, assignment: Assignment) -> list[str]:
    """The checks whose saved cases are missing, left over, or drawn from other code."""
    saved = read_cases(assignment)
    wanted = {name: fingerprint(check) for name, check in suite.checks.items() if check.strategies}
    stale = [name for name in wanted if name not in saved or saved[name].drawn_from != wanted[name]]
    return stale + [name for name in saved if name not in wanted]
