"""Make up runs of a program that are like its sample runs: each line is varied, and some are repeated or left out."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from hypothesis import strategies as st

from grader.authoring.generation.contents import ContentsMaker, resized
from grader.authoring.generation.varying import Varier
from grader.model.text import lines_and_words

_PARTS = ("args", "typed", "files")
_PATTERN = "propgrade_pattern"
LONG_LINE = 4
"""From so many numbers or words on, a line is taken for a list, which may be of another length."""


def runs_like(
    *samples: Mapping[str, Any], near: Iterable[float | str] = (), keep: Iterable[str] = (), salt: int = 0
) -> st.SearchStrategy[Any]:
    """Keyword arguments for `student.run`. Each sample is a dict with any of `args`, `typed` and `files`.

    `near` are the numbers and words at which the program's behaviour changes. With 0 or a negative number among them,
    any number may be so. The words to `keep`, such as the names of files, are never varied. Another `salt` gives other
    runs.
    """
    if not samples or any(not isinstance(sample, Mapping) or set(sample) - set(_PARTS) for sample in samples):
        raise TypeError('runs_like takes sample runs, such as {"args": ["in.txt"], "typed": ["5"], "files": {}}')
    pattern = RunPattern(samples, list(near), tuple(keep), salt)
    strategy = st.integers(0, 2**32).map(lambda seed: pattern.run(Random(f"{seed} {salt}")))
    setattr(strategy, _PATTERN, pattern)
    return strategy


@dataclass(frozen=True)
class RunPattern:
    """What `runs_like` was given. The search for inputs makes its runs from this, and not through Hypothesis."""

    samples: Sequence[Mapping[str, Any]]
    near: list[float | str]
    keep: Sequence[str] = ()
    salt: int = field(default=0, compare=False)

    def run(self, random: Random, model: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Like the model, or else like one of the samples."""
        return _RunMaker(random, self, model or random.choice(self.samples)).run()


def pattern_of(strategy: object) -> RunPattern | None:
    pattern: RunPattern | None = getattr(strategy, _PATTERN, None)
    return pattern


class _RunMaker:
    """Makes one run, from a model."""

    def __init__(self, random: Random, pattern: RunPattern, model: Mapping[str, Any]) -> None:
        samples, near = pattern.samples, pattern.near
        self._random, self._sample, self._near = random, model, near
        self._kept = {*pattern.keep, *model.get("files", ())}
        lines = [str(line) for sample in samples for line in (*sample.get("typed", ()), *sample.get("args", ()))]
        lines += [text for sample in samples for text in sample.get("files", {}).values() if isinstance(text, str)]
        self._varier = Varier(random, lines, near)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def run(self) -> dict[str, Any]:
        files = self._sample.get("files", {})
        arguments = [self._argument(str(each)) for each in self._sample.get("args", ())]
        run = {
            "args": arguments[:-1] if self._chance(0.06) else arguments,
            "typed": self._typed(list(map(str, self._sample.get("typed", ())))),
            "files": {name: self._file(text) if isinstance(text, str) else text for name, text in files.items()},
        }
        return {part: value for part, value in run.items() if value}

    def _argument(self, text: str) -> str:
        is_an_option_or_a_file = re.match(r"--?[a-zA-Z]|.*\.[a-zA-Z]\w*$", text)
        return text if is_an_option_or_a_file else self._line(text)

    def _typed(self, lines: list[str]) -> list[str]:
        for at, line in enumerate(lines[:-1]):
            if line == str(len(lines) - at - 1) and self._chance(0.8):  # It may say how many lines follow.
                rest = [self._line(self._random.choice(lines[at + 1 :])) for _ in range(self._random.randint(1, 6))]
                return [*map(self._line, lines[:at]), str(len(rest)), *rest]
        if len(lines) > 1 and self._chance(0.6):  # The last may be what ends the input.
            return [*map(self._line, resized(lines[:-1], self._random)), lines[-1]]
        return list(map(self._line, lines))

    def _file(self, text: str) -> str:
        return ContentsMaker(self._random, self._varier, self._near).like(text)

    def _line(self, line: str) -> str:
        if not self._kept.isdisjoint(lines_and_words([line])):
            return line
        if line not in self._near and len(parts := line.split(" ")) >= LONG_LINE:
            line = " ".join(resized(parts, self._random) or parts[:1])
        return self._varier.varied(line)
