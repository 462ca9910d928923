"""Steer the student's main program: type each line that it asks for, and replace the results that are scripted."""

from collections.abc import Callable, Mapping
from typing import Any

from grader.checks.verdicts import Failed, OverLimit
from grader.model.types import OBJECT
from grader.model.values import with_lists
from grader.protocol import messages
from grader.protocol.codec import Malformed, encode
from grader.proxies.conformance import as_declared
from grader.proxies.run import Called, Enough, Printed, Run, Typed
from grader.sandbox.process import Stopped
from grader.session import failures
from grader.session.session import Session

MAX_CALLS = 25_000
"""Past this, the program runs on unrecorded, which shows whether it ever ends."""
MAX_TYPED = 4000
MAX_ENDS_OF_INPUT = 20
_WHO = "The program"

NextLine = Callable[[Run], str | None]
Script = Callable[[Run, Called], Any]


class Dialogue:
    def __init__(self, session: Session, next_line: NextLine, script: Mapping[str, Script]) -> None:
        self._session, self._next_line, self._script = session, next_line, script
        self._run = Run()
        self._calls = self._typed = self._ends_of_input = 0

    def play(self, record: list[str]) -> Run:
        session, run = self._session, self._run
        session.start_afresh()
        session.exchanges += 1
        if session.connection.program.main is None:
            run.failure = Failed("No main program could be loaded from the upload.", mistake="missing-member")
            return run
        try:
            self._converse(messages.Main(record, list(self._script)))
        except Enough:
            pass
        except (Stopped, Malformed) as error:
            run.failure = failures.stopped(_WHO, error.reason if isinstance(error, Stopped) else "process-died")
            session.give_up_the_worker()
        session.start_afresh()
        if self._calls > MAX_CALLS and not (run.failure and run.failure.mistake in failures.COSTLY):
            limit = f"The program made more than the {MAX_CALLS:,} calls that the grader can record."
            raise OverLimit(limit, run.transcript())
        return run

    def _converse(self, request: messages.Message | None) -> None:
        connection, run = self._session.connection, self._run
        connection.fresh(load=False)
        while True:
            reply = connection.converse(request)
            self._session.exchanges += 1
            for event in reply.events:
                self._note(event)
            if reply.want == "end":
                break
            request = self._answer(reply.want) if reply.want else None
        ending = reply.ending
        if ending and not (isinstance(ending, messages.Mishap) and ending.kind == "exit"):
            run.failure = failures.from_reply(_WHO, ending, connection.language)
            if run.failure.mistake in failures.COSTLY:
                self._session.give_up_the_worker()
        run.ended = run.failure is None

    def _note(self, event: messages.Output | messages.Recorded | messages.Scripted) -> None:
        events = self._run.events
        if isinstance(event, messages.Output):
            events.append(Printed(event.text.replace("\r\n", "\n"), event.stream))
        elif isinstance(event, messages.Recorded):
            self._calls += 1
            forms = (event.receiver, event.arguments, event.result)
            events.append(Called(event.member, *(self._value(event.member, form) for form in forms)))
        elif events and isinstance(call := events[-1], Called):
            call.result = self._value(call.method, event.result)
        else:
            raise Malformed

    def _value(self, key: str, form: messages.Form) -> Any:
        member = self._session.interface.members.get(key)
        return as_declared(self._session.decoder.decode(form, self._session.epoch), member.type if member else OBJECT)

    def _answer(self, want: str) -> messages.Message:
        if want == "line":
            return self._type_a_line()
        events = self._run.events
        if want == "value" and self._calls <= MAX_CALLS:
            if not events or not isinstance(call := events[-1], Called) or call.method not in self._script:
                raise Malformed
            value = self._script[call.method](self._run, call)
            if value is not call.result:
                pythonic = self._session.interface.members[call.method].pythonic
                return messages.Answer(encode(value if pythonic else with_lists(value)))
        return messages.Proceed(recording=self._calls <= MAX_CALLS)

    def _type_a_line(self) -> messages.Line:
        if self._typed > MAX_TYPED or self._ends_of_input > MAX_ENDS_OF_INPUT:
            how = "after the input had ended" if self._ends_of_input else "without end"
            self._run.failure = Failed(f"{_WHO} kept asking {how}.", mistake="endless-loop")
            self._run.stop()
        line = self._next_line(self._run)
        self._typed += 1
        self._ends_of_input += line is None
        self._run.events.append(Typed(line))
        return messages.Line(line)
