"""Judge a student's answers in a sequence of calls, so that a check fails only through its own member's fault."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec

from grader.assignment.cases import SavedAnswer
from grader.checks.observations import Atom, Inside, Observation
from grader.checks.proxies.blocks import NothingToGoOn, Object
from grader.checks.proxies.comparison import Comparison
from grader.checks.verdicts import Failed, Skipped
from grader.model.interface import Member
from grader.model.types import OBJECT
from grader.model.values import SIMPLE, EnumConstant, Ref, Thrown, bare, objects_in, parts


class SpoiltByAsking(BaseException):
    """A query has changed the object, so the sequence starts again without it."""

    def __init__(self, query: str) -> None:
        super().__init__(query)
        self.query = query


class Referee:
    """Follows one sequence. At a difference from the solution, it asks the probe of blame whose fault that is.

    In that probe itself the sheet has an `inquiry`, and the referee only notes each answer.
    """

    def __init__(self, comparison: Comparison, unasked: Collection[str]) -> None:
        self._comparison, self._sheet = comparison, comparison.sheet
        self._inquiry = self._sheet.inquiry
        self._name = comparison.session.interface.family_name
        self._subject = self._name(self._sheet.subject) if self._sheet.subject else ""
        self._unasked = self._inquiry.unasked if self._inquiry else unasked
        self._steps: tuple[str, ...] = ()
        self._moment = 0
        self._keys: dict[str, str] = {}
        """For each family name, the member that was called or asked."""
        self._last_queries: dict[str, SavedAnswer] = {}
        self._wrong_queries: set[str] = set()
        self._filling: set[str] = set()
        """The family names of the members that were called on arguments before those were passed."""
        self._excused: Failed | None = None
        self._passed_over: Failed | None = None
        """Another member's wrong answer in a step. It may have left the object wrong too."""
        self._has_seen_it_work = False

    def uncompared(self, member: Member) -> None:
        """It was called to make another object, which a later step is given."""
        self._add_step(member)

    def note_arguments(self, given: Sequence[Any]) -> None:
        for new in objects_in(given):
            self._filling.update(self._name(f"{new.class_name}.{call[0]}") for call in new.calls)

    def step(self, member: Member, target: Object | None, take: Callable[[], Any]) -> Any:
        name, position = self._name(member.key), self._sheet.position
        before = self._contents(target)
        try:
            result = take()
        except Failed as failure:
            self._note(member.key, self._sheet.answers[position], failure, target, before)
            if not (target and member.kind == "method" and self._can_pass_over(member.key, failure)):
                self._stop_at(member.key, failure)
            self._excused = self._passed_over = self._passed_over or failure
            self._add_step(member)
            return None
        answer = self._sheet.answers[position]
        self._note(member.key, answer, None, target, before)
        says_something = answer.raised or answer.printed or (answer.gave is not None and member.kind != "constructor")
        self._has_seen_it_work |= self._subject in (name, *self._steps[1:]) and bool(says_something)
        self._add_step(member)
        return result

    def match_queries(self, target: Object, queries: Sequence[SavedAnswer]) -> None:
        """Of the object that the sequence is about, or of another that the latest step had to do with."""
        self._moment += 1
        for query in (each for each in queries if self._name(each.to) not in self._unasked):
            name, before = self._name(query.to), self._contents(target)
            self._keys[name] = query.to
            try:
                self._comparison.match_query(target, query)
            except Failed as failure:
                self._note(query.to, query, failure, target, before, is_query=True)
                self._wrong_queries.add(name)
                if self._is_excused(query.to, failure):
                    self._excused = self._excused or failure
                elif not self._inquiry:
                    raise
            else:
                self._note(query.to, query, None, target, before, is_query=True)
                shows_an_effect = self._steps[-1] == self._subject and self._last_queries.get(name) != query
                self._has_seen_it_work |= name == self._subject or shows_an_effect
            self._last_queries[name] = query

    def match_as_before(self, other: Object, queries: Sequence[SavedAnswer], member: Member) -> None:
        """The object that `member` took or gave must answer as it did then. If not, the two share their parts."""
        for query in queries:
            if self._name(query.to) not in {*self._unasked, *self._wrong_queries}:
                self.uphold(member, partial(self._still_answers, other, query), certain=True)

    def uphold(self, member: Member, contract: Callable[[], object], certain: bool = False) -> None:
        """Test something more that must hold of the member, once the sequence is over."""
        try:
            contract()
        except Failed as failure:
            self._moment += 1
            self._note(member.key, SavedAnswer(member.key), failure, None, (), certain=certain)
            self._stop_at(member.key, failure)

    def finish(self) -> None:
        if self._excused and not self._has_seen_it_work:
            raise Skipped(self._excused)

    def _still_answers(self, other: Object, query: SavedAnswer) -> None:
        try:
            self._comparison.match_query(other, query)
        except Failed as failure:
            failure.message = failure.message or "changing one object must not change the other"
            raise

    def _add_step(self, member: Member) -> None:
        self._steps += (self._name(member.key),)
        self._keys[self._steps[-1]] = member.key
        self._moment += 1

    def _can_pass_over(self, key: str, failure: Failed) -> bool:
        """If `add` always returns the wrong thing, only what comes after it can show whether other members work."""
        has_thrown = isinstance(failure.actual, Thrown) or isinstance(failure.expected, Thrown)
        return not has_thrown and failure.mistake in ("", "wrong-return-type") and self._is_excused(key, failure)

    def _stop_at(self, key: str, failure: Failed) -> Any:
        """Nothing is known of the object after this failure."""
        if self._is_excused(key, failure):
            raise Skipped(failure) from None
        if self._inquiry:
            raise NothingToGoOn from None
        raise failure

    def _is_excused(self, key: str, failure: Failed) -> bool:
        """True if another member only answered wrongly. Raises Skipped if another has spoilt the object."""
        name, culprits = self._name(key), self._comparison.culprits()
        self._keys[name] = key
        if any(each.changes_state and each.member in self._filling - {self._subject} for each in culprits):
            raise Skipped(failure)
        asked = [each for each in culprits if each.is_query and each.member in self._keys.keys() - self._unasked]
        culprit = next(iter([*asked, *(each for each in culprits if each.explains(name, self._steps))]), None)
        failure.cause = self._keys[culprit.member if culprit else name]
        if culprit is None and self._passed_over:
            raise Skipped(self._passed_over)
        if culprit is None or culprit.member == self._subject:
            return False
        if asked:
            raise SpoiltByAsking(culprit.member)
        if culprit.changes_state:
            raise Skipped(failure)
        return True

    def _note(
        self,
        key: str,
        answer: SavedAnswer,
        failure: Failed | None,
        target: Object | None,
        before: tuple[Atom, ...],
        *,
        is_query: bool = False,
        certain: bool = False,
    ) -> None:
        if not self._inquiry:
            return
        inside = None
        if self._inquiry.looks_inside:
            forms = [answer.gave, *(state.items.gave for state in answer.objects if state.items)]
            wanted = frozenset(_atoms(list(map(self._comparison.session.decoder.decode_saved, forms))))
            given = frozenset(_atoms(bare(failure.actual))) if failure else wanted
            inside = Inside(before, self._contents(target), given, wanted)
        shows = any(self._last_queries.get(self._name(each.to), each) != each for each in answer.then)
        observation = Observation(
            member=self._name(key),
            steps=self._steps,
            moment=self._moment,
            question=answer.given,
            expected=msgspec.json.encode([answer.gave, answer.raised, answer.printed, answer.objects]),
            right=failure is None,
            certain=certain or bool(failure and failure.mistake),
            is_query=is_query,
            changes_things=not is_query and (shows or self._comparison.caller.members[key].type.kind == "none"),
            inside=inside,
        )
        self._inquiry.observations.append(observation)

    def _contents(self, target: Object | None) -> tuple[Atom, ...]:
        caller = self._comparison.caller
        if self._inquiry and self._inquiry.looks_inside and isinstance(target, Ref):
            with suppress(Failed, Skipped), caller.own_business(), caller.session.unlisted():
                held = parts(bare(caller.operate("contents", target, OBJECT)))
                return tuple(next(_atoms(value), (False, None)) for value in held)
        return ()


def _atoms(value: Any) -> Iterator[Atom]:
    if isinstance(value, EnumConstant):
        yield False, value.name
    elif type(value) in SIMPLE and value is not None:
        yield isinstance(value, bool), round(value, 6) if isinstance(value, float) else value
    else:
        yield from (atom for part in parts(value) for atom in _atoms(part))
