"""A warm process that forks, confines and reaps workers on Linux. It never sees student code.

It is started by exec with an empty environment. When the judge goes away, however abruptly, the socket closes and
everything that was started here is killed.
"""

import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from contextlib import suppress
from typing import Any, NoReturn

from grader.sandbox.confine import Confinement, adopt_orphans, die_with_parent


def serve(
    descriptor: int,
    work_folder: str,
    standard_path: list[str],
    warm_modules: list[str],
    readable: list[str],
    secrets: list[str],
) -> None:
    """The last three are what the first worker is likely to need. They grant nothing."""
    control = socket.socket(fileno=descriptor)
    adopt_orphans()
    for name in warm_modules:  # The judge is still loading, so this costs it no time.
        importlib.import_module(name)
    Confinement(readable, [], secrets)
    running: set[int] = set()
    try:
        while True:
            message, streams, _, _ = socket.recv_fds(control, 1 << 18, 3)
            if not message:
                break
            request = json.loads(message)
            if "stop" in request:
                running.discard(request["stop"])
                _kill(request["stop"])
                continue
            _reap(running)
            pid = _start(request, streams, standard_path)
            running.add(pid)
            control.send(b"%d" % pid)
    except ConnectionError:
        pass
    finally:
        for pid in running:
            _kill(pid)
        with suppress(ChildProcessError):
            while True:
                os.wait()
        shutil.rmtree(work_folder, ignore_errors=True)
    os._exit(0)


def _kill(group: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)


def _reap(running: set[int]) -> None:
    """Collect the dead, but not one that the judge still holds: its number must not be given out again yet."""
    with suppress(ChildProcessError):
        while (dead := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)) and dead.si_pid not in running:
            os.waitpid(dead.si_pid, 0)


def _start(request: dict[str, Any], streams: list[int], standard_path: list[str]) -> int:
    for name in request["modules"]:
        importlib.import_module(name)
    confinement = Confinement(request["readable"], request["listable"], request["secrets"])
    gc.freeze()  # A collection in the child would otherwise touch, and so copy, every page.
    pid = os.fork()
    if pid == 0:
        _become_worker(request, streams, confinement, standard_path)
    with suppress(OSError):  # Both sides set the group, because either may run first.
        os.setpgid(pid, pid)
    for stream in streams:
        os.close(stream)
    return pid


def _become_worker(
    request: dict[str, Any], streams: list[int], confinement: Confinement, standard_path: list[str]
) -> NoReturn:
    try:
        os.setpgid(0, 0)
        die_with_parent()
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        # Conda's Python closes a range one number at a time, so the range must be no longer than it has to be.
        os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)
        os.chdir(request["folder"])
        protections = confinement.apply(
            request["folder"], request["address_space"], request["file_size"], request["user"], request["code_folder"]
        )
        os.write(1, json.dumps(protections).encode() + b"\n")
        if not request["modules"]:
            confinement.forbid_processes()
            os.execve(request["command"][0], request["command"], request["environment"])
        sys.path[:] = standard_path
        sys.modules[request["modules"][0]].serve_by_forking(confinement.forbid_processes)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
