"""Gather inputs that the solution answers, having learned from it which objects can be made and what the domain is."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from typing import TypeVar

from grader.assignment.cases import Case
from grader.assignment.variants import reference_files
from grader.authoring.generation.cases import Inventor, draws
from grader.authoring.generation.constants import Constants, constants_of
from grader.authoring.generation.domain import Domain
from grader.authoring.generation.draw import Draw
from grader.authoring.generation.guessing import Slot, best_guesses
from grader.authoring.generation.layouts import Inputs
from grader.authoring.generation.sources import InputSource, source_for
from grader.authoring.generation.stated import constants_behind
from grader.authoring.generation.values import CannotMake
from grader.authoring.search.attempts import attempt_on
from grader.authoring.search.candidates import Attempt, Candidate, size_of
from grader.authoring.search.footprints import NO_FOOTPRINT, Line
from grader.authoring.search.nulls import with_refused_nulls
from grader.authoring.search.peers import with_other_objects
from grader.authoring.search.probing import first_domain, probed
from grader.authoring.search.steering import STRAYING_SHARE, Search
from grader.authoring.search.surrounded import in_surroundings, most_in_the_same, refuse_what_is_kept
from grader.authoring.solution.answering import Tried, shorten_time_limit
from grader.authoring.solution.solution import Solution
from grader.checks.declarations import Check
from grader.checks.inputs import draw as draw_with_hypothesis
from grader.checks.proxies.caller import Caller
from grader.checks.proxies.objects import new_stand_in
from grader.checks.session.session import Session
from grader.checks.verdicts import Failed, Skipped
from grader.grading.grader import Grader
from grader.grading.judge.runner import Runner
from grader.grading.uploads.upload import submission_of
from grader.languages.base import Selection
from grader.model.errors import CannotPass
from grader.model.interface import Member
from grader.model.values import New, objects_in
from grader.sandbox.protocol.codec import Decoder, compact, encode_plain
from grader.sandbox.protocol.messages import NO_BUDGET

T = TypeVar("T")
SEARCH_TICKS = 30_000
"""An input on which the solution needs more is not used, unless it needs more on all."""
SAMPLE_SIZE, MOST_SLOW_SAMPLES = 30, 5
"""Inputs for each check, from which the solution's behaviour is learned before the rest are gathered."""
TRIED_AFRESH = 4
STOCK_TRIES, STOCK_ROUNDS = 45, 4
MOST_CALLS_IN_AN_ARGUMENT = 8


