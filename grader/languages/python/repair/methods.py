"""Repair a Python file: drop its junk, mend its slips, and set aside the methods that still do not compile."""

import re
from collections import Counter

from grader.languages import repairs
from grader.languages.python.repair.junk import without_junk
from grader.languages.python.repair.patterns import CLASS, MethodSpan, body_stop, mask, pieces
from grader.languages.python.repair.slips import PythonSlips
from grader.languages.python.syntax import first_error
from grader.languages.repairs import CompileError
from grader.languages.slips import SlipMender
from grader.model.result import Repair
from grader.model.submission import SourceFile
from grader.model.text import margin_of, margin_width

_CONTINUES = re.compile(r"(else|elif|except|finally)\b|[)\]}]")
_JAVA_COMMENT = re.compile(r"^[ \t]*(//.*(\n[ \t]*//.*)*|/\*(?s:.*?)\*/[ \t]*)$", re.MULTILINE)


def repaired(file: SourceFile, text: str) -> tuple[str, list[Repair]]:
    """The text with the same line numbers, and what was done. Damage that is not confined to methods remains."""
    mender = _Mender(file, text)
    return mender.mend(), sorted(mender.all_repairs, key=lambda repair: repair.line)


class _Mender:
    def __init__(self, file: SourceFile, text: str) -> None:
        self._file = file
        self.repairs: list[Repair] = []
        self._slips = SlipMender(file, PythonSlips(bool(file.cells)))
        self._read(text)

    def _read(self, text: str) -> None:
        self._lines = text.split("\n")
        self._masked = mask(text).split("\n")
        self._pieces = pieces(self._masked)

    @property
    def all_repairs(self) -> list[Repair]:
        return self.repairs + self._slips.repairs

    def mend(self) -> str:
        self._drop_java_comments()
        text, dropped = without_junk(self._file, "\n".join(self._lines))
        self.repairs += dropped
        if (whole := self._slips.mended(text)) is not None:
            return whole
        self._read(text)
        for piece, following in zip(self._pieces, [*self._pieces[1:], None], strict=False):
            interior = (
                piece.class_line is not None and following is not None and following.class_line == piece.class_line
            )
            stop = piece.stop if interior else self._start_of_outer_code(piece)
            if (error := self._error_in(piece, stop)) and not self._mend_slips(piece, stop):
                self._set_aside(piece, stop, error)
            if following is None or following.class_line is None:
                self._drop_broken_demo(stop, piece.stop)
        text = "\n".join(self._lines)
        return self._slips.mended(text) or text  # Slips outside methods can be judged only once those compile.

    def _mend_slips(self, piece: MethodSpan, stop: int) -> bool:
        """Of one method alone, on its own line numbers."""
        above = [""] * piece.start
        if piece.class_line is not None:
            above[piece.class_line] = "class _:"
        mended = self._slips.mended("\n".join(above + self._lines[piece.start : stop]))
        if mended is not None:
            self._lines[piece.start : stop] = mended.split("\n")[piece.start :]
        return mended is not None

    def _drop_java_comments(self) -> None:
        """Those between methods, which would otherwise cost the method above them."""
        inside = {n for piece in self._pieces for n in range(piece.start, body_stop(piece, self._masked))}
        masked = "\n".join(self._masked)
        for found in _JAVA_COMMENT.finditer(masked):
            first, last = (masked.count("\n", 0, offset) for offset in found.span())
            in_brackets = masked.count("(", 0, found.start()) > masked.count(")", 0, found.start())
            if first not in inside and not in_brackets:  # There, // may begin a line as a division.
                self.repairs.append(repairs.foreign_comment(self._file, range(first + 1, last + 2), "#"))
                self._lines[first : last + 1] = self._masked[first : last + 1] = [""] * (last + 1 - first)

    def _margin(self, piece: MethodSpan) -> str:
        """The indentation that most methods of the class have."""
        if piece.class_line is None:
            return ""
        siblings = [self._lines[other.start] for other in self._pieces if other.class_line == piece.class_line]
        return Counter(map(margin_of, siblings)).most_common(1)[0][0]

    def _error_in(self, piece: MethodSpan, stop: int, start: int | None = None) -> CompileError | None:
        start = piece.start if start is None else start
        context = [] if piece.class_line is None else ["class _:", self._margin(piece) + "pass"]
        if context and start == piece.start and piece.indent == 0:
            return CompileError(start + 1, "IndentationError: this method is not indented inside its class")
        return first_error("\n".join(context + self._lines[start:stop]) + "\n", start - len(context))

    def _start_of_outer_code(self, piece: MethodSpan) -> int:
        """Where top-level code begins after the last method. A line that merely lost its indentation is not it."""
        for number in range(body_stop(piece, self._masked), piece.stop):
            line = self._masked[number]
            if line.strip() and margin_width(line) == 0 and not _CONTINUES.match(line):
                rest = "\n".join(self._masked[number : piece.stop])
                if not re.search(r"\b(self|return)\b", rest):
                    return number
        return piece.stop

    def _set_aside(self, piece: MethodSpan, stop: int, error: CompileError) -> None:
        end = body_stop(piece, self._masked)
        rest = "\n".join(self._masked[end:stop])
        if (
            self._error_in(piece, stop, start=end)
            or re.search(r"\bself\b", rest)
            or (rest.strip() and error.line > end)
        ):
            end = stop  # What follows is the rest of the method, not a constant of the class.
        while end > piece.start + 1 and not self._lines[end - 1].strip():
            end -= 1
        name = piece.name if piece.name.isidentifier() else "_unnamed"
        stub = f"{self._margin(piece)}def {name}(*args, **kwargs): raise __set_aside__({name!r})"
        if first_error(stub.strip()):
            stub = ""
        self.repairs.append(repairs.set_aside(self._file, error, piece.name, range(piece.start + 1, end + 1), "#"))
        self._lines[piece.start : end] = [stub] + [""] * (end - piece.start - 1)

    def _drop_broken_demo(self, start: int, stop: int) -> None:
        """Code after the last class is a demo or a main program, and no method can depend on it."""
        classes = [number for number, line in enumerate(self._masked) if CLASS.match(line)]
        is_last = stop == len(self._lines) or (classes and classes[-1] < start)
        if not is_last or not (error := first_error("\n".join(self._lines[start:stop]) + "\n", start)):
            return
        starts = [n for n in range(start, min(error.line, stop)) if self._masked[n][:1].strip()]
        first = next((n for n in reversed(starts) if not first_error("\n".join(self._lines[start:n]) + "\n")), start)
        while stop > first + 1 and not self._lines[stop - 1].strip():
            stop -= 1
        action = "Set aside code after the definitions, which does not compile."
        self.repairs.append(repairs.repair(self._file, error, action, range(first + 1, stop + 1), "# set aside"))
        self._lines[first:stop] = ["if __name__ == '__main__': raise __set_aside__('main')"] + [""] * (stop - first - 1)
