"""From many inputs to the few that are saved: gather, try them on the mutants, and keep those that matter."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from random import Random

from grader.assignment.cases import Case
from grader.assignment.load import with_policy
from grader.authoring.audit.bench import MutantBench
from grader.authoring.audit.mutants import Planted, plant
from grader.authoring.audit.survivors import inquire
from grader.authoring.audit.waivers import read_waivers
from grader.authoring.cases.catching import CASES_FOR_A_RARE_FAULT, OBVIOUS, PooledCase, catch_all
from grader.authoring.cases.followers import answers_as, follows
from grader.authoring.cases.preview import screens
from grader.authoring.cases.spreading import filled_up, is_held_back
from grader.authoring.generation.guessing import for_the_author
from grader.authoring.search.candidates import Candidate, size_of
from grader.authoring.search.challenger import Challenger
from grader.authoring.search.footprints import NO_FOOTPRINT
from grader.authoring.search.gathering import Gatherer, gathering
from grader.authoring.search.misfits import refuse_misfits
from grader.authoring.search.summary import Summariser
from grader.authoring.solution.answering import Tried
from grader.authoring.solution.solution import Solution, why
from grader.authoring.surroundings.screens import call_screens
from grader.checks.declarations import Check
from grader.checks.inputs import examples_of
from grader.grading.grader import Grader
from grader.grading.pool import Setup
from grader.model.authoring import Update
from grader.report.progress import Progress
from grader.sandbox.protocol.codec import compact

POOL_FACTOR = 3.5
"""How many inputs are gathered for each that is kept. A hidden check takes its own from the same pool."""
SEARCH_ON_FACTOR = 1.5
"""How many more are gathered, if some mutants survive those."""
Needed = dict[str, dict[str, bool]]
"""For each check, by their text: the inputs that mutants need, and whether the fault that each shows is rare."""


class Chooser:
    """Chooses the cases to save for the checks that need the solution, in one run of `grader cases`."""

    def __init__(
        self, grader: Grader, solution: Solution, setup: Setup, seed: int, progress: Progress, update: Update
    ) -> None:
        """What the author should know is added to `update`."""
        self._solution, self._setup, self._seed, self._progress, self._update = solution, setup, seed, progress, update
        self._grader, self._checks = grader, solution.checks
        self._for_contracts: dict[str, list[Candidate]] = {}
        """By check. No mutant asks for them all, since few of a student's mistakes with a contract are one edit."""

    def choose(
        self, cases: dict[str, list[Case]], stale: Collection[str], unchanged: Collection[str]
    ) -> dict[str, list[Case]]:
        """The cases, with their answers, of each check that needs the solution.

        A check keeps the inputs that it has unless it is `stale`, and gains some unless it is `unchanged`.
        """
        own = {
            name: inputs
            for name, inputs in cases.items()
            if self._checks[name].about or self._solution.compares(self._checks[name], inputs)
        }
        if not own:
            return {}
        growing = [self._checks[name] for name in own if name not in unchanged and self._checks[name].draws]
        if growing:
            kept = {name: examples_of(self._checks[name]) if name in stale else own[name] for name in own}
            with gathering(self._grader, self._solution, self._seed) as gatherer:
                answered = self._grown(gatherer, growing, kept, cases)
        else:
            self._solution.learn_behaviour(own)
            answered = self._solution.answer(own, {})
        self._update.notes += list(dict.fromkeys(self._solution.notes))
        public = {name: tried for name, tried in answered.items() if not self._checks[name].hidden}
        self._update.sample_runs = {name: self._screens(self._checks[name], tried) for name, tried in public.items()}
        return {name: [each.case for each in tried] for name, tried in answered.items()}

    def _screens(self, check: Check, answered: Sequence[Tried]) -> list[str]:
        if check.about and check.surroundings:
            return call_screens(check, answered, self._solution.runner)
        return screens(check, answered)

    def _grown(
        self, gatherer: Gatherer, growing: list[Check], kept: dict[str, list[Case]], cases: dict[str, list[Case]]
    ) -> dict[str, list[Tried]]:
        followers = {check.name: check.more_of for check in growing if check.more_of and follows(check, growing)}
        leaders = [check for check in growing if check.name not in followers]
        pools = self._pools(gatherer, leaders, {name: own for name, own in kept.items() if name not in followers})
        others = {name: own for name, own in cases.items() if name not in kept}
        needed = self._needed_by_mutants(gatherer, leaders, pools, others)
        answered = {name: [each.tried for each in pool] for name, pool in pools.items()}
        for check in leaders:
            chosen = self._chosen(
                gatherer, check, pools[check.name], [*map(compact, kept[check.name]), *needed[check.name]]
            )
            answered[check.name] = [each.tried for each in chosen]
            self._summarise(gatherer, check, chosen)
        more = {}
        for name, leader in followers.items():
            rare = [text for text, is_rare in needed[leader.name].items() if is_rare]
            chosen = self._chosen(
                gatherer, self._checks[name], pools[leader.name], [*map(compact, kept[name]), *rare], leader
            )
            if not kept[name] and answers_as(self._checks[name], leader):
                answered[name] = [each.tried for each in chosen]
                continue
            more[name] = sorted(
                {compact(each): each for each in (*kept[name], *(c.inputs for c in chosen))}.values(), key=size_of
            )
        answered |= self._solution.answer(more, {}) if more else {}
        return {name: answered[name] for name in kept}

    def _pools(
        self, gatherer: Gatherer, growing: list[Check], kept: dict[str, list[Case]]
    ) -> dict[str, list[Candidate]]:
        """Fair inputs, as they are tried on a mutant: those that are kept anyway first, and those that stray last."""
        solution, inputs = self._solution, dict(kept)
        with self._progress("Inputs", 2 * len(growing)) as advance:
            sample = gatherer.get_ready(growing, kept, advance)
            refuse_misfits(growing, gatherer.inventor, solution.answerer)
            solution.refuse_the_unsteady(sample)  # Now, so that nobody waits long to hear of it.
            for check in growing:
                self._note_unusable_examples(check)
                count, own = round(POOL_FACTOR * max(check.cases, 20)), sorted(kept[check.name], key=size_of)
                found = gatherer.gather(check, count, start=own, hasty=True)
                found.sort(key=lambda each: (each.strays, size_of(each.inputs)))
                self._for_contracts[check.name] = gatherer.for_contracts(check, check.cases - len(own))
                found = self._for_contracts[check.name] + found
                inputs[check.name] = list({compact(each): each for each in (*own, *(c.inputs for c in found))}.values())
                advance()
        guesses, interface = gatherer.inventor.guesses, gatherer.inventor.interface
        self._update.guesses = [for_the_author(slot, guess, interface) for slot, guess in guesses.items()]
        pools = {}
        for name, answered in solution.answer(inputs, gatherer.obstacles).items():
            known = {each.text: each for each in gatherer.found.get(name, ())}
            pools[name] = [
                replace(known[text], tried=tried)
                if (text := compact(tried.inputs)) in known
                else Candidate(gatherer.decoded(tried.inputs), tried, NO_FOOTPRINT)
                for tried in answered
            ]
        return pools

    def _chosen(
        self, gatherer: Gatherer, check: Check, pool: list[Candidate], needed: list[str], leader: Check | None = None
    ) -> list[Candidate]:
        """The smallest first."""
        usable = {each.text: each for each in pool}
        needed = needed + [each.text for each in pool if not each.tried.passed][:1]  # So that the author hears of it.
        for_contracts = self._for_contracts[(leader or check).name]
        needed += [each.text for each in self._share_of(check, for_contracts)]
        usual = [each for each in pool if each.tried.passed and not each.strays]
        search, random = gatherer.search_for(leader or check), Random(f"{self._seed} {check.name}")
        layout, share = search.domain.layout if search else None, self._share_of(check, usual)
        chosen = filled_up(usable.keys() & needed, usual, share, check.cases, layout, random)
        return sorted((usable[text] for text in chosen), key=lambda each: size_of(each.inputs)) or pool[:1]

    def _summarise(self, gatherer: Gatherer, check: Check, chosen: list[Candidate]) -> None:
        unusual = {each.text for each in self._for_contracts[check.name]}
        cases = [each.values for each in chosen if each.text not in unusual]
        if cases and not check.hidden and (search := gatherer.search_for(check)):
            self._update.inputs += gatherer.trying(
                check, lambda each: list(Summariser(check, search, cases, each).summaries())
            )

    def _note_unusable_examples(self, check: Check) -> None:
        for number, tried in enumerate(self._solution.answerer.try_all(check, examples_of(check)), 1):
            if tried.obstacle:
                self._update.notes.append(f"{check.name}: example {number} is left out. {why(tried.obstacle)}")

    def _share_of(self, check: Check, spare: list[Candidate]) -> list[Candidate]:
        """Where a member or a program has a public check and a hidden one, they keep different inputs."""
        has_both_kinds = any(
            other.hidden != check.hidden and _subject_of(other) == _subject_of(check) for other in self._checks.values()
        )
        share = [each for each in spare if is_held_back(each.inputs) == check.hidden]
        return share if has_both_kinds and share else spare

    def _needed_by_mutants(
        self, gatherer: Gatherer, growing: list[Check], pools: dict[str, list[Candidate]], others: dict[str, list[Case]]
    ) -> Needed:
        """`others` are the cases of the checks that do not compare. What a further search finds joins its pool."""
        passed = {name: [each for each in pool if each.tried.passed] for name, pool in pools.items()}
        pooled = {name: [PooledCase(case) for case in own] for name, own in others.items()}
        pooled |= {name: list(map(_pooled, pool)) for name, pool in passed.items()}
        assignment, language = self._setup.assignment, self._solution.selection.language
        mutants, bench = (
            plant(assignment, language, "choosing cases")[0],
            MutantBench(self._grader, self._solution.runner),
        )
        setup = replace(self._setup, assignment=with_policy(assignment, repair=False))
        needed: Needed = {check.name: {} for check in growing}
        alive = set()
        with self._progress("Mutants", len(mutants)) as advance:
            for planted, found in catch_all(mutants, pooled, bench, setup):
                advance()
                self._update.mutants += found is not None
                alive |= {planted} if found == {} else set()
                for name, indexes in (found or {}).items():
                    for text in (passed[name][index].text for index in indexes if name in needed):
                        needed[name][text] = needed[name].get(text, False) or indexes[0] >= OBVIOUS
        waivers = read_waivers(assignment.folder)
        survivors = [each for each in mutants if each in alive and not any(w.covers(each.mutant) for w in waivers)]
        for name, candidate in self._search_on(
            survivors, Challenger(self._grader, self._solution, gatherer, growing), bench
        ):
            pools[name].append(candidate)
            needed[name][candidate.text] = True
        return needed

    def _search_on(
        self, survivors: Sequence[Planted], challenger: Challenger, bench: MutantBench
    ) -> Iterator[tuple[str, Candidate]]:
        """More inputs, each with the name of its check. The mutants that survive them too go into the update."""
        for inquiry in inquire(survivors, challenger, bench, SEARCH_ON_FACTOR, has_tried_the_earlier=True):
            if inquiry.is_a_gap and inquiry.check:
                yield from ((inquiry.check.name, each) for each in inquiry.telling[:CASES_FOR_A_RARE_FAULT])
            elif inquiry.planted.is_audited and (inquiry.telling or not inquiry.is_harmless):
                self._update.survivors.append(inquiry.mutant)
            else:
                self._update.harmless += 1


def _pooled(each: Candidate) -> PooledCase:
    tried = each.tried
    return PooledCase(tried.case, tried.excerpt, each.footprint.lines, each.strays, each.is_novel, each.is_misshapen)


def _subject_of(check: Check) -> str:
    return check.about.key if check.about else (check.more_of or check).name
