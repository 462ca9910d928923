"""Find the machine's compiler, learn what it can do, and run it confined."""

import os
import re
import shutil
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.model.cache import building, read_cached, write_cached
from grader.model.errors import GraderError
from grader.model.storage import digest
from grader.sandbox.launcher import Launcher
from grader.sandbox.tool_worker import ToolResult
from grader.sandbox.tools import find_tool, run_tool

COMPILERS = {"c": ("gcc", "clang"), "cpp": ("g++", "clang++")}
INSTALL = "Debian and Ubuntu: sudo apt install g++; Fedora: sudo dnf install gcc-c++ libasan libubsan"
OUTPUT = "program.exe"
"""Windows would add the ending anyway."""
_SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-omit-frame-pointer"]
_WISHES = {
    "sanitizers": _SANITIZERS,
    "pattern": ["-ftrivial-auto-var-init=pattern"],
    "ticks": ["-fsanitize-coverage=trace-pc"],
    "ticks everywhere": ["-fsanitize-coverage=trace-pc,no-prune"],  # Or clang leaves them out of some endless loops.
    "gold": ["-fuse-ld=gold"],  # It halves the time of a small build.
    "leaks": [*_SANITIZERS, "-Wl,--wrap=exit"],
}
_TRIAL = b"int main(void) { return 0; }\n"
_OWN_SOURCES = ("counters.h", "runtime.c", "watching.c")


class Abilities(Struct):
    """What one compiler was seen to do."""

    version: str
    granted: list[str]
    """Of `_WISHES`."""
    objects: dict[str, bytes]
    """Our own sources, compiled."""


class Toolchain:
    """The compiler of one of the two languages."""

    def __init__(self, language: str, launcher: Launcher) -> None:
        self._launcher, self._kind = launcher, "c++" if language == "cpp" else "c"
        advice = f"Install one ({INSTALL}; macOS: xcode-select --install; Windows: use WSL 2)."
        self.path = find_tool(COMPILERS[language], advice)
        self.line_reader = shutil.which("addr2line") or shutil.which("llvm-addr2line")
        # A solution is built for each of its uses.
        self._run_once = lru_cache(maxsize=8)(lambda words, files: self._run(words, dict(files), [OUTPUT]))
        self.places = lru_cache(maxsize=256)(self._places)

    @cached_property
    def abilities(self) -> Abilities:
        sources = {name: Path(__file__).with_name(name).read_bytes() for name in _OWN_SOURCES}
        key = digest([self.path, str(os.stat(self.path).st_mtime_ns), repr(_WISHES), *sources.values()])
        with building():
            if saved := read_cached(key):
                return msgspec.msgpack.decode(saved, type=Abilities)
            found = self._tried(sources)
            if "sanitizers" in found.granted:  # Otherwise they may have been installed by the next time.
                write_cached(key, msgspec.msgpack.encode(found))
        return found

    def can(self, wish: str) -> bool:
        return wish in self.abilities.granted

    def check(self, files: Mapping[str, str], units: Sequence[str], flags: Sequence[str]) -> ToolResult:
        """Only look for errors."""
        return self._run([*flags, "-fsyntax-only", "-x", self._kind, *units], _encoded(files), [])

    def link(
        self, files: Mapping[str, str], units: Sequence[str], flags: Sequence[str], is_watched: bool = False
    ) -> ToolResult:
        """Build `OUTPUT` from the `units`, which are among the files."""
        wished = dict.fromkeys(flag for wish in self.abilities.granted for flag in _WISHES[wish])
        objects = {name: code for name, code in self.abilities.objects.items() if is_watched or name == "runtime.o"}
        comparisons = ["-fsanitize-coverage=trace-cmp"] if is_watched and self.can("ticks") else []
        words = [*wished, *comparisons, *objects, "-x", self._kind, *units, *flags, "-lm", "-o", OUTPUT]
        done: ToolResult = self._run_once(tuple(words), tuple((_encoded(files) | objects).items()))
        return done

    def _places(self, program: bytes, offsets: tuple[str, ...]) -> list[str]:
        """For each address in the program, its file and line. A confined program cannot start a tool to find them."""
        if not (self.line_reader and offsets):
            return []
        command = [self.line_reader, "-e", OUTPUT, *offsets]
        return run_tool(self._launcher, command, {OUTPUT: program}).output.splitlines()

    def _tried(self, sources: dict[str, bytes]) -> Abilities:
        version = self._run(["--version"], {}, []).output.partition("\n")[0].strip()
        granted = []
        for wish, flags in _WISHES.items():
            words = [*flags, *(["-c"] if "ticks" in wish else []), "-x", self._kind, "trial.c", "-o", OUTPUT]
            if self._run(words, {"trial.c": _TRIAL}, []).status == 0 and (wish != "leaks" or sys.platform == "linux"):
                granted.append(wish)
        flags = ["-O1", "-w", "-fPIC", "-fno-builtin", "-U_FORTIFY_SOURCE", *["-DFINDS_LEAKS"] * ("leaks" in granted)]
        names = ["runtime.o", "watching.o"]
        done = self._run([*flags, "-c", "-x", self._kind, "runtime.c", "watching.c"], sources, names)
        if done.status != 0:
            reason = re.search(r".*error.*", done.output)
            raise GraderError(f"{self.path} does not work. {reason[0] if reason else ''} Install it again ({INSTALL}).")
        return Abilities(version, granted, done.files)

    def _run(self, words: Sequence[str], files: Mapping[str, bytes], wanted: Sequence[str]) -> ToolResult:
        return run_tool(self._launcher, [self.path, *words], files, wanted)


def _encoded(files: Mapping[str, str]) -> dict[str, bytes]:
    return {name: (text + "\n").encode(errors="replace") for name, text in files.items()}
