"""The state of a comparison with the solution: how to compare, the answers so far, and which member is at fault."""

import re
from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from grader.assignment.cases import SavedAnswer
from grader.checks.observations import Inquiry
from grader.model.calls import Call
from grader.model.result import Location

if TYPE_CHECKING:  # Only authors need that module, and a self-check must start quickly.
    from grader.model.authoring import RequiredAssert


class Loosely(Enum):
    """The ways to compare, other than equality, that authors know as `any_order` and `same_type`."""

    ANY_ORDER = "any_order"
    SAME_TYPE = "same_type"


any_order = Loosely.ANY_ORDER
same_type = Loosely.SAME_TYPE
Manner = bool | Loosely | Callable[[Any, Any], object]
"""True is equality and False is not at all. A function is given the student's value, then the solution's."""


class Manners(Struct, frozen=True):
    """How a block compares. With None, the solution's behaviour decides whether to."""

    result: Manner
    output: Manner | None
    arguments: Manner | None
    tolerance: float
    errors: Manner = Loosely.SAME_TYPE


class Behaviour(Struct):
    """What has been learned of the solution's members, by their keys. It decides what an answer holds."""

    source_line: Callable[[str, int], str]
    queries: list[str] = []
    """The methods that tell something about an object and leave it as it was."""
    printers: set[str] = set()
    givers: set[str] = set()
    """Those that return something."""
    required_asserts: "set[RequiredAssert]" = set()
    saves_calls_of_runs: bool = False

    def raises_itself(self, name: str, place: Location) -> bool:
        """Whether the solution raises that exception there, as opposed to running into it."""
        line = self.source_line(place.file, place.line)
        if name == "NullPointerException" and "requireNonNull(" in line:
            return True
        return bool(re.search(rf"^\s*(raise|throw)\b|\b(raise|new)\s+[\w.]*\b{re.escape(name)}\b", line))


class AnswerSheet(Struct):
    """The answers of the case that is running: being compared with, or, given `behaviour`, being written."""

    answers: list[SavedAnswer]
    subject: str = ""
    """The key of the member that the check is about, if it names one."""
    blame_probe: str = ""
    """The probe that tells which members are at fault. Without one, every difference fails the check."""
    behaviour: Behaviour | None = None
    position: int = 0
    matched: set[Call] = set()
    """The calls that gave just what the solution's did."""
    inquiry: Inquiry | None = None
