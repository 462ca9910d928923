"""Every message between the judge and a worker. Each is one line of JSON, whose key `is` names its kind.

    Load -> Loaded                  once for each process; no student code has run yet
    Fresh -> Ready                  begins a state that no earlier call has touched; Accident if loading loops
        Budget                      has no answer
        Describe -> Described
        TakeSteps -> Replies        before which Unpacked, Packing and CallBack may come
        Main -> Events, Events...   each of which may want an answer
        RunTests -> TestBegan, TestEnded... TestsOver      among which GroupBegan, GroupFailed and Doubt may come
    End -> Ended

The Python worker uses these very classes, and the Java worker mirrors them in Messages.java. Values are in the forms
of `forms.py`. After `Loaded`, student code could have written any line, so the judge believes only what fits a type.
"""

from typing import Any, Generic, Literal, TypeVar

from msgspec import Raw, Struct

VERSION = 2
"""Raise it when a step changes its form, so that stored calls of the old form are ignored."""
Form = Any
Settings = TypeVar("Settings")
Description = TypeVar("Description")
Stream = Literal["stdout", "stderr"]
Want = Literal["line", "value", "go-ahead", "end"]
AccidentKind = Literal[
    "endless-loop",
    "waits-forever",
    "endless-output",
    "out-of-memory",
    "endless-recursion",
    "exit",
    "crash",
    "memory-leak",
    "waits-for-input",
    "thread-left-running",
    "static-initialiser",
    "does-not-compile",
    "missing-member",
]


class Message(Struct, tag_field="is", tag=True, omit_defaults=True):
    pass


# Steps: what the judge asks of the student's code. `member` is a key of the interface, such as "Stack.push".


class Begin(Message):
    """A new case starts, and handles are numbered from 0 again."""


class Construct(Message):
    member: str
    arguments: list[Form] = []
    keywords: dict[str, Form] = {}


class Blank(Message):
    """Make an object without running its constructor."""

    owner: str


class Invoke(Message):
    member: str
    target: Form = None
    """None for a function or a static method."""
    arguments: list[Form] = []
    keywords: dict[str, Form] = {}
    watch: bool = False


class Read(Message):
    member: str
    target: Form = None


class Write(Message):
    member: str
    target: Form
    value: Form


class ListFields(Message):
    owner: str
    target: Form


class Inspect(Message):
    owner: str


class Operate(Message):
    """Do to a handle what needs no declared member. `grader.model.calls.Operation` lists the operations."""

    operation: str
    target: Form
    arguments: list[Form] = []
    keywords: dict[str, Form] = {}


class Count(Message):
    """Start or stop counting the lines that student code runs."""

    counting: bool


class TellRoute(Message):
    """What ran since the last such step? The code must have been loaded with the coverage `route`."""


class WriteFiles(Message):
    """Into the working folder, where they stay until the next case. None takes a file away."""

    files: dict[str, bytes | None]


class ReadFiles(Message):
    pass


class TypeLines(Message):
    """What the code gets from the keyboard until the next case. None ends the input. Past the last, nobody types."""

    lines: list[str | None]


class ListReads(Message):
    pass


Step = (
    Begin
    | Construct
    | Blank
    | Invoke
    | Read
    | Write
    | ListFields
    | Inspect
    | Operate
    | Count
    | TellRoute
    | WriteFiles
    | ReadFiles
    | TypeLines
    | ListReads
)


# Replies: one for each step.


class Returned(Message):
    value: Form = None


class Observed(Message):
    """The reply to an `Invoke` with `watch`."""

    value: Form
    stdout: str
    stderr: str
    arguments: list[Form]
    keywords: dict[str, Form]
    exposed: str | None


class Frame(Struct):
    file: str
    """Its path in the upload, as everywhere in these messages."""
    line: int
    function: str


class Raised(Message):
    lineage: list[str]
    """The exception's class, then its superclasses."""
    message: str
    trace: list[Frame]
    """The student's own frames, the innermost first."""


class Accident(Message):
    """Something worse than an exception. It ends the batch."""

    kind: AccidentKind
    message: str
    trace: list[Frame]
    """For an endless loop: the loop, if it is proved never to end, and nothing if the budget ran out."""


class Missing(Message):
    """The class, member or field is not there."""


class Unfit(Message):
    """An argument cannot be made into the type that the student's code takes."""

    reason: str
    is_object: bool
    """The argument is one of the student's own objects."""


class Exhausted(Message):
    """An iterator has no more items. The judge answers a `CallBack` with this too."""


class FieldFacts(Struct):
    """As `grader.author.Field` describes them."""

    name: str
    declared: str | None
    shared: bool
    private: bool
    final: bool
    array: bool
    number: int | None


class FieldList(Message):
    fields: list[FieldFacts]


