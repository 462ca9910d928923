"""Find out which files one check's code reads and writes, and what is typed for it."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, islice
from random import Random

from grader.authoring.generation.constants import Constants
from grader.authoring.generation.contents import ContentsMaker
from grader.authoring.generation.furnishing import turning_points
from grader.authoring.generation.varying import Varier
from grader.authoring.solution.answering import Answerer
from grader.authoring.surroundings.guessing import LINE_WORDS, PROSE, WHOLE_NUMBERS, accepted_typing, usual_contents
from grader.authoring.surroundings.trials import Files, Seen, Trial, Typed
from grader.model.text import lines_and_words
from grader.model.values import Thrown

VARIATIONS = 3
MISSING_NAME = "missing.txt"
_LIBRARY_SAYS_MISSING = re.compile(r"FileNotFound|NoSuchFile|No such file or|cannot find the (file|path) specified")
_FILE_NAME = re.compile(r"(?<![\w/\\.])\w[\w/-]*\.[A-Za-z]\w{0,4}\b")


@dataclass
class Needs:
    """What one check's code was seen to need."""

    typed: list[Typed] = field(default_factory=list)
    """For each trial, or as they were found."""
    guessed: set[str] = field(default_factory=set)
    """The files whose contents were guessed, and under the empty name the typed lines."""
    reads: dict[str, str] = field(default_factory=dict)
    """Each file with its sample."""
    writes: dict[str, str] = field(default_factory=dict)
    """Those that it does not read, each with something that it wrote."""
    may_be_missing: set[str] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.typed or self.reads or self.writes)


Naturally = Callable[[Trial, Needs], Sequence[Trial]]
"""From a trial in which every text names a file, to some in which only those do that must."""


@dataclass
class Library:
    """The files that the solution might read."""

    beside: Callable[[str], str | None]
    """The text of the author's file of that name, if there is one."""
    named: Sequence[str]
    """In the solution's source."""
    unvaried: Collection[str] = ()
    """Data that is no text, or is too large."""
    written: list[str] = field(default_factory=list)
    """What one part of the solution writes, another may well read."""

    def could_name_a_file(self, text: str) -> bool:
        return text not in self.unvaried and bool(_FILE_NAME.fullmatch(text) or self.beside(text) is not None)


