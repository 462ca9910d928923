"""How a check says that something is wrong, or that it cannot tell."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn

from grader.model.calls import Opaque, Thrown
from grader.model.result import Location, TranscriptLine

UNSTATED: Any = object()


class Failed(AssertionError):
    """The student's code did something wrong."""

    def __init__(
        self,
        message: str = "",
        *,
        expected: Any = UNSTATED,
        actual: Any = UNSTATED,
        mistake: str = "",
        trace: Sequence[Location] = (),
        transcript: Sequence[TranscriptLine] = (),
        cause: str = "",
    ) -> None:
        super().__init__(message)
        self.message, self.expected, self.actual, self.mistake = message, expected, actual, mistake
        self.trace, self.transcript, self.cause = tuple(trace), tuple(transcript), cause
        self.is_kind: Callable[[str], bool] = lambda kind: False


class Undecided(Exception):
    """The evidence does not settle the check, so a person must."""

    def __init__(self, question: str, transcript: Sequence[TranscriptLine]) -> None:
        super().__init__(question)
        self.question, self.transcript = question, tuple(transcript)


class Skipped(Exception):
    """The case could not be set up, through a fault that another item is charged with."""

    def __init__(self, cause: Failed | None = None) -> None:
        super().__init__()
        self.cause = cause


def same(actual: Any, expected: Any, tolerance: float = 0) -> bool:
    """Equality that keeps True apart from 1, and "1" from both. A whole number serves for a float."""
    if isinstance(expected, float) and type(actual) in (int, float):
        if math.isnan(expected):
            return bool(actual != actual)
        return (
            abs(actual) < 1e308 and math.isclose(actual, expected, rel_tol=tolerance, abs_tol=tolerance)
        ) or actual == expected
    if isinstance(expected, list | tuple):
        return (
            isinstance(actual, list | tuple)
            and len(actual) == len(expected)
            and all(same(a, e, tolerance) for a, e in zip(actual, expected, strict=True))
        )
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(same(actual[key], expected[key], tolerance) for key in expected)
        )
    if type(expected) is int and type(actual) is float:
        return same(actual, float(expected), tolerance)
    return isinstance(actual, bool) == isinstance(expected, bool) and bool(actual == expected)


def expect(actual: Any, expected: Any, *, tolerance: float = 0, about: str = "") -> None:
    """Fail unless the two are the same. Numbers may differ by `tolerance`, relative or absolute.

    The repro ends with the latest call. If `actual` is not simply its result, say with `about` what it is.
    """
    if not same(actual, expected, tolerance):
        pretends = isinstance(actual, Opaque) and actual.equals_everything
        raise Failed(about, expected=expected, actual=actual, mistake="equals-everything" * pretends)


@contextmanager
def raises(kind: str) -> Iterator[None]:
    """Fail unless the block throws `kind`, given by its Java name, or a subclass."""
    try:
        yield
    except Failed as failure:
        if failure.is_kind(kind):
            return
        if isinstance(failure.actual, Thrown):
            failure.expected = Thrown(kind)
        raise
    raise Failed(expected=Thrown(kind))


def fail(message: str, *, transcript: Sequence[TranscriptLine] = (), cause: str = "") -> NoReturn:
    """Fail with a sentence of your own. `cause` names a method, as "Class.method", that was seen to answer wrongly."""
    raise Failed(message, transcript=transcript, cause=cause)


def review(question: str, *, transcript: Sequence[TranscriptLine] = ()) -> NoReturn:
    """Leave the item to a person, with the one question that they must answer."""
    raise Undecided(question, transcript)


def assume(condition: object) -> bool:
    """Leave this case out unless the condition holds. Hypothesis's own warns when it is run on saved cases."""
    if not condition:
        from hypothesis.errors import UnsatisfiedAssumption

        raise UnsatisfiedAssumption
    return True


def skip() -> NoReturn:
    """Leave this case out: it says nothing about this submission."""
    raise Skipped


@dataclass(frozen=True)
class Attempt:
    """What happened when something was tried."""

    value: Any = None
    failure: Failed | None = None

    @property
    def ok(self) -> bool:
        return self.failure is None

    def gave(self, expected: Any) -> bool:
        return self.ok and same(self.value, expected)

    def threw(self, kind: str = "") -> bool:
        """Whether it threw `kind`, or with no kind, any exception but a template's placeholder."""
        if self.failure is None or not isinstance(self.failure.actual, Thrown):
            return False
        return self.failure.is_kind(kind) if kind else not self.failure.mistake

    @property
    def mistake(self) -> str:
        """The id of the common mistake that stopped it, such as "endless-recursion", if any."""
        return self.failure.mistake if self.failure else ""


def attempt(action: Callable[..., Any], *arguments: Any) -> Attempt:
    """Call `action`, and report a failure instead of raising it. For probes and named mistakes."""
    try:
        return Attempt(action(*arguments))
    except Failed as failure:
        return Attempt(failure=failure)
    except Skipped as skipped:
        return Attempt(failure=Failed(skipped.cause.message if skipped.cause else ""))
