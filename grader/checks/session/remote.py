"""A worker's process, seen from the judge: start it, ask it something within a limit on time, and drop it."""

import time
from typing import Any

import msgspec
from msgspec.json import Decoder

from grader.checks.session.allowance import Allowance
from grader.languages import language_title
from grader.languages.base import Language
from grader.model.errors import GraderError
from grader.sandbox.cores import Pair
from grader.sandbox.launcher import Launch
from grader.sandbox.process import Process, Stopped
from grader.sandbox.protocol import messages

START_SECONDS = 20
MOVING_SECONDS = 60
"""For building a large argument, or for sending a large result."""
_LOADED = Decoder(messages.Loaded)


class RemoteWorker:
    """One process at a time for one program. Whenever a method raises Stopped, the process has been dropped."""

    def __init__(self, language: Language, launch: Launch, load: "messages.Load[Any]", allowance: Allowance) -> None:
        self._language, self._launch, self._load, self._allowance = language, launch, load, allowance
        self._process: Process | None = None
        self._pair = Pair(list)
        self._metered = 0.0
        self._first_cpu: float | None = None
        self._last_patch: dict[str, str] = {}
        self.is_in_a_state = False
        self.history = 0
        """A hash of all that has been asked in this state."""
        self.protections: tuple[str, ...] = ()
        self.requests = 0
        self.stops = 0
        """How many processes were lost to an accident."""
        self.deaths = 0
        """How many of those went with no reason."""

    def begin_state(self) -> None:
        """Have a process ready for `Fresh`, with no files left over and no time used."""
        self._process = self._process or self._start()
        self._process.empty_folder()
        self._pair.begin_state()
        self._metered, self._first_cpu = time.monotonic(), None
        self.is_in_a_state, self.history = True, 0

    def without_repeats(self, patch: dict[str, str]) -> dict[str, str]:
        """The patch that is about to be sent, with each entry empty that this process has had in the last."""
        last, self._last_patch = self._last_patch, patch
        return {name: "" if last.get(name) == code else code for name, code in patch.items()}

    def ask(self, request: bytes | None, decoder: "Decoder[Any]", seconds: float, metered: bool = True) -> Any:
        """The next message. With no request, only listen. If `metered`, the time also counts towards the state's."""
        assert self._process is not None
        try:
            if request is not None:
                self.requests += 1
                self.history = hash((self.history, request))
                self._pair.take_a_turn()
                self._process.send(request)
            line = self._process.receive(seconds, self._allowance.slowdown)
            if metered:
                self._meter(self._process)
            return decoder.decode(line)
        except (Stopped, msgspec.DecodeError, UnicodeError, RecursionError) as error:
            stop = error if isinstance(error, Stopped) else Stopped("process-died")
            self.deaths += stop.reason == "process-died"
            self.abandon()
            raise stop from None

    def ask_off_the_clock(self, request: bytes | None, decoder: "Decoder[Any]") -> Any:
        """For work that is the grader's own."""
        process = self._process
        assert process is not None
        before = process.usage()[0]
        answer = self.ask(request, decoder, MOVING_SECONDS, metered=False)
        if self._first_cpu is not None:
            self._first_cpu += process.usage()[0] - before
        return answer

    def abandon(self) -> None:
        """Drop a process that an accident has left unfit for use."""
        self.stops += 1
        self.close()

    def close(self) -> None:
        if self._process:
            self._language.launcher.look_for_room()
            self._pair.part()
            self._process.stop()
        self._process, self._last_patch, self.is_in_a_state = None, {}, False

    def _meter(self, process: Process) -> None:
        """Many calls, each within its limit, must not add up to no end."""
        if time.monotonic() - self._metered < 1:
            return
        self._metered, cpu = time.monotonic(), process.usage()[0]
        self._first_cpu = cpu if self._first_cpu is None else self._first_cpu
        if cpu - self._first_cpu > self._allowance.state_seconds * self._allowance.slowdown:
            raise Stopped("too-slow")

    def _start(self) -> Process:
        process = self._language.launcher.start(self._launch)
        self.protections = self._language.launcher.protections
        line = b""
        try:
            process.send(msgspec.json.encode(self._load))
            line = process.receive(START_SECONDS)
            _LOADED.decode(line)
        except (Stopped, msgspec.DecodeError):
            # No student code has run yet, so this is not the student's doing.
            detail = process.log() or line.decode(errors="replace")
            process.stop()
            raise GraderError(f"The {language_title(self._language.name)} worker did not start. {detail}") from None
        self._pair = Pair(process.family)
        return process
