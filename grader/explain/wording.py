"""Say what was expected and what happened, in a sentence and as the last line of a repro."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from grader.checks.compare import same
from grader.checks.verdicts import UNSTATED, Failed
from grader.languages.repro import ABOUT_STRUCTURE, MAX_SHOWN, Dialect, Spelling, Unwritable
from grader.model.calls import Call
from grader.model.values import Ref, StandIn, Thrown, mapped


@dataclass(frozen=True)
class Told:
    message: str
    expected: str | None
    actual: str | None
    repro: str | None


def describe(reason: Failed, calls: Sequence[Call], spelling: Spelling) -> Told:
    dialect = spelling.language.dialect(spelling)
    expected, actual, about = _plain(reason.expected), _plain(reason.actual), reason.message
    if isinstance(expected, Ref) and isinstance(actual, Ref) and calls:
        # "Expected a Money, got a Money" would say nothing, so the comparison itself is shown.
        if calls[-1].member is None or calls[-1].member.name != "__eq__":
            calls, about = (
                [*calls, Call("is_same", target=actual, arguments=(expected,))],
                about or "the very same object",
            )
        expected, actual = True, False
    if (
        actual is UNSTATED
        and isinstance(expected, Thrown)
        and calls
        and calls[-1].member
        and calls[-1].gives.kind != "none"
    ):
        actual = calls[-1].result
    if calls and (field := dialect.hidden_field(calls[-1])) and expected is not UNSTATED:
        about = f"{about}, in {field}" if about else field
    expected_text = None if expected is UNSTATED else dialect.show(expected)
    actual_text = _actual_text(dialect, actual, expected)
    message, remark = _sentences(reason, about, expected_text, actual_text)
    if expected_text and max(len(expected_text), len(actual_text or "")) > MAX_SHOWN:
        message += _first_difference(dialect, actual, expected, reason.tolerance)
    if not calls:
        return Told(message, expected_text, actual_text, None)
    last = calls[-1]
    if last.action in ABOUT_STRUCTURE or (dialect.hidden_field(last) and expected is UNSTATED):
        if (name := dialect.class_name(last.class_name)) not in message:
            message = remark = f"In the class {name}: {message}"
        if not any(call.action == "call" for call in calls):  # There is nothing to do but to look at the class.
            return Told(message, expected_text, actual_text, None)
    try:
        gathered = (
            last.exhausted or (actual is not UNSTATED and last.result != actual) or reason.mistake == "endless-loop"
        )
        return Told(message, expected_text, actual_text, dialect.program(calls, remark, gathered))
    except Unwritable:
        story = spelling.language.dialect(spelling).in_words(calls)
        return Told(f"{message} {story}", expected_text, actual_text, None)


def _plain(value: Any) -> Any:
    """Without stand-ins, so that nothing that is done to it here reaches the worker."""
    return mapped(value, lambda part: part._stands_for if isinstance(part, StandIn) else part)


def _actual_text(dialect: Dialect, actual: object, expected: object) -> str | None:
    if isinstance(actual, Thrown):
        return actual.name
    if actual is UNSTATED:
        return "no exception" if isinstance(expected, Thrown) else None
    return dialect.show(actual)


def _sentences(reason: Failed, about: str, expected: str | None, actual: str | None) -> tuple[str, str]:
    """The message, and the comment on the repro's last line."""
    threw = isinstance(reason.actual, Thrown)
    if expected is None:
        if threw:
            return about, f"expected no exception, got {actual}"
        return about + (f" It returned {actual}." if actual else ""), about
    comparison = f"expected {expected}, got {actual}"
    if reason.mistake == "not-started":
        return about, comparison
    if threw:
        return f"Expected {expected}, but {about}", comparison
    remark = f"{about}: {comparison}" if about else comparison
    return remark[0].upper() + remark[1:] + ".", remark


def _first_difference(dialect: Dialect, actual: Any, expected: Any, tolerance: float) -> str:
    """For two values that are too long to be shown whole."""
    if type(actual) is int and type(expected) is int:
        return f" The difference is {dialect.show(actual - expected)}."
    if type(actual) is not type(expected) or not isinstance(actual, list | tuple | str | bytes):
        return ""
    for index, (found, wanted) in enumerate(zip(actual, expected, strict=False)):
        if not same(found, wanted, tolerance):
            return f" They first differ at index {index}: expected {dialect.show(wanted)}, got {dialect.show(found)}."
    return f" The length must be {len(expected):,}, but is {len(actual):,}." if len(actual) != len(expected) else ""
