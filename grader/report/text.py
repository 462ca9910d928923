"""Wording that the views share."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from grader.model.hidden import lost_on_hidden
from grader.model.mistakes import ABSENT_MEMBER, FROM_EDITS
from grader.model.result import (
    COST_OF_A_FINDING,
    ITEM_PLACES,
    MOST_CHARGED,
    Comment,
    Failure,
    Fix,
    ItemResult,
    LintFinding,
    Number,
    Repair,
    Result,
    TranscriptLine,
    exact,
    number,
)

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_STATUS_WORDS = {"passed": "passed", "failed": "failed", "review": "needs review", "error": "grader error"}
DIFF_LEGEND = "Lines with - were expected, and those with + are yours. A · is a space."
BY_HAND = "A person marks this item, so no check can pass or fail it."
MOST_STEPS = 12
"""That plain text shows."""
INDENTED = ("code", "diff")


def inert(text: str) -> str:
    """Show control characters as escapes, so that they cannot act on a terminal, a page or an XML parser."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def defused(text: str) -> str:
    """Inert, and with nothing that a CI runner would take for a command of its own."""
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1:\\", inert(text)).replace("##[", "##\\[")


def points(value: Number) -> str:
    return f"{value:g}"


def counted(count: int, noun: str) -> str:
    """Such as "1 item" and "1,200 items"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def points_in_words(value: Number) -> str:
    return "1 point" if value == 1 else f"{points(value)} points"


def full_title(item: ItemResult) -> str:
    return f"{item.title} (extra credit)" if item.extra_credit else item.title


def status_word(item: ItemResult) -> str:
    if item.manual and item.status in ("review", "passed"):
        return "to be marked" if item.awaits_a_mark else "marked"
    if item.lint and item.status == "error":
        return "not checked"
    if item.lint and not item.max_points:
        return "advice"
    return "not started" if item.not_started else _STATUS_WORDS[item.status]


def fraction(item: ItemResult) -> str:
    return f"{'?' if item.undecided else points(item.points)}/{points(item.max_points)}"


def score_lines(result: Result) -> list[tuple[str, str]]:
    lines = [("Score", f"{points(result.score)}/{points(result.max_score)}")]
    if result.max_extra_credit:
        lines.append(("Extra credit", f"{points(result.extra_credit)}/{points(result.max_extra_credit)}"))
    if is_reduced := result.set_total not in (None, result.total):
        lines.append(("Set by the instructor", points(result.set_total or 0)))
    lines += [("Penalty", f"-{points(penalty.points)} ({penalty.reason})") for penalty in result.penalties]
    lines += [("Waived", f"{points(penalty.points)} ({penalty.reason})") for penalty in result.waived]
    total = f"{points(result.total)} so far" if result.undecided else points(result.total)
    if result.set_total is not None and not is_reduced:
        total += ", set by the instructor"
    elif result.points_to_come:
        total += f", with {marks_to_come(result)}"
    lines.append(("Total", total))
    if result.hidden_points:
        lost = lost_on_hidden(result)
        where = f". {points_in_words(lost)} went on hidden checks that did not pass." if lost else ""
        lines.append(("Hidden", points_in_words(result.hidden_points) + where))
    return lines


def marks_to_come(result: Result) -> str:
    return f"{points_in_words(result.points_to_come)} still to be marked by hand"


def comment_sentence(comment: Comment) -> str:
    cost = f"-{points(comment.points)}: " if comment.points else ""
    if comment.location:
        return f"{cost}{comment.text} ({comment.location}: {comment.code})"
    return f"{cost}{comment.text}" + (f" (on an earlier upload's line: {comment.code})" if comment.code else "")


def total_text(result: Result) -> str:
    return "undecided" if result.undecided else points(result.total)


def cause_sentence(item: ItemResult) -> str:
    return f"This needs code that fails {item.caused_by}. Mend that first: this item may then pass."


def override_sentence(item: ItemResult) -> str:
    assert item.override
    given = item.override.graded_points
    before = "" if given is None else f" The checks gave {points(given)}."
    older = " It was set for an earlier upload." if item.override.older_upload else ""
    if item.override.older_max_points is not None:
        older += f" It was set when the item was worth {points(item.override.older_max_points)}."
    if item.manual:
        return f"Marked by hand.{older} {item.override.comment}".strip()
    return f"The instructor set this item to {fraction(item)}.{before}{older} {item.override.comment}".strip()


def lint_sentences(item: ItemResult) -> list[str]:
    """How the points of an item for tidy code came about."""
    lint, most = item.lint, exact(item.max_points)
    if not (lint and lint.linter and lint.written):
        return []
    found, struck = len(lint.standing) + lint.unlisted, len(lint.findings) - len(lint.standing)
    sentences = [f"{lint.linter} found {counted(found, 'thing') if found else 'nothing'} to tidy."]
    if found and most:
        cost = points_in_words(number(most * COST_OF_A_FINDING, ITEM_PLACES))
        sentences.append(f"Each costs {cost}, for at most {MOST_CHARGED} of a kind.")
    elif found:
        sentences.append("This is advice, and costs nothing.")
    if lint.unlisted:
        sentences.append(
            f"{lint.unlisted:,} more of the same kinds {'is' if lint.unlisted == 1 else 'are'} not listed."
        )
    if struck:
        sentences.append(f"A marker has struck {struck} more, which cost{'s' * (struck == 1)} nothing.")
    if lint.written < 100:
        worth = points_in_words(number(most * lint.written / 100, ITEM_PLACES))
        sentences.append(f"Only {lint.written}% of the work is written, so its style can earn only {worth}.")
    return sentences


def finding_sentence(finding: LintFinding) -> str:
    return finding.message + (f" (-{points(finding.points)})" if finding.points else "")


def lint_lines(item: ItemResult) -> list[str]:
    """The findings of an item for tidy code, each after its place."""
    return [f"{each.location}: {finding_sentence(each)}" for each in (item.lint.standing if item.lint else ())]


def transcript_line(line: TranscriptLine) -> str:
    text = {"output": line.text, "input": f"> {line.text}", "note": f"[{line.text}]"}[line.kind]
    return f"{text}   <-- goes wrong here" if line.wrong else text


def failure_parts(failure: Failure, above: Failure | None = None) -> list[tuple[str, str]]:
    """A failure as paragraphs, each with its role: label, code, diff, message, place, question or hint.

    `above` is the failure that is shown just before it.
    """
    ran = [("label", failure.chance or "")]
    for file in failure.files:
        ran += [("label", f"With the file {file.name}:"), ("code", file.text)]
    ran += [("label", "run this:")] if failure.files and failure.repro else []
    screen = [f"$ {failure.command}"] if failure.command else []
    ran.append(("code", failure.repro or "\n".join([*screen, *map(transcript_line, failure.transcript)])))
    said_in_repro = failure.repro and failure.repro.lower().rstrip(".").endswith(failure.message.lower().rstrip("."))
    wrong = [("message", "" if said_in_repro else failure.message)]
    wrong += [("label", DIFF_LEGEND), ("diff", failure.diff)] if failure.diff else []
    places = _places(failure)
    is_repeated = above and failure.mending and places == _places(above)
    wrong += [("place", "The same place as above.")] if is_repeated else places
    parts = wrong + ran if failure.is_a_crash else ran + wrong
    parts += [("question", failure.question or ""), ("hint", failure.hint or "")]
    parts += [("hint", f"{each.title}. {each.hint}") for each in failure.mistakes if each.id in FROM_EDITS]
    return [(role, inert(text)) for role, text in parts if text]


def _places(failure: Failure) -> list[tuple[str, str]]:
    code = {line.location: line.code for line in failure.lines}
    places = []
    for place in failure.trace:
        places += [("place", f"at {place}"), ("code", code.get(place, ""))]
    if failure.location and failure.location not in failure.trace:
        places += [("place", f"{lead_of(failure)} {failure.location}")]
        places += [("code", code.get(failure.location, ""))] if failure.mending or failure.sure else []
    places.append(("message" if failure.mending else "place", evidence_sentence(failure)))
    if len(failure.steps) <= MOST_STEPS and failure.steps and not (failure.sure or failure.mending):
        rows = (
            f"{step.location.line:>3}  {step.code}" + f"   ({step.values})" * bool(step.values)
            for step in failure.steps
        )
        places += [("label", "These lines ran, each with the variables before it:"), ("code", "\n".join(rows))]
    return places


def _is_of_a_function(failure: Failure) -> bool:
    """Its location is where a function starts, and says nothing of any line."""
    is_absent = any(mistake.id in ABSENT_MEMBER for mistake in failure.mistakes)
    is_plain = not (failure.sure or failure.mending or failure.question or is_absent)
    return is_plain and bool(failure.location and failure.location.function and failure.location not in failure.trace)


def lead_of(failure: Failure) -> str:
    """The words before its location."""
    if _is_of_a_function(failure):
        return "Start from"
    return "Look first at" if failure.sure or failure.mending else "See"


def evidence_sentence(failure: Failure) -> str:
    """Why its location is named, which is all that is known."""
    mending, first = failure.mending, failure.location
    if mending is None or first is None:
        return "That is only where it begins: no one line was found to be wrong." if _is_of_a_function(failure) else ""
    here = f"line {first.line}"
    change = f"A little more code just {mending.missing} {here}" if mending.missing else f"A small change to {here}"
    others = [
        f"line {each.line}" if (each.file, each.cell) == (first.file, first.cell) else str(replace(each, function=""))
        for each in mending.others
    ]
    if mending.how == "mostly":
        return f"{change} mends most of the inputs that fail, but not all."
    if mending.how == "either":
        return (
            f"{change} makes this check pass. So does one at {' or '.join(others)}, so the fault may be there instead."
        )
    together = f", together with one at {' and '.join(others)}," if others else ""
    return f"{change}{together} makes this check pass."


def around_the_error(repair: Repair) -> str:
    """The diff, with the faulty line marked, and without the far parts of a long method."""
    header, *lines = repair.diff.split("\n")
    faulty = repair.line - int(re.findall(r"\d+", header)[0])
    kept = [header]
    for at, line in enumerate(lines):
        if at == 0 or abs(at - faulty) <= 3 or not line.startswith("-"):
            is_the_error = at == faulty and line.startswith("-")
            kept.append(f"{line}   <-- the error" if is_the_error else line)
        elif kept[-1] != " ...":
            kept.append(" ...")
    return "\n".join(kept)


def fix_sentence(fix: Fix, fixes: Sequence[Fix]) -> str:
    """`fixes` are all that were found."""
    change = "This change" if fix.diff else "A small change"
    others = sum(each != fix and not set(each.items).isdisjoint(fix.items) for each in fixes)
    together = f", together with {'one other' if others == 1 else f'{others} others'}," if others else ""
    return f"{change} at {fix.location}{together} would make {' and '.join(fix.items)} pass."


def describe_failure(failure: Failure, above: Failure | None = None) -> str:
    lines = [inert(failure.title)]
    for role, text in failure_parts(failure, above):
        lines += [("    " if role in INDENTED else "  ") + line for line in text.split("\n")]
    return "\n".join(lines)


def describe_item(item: ItemResult) -> str:
    """Everything about an item that did not pass, as plain text."""
    lines = [cause_sentence(item)] if item.caused_by else []
    if item.awaits_a_mark:
        lines.append(BY_HAND)
    shown = [failure for failure in item.failures if not (item.override and failure.question)]
    lines += map(describe_failure, shown, [None, *shown])
    lines += map(inert, (*item.remarks, *filter(None, [" ".join(lint_sentences(item))]), *lint_lines(item)))
    return "\n".join(lines)


def preamble(result: Result) -> str:
    """What must be read before the score, as plain text."""
    repairs = [f"{r.location}, does not compile: {r.error}\n{r.diff}\n{r.action}" for r in result.repairs]
    problem = None if result.settled_by_hand else result.problem
    return inert("\n".join([*(note.text for note in (problem, *result.notes) if note), *repairs]))


def missing_protection(result: Result) -> str:
    """What did not hold the student's code while it ran. Empty if it was fully confined, or if none ran."""
    held = result.protections
    files = "open any file that is not private" if "other-user" in held else "read and change the grader's files"
    gaps = {"landlock": f"Without Landlock, it could {files}.", "seccomp": "Without seccomp, it could use the network."}
    missing = [gap for name, gap in gaps.items() if name not in held]
    return " ".join(["The code was not fully confined.", *missing]) if held and missing else ""


def test_outcome(result: Result, item: ItemResult) -> tuple[str, str]:
    """An item as a test, in JUnit's words: passed, failure, error or skipped; and the text that goes with it."""
    if result.repairs and item is result.items[0]:  # Code that needed a repair must not leave every test green.
        return "failure", f"{preamble(result)}\n{describe_item(item)}".strip()
    if item.status == "passed":
        return "passed", ""
    if item.manual:
        return "skipped", BY_HAND
    if item.extra_credit and (item.not_attempted or result.problem):
        return "skipped", "Extra credit that was not attempted."
    if item.not_started:
        return "failure", f"Not started. {item.failures[0].message}"
    text = result.problem.text if result.problem else describe_item(item)
    return "error" if item.status == "error" else "failure", text
