"""How one check came out."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from grader.checks.session.failures import FATAL_ACCIDENTS
from grader.checks.verdicts import Failed, Undecided
from grader.model.calls import Call

if TYPE_CHECKING:
    from grader.assignment.cases import Case
    from grader.checks.session.playback import Guess


@dataclass
class Outcome:
    """What running a check over its cases found, before it is explained or scored."""

    status: Literal["passed", "failed", "review", "skipped"]
    reason: Failed | Undecided | None = None
    index: int = 0
    """Of the case that decided it."""
    calls: list[Call] = field(default_factory=list)
    case: "Case | None" = None
    """The one that failed."""
    guess: "Guess | None" = None
    """The replies to the check's script, if it has one."""
    is_slow: bool = False
    """It passed, although it did not finish on the largest inputs."""

    @property
    def had_a_fatal_accident(self) -> bool:
        return isinstance(self.reason, Failed) and self.reason.mistake in FATAL_ACCIDENTS
