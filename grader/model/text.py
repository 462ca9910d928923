"""Small facts about a text, which several packages need."""

import re
from collections.abc import Iterable


def margin_of(line: str) -> str:
    """The blanks that it starts with."""
    return line[: len(line) - len(line.lstrip())]


def margin_width(line: str) -> int:
    return len(margin_of(line).expandtabs(4))


def lines_and_words(lines: Iterable[str | None]) -> list[str]:
    """A name may be typed alone, with spaces in it, or as one word of a command."""
    return [each for line in lines if line for each in (line, *line.split())]


def markdown_fence(text: str, shortest: int = 3) -> str:
    """Longer than any run of backticks in the text, which so cannot close it."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
