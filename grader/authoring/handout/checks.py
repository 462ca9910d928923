"""A copy of an assignment that can grade: its checks with the files that they need, tried on the solution."""

import ast
import inspect
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path, PurePosixPath
from typing import Any

import tomli_w

from grader.assignment.cases import format_cases, read_cases
from grader.assignment.files import CASES_FILE, RESERVED_NAMES, files_of
from grader.assignment.lint import lint_config
from grader.assignment.load import require_languages, template_folder
from grader.assignment.source_checks import template_copy
from grader.assignment.suite_file import FOLDER
from grader.assignment.toml import TomlFile
from grader.authoring.handout.hiding import without
from grader.authoring.handout.leaks import refuse_copies, refuse_solution_files
from grader.authoring.handout.settings import public_settings
from grader.authoring.handout.statements import Name, imported_file
from grader.authoring.handout.supplies import without_hidden_data
from grader.authoring.handout.tests import (
    code_to_catch,
    is_handed_out,
    items_in,
    libraries_for_tests,
    suite_copy,
)
from grader.authoring.handout.trial import Trial, try_copy, with_calls
from grader.checks.cases import cases_for
from grader.checks.checks_file import ChecksFile, load_checks
from grader.checks.declarations import Declared
from grader.grading.judge.plan import Plan
from grader.grading.uploads.entries import is_junk
from grader.languages import LANGUAGES
from grader.languages.libraries import LIBRARY_SETTING
from grader.model.errors import InputError
from grader.model.spec import Assignment
from grader.model.wording import listed
from grader.report.text import defused

Files = dict[str, bytes]


@dataclass(frozen=True)
class _Original:
    """The instructor's folder, sorted by what each file is for."""

    assignment: Assignment
    checks_file: ChecksFile
    plan: Plan
    settings: dict[str, Any]
    sources: Files
    """checks.py, and what it imports."""
    solution: Files
    data: Files
    """Any other file, which a check may or may not read."""
    provided: Files
    """With the data and the libraries that student code is given, and the settings of the linters."""
    framework: Files
    """The libraries that run its tests. They come from this machine, not from the author."""


@dataclass(frozen=True)
class PublicCopy:
    files: Files
    """With nothing of the solution or of hidden checks."""
    supplied: Files
    """Those among them that student code is given."""
    complete: Files
    """What they were taken from, which is not for students."""


def complete_files(assignment: Assignment, languages: list[str]) -> Files:
    """With the hidden checks, and with whatever of the solution they import. It is not for students."""
    original = _read(assignment, languages)
    files, trial = _complete(original)
    files |= code_to_catch(assignment)
    # Another submission may lead a check to another file of the same kind than the solution did.
    kinds = {(path.parent, path.suffix) for path in map(PurePosixPath, files.keys() & original.data)}
    files |= {
        name: content
        for name, content in original.data.items()
        if (PurePosixPath(name).parent, PurePosixPath(name).suffix) in kinds
    }
    return with_calls(files, trial)


def public_copy(assignment: Assignment, languages: list[str]) -> PublicCopy:
    """Raises InputError if the solution or hidden checks cannot be kept out of it."""
    original = _read(assignment, languages)
    written = original.settings | ({"data": list(assignment.supplies.data)} if assignment.supplies.data else {})
    settings = public_settings(original.plan, written) | suite_copy(assignment, languages, with_hidden=False)
    files, trial = _complete(original)
    complete = files
    if any(check.hidden for check in original.checks_file.checks.values()):
        files, trial = _public(original, settings, read_by_all=trial.reads)
    files = {name: content for name, content in files.items() if name.partition("/")[0] != FOLDER} | settings
    if not all(map(is_handed_out, original.plan.checks)):
        files = without_hidden_data(
            assignment, files, complete, original.solution, lambda copy: not _try(original, copy).problem
        )
    refuse_solution_files(assignment, files)
    authored = [name for name in files if name not in original.framework]  # Searching its classes would take seconds.
    refuse_copies(assignment, {assignment.folder / name: files[name] for name in authored})
    supplied = {name: content for name, content in _supplied_files(assignment).items() if name in files}
    if kept_back := [name for name in assignment.supplies.data if name not in supplied]:
        advice = "To hand one out, name it in the template's README.md."
        print(f"Kept back, as no public check needs it: {defused(listed(kept_back))}. {advice}", file=sys.stderr)
    return PublicCopy(with_calls(files, trial), supplied, complete)


def _supplied_files(assignment: Assignment) -> Files:
    supplies = assignment.supplies
    return {name: (assignment.folder / name).read_bytes() for name in (*supplies.data, *supplies.libraries)}


def _try(original: _Original, files: Files) -> Trial:
    return try_copy(files | original.solution | code_to_catch(original.assignment), original.assignment)


