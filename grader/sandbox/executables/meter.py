"""One state of a supervisor, from `Fresh` to `End`: what its runs may spend, and what they were seen to do."""

from grader.sandbox.executables.counters import Counters, Header
from grader.sandbox.executables.settings import Executable
from grader.sandbox.protocol import messages

TICKS_FOR_A_BYTE, TICKS_FOR_A_LINE = 4, 100
"""Of output. Printing is the library's work, which spends no ticks, and a brief budget must soon stop a flood too."""
LEAST_FOR_OUTPUT = 100_000
"""Ticks, under any budget. The report of a crash must fit."""


class Meter:
    """Gives each run of a program that has ticks its budget, and gathers what `Ended` is to say."""

    def __init__(self, counters: Counters | None, fresh: messages.Fresh, wants_route: bool) -> None:
        self._counters, self._fresh = counters, fresh
        self.budget = fresh.ticks
        self._running: Executable | None = None
        self._given = self._for_output = 0
        self._ended = messages.Ended({}, route=messages.Route() if wants_route else None)

    def begin_run(self, executable: Executable) -> None:
        self._running, self._for_output = executable if executable.counts_in_a_tick else None, 0
        if self._counters and self._running:
            twin = self._fresh.twin or messages.Twin()
            self._given = min(self.budget * executable.counts_in_a_tick, messages.NO_BUDGET)
            header = Header(self._given, executable.choice, twin.floats, twin.chance, twin.clock)
            self._counters.begin(header, bool(executable.lines))

    def note_output(self, data: bytes) -> None:
        self._for_output += TICKS_FOR_A_BYTE * len(data) + TICKS_FOR_A_LINE * data.count(b"\n")

    @property
    def has_printed_too_much(self) -> bool:
        return bool(self._running) and self._for_output > max(self.budget, LEAST_FOR_OUTPUT)

    @property
    def is_spent(self) -> bool:
        return bool(self._counters and self._running and self._counters.header.left < 0)

    def refill(self) -> None:
        """The budget is for the work between two lines of input."""
        if self._counters and self._running:
            self._note_ticks((self._given - self._counters.header.left) // self._running.counts_in_a_tick)
            self._counters.refill(self._given)

    def exhaust(self) -> bool:
        """Have the program end itself, which spares ending the worker. False if it has no ticks."""
        if self._counters and self._running:
            self._counters.refill(-1)
        return bool(self._counters and self._running)

    def end_run(self) -> None:
        if self._counters and (executable := self._running):
            if not self.is_spent:
                self._note_ticks(self._for_output)
                self.refill()
            self._ended.leaned |= bool(self._counters.header.leaned)
            if self._fresh.tracing:
                self._ended.visits += self._counters.visits(executable.lines)
                del self._ended.visits[: -messages.MAX_VISITS]
            if self._ended.route and executable.lines:
                route = self._counters.route(executable.lines)
                self._ended.route.lines += route.lines
                self._ended.route.comparisons += route.comparisons
        self._running = None

    def ended(self, spent: bool = False) -> messages.Ended:
        self.end_run()
        self._ended.spent = spent
        return self._ended

    def _note_ticks(self, ticks: int) -> None:
        self._ended.most_ticks = max(self._ended.most_ticks, min(ticks, self.budget))
