"""Run one mutant after another in the solution's own worker, which spares starting a process for each."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from grader.authoring.audit.mutants import Planted
from grader.checks.session.allowance import BRIEF_TICKS
from grader.checks.session.connection import Following
from grader.grading.connecting import Ungradable
from grader.grading.grader import Grader
from grader.grading.judge.runner import Runner
from grader.grading.uploads.upload import submission_of
from grader.languages.capabilities.edits import SmallEdits
from grader.sandbox.protocol.messages import NO_BUDGET

TIMES_THE_TICKS = 4


class DoesNotRun(Exception):
    """The mutant does not compile, or cannot be loaded."""


class MutantBench:
    """A mutant that cannot be patched in gets a worker of its own."""

    def __init__(self, grader: Grader, solution: Runner, is_patient: bool = False) -> None:
        """Unless `is_patient`, a mutant that is much slower than the solution is taken to loop."""
        self._grader, self._runner, connection = grader, solution, solution.connection
        self._ticks = NO_BUDGET if is_patient else max(BRIEF_TICKS, TIMES_THE_TICKS * connection.most_ticks)
        self._edits = connection.language.get(SmallEdits)
        files = self._edits.compiled_files(connection.program) if self._edits else []
        self._texts = {file.path: file.text for file in files}
        self._patches: dict[Planted, Future[dict[str, str] | None]] = {}

    def in_turn(self, mutants: Sequence[Planted]) -> Iterator[Planted]:
        """While one runs, the next are compiled. Those that need the compiler themselves therefore come last."""
        builder = ThreadPoolExecutor(1)
        try:
            for planted in filter(self._can_patch, mutants):
                self._patches[planted] = self._patches.get(planted) or builder.submit(self._patch, planted)
            yield from sorted(mutants, key=lambda planted: planted not in self._patches)
        finally:
            builder.shutdown(cancel_futures=True)

    @contextmanager
    def running(self, planted: Planted) -> Iterator[Runner]:
        """Raises DoesNotRun."""
        if self._can_patch(planted):
            if planted not in self._patches:
                self._patches[planted] = Future()
                self._patches[planted].set_result(self._patch(planted))
            if (patch := self._patches[planted].result()) is None:
                raise DoesNotRun
            # One mutant's states may share a process, which then compiles it only once. Two mutants never do.
            try:
                with self._runner.connection.following(Following(patch, self._ticks, is_rough=True)):
                    yield self._runner
            finally:
                self._runner.connection.end()
            return
        with ExitStack() as stack:
            try:
                runner = stack.enter_context(self._grader.connected(submission_of(planted.files)))[0]
            except Ungradable:
                raise DoesNotRun from None
            if runner.connection.program.broken or runner.connection.program.repairs:
                raise DoesNotRun
            with runner.connection.allowance.capped(self._ticks):
                yield runner

    def _can_patch(self, planted: Planted) -> bool:
        text = self._texts.get(planted.edit.path)
        return text is not None and planted.edit.applied_to(text) is not None

    def _patch(self, planted: Planted) -> dict[str, str] | None:
        assert self._edits
        connection = self._runner.connection
        return self._edits.patch(connection.program, [planted.edit], connection.assignment.counts_steps)
