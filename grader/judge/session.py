"""One run of one check against fresh student state: every call, every reply, and what each reply means."""

from collections.abc import Callable
from functools import partial
from typing import Any

from grader.assignment.suite import Suite
from grader.assignment.verdicts import Failed, Skipped
from grader.judge import wire
from grader.judge.plain import from_plain
from grader.judge.replay import Log
from grader.languages.repro import refs_in
from grader.languages.worker import Worker
from grader.model.calls import Call, Json, Opaque, Ref, Thrown
from grader.model.mistakes import COMMON
from grader.sandbox.process import Stopped

COSTLY = {
    "endless-loop",
    "too-slow",
    "waits-forever",
    "endless-output",
    "out-of-memory",
    "process-died",
    "thread-left-running",
}
"""Accidents that take long or leave the worker unfit for use. They are never provoked twice."""
_DETAILS = ("message", "trace")
_ACCIDENT_VERBS = {
    "endless-loop": "ran until its time was up",
    "too-slow": "was still being checked when the time for the whole check was up",
    "waits-forever": "never came back",
    "endless-output": "printed more than the limit allows",
    "out-of-memory": "used more memory than the limit allows",
    "endless-recursion": "recursed until the stack was full",
    "exit": "ended the program",
    "process-died": "ended or broke the process",
    "waits-for-input": "waited for keyboard input",
    "thread-left-running": "left a thread running",
    "static-initialiser": "could not run, because a static initialiser threw {message}",
    "does-not-compile": "could not run, because {message} does not compile",
}


class NeedsProbe(BaseException):
    """A probe needs the worker to itself, so whatever asked for it starts again afterwards."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


def brief(reply: Json) -> Json:
    """A reply as a recording holds it."""
    return {k: v for k, v in reply.items() if k not in _DETAILS} if isinstance(reply, dict) else reply


class Session:
    def __init__(self, worker: Worker, suite: Suite, probes: dict[str, Json | Exception]) -> None:
        self.worker, self.suite = worker, suite
        self._probes = probes
        self._class_names = [spec.name for spec in worker.assignment.classes]
        self._fatal: dict[tuple[str, bool], Failed] = {}
        self._live = self._case_begun = False
        self.epoch = 0
        self.quiet = self.preparing = False
        self.calls: list[Call] = []
        """The calls of the current case."""
        self.log = Log()
        self.exchanges = 0
        self.recordable = True
        self.had_costly_accident = False

    def begin_case(self) -> None:
        self.epoch += 1
        self.calls = []
        self._case_begun = False

    def probed(self, name: str) -> Any:
        if name not in self._probes:
            raise NeedsProbe(name)
        value = self._probes[name]
        if isinstance(value, Exception):
            self.recordable = False
            raise value
        self.log.needs[name] = value
        return from_plain(value, self.suite.value_classes)

    def perform(self, call: Call, step: list[Json], read: Callable[[Json], Any] | None = None) -> Any:
        """Make one call. `read` decodes a reply that is more than a value."""
        # A method that loops while it prepares a case may still get the call under test right.
        key = (call.member.key if call.member else "", self.preparing)
        if any(ref.epoch != self.epoch for ref in refs_in((call.target, *call.arguments))):
            raise Skipped  # The object went down with its worker.
        call.quiet, call.step = self.quiet, step
        self.calls.append(call)
        if key in self._fatal:
            raise self._fatal[key].with_traceback(None)
        try:
            call.reply = self._exchange(step)
            self._raise_if_failed(call, key)
            call.result = (read or self.decode)(call.reply)
        except (Stopped, wire.Malformed) as error:
            self._fatal[key] = self.accident(self.name_of(call), getattr(error, "reason", "process-died"), {})
            raise self._fatal[key] from None
        if call.action in ("new", "blank") and not isinstance(call.result, Ref):
            raise Failed(f"{call.class_name}(...) did not give a {call.class_name}.")
        if call.action == "call" and not read:
            self.check_type(call, call.result)
        return call.result

    def decode(self, data: Json) -> Any:
        return wire.decode(data, self.suite.value_classes, self._class_names, self.epoch)

    def check_type(self, call: Call, value: Any) -> None:
        assert call.member
        if wanted := wire.type_wanted(value, call.member.type, self._class_names):
            mistake = (
                "equals-everything" if isinstance(value, Opaque) and value.equals_everything else "wrong-return-type"
            )
            raise Failed(f"{self.name_of(call)} must return {wanted}.", actual=value, mistake=mistake)

    def name_of(self, call: Call) -> str:
        return self.worker.bindings[call.member.key].name if call.member else call.class_name

    def _exchange(self, step: list[Json]) -> Json:
        if not self._live:
            self.worker.fresh()
            self._live = True
        steps = [step] if self._case_begun else [["begin"], step]
        self._case_begun = True
        self.exchanges += 1
        replies = self.worker.ask({"op": "run", "steps": steps, "order": [0, 1][: len(steps)], "brief": False})
        if not isinstance(replies, list) or len(replies) != len(steps):
            raise wire.Malformed
        self.log.steps += steps
        self.log.replies += map(brief, replies)
        return replies[-1]

    def _raise_if_failed(self, call: Call, key: tuple[str, bool]) -> None:
        reply = call.reply
        if not isinstance(reply, dict):
            return
        if "missing" in reply:
            member = call.member
            binding = self.worker.bindings[member.key] if member else None
            problem = binding.problem if binding else f"No class {call.class_name} could be loaded from the upload."
            raise Failed(
                problem or f"This {call.class_name} has no attribute {self.name_of(call)}.",
                mistake=binding.mistake if binding and binding.mistake else "missing-member",
            )
        if failure := self.failure_in(reply, self.name_of(call)):
            self.log.troubles += 1
            call.result = failure.actual if isinstance(failure.actual, Thrown) else Thrown("Throwable")
            if failure.mistake in COSTLY:
                self._fatal[key] = failure
            raise failure

    def failure_in(self, reply: Json, who: str) -> Failed | None:
        """The exception or accident that a reply reports, if any."""
        try:
            if "accident" in reply:
                return self.accident(who, reply["accident"], reply)
            if "raised" not in reply:
                return None
            lineage, language = [str(name) for name in reply["raised"]], self.worker.language
            stub = language.is_stub(lineage)
            detail = f"{lineage[0]}: {reply['message']}".removesuffix(": ")
            message = f"{who} is not written yet." if stub else f"{who} threw {detail}"
            trace = self.worker.trace(reply)
        except (KeyError, TypeError, ValueError, IndexError):
            raise wire.Malformed from None
        failure = Failed(message, actual=Thrown(lineage[0]), mistake="not-started" * stub, trace=trace)
        failure.is_kind = partial(language.is_kind, lineage)
        return failure

    def accident(self, who: str, kind: str, reply: Json) -> Failed:
        verb = _ACCIDENT_VERBS[kind].format(message=reply.get("message", ""))
        if kind == "does-not-compile" and reply.get("message") == who:
            verb = "was set aside, because it does not compile"
        self.recordable = False
        if kind in COSTLY:
            self.had_costly_accident = True
            self.worker.abandon()
            self.start_afresh()
        # Where memory or the output limit runs out is a matter of luck, and a result must not vary.
        trace = self.worker.trace(reply) if kind != "out-of-memory" else ()
        return Failed(f"{who} {verb}.", mistake=COMMON[kind].id, trace=trace)

    def start_afresh(self) -> None:
        """The worker's state is gone or spent; the next call gets a new one."""
        self._live = self._case_begun = self.recordable = False
        self.epoch += 1
