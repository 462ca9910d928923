"""The Python worker's main loop."""

import gc
import os
import queue
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

import msgspec

from grader.worker.python import streams
from grader.worker.python.accidents import skip_pause
from grader.worker.python.dialogue import Dialogue
from grader.worker.python.modules import Modules, Unit
from grader.worker.python.steps import Steps
from grader.worker.python.structure import describe
from grader.worker.python.values import Values

_encode, _decode = msgspec.json.Encoder().encode, msgspec.json.Decoder().decode


class Channel:
    """The pipes to the judge, moved away from the descriptors that student code might use."""

    def __init__(self) -> None:
        self._requests, self._replies = os.fdopen(os.dup(0), "rb", 1 << 16), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        self._next_line: Callable[[], bytes] = self._requests.readline

    def watch_for_the_judge(self) -> None:
        """Without a fork server to kill it, a looping worker must notice for itself that the judge is gone."""
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

        def pump() -> None:
            with suppress(OSError):
                for line in self._requests:
                    lines.put(line)
            os._exit(0)

        threading.Thread(target=pump, daemon=True).start()
        self._next_line = lines.get

    def receive(self) -> Any:
        return _decode(self._next_line() or os._exit(0))

    def send(self, reply: Any) -> None:
        self._replies.write(_encode(reply) + b"\n")
        self._replies.flush()


class Worker:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._program = program = channel.receive()
        os.environ.clear()
        warnings.simplefilter("ignore")
        plain = {place["path"] for place in program["classes"].values() if not place["name"]}
        self._units = [Unit(file, os.getcwd(), file["path"] in plain) for file in program["files"]]
        self._paths = {unit.filename: unit.path for unit in self._units if not unit.provided}
        time.sleep = skip_pause  # type: ignore[assignment]
        for unit in (unit for unit in self._units if not unit.provided):
            unit.warm_up(unit.path == program["main"])
        # All that a state needs is made here, once: whatever a fork touches, it must first copy.
        self._output = streams.Output(program["output_limit"])
        self._modules = Modules(self._units, program["classes"])
        self._values = Values(self._modules, program["written"], program["value_classes"])
        for name in program["value_classes"]:
            self._modules.owner(name)  # Provided, so no student code runs.
        self._tracer = None
        if program["coverage"]:
            from grader.worker.python.tracing import Tracer

            self._tracer = Tracer(list(self._paths), program["coverage"] == "branches")
        channel.send({"files": self._paths})
        os.dup2(1, 2)
        streams.install(self._output, streams.nobody_types)
        gc.freeze()
        gc.set_threshold(20_000)  # A batch makes many objects that all live to its end.

    def serve_one_state(self, request: dict[str, Any]) -> NoReturn:
        """Answer from one fresh copy of the student's program, then exit."""
        self._bindings = request["bindings"]
        self._steps = Steps(self._modules, self._values, self._output, self._bindings)
        self._owners = {name: self._modules.owner(name) for name in self._program["written"]} if request["load"] else {}
        for owner in self._owners.values():
            if isinstance(owner, type):
                self._steps.note_class_state(owner)
        self._channel.send({})
        self._answer_until_end()

    def _answer_until_end(self) -> NoReturn:
        while True:
            request = self._next_request()
            match request["op"]:
                case "run":
                    self._channel.send(self._steps.run(request["steps"], request["order"], request["brief"]))
                case "describe":
                    classes = {name: describe(owner) for name, owner in self._owners.items() if owner is not None}
                    self._channel.send({"classes": classes, "errors": self._modules.load_errors})
                case "main":
                    dialogue = Dialogue(
                        self._channel.send, self._next_request, self._modules, self._values, self._output
                    )
                    dialogue.run(request, self._program, self._bindings)

    def _next_request(self) -> Any:
        """The judge may end the state at any request, even from deep inside a dialogue."""
        request = self._channel.receive()
        if request.get("op") == "end":
            self._channel.send({"reached": self._tracer.finish() if self._tracer else {}})
            os._exit(_ENDED)
        return request


_ENDED = 73
"""Student code that exits with 0 must not look like an orderly end."""


def serve_by_forking(forbid_processes: Callable[[], None]) -> None:
    """Compile once; run each fresh state in a fork. No student code runs in this process."""
    channel = Channel()
    worker = Worker(channel)

    def fork_ahead() -> tuple[int, int]:
        """A child that waits for its turn, so that forking overlaps with the state before it."""
        turn, give_turn = os.pipe()
        if (pid := os.fork()) == 0:
            forbid_processes()
            os.close(give_turn)
            if not os.read(turn, 1):
                os._exit(0)
            os.close(turn)
            worker.serve_one_state(channel.receive())
        os.close(turn)
        return pid, give_turn

    following = fork_ahead()
    while True:
        pid, give_turn = following
        os.write(give_turn, b".")
        os.close(give_turn)
        following = fork_ahead()
        if os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) != _ENDED:
            return


def serve_once(standard_path: list[str], address_space: int, file_size: int) -> None:
    """The portable path: a new process for each fresh state."""
    with suppress(ImportError):
        import resource

        for limit, size in ((resource.RLIMIT_FSIZE, file_size), (resource.RLIMIT_AS, address_space)):
            with suppress(ValueError, OSError):
                resource.setrlimit(limit, (size, size))
    channel = Channel()
    channel.watch_for_the_judge()
    worker = Worker(channel)
    sys.path[:] = standard_path
    worker.serve_one_state(channel.receive())
