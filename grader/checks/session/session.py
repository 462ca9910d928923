"""One run of one check against fresh student state: every call, and what each reply means."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from msgspec.json import encode

from grader.checks.answers import AnswerSheet
from grader.checks.equality import tuples_differ_from_lists
from grader.checks.session import failures
from grader.checks.session.batch import BEGIN
from grader.checks.session.bindings import unloaded
from grader.checks.session.connection import Connection, OnCallBack
from grader.checks.session.tape import Learned, Tape
from grader.checks.verdicts import Failed, OverLimit, Setting, Skipped, Threw
from grader.languages.base import Binding
from grader.model.calls import Call, refs_in
from grader.model.errors import CannotPass
from grader.model.values import Thrown
from grader.sandbox.process import Stopped
from grader.sandbox.protocol import messages
from grader.sandbox.protocol.codec import Decoder, Malformed, ValueClasses

if TYPE_CHECKING:
    from grader.checks.run import Run


class NeedsProbe(BaseException):
    """A probe needs the worker to itself, so whatever asked for it starts again afterwards."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


class LostTheTrace(BaseException):
    """The check took another way than before, as one that compares stand-ins with `is` may while it is traced."""


class Session:
    """What a check's proxies talk to. It numbers the cases, lists the calls of each, and makes failures of replies.

    Steps go through its `Tape`. Each case, and each new state, begins an `epoch`, after which older handles are void.
    A fatal accident ends the state, and that member then fails the same way without being called again.
    """

    def __init__(
        self, connection: Connection, value_classes: ValueClasses, probes: dict[str, Learned], tape: Tape
    ) -> None:
        self._connection, self.tape = connection, tape
        self.assignment, self.interface = connection.assignment, connection.assignment.interface
        self.language = connection.language
        self.decoder = Decoder(value_classes, frozenset(self.interface.class_named))
        self._probes = probes
        self._fatal: dict[tuple[str, bool], Failed] = {}
        self._case_begun = False
        self._mostly_pythonic = any(member.pythonic for member in self.interface.members.values())
        self.epoch = 0
        self.quiet = self.preparing = False
        self.calls: list[Call] = []
        """The calls of the current case."""
        self.sheet = AnswerSheet([])
        """The solution's answers in the current case."""
        self.runs: list[Run] = []
        """Of programs, in the current case."""
        self.setting = Setting()
        """What the current case has given to functions besides their arguments."""
        self.setup: list[bytes] = []
        """The steps that give the current case its surroundings."""
        self.oversized = False
        """In the current case, an answer was too large to be sent."""
        self.exchanges = 0
        self.has_probed = False
        """In the current case."""
        self.had_fatal_accident = False
        self.tracing_budget: int | None = None
        """If set, an object gets a new stand-in each time that it is returned, for at most so many steps."""

    @property
    def connection(self) -> Connection:
        """For what steps cannot tell, such as a dialogue or the source. A case that takes this is always really run."""
        self.tape.leave_the_script()
        return self._connection

    def begin_case(self) -> None:
        if self.tape.chance:
            self.start_afresh()
        self.epoch += 1
        self.calls, self.runs, self.setup, self.setting = [], [], [], Setting()
        self.tape.files = {}
        self._case_begun = self.oversized = self.has_probed = False
        tuples_differ_from_lists.set(self._mostly_pythonic)

    def start_afresh(self) -> None:
        """Leave the worker's state, or what remains of it. The next call gets a new one."""
        self.tape.leave_the_script()
        self.tape.end_state()
        self._case_begun = False
        self.tape.chance = None
        self.epoch += 1

    def probed(self, name: str) -> Any:
        if name not in self._probes:
            raise NeedsProbe(name)
        learned = self._probes[name]
        self.tape.consult(name, learned)
        if learned.verdict:
            raise learned.verdict
        self.has_probed = True
        return self.decoder.decode(learned.form)

    def perform(self, call: Call, step: messages.Step, on_call_back: OnCallBack) -> messages.Reply:
        """Take one step, and raise Failed unless the student's code came back from it in good order."""
        for ref in refs_in(call.inputs()):
            if ref.epoch != self.epoch:
                raise Skipped  # The object went down with its worker.
        call.quiet, call.step = call.quiet or self.quiet, encode(step)
        self.calls.append(call)
        if self._fatal and (fatal := self._fatal.get(self._fatal_key(call))) is not None:
            self.tape.leave_the_script()
            raise fatal.with_traceback(None)
        call.setup = self.setup
        steps = [call.step] if self._case_begun else [BEGIN, *self.setup, call.step]
        self._case_begun = True
        self.exchanges += 1
        if self.tracing_budget is not None and self.exchanges > self.tracing_budget:
            raise LostTheTrace
        try:
            call.reply = reply = self.tape.take(steps, on_call_back)
            if type(reply) is not messages.Returned:
                self._raise_if_failed(call, reply)
        except (Stopped, Malformed) as error:
            raise self.broke_down(call, error.reason if isinstance(error, Stopped) else "process-died") from None
        except (CannotPass, OverLimit):
            self.start_afresh()
            raise
        return reply

    def broke_down(self, call: Call, reason: str) -> Failed:
        """The failure of a call that leaves the worker unfit for use. That call is not made again."""
        failure = self._fatal[self._fatal_key(call)] = failures.stopped(self.name_of(call), reason)
        self.give_up_the_worker()
        return failure

    def forget_accidents(self) -> None:
        """For the solution, which may loop on one input and still be asked about the next."""
        self._fatal.clear()

    def give_up_the_worker(self, accident: str = "") -> None:
        """Or only its state, if the worker has itself reported an `accident` that harms nothing else."""
        self.had_fatal_accident = True
        self.tape.abandon(keeps_the_worker=accident in failures.ENDLESS)
        self.start_afresh()

    @contextmanager
    def unlisted(self) -> Iterator[None]:
        """Calls that are the grader's own business, and so belong in no repro unless one of them fails."""
        calls, count = self.calls, len(self.calls)
        yield
        del calls[count:]

    @contextmanager
    def observing(self) -> Iterator[None]:
        """Calls that change nothing."""
        before, self.quiet = self.quiet, True
        try:
            yield
        finally:
            self.quiet = before

    @contextmanager
    def observing_if_all_is_well(self) -> Iterator[None]:
        """Calls that go through an answer, such as the items of an iterator. A repro needs them only if one fails."""
        calls, count = self.calls, len(self.calls)
        yield
        for call in calls[count:]:
            call.quiet = True

    def name_of(self, call: Call) -> str:
        """What was called, in the student's spelling."""
        self.tape.transcript.has_names = True
        return self._name_of(call)

    def _name_of(self, call: Call) -> str:
        if call.member:
            return self._binding(call).name
        return {"apply": "The function", "next": "The iterator"}.get(call.action, call.class_name)

    def _binding(self, call: Call) -> Binding:
        if call.member is None:
            return unloaded(call.class_name)
        # A field that is not declared goes by the student's own name for it.
        return self._connection.bindings.get(call.member.key) or Binding(call.member.name)

    def _fatal_key(self, call: Call) -> tuple[str, bool]:
        # A method that loops while it prepares a case may still get the call under test right.
        return call.member.key if call.member else call.action, self.preparing

    def _raise_if_failed(self, call: Call, reply: messages.Reply) -> None:
        binding = self._binding(call)
        match reply:
            case messages.Missing():
                self.tape.transcript.has_names = True
                problem = binding.problem or f"This {call.class_name} has no attribute {binding.name}."
                raise Failed(problem, mistake=binding.mistake or "missing-member")
            case messages.Unfit(reason, is_object):
                sentence = f"{self.name_of(call)} cannot be given this argument: {reason}."
                if call.action == "set" or is_object or not binding.takes_the_declared_types:
                    raise Failed(sentence, mistake="" if is_object else "wrong-signature")
                raise CannotPass(sentence)
            case messages.Accident("waits-for-input") if self.setting.typed is not None:
                trace = failures.from_reply("", reply, self.language).trace
                sentence = f"{self.name_of(call)} asked for another line, when all that it needs had been typed."
                raise Failed(sentence, mistake="asks-too-much", trace=trace)
            case messages.Raised() | messages.Accident():
                failure = failures.from_reply(self._name_of(call), reply, self.language)
                call.result = failure.actual if isinstance(failure.actual, Thrown) else Thrown("BaseException")
                if isinstance(failure, Threw):
                    self.tape.transcript.thrown.append(failure)
                if failure.mistake in failures.FATAL_ACCIDENTS:
                    self._fatal[self._fatal_key(call)] = failure
                    self.give_up_the_worker(failure.mistake)
                raise failure
