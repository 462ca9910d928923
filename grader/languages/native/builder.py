"""Build one program in each of the ways that it is needed: to be graded, to be watched, and with edits."""

from collections.abc import Iterable, Mapping, Sequence

from grader.languages import language_title
from grader.languages.executable import BuildFailed
from grader.languages.native.grammar import SYNTAXES
from grader.languages.native.sources import Message, Sources
from grader.languages.native.toolchain import OUTPUT, Toolchain
from grader.languages.native.watching import DECLARATIONS, watched
from grader.languages.repairs import CompileError
from grader.model.errors import InputError
from grader.model.spec import Assignment
from grader.model.submission import SourceFile
from grader.sandbox.executables.settings import Executable
from grader.sandbox.tool_worker import ToolResult

GRADED, OTHER = "graded.exe", "changed.exe"
"""The files of the builds. Only a crash of the first is traced to a line, which takes a tool."""
BLOCKS_IN_A_TICK = 16
_WARNINGS = (
    "-Wall -Wextra -Wno-unused -Wno-unused-parameter -Wno-sign-compare -Wno-char-subscripts -Wno-comment"
    " -Wno-missing-field-initializers -Wno-missing-braces -Wno-unknown-pragmas -Wno-reorder -Wunused-value"
)
"""Those that point to a mistake, and not merely to a habit."""
_LEAN_CHECKS = ["-fsanitize-undefined-trap-on-error", "--param=asan-instrumentation-with-call-threshold=0"]
"""The sanitizers stop at the same faults, in half the code and so half the time to build, but cannot describe them."""
_ASAN_OPTIONS = (
    "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:print_summary=0:allocator_may_return_null=1"
    ":detect_stack_use_after_return=1:max_uar_stack_size_log=16:quarantine_size_mb=16:max_malloc_fill_size=1048576"
)


class Builder:
    """For the files of one program, of which the first has its `main`."""

    def __init__(
        self, language: str, tools: Toolchain, name: str, files: Sequence[SourceFile], assignment: Assignment
    ) -> None:
        self.language, self.tools, self._name, self.sources = language, tools, name, Sources(files, language)
        self.options = assignment.options[language]
        # With it, an index into a vector is checked, and the message has the numbers.
        checked_library = ["-D_GLIBCXX_DEBUG", "-D_GLIBCXX_ASSERTIONS"] if language == "cpp" else []
        self._flags = [f"-std={self.options['standard']}", *checked_library, *self.options["flags"]]
        self.warnings: list[Message] = []
        self.unknown_names: set[str] = set()
        """Those that edits have used, and that the program does not declare."""

    def graded(self) -> Executable:
        """Raises BuildFailed."""
        warnings = [each for each in _WARNINGS.split() if self.language == "cpp" or each != "-Wno-reorder"]
        done = self.tools.link(self.sources.texts(), self.sources.units, ["-g1", *warnings, *self._flags])
        if OUTPUT not in done.files:
            raise self._failure(done)
        self.warnings = list(dict.fromkeys(self.sources.messages(done.output)))
        return self._executable(GRADED, done)

    def edited(
        self, changed: Mapping[str, str], unknown: Iterable[str] = ()
    ) -> tuple[Executable | None, list[Message]]:
        """With those texts for some files, by their paths; or else with its errors.

        gcc reports an undeclared name only once in a function. It reports every use of the names that are `unknown`.
        """
        refused = "".join(f"extern struct unknown {name} __attribute__((unavailable));" for name in sorted(unknown))
        files = self.sources.texts(changed) | {"switch.h": f"int propgrade_choice(void); {refused}"}
        # An error must lie in the edit, and not in a macro that the edit uses. clang always puts it there.
        at_the_use = [] if "clang" in self.tools.abilities.version else ["-ftrack-macro-expansion=0"]
        flags = [*self._flags, *at_the_use, *_LEAN_CHECKS, "-w", "-s", "-include", "switch.h"]
        done = self.tools.link(files, self.sources.units, flags)
        if OUTPUT in done.files:
            return self._executable(OTHER, done), []
        errors = [each for each in self.sources.messages(done.output) if each.is_error]
        of_linking = None if errors else self.sources.first_error(done.output)
        return None, [of_linking._replace(line=0)] if of_linking else errors

    def watched(self, starts_at_zero: bool = False) -> Executable | None:
        """It notes its lines and comparisons, and heeds a twin. With `starts_at_zero`, no memory is ever unset."""
        changed, lines = watched(self.sources.files, SYNTAXES[self.language])
        files = self.sources.texts(changed) | {"watching.h": DECLARATIONS}
        zero = ["-ftrivial-auto-var-init=zero"] if starts_at_zero and self.tools.can("pattern") else []
        flags = [*self._flags, *zero, "-w", "-s", "-include", "watching.h"]
        done = self.tools.link(files, self.sources.units, flags, is_watched=True)
        if OUTPUT not in done.files:
            return None
        executable = self._executable(OTHER, done, ":malloc_fill_byte=0" if starts_at_zero else "")
        executable.lines.extend(lines)
        return executable

    def complaints(self, changed: Mapping[str, str]) -> list[Message]:
        """The errors and warnings that it would have with those texts."""
        done = self.tools.check(self.sources.texts(changed), self.sources.units, ["-Wall", *self._flags, "-Wno-error"])
        return list(self.sources.messages(done.output))

    def _executable(self, name: str, done: ToolResult, more_options: str = "") -> Executable:
        # A sanitizer would need a tenth of a second to find lines itself, and clang's would have to start a tool.
        lines = f"symbolize={int(not self.tools.line_reader)}" if name == GRADED else "symbolize=0:stack_trace_format=-"
        environment = {
            "ASAN_OPTIONS": f"{_ASAN_OPTIONS}:{lines}{more_options}",
            "UBSAN_OPTIONS": f"print_stacktrace=1:print_summary=0:{lines}",
            "PROPGRADE_NAME": name,
        }
        return Executable(
            [name],
            {name: done.files[OUTPUT]},
            environment,
            is_sanitized=self.tools.can("sanitizers"),
            overhead=2,
            counts_in_a_tick=BLOCKS_IN_A_TICK,
            makes_copies=True,
            name=f"./{self._name}",
        )

    def _failure(self, done: ToolResult) -> BuildFailed:
        if error := self.sources.first_error(done.output):
            return BuildFailed(error.file, CompileError(error.line, error.text))
        empty = self.tools.link({"empty.c": "int main(void) { return 0; }"}, ["empty.c"], self._flags)
        if OUTPUT not in empty.files:
            said = empty.output.strip().partition("\n")[0]
            raise InputError(
                f"No {language_title(self.language)} program builds with the standard and the flags of"
                f" [{self.language}] in assignment.toml. {said}"
            )
        return BuildFailed(self.sources.files[0], CompileError(1, "The compiler could not finish with this code."))
