"""Draft an ordinary assignment from a solution, without running it.

The solution's language surveys it and writes the template. The rest is the same for every language: choose the members
to declare, fill in their types from example calls, plan the items and checks, and write the files. Whoever then runs
the solution can ask for the files again, with some checks loosened or left out.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from types import MappingProxyType

from msgspec.structs import replace

from grader.draft import toml_file
from grader.draft.checks_file import ChecksFile, Loosening, member_key, spread_strategy
from grader.draft.examples import collect_examples
from grader.draft.inference import is_open, settle
from grader.draft.instructions import Instructions
from grader.draft.members import Entry, Members
from grader.draft.plan import PlannedCheck, plan_checks, shared_out
from grader.draft.reader import Example
from grader.draft.sources import Sources, read_sources
from grader.languages.base import Languages
from grader.languages.survey import Given, Survey
from grader.model.errors import InputError
from grader.model.interface import Member
from grader.model.wording import listed

__all__ = ["Draft", "DraftOptions", "DraftedCheck", "Loosening", "draft_assignment"]
_MOST_POINTS = 100_000


@dataclass(frozen=True)
class DraftOptions:
    examples: Path | None = None
    """A file with one call on each line."""
    provided: tuple[str, ...] = ()
    """Functions, classes, methods or files that students are given whole."""
    hidden_percent: int = 0
    points: float = 100
    title: str | None = None


@dataclass(frozen=True)
class DraftedCheck:
    item: str
    member: Member
    twin_of: str = ""
    """For a hidden check, the public one that it calls."""


def draft_assignment(source: Path, assignment_id: str, options: DraftOptions, languages: Languages) -> "Draft":
    """Raises InputError for anything that the author must mend first."""
    if not 0 <= options.hidden_percent < 100:
        raise InputError(f"The hidden share must be from 0 to 99 percent, not {options.hidden_percent}.")
    if not 0 < options.points <= _MOST_POINTS:
        raise InputError(f"The points must be above 0 and at most {_MOST_POINTS:,}, not {options.points:g}.")
    sources = read_sources(source, languages)
    given = sources.given(options.provided)
    draft = Draft(assignment_id, options, sources, sources.language.survey(sources.files, given), given)
    if not draft.checks:
        reasons = [note for note in draft.notes if "left out" in note]
        raise InputError(" ".join([f"{source} has no public function or method for students to write.", *reasons]))
    return draft


class Draft:
    language: str
    notes: list[str]
    """Sentences for the author."""
    checks: dict[str, DraftedCheck]
    unsettled: list[tuple[Member, str]]
    """Each parameter, by its member and name, whose type is Any or holds Any."""

    def __init__(
        self, assignment_id: str, options: DraftOptions, sources: Sources, survey: Survey, given: Given
    ) -> None:
        self._id, self._options, self._template = assignment_id, options, survey.template
        self._members = members = Members(survey)
        self._examples, notes_on_examples = collect_examples(sources, members, options.examples)
        for entry in members.entries:
            settle(entry, [each.arguments for each in self._examples if each.entry is entry], members)
        self._planned = plan_checks(members, with_twins=options.hidden_percent > 0)
        self._solution = sources.with_what_they_use([*survey.template, *given.paths])
        self._provided = _provided_classes(sources, survey)
        self.language = sources.language.name
        self.checks = {
            each.name: DraftedCheck(each.item, self._as_loaded(each.entry, each.owner), each.twin_of)
            for each in self._planned
        }
        self.unsettled = list(self._unsettled())
        self.notes = [*members.notes, *notes_on_examples, *survey.notes, *self._notes(sources)]

    def files(
        self, loosened: Mapping[str, Loosening] = MappingProxyType({}), without: Collection[str] = ()
    ) -> dict[str, str]:
        """By their paths in the assignment's folder.

        Both arguments name checks. A hidden twin is loosened and left out with its public check. A member that is left
        with no check loses its item and its declaration, so that no sequence of calls uses it.
        """
        checks = [each for each in self._planned if each.name not in without and each.twin_of not in without]
        if not checks:
            raise InputError("No function or method of the solution is left that can be checked.")
        items = {each.entry: each.item for each in checks}
        dropped = list(dict.fromkeys(each.entry for each in self._planned if each.entry not in items))
        entries = [each for each in self._members.entries if each not in dropped or self._must_stay(each)]
        points = shared_out(self._options.points, list(dict.fromkeys(items.values())))
        title = self._options.title or self._id.replace("-", " ").capitalize()
        classes = list(self._members.classes.values())
        tables = [toml_file.heading(self._id, title, sum(points.values(), Fraction()), self.language, entries)]
        tables += [toml_file.class_table(each, entries, self._provided) for each in classes]
        tables += toml_file.item_tables({item: entry.part.title for entry, item in items.items()}, points)
        instructions = Instructions(
            title=title,
            paths=list(dict.fromkeys(entry.part.path for entry in items)),
            classes=classes,
            declarations=[
                *((part, part.declaration) for part in self._members.for_heirs if part.declaration),
                *((each.part, each.declaration) for each in entries),
            ],
            items=items,
            points=points,
            unchecked=[*self._members.left_out, *(each.part for each in dropped)],
            has_hidden_cases=any(each.twin_of for each in checks),
        )
        checks_file = ChecksFile(self._members, self._examples_without(dropped), self._options.hidden_percent)
        return {
            "assignment.toml": "\n\n".join(tables) + "\n",
            "checks.py": checks_file.text(checks, self._by_public_check(loosened)),
            **{f"{self.language}/{file.path}": file.text for file in self._solution},
            "template/README.md": instructions.text(),
            **{f"template/{self.language}/{path}": text for path, text in self._template.items()},
        }

    def _must_stay(self, entry: Entry) -> bool:
        """Other checks need a constructor, and an overload's key depends on those before it."""
        return entry.part.kind == "constructor" or len(self._members.named(entry.part.owner, entry.part.name)) > 1

    def _examples_without(self, dropped: Collection[Entry]) -> list[Example]:
        gone = {each.part.name for each in dropped if not self._must_stay(each)}
        return [each for each in self._examples if gone.isdisjoint(step[0].rpartition(".")[2] for step in each.steps)]

    def _by_public_check(self, loosened: Mapping[str, Loosening]) -> dict[str, Loosening]:
        merged: dict[str, Loosening] = {}
        for name, new in loosened.items():
            public = self.checks[name].twin_of or name
            old = merged.get(public, new)
            merged[public] = Loosening(
                old.any_order or new.any_order, old.same_type or new.same_type, old.fresh_state or new.fresh_state
            )
        return merged

    def _as_loaded(self, entry: Entry, owner: str) -> Member:
        is_overload = "/" in member_key(entry, owner, self._members)
        return replace(entry.member, owner=owner or entry.member.owner, overload=is_overload)

    def _unsettled(self) -> Iterator[tuple[Member, str]]:
        subjects = {each.entry for each in self._planned}
        for entry in self._members.entries:
            if entry not in subjects and entry.part.kind != "constructor":
                continue
            for parameter in entry.member.parameters:
                if parameter.takes == "other positions" and entry.member.static:
                    is_settled = bool(spread_strategy(entry, parameter, self._examples, self._members))
                else:
                    is_settled = parameter.takes == "other keywords"
                if is_open(parameter.type) and not is_settled:
                    yield self._as_loaded(entry, entry.part.owner), parameter.name

    def _notes(self, sources: Sources) -> Iterator[str]:
        parts = [each.entry.part for each in self._planned]
        if unused := [file.path for file in (*sources.files, *sources.others) if file not in self._solution]:
            yield f"Nothing but examples was taken from {listed(unused)}."
        if silent := [part.title for part in parts if not part.doc and part.kind != "constructor"]:
            yield f"Nothing describes {listed(silent)}. Say in template/README.md what students are to do."
        with_keywords = (each.entry for each in self._planned if _takes_other_keywords(each))
        for entry in dict.fromkeys(with_keywords):
            yield f"No check gives {entry.part.title} any of its ** arguments."


def _takes_other_keywords(check: PlannedCheck) -> bool:
    return any(parameter.takes == "other keywords" for parameter in check.entry.member.parameters)


def _provided_classes(sources: Sources, survey: Survey) -> set[str]:
    """Those of which grading can use the author's copy. Their files must be whole, and need only others that are."""
    with_classes = {each.path for each in survey.classes}
    with_work = {each.path for each in survey.classes if not each.given} | {
        each.path for each in survey.parts if each.role in ("written", "routine")
    }
    whole = {
        file.path for file in sources.files if survey.template.get(file.path) == file.text and "/" not in file.path
    }
    whole = (whole & with_classes) - with_work
    paths = {path for path in whole if all(file.path in whole for file in sources.with_what_they_use([path]))}
    return {each.name for each in survey.classes if each.path in paths}
