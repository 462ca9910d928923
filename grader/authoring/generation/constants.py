"""The numbers and short strings in a solution. Its boundaries lie among them."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Number, String

from grader.languages import LANGUAGES, lexer_name
from grader.languages.base import Language
from grader.model.submission import SourceFile

LONGEST_TEXT = 30


@dataclass(frozen=True)
class Constants:
    """The literals in the code that one member runs."""

    numbers: tuple[float, ...] = ()
    texts: tuple[str, ...] = ()

    @property
    def whole(self) -> list[int]:
        return [int(number) for number in self.numbers if number == int(number)]


def constants_of(files: Iterable[SourceFile], language: Language, names: set[str]) -> Constants:
    """Those in the methods or classes of these names, in whatever they call, and outside any method."""
    methods = {file: language.outline(file).methods for file in files}
    everything = [method for own in methods.values() for method in own]
    reached = [method for method in everything if method.name in names or method.owner in names]
    for caller in reached:  # It grows.
        reached += [method for method in everything if method.name in caller.words and method not in reached]
    found: list[object] = []
    for file, own in methods.items():
        foreign = {n for method in own if method not in reached for n in range(method.first_line, method.last_line + 1)}
        found += (value for line, value in _literals(language.name, file.text) if line not in foreign)
    numbers = [value for value in found if isinstance(value, int | float) and abs(value) < 1e15]
    texts = [value for value in found if isinstance(value, str) and 0 < len(value) <= LONGEST_TEXT]
    texts = [text for text in texts if text != "__main__"]
    return Constants(tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(texts)))


def _is_literal(kind: Any) -> bool:
    return kind in Number or (kind in String and kind != String.Doc)


def _literals(language: str, code: str) -> Iterator[tuple[int, object]]:
    """Each with its line. An exception's message is no input."""
    line, throwing = 1, 0
    if LANGUAGES[language].comment != "#":  # Pygments takes all of a macro for one token.
        code = re.sub(r"(?m)^[ \t]*#[ \t]*define\b", "", code)
    tokens = get_lexer_by_name(lexer_name(language), stripnl=False).get_tokens(code)
    for is_literal, group in groupby(tokens, lambda token: _is_literal(token[0])):
        run = list(group)
        text = "".join(part for _, part in run)
        if is_literal and line != throwing:
            yield line, _value_of(text)
        for _, part in run:
            throwing = line if part in ("raise", "throw") else throwing
            line += part.count("\n")


def _value_of(literal: str) -> object:
    """The languages write these alike, but for the letter that gives a Java number its type."""
    with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(literal if literal.startswith("0x") else literal.rstrip("LlFfDd"))
    return None
