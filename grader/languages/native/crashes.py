"""Read what a sanitizer or the library wrote as a program died, and find its lines. `causes.py` has the words."""

import re
from collections.abc import Callable

from grader.languages.base import CrashReport, Outline
from grader.languages.native.builder import GRADED, Builder
from grader.languages.native.causes import Scene, cause_of
from grader.languages.native.outline import NOT_WRITTEN
from grader.languages.native.sources import PLACE
from grader.model.errors import GraderError
from grader.model.result import Location, Note
from grader.model.submission import SourceFile
from grader.sandbox.executables.settings import Executable
from grader.sandbox.protocol.messages import Accident, Frame, Raised

STUB = "NotWritten"
MOST_FRAMES = 8
_START = re.compile(
    r"AddressSanitizer:DEADLYSIGNAL|={60,}\n==\d+==|==(\d+|propgrade)==|terminate called |\S+:\d+(:\d+)?: runtime error"
    r"|(\S+: )?\S+:\d+: .*Assertion .* failed|Assertion failed: |/\S+:\d+:\s+In function:"
)
_CANNOT_START = re.compile(
    r"Shadow memory range interleaves|ReserveShadowMemoryRange failed|ASan runtime does not come"
)
_STACK = re.compile(r"(?m)(?:^ +#\d+ .*\n)+")
_OFFSET = re.compile(rf"{re.escape(GRADED)}\+(0x[0-9a-f]+)\)")
_THROWN = re.compile(r"terminate called after throwing an instance of '(.*)'(?:\n +what\(\): +(.*))?")


def read_crash(
    stderr: str, builder: Builder, executable: Executable, outline: Callable[[SourceFile], Outline]
) -> CrashReport | None:
    if not (found := _START.search(stderr)):
        return None
    start, report = found.start(), stderr[found.start() :]
    if _CANNOT_START.search(report):
        raise GraderError("AddressSanitizer cannot start on this machine. Lift any limit that ulimit -v shows.")
    stacks = [_places(each, builder, executable) for each in _STACK.findall(report)[:2]]
    # An assertion and the undefined-behaviour sanitizer name their own line.
    named = builder.sources.place_in(report.partition("\n")[0])
    places = stacks[0] if stacks else []
    places = [named, *places[1:]] if named else places
    frames = [Frame(file.path, line, _function_at(outline(file), line)) for file, line in dict.fromkeys(places)]
    frames = frames[:MOST_FRAMES]
    if report.startswith("==propgrade==leak"):
        return CrashReport(_leak(frames, builder), start)
    if NOT_WRITTEN in report:
        return CrashReport(Raised([STUB], "", frames), start)
    if "stack-overflow" in report and (len(places) > len(set(places)) or not places):
        # Which line ran out of stack is chance. Those that repeat are the recursion.
        repeated = {(file.path, line) for file, line in places if places.count((file, line)) > 1}
        frames = [each for each in frames if (each.file, each.line) in repeated]
        return CrashReport(Accident("endless-recursion", "", frames), start)
    if (thrown := _THROWN.search(report)) and "_M_range_check" not in report and "::at: " not in report:
        return CrashReport(Raised([thrown[1].replace("__cxx11::", "")], thrown[2] or "", frames), start)
    mistake, words = cause_of(Scene(report, places, stacks[1] if stacks[1:] else [], builder))
    return CrashReport(Accident("crash", words, frames), start, mistake)


def _places(stack: str, builder: Builder, executable: Executable) -> list[tuple[SourceFile, int]]:
    """The student's own lines among these frames, the innermost first."""
    lines = stack.split("\n")
    if GRADED in executable.files and not PLACE.search(stack):
        lines = builder.tools.places(executable.files[GRADED], tuple(_OFFSET.findall(stack)[: 4 * MOST_FRAMES]))
    return list(filter(None, map(builder.sources.place_in, lines)))


def _function_at(outline: Outline, line: int) -> str:
    return next((each.name for each in outline.methods if each.first_line <= line <= each.last_line), "")


def _leak(frames: list[Frame], builder: Builder) -> Accident | Note:
    if builder.options["count_leaks"]:
        return Accident("memory-leak", "all the memory that it asked for", frames)
    where = (
        f"{Location(frames[0].file, frames[0].line)}: the memory that is asked for here" if frames else "Some memory"
    )
    return Note("memory-leak", f"{where} is not always freed. That costs nothing in this assignment.")
