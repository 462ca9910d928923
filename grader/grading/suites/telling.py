"""Put a test that did not pass into words: the test, what it expected and got, and the student's own lines."""

import re

from grader.assignment.suite_file import SavedTest
from grader.checks.session import failures
from grader.checks.session.connection import Connection
from grader.checks.verdicts import Failed
from grader.grading.explain.failure import spelling_of
from grader.grading.judge.plan import Planned
from grader.grading.judge.score import Verdict
from grader.grading.suites.running import TestRun
from grader.grading.suites.sources import TestSources, excerpt
from grader.languages.capabilities.calls import repro_writer
from grader.model.mistakes import COMMON
from grader.model.result import Failure
from grader.model.wording import cut
from grader.sandbox.protocol import messages

MAX_MESSAGE, MAX_VALUE = 600, 400
_WHO = "The test"
_ASSERTIONS = {"AssertionError", "Failed", "AssertionFailedError"}


def short_name(name: str) -> str:
    """Without its file and class."""
    function, bracket, parameters = name.partition("[")
    return cut(function.rpartition("::")[2] + bracket + parameters, 120)


def title_of(test: SavedTest) -> str:
    title = re.sub(r"^\[\d+\] ", "", test.title)  # JUnit numbers a set of parameters, as its name already does.
    return f"{short_name(test.name)}: {title}" if title else short_name(test.name)


def failure_of(test: SavedTest, run: TestRun, sources: TestSources, connection: Connection) -> Failure:
    ended = run.ended or messages.TestEnded("failed")
    if instead := test.instead or run.began.instead:
        return Failure(check=test.name, title=title_of(test), message=cut(instead, MAX_MESSAGE))
    reason = _reason(test, run, connection)
    expected, actual = (text and cut(text, MAX_VALUE) for text in (ended.expected, ended.actual))
    is_comparison = expected is not None and actual is not None
    message = f"Expected {expected}, got {actual}." if is_comparison else reason.message
    if is_comparison and (own_words := _authors_words(ended)):
        message += f"\n{own_words}"
    if ended.given:
        message = f"With {cut(ended.given, MAX_VALUE)}:\n{message}"
    mistakes = (COMMON[reason.mistake],) if reason.mistake else ()
    trace = tuple(map(connection.program.in_cells, reason.trace))
    return Failure(
        check=test.name,
        title=title_of(test),
        message=message,
        expected=expected if is_comparison else None,
        actual=actual if is_comparison else None,
        repro=cut(ended.example, 4 * MAX_MESSAGE) or _source(test, ended, sources, connection),
        hint=" ".join(f"{mistake.title}. {mistake.hint}" for mistake in mistakes) or None,
        mistakes=mistakes,
        location=trace[0] if trace else None,
        trace=trace,
    )


def in_doubt(check: Planned, title: str, doubt: str, fails_anyway: bool) -> Verdict:
    """For a pass that proves nothing. A person decides, unless the item has failed already."""
    message = f"{cut(doubt, MAX_MESSAGE)} So this proves nothing" + (
        "." if fails_anyway else ", and a person must look."
    )
    return Verdict(
        check, "failed" if fails_anyway else "review", Failure(check=check.name, title=title, message=message)
    )


def is_an_assertion(error: messages.Raised | messages.Accident | None) -> bool:
    return isinstance(error, messages.Raised) and not _ASSERTIONS.isdisjoint(error.lineage)


def _reason(test: SavedTest, run: TestRun, connection: Connection) -> Failed:
    if run.stopped:
        return failures.stopped(_WHO, run.stopped)
    if run.left_out:
        return failures.from_reply(_WHO, messages.Accident("missing-member", run.left_out, []), connection.language)
    if run.ended is None:
        return Failed("The test did not run with this code, so it has not passed.")
    error = run.ended.error
    if run.ended.outcome == "passed":
        return Failed(f"The test gave {run.ended.score or 0:g} of {test.weight:g} points.")
    if run.ended.outcome == "skipped":
        return Failed("The code made the test skip itself, so it has not passed.")
    if error is None or (isinstance(error, messages.Raised) and not error.lineage):
        return Failed("The test failed.")
    if is_an_assertion(error) and not error.trace:
        return Failed(cut(error.message.strip(), MAX_MESSAGE) or "An assertion does not hold.")
    who = error.trace[0].function if error.trace and error.trace[0].function.isidentifier() else _WHO
    return failures.from_reply(who, error, connection.language)


def _authors_words(ended: messages.TestEnded) -> str:
    """The message that the assertion was given, without what the framework adds to it."""
    text = ended.error.message if ended.error else ""
    found = re.match(r"(?s)(?!assert )(.+?)(\nassert | ==> expected: <| expected:<)", text) or re.search(
        r"(?s) : (.+)$", text
    )
    return cut(found[1].strip(), MAX_MESSAGE) if found else ""


def _source(test: SavedTest, ended: messages.TestEnded, sources: TestSources, connection: Connection) -> str | None:
    if (written := sources.find(test.name)) is None:
        return None
    inside = [
        frame.line for frame in ended.test_frames if frame.file == written.file.path and frame.line in written.lines
    ]
    comment = repro_writer(spelling_of(connection)).comment
    return excerpt(written, inside[0] if inside else None, f"  {comment} <-- fails here")
