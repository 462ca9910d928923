"""The terminal view. Student text is never read as markup, and its control characters are shown, not obeyed."""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TextIO

from grader.model.result import Failure, ItemResult, Result
from grader.report.text import (
    around_the_error,
    cause_sentence,
    defused,
    failure_parts,
    finding_sentence,
    fix_sentence,
    fraction,
    full_title,
    lint_sentences,
    missing_protection,
    score_lines,
    status_word,
)

if TYPE_CHECKING:
    from rich.console import Console

_STATUS_STYLES = {"passed": "green", "failed": "red", "not started": "dim", "to be marked": "dim", "marked": "green"}
_STATUS_STYLES |= {"advice": "dim", "not checked": "yellow"}
_ROLE_STYLES = {"code": "cyan", "label": "dim", "place": "dim", "hint": "yellow", "question": "magenta"}


class Screen:
    """Rich on a terminal. A pipe gets plain text, and is spared the time that Rich takes to load."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.rich: Console | None = None
        if stream.isatty() or os.environ.get("FORCE_COLOR"):
            import rich.console

            colours: Literal["auto"] | None = None if os.environ.get("NO_COLOR") else "auto"
            self.rich = rich.console.Console(file=stream, color_system=colours, highlight=False, soft_wrap=True)

    def print(self, *parts: tuple[str, str]) -> None:
        """Each part is a text and its style."""
        if self.rich is None:
            print("".join(defused(text) for text, _ in parts), file=self._stream, flush=True)
            return
        from rich.text import Text

        self.rich.print(Text.assemble(*((defused(text), style) for text, style in parts)))


def console(stderr: bool = False) -> Screen:
    return Screen(sys.stderr if stderr else sys.stdout)


def say(out: Screen, text: str = "", style: str = "", indent: int = 0) -> None:
    out.print(("\n".join(" " * indent + line for line in text.split("\n")), style))


def show_result(out: Screen, result: Result) -> None:
    say(out, f"{result.title}: {result.student.name}", "bold")
    show_preamble(out, result)
    say(out)
    show_score(out, result)
    if not result.problem:
        say(out)
        width = max(len(item.id) for item in result.items) if result.items else 0
        for item in sorted(result.items, key=lambda item: (item.manual, not item.undecided, item.extra_credit)):
            show_item_line(out, item, width)
        for item in result.to_mend():
            if not item.not_started:
                show_failures(out, item)
        for item in result.items:
            if item.status == "passed":
                _show_details(out, item)
    _show_fixes(out, result)
    if result.findings is not None:
        say(out, "\nNew inputs, not scored" + ("" if result.findings else ": nothing more was found."), "bold")
        for finding in result.findings:
            say(out, f"\n{finding.item}  {finding.failure.title}", "bold")
            _show_failure(out, finding.failure)
    if result.sources:
        say(out, f"\nGraded {', '.join(source.path for source in result.sources)}.", "dim")
    if missing := missing_protection(result):
        say(out, missing, "dim")


def show_next_step(out: Screen, result: Result, everything: bool) -> None:
    """For a student, after the list of items: the score, and what to do now."""
    show_preamble(out, result)
    say(out)
    show_score(out, result)
    started = [item for item in result.to_mend() if not item.not_started and not result.problem]
    checked = [item for item in result.items if not item.manual]
    only_extra = all(item.extra_credit for item in checked)  # The student asked for these.
    required = [item for item in checked if (only_extra or not item.extra_credit) and item.status != "passed"]
    tried = [item for item in started if only_extra or not (item.extra_credit and (required or item.not_attempted))]
    for item in started if everything else tried[:1]:
        show_failures(out, item, () if everything else item.failures[:1])
    for item in result.items if everything or not tried else ():
        if item.lint and item.status == "passed":  # Advice.
            _show_details(out, item)
    _show_fixes(out, result)
    if len(tried) > 1 and not everything:
        say(out, f"\nMend that first. To see the other {len(tried) - 1} as well, run: grader check --all", "dim")
    elif result.repairs:
        say(out, f"\nNext, mend {result.repairs[0].location}, so that it compiles.")
    elif required and not tried and required[0].failures and not result.problem:
        first = required[0].failures[0]
        where = f"\n  at {first.location}" if first.location else ""
        say(out, f"\nNext is {required[0].id}. {first.message}{where}")
    elif not required and checked:
        say(out, f"\nEvery {'' if only_extra else 'required '}item that was checked passes.")


def _show_fixes(out: Screen, result: Result) -> None:
    for fix in (fix for fix in result.fixes if fix.diff):  # Without that, its failure has said it all.
        say(out, f"\n{fix_sentence(fix, result.fixes)}", "bold green")
        show_diff(out, fix.diff)
    has_a_line = any(failure.mending for item in result.items for failure in item.failures)
    if result.sought_further and not has_a_line and any(item.fails_a_check for item in result.items):
        say(out, "\nNo small fix was found.", "dim")


def show_preamble(out: Screen, result: Result) -> None:
    """What must be read before the score."""
    if result.problem:
        say(out, "\n" + result.problem.text, "red")
    for repair in result.repairs:
        say(out, f"\nRepaired {repair.location}: {repair.error}", "bold yellow")
        show_diff(out, around_the_error(repair))
        say(out, f"{repair.action} Only the grader's copy was changed.", indent=2)
    for note in result.notes:
        say(out, f"\nNote: {note.text}", "yellow")


def show_diff(out: Screen, diff: str, of_output: bool = False) -> None:
    """In a diff of an output, the lines with + are the wrong ones."""
    styles = {"-": "green", "+": "red"} if of_output else {"-": "red", "+": "green"}
    for line in diff.split("\n"):
        say(out, line, styles.get(line[:1], "dim"), 4)


def show_score(out: Screen, result: Result) -> None:
    for label, value in score_lines(result):
        say(out, f"{label:<13}{value}", "bold" if label in ("Score", "Total") else "")


def show_item_line(out: Screen, item: ItemResult, width: int) -> None:
    word = status_word(item)
    rest = f" {item.id:<{width}} {fraction(item):>7}  {full_title(item)}"
    out.print((f"{word:<12}", _STATUS_STYLES.get(word, "bold magenta")), (rest, ""))


def show_failures(out: Screen, item: ItemResult, failures: Sequence[Failure] = ()) -> None:
    above = None
    for failure in failures or item.failures:
        say(out, f"\n{item.id}  {fraction(item)}  {failure.title}" + " (a hidden check)" * failure.hidden, "bold")
        if item.caused_by:
            say(out, cause_sentence(item), "yellow", 2)
        _show_failure(out, failure, above)
        above = failure
    _show_details(out, item)


def _show_details(out: Screen, item: ItemResult) -> None:
    if item.remarks:
        if not item.failures:
            say(out, f"\n{item.id}  {fraction(item)}", "bold")
        say(out, "\n".join(item.remarks), indent=2)
    elif item.lint and item.lint.written and (item.lint.findings or item.status == "failed"):
        say(out, f"\n{item.id}  {fraction(item)}  {item.title}", "bold")
        say(out, " ".join(lint_sentences(item)), indent=2)
        for finding in item.lint.standing:
            say(out)
            say(out, f"at {finding.location}", _ROLE_STYLES["place"], 2)
            say(out, finding.code, _ROLE_STYLES["code"], 4)
            say(out, finding_sentence(finding), indent=2)


def _show_failure(out: Screen, failure: Failure, above: Failure | None = None) -> None:
    for role, text in failure_parts(failure, above):
        if role == "diff":
            show_diff(out, text, of_output=True)
        else:
            say(out, text, _ROLE_STYLES.get(role, ""), 4 if role == "code" else 2)
