"""Start the process for one run of an executable: anew, or as a copy of one that has already started."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from grader.sandbox.executables.counters import Counters
from grader.sandbox.executables.settings import Executable, SupervisorSettings
from grader.sandbox.executables.terminal import Terminal
from grader.sandbox.executables.watching import Watcher

STACK_BYTES = 8 << 20
"""The usual limit, so that how deep a recursion can go does not depend on the grader's shell."""
ADDRESSES_FOR_EACH_BYTE = 4
"""The limit is on resident memory, which is sampled. One on addresses stands behind it, where a program can bear it."""

Confine = Callable[[Executable, bool], None]
"""Called in each new process, before the executable replaces it. It is told whether that is to be an original."""


@dataclass
class Copy:
    """A child of the supervisor's, as a `Popen` is."""

    pid: int
    returncode: int | None = None


Started = Copy | subprocess.Popen  # type: ignore[type-arg]


@dataclass
class _Original:
    """It waits to be copied, and its copies have its terminal."""

    executable: Executable
    process: "subprocess.Popen[bytes]"
    terminal: Terminal


class Starter:
    """Keeps the code of one executable in `folder`, and at most one original of it."""

    def __init__(
        self, settings: SupervisorSettings, folder: Path, counters: Counters | None, watcher: Watcher, confine: Confine
    ) -> None:
        self._settings, self._folder, self._counters = settings, folder, counters
        self._watcher, self._confine = watcher, confine
        self._installed: dict[str, bytes] = {}
        self._original: _Original | None = None

    @contextmanager
    def started(self, executable: Executable, arguments: list[str]) -> Iterator[tuple[Started, Terminal]]:
        # A copy has the arguments of its original, and a run's are seldom those of the last.
        may_copy = executable.makes_copies and self._watcher.grants_copies and not arguments
        original, self._original = self._original, None
        if original and not (may_copy and replace(original.executable, choice=executable.choice) == executable):
            self._watcher.dismiss(original.process.pid)
            original.process.wait()
            original.terminal.close()
            original = None
        terminal = original.terminal if original else Terminal()
        may_copy = may_copy and os.isatty(terminal.stdin)
        process = original.process if original else self._spawned(executable, arguments, terminal, may_copy)
        if may_copy and (pid := self._watcher.copy_of(process.pid)):
            self._original = _Original(executable, process, terminal)
            yield Copy(pid), terminal
            terminal.reset()
        else:
            with closing(terminal):
                yield process, terminal

    def _spawned(
        self, executable: Executable, arguments: list[str], terminal: Terminal, is_an_original: bool
    ) -> "subprocess.Popen[bytes]":
        path, *words = self.install(executable)
        shared = [self._counters.descriptor] if self._counters and executable.counts_in_a_tick else []
        told = {"PROPGRADE_COUNTERS": str(shared[0])} if shared else {}
        if is_an_original:  # What it looks up in its libraries now, no copy has to.
            told |= {"PROPGRADE_COPIES": "1", "LD_BIND_NOW": "1"}
        return subprocess.Popen(
            [executable.name or executable.command[0], *words, *arguments],
            executable=path,
            stdin=terminal.stdin,
            stdout=terminal.stdout,
            stderr=terminal.stderr,
            env=_inherited() | executable.environment | told,
            pass_fds=shared,
            preexec_fn=None if os.name == "nt" else partial(self._enter, executable, is_an_original),
        )

    def install(self, executable: Executable) -> list[str]:
        """Put its files in the code folder, and return its command with their real paths."""
        if executable.files != self._installed:
            for path in self._folder.iterdir():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            for name, content in executable.files.items():
                (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
                # A confined process cannot change a file's mode afterwards.
                with open(self._folder / name, "wb", opener=partial(os.open, mode=0o755)) as file:
                    file.write(content)
            self._installed = executable.files
        own = {spelling: str(self._folder / name) for name in executable.files for spelling in (name, f"./{name}")}
        return [own.get(word, word) for word in executable.command]

    def _enter(self, executable: Executable, is_an_original: bool) -> None:
        import resource

        self._confine(executable, is_an_original)
        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: self._settings.file_size}
        limits[resource.RLIMIT_STACK] = STACK_BYTES
        if not executable.is_sanitized:
            limits[resource.RLIMIT_AS] = self._settings.memory * ADDRESSES_FOR_EACH_BYTE
        for limit, size in limits.items():
            with suppress(ValueError, OSError):  # A lower one is in force, or this system has none of the kind.
                resource.setrlimit(limit, (size, size))


def _inherited() -> dict[str, str]:
    return {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
