"""Tell an author what `grader cases` chose, how the solution fared, and what only they can decide."""

import shlex
import sys
import textwrap
from pathlib import Path

from grader.languages import language_title
from grader.model.authoring import Rehearsal, Update
from grader.model.wording import listed
from grader.report.overview import advice_on_edges, grouped, overview_lines
from grader.report.text import counted, defused, describe_failure

MOST_SURVIVORS = 8
_FRESH_STATE = (
    "It passes if the solution is loaded anew for each case, so one case leaves state behind for the next, such as a"
    " global counter. If that is as it should be, add fresh_state=True to this @check."
)


def show_update(update: Update, folder: Path) -> None:
    for name, count in update.counts.items():
        print(f"{count:6}  {name}")
    path, total = folder / "cases.json", sum(update.counts.values())
    print(f"Drew {total:,} cases into {path}." if update.counts else f"{path} is up to date; --all redraws it.")
    _show_findings(update, folder)


def show_derived(update: Update, folder: Path, items: int) -> None:
    print(f"Made {folder}, with {counted(items, 'item')} and {sum(update.counts.values()):,} cases.")
    _show_findings(update, folder, is_new=True)
    print(f"\nRead {folder / 'template' / 'README.md'}, which students get.")
    print(f"To see every case on one page, run: grader cases {_quoted(folder)} --html cases.html")
    print(f"After a change to the solution or the checks, run: grader cases {_quoted(folder)}")


def show_suite(tests: int, notes: list[str], folder: Path) -> None:
    print(f"Listed {counted(tests, 'test')} in {folder / 'suite.json'}.")
    _section("Also:", notes)


def show_adopted(items: int, tests: int, notes: list[str], folder: Path) -> None:
    print(f"Made {folder}, with {counted(tests, 'test')} in {counted(items, 'item')}.")
    _section("Also:", notes)
    print(f"\nThe items and their points are in {folder / 'assignment.toml'}.")
    print(f"Write the instructions in {folder / 'template' / 'README.md'}.")
    print(f"To see which faults the tests miss, run: grader audit {_quoted(folder)}")


def _quoted(folder: Path) -> str:
    return shlex.quote(str(folder))


def _show_findings(update: Update, folder: Path, is_new: bool = False) -> None:
    _section("What is graded:", list(overview_lines(update)))
    if advice := list(advice_on_edges(update)):
        _section("If an answer is not what you meant, mend the solution. Or change what is asked:", advice)
    if is_new:
        kinds = grouped(update.not_graded).items()
        lines = [f"{listed(names)} {'are' if names[1:] else 'is'} left out. {why}" for why, names in kinds]
        _section("What is not graded:", lines)
    if update.mutants:
        _show_mutants(update, folder)
    guesses = [f"{each.member}: {each.parameter} was taken as {each.taken_as}. {each.mend}" for each in update.guesses]
    _section("Nothing says what these parameters hold:", guesses)
    _section("Also:", update.notes)


def _show_mutants(update: Update, folder: Path) -> None:
    caught = update.mutants - update.harmless - len(update.survivors)
    count = f"all {caught:,}" if caught == update.mutants else f"{caught:,} of {update.mutants:,}"
    verb = "changes" if update.harmless == 1 else "change"
    harmless = f" A further search found that {update.harmless} more {verb} no answer." if update.harmless else ""
    print(f"\nThe cases catch {count} small faults that were planted in the solution.{harmless}")
    for heading, survivors in (
        (
            "Only an input unlike your examples shows these. If it is fair, add it:",
            [m for m in update.survivors if m.example],
        ),
        (
            "The search could not tell whether these matter. An audit looks further:",
            [m for m in update.survivors if not m.example],
        ),
    ):
        lines = [
            f"{each.file}, line {each.line}: {each.before}  ->  {each.after}    {each.example}".rstrip()
            for each in survivors
        ]
        if len(lines) > MOST_SURVIVORS:
            lines[MOST_SURVIVORS:] = [
                f"... and {len(lines) - MOST_SURVIVORS} more. To see them all, run: grader audit {_quoted(folder)}"
            ]
        _section(heading, lines)


def _section(heading: str, lines: list[str]) -> None:
    if lines:
        print(f"\n{heading}")
        print(textwrap.indent(defused("\n".join(lines)), "  "))


def show_rehearsal(rehearsal: Rehearsal) -> None:
    for language, failed_checks in rehearsal.failed_checks.items():
        if not failed_checks:
            print(f"The {language_title(language)} solution passes every check.")
        for failed in failed_checks:
            failure = failed.failure
            how = f"leaves {failure.check} to a person" if failure.question else f"fails {failure.check}"
            advice = f"\n{_FRESH_STATE}" if failed.needs_fresh_state else ""
            heading = f"{failed.where}: The {language_title(language)} solution {how}."
            text = f"{heading}\n{describe_failure(failure)}{advice}"
            _tell("Warning" if failure.question else "Error", text)
    for language, reason in rehearsal.not_run.items():
        level = "Error" if language in rehearsal.failing else "Warning"
        _tell(level, f"The {language_title(language)} solution could not be run. {reason}")
    for path in rehearsal.outside_files:
        _tell(
            "Warning",
            f"The checks read {path}, which is outside the assignment's folder. No verdict is remembered, so grading"
            " is slower. Move it into the folder.",
        )
    if rehearsal.failing:
        print("\nNobody can be graded until the solution passes. Mend it or the checks.", file=sys.stderr)


def _tell(level: str, text: str) -> None:
    sys.stdout.flush()
    print(f"\n{level}: {defused(text)}", file=sys.stderr)
