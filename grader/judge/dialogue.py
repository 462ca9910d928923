"""A run of the student's main program, as a check steers it and reads it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NoReturn

from grader.assignment.verdicts import Failed
from grader.judge import wire
from grader.judge.session import Session
from grader.model.calls import Json
from grader.model.result import TranscriptLine
from grader.sandbox.process import Stopped

MAX_EVENTS = 8000
MAX_ENDS_OF_INPUT = 20
MAX_TRANSCRIPT_LINES = 60
MAX_LINE = 300
_WHO = "The program"


@dataclass
class Printed:
    text: str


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


class _Enough(BaseException):
    pass


@dataclass
class Run:
    events: list[Event] = field(default_factory=list)
    failure: Failed | None = None
    """The exception or accident that ended it, if any. Exiting is an ordinary end."""
    ended: bool = False
    """It came to an end of its own, without a failure."""

    def stop(self) -> NoReturn:
        """End the run from inside an `answer` or a script."""
        raise _Enough

    def printed(self, start: int = 0, stop: int | None = None) -> str:
        """The output among those events. As on a screen, typing ends the line of the prompt."""
        shown = (event for event in self.events[start:stop] if not isinstance(event, Called))
        return "".join(event.text if isinstance(event, Printed) else "\n" for event in shown)

    @property
    def prompt(self) -> str:
        """What was printed since the last line was typed."""
        typed = (index for index in reversed(range(len(self.events))) if isinstance(self.events[index], Typed))
        return self.printed(next(typed, -1) + 1)

    @property
    def replies(self) -> list[str]:
        """For each line that was typed, the output that followed it."""
        typed = [index for index, event in enumerate(self.events) if isinstance(event, Typed)]
        return [self.printed(start + 1, stop) for start, stop in pairwise([*typed, len(self.events)])]

    def transcript(
        self,
        start: int = 0,
        stop: int | None = None,
        *,
        notes: Mapping[int, str] | None = None,
        wrong: int | Callable[[str], object] | None = None,
    ) -> list[TranscriptLine]:
        """Those events, for a report. `notes` go beside events, by index.

        `wrong` marks where it went wrong: an event's index, or a test that picks the last line of output to pass it.
        If that finds nothing, the end is marked.
        """
        lines: list[tuple[int, TranscriptLine]] = []
        open_line = False
        for index in range(len(self.events))[start:stop]:
            event = self.events[index]
            if notes and index in notes:
                lines.append((index, TranscriptLine("note", notes[index])))
                open_line = False
            if isinstance(event, Typed):
                typed = (
                    TranscriptLine("note", "end of input")
                    if event.line is None
                    else TranscriptLine("input", event.line)
                )
                lines.append((index, typed))
                open_line = False
            elif isinstance(event, Printed):
                text = (lines.pop()[1].text if open_line else "") + event.text
                lines += [(index, TranscriptLine("output", line)) for line in text.removesuffix("\n").split("\n")]
                open_line = not text.endswith("\n")
        shown = [(index, line) for index, line in lines if line.text.strip() or line.kind != "output"]
        shown = shown or [(0, TranscriptLine("note", "nothing was printed"))]
        if callable(wrong):
            marked = [n for n, (_, line) in enumerate(shown) if line.kind == "output" and wrong(line.text)][-1:]
        else:
            marked = [n for n, (index, _) in enumerate(shown) if wrong is not None and index >= wrong][:1]
        return _shortened([line for _, line in shown], (marked or [len(shown) - 1])[0], wrong is not None)

    def fail(
        self, message: str, transcript: Sequence[TranscriptLine] = (), *, missing: bool = False, cause: str = ""
    ) -> NoReturn:
        """Fail with a transcript. If the program crashed, the report says so too, and where.

        `missing` says that this part of the program is not there, so that extra credit counts as not attempted.
        `cause` is as for `fail`.
        """
        crash = self.failure
        raise Failed(
            f"{message} {crash.message}".strip() if crash else message,
            mistake=crash.mistake if crash else "missing-part" * missing,
            trace=crash.trace if crash else (),
            cause=cause,
            transcript=transcript or self.transcript(wrong=len(self.events) if crash else None),
        )


def _shortened(lines: list[TranscriptLine], focus: int, mark: bool) -> list[TranscriptLine]:
    third = MAX_TRANSCRIPT_LINES // 3
    kept = []
    for number, line in enumerate(lines):
        if len(lines) <= MAX_TRANSCRIPT_LINES or number < third or focus - third < number <= focus + third // 2:
            text = line.text if len(line.text) <= MAX_LINE else line.text[:MAX_LINE] + "... (cut)"
            kept.append(TranscriptLine(line.kind, text, mark and number == focus))
        elif kept[-1].text != "lines left out":
            kept.append(TranscriptLine("note", "lines left out"))
    return kept


Answer = Callable[[Run], str | None]
Script = Callable[[Run, Called], Any]


def converse(session: Session, answer: Answer, record: Iterable[str], script: Mapping[str, Script]) -> Run:
    run, worker = Run(), session.worker
    session.start_afresh()
    session.exchanges += 1
    if worker.program.main is None:
        run.failure = Failed("No main program could be loaded from the upload.", mistake="missing-member")
        return run
    request: Json = {"op": "main", "record": list(dict.fromkeys([*record, *script])), "script": list(script)}
    ends_of_input = 0
    try:
        worker.fresh(load=False)
        while (want := _note(session, run, reply := worker.ask(request))) != "end":
            session.exchanges += 1
            request = None if want is None else {}
            if want and (len(run.events) > MAX_EVENTS or ends_of_input > MAX_ENDS_OF_INPUT):
                cause = "kept asking after the input had ended" if ends_of_input else "made calls without end"
                run.failure = Failed(f"{_WHO} {cause}.", mistake="endless-loop")
                run.stop()
            if want == "line":
                request["line"] = line = answer(run)
                ends_of_input += line is None
                run.events.append(Typed(line))
            elif want == "value" and isinstance(call := run.events[-1], Called) and call.method in script:
                value = script[call.method](run, call)
                request = {} if value is call.result else {"value": wire.encode(value)}
        run.failure = None if reply.get("accident") == "exit" else session.failure_in(reply, _WHO)
        run.ended = run.failure is None
    except _Enough:
        pass
    except (Stopped, wire.Malformed) as error:
        run.failure = session.accident(_WHO, getattr(error, "reason", "process-died"), {})
    worker.end()
    session.start_afresh()
    return run


def _note(session: Session, run: Run, reply: Json) -> str | None:
    """Add a message's events to the run, and say what the worker waits for."""
    if not isinstance(reply, dict) or not isinstance(reply.get("events"), list):
        raise wire.Malformed
    for event in reply["events"]:
        last = run.events[-1] if run.events else None
        match event:
            case str():
                run.events.append(Printed(event.replace("\r\n", "\n")))
            case [str(key), receiver, list(arguments), result]:
                run.events.append(Called(key, *session.decode([receiver, arguments, result])))
            case {"scripted": value} if isinstance(last, Called):
                last.result = session.decode(value)
            case _:
                raise wire.Malformed
    if reply.get("want") not in (None, "line", "value", "nothing", "end") or (
        reply.get("want") == "value" and not run.events
    ):
        raise wire.Malformed
    want: str | None = reply.get("want")
    return want
