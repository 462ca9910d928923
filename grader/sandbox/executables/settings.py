"""The data that the judge and a supervisor share."""

from msgspec import Struct

from grader.sandbox.protocol.messages import Frame


class Executable(Struct, frozen=True):
    """One program, built and ready to run."""

    command: list[str]
    """Such as `["./mean"]`, or an interpreter's full path and a script. A word that names one of `files` means that."""
    files: dict[str, bytes]
    """Its code, which it can read but not change, and which is not in its working folder."""
    environment: dict[str, str] = {}
    readable: list[str] = []
    """What it needs besides the system's libraries and the file that `command` starts with."""
    is_sanitized: bool = False
    """It runs under a tool such as AddressSanitizer, which reserves terabytes of addresses and reads /proc/self."""
    overhead: float = 1
    """How many times the assignment's time and memory it may use, to make up for such a tool."""
    counts_in_a_tick: int = 0
    """If it counts its work in the way of `counters.py`: how many of those counts make a tick."""
    lines: list[Frame] = []
    """If it also notes the lines that it runs: the one for each number."""
    choice: int = 0
    """For its counters, if it holds many versions of its code: the one to run."""
    makes_copies: bool = False
    """It can start once, and then make a copy of itself for each run. `listening.py` says how."""
    name: str = ""
    """What it is told that it is called, and what a student types to start it, if not as in `command`."""


class SupervisorSettings(Struct):
    executables: dict[str, Executable]
    """By the name of each program."""
    readable: list[str]
    memory: int
    file_size: int
    """These three are for the programs."""
    twins: dict[str, Executable] = {}
    """For `Twin.unset`: builds in which a variable that was never set holds another value."""