class Inspected(Message):
    classes: list[str]
    """The declared classes of which it is a subclass, itself included."""
    abstract: bool


class Counted(Message):
    total: int | None
    """Since the state began. None if the code could not be prepared for counting."""


class Compared(Struct, array_like=True, frozen=True):
    """How the two numbers of one comparison stood. The operands of `%`, `min` and `max` count as one too."""

    file: str
    line: int
    site: int
    below: int
    equal: int
    above: int
    """These three say how often the left one was so."""
    gap: float
    """The left less the right, where they were closest and not equal. 0 if they always were."""


class Route(Message):
    lines: list[tuple[str, int, int]] = []
    """For each statement that started: its file, its first line, and how many times."""
    comparisons: list[Compared] = []


class Files(Message):
    """What the working folder holds, without the data files that are unchanged."""

    contents: dict[str, bytes] = {}
    removed: list[str] = []
    """Data files that are gone."""
    too_much: bool = False
    """There is more than `MAX_FILES` or `MAX_FILE_BYTES` in all, so that some is left out."""


class Reads(Message):
    places: list[int]
    """For each read since `TypeLines`: how many characters the call, if it was watched, had printed before it."""


MAX_FILES, MAX_FILE_BYTES = 2000, 16 << 20

Reply = (
    Returned
    | Observed
    | Raised
    | Accident
    | Missing
    | Unfit
    | Exhausted
    | FieldList
    | Inspected
    | Counted
    | Route
    | Files
    | Reads
)


# Requests, and what answers them.


class Load(Message, Generic[Settings]):
    settings: Settings
    """The code, in the form that the language's own worker takes."""
    classes: list[str]
    """Every declared class."""
    value_classes: dict[str, list[str]]
    """The classes whose objects travel by value, each with its fields."""
    output_limit: int
    coverage: str
    data: str = ""
    """A folder whose files are copied into the working folder for each case."""


class Loaded(Message):
    pass


class Target(Struct):
    """How a worker reaches a declared member in the student's code."""

    owner: str
    name: str
    how: Literal["method", "field", "attribute", "operator", "compare"]
    void: bool = False
    identity: str = ""
    """Tells Java's overloads apart."""


class Chance(Struct):
    seed: int | None
    script: dict[str, int]
    """The library's functions whose results the check replaces, each with a number.

    In a main program, their calls are `Recorded`. Elsewhere, each is a `CallBack` of that number, whose arguments are
    the real result and then the call's own.
    """


class Twin(Struct, frozen=True):
    """How a solution is to differ from itself, as another right program might. Each is -1, 1, or 0 for not at all.

    A worker may heed only some of these, or none.
    """

    floats: int = 0
    """What is worked out inexactly, or is about to be rounded, is off in its last bits, one way or the other."""
    order: int = 0
    """The elements of hash-ordered collections are met in reverse."""
    chance: int = 0
    """Whatever the seed, the draws are always the same, and most give their least result or their greatest."""
    clock: int = 0
    """It shows a fixed time, long ago or far ahead."""
    unset: int = 0
    """A variable that was never given a value holds another than it usually does."""
    overflow: int = 0
    """A whole number that would wrap round stops at the end of its range."""


class Tracing(Struct):
    """`Ended` is to have the last `MAX_VISITS` lines that ran."""

    with_values: int = 0
    """How many of each call's first lines are recorded with their variables."""
    watch: bool = False
    """`Ended` is to have each line that ran, once, in place of the last ones, and to say where there was recursion."""


MAX_VISITS = 5000
NO_BUDGET = 1 << 62


class Visit(Struct, array_like=True, frozen=True):
    """Control reached a line of the student's."""

    file: str
    line: int
    function: str
    entry: str
    """The function by which control entered the student's code."""
    call: int
    """Counts those entries."""
    values: str
    """The variables, if `Tracing` asks for them."""
    recursive: bool = False
    """With `Tracing.watch`: an earlier call of this function had not returned yet."""


class Fresh(Message):
    """Begins a state. If the program `reloads`, it may come in place of `End`, and that process then starts over."""

    targets: dict[str, Target]
    load: bool
    """False before a main program, which must find its modules unloaded."""
    load_mode: int
    """How much top-level code to leave out: 0 is none of it."""
    chance: Chance | None = None
    patch: dict[str, str] | None = None
    """Code that stands in for the loaded code in this state alone, as a language's capabilities make it."""
    tracing: Tracing | None = None
    ticks: int = NO_BUDGET
    """The budget for loading, and until a `Budget` comes."""
    files: dict[str, bytes | None] = {}
    """For a worker that runs code as it loads it. The first case is given them again."""
    twin: Twin | None = None
    """Only for a program that `FairInputs.twin_of` gave."""


class Budget(Message):
    """How many ticks each later step may spend, or a program between two answers, or a suite between two tests.

    Student code spends them on each call of a function and each pass of a loop. With none left, it is an endless loop.
    """

    ticks: int


