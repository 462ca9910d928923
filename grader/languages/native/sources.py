"""A program's files as the compiler gets them, and its messages about them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.languages.native.outline import INCLUDE, file_key, is_header
from grader.languages.tokens import without_comments
from grader.model.submission import SourceFile
from grader.model.wording import cut

PLACE = re.compile(r"(?<![\w.])upload(\d{1,6})\.[ch]:(\d{1,9})(?::(\d{1,9}))?")
"""As any tool writes it: the index of a file, a line, and perhaps a column."""
_MESSAGE = re.compile(r"(?m)^(.*?)\b(error|warning): (.*)$")
_LINKING = re.compile(
    r"undefined reference to [`'](.*)'|multiple definition of [`'](.*?)'|(?m:^ +\"_?(.*)\", referenced)"
)
_VOID_MAIN = re.compile(r"(?s)\bvoid(\s+main\s*\([^)]*\)\s*\{.*?(?:\n\}|\Z))")
MOST_QUOTED = 300


class Message(NamedTuple):
    """One of the compiler's."""

    file: SourceFile
    line: int
    text: str
    is_error: bool


class Sources:
    """The files lie in one folder under plain names, so that no upload's name can be an option or lead elsewhere."""

    def __init__(self, files: Sequence[SourceFile], language: str) -> None:
        self.files = files
        self._names = [f"upload{index}.{'h' if is_header(file) else 'c'}" for index, file in enumerate(files)]
        self._by_key = {file_key(file.path): name for file, name in zip(files, self._names, strict=True)}
        texts = (without_comments(file.text, language) for file in files)
        included = {self._by_key.get(file_key(found[2])) for text in texts for found in INCLUDE.finditer(text)}
        self.units = [self._names[0], *(name for name in self._names[1:] if name[-1] == "c" and name not in included)]

    def texts(self, changed: Mapping[str, str] = {}) -> dict[str, str]:
        """By their plain names. `changed` has other texts for some, by their paths. No line moves."""
        texts = (_VOID_MAIN.sub(_as_int_main, changed.get(file.path, file.text)) for file in self.files)
        return {name: INCLUDE.sub(self._include, text) for name, text in zip(self._names, texts, strict=True)}

    def place_in(self, text: str) -> tuple[SourceFile, int] | None:
        """The first of the upload's lines that a tool's text names."""
        found = PLACE.search(text)
        return (self.files[int(found[1])], int(found[2])) if found and int(found[1]) < len(self.files) else None

    def messages(self, output: str) -> Iterator[Message]:
        """An error inside a library's template goes on the line that used it, which is named before it or after."""
        previous = 0
        for found in (each for each in _MESSAGE.finditer(output) if not re.search(r"\bld\b|collect2|linker", each[0])):
            is_error, before = found[2] == "error", output[previous : found.start()]
            uses = "\n".join(line for line in before.split("\n") if "required from" in line)
            elsewhere = (uses, output[found.end() :], before) if is_error else ()
            place = next(filter(None, map(self.place_in, (found[1], *elsewhere))), None)
            if place and not _LINKING.search(found[0]):
                yield Message(*place, self._plain(found[3]), is_error)
            previous = found.end()

    def first_error(self, output: str) -> Message | None:
        """The compiler's, or else the linker's."""
        if error := next((each for each in self.messages(output) if each.is_error), None):
            return error
        if not (found := _LINKING.search(output)):
            return None
        name = found[1] or found[2] or found[3]
        text = f"{name} is used, but no file defines it" if not found[2] else f"{name} is defined more than once"
        line = output[output.rfind("\n", 0, found.start()) + 1 : found.end()]
        file, number = self.place_in(line) or (self.files[0], 1)
        return Message(file, number, "there is no function main" if name == "main" else self._plain(text), True)

    def _include(self, found: re.Match[str]) -> str:
        return f'{found[1]}"{self._by_key.get(file_key(found[2]), found[2])}"'

    def _plain(self, text: str) -> str:
        text = re.sub(r" \[-[Wf][^]]*\]$| \{aka '[^']*'\}|__cxx11::|__debug::", "", text.strip())
        for name, file in zip(self._names, self.files, strict=True):
            text = text.replace(name, file.name)
        return cut(text.replace("std::basic_string<char>", "std::string"), MOST_QUOTED)


def _as_int_main(found: re.Match[str]) -> str:
    """Some textbooks write `void main`, whose exit status would be whatever was left in a register."""
    return " int" + re.sub(r"\breturn\b(?=\s*;)", "return 0", found[1])
