"""What the languages share about text that strays into a source file and is plainly not code."""

import re
from collections.abc import Iterable
from itertools import groupby

from grader.languages import repairs
from grader.languages.repairs import CompileError
from grader.model.result import Repair
from grader.model.submission import SourceFile

_ODD_SPACES = "\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_NO_WIDTH = "\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
INVISIBLE = re.compile(f"[{_ODD_SPACES}{_NO_WIDTH}]")
"""What comes along, unseen, with code that is copied from a web page or a word processor."""
MARKUP = re.compile(r"\s*(```|~~~|[!%]+[a-z]|\$ |>>> |In \[[\d ]*\]:|pip3? install |([-=*_])\2{2,}\s*$)")
"""The start of a Markdown fence or rule, or of a command for a shell or a notebook."""


def made_visible(line: str, masked: str) -> str:
    """The line with plain spaces for odd ones, and without what has no width. Strings and comments stay as they are."""

    def plain(found: re.Match[str]) -> str:
        if masked[found.start()] != found[0]:
            return found[0]
        return " " if found[0].isspace() and found[0] > "\x7f" else ""

    return INVISIBLE.sub(plain, line)


def invisible_repair(file: SourceFile, number: int, masked: str, new: str) -> Repair:
    """`number` counts from 0, and `masked` is that line, with an invisible character in its code."""
    character = INVISIBLE.findall(masked)[0]
    error = CompileError(number + 1, f"this line holds an invisible character (U+{ord(character):04X})")
    return repairs.repair(file, error, "Left out invisible characters.", range(number + 1, number + 2), new.rstrip())


def dropped_lines(file: SourceFile, numbers: Iterable[int]) -> list[Repair]:
    done = []
    for lines in runs(numbers):
        error = CompileError(lines.start, "this is neither code nor a comment")
        done.append(repairs.repair(file, error, "Left out text that is not code.", lines, ""))
    return done


def runs(numbers: Iterable[int]) -> list[range]:
    """Lines that are counted from 0, as ranges of neighbours that are counted from 1."""
    groups = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    neighbours = [[number for _, number in group] for _, group in groups]
    return [range(run[0] + 1, run[-1] + 2) for run in neighbours]
