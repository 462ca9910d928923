"""Start workers: through the fork server on Linux, as plain child processes elsewhere."""

import atexit
import glob
import itertools
import json
import os
import shutil
import signal
import site
import socket
import subprocess
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from grader.model.cache import cache_folder
from grader.model.errors import GraderError, InputError
from grader.model.storage import PACKAGE, write_folder
from grader.sandbox.process import PortableProcess, Process, Stopped, code_folder_of

ALWAYS = ("cpu-time", "wall-time", "memory", "output", "clean-environment")
SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache", "/nix/store")
UNCONFINED = (
    "This machine cannot confine student code, which could then read and change your files, or use the network."
    " Nothing was graded. Run grader doctor to see what is missing. If you trust all of the code, add --unconfined."
)
DEVICES = ("/dev/urandom", "/dev/random")
# A fixed hash seed gives sets the same order in every run. The worker clears both before student code runs.
PYTHON_ENVIRONMENT = {"PYTHONHASHSEED": "0", "MALLOC_ARENA_MAX": "1"}


@dataclass(frozen=True)
class Launch:
    """How to start one kind of worker."""

    command: list[str]
    readable: list[str]
    address_space: int | None
    """In bytes, as the two other sizes are."""
    file_size: int
    modules: list[str] = field(default_factory=list)
    """Python modules for the fork server to keep warm. The first one then serves, in place of `command`."""
    environment: dict[str, str] = field(default_factory=dict)
    listable: list[str] = field(default_factory=list)
    """Folders in which it may see the names of files, and no more."""
    supervised_memory: int = 0
    """If set, the worker is a supervisor: it starts programs, confines them itself, and has a folder for their code.

    The limits on time and memory are then on those programs, and this is the most that one may have resident.
    """


def is_confined(protections: Sequence[str]) -> bool:
    return "seccomp" in protections and ("landlock" in protections or "other-user" in protections)


def python_command(statement: str) -> list[str]:
    """Run `statement` in an isolated interpreter that can import the grader and its libraries."""
    paths = [str(PACKAGE.parent), *(path for path in sys.path if path.endswith("-packages"))]
    prelude = f"import sys; standard_path = sys.path[:]; sys.path += {paths!a}; "
    # On Windows a virtual environment's python.exe is only a launcher, which would hide the real process.
    executable = getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
    return [executable, "-P", "-S", "-X", "utf8", "-c", prelude + statement]


def python_library() -> list[str]:
    """The folders that an interpreter must be able to read."""
    library = os.path.dirname(os.__file__)
    return [library, os.path.join(sys.base_prefix, sys.platlibdir), sysconfig.get_config_var("DESTSHARED") or ""]


