"""Work out which members are at fault, so that one mistake in a class costs one item.

A wrong answer after a sequence of calls is the fault of the member that gave it, or of one that spoilt the object
before. No single case can tell, so this runs them all, as a probe, once something has differed. It takes the shortest
sequence that goes wrong, has `suspects.py` say who is to blame for it, sets aside all that this explains, and goes on
with what is left.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import msgspec

from grader.assignment.cases import Case
from grader.checks.declarations import Check
from grader.checks.observations import Culprit, Inquiry, Observation
from grader.checks.proxies.student import Student
from grader.checks.session.session import Session
from grader.checks.verdicts import Failed, Skipped, Undecided
from grader.grading.judge.live import BLAME_PROBES, run_case, sheet_of
from grader.grading.judge.plan import Plan
from grader.grading.judge.suspects import Evidence

LOOKS = 12
"""So many of the shortest sequences that go wrong are run again, with a look inside the object at each call."""


@dataclass(frozen=True, eq=False)
class _Played:
    """One case, and the answers in it that nothing has explained yet."""

    check: Check
    case: Case
    subject: str
    observations: list[Observation]

    @property
    def fault(self) -> Observation | None:
        return next((each for each in self.observations if not each.right), None)


def find_culprits(session: Session, plan: Plan, hidden: bool) -> list[list[object]]:
    """Each `Culprit` as plain data.

    Public checks go by public cases alone, as they must in a handout. Hidden checks start from what those showed, so
    that the two do not charge one mistake to different members.
    """
    known = msgspec.convert(session.probed(BLAME_PROBES[False]), list[Culprit]) if hidden else []
    cases = [
        _Played(check, case, session.interface.family_name(check.about.key), [])
        for check in plan.checks_file.checks.values()
        if check.about and check.about.is_sequence and check.hidden == hidden
        for case in plan.cases[check.name]
    ]
    search = _Search(partial(_observed, session, Student(session)), partial(_reached_from, session), known)
    return [list(msgspec.structs.astuple(culprit)) for culprit in search.culprits_in(cases)]


def _observed(session: Session, student: Student, played: _Played, inquiry: Inquiry) -> list[Observation]:
    sheet = sheet_of(played.check, played.case)
    sheet.inquiry = inquiry
    with suppress(Failed, Skipped, Undecided):
        run_case(student, session, played.check, played.case, sheet)
    return inquiry.observations


def _reached_from(session: Session, member: str) -> set[str]:
    """The members that this one calls in the student's code, also through others."""
    if (graph := session.connection.call_graph) is None:
        return set()
    interface = session.interface
    entries = {at: interface.family_name(key) for key in interface.members for at in graph.entries.get(key, ())}
    reached = [at for at, name in entries.items() if name == member]
    for at in reached:  # It grows.
        reached += {link.callee for link in graph.routines[at].links if link.certain}.difference(reached)
    return {entries[at] for at in reached if at in entries} - {member}


