"""Give a case its surroundings: lines like the samples of typing, and files like the sample files."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import msgspec

from grader.assignment.cases import FILES, TYPED, Case
from grader.authoring.generation.constants import Constants
from grader.authoring.generation.contents import ContentsMaker, fields_of
from grader.authoring.generation.draw import Draw
from grader.authoring.generation.runs import RunPattern
from grader.authoring.generation.varying import Varier
from grader.checks.declarations import Check
from grader.checks.inputs import examples_of
from grader.checks.surroundings import FileUse, KeyboardUse, texts_in
from grader.languages.notation.meaning import is_a_path
from grader.model.encodings import decode_text, is_binary
from grader.model.spec import Assignment
from grader.model.values import KEYBOARD

MISSING_SHARE, STALE_SHARE, RELATED_SHARE = 0.1, 0.3, 0.7
STALE = "This was here before.\n"
"""In a file that is to be written. It shows whether the code adds to a file that it should replace."""
CALLS_THAT_ASK = 5
"""In a sequence, at most."""


def turning_points(constants: Constants, strays: bool = False) -> list[float | str]:
    """The constants that could be typed or stand in a file. A prompt or a message has spaces or signs."""
    words = [text for text in constants.texts if re.fullmatch(r"\w+|[^\w\s.:,]", text)]
    numbers = [number for number in constants.numbers if not number or abs(number) >= 0.5]
    return [*numbers, *([-1] if strays else []), *words]


class Furnisher:
    """Makes up the surroundings for the cases of one check."""

    def __init__(self, check: Check, assignment: Assignment) -> None:
        self._check, self._assignment = check, assignment
        names = (name for use in check.surroundings.files for name in use.names if name in assignment.supplies.data)
        self._samples = {name: decode_text((assignment.folder / name).read_bytes()) for name in names}

    def furnished(self, arguments: Case, draw: Draw) -> Case:
        surroundings, near = self._check.surroundings, turning_points(draw.constants, draw.extreme)
        case: Case = msgspec.json.decode(msgspec.json.encode(arguments))  # A copy, since it is changed in place.
        if surroundings.keyboard:
            case[TYPED] = self._typed(surroundings.keyboard, near, draw)
        if not surroundings.files:
            return case
        near = [each for each in near if not isinstance(each, str) or len(each) > 1]  # Not the mode of open.
        varier = Varier(draw.random, [text[:2000] for text in self._samples.values()], near)
        maker = ContentsMaker(draw.random, varier, near, strays=draw.extreme)
        files: dict[str, str | None] = {}
        for use, name in list(surroundings.samples_used(case)):
            sample = self._samples.get(name)
            if sample is not None and is_binary(sample):
                continue
            # Under another name, so that code which ignores the one that it is given reads the wrong file.
            given = draw.random.choice(_other_names(name)) if name in texts_in(case) else name
            case = _with_text_replaced(case, name, given)
            if sample is None:
                files |= {given: STALE} if draw.chance(STALE_SHARE) and not self._is_opened(use) else {}
            elif use.may_be_missing and draw.chance(MISSING_SHARE):
                files[given] = None
            else:
                files[given] = text = maker.like(sample)
                self._relate(case, name, text, draw)
        return case | {FILES: {"dict": [list(each) for each in files.items()]}}

    def _typed(self, use: KeyboardUse, near: list[float | str], draw: Draw) -> list[str | None]:
        """With lines to spare, in case the solution refuses some, or is called again."""
        names = [name for each in self._check.surroundings.files for name in each.names]

        def like(samples: Sequence[Sequence[str]]) -> list[str]:
            return list(
                RunPattern([{"typed": each} for each in samples], near, names).run(draw.random).get("typed", ())
            )

        lines = like(use.samples)
        numbers = [at for at, line in enumerate(lines) if re.fullmatch(r"-?[\d.]+", line)]
        if draw.extreme and numbers and (bounds := draw.constants.whole) and draw.chance(0.6):
            lines.insert(draw.random.choice(numbers), str(draw.random.choice((min(bounds) - 1, max(bounds) + 1))))
        if not use.then_ends:
            calls = CALLS_THAT_ASK if self._check.about and self._check.about.is_sequence else 1
            last = draw.random.choice(use.samples)[-1:]
            lines += [*(line for _ in range(calls - 1) for line in like(use.samples)), *like([last]), *last]
        return use.lines(lines)

    def _is_opened(self, use: FileUse) -> bool:
        """Whether the code is passed the file open, so that it has no say in how."""
        key, name = self._check.slot_of(use.argument)
        member = self._assignment.interface.members.get(key)
        types = [each.type for each in member.parameters if each.name == name] if member else []
        return any(each.kind == "file" and not is_a_path(each) for each in types)

    def _relate(self, case: Case, name: str, text: str, draw: Draw) -> None:
        """An argument that the examples take from the sample, such as a name to look up, is taken from the new text."""
        before, now = fields_of(self._samples[name]), fields_of(text)
        for place, holder, key in self._arguments(case):
            if holder[key] in self._file_names or not draw.chance(RELATED_SHARE):
                continue
            seen = self._examples.get(place)
            columns = [column for column, cells in before.items() if seen is None or not seen.isdisjoint(cells)]
            is_number = isinstance(holder[key], int)
            cells = [cell for each in columns for cell in now.get(each, ()) if cell.isdecimal() == is_number]
            if cells and (seen or not is_number):
                holder[key] = type(holder[key])(draw.random.choice(cells))

    @cached_property
    def _file_names(self) -> set[str]:
        names = [name for use in self._check.surroundings.files for name in use.names]
        return {KEYBOARD, *names, *(other for name in names for other in _other_names(name))}

    @cached_property
    def _examples(self) -> dict[object, set[str]]:
        seen: dict[object, set[str]] = {}
        for example in examples_of(self._check):
            for place, holder, key in self._arguments(example):
                seen.setdefault(place, set()).add(str(holder[key]))
        return seen

    def _arguments(self, case: Case) -> Iterator[tuple[object, Any, Any]]:
        """Each text or whole number that is passed: what it is an argument for, and where it stands."""
        about, names = self._check.about, self._check.parameters
        places: list[tuple[object, Any, Any]] = [(name, case, name) for name in names] if about else []
        if about and about.is_sequence:
            places = [((step[0], at), step, at) for step in case[names[0]] for at in range(1, len(step))]
        return (each for each in places if type(each[1][each[2]]) in (str, int))


def _other_names(name: str) -> list[str]:
    path = PurePosixPath(name)
    stem = path.stem + ("-" if path.stem[-1:].isdigit() else "")
    return [str(path.with_stem(f"{stem}{number}")) for number in range(2, 6)]


def _with_text_replaced(form: Any, old: str, new: str) -> Any:
    if isinstance(form, dict):
        return {key: _with_text_replaced(part, old, new) for key, part in form.items()}
    if isinstance(form, list):
        return [_with_text_replaced(part, old, new) for part in form]
    return new if form == old else form