class Gatherer:
    """Tries made-up inputs on the solution. After `get_ready`, each `gather` carries one check's search further."""

    def __init__(self, solution: Solution, runner: Runner, seed: int) -> None:
        """The runner has the solution's code, with the coverage `route`."""
        self._solution, self._runner, self._seed, plan = solution, runner, seed, runner.plan
        self.inventor = Inventor(plan.checks_file, plan.assignment.interface, seed)
        self._decoder = Decoder(plan.checks_file.value_classes, frozenset(plan.assignment.interface.class_named))
        self.found: dict[str, list[Candidate]] = {}
        """By the name of a check, all that has been gathered."""
        self._searches: dict[str, Search | None] = {}
        self._domains: dict[str, Domain] = {}
        self._heavy: set[str] = set()
        """The checks for which `SEARCH_TICKS` are too few."""
        self._constants: dict[str, Constants] = {}

    @property
    def obstacles(self) -> dict[str, Exception]:
        """For each check, why the first input that could not be used was not."""
        return {name: search.obstacle for name, search in self._searches.items() if search and search.obstacle}

    def get_ready(
        self, checks: Sequence[Check], known: Mapping[str, list[Case]], advance: Callable[[], object] = lambda: None
    ) -> dict[str, list[Case]]:
        """Guess what is not declared, and learn how the solution behaves. Gives the inputs that showed that."""
        if any(check.about for check in checks):
            self.stock_up()
        sample = dict(known)
        for check in checks:
            self._settle(check)
            if check.surroundings.may_be_kept and not check.fresh_state:
                apart = self._in_surroundings(replace(check, fresh_state=True), TRIED_AFRESH)
                refuse_what_is_kept(check, self._solution.answerer, apart)
            found = self._sample(check, SAMPLE_SIZE, 4 * SAMPLE_SIZE)
            sample[check.name] = sorted([*known.get(check.name, ()), *(each.inputs for each in found)], key=size_of)
            advance()
        self._solution.learn_behaviour(sample)
        self.inventor.left_out = {*self._solution.answerer.behaviour.queries, *self._solution.erratic}
        return sample

    def gather(
        self, check: Check, count: int, focus: Collection[Line] = (), start: Sequence[Case] = (), hasty: bool = False
    ) -> list[Candidate]:
        """About so many more. If `hasty`, objects are not queried, so the answers are incomplete."""
        behaviour = self._solution.answerer.behaviour
        if search := self.search_for(check):
            first = [*check.examples, *map(self.decoded, start)]
            queries, behaviour.queries = behaviour.queries, [] if hasty else behaviour.queries
            try:
                found = self.trying(check, lambda attempt: search.run(attempt, count, first, focus))
            finally:
                behaviour.queries = queries
            if check.name not in self._heavy:  # Those are run again, since the mutants' budget goes by their ticks.
                self._solution.answerer.remember_runs(check, (each.tried for each in found))
        else:
            found = self._drawn_by_the_author(check, count)
        self.found.setdefault(check.name, []).extend(found)
        return found

    def for_contracts(self, check: Check, room: int) -> list[Candidate]:
        """Cases that no search for values comes upon, made out of those that were gathered.

        They have refused nulls, or other objects of the class. The check has `room` for so many cases of any kind.
        """
        cases = sorted((each.inputs for each in self.found[check.name] if not each.strays), key=size_of)
        if not (cases and (about := check.about)):
            return []
        subject, tried = self.inventor.subject(check), dict[str, Candidate]()
        cases, surroundings = most_in_the_same(cases)

        def make(attempt: Attempt) -> list[Tried]:
            def answer(case: Case) -> Tried:
                candidate = attempt(self.decoded(case | surroundings))
                return tried.setdefault(candidate.text, candidate).tried

            made = list(with_refused_nulls(subject, about.is_sequence, cases, answer, self._solution.selection.files))
            if about.is_sequence:
                made += with_other_objects(subject, self.inventor.interface, cases, answer, max(room, 0))
            return made

        found = [tried[compact(each.inputs)] for each in self.trying(check, make)]
        self.found[check.name] += found
        return found

    def decoded(self, case: Case) -> Inputs:
        return {name: self._decoder.decode_saved(form) for name, form in case.items()}

    def search_for(self, check: Check) -> Search | None:
        """The one that the solution steers. None if the author draws the inputs in a way of their own."""
        if check.name not in self._searches:
            self._searches[check.name] = self._new_search(check, self.constants_for(check))
        return self._searches[check.name]

    def search_of(self, check: Check, runner: Runner, selection: Selection) -> Search | None:
        """A new one for other code, which also tries that code's constants."""
        own, theirs = self.constants_for(check), self._read_constants(self._subject(check), runner, selection)
        numbers = [*theirs.numbers, *(each for each in own.numbers if each not in theirs.numbers)]
        return self._new_search(check, Constants(tuple(numbers), tuple(dict.fromkeys(theirs.texts + own.texts))))

    def trying(self, check: Check, action: Callable[[Attempt], T]) -> T:
        """The action is given a way to try inputs on the solution."""
        answerer = self._solution.answerer
        with self._runner.connection.allowance.capped(NO_BUDGET if check.name in self._heavy else SEARCH_TICKS):
            return self._runner.in_session(lambda session: action(partial(attempt_on, answerer, session, check)))

    def _new_search(self, check: Check, constants: Constants) -> Search | None:
        if (source := self._source(check)) is None:
            return None
        if source.family not in self._domains:
            numbers, probes = self.constants_for(check).numbers, self._draws(check, "probes")
            first = first_domain(source, probes, numbers)
            self._domains[source.family] = self.trying(check, lambda each: probed(first, source, each, probes, numbers))
        random = Random(f"{self._seed} {check.name}")
        return Search(source, self._domains[source.family], constants, random)

    def _source(self, check: Check) -> InputSource | None:
        return None if check.surroundings else source_for(check, self.inventor, list(self._solution.checks.values()))

    def _in_surroundings(self, check: Check, count: int) -> list[Candidate]:
        seed, constants = self._seed + len(self.found.get(check.name, ())), self.constants_for(check)
        source = source_for(check, self.inventor, list(self._solution.checks.values()))
        domain = source and check.about and first_domain(source, self._draws(check, "probes"), constants.numbers)
        drawn = draw_with_hypothesis(check, seed, count) if check.strategies and not source else [{}]

        def arguments(draw: Draw) -> Inputs:
            inputs = source.new(draw) if source else self.decoded(draw.random.choice(drawn))
            return domain.fitted(inputs, draw.random) if domain else inputs

        def gather(attempt: Attempt) -> list[Candidate]:
            own = draws(Random(f"{seed} {check.name}"), constants, STRAYING_SHARE)
            assignment = self._runner.plan.assignment
            return in_surroundings(check, assignment, arguments, own, lambda case: attempt(self.decoded(case)), count)

        return self.trying(check, gather)

    def _drawn_by_the_author(self, check: Check, count: int) -> list[Candidate]:
        if check.surroundings:
            return self._in_surroundings(check, count)
        seed = self._seed + len(self.found.get(check.name, ()))
        cases = draw_with_hypothesis(check, seed, count if check.cases else 0)
        return [each for each in self._tried(check, cases) if not each.tried.obstacle]

    def _tried(self, check: Check, cases: Sequence[Case]) -> list[Candidate]:
        """With the whole budget, since such a check may be about speed."""
        tried = self._solution.answerer.try_all(check, cases)
        return [Candidate(self.decoded(each.inputs), each, NO_FOOTPRINT) for each in tried]

    def _sample(self, check: Check, count: int, tries: int) -> list[Candidate]:
        """Usable inputs from the first domain, with no steering."""
        if (source := self._source(check)) is None:
            return self._drawn_by_the_author(check, min(count, tries) // 2 if check.surroundings else count)
        domain = first_domain(source, self._draws(check, "probes"), self.constants_for(check).numbers)

        def sample(attempt: Attempt) -> list[Candidate] | None:
            found: dict[str, Candidate] = {}
            slow = 0
            for draw in islice(self._draws(check, "sample"), tries):
                with suppress(CannotMake):
                    candidate = attempt(domain.fitted(source.new(draw), draw.random))
                    found |= {candidate.text: candidate} if candidate.is_usable else {}
                    slow += candidate.had_an_accident
                if len(found) >= count // source.cost + 4 or slow >= MOST_SLOW_SAMPLES or not check.parameters:
                    break
            return None if slow and not found else list(found.values())

        if (found := self.trying(check, sample)) is None and check.name not in self._heavy:
            self._heavy.add(check.name)
            found = self.trying(check, sample)
        return found or []

    def stock_up(self) -> None:
        """Find objects that the solution can construct. It takes rounds, since one may be made of others."""
        members = self.inventor.interface.members.values()
        constructors = [member for member in members if member.kind == "constructor"]
        is_nested = any(part.kind == "class" for c in constructors for p in c.parameters for part in p.type.walk())
        for round_number in range(STOCK_ROUNDS if is_nested or self.inventor.fillers else 1):
            for constructor in constructors:
                construct = partial(self._constructible, constructor, f"{round_number}")
                self._guess(self.inventor.unsettled(constructor), lambda: len(construct()))  # noqa: B023
                stock = self.inventor.maker.stock.setdefault(constructor.owner, [])
                found = {compact(encode_plain(each)): each for each in [*stock, *construct()]}
                stock[:] = [found[text] for text in sorted(found, key=len)]

    def _constructible(self, constructor: Member, purpose: str) -> list[New]:
        random = Random(f"{self._seed} {constructor.key} {purpose}")

        def attempt_all(session: Session) -> list[New]:
            made = []
            for draw in islice(draws(random, self._constants_of(constructor), 0), STOCK_TRIES):
                session.begin_case()
                with suppress(CannotMake, CannotPass, Failed, Skipped):
                    arguments = tuple(self.inventor.arguments(constructor, draw))
                    new = New(constructor.owner, arguments, self.inventor.filling(constructor.owner, draw))
                    if sum(len(each.calls) for each in objects_in(new)) <= MOST_CALLS_IN_AN_ARGUMENT:
                        Caller(session, new_stand_in).construct(new)
                        made.append(new)
            return made

        return self._solution.runner.in_session(attempt_all)

    def _settle(self, check: Check) -> None:
        """Guess the types of the parameters that the check needs and that nothing describes."""
        if check.about is None:
            return
        subject = self.inventor.subject(check)
        slots = self.inventor.unsettled(subject)
        if not check.about.is_sequence:
            slots = [slot for slot in slots if slot[1] in (p.name for p in subject.parameters[: len(check.parameters)])]

        def variety() -> int:
            found = self._sample(check, 100, 25)
            self._heavy.discard(check.name)
            return len(found) + len({repr(each.tried.answers) for each in found})

        self._guess(slots, variety)

    def _guess(self, slots: list[Slot], score: Callable[[], int]) -> None:
        if new := [slot for slot in slots if slot not in self.inventor.guesses]:
            best_guesses(new, self.inventor.guesses, self.inventor.interface, score)

    def _draws(self, check: Check, purpose: str) -> Iterator[Draw]:
        return draws(Random(f"{self._seed} {check.name} {purpose}"), self.constants_for(check), 0)

    def _subject(self, check: Check) -> Member | None:
        return self.inventor.subject(check) if check.about else None

    def constants_for(self, check: Check) -> Constants:
        return self._constants_of(self._subject(check))

    def _constants_of(self, member: Member | None) -> Constants:
        key = "" if member is None else member.key if member.static else member.owner
        if key not in self._constants:
            self._constants[key] = self._read_constants(member, self._runner, self._solution.selection)
        return self._constants[key]

    @staticmethod
    def _read_constants(member: Member | None, runner: Runner, selection: Selection) -> Constants:
        """Without a member, those of all the code."""
        connection, files, language = runner.connection, selection.files, selection.language
        if member is None:
            names = {method.name for file in files for method in language.outline(file).methods}
        elif member.kind == "variable":
            return constants_behind(member, selection)
        elif member.static:
            names = {connection.bindings[member.key].name}
        else:
            names = {connection.class_names.get(member.owner, "")}
        return constants_of(files, language, names)


@contextmanager
def gathering(grader: Grader, solution: Solution, seed: int) -> Iterator[Gatherer]:
    with grader.connected(
        submission_of(reference_files(grader.assignment, solution.selection.language.name)),
        assertions=True,
        coverage="route",
    ) as (runner, _):
        shorten_time_limit(runner.connection)
        yield Gatherer(solution, runner, seed)
