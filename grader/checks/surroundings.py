"""The surroundings of a case: the files that the code finds, and the lines that are typed when it asks.

`@with_file` and `@with_typing` say what they are like. `grader cases` makes them up, and saves them among the case's
inputs, under keys that no parameter can have.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any, TypeVar

from grader.assignment.cases import ANSWERS, FILES, TYPED, Case
from grader.model.values import KEYBOARD
from grader.sandbox.protocol.forms import leaves_of

T = TypeVar("T")
Lines = list[str | None]
"""To be typed. A None, at their end, ends the input. Without one, nobody answers when the code asks for more."""
_ATTRIBUTE = "propgrade_surroundings"


@dataclass(frozen=True)
class FileUse:
    """One file that the code reads or writes. `with_file` describes the fields."""

    names: tuple[str, ...]
    argument: str = ""
    may_be_missing: bool = False


@dataclass(frozen=True)
class KeyboardUse:
    """What is typed for the code. `with_typing` describes the fields."""

    samples: tuple[tuple[str, ...], ...]
    argument: str = ""
    then_ends: bool = False

    def lines(self, typed: Sequence[str]) -> Lines:
        return [*typed, None] if self.then_ends else [*typed]


@dataclass(frozen=True)
class Surroundings:
    """All that a check's decorators say about them. It is false if they say nothing."""

    files: tuple[FileUse, ...] = ()
    keyboard: KeyboardUse | None = None

    def __bool__(self) -> bool:
        return bool(self.files or self.keyboard)

    @property
    def may_be_kept(self) -> bool:
        """Right code may read a file of a fixed name only once, or keep one Scanner with what that has left unread."""
        return bool(self.keyboard) or any(not use.argument for use in self.files)

    @property
    def arguments(self) -> dict[str, tuple[str, ...]]:
        """For each parameter that stands for a file or the keyboard, the names that it is given."""
        names = {use.argument: use.names for use in self.files if use.argument}
        return names | ({self.keyboard.argument: (KEYBOARD,)} if self.keyboard and self.keyboard.argument else {})

    def around(self, examples: Sequence[Case]) -> list[Case]:
        """The examples as cases. They find the sample files as they are, and each sample of typing goes with one.

        One more lacks each file that may be missing, so that students are sure to see what is wanted then.
        """
        cases = list(examples)
        if self.keyboard and cases:
            samples = self.keyboard.samples
            pairs = islice(zip(cycle(cases), cycle(samples)), max(len(cases), len(samples)))
            cases = [case | {TYPED: self.keyboard.lines(lines)} for case, lines in pairs]
        missing = [name for case in cases[:1] for use, name in self.samples_used(case) if use.may_be_missing]
        return cases + [cases[0] | {FILES: {"dict": [[name, None]]}} for name in missing]

    def samples_used(self, case: Case) -> Iterator[tuple[FileUse, str]]:
        """Of each file's names, those that the case's inputs mention. A file that no argument names is always used."""
        texts = [text for name, form in case.items() if name not in (FILES, ANSWERS) for text in texts_in(form)]
        for use in self.files:
            mentioned = [name for name in use.names if any(name in text for text in texts)]
            yield from ((use, name) for name in mentioned or (() if use.argument else use.names))


def with_file(name: str, /, *other_samples: str, argument: str = "", may_be_missing: bool = False) -> Callable[[T], T]:
    """The code reads or writes a file. While comparing, the files that each call leaves must be the solution's too.

    A name among the assignment's `data` is a sample, from which each case gets other contents of the same form. Any
    other is a file to be written. `argument` is the parameter that takes the name, as "path", or in a sequence of
    calls as "Shop.load.path". With `may_be_missing`, some cases lack the file.
    """
    if not all(isinstance(each, str) and each for each in (name, *other_samples)):
        raise TypeError('@with_file takes the names of files, as in @with_file("notes.txt", argument="path")')
    use = FileUse((name, *other_samples), argument, may_be_missing)
    return _adding(lambda old: replace(old, files=(use, *old.files)))


def with_typing(*samples: Sequence[object], argument: str = "", then_ends: bool = False) -> Callable[[T], T]:
    """The code reads the keyboard. Each case gets lines that are like those of one of the samples.

    `argument` is a parameter, such as a Scanner, through which it reads them. Set `then_ends` for code that reads until
    the input ends.
    """
    if not samples or not all(isinstance(each, list | tuple) for each in samples):
        raise TypeError('@with_typing takes lists of lines, as in @with_typing(["abc", "30"], ["7"])')
    use = KeyboardUse(tuple(tuple(map(str, each)) for each in samples), argument, then_ends)
    return _adding(lambda old: replace(old, keyboard=use))


def _adding(change: Callable[[Surroundings], Surroundings]) -> Callable[[T], T]:
    def mark(test: T) -> T:
        setattr(test, _ATTRIBUTE, change(surroundings_of(test)))
        return test

    return mark


def surroundings_of(test: object) -> Surroundings:
    return getattr(test, _ATTRIBUTE, Surroundings())


def texts_in(form: Any) -> Iterator[str]:
    return (leaf for leaf in leaves_of(form) if isinstance(leaf, str))
