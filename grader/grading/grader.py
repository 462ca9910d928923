"""Grade one submission from start to finish."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from grader.assignment.variants import Variant, wrong_and_right
from grader.checks.outside import outside_inputs
from grader.checks.session.connection import Connection, Reached
from grader.checks.session.failures import FATAL_ACCIDENTS
from grader.grading.connecting import Ungradable, connect, does_not_compile
from grader.grading.examiner import Examiner, sparing_the_verdict
from grader.grading.explain.causes import with_root_causes
from grader.grading.judge.blank import blank_result
from grader.grading.judge.library import ScriptLibrary
from grader.grading.judge.plan import Plan
from grader.grading.judge.runner import Runner
from grader.grading.judge.score import Verdict, score_item, with_penalties
from grader.grading.newer import excused, note_on
from grader.grading.uploads.upload import submission_of
from grader.languages import WARM_MODULES, lack, language_title
from grader.languages.base import Coverage, Program, Selection
from grader.languages.newer import deserved
from grader.languages.opening import open_languages
from grader.model.errors import InputError
from grader.model.result import (
    Finding,
    Fix,
    ItemResult,
    Note,
    Person,
    Result,
    Source,
)
from grader.model.spec import Assignment
from grader.model.submission import Submission

if TYPE_CHECKING:
    from grader.languages.edits import Edit

Explored = tuple[tuple[Finding, ...], list[Note]]
Explore = Callable[["Grader", Runner, list[str]], Explored]


class Grader:
    """Grades any number of submissions of one assignment, one at a time. Close it when done."""

    def __init__(
        self,
        assignment: Assignment,
        *,
        cache: bool = True,
        portable: bool = False,
        coverage: Coverage = "",
        cases: dict[str, list[dict[str, Any]]] | None = None,
        must_confine: bool = False,
    ) -> None:
        """`must_confine` is for other people's code."""
        self.assignment = assignment
        self._open, self._coverage = ExitStack(), coverage
        self.languages = self._open.enter_context(open_languages(portable, WARM_MODULES))
        self.languages.launcher.must_confine = must_confine
        try:
            self.plan = Plan(assignment, cache, cases)
        except BaseException:
            self.close()
            raise
        self.library = ScriptLibrary(assignment) if cache else None

    def close(self) -> None:
        self._open.close()

    @contextmanager
    def connected(
        self, submission: Submission, assertions: bool = False, coverage: Coverage = ""
    ) -> Iterator[tuple[Runner, Selection]]:
        """A runner for the submission's code. Raises Ungradable if there is none to run."""
        value_classes, coverage = self.plan.value_classes, coverage or self._coverage
        with connect(submission, self.assignment, self.languages, value_classes, coverage, assertions) as connected:
            yield Runner(self.plan, connected[0], self.library), connected[1]

    def examiner(self, runner: Runner, selection: Selection, stop_at_a_loop: bool = False) -> Examiner:
        return Examiner(runner, selection, self._connected_variant, stop_at_a_loop)

    def try_variants(self, language: str) -> None:
        """Raises InputError unless every variant that students' tests are to meet can be run."""
        if any(item.catches for item in self.assignment.items) and not self.assignment.is_handout:
            wrong, right = wrong_and_right(self.assignment, language)
            for variant in (*wrong.values(), *right):
                with self._connected_variant(variant):
                    pass

    @contextmanager
    def _connected_variant(self, variant: Variant) -> Iterator[tuple[Connection, Selection]]:
        with ExitStack() as stack:
            try:
                runner, selection = stack.enter_context(self.connected(submission_of(variant.files)))
            except Ungradable as error:
                raise InputError(
                    f"The {language_title(variant.language)} variant {variant.name} cannot be run. {error}"
                ) from None
            for error_in_it in (*runner.connection.program.broken, *runner.connection.program.repairs):
                raise InputError(
                    f"The variant {variant.name} does not compile: {error_in_it.location}: {error_in_it.error}"
                )
            yield runner.connection, selection

    def grade(
        self,
        submission: Submission,
        student: Person,
        *,
        explore: Explore | None = None,
        fixes: bool | None = None,
        only: Collection[str] = (),
        on_item: Callable[[ItemResult], None] = lambda item: None,
    ) -> Result:
        """`only` limits the grading to some items. `on_item` hears of each item as it is decided.

        `explore` is for `--fresh`: it tries new inputs on the checks that passed. The search for the edits that mend
        failures is brief, unless `fixes` is true, when it goes further, or false, when there is none.
        """
        launcher = self.languages.launcher
        launcher.disk_was_full = False
        result = self._graded(submission, student, explore, fixes, only, on_item)
        if any(item.fails_a_check for item in result.items):
            launcher.blame_a_full_disk()
        if outside_inputs(self.assignment.folder):  # No digest covers those, so no later run may keep this result.
            result = replace(result, digests=replace(result.digests, assignment=""))
        return result

    def _graded(
        self,
        submission: Submission,
        student: Person,
        explore: Explore | None,
        fixes: bool | None,
        only: Collection[str],
        on_item: Callable[[ItemResult], None],
    ) -> Result:
        try:
            with self.connected(submission) as (runner, selection):
                verdicts: list[Verdict] = []
                items, newer = [], runner.connection.program.newer
                examiner, language = self.examiner(runner, selection), selection.language.name
                wanted = [item for item in self.assignment.items if not only or item.id in only]
                for item in (item for item in wanted if not item.lint):
                    own = [excused(each, newer) for each in examiner.verdicts(self.plan.checks_of(item, language))]
                    verdicts += own
                    items.append(score_item(item, own))
                    on_item(items[-1])
                for index, item in enumerate(wanted):
                    if item.lint:
                        from grader.grading.lint.verdict import lint_item

                        items.insert(index, lint_item(item, examiner, verdicts))
                        on_item(items[index])
                findings, on_exploring = self._explored(explore, runner, verdicts) if explore else (None, [])
                on_exploring += examiner.notes()
                explained, found = with_root_causes(items, verdicts, examiner.evidence), tuple[Fix, ...]()
                is_searched = fixes is not False and not lack(language, "edits")
                if is_searched and any(item.fails_a_check for item in items):
                    explained, found = self._searched(submission, examiner, explained, verdicts, bool(fixes))
        except Ungradable as error:
            return self._ungraded(error, submission, student, only)
        connection, program = runner.connection, runner.connection.program
        on_loading = [] if program.newer else connection.notes  # They would call the same lines mistakes.
        result = replace(
            blank_result(self.plan, submission.digest, student, "failed"),
            language=selection.language.name,
            items=explained,
            fixes=found,
            sought_fixes=is_searched,
            sought_further=is_searched and bool(fixes),
            repairs=tuple(program.repairs),
            notes=(*_notes_on_compiling(program), *selection.notes, *program.notes, *on_loading, *on_exploring),
            findings=findings,
            protections=connection.worker.protections,
            sources=tuple(self._sources(runner, examiner.reached, selection, items)),
        )
        return with_penalties(result, self.assignment.policy)

    def _searched(
        self,
        submission: Submission,
        examiner: Examiner,
        items: tuple[ItemResult, ...],
        verdicts: list[Verdict],
        goes_further: bool,
    ) -> tuple[tuple[ItemResult, ...], tuple[Fix, ...]]:
        """The items with the lines that edits have shown to be at fault, and those edits."""
        from grader.grading.fixing.search import FURTHER, USUAL, find_fixes

        launcher, fixes = self.languages.launcher, tuple[Fix, ...]()
        was_full, effort = launcher.disk_was_full, FURTHER if goes_further else USUAL
        with sparing_the_verdict():
            items, fixes = find_fixes(examiner, items, verdicts, effort, partial(self._edited, submission))
        launcher.disk_was_full = was_full  # No verdict hangs on what edited code could write.
        return items, fixes

    @contextmanager
    def _edited(self, submission: Submission, edits: "Sequence[Edit]") -> Iterator[Examiner]:
        from grader.languages.edits import applied

        sources = (replace(file, text=applied(edits, file.path, file.text) or file.text) for file in submission.sources)
        with self.connected(replace(submission, sources=tuple(sources))) as (runner, selection):
            yield self.examiner(runner, selection, stop_at_a_loop=True)

    def _explored(self, explore: Explore, runner: Runner, verdicts: list[Verdict]) -> Explored:
        passed = [verdict.check for verdict in verdicts if verdict.status == "passed"]
        with sparing_the_verdict():
            return explore(self, runner, [check.name for check in passed if check.kind == "property"])
        return (), [Note("fresh-skipped", "A check broke on a new input, so the search for failures is incomplete.")]

    def _ungraded(self, error: Ungradable, submission: Submission, student: Person, only: Collection[str]) -> Result:
        result = blank_result(self.plan, submission.digest, student, error.status, error.problem, error.cause)
        items = tuple(item for item in result.items if not only or item.id in only)
        result = replace(result, items=items).totalled()
        if error.selection is None:
            return result
        sources = tuple(Source(file.path, file.text, cells=file.cells) for file in error.selection.files)
        language, notes = error.selection.language.name, tuple(error.selection.notes)
        return replace(result, language=language, notes=notes, sources=sources)

    def _sources(
        self, runner: Runner, everything: Reached, selection: Selection, items: list[ItemResult]
    ) -> Iterator[Source]:
        # A worker that was killed took its measurements with it, so nothing can be said of that method.
        lost = {f.member for item in items for f in item.failures if any(m.id in FATAL_ACCIDENTS for m in f.mistakes)}
        lost |= {repair.method for repair in runner.connection.program.repairs if repair.method}
        yield from (
            Source(file.path, file.text, cells=file.cells) for file in selection.tests if file not in selection.files
        )
        for file in selection.files:
            statements = runner.connection.program.statements.get(file.path)
            # A worker that a test took with it left no measurements, and that may have been any of the code.
            if not self._coverage or statements is None or (self.assignment.has_suite and None in lost):
                yield Source(file.path, file.text, cells=file.cells)
                continue
            reached = {abs(line) for path, *pair in everything if path == file.path for line in pair}
            for method in selection.language.outline(file).methods:
                if method.name in lost:
                    reached.update(range(method.first_line, method.last_line + 1))
            unreached = sorted(line for line in statements if reached.isdisjoint(statements[line]))
            yield Source(file.path, file.text, tuple(unreached), file.cells)


def _notes_on_compiling(program: Program) -> list[Note]:
    notes = [does_not_compile(broken) for broken in deserved(program.broken, program.newer)]
    return [note_on(program.newer), *notes] if program.newer else notes
