"""Tell when a program waits for input, which is how a prompt is told from other output."""

import select
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress

import psutil

from grader.sandbox.executables.terminal import Terminal
from grader.sandbox.process import STATUS_TELLS_WAITING

LONGEST_GAP_SECONDS = 0.03
"""Between two of a watcher's moments."""
PAUSE_SECONDS = 0.002
IDLE_SECONDS = PAUSE_SECONDS if STATUS_TELLS_WAITING else 0.04
"""Without a status to go by, it must outlast the steps in which the system counts processor time."""


class Watcher(ABC):
    """One way of watching a program."""

    holds_up_errors = False
    """The program stands still before each write to standard error, so that the order of its two streams is known."""
    grants_copies = False
    """It can have a program that `makes_copies` do so."""

    def copy_of(self, original: int) -> int | None:
        """The id of a new copy of that process. None if it does not wait to be copied, and so is to be run itself."""
        return None

    def dismiss(self, original: int) -> None:
        """End one that has been copied."""
        raise NotImplementedError

    @abstractmethod
    def moments(self, pid: int, terminal: Terminal) -> Iterator[bool]:
        """Without end: at each moment when the program may have printed or ended, whether it now wants to read."""


class IdleWatcher(Watcher):
    """Takes a program that does nothing to be waiting for input. One that only sleeps is given its next line early."""

    def moments(self, pid: int, terminal: Terminal) -> Iterator[bool]:
        busy_at, used = time.monotonic(), None
        while True:
            before, used = used, _time_used_if_at_rest(pid)
            if _prints_soon(terminal) or used is None or used != before:
                busy_at = time.monotonic()
            is_idle = time.monotonic() - busy_at >= IDLE_SECONDS and _time_used_if_at_rest(pid) == used
            yield is_idle
            if is_idle:
                used = None


def _time_used_if_at_rest(pid: int) -> float | None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_SLEEPING or not STATUS_TELLS_WAITING:
            return sum(process.cpu_times()[:2])
    return None


def _prints_soon(terminal: Terminal) -> bool:
    if sys.platform == "win32":  # It cannot wait on a pipe.
        time.sleep(PAUSE_SECONDS)
        return terminal.has_output
    return bool(select.select([terminal.printed, terminal.complained], [], [], PAUSE_SECONDS)[0])
