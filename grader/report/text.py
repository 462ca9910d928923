"""Wording that the views share."""

import re

from grader.model.result import Failure, ItemResult, Number, Result, TranscriptLine

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_STATUS_WORDS = {"passed": "passed", "failed": "failed", "review": "needs review", "error": "grader error"}


def inert(text: str) -> str:
    """Show control characters as escapes, so that they cannot act on a terminal, a page or an XML parser."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def points(value: Number) -> str:
    return f"{value:g}"


def status_word(item: ItemResult) -> str:
    return "not started" if item.not_started else _STATUS_WORDS[item.status]


def fraction(item: ItemResult) -> str:
    return f"{'?' if item.undecided else points(item.points)}/{points(item.max_points)}"


def score_lines(result: Result) -> list[tuple[str, str]]:
    lines = [("Score", f"{points(result.score)}/{points(result.max_score)}")]
    if result.max_extra_credit:
        lines.append(("Extra credit", f"{points(result.extra_credit)}/{points(result.max_extra_credit)}"))
    lines += [("Penalty", f"-{points(penalty.points)} ({penalty.reason})") for penalty in result.penalties]
    return [*lines, ("Total", points(result.total) + " so far" * result.undecided)]


def total_text(result: Result) -> str:
    return "undecided" if result.undecided else points(result.total)


def cause_sentence(item: ItemResult) -> str:
    return f"This method calls one that fails {item.caused_by}. Mend that first: this item may then pass."


def override_sentence(item: ItemResult) -> str:
    assert item.override
    given = item.override.graded_points
    before = "" if given is None else f" The checks gave {points(given)}."
    older = " It was set for an earlier upload." * item.override.older_upload
    return f"The instructor set this item to {fraction(item)}.{before}{older} {item.override.comment}".strip()


def transcript_line(line: TranscriptLine) -> str:
    text = {"output": line.text, "input": f"> {line.text}", "note": f"[{line.text}]"}[line.kind]
    return text + "   <-- goes wrong here" * line.wrong


def failure_parts(failure: Failure) -> list[tuple[str, str]]:
    """A failure as paragraphs, each with its role: code, message, place, question or hint."""
    parts = [("code", failure.repro or "\n".join(map(transcript_line, failure.transcript)))]
    said_in_repro = failure.repro and failure.repro.lower().rstrip(".").endswith(failure.message.lower().rstrip("."))
    parts.append(("message", "" if said_in_repro else failure.message))
    parts += [("place", f"at {place}") for place in failure.trace or filter(None, [failure.location])]
    parts += [("question", failure.question or ""), ("hint", failure.hint or "")]
    return [(role, inert(text)) for role, text in parts if text]


def describe_item(item: ItemResult) -> str:
    """Everything about an item that did not pass, as plain text."""
    lines = [cause_sentence(item)] if item.caused_by else []
    for failure in item.failures:
        lines.append(inert(failure.title))
        for role, text in failure_parts(failure):
            lines += [("    " if role == "code" else "  ") + line for line in text.split("\n")]
    return "\n".join(lines)
