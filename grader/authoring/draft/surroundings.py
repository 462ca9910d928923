"""What a draft knows of files and the keyboard: the author's samples, and what the solution does with them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from grader.assignment.supplies import is_for_students
from grader.authoring.draft.layout import Bracketed, Verbatim, call, labelled
from grader.authoring.draft.sample_runs import SampleRun
from grader.authoring.draft.values import code_of, parts_of
from grader.authoring.surroundings.finding import Clues, Findings, RunKeywords
from grader.authoring.surroundings.study import Library
from grader.checks.surroundings import FileUse, Surroundings
from grader.languages import source_suffixes
from grader.model.encodings import decode_text, is_binary
from grader.model.interface import Member
from grader.model.text import lines_and_words
from grader.model.values import KEYBOARD
from grader.model.wording import listed

CASES = 40
"""Fewer than usual, since each holds its files, and may need the code to be loaded anew."""
LARGEST_VARIED = 1 << 20


class DraftedSurroundings:
    """Before the solution has run, every file that an example names is data. `found` then settles which are."""

    def __init__(
        self, folders: Sequence[Path], named: Sequence[str], data: Mapping[str, bytes], runs: Sequence[SampleRun]
    ) -> None:
        """The author's files lie in the `folders`. The solution's source has `named` some, of which `data` exist."""
        self._folders, self._named, self._data, self._runs = folders, named, data, runs
        self._offered: dict[str, bytes] = {}
        self.texts: dict[str, str] = {}
        """What examples pass in the place of a file, by the names that stand for it."""
        self.found: Findings | None = None

    def offer(self, arguments: object, texts: Mapping[str, str]) -> None:
        """The `arguments` are those of the example calls."""
        self.texts = dict(texts)
        words = lines_and_words(line for run in self._runs for line in (*run.args, *run.typed))
        words += [each for each in parts_of(arguments) if isinstance(each, str)]
        self._offered = {str(word): content for word in words if (content := self._beside(word)) is not None}

    def clues(self, functions: Mapping[str, str], programs: Mapping[str, tuple[str, Sequence[RunKeywords]]]) -> Clues:
        unvaried = {name for name in (*self._data, *self._offered) if self._text(name) is None}
        library = Library(self._text, [name for name in self._named if name not in unvaried], unvaried)
        typed: dict[str, list[list[str]]] = {}
        for run in self._runs:
            for name in re.findall(r"(\w+)\(", run.program) if run.is_a_call else ():
                typed.setdefault(name, []).append(run.typed)
        return Clues(library, self.texts, typed, functions, programs)

    @property
    def data(self) -> dict[str, bytes]:
        """What the solution only writes may be left over from a run, and would give the answer away."""
        if self.found is None:
            return {**self._data, **self._offered}
        unvaried = {name: content for name, content in self._offered.items() if self._text(name) is None}
        samples = {name: self._beside(name) or text.encode() for name, text in self.found.samples.items()}
        files = {**self._data, **unvaried, **samples}
        return {name: content for name, content in files.items() if name not in self.found.written}

    def of(self, check: str) -> Surroundings:
        return self.found.surroundings.get(check, Surroundings()) if self.found else Surroundings()

    def decorators(self, check: str) -> Iterator[Bracketed]:
        surroundings = self.of(check)
        if keyboard := surroundings.keyboard:
            options = _options(argument=keyboard.argument, then_ends=keyboard.then_ends)
            yield call("@with_typing", [*(code_of(list(lines)) for lines in keyboard.samples), *options])
        for use in surroundings.files:
            options = _options(argument=use.argument, may_be_missing=use.may_be_missing)
            yield call("@with_file", [*map(code_of, use.names), *options])

    def imports(self, check: str) -> list[str]:
        surroundings = self.of(check)
        return ["with_typing"] * bool(surroundings.keyboard) + ["with_file"] * bool(surroundings.files)

    def in_an_example(self, value: Any) -> Any:
        """A text that turned out to be typed is in `@with_typing`, and the argument is then the keyboard."""
        if isinstance(value, list):
            return list(map(self.in_an_example, value))
        is_typed = isinstance(value, str) and value in self.texts and self.found and value not in self.found.samples
        return KEYBOARD if is_typed else value

    def rules(self, check: str, member: Member | None = None) -> str:
        """For the instructions. A method is not said to use the files whose names other methods are given."""
        surroundings, sentences = self.of(check), []
        if keyboard := surroundings.keyboard:
            ending = ", until the input ends" if keyboard.then_ends else ""
            sentences.append(f"It reads what the user types{ending}. Word its prompts as you like.")
        own = [use for use in surroundings.files if use.argument.rpartition(".")[0] in ("", member and member.key)]
        return " ".join(dict.fromkeys([*sentences, *(each for use in own for each in self._rules_for(use))]))

    def _rules_for(self, use: FileUse) -> Iterator[str]:
        if samples := [f"`{name}`" for name in use.names if name in self.data]:
            yield f"The checks give it files of the same form as {listed(samples)}, with other contents."
        else:
            yield "The file that it writes is checked too."
        if use.may_be_missing:
            yield "It must also deal with a file that is not there."

    def notes(self, subjects: Mapping[str, str]) -> Iterator[str]:
        """`subjects` has what each check is about."""
        found = self.found or Findings()
        if guessed := sorted(found.guessed_files):
            yield (
                f"What {listed(guessed)} holds is a guess that the solution accepts, and students get it as a sample."
                " Put a real one beside the solution, and name it in --examples."
            )
        for check in sorted(found.guessed_typing):
            yield f"What is typed for {subjects[check]} is a guess. Sample runs in --examples do better."
        missing = [check for check, each in found.surroundings.items() if any(use.may_be_missing for use in each.files)]
        if missing:
            yield (
                f"The solution deals with a missing file, so {listed(subjects[check] for check in missing)} must do the"
                " same. To spare students that, delete may_be_missing in checks.py."
            )
        if same := [name for name in self.data if name not in found.samples]:
            yield f"Every case has the same {listed(same)}, so answers written into the code may pass."

    def _beside(self, name: str) -> bytes | None:
        if name in self.texts:
            return self.texts[name].encode()
        path = PureWindowsPath(name)  # It knows both kinds of slash.
        is_inside = 0 < len(name) < 200 and name.isprintable() and not path.anchor and ".." not in path.parts
        if not is_inside or not path.parts or name.endswith(source_suffixes()) or not is_for_students(name):
            return None
        return next(((folder / name).read_bytes() for folder in self._folders if (folder / name).is_file()), None)

    def _text(self, name: str) -> str | None:
        content = self._beside(name)
        if content is None or len(content) > LARGEST_VARIED or is_binary(text := decode_text(content)):
            return None
        return text


def _options(**values: object) -> list[Verbatim | Bracketed]:
    return [labelled(f"{name}=", code_of(value)) for name, value in values.items() if value]
