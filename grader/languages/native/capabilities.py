"""What C and C++ add to their core."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.languages.base import Program
from grader.languages.capabilities.drafting import Drafting
from grader.languages.capabilities.edits import Patch, SmallEdits
from grader.languages.capabilities.fairness import FairInputs
from grader.languages.capabilities.mutants import Mutants
from grader.languages.capabilities.tracing import LineTracing
from grader.languages.edits import Edit, Grammar
from grader.languages.native.grammar import GRAMMARS
from grader.languages.native.outline import NOT_WRITTEN
from grader.languages.native.patches import Builders, patch, patches
from grader.model.submission import SourceFile
from grader.sandbox.executables.patches import as_patch
from grader.sandbox.executables.settings import Executable

_STUB = f"""\
#include <assert.h>
#include <%s>

int main(void) {{
    /* Write your program here, in place of the next line. */
    assert(!"{NOT_WRITTEN}");
    return 0;
}}
"""


def _builders(program: Program) -> Builders:
    return {name: build.builder for name, build in program.compiled_from.items()}


def _watched(program: Program, starts_at_zero: bool = False) -> dict[str, Executable]:
    builds = {name: builder.watched(starts_at_zero) for name, builder in _builders(program).items()}
    return {name: executable for name, executable in builds.items() if executable}


def _with_assertions(executables: dict[str, Executable]) -> dict[str, Executable]:
    return {
        name: replace(each, environment=each.environment | {"PROPGRADE_ASSERTIONS": "1"})
        for name, each in executables.items()
    }


class NativeLineTracing(LineTracing):
    def traceable(self, program: Program) -> dict[str, str] | None:
        return as_patch(_watched(program)) or None


class NativeSmallEdits(SmallEdits):
    def compiled_files(self, program: Program) -> list[SourceFile]:
        return list(dict.fromkeys(file for build in program.compiled_from.values() for file in build.files))

    def patch(self, program: Program, edits: Sequence[Edit], is_counted: bool) -> Patch | None:
        return patch(_builders(program), edits)

    def patches(
        self, program: Program, edits: Sequence[Edit], beside: Sequence[Edit], is_counted: bool
    ) -> Iterator[Patch | None]:
        return patches(_builders(program), edits, beside)


class NativeMutants(Mutants):
    def grammar(self) -> Grammar:
        return GRAMMARS[self.language.name]


class NativeFairInputs(FairInputs):
    def enforce_assertions(self, program: Program) -> None:
        """An `assert` always runs. This adds that a read must work, if the solution never asks whether it did."""
        program.settings.executables |= _with_assertions(_watched(program))

    def twin_of(self, program: Program) -> Program:
        program.settings.twins = _with_assertions(_watched(program, starts_at_zero=True))
        return replace(program)  # A worker that is already running has not got them.


class NativeDrafting(Drafting):
    def program_stub(self, file: SourceFile, template: str = "") -> str:
        return _STUB % ("stdio.h" if self.language.name == "c" else "iostream")

    def without_tooling(self, files: Sequence[SourceFile]) -> list[SourceFile]:
        return [file for file in files if "CMakeFiles" not in file.path.split("/")]
