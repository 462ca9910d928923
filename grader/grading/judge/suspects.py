"""Weigh one wrong answer: was the member that gave it wrong, or was the object, and then through which call?

The member is at fault unless something shows that the object was wrong already. In order of strength:

1. The member only hands out what the object holds, and the right answer was not in there.
2. (The other way.) Members that answer rightly show that the object did hold all that was needed.
3. Another member goes wrong in the same states or after the same call, and neither calls a member that goes wrong.
4. The member works well enough wherever one particular call has not been made.

A wrong object is the fault of the call that must be there for the wrong answers to show.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from grader.checks.observations import Culprit, Observation
from grader.model.contracts import TEXTS

ENOUGH_VARIETY = 3
"""A member that has given so many different right answers, or both of its two, is taken to work."""
Answers = Sequence[Observation]
"""Those of one sequence, in order."""


class Evidence:
    """All the answers that nothing has explained yet."""

    def __init__(
        self,
        sequences: Sequence[Answers],
        looked: Sequence[Answers],
        reached_from: Callable[[str], set[str]],
        at_fault: Collection[str],
        changing: set[str],
    ) -> None:
        """`looked` are the shortest that go wrong, with what was inside the object. `changing` members change it."""
        self._sequences, self._looked, self._changing = sequences, looked, changing
        self._reached_from = reached_from
        self._ever_wrong = {*at_fault, *(each.member for answers in sequences for each in answers if not each.right)}

    def suspects(self, fault: Observation, likeliest: str = "") -> Iterator[Culprit]:
        """For the first wrong answer of a sequence, the likeliest first."""
        itself = Culprit(fault.member, changes_state=False)
        calls = sorted(self._calls_behind(fault), key=lambda name: name != likeliest)
        if not fault.certain and calls and self._was_the_object_wrong(fault, calls[0]):
            yield Culprit(calls[0], changes_state=True)
        yield itself
        yield from (Culprit(name, changes_state=True) for name in calls)

    def _was_the_object_wrong(self, fault: Observation, call: str) -> bool:
        moment = next(moment for moment in self._moments if moment.get(fault.member) is fault)
        if any(self._lacked_the_answer(name) for name, answer in moment.items() if not answer.right):
            return True
        if self._others_show_the_answer(fault.member):
            return False
        return self._has_a_second_witness(fault.member, call) or self._works_without(fault, call)

    @cached_property
    def _moments(self) -> list[dict[str, Observation]]:
        """For each state that an object was in, what each member answered there."""
        moments: dict[tuple[int, int], dict[str, Observation]] = {}
        for number, answers in enumerate(self._sequences):
            for answer in answers:
                known = moments.setdefault((number, answer.moment), {}).setdefault(answer.member, answer)
                if known.right and not answer.right:  # A query that is also the next step.
                    moments[number, answer.moment][answer.member] = answer
        return list(moments.values())

    def _variety_without(self, member: str, call: str) -> int:
        """How many different right answers it gives where that call has not been made."""
        own = (each for answers in self._sequences for each in answers if each.member == member)
        return len({each.expected for each in own if each.right and call not in each.steps})

    def _first_wrong(self, member: str) -> list[Observation]:
        """In each sequence that has such an answer."""
        firsts = (next((a for a in answers if a.member == member and not a.right), None) for answers in self._sequences)
        return [each for each in firsts if each]

    def _lacked_the_answer(self, member: str) -> bool:
        seen = [(a.right, a.inside) for answers in self._looked for a in answers if a.member == member and a.inside]
        not_held = {inside.given for _, inside in seen if not inside.given.issubset(inside.before)}
        return (
            len(not_held) <= 1  # It may have one answer of its own for nothing, such as -1.
            and any(right and inside.given and inside.given not in not_held for right, inside in seen)
            and any(not right and not inside.wanted.issubset(inside.before) for right, inside in seen)
        )

    def _others_show_the_answer(self, member: str) -> bool:
        """Whether its answer follows from theirs, as a size does from a list's text, or `peek` from the next `pop`."""
        moments = [moment for moment in self._moments if member in moment]
        beside = [each for moment in moments if not moment[member].right for each in moment.values()]
        right = {each.member for each in beside} - {each.member for each in beside if not each.right}
        queries = sorted(right.intersection(each.member for each in beside if each.is_query))
        answers: dict[object, set[bytes]] = {}
        for moment in moments:
            state = tuple(moment[name].expected if name in moment else None for name in queries)
            answers.setdefault((moment[member].question, state), set()).add(moment[member].expected)
        if queries and all(len(each) == 1 for each in answers.values()):
            return True
        for other in right:
            pairs = {(moment[member].expected, moment[other].expected) for moment in moments if other in moment}
            if len(pairs) >= ENOUGH_VARIETY and all(own == its for own, its in pairs):
                return True
        return False

    def _has_a_second_witness(self, member: str, call: str) -> bool:
        for other in self._ever_wrong - {member}:
            called = self._reached_from(member) | self._reached_from(other)
            if not called.isdisjoint(self._ever_wrong):
                continue
            # Two members that take arguments are never asked in one state.
            shared = [moment for moment in self._moments if member in moment and other in moment]
            if _go_wrong_together(member, other, shared) if shared else self._goes_wrong_after(other, call):
                return True
        return False

    def _goes_wrong_after(self, member: str, call: str) -> bool:
        """Never without that call, and at least once where nothing else has changed the object."""
        wrong = self._first_wrong(member)
        return (
            all(call in each.steps and not each.certain for each in wrong)
            and any(self._changing.isdisjoint({*each.steps[1:]} - {call}) for each in wrong)
            and not self._others_show_the_answer(member)
        )

    def _works_without(self, fault: Observation, call: str) -> bool:
        """A query is asked after every call, so it must also go wrong straight after this one."""
        wrong = self._first_wrong(fault.member)
        possible = {each.expected for answers in self._sequences for each in answers if each.member == fault.member}
        enough = 2 if len(possible) == 2 else ENOUGH_VARIETY
        return self._variety_without(fault.member, call) >= enough and all(
            each.steps[-1] == call if each.is_query else call in each.steps for each in wrong
        )

    def _calls_behind(self, fault: Observation) -> list[str]:
        """The earlier calls that change things. First is the one that wrong answers need most, and right ones least."""
        earlier = dict.fromkeys(reversed(fault.steps))
        calls = [name for name in earlier if name in self._changing and name != fault.steps[0]]
        wrong = Counter(name for each in self._first_wrong(fault.member) for name in set(each.steps))
        variety = {name: self._variety_without(fault.member, name) for name in calls}
        destroyer = self._destroyer(fault.member)
        return sorted(calls, key=lambda name: (name != destroyer, -wrong[name], -variety[name])) or [*fault.steps[:1]]

    def _destroyer(self, member: str) -> str | None:
        """The call that took the right answer out of the object, in the shortest sequence, if the latest did."""
        answers = self._looked[0] if self._looked else []
        fault = next((each for each in answers if each.member == member and not each.right), None)
        step = fault and next((each for each in answers[: answers.index(fault)][::-1] if not each.is_query), None)
        if fault and fault.inside and step and step.inside:
            lost = fault.inside.wanted.intersection(step.inside.before).difference(step.inside.after)
            return step.member if lost else None
        return None


def _go_wrong_together(member: str, other: str, moments: Sequence[dict[str, Observation]]) -> bool:
    """One of the two is wrong wherever the other is. A text that is so says little: its wording may be wrong."""
    seen = {(moment[member].right, moment[other].right) for moment in moments if not moment[other].certain}
    wrong_alone = [name for name, pair in ((member, (False, True)), (other, (True, False))) if pair in seen]
    return (False, False) in seen and len(wrong_alone) < 2 and not any(w.endswith(TEXTS) for w in wrong_alone)
