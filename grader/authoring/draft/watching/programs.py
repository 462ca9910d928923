"""Complete the drafts of a solution's programs with what their trials show."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment.load import load_assignment
from grader.assignment.variants import reference_files
from grader.authoring.draft.scripts import DraftedProgram
from grader.authoring.draft.watching.guessing import guessed_runs
from grader.authoring.draft.watching.looks import ignorable_looks, tells_errors_apart, varied_trials
from grader.authoring.draft.watching.trials import Trials
from grader.authoring.draft.watching.turning import keywords, signs_tested
from grader.grading.connecting import Ungradable, connect
from grader.grading.uploads.upload import submission_of
from grader.languages.base import Languages
from grader.model.errors import InputError
from grader.model.storage import write_folder

MOST_CONSTANTS = 16
"""Of numbers, and again of texts."""


def watched(
    programs: Sequence[DraftedProgram], files: dict[str, bytes], language: str, languages: Languages
) -> list[DraftedProgram]:
    """`files` are those of the assignment so far. If it cannot be run, whoever makes its cases will say why."""
    with tempfile.TemporaryDirectory(prefix="propgrade-", ignore_cleanup_errors=True) as name:
        write_folder(folder := Path(name).resolve() / "assignment", files)
        try:
            assignment = load_assignment(folder)
            solution = submission_of(reference_files(assignment, language))
            with connect(solution, assignment, languages, {}, "route", assertions=True) as (connection, _):
                return [_watched(each, Trials(connection, each.name)) for each in programs]
        except (InputError, Ungradable):
            return list(programs)


def _watched(program: DraftedProgram, trials: Trials) -> DraftedProgram:
    numbers = [each for each in program.constants.numbers if each not in (0, 1) and abs(each) >= 0.5][:MOST_CONSTANTS]
    texts = [text for text in program.constants.texts if re.fullmatch(r"[\w+*/-]+", text)]
    texts = texts[:MOST_CONSTANTS]
    whole = [str(number) for number in program.constants.whole[:MOST_CONSTANTS]]
    guesses = [] if program.samples else guessed_runs(trials, list(dict.fromkeys([*texts, *whole])))
    samples = program.samples or guesses or [{}]
    near: list[float | str] = [*numbers, *signs_tested(trials, samples[0]), *keywords(trials, samples, texts)]
    seen = varied_trials(trials, samples, near)
    ignored, compares_errors = ignorable_looks(seen, program.source), tells_errors_apart(seen)
    return replace(program, guesses=guesses, near=near, ignored=ignored, compares_errors=compares_errors)
