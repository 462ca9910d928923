"""Run an assignment's suite on its solution, which shows what tests it has and which of them can count."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from grader.assignment.suite_file import FILE_NAME, FORMAT, SavedTest, current_tests, read_saved, suite_files
from grader.assignment.variants import reference_files
from grader.checks.session.connection import Connection
from grader.grading.connecting import Ungradable, connect
from grader.grading.suites.running import SuiteRun, find_tests, run_tests
from grader.grading.uploads.upload import submission_of
from grader.languages import WARM_MODULES
from grader.languages.capabilities.suites import ReadyTests, Suites, Tests
from grader.languages.opening import open_languages
from grader.model.cache import read_cached, write_cached
from grader.model.errors import InputError, MissingTool
from grader.model.spec import Assignment
from grader.model.storage import digest, engine_digest

LONGEST_SECONDS = 120
"""For one test on the solution."""


class SolutionUnderTest:
    """In one language, ready for tests."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def find(self, files: Mapping[str, bytes]) -> SuiteRun:
        return find_tests(self.connection, self._ready(files), LONGEST_SECONDS)

    def first_to_fail(self, files: Mapping[str, bytes], tests: Sequence[SavedTest]) -> SavedTest | None:
        run = run_tests(self.connection, self._ready(files), tests, until_costly=True)
        return next((test for test in tests if not run.of(test).passed), None)

    def _ready(self, files: Mapping[str, bytes]) -> ReadyTests:
        connection = self.connection
        return connection.language.need(Suites).prepare_tests(
            Tests(dict(files)), connection.program, connection.assignment
        )


@contextmanager
def solution_in(language: str, assignment: Assignment, portable: bool) -> Iterator[SolutionUnderTest]:
    """Raises Ungradable if there is none that can be run."""
    submission = submission_of(reference_files(assignment, language))
    with (
        open_languages(portable, WARM_MODULES) as languages,
        connect(submission, assignment, languages, {}) as (connection, _),
    ):
        yield SolutionUnderTest(connection)


def require_a_whole_list(assignment: Assignment, portable: bool, for_a_copy: bool = False) -> None:
    """Raises InputError if the list of tests is of format 1, and grades otherwise than a new one would.

    A handout or a bundle also depends on what Gradescope is to show, which that format did not hold.
    """
    saved = read_saved(assignment.folder) if assignment.has_suite else None
    if saved is None or saved.format == FORMAT:
        return
    for language, tests in current_tests(assignment).items():
        key = digest([engine_digest(), assignment.digest, language, f"whole list {for_a_copy}"])
        if language not in assignment.provided or read_cached(key):
            continue
        # Without a solution, this is a handout or a bundle. Without its tools, nothing in that language is graded.
        with suppress(Ungradable, MissingTool), solution_in(language, assignment, portable) as solution:
            found = solution.find(suite_files(assignment.folder))
            now = (run.as_saved(0) for run in found.tests.values() if run.passed)
            if changed := _essentials(tests, for_a_copy) ^ _essentials(list(now), for_a_copy):
                raise InputError(
                    f"{assignment.folder / FILE_NAME} was made by an earlier propgrade, and is wrong about"
                    f' {min(test.name for test in changed)}. Run: grader cases "{assignment.folder}"'
                )
            write_cached(key, b"yes")


def _essentials(tests: Sequence[SavedTest], for_a_copy: bool) -> set[SavedTest]:
    bare = {replace(test, seconds=0, title="") for test in tests}
    return bare if for_a_copy else {replace(test, shown="never", instead="") for test in bare}
