"""Run the same tasks on a Dask cluster. The assignment travels with the work, so no file system is shared."""

import ast
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from grader.assignment.files import files_of
from grader.grading.grader import Grader
from grader.grading.pool import Job, Product, Setup
from grader.model.errors import GraderError, InputError
from grader.model.storage import engine_digest

CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 120
_graders: dict[tuple[str, int], tuple[Grader, "tempfile.TemporaryDirectory[str]"]] = {}

if sys.version_info < (3, 11, 8):
    # A worker grades in several threads, and these versions can raise SystemError when two parse at once: gh-106905.
    _parse, _parsing = ast.parse, threading.RLock()

    def _parse_in_turn(*arguments: Any, **options: Any) -> Any:
        with _parsing:
            return _parse(*arguments, **options)

    ast.parse = _parse_in_turn


def on_cluster(
    task: Callable[[Grader, Job], Product], jobs: Iterable[Job], setup: Setup, address: str
) -> Generator[tuple[Job, Product | None], None, None]:
    """Outcomes as they finish. Dask moves the work of a lost worker; a job that keeps ending workers gives None."""
    distributed = _dask()
    with _connect(address) as client:
        package = _package(client, setup, client.id)
        running: dict[Any, Job] = {}
        finished, jobs = distributed.as_completed(loop=client.loop), iter(jobs)
        ahead = 4 * max(sum(client.nthreads().values()), 1)
        try:
            while True:
                while len(running) < ahead and (job := next(jobs, None)) is not None:
                    future = client.submit(_run, task, package, job, pure=False)
                    running[future] = job
                    finished.add(future)
                if not running:
                    break
                future = next(finished)
                if future.cancelled():
                    raise InputError(f"The scheduler at {address} was lost. Run the same command to carry on.")
                failure = future.exception()
                lost = isinstance(failure, distributed.KilledWorker)
                if failure and not lost:
                    _check_installations(client, address)  # A worker may have joined since the start.
                yield running.pop(future), None if lost else future.result()
        finally:
            if client.status == "running":
                client.cancel(list(running))
                client.run(_release, client.id, on_error="ignore")


class WarmCluster:
    """A connection that outlives its jobs, for a server. Several threads may each run one."""

    def __init__(self, address: str) -> None:
        self._address, self._client = address, _connect(address)
        self._packages: dict[str, tuple[Setup, str, Any]] = {}
        """By assignment: its setup, the name of its run, and its files on the cluster."""
        self._lock = threading.Lock()

    def threads(self) -> int:
        return max(sum(self._client.nthreads().values()), 1)

    def run(self, task: Callable[[Grader, Job], Product], job: Job, setup: Setup) -> Product:
        """Raises GraderError if the job keeps ending workers, and InputError if the cluster is gone."""
        with self._lock:
            if self._client.status != "running":
                self._client, self._packages = _connect(self._address), {}
            known = self._packages.get(setup.assignment.id)
            if known is None or known[0] != setup:
                if known:
                    self._client.run(_release, known[1], on_error="ignore")
                name = os.urandom(8).hex()
                known = self._packages[setup.assignment.id] = setup, name, _package(self._client, setup, name)
            future = self._client.submit(_run, task, known[2], job, pure=False)
        try:
            product: Product = future.result()
        except _dask().KilledWorker:
            raise GraderError("The workers that were grading this died, again and again.") from None
        except CancelledError:
            self._packages.clear()
            raise InputError(f"The scheduler at {self._address} was lost.") from None
        return product

    def close(self) -> None:
        for _, name, _ in self._packages.values() if self._client.status == "running" else ():
            self._client.run(_release, name, on_error="ignore")
        self._client.close()


def _dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs Dask. In the project\'s folder, run: pip install ".[dask]"') from None
    return distributed


def _connect(address: str) -> Any:
    try:
        client = _dask().Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    try:
        _check_installations(client, address)
    except BaseException:
        client.close()
        raise
    return client


def _package(client: Any, setup: Setup, run: str) -> Any:
    folder = setup.assignment.folder
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_of(folder)}
    # The result of a task, unlike scattered data, is made again when the worker that held it is lost.
    return client.submit(tuple, [setup, files, run], pure=False)


def _check_installations(client: Any, address: str) -> None:
    """The scheduler runs no task, but it unpacks each one, so it needs the package as the workers do."""
    _check_installation(f"The scheduler at {address}", lambda: [client.run_on_scheduler(engine_digest)])
    try:
        client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_SECONDS)
    except OSError:
        raise InputError(f"The cluster at {address} has no worker. Start one with: dask worker {address}") from None
    _check_installation(f"A worker of the cluster at {address}", lambda: client.run(engine_digest).values())


def _check_installation(machine: str, ask_for_digests: Callable[[], Iterable[str]]) -> None:
    advice = 'Install this version there, with pip install ".[dask]" in the project\'s folder, and start it again.'
    try:
        digests = set(ask_for_digests())
    except OSError as error:
        raise InputError(f"{machine} stopped answering: {error}") from None
    except Exception as error:  # Dask hands a worker's ImportError on as a plain Exception.
        cause = str(error).strip().rpartition("\n")[2]
        raise InputError(f"{machine} cannot import propgrade: {cause}. {advice}") from None
    if digests - {engine_digest()}:
        raise InputError(f"{machine} has another version of propgrade, which could grade differently. {advice}")


def _run(task: Callable[[Grader, Job], Product], package: tuple[Setup, dict[str, bytes], str], job: Job) -> Product:
    setup, files, run = package
    key = (run, threading.get_ident())
    if key not in _graders:
        folder = tempfile.TemporaryDirectory(prefix="propgrade-assignment-")
        for name, content in files.items():
            path = Path(folder.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        assignment = msgspec.structs.replace(setup.assignment, folder=Path(folder.name).resolve())
        _graders[key] = replace(setup, assignment=assignment).grader(), folder
    return task(_graders[key][0], job)


def _release(run: str) -> None:
    for key in [key for key in _graders if key[0] == run]:
        grader, folder = _graders.pop(key)
        grader.close()
        folder.cleanup()
