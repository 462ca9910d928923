"""How much of a check a trivial program gets right: one that gives a constant, or hands back an argument.

That is read off the saved answers, so it needs no solution, and is the same in a handout.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

import msgspec

from grader.assignment.cases import ANSWERS, Case, Ran, SavedAnswer, inputs_of
from grader.checks.verdicts import ComparedLines
from grader.grading.judge.plan import Planned
from grader.model.calls import Json
from grader.sandbox.protocol.forms import leaves_of

_LONGEST_GUESS = 10
"""In lines, of an output that is put together from the commonest ones."""


class Guesses:
    def __init__(self, check: Planned, cases: Sequence[Case]) -> None:
        self._check, self._cases = check, cases
        self._answers = [msgspec.convert(case.get(ANSWERS, []), list[SavedAnswer]) for case in cases]
        self._is_one_run = all(len(answers) == 1 and answers[0].ran for answers in self._answers)
        outputs = [Counter(_lines_of(answer.ran)) for answers in self._answers for answer in answers if answer.ran]
        self._fixed = set.intersection(*map(set, outputs)) if outputs else set()
        """The lines that every run prints."""
        self._outputs = [self._varying(output.elements()) for output in outputs]

    def best(self, counted: Sequence[int]) -> float:
        """How many of these cases the best trivial program gets right. A run that is partly right counts in part."""
        if not self._is_one_run:
            right = Counter(guess for index in counted for guess in self._right_for(index))
            return max(right.values(), default=0)
        outputs = [self._outputs[index] for index in counted]
        common = [line for line, _ in Counter(line for each in outputs for line in each).most_common(_LONGEST_GUESS)]
        constants = [*outputs, *(Counter(common[:count]) for count in range(len(common) + 1))]
        echoes = (self._varying(_lines_in(inputs_of(self._cases[index]))) for index in counted)
        scores = [sum(_overlap(constant, each) for each in outputs) for constant in constants]
        return round(max([*scores, sum(map(_overlap, echoes, outputs))]), 2)

    def share_of(self, lines: ComparedLines | None) -> float:
        """How much of a wrong output is right. Extra lines count against it, or printing everything would pay."""
        if lines is None or not self._is_one_run:
            return 0
        matched, wanted, found = (self._varying(each).total() for each in lines)
        return min(matched / max(wanted, found), 1) if wanted or found else 1

    def _varying(self, lines: Iterable[str]) -> Counter[str]:
        return Counter(line for line in map(_plain, lines) if line and line not in self._fixed)

    def _right_for(self, index: int) -> set[Hashable]:
        """The trivial programs that pass this case."""
        answers, inputs = self._answers[index], inputs_of(self._cases[index])
        if self._check.is_sequence:
            return _right_in_a_sequence(answers, self._check.subject)
        if any(form not in inputs.values() for answer in answers for form in answer.arguments or ()):
            return set()  # An argument must change.
        handed_back = {name for name, form in inputs.items() if all(_hands_back(each, form) for each in answers)}
        return {frozenset(map(_outcome, answers)), *handed_back}


def _right_in_a_sequence(answers: Sequence[SavedAnswer], subject: str) -> set[Hashable]:
    """Only the member under test is trivial: it always answers alike, and changes nothing."""
    outcomes: set[Hashable] = set()
    before = None
    for answer in answers:
        if answer.to == subject:
            if before and answer.then and answer.then != before:
                return set()
            outcomes.add(_outcome(answer) if before is not None else msgspec.json.encode(answer.then))
        outcomes |= {_outcome(query) for query in answer.then if query.to == subject}
        before = answer.then
    return outcomes if len(outcomes) == 1 else set()


def _outcome(answer: SavedAnswer) -> bytes:
    return msgspec.json.encode([answer.gave, answer.raised, answer.printed, answer.objects, answer.ran])


def _hands_back(answer: SavedAnswer, form: Json) -> bool:
    return not answer.raised and (answer.gave == form or (answer.printed or "").strip() == str(form))


def _lines_of(ran: Ran) -> Iterator[str]:
    texts = [*ran.pieces, *filter(None, ran.files.values()), f"exit status {ran.status}" if ran.status else ""]
    return (_plain(line) for text in texts for line in text.splitlines())


def _plain(line: str) -> str:
    return "".join(line.casefold().split()) if any(map(str.isalnum, line)) else line.rstrip()


def _lines_in(form: Json) -> Iterator[str]:
    return (line for leaf in leaves_of(form) for line in str(leaf).splitlines())


def _overlap(guess: Counter[str], wanted: Counter[str]) -> float:
    return (guess & wanted).total() / max(guess.total(), wanted.total()) if guess or wanted else 1
