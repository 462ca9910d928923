"""Watch a program on Linux, where the kernel can stop it at a system call and tell the supervisor.

Nothing here depends on timing, so a dialogue is the same however busy the machine is.

A sanitized program takes far longer to start than to run. So one that `makes_copies` may be started as an *original*,
with PROPGRADE_COPIES set. Before any of the student's code, it then calls `clone` `AS_A_SIBLING` again and again, and
ends when that fails. Each call waits here until there is a run to make, and each copy makes itself known by a sleep.
The original is not trusted to do so: it gets one copy for each run, and no signal leaves the process that is running.
"""

import errno
import fcntl
import os
import select
import signal
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from grader.sandbox.confine import listen_to
from grader.sandbox.executables.terminal import Terminal
from grader.sandbox.executables.watching import LONGEST_GAP_SECONDS, Watcher
from grader.sandbox.syscalls import AS_A_SIBLING, call_number, pausing_filter

_READS, _WRITES, _SLEEPS = ("read", "readv"), ("write", "writev"), ("nanosleep", "clock_nanosleep")
# From linux/seccomp.h.
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_NOTICE, _RESPONSE = struct.Struct("=QI4xi12xQ40x"), struct.Struct("=QqiI")


class _Call(NamedTuple):
    """One that waits for an answer."""

    number: int
    thread: int
    kind: int
    first_argument: int


class CallWatcher(Watcher):
    """Hears each read of standard input, each write to standard error, each sleep, and each signal or copy.

    The filter is loaded into the supervisor, whose programs inherit it. So from then on, the supervisor itself must
    make none of those calls. Raises OSError if there can be no listener, as under a container that has its own.
    """

    holds_up_errors = grants_copies = True

    def __init__(self) -> None:
        self._reads, self._sleeps = set(map(call_number, _READS)), set(map(call_number, _SLEEPS))
        self._clone, self._signal = call_number("clone"), call_number("tgkill")
        calls = dict.fromkeys(_READS, 0) | dict.fromkeys(_WRITES, 2) | dict.fromkeys([*_SLEEPS, "tgkill"])
        sys.stderr = open(os.dup(2), "w", buffering=1)  # noqa: SIM115
        self._listener = listen_to(pausing_filter(calls | {"clone": AS_A_SIBLING}))
        self._signals, on_signal = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.signal(signal.SIGCHLD, lambda number, frame: None)
        signal.set_wakeup_fd(on_signal)
        self._original: int | None = None
        self._offer: _Call | None = None
        """The original's `clone`, which waits for the next run."""
        self._unanswered: _Call | None = None

    def copy_of(self, original: int) -> int | None:
        self._original = original
        with _about(original):
            while not self._offer:
                if (call := self._next_call([])) or _has_ended(original):
                    self._unanswered, self._original = call, None
                    return None
        self._answer_the_offer(0)
        while not (call := self._next_call([])):
            if _has_ended(original):
                raise OSError("The program could not be copied.")
        self._unanswered = call
        return call.thread

    def dismiss(self, original: int) -> None:
        while not (self._offer or _has_ended(original)):
            self._next_call([])
        self._answer_the_offer(errno.ECANCELED)

    def moments(self, pid: int, terminal: Terminal) -> Iterator[bool]:
        with _about(pid) as about_it:
            yield False  # It may have ended already.
            while True:
                call = self._unanswered or self._next_call([terminal.printed, terminal.complained])
                self._unanswered = None
                yield bool(call and call.kind in self._reads and _reads_the_terminal(about_it, terminal))
                if call is None:
                    continue
                if call.kind == self._clone or (call.kind == self._signal and call.first_argument != pid):
                    self._answer(call, errno.EPERM)
                else:  # A dramatic pause should not slow the grading, so it returns at once.
                    self._answer(call, is_skipped=call.kind in self._sleeps and call.thread == pid)

    def _next_call(self, streams: list[int]) -> _Call | None:
        """None if something else happens first: output, the end of a child, the original's offer, or a pause."""
        ready = select.select([self._listener, self._signals, *streams], [], [], LONGEST_GAP_SECONDS)[0]
        if self._signals in ready:
            os.read(self._signals, 64)
        if self._listener in ready:
            with suppress(OSError):
                call = _Call(*_NOTICE.unpack(fcntl.ioctl(self._listener, _RECEIVE, bytes(_NOTICE.size))))
                if call.kind != self._clone or call.thread != self._original:
                    return call
                self._offer = call
        return None

    def _answer_the_offer(self, error: int) -> None:
        if self._offer:
            self._answer(self._offer, error)
        self._offer = None

    def _answer(self, call: _Call, error: int = 0, is_skipped: bool = False) -> None:
        with suppress(OSError):  # A signal has interrupted the call.
            response = _RESPONSE.pack(call.number, 0, -error, 0 if error or is_skipped else _CONTINUE)
            fcntl.ioctl(self._listener, _SEND, response)


@contextmanager
def _about(pid: int) -> Iterator[int]:
    """While this is open the kernel keeps the folder, and so the rule by which a program may read it."""
    folder = os.open(f"/proc/{pid}", os.O_PATH)
    try:
        yield folder
    finally:
        os.close(folder)


def _has_ended(pid: int) -> bool:
    return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def _reads_the_terminal(about_it: int, terminal: Terminal) -> bool:
    """A program may have put a file in place of its standard input, as `freopen` does."""
    with suppress(OSError):
        return os.path.samestat(os.stat("fd/0", dir_fd=about_it), os.fstat(terminal.stdin))
    return True
