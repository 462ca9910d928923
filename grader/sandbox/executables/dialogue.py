"""One run of an executable. What it prints goes to the judge, which answers each request for input."""

import os
import signal
import sys
import time
from collections.abc import Callable
from itertools import groupby

from grader.sandbox.executables.meter import Meter
from grader.sandbox.executables.starting import Started
from grader.sandbox.executables.terminal import Terminal
from grader.sandbox.executables.watching import LONGEST_GAP_SECONDS, Watcher
from grader.sandbox.protocol.messages import Accident, Events, Line, Output, Recorded, Scripted, Stream

UNASKED_LINES = 20
"""So many are passed on before the end. If the program then loops in silence, the judge has at least seen those."""
_BAD_MEMORY = "it used memory that is not its own"
_BAD_ARITHMETIC = "it divided by zero, or made another arithmetic error"
_ABORTED = "it was aborted, as by a failed assertion"
_BY_SIGNAL = {
    "SIGSEGV": f"{_BAD_MEMORY} (a segmentation fault)",
    "SIGBUS": f"{_BAD_MEMORY} (a bus error)",
    "SIGFPE": _BAD_ARITHMETIC,
    "SIGABRT": _ABORTED,
    "SIGILL": "it came to an illegal instruction",
    "SIGTRAP": "it came to an illegal instruction",
    "SIGXFSZ": "it wrote a larger file than the limit allows",
}
_BY_WINDOWS_STATUS = {
    0xC0000005: f"{_BAD_MEMORY} (an access violation)",
    0xC0000094: _BAD_ARITHMETIC,
    0xC00000FD: "its stack was full",
    0xC0000409: _ABORTED,
}


class KilledFromOutside(Exception):
    """The system ended the program, perhaps for want of memory, which need not be the student's fault."""


class RunningProgram:
    """Follows a process that has just been started on `terminal`, until it ends or prints too much."""

    def __init__(self, process: Started, terminal: Terminal, send: Callable[[Events], None], hidden: str) -> None:
        """`hidden` is the folder of its code, whose name differs every time and so is left out of its output."""
        self._process, self._terminal, self._send = process, terminal, send
        self._hidden = os.fsencode(hidden + os.sep)
        self._unsent: list[tuple[Stream, bytes]] = []
        self._size = self._unasked = self._peak_memory = 0

    def follow(
        self, watcher: Watcher, meter: Meter, answer: Callable[[], Line], output_limit: int, memory: int
    ) -> Events:
        """The last events, without the files. `answer` waits for the judge's."""
        last = self._follow(watcher, meter, answer, output_limit)
        if last is None and meter.is_spent:
            last = Events(self._take(), "end", Accident("endless-loop", "", []))
        elif last is None and self._peak_memory > memory:
            last = Events(self._take(), "end", Accident("out-of-memory", "", []))
        meter.end_run()
        return last or Events(self._take(), "end", *_ending(self._process.returncode or 0))

    def _follow(self, watcher: Watcher, meter: Meter, answer: Callable[[], Line], output_limit: int) -> Events | None:
        """None once the program has ended, unless it printed too much."""
        terminal, started = self._terminal, time.monotonic()
        for wants_to_read in watcher.moments(self._process.pid, terminal):
            has_ended = self._has_ended()
            self._collect(output_limit, watcher.holds_up_errors, meter)
            is_a_flood = self._size > output_limit or meter.has_printed_too_much
            if is_a_flood and (has_ended or wants_to_read or not meter.exhaust()):
                meter.exhaust()
                return Events(self._take(), "end", Accident("endless-output", "", []))
            if has_ended:
                break
            if wants_to_read and terminal.needs_a_line:
                self._send(Events(self._take(), "line"))
                self._unasked = 0
                line = answer().text
                meter.refill()
                terminal.type(line)
            elif not is_a_flood and time.monotonic() - started > LONGEST_GAP_SECONDS:  # Most runs are over by then.
                self._pass_on_lines()
            if wants_to_read:
                terminal.go_on_typing()
        return None

    def _has_ended(self) -> bool:
        if sys.platform == "win32":
            return self._process.poll() is not None  # type: ignore[union-attr]
        pid, status, usage = os.wait4(self._process.pid, os.WNOHANG)
        if pid:
            self._process.returncode = os.waitstatus_to_exitcode(status)
            self._peak_memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return bool(pid)

    def _collect(self, limit: int, errors_are_older: bool, meter: Meter) -> None:
        """Take in what the program has written."""
        terminal, room = self._terminal, max(limit - self._size, 0)
        # If each write to standard error is held up until all before it is collected, one that is found here came
        # before any output that is found with it. That holds only if standard error is read last.
        found: list[tuple[Stream, bytes]] = [
            ("stdout", terminal.read(terminal.printed, room)),
            ("stderr", terminal.read(terminal.complained, room)),
        ]
        for stream, data in reversed(found) if errors_are_older else found:
            if data:
                self._unsent.append((stream, data[: max(limit - self._size, 0)]))
                self._size += len(data)
                meter.note_output(data)

    def _pass_on_lines(self) -> None:
        if self._unasked >= UNASKED_LINES or not any(b"\n" in data for _, data in self._unsent):
            return
        lines = [(stream, line) for stream, data in self._unsent for line in data.splitlines(keepends=True)]
        ends = [number for number, (_, line) in enumerate(lines, 1) if line.endswith(b"\n")]
        ends = ends[: UNASKED_LINES - self._unasked]
        self._unasked += len(ends)
        self._unsent = lines[: ends[-1]]
        self._send(Events(self._take()))
        self._unsent = lines[ends[-1] :]

    def _take(self) -> list[Output | Recorded | Scripted]:
        events: list[Output | Recorded | Scripted] = []
        for stream, pieces in groupby(self._unsent, lambda piece: piece[0]):
            data = b"".join(data for _, data in pieces).replace(self._hidden, b"")
            events.append(Output(stream, data.decode(errors="replace")))
        self._unsent = []
        return events


def _ending(returncode: int) -> tuple[Accident | None, int]:
    """With the exit status that a shell would give."""
    if returncode in _BY_WINDOWS_STATUS:
        return Accident("crash", _BY_WINDOWS_STATUS[returncode], []), 1
    if returncode >= 0:
        return None, returncode
    name = next((each.name for each in signal.Signals if each == -returncode), str(-returncode))
    if name == "SIGKILL":
        raise KilledFromOutside
    return Accident("crash", _BY_SIGNAL.get(name, f"it was ended by the signal {name}"), []), 128 - returncode
