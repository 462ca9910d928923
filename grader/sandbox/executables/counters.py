"""The ticks of an executable. It keeps them in a file that it maps, so they outlast a crash and cost no message.

The program finds the descriptor in PROPGRADE_COUNTERS. The file is an array of 64-bit integers: a `Header`, then the
last lines that ran, how often each line ran, and the comparisons. A line is an index into `Executable.lines`.
The program could write anything there, so nothing that is read from it is more than a hint.
"""

import math
import os
import struct
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.sandbox.protocol.messages import MAX_VISITS, Compared, Frame, Route, Visit

MOST_LINES, MOST_COMPARISONS = 4096, 1024


class Header(NamedTuple):
    """What the supervisor sets before a run. The program changes `left`, and the last two."""

    left: int
    """Of its budget. Below 0, the program ends itself."""
    choice: int = 0
    floats: int = 0
    chance: int = 0
    clock: int = 0
    """These three are as in `Twin`."""
    leaned: int = 0
    visits: int = 0


_HEADER = struct.Struct(f"={len(Header._fields)}q")
_VISITS, _TIMES = struct.Struct(f"={MAX_VISITS}q"), struct.Struct(f"={MOST_LINES}q")
_COMPARISON = struct.Struct("=5qd")
"""Its site, or 0 for none; its line; and then as in `Compared`."""
_TIMES_AT = _HEADER.size + _VISITS.size
_COMPARISONS_AT = _TIMES_AT + _TIMES.size
_SIZE = _COMPARISONS_AT + MOST_COMPARISONS * _COMPARISON.size


class Counters:
    """The supervisor's end. One file serves every run."""

    def __init__(self, folder: Path) -> None:
        self.descriptor, name = tempfile.mkstemp(dir=folder)
        os.unlink(name)
        os.pwrite(self.descriptor, bytes(_SIZE), 0)

    def begin(self, header: Header, notes_lines: bool) -> None:
        os.pwrite(self.descriptor, _HEADER.pack(*header).ljust(_SIZE if notes_lines else 0, b"\0"), 0)

    @property
    def header(self) -> Header:
        return Header(*_HEADER.unpack(self._read(0, _HEADER.size)))

    def refill(self, left: int) -> None:
        os.pwrite(self.descriptor, struct.pack("=q", left), 0)

    def visits(self, lines: Sequence[Frame]) -> list[Visit]:
        ring, count = _VISITS.unpack(self._read(_HEADER.size, _VISITS.size)), self.header.visits
        indexes = (ring[at % MAX_VISITS] for at in range(max(count - MAX_VISITS, 0), count))
        visited = (lines[index] for index in indexes if 0 <= index < len(lines))
        return [Visit(each.file, each.line, each.function, "main", 0, "") for each in visited]

    def route(self, lines: Sequence[Frame]) -> Route:
        times = _TIMES.unpack(self._read(_TIMES_AT, _TIMES.size))
        rows = _COMPARISON.iter_unpack(self._read(_COMPARISONS_AT, _SIZE - _COMPARISONS_AT))
        return Route(
            [(each.file, each.line, count) for each, count in zip(lines, times, strict=False) if count],
            [
                Compared(lines[index].file, lines[index].line, site, below, equal, above, gap)
                for site, index, below, equal, above, gap in rows
                if site and 0 <= index < len(lines) and math.isfinite(gap)
            ],
        )

    def _read(self, start: int, size: int) -> bytes:
        return os.pread(self.descriptor, size, start).ljust(size, b"\0")
