"""Linux confinement: Landlock for files, seccomp for the calls that Landlock leaves open.

This runs in the fork server. Rules are built there once and applied in each child.
"""

import ctypes
import functools
import os
import resource
import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from grader.sandbox.syscalls import call_number, filters

_libc = ctypes.CDLL(None, use_errno=True)
_prctl = _libc.prctl
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 36, 38
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2
_PR_SET_SECUREBITS, _SECBIT_NOROOT = 28, 1
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_ADDR_NO_RANDOMIZE = 0x0040000
_INSTRUCTION_BYTES = 8
_TERMINALS = ("/dev/ptmx", "/dev/pts")


def adopt_orphans() -> None:
    _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def die_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def fix_addresses() -> None:
    """A program that is started after this finds the same stray values in its memory every time."""
    _libc.personality(_ADDR_NO_RANDOMIZE)


def _drop_capabilities() -> None:
    """Root could otherwise raise its own limits again."""
    header, empty_sets = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    _prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # Or at each exec the kernel would take root to be gaining them, and undo `fix_addresses`.
    _prctl(_PR_SET_SECUREBITS, _SECBIT_NOROOT, 0, 0, 0)
    _libc.capset(header, empty_sets)


def _without(path: str, secrets: tuple[str, ...]) -> Iterator[str]:
    """Paths that together cover `path` but no secret. Landlock can only allow, so it must be taken apart."""
    if path in secrets or os.path.basename(path) in ("site-packages", "dist-packages"):
        return
    if not any(secret.startswith(path.rstrip("/") + "/") for secret in secrets):
        yield path
        return
    with suppress(OSError):
        for child in os.scandir(path):
            if not child.is_symlink():
                yield from _without(child.path, secrets)


@functools.cache
def _file_rules(readable: tuple[str, ...], listable: tuple[str, ...], secrets: tuple[str, ...]) -> Any:
    try:
        from py_landlock import AccessFs, Landlock, LandlockError
    except ImportError:
        return None
    try:
        rules = Landlock(strict=False)
        for root in dict.fromkeys(os.path.realpath(path) for path in readable if os.path.exists(path)):
            if os.path.isdir(root):
                rules.add_path_rule(root, access=AccessFs.READ_DIR)
            rules.add_path_rule(*_without(root, secrets), access=AccessFs.READ_FILE | AccessFs.EXECUTE)
        for folder in listable:
            rules.add_path_rule(folder, access=AccessFs.READ_DIR)
        return rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
    except LandlockError:
        return None


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _load(code: bytes) -> None:
    program = _Program(len(code) // _INSTRUCTION_BYTES, code)
    if _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0):
        raise OSError(ctypes.get_errno(), "seccomp refused the filter")


def listen_to(code: bytes) -> int:
    """Load a `pausing_filter`, and return the descriptor on which its calls are heard."""
    program = _Program(len(code) // _INSTRUCTION_BYTES, code)
    arguments = map(ctypes.c_long, (call_number("seccomp"), _SET_MODE_FILTER, _NEW_LISTENER))
    listener: int = _libc.syscall(*arguments, ctypes.byref(program))
    if listener < 0:
        raise OSError(ctypes.get_errno(), "seccomp gave no listener")
    return listener


def forbid_signals() -> None:
    """In place of `forbid_processes`, for a tool."""
    if found := filters():
        _load(found.without_signals)


def allow_only_siblings() -> None:
    """In place of `forbid_processes`, for a program whose supervisor decides on each copy and each signal."""
    die_with_parent()
    if found := filters():
        _load(found.only_siblings)


class Narrowing:
    """Rules on files for the programs that a supervisor starts. They hold on top of its own."""

    def __init__(self, readable: Iterable[str]) -> None:
        self._rules = _file_rules(tuple(readable), (), ())

    def apply(self, folder: str, may_see_itself: bool) -> None:
        """In the program's process, before its code is there."""
        if self._rules:
            self._rules.allow_read(*["/proc/self"] if may_see_itself else []).allow_read_write(folder).apply()


class Confinement:
    """The rules for one kind of worker, which are built before it is forked."""

    def __init__(self, readable: list[str], listable: list[str], secrets: list[str]) -> None:
        self._rules = _file_rules(tuple(readable), tuple(listable), tuple(secrets))
        self._filters = filters()

    def apply(
        self, folder: str, address_space: int | None, file_size: int, user: list[int], code_folder: str = ""
    ) -> list[str]:
        """Confine this process for good, and say which protections took effect. `code_folder` is a supervisor's."""
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for limit, size in ((resource.RLIMIT_AS, address_space), (resource.RLIMIT_FSIZE, file_size)):
            if size is not None:
                with suppress(ValueError):  # A lower limit is already in force.
                    resource.setrlimit(limit, (size, size))
        protections = ["file-size"]
        for own in filter(None, (folder, code_folder)) if user else ():
            os.chown(own, *user)
        if self._rules:
            from py_landlock import LandlockError

            with suppress(LandlockError, OSError):
                if code_folder:
                    self._allow_supervising(code_folder)
                self._rules.allow_read_write(folder).apply()
                protections.append("landlock")
        if user:
            os.setgroups([])
            os.setgid(user[1])
            os.setuid(user[0])
            die_with_parent()  # A change of user clears it.
            protections.append("other-user")
        _drop_capabilities()
        if self._filters:
            try:
                _load(self._filters.general)
                protections += ["seccomp", "processes"]
            except OSError:
                self._filters = None
        return protections

    def _allow_supervising(self, code_folder: str) -> None:
        """`Narrowing` takes these rights from each program again."""
        from py_landlock import AccessFs

        self._rules.allow_read_write(code_folder).allow_execute(code_folder).allow_read("/proc")
        use = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.IOCTL_DEV
        self._rules.add_path_rule(*filter(os.path.exists, _TERMINALS), access=use)

    def forbid_processes(self) -> None:
        """The last step before student code runs."""
        die_with_parent()
        if self._filters:
            _load(self._filters.alone(os.getpid()))