class Launcher:
    """Owns every worker that it starts. Closing it, or this process's death, ends them all."""

    def __init__(self, portable: bool = False, warm_modules: Sequence[str] = ()) -> None:
        """With `warm_modules`, the fork server starts at once and imports them. Otherwise it waits for a worker."""
        self.must_confine = False
        """Refuse to start a worker that could reach the user's files or the network."""
        self.disk_was_full = False
        """Set when a worker's state ends with no room left, so that its writing may have failed."""
        self._warm_modules = list(warm_modules)
        self.portable = portable or sys.platform != "linux"
        self._folder = Path(tempfile.mkdtemp(prefix="propgrade-")).resolve()
        self._user = [] if self.portable else _worker_user()
        if self._user:
            self._folder.chmod(0o711)
        self._shared = self._folder / "shared"
        self._shared.mkdir(0o755)
        self._copies: dict[tuple[Path, tuple[str, ...]], Path] = {}
        self._numbers = itertools.count(1)
        self._asking = threading.Lock()
        """Mutants are compiled in a thread of their own, and the server's answers do not say whose they are."""
        self.protections: tuple[str, ...] = ()
        """Those that hold the worker that was started last."""
        self._children: set[subprocess.Popen[bytes]] = set()
        self._server: subprocess.Popen[bytes] | None = None
        if warm_modules and not self.portable:
            self._start_server()

    def start(self, launch: Launch) -> Process:
        """A new worker, in an empty folder of its own."""
        if self.must_confine and self.portable:
            raise InputError(UNCONFINED)
        folder = self._folder / f"worker{next(self._numbers)}"
        folder.mkdir(parents=True)
        if launch.supervised_memory:
            code_folder_of(folder).mkdir()
        with folder.with_suffix(".log").open("wb") as log:
            if self.portable:
                self.protections = ALWAYS
                return self._start_portably(launch, folder, log.fileno())
            process = self._start_confined(launch, folder, log.fileno())
        try:
            self.protections = (*ALWAYS, *json.loads(process.receive(10)))
        except Stopped:
            raise GraderError(f"A worker could not be confined. {process.log()}") from None
        if self.must_confine and not is_confined(self.protections):
            process.stop()
            raise InputError(UNCONFINED)
        return process

    def try_a_worker(self) -> None:
        """Raise now whatever starting a worker would raise."""
        self.start(Launch(python_command("pass"), python_library(), 1 << 30, 0)).stop()

    def look_for_room(self) -> None:
        """Try to write where the workers do. That also meets a quota, which the disk's free space does not show."""
        trial = self._folder / "room"
        try:
            trial.write_bytes(bytes(8192))
        except OSError:
            self.disk_was_full = True
        with suppress(OSError):
            trial.unlink()

    def blame_a_full_disk(self) -> None:
        """For when something has failed. Raises GraderError if that may have been for want of room."""
        if self.disk_was_full:
            raise GraderError(f"The disk that holds {self._folder.parent} is full. Make room, and grade again.")

    def share(self, folder: Path, names: tuple[str, ...]) -> Path:
        """A folder with copies of just these files, which every worker can read and none can change."""
        if (folder, names) not in self._copies:
            copy = self._shared / str(next(self._numbers))
            write_folder(copy, {name: (folder / name).read_bytes() for name in names})
            for path in (self._shared, copy, *copy.rglob("*")):  # Whatever the umask: a worker may be another user.
                path.chmod(0o755 if path.is_dir() else 0o644)
            self._copies[folder, names] = copy
        return self._copies[folder, names]

    def start_over(self) -> None:
        """For another user of this launcher, whose files may differ though they have the same names."""
        self.must_confine = self.disk_was_full = False
        while self._copies:
            shutil.rmtree(self._copies.popitem()[1], ignore_errors=True)

    def close(self) -> None:
        for child in list(self._children):
            self._kill_child(child)
        if self._server:
            self._control.close()
            self._server.wait()
            self._server = None
        shutil.rmtree(self._folder, ignore_errors=True)

    def _start_server(self) -> None:
        self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        likeliest = self._readable(python_library()), _secrets()
        call = f"serve({theirs.fileno()}, {str(self._folder)!a}, standard_path, {self._warm_modules!r}, *{likeliest!a})"
        quick_start = "import gc; gc.set_threshold(100_000)"  # Its imports make many objects and no garbage.
        command = python_command(f"{quick_start}; from grader.sandbox.forkserver import serve; {call}")
        with theirs:
            self._server = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=_environment(PYTHON_ENVIRONMENT | {"PATH": os.defpath}),
                start_new_session=True,
            )

    def _start_confined(self, launch: Launch, folder: Path, log: int) -> Process:
        with self._asking:
            if self._server is None or self._server.poll() is not None:
                self._start_server()
        request = vars(launch) | {
            "folder": str(folder),
            "code_folder": str(code_folder_of(folder)) if launch.supervised_memory else "",
            "readable": self._readable(launch.readable),
            "secrets": _secrets(),
            "user": self._user,
            "environment": _environment(launch.environment),
        }
        (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
        os.set_blocking(our_output, False)
        requests, replies = open(our_output, "wb", buffering=0), open(our_input, "rb", buffering=0)  # noqa: SIM115
        try:
            with self._asking:
                socket.send_fds(self._control, [json.dumps(request).encode()], [their_input, their_output, log])
                pid = int(self._control.recv(32))
        except (OSError, ValueError):
            raise GraderError("The process that starts workers has stopped.") from None
        finally:
            os.close(their_input)
            os.close(their_output)
        return Process(pid, requests, replies, folder, partial(self._ask_to_stop, pid), *_limits(launch))

    def _readable(self, own: list[str]) -> list[str]:
        return [*own, str(self._shared), *SYSTEM_LIBRARIES, *DEVICES]

    def _ask_to_stop(self, pid: int) -> None:
        with suppress(OSError):
            self._control.send(json.dumps({"stop": pid}).encode())

    def _start_portably(self, launch: Launch, folder: Path, log: int) -> Process:
        child = subprocess.Popen(
            launch.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            cwd=folder,
            env=_environment(launch.environment),
            start_new_session=True,
        )
        self._children.add(child)
        assert child.stdin and child.stdout
        replies = child.stdout.detach()  # type: ignore[attr-defined]
        kill = partial(self._kill_child, child)
        process = PortableProcess(child.pid, child.stdin, replies, folder, kill, *_limits(launch))
        process.start_reading()
        return process

    def _kill_child(self, child: "subprocess.Popen[bytes]") -> None:
        if child not in self._children:
            return
        self._children.remove(child)
        import psutil

        with suppress(psutil.Error):
            for descendant in psutil.Process(child.pid).children(recursive=True):
                descendant.kill()
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()


_ahead: list[Launcher] = []


def start_ahead(warm_modules: Sequence[str]) -> None:
    """Let a fork server warm up on another core while this process is still loading."""
    with suppress(InputError, OSError):  # They are met again, and told, when a launcher is asked for.
        _ahead.append(Launcher(warm_modules=warm_modules))
        atexit.register(_ahead[0].close)


def is_portable() -> bool:
    """For commands that have no --portable, but heed its variable."""
    return os.environ.get("PROPGRADE_PORTABLE", "").lower() in ("1", "true", "t", "yes", "y", "on")


def open_launcher(portable: bool, warm_modules: Sequence[str]) -> Launcher:
    return _ahead.pop() if _ahead and not portable else Launcher(portable, warm_modules)


def _limits(launch: Launch) -> tuple[int, bool]:
    """The resident bytes that are allowed, and whether the worker only supervises what is measured."""
    return launch.supervised_memory or launch.address_space or 0, bool(launch.supervised_memory)


def _environment(variables: dict[str, str]) -> dict[str, str]:
    """Only what an interpreter may need in order to start at all."""
    return {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ} | variables


def _worker_user() -> list[int]:
    """The user and group that root hands workers over to, for a kernel that has no Landlock."""
    if not (name := os.environ.get("PROPGRADE_WORKER_USER")):
        return []
    import pwd

    if os.geteuid() != 0 or name not in [user.pw_name for user in pwd.getpwall()]:
        raise InputError(f'PROPGRADE_WORKER_USER is "{name}". It must name a user, and only root can set it.')
    return [pwd.getpwnam(name).pw_uid, pwd.getpwnam(name).pw_gid]


def readable_folder_around(path: Path) -> str | None:
    """The folder of libraries that holds the path, if that lets every worker read it."""
    if any(map(path.is_relative_to, _secrets())):
        return None
    libraries = map(os.path.realpath, filter(None, (*SYSTEM_LIBRARIES, *python_library())))
    return next(filter(path.is_relative_to, libraries), None)


def _secrets() -> list[str]:
    """What stays unreadable even where it lies inside a readable folder."""
    installed = [*site.getsitepackages(), *site.getsitepackages([sys.base_prefix])]
    system = glob.glob("/usr/lib*/python3*/*-packages") + glob.glob("/usr/local/lib*/python3*/*-packages")
    return sorted(
        {os.path.realpath(path) for path in (*installed, *system, str(PACKAGE), str(cache_folder() / "entries"))}
    )
