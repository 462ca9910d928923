"""The judge's side: how to start a supervisor, and what to tell it."""

import os
from collections.abc import Mapping

from grader.model.spec import Limits
from grader.sandbox.executables.settings import Executable, SupervisorSettings
from grader.sandbox.launcher import DEVICES, SYSTEM_LIBRARIES, Launch, python_command, python_library
from grader.sandbox.tools import FILE_MB

_WORKER = "grader.sandbox.executables.supervisor"
_LINUX_ONLY = "grader.sandbox.executables.listening"


def supervisor_for(executables: Mapping[str, Executable], limits: Limits) -> tuple[Launch, SupervisorSettings]:
    """How to start the worker for these programs, which are by their names, and what to send it in `Load`."""
    overhead = max((each.overhead for each in executables.values()), default=1)
    memory, file_size = int(limits.memory_mb * overhead) << 20, limits.file_mb << 20
    readable = [path for each in executables.values() for path in each.readable]
    readable += [each.command[0] for each in executables.values() if os.path.isabs(each.command[0])]
    launch = Launch(
        command=python_command(f"from {_WORKER} import serve_once; serve_once()"),
        readable=[*readable, *python_library()],
        address_space=None,
        file_size=max(file_size, FILE_MB << 20),  # It must be able to write out whatever a tool has built.
        modules=[_WORKER, _LINUX_ONLY],
        supervised_memory=memory,
    )
    return launch, SupervisorSettings(dict(executables), [*readable, *SYSTEM_LIBRARIES, *DEVICES], memory, file_size)