def _read(assignment: Assignment, languages: list[str]) -> _Original:
    require_languages(assignment, languages)
    checks_file, folder = load_checks(assignment), assignment.folder
    cases_for(checks_file, assignment)
    names = [path.relative_to(folder).as_posix() for path in files_of(folder)]
    names = [name for name in names if name.partition("/")[0] not in RESERVED_NAMES and not name.endswith(".pyc")]
    files = {name: (folder / name).read_bytes() for name in names}
    imported = [path.relative_to(folder).as_posix() for path in checks_file.files]
    for name in imported:  # It grows as imports inside functions are found.
        for node in ast.walk(ast.parse((folder / name).read_bytes())):
            for alias in node.names if isinstance(node, ast.ImportFrom) else []:
                found = imported_file(name, node, alias.name, files)[0]
                imported += [found] if found and found not in imported else []
    libraries, plan = libraries_for_tests(assignment, languages), Plan(assignment, cache=False)
    settings = TomlFile(folder / "assignment.toml").data | {"languages": languages}
    if libraries:
        settings[LIBRARY_SETTING] = [*settings.get(LIBRARY_SETTING, ()), *libraries]
    solution = {name: content for name, content in files.items() if name.partition("/")[0] in LANGUAGES}
    configs = [lint_config(assignment, language) for language in languages]
    return _Original(
        assignment,
        checks_file,
        plan,
        settings=settings,
        sources={name: (folder / name).read_bytes() for name in imported},
        solution=solution,
        data={name: files[name] for name in names if name not in solution and name not in imported},
        provided={
            f"{language}/{file.path}": file.text.encode()
            for language in languages
            for file in assignment.provided[language]
        }
        | _supplied_files(assignment)
        | libraries
        | {path.relative_to(folder).as_posix(): path.read_bytes() for path in configs if path},
        framework=libraries,
    )


def _complete(original: _Original) -> tuple[Files, Trial]:
    languages = original.settings["languages"]
    settings = original.settings | {"items": items_in(original.settings, original.plan, languages, with_hidden=True)}
    files = original.sources | {"assignment.toml": tomli_w.dumps(settings).encode()}
    files |= suite_copy(original.assignment, languages, with_hidden=True)
    advice = (
        "Mend the solution or the check. They ran in a copy of the assignment's folder, without its template and"
        " variants, as they would in the bundle. Nothing was written."
    )
    files, trial = _with_data(original, files, original.checks_file.checks, advice)
    for warning in trial.warnings:
        print(f"Warning: {defused(warning)}", file=sys.stderr)
    return files, trial


def _public(original: _Original, settings: Files, read_by_all: list[str]) -> tuple[Files, Trial]:
    assignment, checks_file = original.assignment, original.checks_file
    checks = {name: check for name, check in checks_file.checks.items() if not check.hidden}
    items = {check.item for check in checks.values()}
    told = [mistake for mistake in checks_file.mistakes if items.intersection(mistake.items)]
    public = [*checks.values(), *told]
    hidden = [each for each in (*checks_file.checks.values(), *checks_file.mistakes) if each not in public]
    value_classes = {(file, name) for file in original.sources for name in checks_file.value_classes}
    texts = {name: decode_source(content) for name, content in original.sources.items()}
    texts = without(texts, _names(hidden, assignment.folder), _names(public, assignment.folder) | value_classes)
    refuse_solution_files(assignment, texts)
    files = {name: text.encode() for name, text in texts.items()} | settings
    advice = (
        "That happens only once the hidden checks are taken out. Let each public check use what it needs by name, and"
        " define it apart from what is hidden. Nothing was written."
    )
    files, trial = _with_data(original, files, checks, advice, read_by_others=read_by_all)
    if entangled := set(trial.checks) ^ checks.keys():
        raise InputError(
            f"{min(entangled)} cannot be parted from the other checks, as hiding them requires."
            " Define it by a def of its own."
        )
    read_as_data = files.keys() & original.data.keys() - original.provided.keys()
    if code := sorted(name for name in read_as_data if name.endswith(".py")):
        raise InputError(
            f"The public checks load {assignment.folder / code[0]} in a way that cannot be followed, so what it holds"
            " for hidden checks could not be taken out. Import it with a dot: from .helpers import name."
        )
    return files, trial


def _names(declared: Iterable[Declared], folder: Path) -> set[Name]:
    """The top-level names by which the files of the checks hold these."""
    modules = {
        Path(file).relative_to(folder).as_posix(): vars(module)
        for module in list(sys.modules.values())
        if inspect.ismodule(module) and (file := vars(module).get("__file__")) and Path(file).is_relative_to(folder)
    }
    wanted = set(map(id, declared))
    return {(file, name) for file, names in modules.items() for name, value in names.items() if id(value) in wanted}


def _with_data(
    original: _Original, files: Files, checks: Iterable[str], advice: str, read_by_others: Iterable[str] = ()
) -> tuple[Files, Trial]:
    """Add all else that these checks need. A first trial has every data file, and shows which of them are read."""

    def passed(copy: Files) -> Trial:
        trial = _try(original, copy)
        if trial.problem:
            raise InputError(f"{trial.problem}\n{advice}")
        return trial

    saved = {name: cases for name, cases in read_cases(original.assignment).items() if name in checks}
    files = files | {CASES_FILE: format_cases(saved, original.assignment.solution_ticks).encode()}
    files |= template_copy(original.assignment, template_folder(original.assignment), original.settings["languages"])
    trial = passed(original.data | files | original.provided)
    # A file that only explains a failure is not read in a trial.
    named = _spelled_out(files, original.data) - set(read_by_others)
    spare = original.data | original.solution
    files = {name: spare[name] for name in sorted(spare.keys() & {*trial.reads, *named})} | files | original.provided
    if original.data.keys() - files.keys():
        trial = passed(files)
    return files, trial


def _spelled_out(files: Files, data: Iterable[str]) -> set[str]:
    """The data files for which the code has every part of the path in a string."""
    nodes = [node for name, content in files.items() if name.endswith(".py") for node in ast.walk(ast.parse(content))]
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    parts = {part for string in strings for part in string.split("/") if not is_junk(part)}
    return {name for name in data if not name.endswith(".py") and parts.issuperset(name.split("/"))}
