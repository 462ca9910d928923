"""What a language must supply, and the data that it supplies it in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

from grader.model.calls import Json
from grader.model.result import Location, Note, Repair
from grader.model.spec import Assignment, Member
from grader.model.submission import SourceFile
from grader.sandbox.launcher import Launch, Launcher

if TYPE_CHECKING:
    from grader.languages.repro import Dialect

Coverage = Literal["", "lines", "branches"]


@dataclass(frozen=True)
class Method:
    name: str
    first_line: int
    last_line: int
    words: frozenset[str]
    """The identifiers in its body."""
    stub: bool


@dataclass(frozen=True)
class Outline:
    """What can be told about a file from its text, even when it does not compile."""

    classes: tuple[str, ...]
    methods: tuple[Method, ...]
    offers: frozenset[str]
    """The names by which other files can depend on it."""
    uses: frozenset[str]
    uses_as_main: frozenset[str]
    runs: bool
    reads_input: bool
    is_test: bool


@dataclass(frozen=True)
class Place:
    """Where a declared class was found. No name means a module of plain functions."""

    path: str
    name: str


@dataclass
class Selection:
    """The files of an upload that are graded."""

    language: "Language"
    files: list[SourceFile]
    classes: dict[str, Place]
    main: str | None
    notes: list[Note]
    left_out: frozenset[str]
    """What the upload's other files offer."""
    class_names: tuple[str, ...]
    """Of every class in the upload, for suggesting a near miss."""


@dataclass
class Program:
    """A selection made ready for a worker."""

    launch: Launch
    load: dict[str, Json]
    classes: dict[str, Place]
    main: str | None
    statements: dict[str, dict[int, range]]
    """For each file and statement inside a method: its first line, and the lines that show it was reached."""
    repairs: list[Repair] = field(default_factory=list)
    broken: list[Repair] = field(default_factory=list)
    """Files that do not compile and could not be repaired, each with its first error."""
    absent: dict[str, "Binding"] = field(default_factory=dict)
    """For each declared class that cannot be used, why."""
    notes: list[Note] = field(default_factory=list)
    cautious_load: dict[str, Json] | None = None
    """What to try if loading kills the worker."""
    single_use: bool = False
    """Each fresh state needs a new process."""
    time_factor: float = 1
    lines: dict[tuple[str, str], int] = field(default_factory=dict)
    """By file and name, where each method starts, if the worker cannot say."""
    compares_strings: bool = False
    """It tells equal strings apart, so a repro must build its strings as the worker does."""


@dataclass(frozen=True)
class Binding:
    """A declared member as the student spelled it, or why it cannot be used."""

    name: str
    wire: dict[str, Json] | None = None
    mistake: str = ""
    problem: str = ""
    location: Location | None = None
    found: dict[str, Json] = field(default_factory=dict)
    """The worker's description of it."""


@dataclass(frozen=True)
class Preparation:
    assignment: Assignment
    launcher: Launcher
    coverage: Coverage
    tools: dict[str, Any] = field(default_factory=dict)
    """What a language keeps warm from one submission to the next."""


@dataclass(frozen=True)
class Mutations:
    edits: list[tuple[str, int, int, str]]
    """Each small fault: its kind, the span of text that it replaces, and the new text."""
    extents: list[tuple[int, int]]
    """The first and last line of each statement and method."""


class Language(Protocol):
    name: str
    dialect: "type[Dialect]"

    def outline(self, file: SourceFile) -> Outline: ...

    def prepare(self, selection: Selection, preparation: Preparation) -> Program: ...

    def mutations(self, file: SourceFile, preparation: Preparation) -> Mutations: ...

    def bind(self, member: Member, description: Json, classes: dict[str, Place]) -> Binding:
        """Find `member` in the worker's description of its class."""

    def undeclared_getters(self, description: Json) -> dict[str, Binding]:
        """Public methods without parameters that could return an array."""

    def exception_name(self, kind: str) -> str:
        """This language's name for an exception that a check calls by its Java name."""

    def is_kind(self, lineage: Sequence[str], kind: str) -> bool:
        """Whether an exception, given as its class and superclasses, was thrown on purpose as `kind`."""

    def is_stub(self, lineage: Sequence[str]) -> bool: ...


def missing(problem: str, wanted: str, names: Sequence[str]) -> Binding:
    """The binding for something that is not there, with the nearest spelling that is."""
    import difflib

    by_lower = {name.lower(): name for name in names}
    near = difflib.get_close_matches(wanted.lower(), by_lower, n=1, cutoff=0.75)
    if near:
        problem += f" The nearest name is {by_lower[near[0]]}."
    return Binding(wanted, mistake="missing-member", problem=problem)


def absent_classes(selection: Selection, program: Program, assignment: Assignment) -> dict[str, Binding]:
    absent = {}
    for name in (spec.name for spec in assignment.written if spec.name not in program.classes):
        if name not in selection.classes:
            absent[name] = missing(f"There is no class {name}.", name, selection.class_names)
            continue
        cause = next((b for b in program.broken if b.file == selection.classes[name].path), program.broken[0])
        problem = f"{cause.file}, line {cause.line}, does not compile: {cause.error}"
        absent[name] = Binding(name, None, "does-not-compile", problem, Location(cause.file, cause.line))
    return absent
