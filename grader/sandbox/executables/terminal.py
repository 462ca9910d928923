"""The standard streams of one run of an executable.

Input and output are pseudo-terminals, because C's library holds back what is printed to a pipe, prompts included. On a
terminal it writes each line at once, and the start of a line before it reads. Where there are none, pipes must do.
"""

import os
import select
import sys
from contextlib import suppress

if sys.platform != "win32":
    import termios  # Now: a worker that has become another user may not be able to read the library.

_END_OF_FILE = b"\xfe"
"""The key that ends the input. No text in UTF-8 has this byte."""
_MOST_TYPED = 1000
"""At once. A terminal holds only a line of limited length."""


class Terminal:
    """Both ends of each stream stay open here until `close`, so that nothing is lost when the program ends."""

    def __init__(self) -> None:
        self._open: list[int] = []
        self._keyboard, self.stdin = self._pair(is_input=True)
        self.printed, self.stdout = self._pair(is_input=False)
        self.complained, self.stderr = self._kept(*os.pipe())
        self._untyped = b""

    @property
    def needs_a_line(self) -> bool:
        """Whether the program has taken all that was typed, and could take more."""
        return self._keyboard in self._open and not self._untyped and not self._has_unread_input()

    @property
    def has_output(self) -> bool:
        return _is_readable(self.printed) or _is_readable(self.complained)

    def type(self, line: str | None) -> None:
        """None is the end of input. A program can read on past that on a terminal, but not in a pipe."""
        if line is not None:
            self._untyped = line.encode() + b"\n"
        elif os.isatty(self.stdin):
            os.write(self._keyboard, _END_OF_FILE)
        else:
            self._open.remove(self._keyboard)
            os.close(self._keyboard)

    def go_on_typing(self) -> None:
        """Give the program the next piece of the line, if it has taken the last."""
        if self._untyped and not self._has_unread_input():
            piece, self._untyped = self._untyped[:_MOST_TYPED], self._untyped[_MOST_TYPED:]
            # In the middle of a line, this key only hands over what has been typed.
            is_cut = os.isatty(self.stdin) and not piece.endswith(b"\n")
            os.write(self._keyboard, piece + _END_OF_FILE if is_cut else piece)

    def read(self, stream: int, most: int) -> bytes:
        """What has arrived on `printed` or `complained`, without waiting. It stops soon after `most` bytes."""
        data = bytearray()
        while len(data) <= most and _is_readable(stream):
            data += os.read(stream, 1 << 16)
        return bytes(data)

    def reset(self) -> None:
        """For another run, which must find nothing that the last one left."""
        self._untyped = b""
        termios.tcflush(self.stdin, termios.TCIFLUSH)
        for stream in (self.stdin, self.stdout):
            _make_plain(stream)
        for stream in (self.stdin, self.stdout, self.stderr):
            os.set_blocking(stream, True)

    def close(self) -> None:
        while self._open:
            os.close(self._open.pop())

    def _has_unread_input(self) -> bool:
        # On Windows, a look into a pipe would wait behind the program's own read.
        return sys.platform != "win32" and _is_readable(self.stdin)

    def _pair(self, is_input: bool) -> tuple[int, int]:
        """Our end, and the program's."""
        if hasattr(os, "openpty"):
            with suppress(OSError):
                ours, theirs = self._kept(*os.openpty())
                _make_plain(theirs)
                return ours, theirs
        reading, writing = self._kept(*os.pipe())
        return (writing, reading) if is_input else (reading, writing)

    def _kept(self, first: int, second: int) -> tuple[int, int]:
        self._open += [first, second]
        return first, second


def _make_plain(terminal: int) -> None:
    """Lines go through as they are: no echo, no editing, no translation, and no key but the one that ends the input."""
    _, _, control, _, *speeds, keys = termios.tcgetattr(terminal)
    keys = [bytes([os.fpathconf(terminal, "PC_VDISABLE")])] * len(keys)
    keys[termios.VEOF] = _END_OF_FILE
    termios.tcsetattr(terminal, termios.TCSANOW, [0, 0, control, termios.ICANON, *speeds, keys])


def _is_readable(stream: int) -> bool:
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        return _winapi.PeekNamedPipe(msvcrt.get_osfhandle(stream))[0] > 0
    return bool(select.select([stream], [], [], 0)[0])
