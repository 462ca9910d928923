"""The core of C and C++."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from grader.languages.base import Coverage, CrashReport, Outline, Program, TickRate
from grader.languages.executable import Build, BuildFailed, ExecutableLanguage
from grader.languages.native.builder import Builder
from grader.languages.native.crashes import STUB, read_crash
from grader.languages.native.grammar import SYNTAXES
from grader.languages.native.outline import outline
from grader.languages.native.toolchain import INSTALL, Toolchain
from grader.model.errors import MissingTool
from grader.model.result import Location, Note, Repair
from grader.model.spec import Assignment
from grader.model.submission import SourceFile
from grader.sandbox.launcher import Launcher

MOST_WARNINGS = 5
_UNSEEN = (
    "cannot build with sanitizers, so an index out of range, a bad pointer, an overflow or a leak may go unnoticed, and"
    " a crash has no line."
)


class NativeBuild(Build, kw_only=True):
    builder: Builder


class Native(ExecutableLanguage):
    """The two languages differ only in their compiler and their grammar."""

    tick_rate = TickRate(3_000_000, 1.5)

    def __init__(self, launcher: Launcher) -> None:
        super().__init__(launcher)
        self._outline = lru_cache(maxsize=64)(outline)

    @cached_property
    def tools(self) -> Toolchain:
        return Toolchain(self.name, self.launcher)

    def examine(self) -> str:
        found = f"{self.tools.abilities.version}, at {self.tools.path}"
        if not self.tools.can("sanitizers"):
            raise MissingTool(f"{found}, {_UNSEEN} That will do for a self-check, but not for grading ({INSTALL}).")
        lacks = "" if self.tools.can("pattern") else "; gcc 12 or later would make unset variables easier to catch"
        return f"{found}, with sanitizers{lacks}"

    def outline(self, file: SourceFile) -> Outline:
        return self._outline(file, SYNTAXES[self.name])

    def build(self, name: str, files: Sequence[SourceFile], assignment: Assignment, coverage: Coverage) -> Build:
        notes = []
        if not self.tools.can("sanitizers"):
            if self.launcher.must_confine:  # It is someone else's work, whose grade would depend on this machine.
                self.examine()
            notes.append(Note("no-sanitizers", f"This machine's compiler {_UNSEEN} They count when you are graded."))
        repairs: list[Repair] = []
        first_failure = None
        while True:
            builder = Builder(self.name, self.tools, name, files, assignment)
            try:
                executable = builder.graded()
                break
            except BuildFailed as failure:
                from grader.languages.native.slips import without_slips

                first_failure = first_failure or failure
                may_repair = assignment.policy.repair and all(each.file != failure.file.path for each in repairs)
                if not (mended := may_repair and without_slips(builder, failure.file)):
                    raise first_failure from None
                files = [mended[0] if file.path == failure.file.path else file for file in files]
                repairs += mended[1]
        for each in builder.warnings[:MOST_WARNINGS]:
            code = "".join(each.file.text.split("\n")[each.line - 1 : each.line]).strip()
            text = f"{Location(each.file.path, each.line)}: the compiler warns: {each.text}\n    {code}"
            notes.append(Note("compiler-warning", text))
        executable = (coverage == "route" and builder.watched()) or executable
        return NativeBuild(executable, files, notes, repairs, builder=builder)

    def read_crash(self, stderr: str, program: Program, name: str) -> CrashReport | None:
        build: NativeBuild = program.compiled_from[name]
        return read_crash(stderr, build.builder, build.executable, self.outline)

    def is_stub(self, lineage: Sequence[str]) -> bool:
        return STUB in lineage


class C(Native):
    name = "c"


class Cpp(Native):
    name = "cpp"
