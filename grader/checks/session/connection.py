"""One student's program, seen from the judge: fresh states on demand, and the requests that can be made of one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.json import Decoder, encode
from msgspec.structs import replace

from grader.assignment.load import template_folder
from grader.assignment.source_checks import template_files
from grader.checks.session.allowance import Allowance
from grader.checks.session.remote import RemoteWorker
from grader.checks.verdicts import OverLimit
from grader.languages.base import Binding, Coverage, Language, Program
from grader.languages.call_graph import CallGraph
from grader.languages.capabilities.rules import CodeRules
from grader.model.errors import CannotPass, GraderError
from grader.model.result import Note
from grader.model.spec import Assignment
from grader.sandbox.process import Stopped
from grader.sandbox.protocol import messages

FIRST_LOAD_FACTOR = 3
LOAD_FACTOR = 2 * FIRST_LOAD_FACTOR
"""Times what a call may use. Later loads get more, so that one that only just fitted at first never fails a check."""

Reached = set[tuple[str, int, int]]
"""Each is a file, and two lines between which control passed."""
OnCallBack = Callable[[messages.CallBack], messages.Message]

ENDLESS_LOOP = b'{"is":"Accident","kind":"endless-loop"'
"""How that reply starts."""
_READY: Decoder[Any] = Decoder(messages.Ready | messages.Accident)
_ENDED = Decoder(messages.Ended)
_DURING_STEPS: Decoder[Any] = Decoder(messages.Replies | messages.Packing | messages.CallBack)
_EVENTS = Decoder(messages.Events)
_TEST_EVENT: Decoder[Any] = Decoder(messages.TestEvent)


class Following(Struct):
    """States are to run this code in place of the student's, to explain a verdict."""

    patch: dict[str, str]
    ticks: int
    """The budget of a call."""
    tracing: messages.Tracing | None = None
    states: list[list[messages.Visit]] = []
    """What ran in each that has ended, with `tracing`."""
    is_rough: bool = False
    """Nothing hangs on these states, so one may be left with traces of the last."""


