"""A process that outlives its jobs, so that a server grades each try with graders that are already warm."""

import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from grader.grading.pool import prepare_the_process
from grader.model.errors import GraderError

Product = TypeVar("Product")
_steps: Any


class WarmProcess:
    """One thread at a time calls functions in it."""

    def __init__(self) -> None:
        self._context = multiprocessing.get_context("spawn")
        self._steps = self._context.RawValue("i")
        self._pool: ProcessPoolExecutor | None = None
        self._pid, self._is_closed = 0, False

    @property
    def steps(self) -> int:
        """How often the call that is under way has used `note_a_step`."""
        return int(self._steps.value)

    def call(self, function: Callable[..., Product], *arguments: object) -> Product:
        """If the process dies, the call is tried again in a new one. Raises GraderError if that dies too."""
        for _ in range(2):
            if self._is_closed:
                raise RuntimeError("The process was closed.")
            try:
                if self._pool is None:
                    self._pool = ProcessPoolExecutor(1, self._context, _start_warm, (self._steps,))
                    self._pid = self._pool.submit(os.getpid).result()
                return self._pool.submit(function, *arguments).result()
            except BrokenProcessPool:
                self._pid = 0
                self.stop()
            finally:
                self._steps.value = 0
        raise GraderError("The process that was grading this died, twice.")

    def stop(self) -> None:
        """The next call starts another process."""
        pool, pid, self._pool, self._pid = self._pool, self._pid, None, 0
        for child in multiprocessing.active_children():
            if child.pid == pid:
                child.terminate()
        if pool:
            pool.shutdown(cancel_futures=True)

    def close(self) -> None:
        self._is_closed = True
        self.stop()


def note_a_step() -> None:
    """In a `WarmProcess`."""
    _steps.value += 1


def _start_warm(steps: object) -> None:
    global _steps
    _steps = steps
    os.nice(10)  # At a deadline, taking uploads in comes before grading them.
    prepare_the_process()
