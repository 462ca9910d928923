"""The search itself: try inputs, and make more like those that took the code somewhere rare.

It is steered by the footprints that come back with each attempt, whoever's code they are of. Besides changing inputs
at random, it aims single numbers at the comparisons that have not yet come out every way.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from grader.authoring.generation.cases import draws
from grader.authoring.generation.constants import Constants
from grader.authoring.generation.domain import Domain
from grader.authoring.generation.draw import Draw
from grader.authoring.generation.layouts import Inputs, like
from grader.authoring.generation.shapes import Shape
from grader.authoring.generation.sources import InputSource
from grader.authoring.generation.values import CannotMake
from grader.authoring.search.candidates import Attempt, Candidate
from grader.authoring.search.footprints import EQUAL, OUTCOMES, Line
from grader.model.values import parts
from grader.sandbox.protocol.codec import compact, encode_inputs

TRIES_FOR_EACH = 8
STRAYING_SHARE = 0.15
MOST_REPEATS = 120
"""After so many inputs in a row that were all tried before, the domain is taken to have no more."""
MAX_ACCIDENTS = 12
"""For one run of the search. Each takes long."""
NUMBERS_AIMED, STEPS_OF_AIM = 5, 4
MOST_LONG = 44


class Search:
    """Gathers usable inputs for one check. Each `run` goes on from where the last ended."""

    def __init__(self, source: InputSource, domain: Domain, constants: Constants, random: Random) -> None:
        self.source, self.domain, self._constants = source, domain, constants
        self._draws = draws(random, constants, STRAYING_SHARE)
        self.found: list[Candidate] = []
        self.obstacle: Exception | None = None
        """Why the first input that could not be used was not."""
        self._seen: set[str] = set()
        self._only_odd: dict[str, Candidate] = {}
        """Those that stray only in that their text was allowed to."""
        self._marks: Counter[Hashable] = Counter()
        self._turns: set[Hashable] = set()
        """Those of the inputs that do not stray."""
        self._pioneers: list[Candidate] = []
        """Each was the first to have some mark."""
        self._fatal = _FatalNumbers(domain)

    def run(
        self, attempt: Attempt, count: int, start: Iterable[Inputs] = (), focus: Collection[Line] = ()
    ) -> list[Candidate]:
        """About so many more. With a `focus`, they are mostly like those that ran one of these lines."""
        before, self._fatal.accidents = len(self.found), 0
        for inputs in start:
            self._try(attempt, inputs, is_trusted=True)
        self._wander(attempt, count // 2, focus)
        self._aim(attempt, count // 3)
        self._wander(attempt, before + count - len(self.found), focus)
        long = self._stretch(attempt)
        self._rule_on_strays(attempt)
        for each in long:  # No length is assumed, so any mutant may have one of these.
            each.is_novel, each.is_misshapen = True, False
        return [each for each in self.found[before:] if not (each.strays and self._is_too_much_work(each.values))]

    def made_up(self, count: int) -> Iterator[Inputs]:
        """Ordinary inputs, neither fitted to the domain nor tried."""
        for draw in islice((draw for draw in self._draws if not draw.extreme), count):
            with suppress(CannotMake):
                yield self.source.new(draw)

    def _wander(self, attempt: Attempt, count: int, focus: Collection[Line]) -> None:
        goal, repeats = len(self.found) + count, 0
        for draw in islice(self._draws, max(count, 0) * TRIES_FOR_EACH):
            if len(self.found) >= goal or repeats >= MOST_REPEATS or self._fatal.accidents >= MAX_ACCIDENTS:
                return
            try:
                inputs, is_odd = self._next(draw, focus)
            except CannotMake as error:
                self.obstacle = self.obstacle or error
                continue
            seen = len(self._seen)
            if not self._fatal.warns_of(inputs):
                self._try(attempt, inputs, is_odd=is_odd)
            repeats = repeats + 1 if len(self._seen) == seen else 0

    def _next(self, draw: Draw, focus: Collection[Line]) -> tuple[Inputs, bool]:
        """An input, and whether its text may be off the pattern of the examples."""
        random, domain = draw.random, self.domain
        ways: list[str | Shape] = ["number", "text", *random.sample(domain.shapes, min(len(domain.shapes), 2))]
        straying = random.choice(ways) if draw.extreme else ""
        draw.extreme = straying == "text"
        if (parent := self._parent(draw, focus)) is None:
            inputs = domain.spread(self.source.new(draw), random, self.source.redraws)
        elif draw.chance(0.2) and (numbers := domain.layout.numbers(parent.values)):
            at = random.randrange(len(numbers))
            choices = [numbers[at][1], random.choice(numbers)[1], *draw.constants.numbers]
            inputs = domain.layout.with_number(parent.values, at, random.choice(choices) + random.choice((-1, 0, 0, 1)))
        else:
            inputs = self.source.near(parent.values, draw)
        inputs = domain.fitted(inputs, random, without=None if isinstance(straying, str) else straying)
        if straying == "number":
            return domain.straying(self.source.up_to_its_subject(inputs), random), False
        return inputs, draw.extreme and any(
            _has_text(each) for _, values in domain.layout.calls(inputs) for each in values.values()
        )

    def _parent(self, draw: Draw, focus: Collection[Line]) -> Candidate | None:
        if focus and draw.chance(0.7):
            recent = draw.random.sample(self.found, min(len(self.found), 30))
            for each in (*recent, *self._pioneers):
                if not each.strays and not each.footprint.lines.isdisjoint(focus):
                    return each
        if not self._pioneers or not draw.chance(0.3):
            return None
        if not (other := draw.random.choice(self.found)).strays and draw.chance(0.3):
            return other
        rivals = draw.random.choices(self._pioneers, k=3)
        return min(rivals, key=lambda each: min(map(self._marks.__getitem__, each.footprint.marks), default=0))

    def _try(
        self, attempt: Attempt, inputs: Inputs, is_odd: bool = False, is_trusted: bool = False
    ) -> Candidate | None:
        """None if it was tried before, or cannot be used."""
        if (text := compact(encode_inputs(inputs))) in self._seen:
            if not is_odd and (odd := self._only_odd.pop(text, None)):  # It has come up in the ordinary way too.
                odd.strays = False
            return None
        self._seen.add(text)
        candidate = attempt(inputs)
        self._fatal.note(candidate)
        if not candidate.is_usable:
            self.obstacle = self.obstacle or candidate.tried.obstacle
            return None
        if (candidate.text != text and candidate.text in self._seen) or not (is_trusted or self._is_modest(candidate)):
            return None
        self._seen.add(candidate.text)
        if not is_trusted:
            candidate.is_misshapen = self.domain.is_misshapen(candidate.values)
            is_outside = candidate.is_misshapen or bool(self.domain.out_of_range(candidate.values))
            candidate.strays = (is_outside or is_odd) and not self._is_refused(candidate)
            self._only_odd |= {text: candidate} if is_odd and not is_outside else {}
        self._keep(candidate)
        return candidate

    def _keep(self, candidate: Candidate) -> None:
        self.found.append(candidate)
        if not candidate.strays:
            marks = candidate.footprint.marks
            if not self._pioneers or not marks <= self._marks.keys():
                self._pioneers.append(candidate)
            self._marks.update(marks)
            self._turns |= candidate.footprint.turns

    def _is_modest(self, candidate: Candidate) -> bool:
        if (largest := candidate.largest_answer) <= self.domain.largest_answer:
            return True
        return largest <= 20 * max((abs(n) for _, n in self.domain.layout.numbers(candidate.values)), default=0)

    def _is_refused(self, candidate: Candidate) -> bool:
        """The solution raises an exception in the very call that strays, so it has a rule for that, however odd."""
        answers = candidate.tried.answers
        if not (answers and answers[-1].raised):
            return False
        if len(answers) == 1:
            return True
        before = next(self.domain.layout.smaller(candidate.values), None)
        is_only_the_last = before and not (self.domain.is_misshapen(before) or self.domain.out_of_range(before))
        return bool(is_only_the_last and (candidate.is_misshapen or self.domain.out_of_range(candidate.values)))

    def _is_too_much_work(self, inputs: Inputs) -> bool:
        ranges = ((self.domain.range_of(place), number) for _, place, number in self.domain.out_of_range(inputs))
        return any(own.kind == "work" and number > own.high for own, number in ranges)

    def _stretch(self, attempt: Attempt) -> list[Candidate]:
        """Long inputs count as strays, so that only those which are needed are kept. Gives those that are fair."""
        usual, random, fair = [each for each in self.found if not each.strays], Random(len(self._seen)), []
        # If all so far have one answer, as weak passwords do, then the examples' shapes are not what was meant.
        is_monotonous = all(each.answer == usual[0].answer for each in usual)
        longer = self.source.longer([each.values for each in usual], self._constants, random) if usual else ()
        for made, is_odd in islice(longer, MOST_LONG):
            inputs = made if is_monotonous else self.domain.fitted(made, random)
            if (outcome := attempt(inputs)).had_an_accident:
                break
            if outcome.has_crashed and not is_odd:  # The constant is only the size of the solution's own array.
                return []
            candidate = self._try(lambda _: outcome, inputs, is_odd=True)
            is_cut_short = outcome.is_pruned and not any(each.raised for each in outcome.tried.answers)
            if candidate and not is_cut_short and (is_monotonous or not (is_odd or candidate.is_misshapen)):
                fair.append(candidate)
        return fair

    def _rule_on_strays(self, attempt: Attempt) -> None:
        """The solution has a rule for an input, too, if it has a line that only such inputs run."""
        strays = [each for each in self.found if each.strays]
        for each in strays:
            if not each.footprint.turns <= self._turns:  # It may be chance that no other input has come this way.
                self._try(attempt, self.domain.fitted(each.values, next(self._draws).random))
        for each in strays:
            each.is_novel = not each.footprint.turns <= self._turns
            each.strays = each.footprint.lines <= self._turns

    def _aim(self, attempt: Attempt, tries: int) -> None:
        """At each comparison that has not come out every way, from the input that came nearest."""
        limit, done = len(self._seen) + tries, set[int]()
        while len(self._seen) < limit:
            seen = {turn[1:] for each in self._pioneers for turn in each.footprint.outcomes}
            sites = {site for site, _ in seen if any((site, outcome) not in seen for outcome in OUTCOMES)} - done
            if not sites:
                return
            done.add(site := min(sites, key=lambda site: ((site, EQUAL) in seen, site)))
            near = [each for each in self.found if site in each.footprint.gaps and not each.strays]
            start = min(near, key=lambda each: (abs(each.footprint.gaps[site]) or 1e300, len(each.text)))
            count = len(self.domain.layout.numbers(start.values))
            for index in next(self._draws).random.sample(range(count), min(count, NUMBERS_AIMED)):
                if self._hits(attempt, start, index, site):
                    break

    def _hits(self, attempt: Attempt, start: Candidate, index: int, site: int) -> bool:
        """Move one number as if the gap were linear in it. Where the gap closes, try both sides too."""
        layout = self.domain.layout
        old, old_gap = layout.numbers(start.values)[index][1], start.footprint.gaps[site]
        new = old + 1
        for _ in range(STEPS_OF_AIM):
            inputs = layout.with_number(start.values, index, new)
            if abs(new) > 1e8 or self._fatal.warns_of(inputs):
                return False
            footprint = (self._try(attempt, inputs) or attempt(inputs)).footprint
            if (gap := footprint.gaps.get(site)) is None or gap == old_gap:
                return False
            is_hit = any(turn[1:] == (site, EQUAL) for turn in footprint.outcomes)
            with suppress(OverflowError, ValueError):
                old, old_gap, new = (
                    new,
                    gap,
                    new if is_hit else like(new, round(new - gap * (new - old) / (gap - old_gap), 2)),
                )
            if new == old:
                for step in (-1, 1):
                    self._try(attempt, layout.with_number(start.values, index, new + step))
                return is_hit
        return False


def _has_text(value: object) -> bool:
    return isinstance(value, str) or any(map(_has_text, parts(value)))


class _FatalNumbers:
    """Learns which numbers make the code run without end, such as the negative ones, and avoids them."""

    def __init__(self, domain: Domain) -> None:
        self.accidents, self._layout = 0, domain.layout
        self._fatal: Counter[Hashable] = Counter()
        self._harmless: Counter[Hashable] = Counter()

    def note(self, candidate: Candidate) -> None:
        self.accidents += candidate.had_an_accident
        (self._fatal if candidate.had_an_accident else self._harmless).update(self._magnitudes(candidate.values))

    def warns_of(self, inputs: Inputs) -> bool:
        return bool(self._fatal) and any(self._fatal[each] > self._harmless[each] for each in self._magnitudes(inputs))

    def _magnitudes(self, inputs: Inputs) -> set[Hashable]:
        """For each number, its place and its sign or rough size."""
        numbers = self._layout.numbers(inputs)
        return {(place, -1 if number < 0 else min(int(number).bit_length(), 11)) for place, number in numbers}
