"""The seccomp filters: they refuse the system calls that Landlock leaves open.

Landlock has grown by steps. It guards truncation only from Linux 6.2 on, signals only from 6.12 on, and a file's mode,
owner, times and attributes not at all. These rules assume its first version, so that every kernel keeps one promise.
"""

import errno
import fcntl
import functools
import os
import signal
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

_DENIED = (
    "socket connect bind listen accept accept4 sendmsg sendmmsg",
    "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat truncate utime utimes utimensat futimesat",
    "chown32 fchown32 lchown32 truncate64 utimensat_time64",  # The same on 32-bit processors.
    "setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat file_setattr",
    "kill tkill pidfd_open pidfd_send_signal rt_sigqueueinfo ptrace process_vm_readv process_vm_writev",
    "setsid setpgid setpriority sched_setaffinity sched_setscheduler sched_setattr sched_setparam ioprio_set",
    "mount umount2 chroot pivot_root unshare setns bpf perf_event_open userfaultfd io_uring_setup",
    "keyctl add_key request_key memfd_create shmget shmat msgget semget mq_open inotify_init inotify_init1",
)
# libseccomp is often older than the kernel, and then lacks these names. Calls this recent have one number on x86,
# Arm, RISC-V, PowerPC and s390.
_RECENT = {
    "utimensat_time64": 412,
    "pidfd_send_signal": 424,
    "io_uring_setup": 425,
    "pidfd_open": 434,
    "clone3": 435,
    "openat2": 437,
    "fchmodat2": 452,
    "setxattrat": 463,
    "removexattrat": 466,
    "file_setattr": 469,
}
_NEWER_THAN_THESE_RULES = range(470, 512)
_UNKNOWN_NAME = -1

_CLONE_THREAD = 0x10000
AS_A_SIBLING = 0x8000 | signal.SIGCHLD
"""The flags of a `clone` that makes a copy of a process, as another child of its parent."""
_F_SETOWN_EX = 15
# Only an ioctl's low 16 bits, its type and number, are the same on every processor.
_DENIED_IOCTLS = {"FIOSETOWN": 0x8901, "SIOCSPGRP": 0x8902, "FS_IOC_SETFLAGS": 0x6602, "FS_IOC_FSSETXATTR": 0x5820}
_DENIED_IOCTLS |= {"TIOCSETD": 0x5423}  # An executable has a terminal, through which this could load a driver.
_TELL_THE_LISTENER = 0x7FC0_0000
_PID_PLACEHOLDER = 0x7E57_1D00
"""Larger than any process id, and unlike every other number in a filter."""


@dataclass(frozen=True)
class Filters:
    """Compiled once, because libseccomp would take time over it again in every child."""

    general: bytes
    _alone: bytes
    without_signals: bytes
    """For a tool, which may start other processes."""
    only_siblings: bytes
    """As `alone`, but it leaves `tgkill` and a `clone` `AS_A_SIBLING` to a listener, which must decide each."""

    def alone(self, pid: int) -> bytes:
        """The filter under which process `pid` can neither start another nor signal one."""
        return self._alone.replace(_PID_PLACEHOLDER.to_bytes(4, sys.byteorder), pid.to_bytes(4, sys.byteorder))


@functools.cache
def filters() -> Filters | None:
    """None unless every rule can be had: a result must not claim a protection that has gaps."""
    try:
        import pyseccomp

        return Filters(_general(pyseccomp), _alone(pyseccomp), _without_signals(pyseccomp), _only_siblings(pyseccomp))
    except (ImportError, RuntimeError, OSError, KeyError):  # The system's libseccomp is absent, or far too old.
        return None


