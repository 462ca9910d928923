"""A copy of an assignment that can grade, and holds no solution."""

from fractions import Fraction
from typing import Any

import tomli_w

from grader.assignment.load import require_languages
from grader.assignment.toml import TomlFile
from grader.checks.cases import cases_for, format_cases, read_cases
from grader.checks.suite import Suite, load_suite
from grader.handout.hiding import without
from grader.judge import recordings
from grader.model.errors import InputError
from grader.model.result import exact
from grader.model.spec import Assignment, Item

_PUBLIC_POLICY = ("repair", "repair_penalty", "extra_credit_cap")


def assignment_files(assignment: Assignment, languages: list[str], *, with_hidden: bool) -> dict[str, bytes]:
    require_languages(assignment, languages)
    suite = load_suite(assignment)
    cases_for(suite, assignment)
    data: dict[str, Any] = TomlFile(assignment.folder / "assignment.toml").data | {"languages": languages}
    sources = {path.relative_to(assignment.folder).as_posix(): path.read_text("utf-8-sig") for path in suite.files}
    kept = [name for name, check in suite.checks.items() if with_hidden or not check.hidden]
    if not with_hidden:
        data |= _public_part(assignment, suite)
        items = {suite.checks[name].item for name in kept}
        told = [mistake for mistake in suite.mistakes if items.intersection(mistake.items)]
        hidden = [*(suite.checks.keys() - kept), *(mistake.name for mistake in suite.mistakes if mistake not in told)]
        sources = without(sources, hidden, [*kept, *suite.twins, *(mistake.name for mistake in told)])
        data["policy"] = {key: value for key, value in data.get("policy", {}).items() if key in _PUBLIC_POLICY}
    saved = {name: cases for name, cases in read_cases(assignment).items() if name in kept}
    texts = sources | {"assignment.toml": tomli_w.dumps(data), "cases.json": format_cases(saved)}
    texts |= {f"{language}/{file.path}": file.text for language in languages for file in assignment.provided[language]}
    files = {path: text.encode() for path, text in texts.items()}
    return files | {
        recordings.FILE_NAME: recordings.SolutionCalls.read(assignment.folder).only(languages, kept).to_bytes()
    }


def _public_part(assignment: Assignment, suite: Suite) -> dict[str, object]:
    def public_points(item: Item) -> Fraction:
        checks = [check for check in suite.checks.values() if check.item == item.id]
        public = sum((exact(check.share) for check in checks if not check.hidden), Fraction())
        return round(exact(item.points) * public / sum(exact(check.share) for check in checks), 6)

    items = {item: points for item in assignment.items if (points := public_points(item))}
    if not items:
        raise InputError(f"Every check of {assignment.id} is hidden, so students would have nothing to run.")
    return {
        "points": float(sum(points for item, points in items.items() if not item.extra_credit)),
        "extra_credit": float(sum(points for item, points in items.items() if item.extra_credit)),
        "hidden_points": float(sum(exact(item.points) for item in assignment.items) - sum(items.values())),
        "items": [
            {"id": item.id, "title": item.title, "points": float(points), "extra_credit": item.extra_credit}
            for item, points in items.items()
        ],
    }
