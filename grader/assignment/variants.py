"""The solutions that come with an assignment: its reference, its template, and other right and wrong ones."""

import re
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from grader.assignment.toml import TomlFile
from grader.languages.notebooks import code_in
from grader.model.errors import InputError
from grader.model.result import Result
from grader.model.spec import Assignment
from grader.model.submission import SourceFile
from grader.model.wording import nearest, no_such_item

FORMAT = 1


class _Variant(Struct, forbid_unknown_fields=True):
    name: str
    base: str = ""
    edits: list[tuple[str, str]] = []
    loses: list[str] = []
    may_lose: list[str] = []
    reviews: list[str] = []
    mistakes: list[str] = []
    repaired: bool = False
    hint: str = ""


class _File(Struct, forbid_unknown_fields=True):
    format: int
    variants: list[_Variant] = []


@dataclass(frozen=True)
class Variant:
    name: str
    language: str
    files: tuple[SourceFile, ...]
    loses: frozenset[str] = frozenset()
    may_lose: frozenset[str] = frozenset()
    mistakes: frozenset[str] = frozenset()
    repaired: bool = False
    edits: tuple[tuple[str, str], ...] = ()
    reviews: frozenset[str] = frozenset()
    """The items that must be left to a person."""
    hint: str = ""
    """For a student whose tests do not catch it."""

    @property
    def loses_nothing(self) -> bool:
        return not (self.loses or self.may_lose or self.reviews or self.repaired)

    def differences(self, result: Result) -> list[str]:
        """How a result departs from what this variant must get."""
        lost = {item.id for item in result.items if item.status == "failed"}
        reviewed = {item.id for item in result.items if item.status == "review"}
        named = {mistake.id for item in result.items for mistake in item.mistakes}
        named |= {repair.mistake.id for repair in result.repairs if repair.mistake}
        groups = {
            "has no verdict on": {item.id for item in result.items if item.undecided} - (self.reviews & reviewed),
            "should be left for review on": self.reviews - reviewed,
            "should lose, but keeps": self.loses - lost,
            "should keep, but loses": lost - self.loses - self.may_lose,
            "should be told of": self.mistakes - named,
            "is wrongly told of": named - self.mistakes if self.mistakes else set(),
        }
        differences = [f"{words} {', '.join(sorted(ids))}" for words, ids in groups.items() if ids]
        if bool(result.repairs) != self.repaired:
            differences.append("needed a repair" if result.repairs else "should need a repair")
        return differences


def source_files(folder: Path, language: str) -> tuple[SourceFile, ...]:
    return tuple(code_in(folder, language))


def wrong_and_right(assignment: Assignment, language: str) -> tuple[dict[str, Variant], list[Variant]]:
    """The variants that students' tests are to catch; and the solution with the others that they must pass."""
    variants = {variant.name: variant for variant in load_variants(assignment) if variant.language == language}
    wanted = [name for item in assignment.items for name in item.catches]
    for name in wanted:
        if name not in variants:
            problem = f'An item catches "{name}", which is not in variants/{language}.toml.'
            raise InputError(f"{problem} {nearest(name, variants)}")
    right = [variant for variant in variants.values() if variant.loses_nothing and variant.name not in wanted]
    solution = Variant("reference", language, reference_files(assignment, language))
    return {name: variants[name] for name in wanted}, [solution, *right]


def reference_files(assignment: Assignment, language: str) -> tuple[SourceFile, ...]:
    files = source_files(assignment.folder / language, language)
    return tuple(file for file in files if file not in assignment.provided[language])


def load_variants(assignment: Assignment) -> list[Variant]:
    variants = []
    for language in assignment.provided:
        path = assignment.folder / "variants" / f"{language}.toml"
        if path.is_file():
            toml = TomlFile(path)
            variants += [_build(toml, assignment, language, entry) for entry in toml.convert(_File, FORMAT).variants]
    return variants


def _build(toml: TomlFile, assignment: Assignment, language: str, entry: _Variant) -> Variant:
    here = rf"""name\s*=\s*["']{re.escape(entry.name)}["']"""
    items = [item.id for item in assignment.items]
    for item in (*entry.loses, *entry.may_lose, *entry.reviews):
        if item not in items:
            raise toml.error(no_such_item(item, items), here, re.escape(item))
    folder = toml.path.parent / language / (entry.base or entry.name)
    if not folder.is_dir():
        if entry.base or not entry.edits:
            raise toml.error(f"There is no folder {folder}. Make it, or give edits to the reference.", here)
        folder = assignment.folder / language
    files = tuple(file for file in source_files(folder, language) if file not in assignment.provided[language])
    for old, new in entry.edits:
        count = sum(file.text.count(old) for file in files)
        if count != 1:
            raise toml.error(f"{old!r} occurs {count} times in {folder}. An edit must match exactly once.", here)
        files = tuple(_edited(file, old, new) if old in file.text else file for file in files)
    return Variant(
        name=entry.name,
        language=language,
        files=files,
        loses=frozenset(entry.loses),
        may_lose=frozenset(entry.may_lose),
        mistakes=frozenset(entry.mistakes),
        repaired=entry.repaired,
        edits=tuple(entry.edits),
        reviews=frozenset(entry.reviews),
        hint=entry.hint,
    )


def _edited(file: SourceFile, old: str, new: str) -> SourceFile:
    line = file.text.count("\n", 0, file.text.index(old)) + 1
    return file.edited(file.text.replace(old, new), line + 1, new.count("\n") - old.count("\n"))
