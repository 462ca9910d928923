"""The core of a language whose programs are built into executables, or are run by one. It needs no worker."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import PurePath

from msgspec import Struct

from grader.languages.base import Coverage, Language, Program, Selection, TickRate
from grader.languages.repairs import CompileError
from grader.model.mistakes import COMMON
from grader.model.result import Note, Repair
from grader.model.spec import Assignment
from grader.model.submission import SourceFile
from grader.sandbox.executables.launch import supervisor_for
from grader.sandbox.executables.settings import Executable


class Build(Struct):
    """What came of building one program."""

    executable: Executable
    files: Sequence[SourceFile]
    """As they were compiled, after any repair."""
    notes: list[Note] = []
    """Such as the compiler's warnings."""
    repairs: list[Repair] = []


class BuildFailed(Exception):
    """The student's code does not build. This is its first error."""

    def __init__(self, file: SourceFile, error: CompileError) -> None:
        super().__init__(error.message)
        self.file, self.error = file, error


class ExecutableLanguage(Language):
    """A subclass supplies `examine` and `build`, and runs its compiler through `sandbox/tools.py`."""

    tick_rate = TickRate(0, 1)
    """The default is for executables that count nothing."""

    @abstractmethod
    def build(self, name: str, files: Sequence[SourceFile], assignment: Assignment, coverage: Coverage) -> Build:
        """Build the program of that name, which starts in the first file. Raises BuildFailed.

        `Program.compiled_from` will have the result, by the name that `Selection.mains` has.
        """

    def prepare(self, selection: Selection, assignment: Assignment, coverage: Coverage) -> Program:
        builds, broken = {}, []
        for name, place in selection.mains.items():
            files = self.with_what_they_use([place.path], selection.files)
            try:
                builds[name] = self.build(name or "main", files, assignment, coverage)
            except BuildFailed as failure:
                broken.append(_as_broken(failure))
        executables = {name: build.executable for name, build in builds.items()}
        launch, settings = supervisor_for(executables, assignment.limits)
        return Program(
            launch,
            settings,
            places={},
            commands={
                name: [each.name] if each.name else _as_typed(each.command) for name, each in executables.items()
            },
            repairs=list(dict.fromkeys(repair for build in builds.values() for repair in build.repairs)),
            broken=list(dict.fromkeys(broken)),
            notes=list(dict.fromkeys(note for build in builds.values() for note in build.notes)),
            time_factor=max((each.overhead for each in executables.values()), default=1),
            tick_rate=self.tick_rate,
            keeps_patches=True,
            compiled_from=builds,
        )


def _as_typed(command: list[str]) -> list[str]:
    """A student types an interpreter's name, not its path."""
    first = PurePath(command[0])
    return [first.name if first.is_absolute() else command[0], *command[1:]]


def _as_broken(failure: BuildFailed) -> Repair:
    file, error = failure.file, failure.error
    return Repair(
        file=file.path,
        line=error.line,
        error=error.message,
        action="The program cannot be graded until it builds.",
        diff="".join(file.text.split("\n")[error.line - 1 : error.line]),
        mistake=COMMON[error.mistake],
    )