class Connection:
    """The judge's end of one student's worker, for as long as that student is graded.

    All that is asked of the code is asked in a *state*, between `fresh` and `end`, and no call in one state can be
    seen from another. A method that gets no answer raises Stopped, and the next `fresh` starts a new process if it
    must. `loading.py` fills in what the code is like, and `Session` gives meaning to the replies.
    """

    def __init__(
        self,
        language: Language,
        program: Program,
        assignment: Assignment,
        value_classes: dict[str, list[str]],
        coverage: Coverage,
    ) -> None:
        self.language, self.program, self.assignment, self.coverage = language, program, assignment, coverage
        classes = [spec.name for spec in assignment.interface.classes]
        load = messages.Load(program.settings, classes, value_classes, assignment.limits.output_kb * 1024, coverage)
        if assignment.supplies.data:
            load.data = str(language.launcher.share(assignment.folder, assignment.supplies.data))
        self.allowance = Allowance(assignment.limits, program, assignment.solution_ticks.get(language.name, 0))
        self.worker = RemoteWorker(language, program.launch, load, self.allowance)
        self.load_mode = 0
        """How much top-level code is left out, as an index into `Program.load_modes`."""
        self.bindings: dict[str, Binding] = {}
        self.class_names: dict[str, str] = {}
        """For each declared class that was found, what a repro calls it."""
        self.notes: list[Note] = []
        self.most_ticks = 0
        """About the most that one call has spent, apart from endless loops."""
        self.routes: list[messages.Route] = []
        """With the coverage `route`, those of the states that have ended. Whoever reads them clears the list."""
        self.has_lost_a_batch = False
        self.has_looped_unrecorded = False
        """A program has gone past the calls that can be recorded, and never ended."""
        self.twin: messages.Twin | None = None
        """For a solution: how it is to differ from itself in the states that begin from now on."""
        self.has_leaned = False
        """Some state has ended with `Ended.leaned`."""
        self._budget = messages.NO_BUDGET
        """As the worker last heard it."""
        self._loops: dict[tuple[int, bytes, int], bytes] = {}
        self._following: Following | None = None
        self._can_reload = self._is_idle = False
        """Whether the state's process can take a `Fresh`, and whether it is outside any program or test."""

    @property
    def has_demo(self) -> bool:
        """Whether the code, as it is loaded now, tries out its own functions or classes at the top level."""
        return self.program.has_demo and self.load_mode == 0

    @contextmanager
    def without_demo(self) -> Iterator[None]:
        self.load_mode = 1
        try:
            yield
        finally:
            self.load_mode = 0

    @cached_property
    def call_graph(self) -> CallGraph | None:
        """What the source consists of, for rules on how it is written. None if it is too much to read."""
        assignment = self.assignment
        template = template_files(assignment.folder, template_folder(assignment), self.language.name)
        return self.language.need(CodeRules).call_graph(self.program, assignment.interface, self.bindings, template)

    @property
    def has_read_the_source(self) -> bool:
        return "call_graph" in vars(self)

    @contextmanager
    def following(self, following: Following | None) -> Iterator[None]:
        """With None, states run the student's own code with its whole budget, whatever held before."""
        before, self._following = self._following, following
        try:
            with self.allowance.capped(following.ticks if following else messages.NO_BUDGET):
                yield
        finally:
            self._following = before

    def fresh(
        self,
        load: bool = True,
        factor: float = LOAD_FACTOR,
        chance: messages.Chance | None = None,
        files: dict[str, bytes | None] | None = None,
    ) -> None:
        """Begin a state that no earlier call has touched."""
        self.end()
        self.worker.begin_state()
        self.allowance.begin_state()
        targets = {key: binding.target for key, binding in self.bindings.items() if binding.target}
        request, seconds = messages.Fresh(targets, load, self.load_mode, chance), self.allowance.seconds * factor
        request.files = files or {}
        self._can_reload, self._is_idle = self.program.reloads and not (chance and chance.script), True
        request.ticks = self._budget = self.allowance.ticks_for_loading(seconds)
        if self.twin:  # A check that gives a seed means its answers to follow from that.
            request.twin = replace(self.twin, chance=0) if chance and chance.seed is not None else self.twin
        if self._following:
            request.patch, request.tracing = self._following.patch, self._following.tracing
            if self.program.keeps_patches:
                request.patch = self.worker.without_repeats(request.patch)
            if chance is None or chance.seed is None:  # What a report says must not vary.
                request.chance = messages.Chance(0, chance.script if chance else {})
        if isinstance(answer := self.worker.ask(encode(request), _READY, seconds), messages.Accident):
            self.end()
            raise Stopped("endless-loop" if answer.kind == "endless-loop" else "process-died")
        if not self._following:
            self.allowance.ticks_to_load = max(self.allowance.ticks_to_load, answer.ticks)

    def end(self) -> Reached:
        """End the state, if there is one, and say which lines ran in it."""
        reached: Reached = set()
        will_reload = self._can_reload and self._is_idle and self._following and self._following.is_rough
        if will_reload or not self.worker.is_in_a_state:
            return reached
        with suppress(Stopped):  # Only the measurements are lost.
            ended = self.worker.ask(encode(messages.End()), _ENDED, self.allowance.seconds * LOAD_FACTOR)
            reached = {(file, *pair) for file, pairs in ended.reached.items() for pair in pairs}
            self.has_leaned |= ended.leaned
            self.most_ticks = max(self.most_ticks, ended.most_ticks)
            self.routes += [ended.route] if ended.route and self.coverage == "route" else []
            if self._following:
                self._following.states.append(ended.visits)
            if ended.spent:
                self.close()
        self.worker.is_in_a_state = False
        self.language.launcher.look_for_room()
        if self.program.single_use:
            self.close()
        return reached

    def note(self, note: Note) -> None:
        """Keep the first of each kind that the student's own code gives rise to."""
        if not self._following and all(each.id != note.id for each in self.notes):
            self.notes.append(note)

    def close(self) -> None:
        self.worker.close()

    def rule_out_the_machine(self) -> None:
        """After a worker has died. Raises GraderError if one dies even before it runs any of the student's code."""
        try:
            self.fresh(load=False)
        except Stopped:
            raise GraderError("Workers die as they start. The machine may be out of memory or processes.") from None
        self.end()

    def run_batch(self, request: bytes) -> bytes:
        """The replies to an encoded `TakeSteps`. Each step has a budget, but together they have one call's time."""
        try:
            if isinstance(answer := self.ask(request, _DURING_STEPS), messages.Replies):
                return bytes(answer.replies)
        except Stopped:
            self.has_lost_a_batch = True
            raise
        self.has_lost_a_batch = True
        self.worker.abandon()
        raise Stopped("process-died")

    def run_live(self, steps: messages.TakeSteps, on_call_back: OnCallBack) -> bytes:
        """The replies to one call. If it has looped before, after just the same requests, it is not made again."""
        request, history, requests = encode(steps), self.worker.history, self.worker.requests
        if self._loops and (known := self._loops.get((history, request, self.allowance.ticks))):
            return known
        replies = self._replies_to(request, steps.large, on_call_back)
        has_called_back = self.worker.requests > requests + 1
        # `in` is slow for bytes, and this is asked of every call.
        if replies.find(ENDLESS_LOOP) >= 0 and not (has_called_back or self._following):
            self._loops[history, request, self.allowance.ticks] = replies
        return replies

    def _replies_to(self, request: bytes | None, is_large: bool, on_call_back: OnCallBack) -> bytes:
        """Only the time between `Unpacked` and `Packing` is the student's."""
        if is_large:
            try:
                self.worker.ask_off_the_clock(self._budgeted(request, self.allowance.ticks), Decoder(messages.Unpacked))
            except Stopped:
                raise CannotPass("An argument is too large for the worker's memory. Raise memory_mb.") from None
            request = None
        answer = self.ask(request, _DURING_STEPS)
        while isinstance(answer, messages.CallBack):
            answer = self.ask(encode(on_call_back(answer)), _DURING_STEPS)
        if isinstance(answer, messages.Packing):
            try:
                answer = self.worker.ask_off_the_clock(None, Decoder(messages.Replies))
            except Stopped:
                raise OverLimit.of_a_value() from None
        return bytes(answer.replies)

    def converse(self, message: messages.Message | None) -> messages.Events:
        """The next events of a main program. With None, only listen."""
        events: messages.Events = self.ask(encode(message) if message else None, _EVENTS)
        self._is_idle = events.want == "end"
        return events

    def test_event(self, request: messages.RunTests | None, seconds: float) -> messages.TestEvent:
        """The next event of a suite. Each test has its own limit, so there is none on their sum."""
        self._is_idle = False
        line = self._budgeted(encode(request) if request else None, self.allowance.ticks_for(seconds))
        event: messages.TestEvent = self.worker.ask(line, _TEST_EVENT, seconds, metered=False)
        return event

    def ask(self, request: bytes | None, decoder: "Decoder[Any]") -> Any:
        """The answer to a request that may use as much as one call."""
        return self.worker.ask(self._budgeted(request, self.allowance.ticks), decoder, self.allowance.seconds)

    def _budgeted(self, request: bytes | None, ticks: int) -> bytes | None:
        if request is None or ticks == self._budget:
            return request
        self._budget = ticks
        return b"%b\n%b" % (encode(messages.Budget(ticks)), request)
