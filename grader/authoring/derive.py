"""`grader new --from`: draft an assignment, loosen whatever proves unfair, and give it its cases."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from grader.assignment.cases import ANSWERS, SavedAnswer, read_cases
from grader.assignment.files import files_of
from grader.assignment.load import load_assignment
from grader.authoring.cases.assumed import keep_assumptions
from grader.authoring.cases.rehearsal import rehearse
from grader.authoring.cases.update import CasesOptions, update_cases
from grader.authoring.draft.assignment import Draft, DraftOptions, Loosening, draft_assignment
from grader.authoring.scaffold import id_for
from grader.authoring.search.gathering import Gatherer
from grader.authoring.solution.fairness import Unfair, Unfairness
from grader.authoring.solution.solution import Solution
from grader.checks.checks_file import load_checks
from grader.languages.opening import open_languages
from grader.model.authoring import Rehearsal, Update
from grader.model.errors import GraderError, InputError
from grader.model.spec import Assignment
from grader.model.storage import refuse_a_used_folder, write_folder
from grader.report.progress import Progress

_MENDS = {
    "state": ("fresh_state", "{} depends on earlier calls, so the code is loaded anew for each of its cases."),
    "order": ("any_order", "The order of what {} gives comes from a set or a hash map, so any order is accepted."),
    "line order": ("any_line_order", "{} prints in the order of a set or a hash map, so any order is accepted."),
}
"""For each flaw: the field of `Loosening` that mends it, and what the author is told."""
_BLANK = "No call of it returns, prints or changes anything that the grader can see. Write its check yourself."
_CONSTANT = "It gave the same answer to every input that was tried. In --examples, give a call with another answer."


@dataclass(frozen=True)
class Derived:
    """What `grader new --from` has to tell the author."""

    update: Update
    rehearsal: Rehearsal
    items: int


class _Redraft(GraderError):
    """The draft has changed since it was written out."""


def derive(folder: Path, source: Path, options: DraftOptions, request: CasesOptions, progress: Progress) -> Derived:
    """Make the assignment's folder. It is built elsewhere first, so that a run that fails leaves nothing behind."""
    refuse_a_used_folder(folder)
    with open_languages(request.portable) as languages:
        mender = _Mender(draft_assignment(source, id_for(folder), options, languages))
    while True:
        with tempfile.TemporaryDirectory(prefix="propgrade-", ignore_cleanup_errors=True) as name:
            scratch = Path(name).resolve() / "assignment"
            write_folder(scratch, mender.files(Update()))
            try:
                drafted = load_assignment(scratch)
                update = update_cases(drafted, request, progress, mender.look)
                update.notes, update.not_graded = [*mender.notes.values(), *update.notes], mender.not_graded()
                keep_assumptions(drafted, update, ())
                assignment = load_assignment(scratch)
                _refuse_blank_checks(assignment)
                rehearsal = rehearse(assignment, request.portable)
            except _Redraft:
                continue
            except Unfair as unfair:
                mender.mend(list(unfair.found))
                continue
            except InputError as error:
                raise InputError(str(error).replace(str(scratch), str(folder))) from None
            made = {path.relative_to(scratch).as_posix(): path.read_bytes() for path in files_of(scratch)}
            write_folder(folder, made | mender.files(update))
        update.notes = list(dict.fromkeys([*update.notes, *mender.draft.all_notes()]))
        for failed_checks in rehearsal.failed_checks.values():
            failed_checks[:] = [
                replace(each, where=each.where.replace(str(scratch), str(folder))) for each in failed_checks
            ]
        return Derived(update, rehearsal, len(assignment.items))


def _refuse_blank_checks(assignment: Assignment) -> None:
    """A function that draws, or that only sets a global, gives nothing to compare. An empty body would pass.

    So would a constant, if no input was found for which the solution gives another answer.
    """
    checks, blank = load_checks(assignment).checks, []
    variables = {each.key for each in assignment.interface.variables}  # One may well be the length of stated data.
    for name, saved in read_cases(assignment).items():
        if not (about := checks[name].about) or checks[name].hidden:
            continue
        answers = msgspec.convert([each for case in saved.cases for each in case.get(ANSWERS, [])], list[SavedAnswer])
        if all(map(_is_blank, answers)):
            blank.append(Unfairness(checks[name], "unusable", _BLANK))
        elif len(saved.cases) > 1 and about.key not in variables and _are_one_constant(answers):
            blank.append(Unfairness(checks[name], "unusable", _CONSTANT))
    if blank:
        raise Unfair(blank)


def _are_one_constant(answers: list[SavedAnswer]) -> bool:
    first = answers[0]
    return all(each == SavedAnswer(first.to, each.given, gave=first.gave, whole=first.whole) for each in answers)


def _is_blank(answer: SavedAnswer) -> bool:
    """Of a file that is no text, such as a picture, only the presence is compared."""
    effects = answer.effects
    has_written = effects and (effects.removed or any(text is not None for text in effects.files.values()))
    return not has_written and answer == SavedAnswer(answer.to, answer.given, effects=effects)


class _Mender:
    """A draft, with each check that proves unfair loosened. If that does not help, the check is left out."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.notes: dict[str, str] = {}
        self._left_out: dict[str, str] = {}
        self._loosened: dict[str, Loosening] = {}
        self._without: set[str] = set()

    def files(self, update: Update) -> dict[str, bytes]:
        """The instructions tell what the `update` has learned of the solution."""
        try:
            texts = self.draft.files(self._loosened, self._without, update.sample_runs, update.required_asserts)
        except InputError as error:
            reasons = (f"{name} is left out. {why}" for name, why in self.not_graded().items())
            raise InputError(" ".join([str(error), *reasons])) from None
        return self.draft.project | {path: text.encode() for path, text in texts.items()} | self.draft.supplied

    def look(self, solution: Solution) -> None:
        if self.draft.learn_the_surroundings(solution, Gatherer(solution, solution.runner, 0)):
            raise _Redraft

    def not_graded(self) -> dict[str, str]:
        return self._left_out | self.draft.not_graded

    def mend(self, found: list[Unfairness]) -> None:
        by_public_check = {self.draft.checks[each.check.name].more_of or each.check.name: each for each in found[::-1]}
        for name, each in reversed(by_public_check.items()):
            member, loosening = self.draft.checks[name].subject, self._loosened.get(name, Loosening())
            field, note = _MENDS.get(each.flaw, ("", ""))
            is_a_program = self.draft.is_of_a_program(name)
            if field and not getattr(loosening, field) and (each.flaw == "line order" or not is_a_program):
                self._loosened[name] = replace(loosening, **{field: True})
                self.notes[name] = note.format(member)
            else:
                self._without.add(name)
                advice = " Give a sample run of it in --examples." if is_a_program and each.flaw == "unusable" else ""
                self.notes.pop(name, None)
                self._left_out[member] = each.reason + advice