class _Search:
    """Finds one culprit after another. `observed` runs a case on the student's code."""

    def __init__(
        self,
        observed: Callable[[_Played, Inquiry], list[Observation]],
        reached_from: Callable[[str], set[str]],
        known: Sequence[Culprit],
    ) -> None:
        self._observed, self._reached_from = observed, reached_from
        self._known, self._found = known, list(known)
        self._changing: set[str] = set()
        """The members that were seen to change an object, whether or not their answers are explained."""
        self._looked: dict[tuple[str, int], list[_Played]] = {}
        """By the member that answers wrongly, and the number of culprits that were known."""

    def culprits_in(self, cases: Sequence[_Played]) -> list[Culprit]:
        """In the order in which they are to be tried as explanations."""
        everything = left = self._played(cases)
        while faults := _faults(left):
            fault = faults[0][0]
            culprit = self._culprit_of(fault, left)
            if culprit and culprit.member == _just_before(fault) != fault.member and not culprit.is_query:
                culprit = self._hidden_behind(culprit, left) or culprit
            if culprit is None:  # The checks in which it shows are charged.
                alike = {played for each, played in faults if _outline(each) == _outline(fault)}
                left = [played for played in left if played not in alike]
                continue
            self._found.append(culprit)
            left = self._played(left) if culprit.is_query else [self._unexplained(each) for each in left]
        new = self._found[len(self._known) :]
        return [*self._known, *(each for each in new if each.changes_state or self._is_needed(each, everything))]

    def _played(self, cases: Sequence[_Played], also_unasked: str = "", looks_inside: bool = False) -> list[_Played]:
        unasked = frozenset([also_unasked, *(each.member for each in self._found if each.is_query)])
        again = [replace(each, observations=self._observed(each, Inquiry(unasked, looks_inside))) for each in cases]
        steps = (each for played in again for each in played.observations if not each.is_query)
        self._changing.update(
            each.member for each in steps if each.changes_things or (each.inside and each.inside.changed)
        )
        return list(map(self._unexplained, again))

    def _unexplained(self, played: _Played) -> _Played:
        def is_explained(answer: Observation) -> bool:
            return any(culprit.explains(answer.member, answer.steps) for culprit in self._found)

        return replace(played, observations=[each for each in played.observations if not is_explained(each)])

    def _culprit_of(self, fault: Observation, left: list[_Played], likeliest: str = "") -> Culprit | None:
        faults = _faults(left)
        if (key := (fault.member, len(self._found))) not in self._looked and not fault.certain:
            shortest = [played for each, played in faults if each.member == fault.member][:LOOKS]
            self._looked[key] = self._played(shortest, looks_inside=True)
        looked = self._looked.get(key, [])
        if query := self._query_that_spoils(looked, {played.subject for _, played in faults}):
            return Culprit(query, changes_state=True, is_query=True)
        charged = {each.member for each in self._found}
        evidence = Evidence(
            [each.observations for each in left],
            [each.observations for each in looked],
            self._reached_from,
            charged,
            self._changing,
        )
        # Only a member whose own check will fail can take the blame. Otherwise nothing would be charged.
        for suspect in evidence.suspects(fault, likeliest):
            own = (each for each, played in faults if played.subject == suspect.member)
            if suspect.member in charged or any(suspect.explains(each.member, each.steps) for each in own):
                return suspect
        return None

    def _query_that_spoils(self, looked: list[_Played], failing: set[str]) -> str | None:
        """One that changes the object, as a cache may too, and without which other members answer rightly."""

        def wrong_answers(cases: list[_Played], query: str) -> int:
            return sum(not each.right and each.member != query for played in cases for each in played.observations)

        answers = (each for played in looked for each in played.observations if each.is_query)
        for query in dict.fromkeys(each.member for each in answers if each.inside and each.inside.changed):
            if query in failing and wrong_answers(self._played(looked, query), query) < wrong_answers(looked, query):
                return query
        return None

    def _hidden_behind(self, culprit: Culprit, left: list[_Played]) -> Culprit | None:
        """A second mistake, which a first that shows at once would excuse, since all the sequences call both.

        It is in a member that goes wrong in most of the sequences that were right until it was called.
        """
        faults = _faults(left)
        wrong = Counter(_just_before(fault) for fault, _ in faults)
        tried = Counter(name for played in left for name in _called_while_right(played))
        for fault, _ in faults:
            name = _just_before(fault)
            if name != culprit.member and culprit.member in fault.steps and 2 * wrong[name] > tried[name]:
                other = self._culprit_of(fault, left, likeliest=name)
                return other if other and other.member in (name, fault.member) else None
        return None

    def _is_needed(self, culprit: Culprit, everything: list[_Played]) -> bool:
        """Not if it only answers wrongly after another, which was found later, has spoilt the object."""
        later = [each for each in self._found[self._found.index(culprit) :] if each.changes_state]
        wrong = (a for played in everything for a in played.observations if a.member == culprit.member and not a.right)
        return any(answer.certain or all(each.member not in answer.steps for each in later) for answer in wrong)


def _faults(cases: Sequence[_Played]) -> list[tuple[Observation, _Played]]:
    """The first wrong answer of each case that has one: the certain ones, then the soonest."""
    faults = [(fault, played) for played in cases if (fault := played.fault)]
    return sorted(faults, key=lambda pair: (not pair[0].certain, len(pair[0].steps) + (not pair[0].is_query)))


def _outline(fault: Observation) -> tuple[str, set[str]]:
    """Faults with the same have the same suspects."""
    return fault.member, set(fault.steps)


def _just_before(fault: Observation) -> str:
    """The step at which it went wrong."""
    return fault.steps[-1] if fault.is_query else fault.member


def _called_while_right(played: _Played) -> set[str]:
    fault = played.fault
    answers = played.observations[: played.observations.index(fault) + 1] if fault else played.observations
    return {each.member for each in answers if not each.is_query}
