"""A run of a student's program, as a check reads it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NoReturn

from grader.checks.styles import Facts, Style, exactly
from grader.checks.transcript import Called, Event, Printed, Typed, around_the_fault, lines_of
from grader.checks.verdicts import Failed, Setting
from grader.model.result import TranscriptLine
from grader.model.wording import listed
from grader.sandbox.protocol.messages import Frame


class _NoSuchFile(Failed, KeyError):
    pass


class FolderContents(dict[str, Any]):
    """By their paths: the text of each file, or its bytes if it is not UTF-8."""

    @staticmethod
    def of(files: Mapping[str, bytes | None]) -> "FolderContents":
        contents = FolderContents({name: content for name, content in files.items() if content is not None})
        for name, content in contents.items():
            with suppress(UnicodeDecodeError):
                contents[name] = content.decode().replace("\r\n", "\n")
        return contents

    def __missing__(self, name: str) -> NoReturn:
        others = f"The folder holds {listed(self)}." if self else "The folder is empty."
        raise _NoSuchFile(f"There is no file {name} afterwards. {others}")


class Enough(BaseException):
    """The check has seen all that it needs of the run."""


@dataclass
class Run:
    """What a program printed, was typed and called, in order, and how it ended."""

    events: list[Event] = field(default_factory=list)
    failure: Failed | None = None
    """The exception or accident that ended it, if any. Exiting is an ordinary end."""
    ended: bool = False
    """It came to an end of its own, without a failure."""
    exit_code: int | None = None
    """None if it was stopped, or never started."""
    files: FolderContents = field(default_factory=FolderContents)
    setting: Setting = field(default_factory=Setting)
    unread: int = 0
    """How many of a list of lines to type it never asked for."""
    stacks: dict[int, list[Frame]] = field(default_factory=dict)
    """While it is traced, by the index of each scripted call: where the program was."""

    @property
    def crashed(self) -> bool:
        """A notebook that went on past a failing cell has a `failure`, and still did not."""
        return self.failure is not None and self.exit_code != 0

    def stop(self) -> NoReturn:
        """End the run from inside an `answer` or a script."""
        raise Enough

    @property
    def stdout(self) -> str:
        return self._written_to("stdout")

    @property
    def stderr(self) -> str:
        return self._written_to("stderr")

    @property
    def pieces(self) -> list[str]:
        """Standard output, cut wherever the program read a line."""
        pieces = [""]
        for event in self.events:
            if isinstance(event, Typed):
                pieces.append("")
            elif isinstance(event, Printed) and event.stream == "stdout":
                pieces[-1] += event.text
        return pieces

    @property
    def typed(self) -> list[str]:
        """The lines that it read."""
        return [event.line for event in self.events if isinstance(event, Typed) and event.line is not None]

    def cut_stderr(self, length: int) -> None:
        """Forget all of standard error but its start."""
        for event in self.events:
            if isinstance(event, Printed) and event.stream == "stderr":
                event.text, length = event.text[:length], max(length - len(event.text), 0)
        self.events[:] = [event for event in self.events if not isinstance(event, Printed) or event.text]

    def _written_to(self, stream: str) -> str:
        return "".join(event.text for event in self.events if isinstance(event, Printed) and event.stream == stream)

    def printed(self, start: int = 0, stop: int | None = None) -> str:
        """Both streams among those events. As on a screen, typing ends the line of the prompt."""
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
        keep_empty: bool = False,
    ) -> list[TranscriptLine]:
        """Those events, for a report. `notes` go beside events, by index.

        `wrong` marks where it went wrong: an event's index, or a test that picks the last line of output to pass it.
        If that finds nothing, the end is marked.
        """
        lines = lines_of(self.events, range(len(self.events))[start:stop], notes or {}, keep_empty)
        return around_the_fault(lines, wrong, self.stacks)

    def fail(
        self, message: str, transcript: Sequence[TranscriptLine] = (), *, missing: bool = False, cause: str = ""
    ) -> NoReturn:
        """Fail with a transcript. If the program crashed, the report says so too, and where.

        `missing` says that this part of the program is not there, so that extra credit counts as not attempted.
        `cause` is as for `fail`.
        """
        mistake = "missing-part" if missing else ""
        raise self.shown_with(Failed(message, mistake=mistake, cause=cause, transcript=transcript))

    def expect(self, expected: str | Sequence[Any], style: Style = exactly, *, file: str = "") -> None:
        """Fail if the program crashed, or unless its standard output, or else that file, agrees with `expected`.

        A list stands for the lines, or for the facts in a style that has those.
        """
        if self.crashed:
            self.fail("")
        try:
            content = self.files[file] if file else ""
        except Failed as failure:
            raise self.shown_with(failure) from None
        text = content if isinstance(content, str) else content.decode(errors="replace")
        actual, what = ([text], f"the file {file}") if file else (self.pieces, "the output")
        if difference := style.difference(actual, [expected] if isinstance(expected, str) else Facts(expected), what):
            raise self.shown_with(difference)

    def shown_with(self, failure: Failed) -> Failed:
        """The failure, with this run as its evidence, unless it has one already."""
        if failure.setting is not None:
            return failure
        failure.setting, crash = self.setting, self.failure
        failure.transcript = failure.transcript or self._whole_transcript()
        if crash and crash is not failure:
            failure.crash = crash
            failure.mistake, failure.trace, failure.set_aside = crash.mistake, crash.trace, crash.set_aside
        return failure

    def _whole_transcript(self) -> tuple[TranscriptLine, ...]:
        if not self.setting.command:
            return tuple(self.transcript(wrong=len(self.events) if self.failure else None))
        lines = self.transcript(keep_empty=True)
        if self.failure:
            lines.append(TranscriptLine("note", "it crashes" if self.exit_code is not None else "it is stopped"))
        elif self.setting.has_typing and not self.replies:
            lines.append(TranscriptLine("note", "it ends without reading any input"))
        return tuple(lines)