def _general(seccomp: Any) -> bytes:
    rules = _Rules(seccomp)
    for name in " ".join(_DENIED).split():
        rules.refuse(name)
    for number in _NEWER_THAN_THESE_RULES:
        rules.hide(number)
    rules.refuse("sendto", seccomp.Arg(4, seccomp.NE, 0))
    rules.refuse("prlimit64", seccomp.Arg(0, seccomp.NE, 0))

    # Early Landlock takes O_RDONLY | O_TRUNC for reading. No version checks the mode that neither reads nor writes.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.refuse(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY | os.O_TRUNC))
        rules.refuse(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, os.O_ACCMODE))
    rules.hide("openat2")  # A filter cannot read its flags.

    # The kernel signals whichever process is named as a descriptor's owner. It reads 32 bits of the command.
    for name in ("fcntl", "fcntl64"):
        for command in (fcntl.F_SETOWN, _F_SETOWN_EX):
            rules.refuse(name, seccomp.Arg(1, seccomp.MASKED_EQ, 0xFFFF_FFFF, command))
    for request in _DENIED_IOCTLS.values():
        rules.refuse("ioctl", seccomp.Arg(1, seccomp.MASKED_EQ, 0xFFFF, request))
    return rules.compiled()


def _alone(seccomp: Any) -> bytes:
    rules = _Rules(seccomp)
    rules.refuse("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, 0))
    rules.refuse("fork")
    rules.refuse("vfork")
    rules.hide("clone3")  # A filter cannot read its flags. The C library falls back to clone.
    for name in ("tgkill", "rt_tgsigqueueinfo"):  # abort() and the JVM need them for the process's own threads.
        rules.refuse(name, seccomp.Arg(0, seccomp.NE, _PID_PLACEHOLDER))
    return rules.compiled()


def _only_siblings(seccomp: Any) -> bytes:
    rules = _Rules(seccomp)
    for bit in (1 << place for place in range(32) if 1 << place != _CLONE_THREAD):  # Any flag may be the wrong one.
        rules.refuse("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD | bit, bit & ~AS_A_SIBLING))
    for name in ("fork", "vfork", "rt_tgsigqueueinfo"):
        rules.refuse(name)
    rules.hide("clone3")
    return rules.compiled()


def _without_signals(seccomp: Any) -> bytes:
    rules = _Rules(seccomp)
    rules.refuse("tgkill")
    rules.refuse("rt_tgsigqueueinfo")
    return rules.compiled()


def pausing_filter(calls: Mapping[str, int | None]) -> bytes:
    """Under it, each of these calls waits for a listener's answer: with that first argument, or with None, any."""
    import pyseccomp

    rules = _Rules(pyseccomp)
    for name, descriptor in calls.items():
        conditions = [] if descriptor is None else [pyseccomp.Arg(0, pyseccomp.MASKED_EQ, 0xFFFF_FFFF, descriptor)]
        rules.pause(name, *conditions)
    return rules.compiled()


def call_number(name: str) -> int:
    import pyseccomp

    number: int = pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name)
    return _RECENT[name] if number == _UNKNOWN_NAME else number


class _Rules:
    """A filter that allows whatever it is not told about."""

    def __init__(self, seccomp: Any) -> None:
        self._seccomp = seccomp
        self._filter = seccomp.SyscallFilter(seccomp.ALLOW)

    def refuse(self, name: str, *conditions: Any) -> None:
        self._filter.add_rule(self._seccomp.ERRNO(errno.EPERM), call_number(name), *conditions)

    def hide(self, call: str | int) -> None:
        """Answer as a kernel without the call would, which libraries know how to cope with."""
        number = call_number(call) if isinstance(call, str) else call
        self._filter.add_rule(self._seccomp.ERRNO(errno.ENOSYS), number)

    def pause(self, name: str, *conditions: Any) -> None:
        self._filter.add_rule(_TELL_THE_LISTENER, call_number(name), *conditions)

    def compiled(self) -> bytes:
        # A pipe holds a filter with room to spare, and conda's Python has no os.memfd_create.
        reading, writing = os.pipe()
        with open(reading, "rb") as code:
            with open(writing, "wb") as pipe:
                self._filter.export_bpf(pipe)
            return code.read()
