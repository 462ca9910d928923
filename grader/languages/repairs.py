"""Describe a repair to a file that does not compile."""

from msgspec import Struct

from grader.model.mistakes import COMMON
from grader.model.result import Location, Repair
from grader.model.submission import SourceFile
from grader.model.text import margin_of


class CompileError(Struct, frozen=True):
    line: int
    message: str
    mistake: str = "does-not-compile"


def repair(file: SourceFile, error: CompileError, action: str, lines: range, added: str, method: str = "") -> Repair:
    """`lines` (counted from 1) were replaced by the text `added`, if any."""
    old = file.text.split("\n")
    removed = old[lines.start - 1 : lines.stop - 1]
    where = Location(file.path, error.line).among(file.cells)
    start = lines.start - error.line + where.line
    new = added.split("\n") if added else []
    header = f"@@ -{start},{len(removed)} +{start},{len(new)} @@"
    diff = [header, *("-" + line for line in removed), *("+" + line for line in new)]
    return Repair(
        file=file.path,
        line=where.line,
        cell=where.cell,
        error=error.message,
        action=action,
        diff="\n".join(diff),
        method=method or None,
        mistake=COMMON[error.mistake],
    )


def set_aside(
    file: SourceFile, error: CompileError, name: str, lines: range, comment: str, constructor: bool = False
) -> Repair:
    indent = margin_of(file.text.split("\n")[lines.start - 1])
    what = f"the constructor of {name}" if constructor else name
    action = f"Set aside {what}, which does not compile."
    return repair(file, error, action, lines, f"{indent}{comment} {name} was set aside", name)


def foreign_comment(file: SourceFile, lines: range, marker: str) -> Repair:
    error = CompileError(lines.start, f"in this language, a comment starts with {marker}")
    return repair(file, error, "Left out a comment that is written as in another language.", lines, "")


def beyond_repair(file: SourceFile, error: CompileError, allowed: bool, blocker: CompileError | None = None) -> Repair:
    """`error` is the compiler's first. `blocker` is what was left when the methods had been set aside."""
    which = "The error"
    if blocker and blocker.line != error.line:
        which = f"Another error (line {blocker.line}: {blocker.message})"
    action = (
        f"{which} is not confined to a method, so the file cannot be graded without guessing what was meant."
        if allowed
        else "Repair is turned off for this assignment, so the file cannot be graded."
    )
    lines = file.text.split("\n")
    quoted = lines[error.line - 1] if 0 < error.line <= len(lines) else ""
    mistake = COMMON[error.mistake]
    where = Location(file.path, error.line).among(file.cells)
    return Repair(
        file=file.path,
        line=where.line,
        cell=where.cell,
        error=error.message,
        action=action,
        diff=quoted,
        mistake=mistake,
    )
