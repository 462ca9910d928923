"""Keep a judge and its worker on one core while they take turns.

Only one of the two runs at a time. Left alone, Linux wakes each on whichever core is idle, and to wake a core can cost
more than a call of the student's code does. In a virtual machine it doubles the time of a long exchange.
"""

import os
import threading
from collections.abc import Callable, Collection
from contextlib import suppress

TURNS_APART = 50
"""In one state. Work in batches or in many short states is left apart: the next state is forked on the other core."""
TURNS_TOGETHER = 3000
"""Then they part for a while, so that two pairs which have chosen the same core do not stay there."""

_CAN_CHOOSE = hasattr(os, "sched_setaffinity")


class _Thread(threading.local):
    given: Collection[int] = ()
    """The cores that this thread had before it settled on one."""


_thread = _Thread()


def cores() -> int:
    """How many there are for this process to work on."""
    return len(_thread.given or os.sched_getaffinity(0)) if _CAN_CHOOSE else min(os.cpu_count() or 1, 60)


def free_this_thread() -> None:
    """Before it starts processes, which would all inherit its one core."""
    if _thread.given:
        with suppress(OSError):
            os.sched_setaffinity(0, _thread.given)
        _thread.given = ()


class Pair:
    """The calling thread, and the processes of one worker."""

    def __init__(self, processes: Callable[[], list[int]]) -> None:
        self._processes = processes
        self._turns = 0
        self._is_together = False

    def take_a_turn(self) -> None:
        self._turns += 1
        if self._turns == TURNS_APART and _CAN_CHOOSE and cores() > 1:
            self._settle()
        elif self._turns == TURNS_APART + TURNS_TOGETHER:
            self.part()

    def begin_state(self) -> None:
        self._turns = self._turns if self._is_together else 0

    def part(self) -> None:
        if self._is_together:
            self._is_together, self._turns = False, 0
            free_this_thread()
            self._bring_the_worker()

    def _settle(self) -> None:
        import psutil

        _thread.given, self._is_together = _thread.given or os.sched_getaffinity(0), True
        with suppress(OSError, psutil.Error):
            os.sched_setaffinity(0, [psutil.Process(threading.get_native_id()).cpu_num()])
        self._bring_the_worker()

    def _bring_the_worker(self) -> None:
        """To the cores of this thread. Whatever the worker forks from now on starts there too."""
        own = os.sched_getaffinity(0)
        for pid in self._processes():
            with suppress(OSError):  # It may have ended.
                for thread in os.listdir(f"/proc/{pid}/task"):
                    os.sched_setaffinity(int(thread), own)
