"""Notice a parameter that the grader cannot make, such as a pen or a socket, by what the solution does with a guess.

Such a function still answers some inputs, such as a count of 0, on which it never uses the parameter. Cases made of
those would pass any code.
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from random import Random

from grader.authoring.generation.cases import Inventor, draws
from grader.authoring.generation.constants import Constants
from grader.authoring.generation.guessing import USUAL_TYPES, Slot
from grader.authoring.generation.values import CannotMake
from grader.authoring.solution.answering import Answerer
from grader.authoring.solution.fairness import Unfair, Unfairness
from grader.checks.declarations import Check
from grader.checks.verdicts import Failed
from grader.model.values import Thrown
from grader.sandbox.protocol.codec import encode_inputs

TRIES = 18


def refuse_misfits(checks: Iterable[Check], inventor: Inventor, answerer: Answerer) -> None:
    """Change each guess that does not fit for one that does. Raises Unfair where there is none."""
    flaws = [flaw for check in checks if check.about and (flaw := _Fitting(check, inventor, answerer).flaw())]
    if flaws:
        raise Unfair(flaws)


class _Fitting:
    """Tries the guessed types of one check's parameters on the solution."""

    def __init__(self, check: Check, inventor: Inventor, answerer: Answerer) -> None:
        self._check, self._inventor, self._answerer = check, inventor, answerer
        self._subject = inventor.subject(check)

    def flaw(self) -> Unfairness | None:
        guesses, subject, members = self._inventor.guesses, self._subject, self._inventor.interface.members
        own = [slot for slot in guesses if slot[0] == subject.key]
        constructors = [
            key for key, each in members.items() if (each.kind, each.owner) == ("constructor", subject.owner)
        ]
        stored = [] if subject.static else [slot for slot in guesses if slot[0] in constructors and slot not in own]
        if not (own or stored) or (error := self._trial()[0]) is None:
            return None
        blamed: list[Slot] = []
        for slot in own:
            first = guesses[slot]
            for guesses[slot] in (choice for choice in USUAL_TYPES if choice != first):
                other, answered = self._trial()
                if other is None and answered:
                    return None
                # The same error in the same place, but about another type, is about this parameter.
                if other and (other.actual, other.trace) == (error.actual, error.trace):
                    blamed += [slot] if other.exception_message != error.exception_message else []
            guesses[slot] = first
        names = " or ".join(dict.fromkeys(name for _, name in blamed or stored or own))
        detail = (
            f"The grader cannot make what {subject.name} needs as {names}: line {error.trace[0].line} fails on all that"
            f" it tried ({error.exception_message}). If {names} is plain data, give it a type or an example. If not,"
            " write the check yourself, or mark it by hand."
        )
        return Unfairness(self._check, "unusable", detail)

    def _trial(self) -> tuple[Failed | None, int]:
        """An error that shows a value to be of the wrong type, if there is one; and how many inputs were answered."""
        cases = []
        for draw in islice(draws(Random(0), Constants(), 0), TRIES):
            with suppress(CannotMake):
                inputs = self._inventor.inputs(self._check, draw)
                cases.append(encode_inputs(inputs))
        tried = self._answerer.try_all(self._check, cases)
        answered = sum(not each.obstacle for each in tried)
        errors = [
            each.obstacle
            for each in tried
            if isinstance(each.obstacle, Failed) and each.obstacle.trace and each.answers
            # No guess is None, so that is the solution's own doing.
            if each.answers[-1].to == self._subject.key and "NoneType" not in each.obstacle.exception_message
        ]
        lacks_a_method = [each for each in errors if each.actual == Thrown("AttributeError")]
        wrong_types = [each for each in errors if each.actual == Thrown("TypeError")]
        # A few of the latter may be a slip in a rare branch.
        return next(iter(lacks_a_method + (wrong_types if len(wrong_types) > answered else [])), None), answered