class Study:
    """Repeats a check's trials with files that come and go, and with typed lines, to learn its `Needs`."""

    def __init__(self, answerer: Answerer, library: Library, constants: Constants) -> None:
        self._runner, self._behaviour = answerer.runner, answerer.behaviour
        self._library, self._constants = library, constants

    def run(self, trial: Trial, files: Files, typed: Typed) -> Seen:
        """In a state of its own."""
        return self._runner.in_session(lambda session: trial.run(session, files, typed))

    def needs(self, trials: Sequence[Trial], samples: Sequence[Typed], natural: Naturally | None = None) -> Needs:
        """`samples` are the author's lines, which the trials take by turns."""
        needs = Needs()
        needs.typed = self._with_their_ends(trials, samples) if samples else self._guess_the_typing(trials, needs)
        count = max(len(trials), len(needs.typed))
        pairs = list(islice(zip(cycle(trials), cycle(needs.typed or [[]])), count))
        has_samples = any(self._library.beside(name) is not None for pair in pairs for name in self._given(*pair))
        for trial, typed in pairs:
            self._note_the_files(trial, typed, needs, has_samples)
        if unsampled := [name for name in needs.guessed if name]:
            relevant = [(natural(trial, needs) if natural else [trial], typed) for trial, typed in pairs]
            best = self._best_contents([(each, typed) for own, typed in relevant for each in own], unsampled, needs)
            needs.reads |= dict.fromkeys(unsampled, best)
        for trial, typed in pairs:
            self._note_what_may_be_missing(trial, typed, needs)
        return needs

    def _given(self, trial: Trial, typed: Typed) -> list[str]:
        """What the code is given that could name a file."""
        words = lines_and_words(typed)
        names = [word for word in words if word in LINE_WORDS or self._library.could_name_a_file(word)]
        return list(dict.fromkeys([*trial.names, *names]))

    def _files(self, trial: Trial, typed: Typed, otherwise: str | None) -> dict[str, str | None]:
        """Each that could be meant, as the author has it, or else with these contents."""
        samples = {name: self._library.beside(name) for name in (*self._given(trial, typed), *self._library.named)}
        return {name: otherwise if text is None else text for name, text in samples.items()}

    def _with_their_ends(self, trials: Sequence[Trial], samples: Sequence[Typed]) -> list[Typed]:
        """Where the code asks for more than a sample has, it reads until the input ends."""
        pairs = zip(cycle(trials), samples)
        seen = [(typed, self.run(trial, self._files(trial, typed, None), typed)) for trial, typed in pairs]
        return [[*typed, None] if each.wants_more else typed for typed, each in seen]

    def _guess_the_typing(self, trials: Sequence[Trial], needs: Needs) -> list[Typed]:
        asking = (trial for trial in trials if self.run(trial, self._files(trial, [], PROSE), []).wants_more)
        if (trial := next(asking, None)) is None:
            return []
        needs.guessed.add("")
        for contents in (PROSE, WHOLE_NUMBERS):
            if found := accepted_typing(partial(self._typing, trial, contents), self._constants):
                return found
        return []

    def _typing(self, trial: Trial, contents: str, typed: Typed) -> Seen:
        return self.run(trial, self._files(trial, typed, contents), typed)

    def _note_the_files(self, trial: Trial, typed: Typed, needs: Needs, has_samples: bool) -> None:
        """Where the author has some sample files, a name without one is meant to be missing, or to be written."""
        files = self._files(trial, typed, None)
        plain = self.run(trial, files, typed)
        for name in _FILE_NAME.findall(plain.failure.exception_message) if plain.failure else ():
            if name not in files and (text := self._library.beside(name)) is not None:  # The code puts it together.
                files[name] = text
                plain = self.run(trial, files, typed)
        lacking = [n for n, text in files.items() if text is None and (not has_samples or n in self._library.named)]
        full = plain
        if lacking:
            files, full = self._filled(trial, typed, files, lacking, plain)
        present = [name for name, text in files.items() if text is not None]
        is_steady = not present or not self.run(trial, files, typed).differs_from(full)
        for name in present:
            without = self.run(trial, files | {name: None}, typed)
            if without.differs_from(full) if is_steady else bool(without.failure) != bool(full.failure):
                needs.reads[name] = files[name] or ""
                needs.guessed.update([name] if name in lacking else [])
            elif name in without.written:
                full.written.add(name)
        for name in (full.written | plain.written) - needs.reads.keys():
            text = full.files.get(name) or plain.files.get(name)
            needs.writes.setdefault(name, text if isinstance(text, str) else "")
        self._library.written += [text for text in needs.writes.values() if text and text not in self._library.written]

    def _filled(
        self, trial: Trial, typed: Typed, files: dict[str, str | None], lacking: list[str], plain: Seen
    ) -> tuple[dict[str, str | None], Seen]:
        """With the first contents that take the code to its end, or that make no difference to it."""
        first = None
        for contents in self._candidates(plain):
            filled = files | dict.fromkeys(lacking, contents)
            seen = self.run(trial, filled, typed)
            if seen.finished or not seen.differs_from(plain):
                return filled, seen
            first = first or (filled, seen)
        assert first
        return first

    def _candidates(self, plain: Seen | None = None) -> Iterator[str]:
        """A file that the code adds to should hold what it writes."""
        own = [plain.files[name] for name in sorted(plain.written)] if plain else []
        authors = map(self._library.beside, self._library.named)
        yield from (text for text in (*own, *authors, *self._library.written) if text and isinstance(text, str))
        yield from usual_contents(self._constants)

    def _best_contents(self, pairs: Sequence[tuple[Trial, Typed]], names: list[str], needs: Needs) -> str:
        """Those whose variations get the most different answers. Code may pass over lines that it cannot use."""
        pairs = [(trial, typed) for trial, typed in pairs if set(names) & {*self._files(trial, typed, None)}]
        near, best, top = turning_points(self._constants), PROSE, 0
        for contents in dict.fromkeys([needs.reads[names[0]] or PROSE, *self._candidates()]):
            maker = ContentsMaker(random := Random(0), Varier(random, [contents], near), near)
            texts = [contents, *(maker.like(contents) for _ in range(VARIATIONS))]
            answers = set()
            for text, (trial, typed) in zip(texts, cycle(pairs)):
                seen = self.run(trial, needs.reads | dict.fromkeys(names, text), typed)
                if seen.finished and not seen.complaint:
                    answers.add(repr((seen.told, [seen.files[name] for name in sorted(seen.written)])))
                elif text == contents:
                    break
            if len(answers) > top:
                best, top = contents, len(answers)
            if top >= VARIATIONS:
                break
        return best

    def _note_what_may_be_missing(self, trial: Trial, typed: Typed, needs: Needs) -> None:
        """A file may, if the solution has an answer of its own for that. Passing on the library's words is none."""
        for name in needs.reads.keys() & self._files(trial, typed, None).keys() - needs.may_be_missing:
            seen = self.run(trial, {**needs.reads, name: None}, typed)
            if seen.wants_more and name in typed and "" not in needs.guessed:  # It may ask for another name.
                again = [*typed[: typed.index(name)], MISSING_NAME, *typed[typed.index(name) :]]
                is_new = not any(MISSING_NAME in each or len(each) > len(typed) for each in needs.typed)
                if is_new and self._is_on_purpose(self.run(trial, needs.reads, again)):
                    needs.typed.append(again)
            elif self._is_on_purpose(seen) and name not in seen.written:  # Adding to a file makes it, in any case.
                needs.may_be_missing.add(name)

    def _is_on_purpose(self, seen: Seen) -> bool:
        said = seen.told
        if failure := seen.failure:
            is_thrown = isinstance(failure.actual, Thrown) and not failure.mistake and failure.trace
            if not (is_thrown and self._behaviour.raises_itself(failure.actual.name, failure.trace[0])):
                return False
            said = [*said[:-1], failure.exception_message]
        return not (seen.wants_more or seen.complaint or _LIBRARY_SAYS_MISSING.search(" ".join(said)))
