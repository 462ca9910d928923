"""The events of a program's run, and the lines in which a report shows them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from grader.model.result import TranscriptLine
from grader.model.wording import cut
from grader.sandbox.protocol.messages import Frame

MAX_TRANSCRIPT_LINES = 60
MAX_LINE = 300


@dataclass
class Printed:
    text: str
    stream: str = "stdout"
    """Or "stderr"."""


@dataclass
class Typed:
    line: str | None
    """None is the end of input."""


@dataclass
class Called:
    """A recorded method has returned. Objects of the student's are equal only to themselves."""

    method: str
    receiver: Any
    arguments: list[Any]
    result: Any


Event = Printed | Typed | Called
IndexedLines = list[tuple[int, TranscriptLine]]
"""Each with the index of its event."""


class TracedLine(TranscriptLine, frozen=True):
    """The line at which a traced run goes wrong, with the `Run.stacks`. It never gets into a result."""

    event: int = 0
    stacks: dict[int, list[Frame]] = {}  # noqa: RUF012  # A Struct copies it.


def lines_of(events: Sequence[Event], indexes: range, notes: Mapping[int, str], keep_empty: bool) -> IndexedLines:
    """There is always at least one. `notes` go beside events, by index."""
    lines: IndexedLines = []
    open_line = False
    for index in indexes:
        event = events[index]
        if index in notes:
            lines.append((index, TranscriptLine("note", notes[index])))
            open_line = False
        if isinstance(event, Typed):
            if event.line is None:
                lines.append((index, TranscriptLine("note", "end of input")))
            else:
                lines.append((index, TranscriptLine("input", event.line)))
            open_line = False
        elif isinstance(event, Printed):
            text = (lines.pop()[1].text if open_line else "") + event.text
            lines += [(index, TranscriptLine("output", line)) for line in text.removesuffix("\n").split("\n")]
            open_line = not text.endswith("\n")
    shown = [(index, line) for index, line in lines if keep_empty or line.text.strip() or line.kind != "output"]
    return shown or [(0, TranscriptLine("note", "nothing was printed"))]


def around_the_fault(
    lines: IndexedLines, wrong: int | Callable[[str], object] | None, stacks: dict[int, list[Frame]]
) -> list[TranscriptLine]:
    """As many as a report has room for, with the one marked that `wrong` picks, as in `Run.transcript`."""
    if callable(wrong):
        marked = [n for n, (_, line) in enumerate(lines) if line.kind == "output" and wrong(line.text)][-1:]
    else:
        marked = [n for n, (index, _) in enumerate(lines) if wrong is not None and index >= wrong][:1]
    focus = (marked or [len(lines) - 1])[0]
    kept = _shortened([line for _, line in lines], focus, wrong is not None)
    if not stacks:
        return kept
    event_index = wrong if isinstance(wrong, int) else lines[focus][0]
    return [TracedLine(x.kind, x.text, True, event_index, stacks) if x.wrong else x for x in kept]


def _shortened(lines: list[TranscriptLine], focus: int, mark: bool) -> list[TranscriptLine]:
    third = MAX_TRANSCRIPT_LINES // 3
    kept = []
    for number, line in enumerate(lines):
        if len(lines) <= MAX_TRANSCRIPT_LINES or number < third or focus - third < number <= focus + third // 2:
            kept.append(TranscriptLine(line.kind, cut(line.text, MAX_LINE), mark and number == focus))
        elif kept[-1].text != "lines left out":
            kept.append(TranscriptLine("note", "lines left out"))
    return kept
