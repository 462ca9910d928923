"""Steer a student's program: type each line that it asks for, and replace the results that are scripted."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from grader.checks.proxies.chance import Script, checked_seed, library_names
from grader.checks.proxies.conformance import as_declared
from grader.checks.proxies.files import folder_contents, too_many_files
from grader.checks.run import Enough, Run
from grader.checks.session import failures
from grader.checks.session.session import Session
from grader.checks.transcript import Called, Printed, Typed
from grader.checks.verdicts import Failed, OverLimit, Setting
from grader.model.arrays import plain
from grader.model.result import Note
from grader.model.types import PYTHON_ANY
from grader.model.values import SIMPLE, Ref, with_lists
from grader.sandbox.process import Stopped
from grader.sandbox.protocol import messages
from grader.sandbox.protocol.codec import Malformed, encode

MAX_CALLS = 25_000
"""Past this, the program runs on unrecorded, which shows whether it ever ends."""
MAX_TYPED = 4000
MAX_ENDS_OF_INPUT = 20
_WHO = "The program"
_END_AS_EXCEPTIONS = ("endless-recursion", "static-initialiser", "crash", "memory-leak")

NextLine = Callable[[Run], str | None]


@dataclass(frozen=True)
class Start:
    """How a check wants a program to be run."""

    program: str
    typed: Sequence[str] | NextLine
    record: list[str]
    script: Mapping[str, Script]
    arguments: list[str] = field(default_factory=list)
    files: dict[str, bytes | None] = field(default_factory=dict)
    seed: int | None = None


class Dialogue:
    """One run of a program, from the judge's side. `play` answers the worker's requests until the program ends."""

    def __init__(self, session: Session, start: Start) -> None:
        self._session, self._start = session, start
        lines = iter(() if callable(start.typed) else start.typed)
        self._next_line = start.typed if callable(start.typed) else lambda run: next(lines, None)
        self._may_type = MAX_TYPED + (0 if callable(start.typed) else len(start.typed))
        foreign = [name for name in start.record if name not in session.interface.members]
        self._library = library_names(foreign, session.language)
        self._run = Run(setting=Setting(files=start.files, seed=start.seed, has_typing=bool(start.typed)))
        self._calls = self._typed = self._ends_of_input = 0

    def play(self) -> Run:
        session, start, run = self._session, self._start, self._run
        session.start_afresh()
        session.exchanges += 1
        session.runs.append(run)
        program = session.connection.program
        if absent := program.absent_programs.get(start.program):
            run.failure = Failed(
                absent.problem, mistake=absent.mistake, trace=[absent.location] if absent.location else ()
            )
            return run
        if start.program or start.arguments:
            run.setting.command = shlex.join([*program.commands[start.program], *start.arguments])
        script = [*start.script, *self._library]
        try:
            self._converse(messages.Main(start.record, script, start.program, start.arguments, start.files))
        except Enough:
            pass
        except (Stopped, Malformed) as error:
            run.failure = failures.stopped(_WHO, error.reason if isinstance(error, Stopped) else "process-died")
            session.give_up_the_worker()
        finally:
            session.start_afresh()
        run.unread = 0 if callable(start.typed) else len(start.typed) - len(run.typed)
        if self._calls > MAX_CALLS:
            self._note_the_overflow()
        return run

    def _note_the_overflow(self) -> None:
        """Raises OverLimit unless the run had an accident, since nothing else can be told of it."""
        connection, mistake = self._session.connection, self._run.failure and self._run.failure.mistake
        if mistake not in failures.FATAL_ACCIDENTS:
            limit = f"The program made more than the {MAX_CALLS:,} calls that the grader can record."
            raise OverLimit(limit, self._run.transcript())
        had_its_whole_budget = connection.allowance.ticks > connection.allowance.brief_ticks
        connection.has_looped_unrecorded |= mistake == "endless-loop" and had_its_whole_budget

    def _converse(self, request: messages.Message | None) -> None:
        connection = self._session.connection
        seed = checked_seed(self._start.seed, connection.language)
        connection.fresh(load=False, chance=messages.Chance(seed, dict.fromkeys(self._library, 0)))
        while True:
            # Unrecorded, a run can only show whether it ends. One such loop has been waited out, and that will do.
            is_hopeless = self._calls > MAX_CALLS and connection.has_looped_unrecorded
            with connection.allowance.briefly() if is_hopeless else nullcontext():
                reply = connection.converse(request)
            self._session.exchanges += 1
            for event in reply.events:
                self._note(event)
            if reply.stack:
                self._run.stacks[len(self._run.events) - 1] = reply.stack
            if reply.want == "end":
                return self._note_the_end(reply)
            request = self._answer(reply.want) if reply.want else None

    def _note_the_end(self, last: messages.Events) -> None:
        connection, run = self._session.connection, self._run
        mistake = self._read_the_crash(last)
        if last.ending:
            run.failure = failures.from_reply(_WHO, last.ending, connection.language)
            run.failure.mistake = mistake or run.failure.mistake
            if run.failure.mistake in failures.FATAL_ACCIDENTS:
                self._session.give_up_the_worker(run.failure.mistake)
        is_stopped = isinstance(last.ending, messages.Accident) and last.ending.kind not in _END_AS_EXCEPTIONS
        run.exit_code = None if is_stopped else last.status
        run.ended = not run.crashed
        if last.files:
            run.files = folder_contents(last.files, connection.assignment)
            if last.files.too_much and run.ended:
                raise too_many_files()

    def _read_the_crash(self, last: messages.Events) -> str:
        """Take a runtime's report out of standard error, and make it the ending. Gives the mistake that it names."""
        connection, stderr = self._session.connection, self._run.stderr
        if not (report := stderr and connection.language.read_crash(stderr, connection.program, self._start.program)):
            return ""
        self._run.cut_stderr(report.start)
        if isinstance(report.ending, Note):
            connection.note(report.ending)
        else:
            last.ending, last.status = report.ending, last.status or 1
        return report.mistake

    def _note(self, event: messages.Output | messages.Recorded | messages.Scripted) -> None:
        events = self._run.events
        if isinstance(event, messages.Output):
            events.append(Printed(event.text.replace("\r\n", "\n"), event.stream))
        elif isinstance(event, messages.Recorded):
            self._calls += 1
            key, forms = event.member, (event.receiver, event.result, *event.arguments)
            receiver, result, *arguments = [self._value(key, form) for form in forms]
            events.append(Called(self._library.get(key, key), receiver, arguments, result))
        elif events and isinstance(call := events[-1], Called):
            call.result = self._value(call.method, event.result)
        else:
            raise Malformed

    def _value(self, key: str, form: messages.Form) -> Any:
        value = self._session.decoder.decode(form, self._session.epoch)
        if type(value) is Ref or type(value) in SIMPLE:  # As nearly all are, of the thousands in one run.
            return value
        member = self._session.interface.members.get(key)
        return as_declared(plain(value), member.type if member else PYTHON_ANY)

    def _answer(self, want: str) -> messages.Message:
        if want == "line":
            return self._type_a_line()
        events = self._run.events
        if want == "value" and self._calls <= MAX_CALLS:
            if not events or not isinstance(call := events[-1], Called) or call.method not in self._start.record:
                raise Malformed
            script, member = self._start.script.get(call.method), self._session.interface.members.get(call.method)
            value = script(self._run, call) if script else call.result
            if script and not member:
                self._run.setting.scripted.append((call.method, call.arguments, value))
            if value is not call.result:
                return messages.Answer(encode(with_lists(value) if member and not member.pythonic else value))
        return messages.Proceed(recording=self._calls <= MAX_CALLS)

    def _type_a_line(self) -> messages.Line:
        if self._typed > self._may_type or self._ends_of_input > MAX_ENDS_OF_INPUT:
            how = "after the input had ended" if self._ends_of_input else "without end"
            self._run.failure = Failed(f"{_WHO} kept asking {how}.", mistake="endless-loop")
            self._run.stop()
        typed = self._next_line(self._run)
        line = None if typed is None else str(typed)
        self._typed += 1
        self._ends_of_input += line is None
        self._run.events.append(Typed(line))
        return messages.Line(line)
