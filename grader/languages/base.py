"""The core that every language supplies, and the data that it supplies it in.

An upload's files are outlined, a `Selection` is made of them, and the language prepares that as a `Program` for a
worker. All else is a `Capability`, which a language may add or leave out.
"""

import importlib
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Literal, TypeVar

from msgspec import Struct

from grader.languages import LANGUAGES, lack
from grader.languages.newer import NewerCode
from grader.model.errors import InputError
from grader.model.result import Cell, Location, Note, Repair
from grader.model.spec import Assignment
from grader.model.submission import SourceFile
from grader.sandbox.launcher import Launch, Launcher
from grader.sandbox.protocol.messages import Accident, Raised, Target

_FILE_NAME = re.compile(r"(?<![\w-])[\w-]++\.\w+")

Coverage = Literal["", "lines", "branches", "route"]
"""The last is for steering a search: how often each line ran, and how each comparison came out."""


class Definition(Struct, frozen=True):
    """A method or function in a file; or a top-level statement, as one of those that set a variable."""

    name: str
    owner: str
    """Its class, if it has one."""
    first_line: int
    last_line: int
    words: frozenset[str]
    """The identifiers in it."""
    stub: bool


class Outline(Struct, frozen=True):
    """What a file holds, as far as can be told without running it, and even if it does not compile."""

    classes: tuple[str, ...]
    methods: tuple[Definition, ...]
    offers: frozenset[str]
    """The names by which other files can depend on it."""
    uses: frozenset[str]
    uses_as_main: frozenset[str]
    runs: bool
    reads_input: bool
    is_test: bool
    variables: tuple[str, ...] = ()
    """Names that its top level assigns to, any of which may hold a function."""
    has_tests: bool = False
    """It may have some, so its framework is asked."""
    reads_as_it_loads: bool = False
    """Even to import it would take input or arguments, so it can only be a program."""
    assignments: tuple[Definition, ...] = ()
    """Each variable that its top level sets or changes, once for every statement that does."""

    def behind(self, variable: str, leaving_out: Collection[str] = ()) -> list[Definition]:
        """The statements that set the variable, the last first, and then the statements and functions they use."""
        found = self._setting(variable, sys.maxsize)
        for user in found:  # It grows.
            until = found[0].last_line if user in self.methods else user.first_line
            for name in sorted(user.words.difference(leaving_out)):
                used = [
                    *self._setting(name, until),
                    *(each for each in self.methods if name in (each.name, each.owner)),
                ]
                found += [each for each in used if each not in found]
        return found

    def _setting(self, variable: str, until: int) -> list[Definition]:
        """The statements up to that line to which the variable owes its value there, the last first."""
        found = []
        for each in (each for each in reversed(self.assignments) if each.name == variable and each.first_line <= until):
            found.append(each)
            if each.first_line == each.last_line < until and variable not in each.words:  # It starts anew.
                break
        return found


class Place(Struct, frozen=True):
    """Where a declared class or function was found."""

    path: str
    name: str
    """Of the class. No name means a module of plain functions."""


class Selection(Struct):
    """The files of an upload that are graded."""

    language: "Language"
    files: list[SourceFile]
    places: dict[str, Place]
    """By the owner of each declared member."""
    mains: dict[str, Place]
    """By the name of each program that was found. The place names a class only if the program is called after it."""
    notes: list[Note]
    left_out: frozenset[str]
    """What the upload's other files offer."""
    class_names: tuple[str, ...]
    function_names: tuple[str, ...]
    file_names: tuple[str, ...]
    """These three are of the whole upload, for suggesting a near miss."""
    modules: dict[str, Place] = {}
    """Of those that a suite tests."""
    tests: list[SourceFile] = []
    """The student's own, if they are graded; then the other files that those need."""
    variable_names: tuple[str, ...] = ()
    """Of the whole upload, as `function_names` are."""


class TickRate(Struct, frozen=True):
    """How a language's ticks, which its code spends on calls and passes of loops, compare with processor time."""

    per_second: int
    """About as many as short loops and calls would spend in a second. That much time is worth this budget."""
    slowdown: float
    """The most that they slow down code which stays within its budget. It gets that much more time."""


class Program(Struct):
    """A selection made ready for a worker."""

    launch: Launch
    settings: Any
    """The code, in the form that the language's worker takes."""
    places: dict[str, Place]
    """Those of the selection whose files compile."""
    commands: dict[str, list[str]]
    """For each program that can run, by its name: how the student would start it."""
    statements: dict[str, dict[int, range]] = {}
    """With coverage, for each file and statement in a method: its first line, and those that show it was reached."""
    repairs: list[Repair] = []
    broken: list[Repair] = []
    """Files that do not compile and could not be repaired, each with its first error."""
    newer: list[NewerCode] = []
    """Where it needs a newer version of the language. What was set aside for that is not among the repairs."""
    absent: dict[str, "Binding"] = {}
    """For each declared class or function that cannot be used, why."""
    absent_programs: dict[str, "Binding"] = {}
    notes: list[Note] = []
    load_modes: int = 1
    """How many ways there are to load it. The first runs all top-level code, and each later one leaves out more."""
    has_demo: bool = False
    """The second way leaves something out: code that tries out the declared functions and classes."""
    single_use: bool = False
    """Each fresh state needs a new process."""
    reloads: bool = False
    """A process can load it anew, which is far quicker than a fresh state and good enough to screen an edit."""
    keeps_patches: bool = False
    """Its worker takes an empty entry of a patch to be as in the last one."""
    time_factor: float = 1
    tick_rate: TickRate = TickRate(0, 1)
    """The default is for code that has no ticks, which only time can stop."""
    lines: dict[tuple[str, str], int] = {}
    """By file and name, where each method or answer starts, if the worker cannot say."""
    compares_strings: bool = False
    """It tells equal strings apart, so a repro must build its strings as the worker does."""
    compiled_from: Any = None
    """The source as it was compiled, for its capabilities, if the settings do not hold it."""
    modules: dict[str, Place] = {}
    cells: dict[str, tuple[Cell, ...]] = {}
    """Of each notebook, by its path."""

    def in_cells(self, location: Location) -> Location:
        return location.among(self.cells.get(location.file, ()))


