"""Write the README that tells students what to do."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from grader.authoring.draft.members import DeclaredMember
from grader.authoring.draft.plan import PlannedCheck
from grader.authoring.draft.scripts import DraftedProgram
from grader.authoring.draft.surroundings import DraftedSurroundings
from grader.authoring.draft.toml_file import points_text
from grader.languages.survey import SurveyedClass, SurveyedMember
from grader.model.authoring import RequiredAssert
from grader.model.spec import Supplies
from grader.model.text import markdown_fence

_MARKUP = re.compile(r"[*<\\\[|&~]|(?<!\w)_|^\s*([#>=+-]|\d+\.)|^\s", re.MULTILINE)


@dataclass(frozen=True)
class Instructions:
    """The README that students get, and all that it is written from."""

    title: str
    paths: Sequence[str]
    """The files to complete."""
    classes: Sequence[SurveyedClass]
    declarations: Sequence[tuple[SurveyedMember, str]]
    items: Mapping[DeclaredMember, str]
    points: Mapping[str, Fraction]
    unchecked: Sequence[SurveyedMember]
    has_hidden_cases: bool
    scripts: Sequence[DraftedProgram]
    sample_runs: Mapping[str, Sequence[str]]
    """By the name of a check: screens of the solution."""
    required_asserts: Sequence[RequiredAssert]
    supplies: Supplies
    surroundings: DraftedSurroundings
    checks: Mapping[tuple[str, str], PlannedCheck]
    """By the class and the declaration of a member: its first."""

    def text(self) -> str:
        return "\n\n".join(filter(None, self._paragraphs())) + "\n"

    def _paragraphs(self) -> Iterator[str]:
        yield "# " + re.sub(r"([*<\\\[_`])", r"\\\1", self.title)
        fixed = "names and parameters" if any(each.part.kind != "variable" for each in self.items) else "names"
        yield f"Complete {_codes(self.paths)}. Keep the {fixed} as they are."
        if stated := list(dict.fromkeys(name for entry in self.items for name in entry.part.stated)):
            yield f"Work the answers out from {_codes(stated)}. The checks may run your code with other numbers there."
        if given := [*self.supplies.data, *self.supplies.libraries, *self.supplies.packages]:
            yield f"Your code may use {_codes(given)}."
        if self.has_hidden_cases:
            yield "Your grade also counts cases that you cannot see. They follow the same rules as those that you can."
        titles = {item: entry.part for entry, item in self.items.items()}
        rows = (f"| `{item}` | {points_text(self.points[item])} | {_name(part)} |" for item, part in titles.items())
        programs = (
            f"| `{s.item}` | {points_text(self.points[s.item])} | The program `{s.name}` |" for s in self.scripts
        )
        yield "\n".join(["| Item | Points | What to write |", "|---|---|---|", *rows, *programs])
        for script in self.scripts:
            yield from self._program(script)
        yield from self._members("", "##")
        for owner in self.classes:
            yield from self._class(owner)
        if self.unchecked:
            yield "## Not checked"
            yield "These earn no points:"
            yield "\n".join(f"- {self._which(part)}" for part in self.unchecked)

    def _program(self, script: DraftedProgram) -> Iterator[str]:
        yield f"## The program `{script.name}`"
        *others, last = script.ignored
        free = f"{', '.join(others)} and {last}"
        yield f"It must do as in these runs, where `>` marks what is typed. The {free} do not count."
        yield self.surroundings.rules(script.check)
        screens = self.sample_runs.get(script.check, ())
        if not script.compares_errors and any("standard error" in screen for screen in screens):
            yield "A message on standard error may be in your own words."
        yield from map(_block, screens)

    def _which(self, part: SurveyedMember) -> str:
        is_overload = any(other.title == part.title and other is not part for other, _ in self.declarations)
        return f"{_name(part)}, as {_code(part.declaration)}" if is_overload and part.declaration else _name(part)

    def _class(self, owner: SurveyedClass) -> Iterator[str]:
        yield f"## `{owner.name}`"
        yield _as_text(owner.doc)
        if owner.given:
            yield "It is written for you. Leave it as it is."
            return
        if owner.is_exception:
            yield "This exception is yours to write. Give it any constructor that you like."
            return
        fields = [text for part, text in self.declarations if (part.owner, part.kind) == (owner.name, "field")]
        facts = [f"It extends {_codes(owner.bases)}."] if owner.bases else []
        facts += [f"It implements {_codes(owner.implements)}."] if owner.implements else []
        facts += [f"Its constants are {_codes(owner.constants)}."] if owner.constants else []
        facts += [f"The checks read its {'fields' if len(fields) > 1 else 'field'} {_codes(fields)}."] if fields else []
        yield " ".join(facts)
        yield from self._members(owner.name, "###")

    def _members(self, owner: str, level: str) -> Iterator[str]:
        for part, declaration in self.declarations:
            if part.owner != owner or part.kind in ("field", "variable") or part.role == "given":
                continue
            yield f"{level} {_code(declaration)}"
            yield _as_text(part.doc)
            if part.role == "abstract":
                yield "Each subclass has its own."
            yield from self._rules(part)
            check = self.checks.get((owner, declaration))
            if check and (rules := self.surroundings.rules(check.name, check.entry.member)):
                yield rules
                yield from map(_block, self.sample_runs.get(check.name, ()))

    def _rules(self, part: SurveyedMember) -> Iterator[str]:
        """On the arguments that it need not handle, and those that it must refuse."""
        lines = {each.line for each in self.required_asserts if (each.name, each.path) == (part.name, part.path)}
        tested = [each for each in part.preconditions if lines.intersection(each.lines)]
        if assumed := [each.text for each in part.preconditions if each not in tested]:
            yield f"You may assume that {_codes(assumed)}, and need not test it."
        if tested:
            yield f"It must raise `AssertionError` unless {_codes([each.text for each in tested])}."
        has_others = sum(each.name == part.name for each in self.required_asserts) > len(tested)
        if raises := [*dict.fromkeys(part.raises), *(["AssertionError"] if has_others else [])]:
            yield f"It must raise {_codes(raises, 'or')} when it refuses a call."


def _name(part: SurveyedMember) -> str:
    return f"The constructor of `{part.owner}`" if part.kind == "constructor" else f"`{part.title}`"


def _block(text: str) -> str:
    fence = markdown_fence(text)
    return f"{fence}text\n{text}\n{fence}"


def _code(text: str) -> str:
    fence = markdown_fence(text, shortest=1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _codes(texts: Sequence[str], conjunction: str = "and") -> str:
    *others, last = map(_code, texts)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def _as_text(doc: str) -> str:
    """A paragraph that Markdown would change, such as an example or a formula, is shown as it was written."""
    paragraphs = [each.strip("\n") for each in re.split(r"\n\s*\n", doc) if each.strip()]
    return "\n\n".join(
        _block(each) if _MARKUP.search(each) or "\n@" in f"\n{each}" or "```" in each else each for each in paragraphs
    )
