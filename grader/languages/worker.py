"""One student's worker, seen from the judge: fresh states on demand, and a new process after a fatal accident."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

import msgspec

from grader.languages.base import Binding, Language, Preparation, Program
from grader.model.calls import Json
from grader.model.errors import GraderError
from grader.model.result import Location, Note
from grader.model.spec import Member
from grader.sandbox.process import Process, Stopped

START_SECONDS = 20
LOAD_FACTOR = 3
MAX_NOTES = 3


class Unloadable(Exception):
    """Merely loading the student's code stops the worker."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Worker:
    def __init__(
        self, language: Language, program: Program, preparation: Preparation, value_classes: dict[str, list[str]]
    ) -> None:
        self.language, self.program = language, program
        self.assignment, self._launcher = preparation.assignment, preparation.launcher
        self._settings = {
            "written": [spec.name for spec in self.assignment.written],
            "value_classes": value_classes,
            "output_limit": self.assignment.limits.output_kb * 1024,
            "coverage": preparation.coverage,
        }
        self._load = program.load
        self._process: Process | None = None
        self._paths: dict[str, str] = {}
        self._in_state = False
        self._metered = 0.0
        self._first_cpu: float | None = None
        self.bindings: dict[str, Binding] = {}
        self.notes: list[Note] = []
        self.protections: tuple[str, ...] = ()
        self.reached: dict[str, set[tuple[int, int]]] = defaultdict(set)
        self.stops = 0

    def connect(self) -> None:
        """Load the code once to learn how the student spelled each member."""
        try:
            reply = self._describe()
        except Stopped as stop:
            if self.program.cautious_load is None:
                raise Unloadable(stop.reason) from None
            self._load, self.program.cautious_load = self.program.cautious_load, None
            return self.connect()
        try:
            self._bind_members(reply["classes"])
            self._note_skipped_statements(reply["errors"])
        except (KeyError, TypeError, AttributeError, IndexError, ValueError):
            raise Unloadable("process-died") from None  # Loading ran student code, which then forged this reply.

    def _bind_members(self, descriptions: Json) -> None:
        for key, member in self.assignment.members.items():
            if member.owner in descriptions:
                self.bindings[key] = self._bind(member, descriptions[member.owner])
            else:
                problem = f"No class {member.owner} could be loaded from the upload."
                absent = self.program.absent.get(member.owner) or Binding("", None, "missing-member", problem)
                self.bindings[key] = replace(absent, name=member.name)
        for owner, description in descriptions.items():
            declared = {binding.name for key, binding in self.bindings.items() if key.startswith(owner + ".")}
            for name, binding in self.language.undeclared_getters(description).items():
                if name not in declared:
                    self.bindings.setdefault(f"{owner}.{name}", binding)

    def _note_skipped_statements(self, errors: Json) -> None:
        for error in errors:
            if error.get("raised") and (trace := self.trace(error)) and len(self.notes) < MAX_NOTES:
                cause = f"{trace[0].file}, line {trace[0].line}: {error['raised'][0]}: {error['message']}"
                note = Note("skipped-statement", f"Loading the file went on past an error that stops Python. {cause}")
                self.notes += [note] * (note not in self.notes)

    def _bind(self, member: Member, description: Json) -> Binding:
        binding = self.language.bind(member, description, self.program.classes)
        path = self.program.classes[member.owner].path
        line = self.program.lines.get((path, binding.name))
        return replace(binding, location=Location(path, line, binding.name)) if line else binding

    def bind_own_field(self, member: Member) -> None:
        """Make a field that the student named usable like a declared one. Workers find it by that name."""
        self.bindings.setdefault(member.key, Binding(member.name))

    def _describe(self) -> Json:
        self.fresh()
        description = self.ask({"op": "describe"})
        self.end()
        self.stops = 0
        return description

    def trace(self, reply: Json) -> tuple[Location, ...]:
        """Raises ValueError if the reply has anything else in its place."""
        frames = msgspec.convert(reply.get("trace", ()), list[tuple[str, int, str]])
        return tuple(Location(self.path(file), line, name) for file, line, name in frames)

    def path(self, filename: str) -> str:
        """The upload's name for a file that the worker mentions."""
        return self._paths.get(filename, filename)

    def fresh(self, load: bool = True) -> None:
        """Begin a state that no earlier call has touched."""
        self.end(keep_coverage=False)
        self._process = self._process or self._start()
        self._process.empty_folder()
        self._metered, self._first_cpu = time.monotonic(), None
        self._in_state = True
        bindings = {key: binding.wire for key, binding in self.bindings.items() if binding.wire}
        self.ask({"op": "fresh", "bindings": bindings, "load": load}, LOAD_FACTOR)

    def end(self, keep_coverage: bool = True) -> None:
        if not self._in_state:
            return
        with suppress(
            Stopped, AttributeError, KeyError, TypeError, ValueError
        ):  # Only the measure of coverage is lost.
            reply = self.ask({"op": "end"}, LOAD_FACTOR)
            for filename, pairs in reply["reached"].items() if keep_coverage else ():
                self.reached[self.path(filename)].update(msgspec.convert(pairs, list[tuple[int, int]]))
            if reply.get("spent"):
                self.close()
        self._in_state = False
        if self.program.single_use:
            self.close()

    def ask(self, request: Json, time_factor: float = 1) -> Json:
        """Send a request, or with None only listen. With no reply, drop the process and raise."""
        return self.decode(self.ask_raw(request if request is None else msgspec.json.encode(request), time_factor))

    def ask_raw(self, request: bytes | None, time_factor: float = 1) -> bytes:
        assert self._process is not None
        try:
            if request is not None:
                self._process.send(request)
            line = self._process.receive(self.assignment.limits.call_seconds * time_factor * self.program.time_factor)
            self._meter(self._process)
        except Stopped:
            self.abandon()
            raise
        return line

    def decode(self, line: bytes) -> Json:
        try:
            return msgspec.json.decode(line)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            self.abandon()
            raise Stopped("process-died") from None

    def abandon(self) -> None:
        """Drop a process that an accident has left unfit for use."""
        self.stops += 1
        self.close()

    def close(self) -> None:
        if self._process:
            self._process.stop()
        self._process, self._in_state = None, False

    def _meter(self, process: Process) -> None:
        """Many calls, each within its limit, must not add up to no end."""
        if time.monotonic() - self._metered < 1:
            return
        self._metered, cpu = time.monotonic(), process.usage()[0]
        self._first_cpu = cpu if self._first_cpu is None else self._first_cpu
        if cpu - self._first_cpu > self.assignment.limits.check_seconds:
            raise Stopped("too-slow")

    def _start(self) -> Process:
        process, self.protections = self._launcher.start(self.program.launch)
        line = b""
        try:
            process.send(msgspec.json.encode(self._load | self._settings))
            line = process.receive(START_SECONDS)
            self._paths |= msgspec.json.decode(line)["files"]
        except (Stopped, msgspec.DecodeError):
            # No student code has run yet, so this is not the student's doing.
            detail = process.log() or line.decode(errors="replace")
            process.stop()
            raise GraderError(f"The {self.language.name.title()} worker did not start. {detail}") from None
        return process