class Binding(Struct, frozen=True):
    """A declared member as the student spelled it, or why it cannot be used."""

    name: str
    target: Target | None = None
    mistake: str = ""
    problem: str = ""
    location: Location | None = None
    found: Any = None
    """The worker's description of it, for the language's repros."""
    takes_the_declared_types: bool = True
    """If so, an argument that does not fit is the fault of the check."""

    def visible_part(self) -> tuple[object, ...]:
        """All of it that can reach a check, in the text or the kind of a failure."""
        return self.name, self.mistake, self.problem, self.takes_the_declared_types


class CrashReport(Struct, frozen=True):
    """What a language makes of the last words of a program."""

    ending: Raised | Accident | Note
    """With the student's lines. An accident of the kind `crash` has a message that completes "The program crashed:".

    A note tells of something that costs nothing.
    """
    start: int
    """Where in standard error the report starts. From there on, nothing reaches a check or a student."""
    mistake: str = ""
    """The id of a common mistake that says more than the kind of the accident."""


class Capability(ABC):
    """Something that a language can do besides running programs. `capabilities/` has a subclass for each kind."""

    key: ClassVar[str]
    """Its name in the registry."""

    def __init__(self, language: "Language") -> None:
        self.language = language


Able = TypeVar("Able", bound=Capability)


class Language(ABC):
    """The core of a language. One that is built into a plain executable subclasses `ExecutableLanguage`.

    One object serves many submissions, so it may keep a tool such as a compiler warm.
    """

    name: str
    has_plain_functions = True
    """If not, every function lies in a class."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher
        self._capabilities: dict[type, Any] = {}

    @abstractmethod
    def examine(self) -> str:
        """Start its tools, and say which they are. Raises MissingTool or GraderError if they do not work."""

    @abstractmethod
    def prepare(self, selection: Selection, assignment: Assignment, coverage: Coverage) -> Program:
        """Build the files, with any repairs that the language knows and the policy allows."""

    @staticmethod
    def is_installed() -> bool:
        """A quick look, which starts nothing."""
        return True

    def outline(self, file: SourceFile) -> Outline:
        """Unless the language can tell more, any file may be a program, and needs the files whose names it holds."""
        named = frozenset(_FILE_NAME.findall(file.text))
        return Outline((), (), frozenset([file.name]), named, named, runs=True, reads_input=False, is_test=False)

    def with_what_they_use(self, paths: Collection[str], files: Sequence[SourceFile]) -> list[SourceFile]:
        """The files at these paths, and then those of the others that they need as programs."""
        outlines = {file: self.outline(file) for file in files}
        reached = [file for file in files if file.path in paths]
        for user in reached:  # It grows.
            uses = outlines[user].uses_as_main
            reached += [file for file in files if file not in reached and outlines[file].offers & uses]
        return reached

    def library_supplies(self, name: str, file: SourceFile) -> bool:
        """Whether this name in the file's `uses` means the standard library's, unless a file beside it offers one."""
        return False

    def exception_name(self, kind: str) -> str:
        """This language's name for an exception that a check may call by its name in another."""
        return kind

    def is_kind(self, lineage: Sequence[str], kind: str) -> bool:
        """Whether an exception, given as its class and superclasses, was thrown on purpose as `kind`."""
        return kind in lineage or self.exception_name(kind) in lineage

    def is_stub(self, lineage: Sequence[str]) -> bool:
        """Whether the exception is the one that a template throws in place of work."""
        return False

    def read_crash(self, stderr: str, program: Program, name: str) -> CrashReport | None:
        """What the runtime of the program of that name has reported on standard error, if its worker could not see it.

        It is asked of each run that has written there.
        """
        return None

    def get(self, kind: type[Able]) -> Able | None:
        """A capability that the caller can do without."""
        if kind not in self._capabilities:
            found = capability_class(self.name, kind)
            self._capabilities[kind] = found(self) if found else None
        capability: Able | None = self._capabilities[kind]
        return capability

    def need(self, kind: type[Able]) -> Able:
        """A capability that the caller cannot do without. Raises InputError if the language lacks it."""
        capability = self.get(kind)
        if capability is None:
            raise InputError(f"{lack(self.name, kind.key)} Do without that, or use another language.")
        return capability


def language_class(name: str) -> type[Language]:
    """Each is imported on first use, so that a run pays only for its own."""
    return next(each for each in _defined_in(name, "language", Language) if getattr(each, "name", "") == name)


def capability_class(language: str, kind: type[Able]) -> type[Able] | None:
    """The language's own class for a capability, if it has that one."""
    return None if lack(language, kind.key) else _defined_in(language, "capabilities", kind)[0]


def _defined_in(language: str, module_name: str, base: type) -> list[type[Any]]:
    module = importlib.import_module(f"{LANGUAGES[language].package}.{module_name}")
    classes = (each for each in vars(module).values() if isinstance(each, type))
    return [each for each in classes if issubclass(each, base) and each.__module__ == module.__name__]


class Languages(dict[str, Language]):
    """By name. Each is made when it is first asked for."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher = launcher

    def __missing__(self, name: str) -> Language:
        self[name] = language_class(name)(self.launcher)
        return self[name]
