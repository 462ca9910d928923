"""Standard input and output, as student code sees them."""

import io
import sys
from collections.abc import Callable
from typing import Any

from grader.worker.python.accidents import Accident


class Output(io.RawIOBase):
    """Counts what is printed, and keeps it only while a check is listening."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.size = 0
        self.kept: bytearray | None = None
        self.on_line: Callable[[], None] | None = None

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Several streams share this one, and any of them may be dropped."""

    def write(self, data: Any) -> int:
        self.size += len(data)
        if self.size > self.limit:
            raise Accident("endless-output")
        if self.kept is not None:
            self.kept += data
            if self.on_line and self.kept.endswith(b"\n"):
                self.on_line()
        return len(data)

    def take(self) -> str:
        """What was kept since the last time."""
        if not self.kept:
            return ""
        text, self.kept = self.kept.decode(errors="replace"), bytearray()
        return text


class Input(io.RawIOBase):
    """Hands over one line at a time, and only when it is asked for."""

    def __init__(self, next_line: Callable[[], str | None]) -> None:
        self._next_line = next_line
        self._pending = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._pending:
            line = self._next_line()
            self._pending = b"" if line is None else line.encode() + b"\n"
        size = min(len(buffer), len(self._pending))
        buffer[:size], self._pending = self._pending[:size], self._pending[size:]
        return size


def nobody_types() -> str:
    raise Accident("waits-for-input")


def install(output: Output, next_line: Callable[[], str | None]) -> None:
    def text_stream() -> Any:
        raw: Any = output
        return io.TextIOWrapper(raw, "utf-8", "backslashreplace", newline="\n", write_through=True)

    streams = {"stdin": io.TextIOWrapper(io.BufferedReader(Input(next_line)), "utf-8")}
    for name, stream in (streams | {"stdout": text_stream(), "stderr": text_stream()}).items():
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