class Ready(Message):
    ticks: int = 0
    """About how many it took to load."""


class Describe(Message):
    owners: list[str]


class Described(Message, Generic[Description]):
    owners: dict[str, Description]
    errors: list[Raised]
    """Of the statements that failed while the code was loading."""


class TakeSteps(Message):
    """A batch repeats few distinct steps many times, so each is sent once, with the order in which to take them."""

    steps: list[Raw]
    order: list[int]
    large: bool = False
    """Build the arguments first, and then say `Unpacked`."""


class Replies(Message):
    replies: Raw
    """A list of `Reply`. The judge often needs only its digest, so it is decoded apart."""


class Unpacked(Message):
    """The large arguments are built, and the student's time starts."""


class Packing(Message):
    """The call has returned something large, and the student's time is over."""


class CallBack(Message):
    """Student code calls a function that the check lent it. Other steps may come before the answer."""

    number: int
    arguments: list[Form]


class Answer(Message):
    value: Form


class Throw(Message):
    """The lent function raised an exception, which the worker raises in its place."""

    name: str
    message: str


class End(Message):
    pass


class Ended(Message):
    reached: dict[str, list[tuple[int, int]]]
    """For each file, the pairs of lines between which control passed. A line may pair with itself."""
    spent: bool = False
    """The process cannot give another fresh state."""
    visits: list[Visit] = []
    most_ticks: int = 0
    """About the most that was spent of one budget, unless there was an endless loop."""
    route: Route | None = None
    """With the coverage `route`: what ran since the last `TellRoute`."""
    leaned: bool = False
    """As a `Twin`, it moved a float, drew by chance or read the clock. If not, the opposite twin would do the same."""


# Dialogue with a main program.


class Main(Message):
    record: list[str]
    script: list[str]
    program: str = ""
    arguments: list[str] = []
    files: dict[str, bytes | None] = {}


class Output(Message):
    stream: Stream
    text: str


class Recorded(Message):
    member: str
    receiver: Form
    arguments: list[Form]
    result: Form


class Scripted(Message):
    """What the last recorded call returned in the end."""

    result: Form


class Events(Message):
    events: list[Output | Recorded | Scripted]
    want: Want | None = None
    """With None, the worker goes on without waiting."""
    ending: Raised | Accident | None = None
    status: int = 0
    """The exit status. It is 0 with an `ending` if that stopped only one cell of a notebook."""
    files: Files | None = None
    """Like `ending` and `status`, it comes only when the program wants to end."""
    stack: list[Frame] = []
    """With `Fresh.tracing`, when it wants a value: the calls that have not returned, the innermost first."""


class Line(Message):
    text: str | None
    """None is the end of input."""


class Proceed(Message):
    recording: bool
    """False once the judge has as many events as it can hold."""


# A test suite, which its own framework runs inside the worker.


class RunTests(Message):
    files: dict[str, bytes]
    """For the working folder."""
    setup: Any
    """In the form that the language's own worker takes."""
    only: list[str] | None = None
    skip: list[str] = []
    """These two hold handles. A file that is to be skipped goes by its name."""
    ticks: dict[str, int] = {}
    """The budget of each test, by its handle or name. That of any other is under the empty name."""


class TestBegan(Message):
    name: str
    handle: str = ""
    """What the framework calls it, if not its name."""
    title: str = ""
    weight: float | None = None
    visibility: str = "visible"
    instead: str = ""
    """These three are what the suite tells Gradescope. The last is to be said in place of any failure."""


class TestEnded(Message):
    """Of the test that began last."""

    outcome: Literal["passed", "failed", "skipped"]
    error: Raised | Accident | None = None
    test_frames: list[Frame] = []
    """Those in the suite's files, the innermost first."""
    expected: str | None = None
    actual: str | None = None
    given: str = ""
    """Its parameters, or those of the subtest that failed."""
    example: str = ""
    """The source of a doctest, up to the line that failed."""
    score: float | None = None
    """Out of its weight, if it gave itself one."""


class GroupBegan(Message):
    """A file is about to be loaded, to look for tests in it."""

    name: str


class GroupFailed(Message):
    """A file, class or function could not be set up, so that its tests never began."""

    name: str
    error: Raised | Accident


class Doubt(Message):
    """The student's code did something after which a pass proves nothing."""

    kind: Literal["equality", "tampering", "inspection"]
    reason: str
    test: str = ""
    """The name of the one test that it concerns, if not all."""


class TestsOver(Message):
    pass


TestEvent = TestBegan | TestEnded | GroupBegan | GroupFailed | Doubt | TestsOver

Request = Fresh | Budget | Describe | TakeSteps | Main | RunTests | End | Answer | Throw | Exhausted | Line | Proceed
