"""The supervisor's main loop: it answers the judge, and starts a process for each run of a program."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import msgspec

from grader.sandbox.channel import Channel, end_the_family
from grader.sandbox.executables.counters import Counters
from grader.sandbox.executables.dialogue import RunningProgram
from grader.sandbox.executables.meter import Meter
from grader.sandbox.executables.patches import PatchReader
from grader.sandbox.executables.settings import Executable, SupervisorSettings
from grader.sandbox.executables.starting import Confine, Starter
from grader.sandbox.executables.watching import IdleWatcher, Watcher
from grader.sandbox.folder import Folder
from grader.sandbox.process import code_folder_of
from grader.sandbox.protocol import messages


class Supervisor:
    """Serves one student's executables, one run at a time."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._load: messages.Load[SupervisorSettings] = channel.receive(
            msgspec.json.Decoder(messages.Load[SupervisorSettings])
        )
        self.settings = self._load.settings
        self.code_folder = code_folder_of(Path.cwd())
        self._folder = Folder(self._load.data)
        self._counters = None if os.name == "nt" else Counters(self.code_folder)
        self._meter: Meter

    def serve(self, watcher: Watcher, confine: Confine) -> None:
        starter = Starter(self.settings, self.code_folder, self._counters, watcher, confine)
        for executable in self.settings.executables.values():
            # This is tried before `Loaded`, after which a failure would count as the student's.
            if not os.access(path := starter.install(executable)[0], os.X_OK):
                sys.exit(f"{path} cannot be run. If its disk forbids programs, set TMPDIR to a folder on another.")
        self._channel.send(messages.Loaded())
        executables, patches = self.settings.executables, PatchReader()
        while True:
            match self._channel.receive():
                case messages.Fresh() as fresh:
                    twins = self.settings.twins if fresh.twin and fresh.twin.unset else {}
                    executables = self.settings.executables | twins | patches.executables_in(fresh.patch or {})
                    self._meter = Meter(self._counters, fresh, self._load.coverage == "route")
                    self._folder.stock()
                    self._channel.send(messages.Ready())
                case messages.Budget(ticks=ticks):
                    self._meter.budget = ticks
                case messages.Main(program=name) as request:
                    self._run(executables[name], request, starter, watcher)
                case messages.End():
                    self._channel.send(self._meter.ended())
                case request:
                    sys.exit(f"A plain executable cannot answer {type(request).__name__}.")

    def _run(self, executable: Executable, request: messages.Main, starter: Starter, watcher: Watcher) -> None:
        self._folder.write(request.files)
        self._meter.begin_run(executable)
        with starter.started(executable, request.arguments) as (process, terminal):
            program = RunningProgram(process, terminal, self._channel.send, str(self.code_folder))
            last = program.follow(watcher, self._meter, self._answer, self._load.output_limit, self.settings.memory)
            if process.returncode is not None:
                last.files = self._folder.read()
            self._channel.send(last)
            if process.returncode is None:
                self._answer()

    def _answer(self) -> messages.Line:
        """The judge's next line. If it sends `End` instead, it is told to end this worker, and with it the program."""
        while not isinstance(request := self._channel.receive(), messages.Line):
            if isinstance(request, messages.End):
                self._channel.send(self._meter.ended(spent=True))
        return request


def serve_by_forking(forbid_processes: Callable[[], None]) -> None:
    """The fork server calls this, once it has confined this process."""
    from grader.sandbox.confine import Narrowing, allow_only_siblings, fix_addresses
    from grader.sandbox.executables.listening import CallWatcher

    supervisor = Supervisor(Channel())
    narrowing = Narrowing([*supervisor.settings.readable, str(supervisor.code_folder)])

    def confine(executable: Executable, is_an_original: bool) -> None:
        fix_addresses()
        narrowing.apply(os.getcwd(), may_see_itself=executable.is_sanitized)
        (allow_only_siblings if is_an_original else forbid_processes)()

    watcher: Watcher
    try:
        watcher = CallWatcher()
    except (OSError, ImportError, RuntimeError):  # The last two are for a machine without libseccomp.
        watcher = IdleWatcher()
    supervisor.serve(watcher, confine)


def serve_once() -> None:
    """The portable path."""
    channel = Channel()
    channel.watch_for_the_judge(end_the_family)
    Supervisor(channel).serve(IdleWatcher(), lambda executable, is_an_original: None)
