"""Run tasks on every core, each process with a warm grader of its own."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Any, TypeVar

from grader.grading.grader import Grader
from grader.languages.base import Coverage
from grader.model.spec import Assignment
from grader.sandbox.cores import cores, free_this_thread

Job = TypeVar("Job")
Product = TypeVar("Product")


@dataclass(frozen=True)
class Setup:
    assignment: Assignment
    cache: bool = True
    portable: bool = False
    coverage: Coverage = ""
    cases: dict[str, list[dict[str, Any]]] | None = None
    must_confine: bool = False

    def grader(self) -> Grader:
        return Grader(**vars(self))


def in_parallel(
    task: Callable[[Grader, Job], Product], jobs: Iterable[Job], setup: Setup, processes: int | None = None
) -> Generator[tuple[Job, Product | None], None, None]:
    """Outcomes as they finish. If a process dies, its jobs are tried again alone; one that dies again gives None."""
    jobs, processes = iter(jobs), processes or cores()
    while suspects := (yield from _until_broken(task, jobs, setup, processes)):
        for suspect in suspects:
            if (yield from _until_broken(task, iter([suspect]), setup, 1)):
                yield suspect, None


def _until_broken(
    task: Callable[[Grader, Job], Product], jobs: Iterator[Job], setup: Setup, processes: int
) -> Generator[tuple[Job, Product], None, list[Job]]:
    """Returns the jobs that were under way if a process died."""
    before = set(multiprocessing.active_children())
    # The task can hold much data, so it goes once to each process, and not with every job.
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _start, (setup, task))
    running: dict[Future[Product], Job] = {}
    unsent: list[Job] = []
    try:
        while True:
            # Only a few jobs are read ahead, so that memory does not grow with the class.
            while len(running) < 2 * processes and (job := next(jobs, None)) is not None:
                unsent = [job]
                free_this_thread()  # The pool starts its processes as jobs are submitted.
                running[pool.submit(_run, job)] = job
                unsent = []
            if not running:
                return []
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                outcome = future.result()
                yield running.pop(future), outcome
    except BrokenProcessPool:
        return [*running.values(), *unsent]
    finally:
        for child in set(multiprocessing.active_children()) - before if running else ():
            child.terminate()
        pool.shutdown(cancel_futures=True)


MOST_WARM_GRADERS = 3
_setup: Setup
_task: Callable[[Grader, Any], Any]
_graders: list[tuple[Setup, Grader]] = []
"""This process's, with the one that was used last at the end."""


def warm_grader(setup: Setup) -> Grader:
    """In a process of the pool."""
    known = next((pair for pair in _graders if pair[0] is setup or pair[0] == setup), None)
    _graders[:] = [*(pair for pair in _graders if pair is not known), known or (setup, setup.grader())]
    if len(_graders) > MOST_WARM_GRADERS:
        _graders.pop(0)[1].close()
    return _graders[-1][1]


def _start(setup: Setup, task: Callable[[Grader, Any], Any]) -> None:
    global _setup, _task
    _setup, _task = setup, task
    prepare_the_process()


def prepare_the_process() -> None:
    """In a new one: it is to close its graders and end whenever its parent does."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Or the exit would first search every object for cycles.
    atexit.register(_close_graders)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends this process.
    signal.signal(signal.SIGTERM, _on_terminate)
    threading.Thread(target=_follow_the_parent, daemon=True).start()


def _close_graders() -> None:
    for _, grader in _graders:
        grader.close()


def _on_terminate(number: int, frame: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A second one would enter the clean-up while it holds a lock.
    _leave()


def _follow_the_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _leave()


def _leave() -> None:
    try:
        _close_graders()
    finally:
        os._exit(1)


def _run(job: object) -> Any:
    return _task(warm_grader(_setup), job)
