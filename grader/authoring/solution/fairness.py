"""The reasons why a check cannot hold students to the solution's answers, and what an author can do about each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from grader.checks.declarations import Check
from grader.model.errors import InputError

Flaw = Literal["random", "clock", "state", "order", "line order", "unset", "overflow", "rounding", "unusable"]
HANGS_ON: dict[Flaw, str] = {
    "random": "random numbers",
    "clock": "the clock",
    "state": "the calls before, as with a global counter",
    "order": "the order of a set or a hash map",
    "line order": "the order of a set or a hash map",
    "unset": "a variable that was never given a value",
    "overflow": "an int that overflows",
    "rounding": "the last bit of a float",
}
_ADVICE: dict[Flaw, str] = {
    "random": "No seed makes two right programs draw the same. Write a check that scripts the draws, or one with"
    " chance=True that tests what must hold of every answer.",
    "clock": "A saved answer would go out of date. Pass the date or the time in, as an argument or as input.",
    "state": "Add fresh_state=True to its @check.",
    "order": "Sort in the solution, or use comparing(result=any_order).",
    "line order": 'Sort in the solution, or compare the output with any_order or ignoring("order").',
    "unset": "Give it one in the solution.",
    "overflow": "Use long in the solution. If the overflow is meant, give an example that has it.",
    "rounding": "Round what it gives to fewer digits, or give examples that are further from a tie.",
}


@dataclass(frozen=True)
class Unfairness:
    """Why one check cannot hold students to the solution's answers."""

    check: Check
    flaw: Flaw
    detail: str = ""

    @property
    def reason(self) -> str:
        """With what to do."""
        return self.detail or f"The solution's answer hangs on {HANGS_ON[self.flaw]}. {_ADVICE[self.flaw]}"

    def __str__(self) -> str:
        return f"{self.check.where}: {self.check.name} cannot be compared. {self.reason}"


class Unfair(InputError):
    """Some checks cannot be made fair. `grader new --from` catches this, and loosens them or leaves them out."""

    def __init__(self, found: Sequence[Unfairness]) -> None:
        super().__init__("\n".join(map(str, found)))
        self.found = found
