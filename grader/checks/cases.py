"""Read and write `cases.json`, the inputs that decide every score."""

import json

import msgspec
from msgspec import Struct

from grader.checks.fingerprint import still_matches
from grader.checks.suite import Suite
from grader.model.calls import Json
from grader.model.errors import InputError
from grader.model.spec import Assignment
from grader.protocol.codec import compact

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


def out_of_date(suite: Suite, assignment: Assignment) -> list[str]:
    """The checks whose saved cases are missing, left over, or drawn from other code."""
    saved = read_cases(assignment)
    drawing = {name: check for name, check in suite.checks.items() if check.strategies}
    stale = [
        name
        for name, check in drawing.items()
        if name not in saved or not still_matches(saved[name].drawn_from, check, suite, assignment.folder)
    ]
    return stale + [name for name in saved if name not in drawing]
