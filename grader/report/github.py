"""GitHub Actions: the job summary, and annotations on the student's lines."""

import re
from pathlib import PurePosixPath

from grader.model.result import Location, Result
from grader.model.text import markdown_fence
from grader.report.text import (
    defused,
    describe_item,
    finding_sentence,
    fraction,
    full_title,
    inert,
    preamble,
    score_lines,
    status_word,
)

MAX_SUMMARY_BYTES = 1000 * 1000
MAX_ANNOTATIONS = 10
MAX_MESSAGE = 4000


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", lambda found: "\\" + found[0], " ".join(inert(text).split()))


def _fenced(text: str) -> str:
    fence = markdown_fence(text)
    return f"{fence}text\n{inert(text)}\n{fence}\n"


def summary(result: Result) -> str:
    blocks = [f"## {_escaped(result.title)}\n"]
    blocks.append(" · ".join(f"**{label}** {_escaped(value)}" for label, value in score_lines(result)) + "\n")
    rows = [f"| {status_word(i)} | `{i.id}` {_escaped(full_title(i))} | {fraction(i)} |\n" for i in result.items]
    blocks.append("| Status | Item | Points |\n|---|---|--:|\n" + "".join(rows))
    details = [_fenced(preamble(result))] if preamble(result) else []
    shown = [item for item in result.to_mend() if not item.not_started and not result.problem]
    shown += [item for item in result.items if item.lint and item.lint.findings and item.status == "passed"]
    details += [f"### `{item.id}` {fraction(item)}\n\n{_fenced(describe_item(item))}" for item in shown]
    for block in details:  # GitHub drops a summary that is too long, whole.
        if len("\n".join([*blocks, block]).encode()) > MAX_SUMMARY_BYTES:
            return "\n".join([*blocks, "The rest is in the HTML report.\n"])
        blocks.append(block)
    return "\n".join(blocks)


def _data(text: str) -> str:
    return defused(text).replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def annotations(result: Result, folder: PurePosixPath) -> list[str]:
    """`folder` is where the work lies in the repository."""
    places: list[tuple[str, str, str, Location | None]] = [
        ("error", "Does not compile", repair.error, Location(repair.file, repair.line)) for repair in result.repairs
    ]
    for item in result.to_mend():
        if item.failures and not item.not_started:
            text = result.problem.text if result.problem else describe_item(item)
            level = "warning" if item.extra_credit or item.undecided else "error"
            places.append((level, f"{item.id} {fraction(item)}", text, item.failures[0].location))
    for finding in result.lint_findings:
        cell = f"{finding.location}: " if finding.location.cell else ""
        level = "warning" if finding.points else "notice"
        places.append((level, finding.title, cell + finding_sentence(finding), finding.location))
    commands = []
    for wanted in ("error", "warning", "notice"):
        for level, title, text, place in [entry for entry in places if entry[0] == wanted][:MAX_ANNOTATIONS]:
            where = f"file={_property(str(folder / place.file))},line={place.line}," if place else ""
            commands.append(f"::{level} {where}title={_property(title)}::{_data(inert(text)[:MAX_MESSAGE])}")
    return commands
