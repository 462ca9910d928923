"""Tell comments and strings from code, in a file that need not compile.

A library's lexer will not do for that. In Java, Pygments and tree-sitter let a string that is left open swallow the
lines after it, and tree-sitter takes quadratic time on some broken files. Here such a quote starts no string. The
registry gives each language's mark for a comment, and that chooses between Python's rules and those of the C family.
"""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from grader.languages import LANGUAGES

Change = Callable[[str], str]
Kind = Literal["comment", "string", "docstring"]

_DOUBLE, _SINGLE = r'"(?>(?:\\.|[^"\\\n])*)"', r"'(?>(?:\\.|[^'\\\n])*)'"
STRING = re.compile(f"{_DOUBLE}|{_SINGLE}")
TOKEN = re.compile(
    rf"{_DOUBLE}?|{_SINGLE}?|\d[\w.]*(?:(?<=[eE])[-+]\d+)?|\w+|[-+*/<>=!]=|\+\+|--|&&|\|\||//|\*\*|->|\S"
)
"""For code without comments."""
_TRIPLE = r"""(?P<quotes>"{3}|'{3})(?:(?:\\.|[^\\])*?(?P=quotes)|[^\n]*)"""
_TEXT_BLOCK = r'"{3}\s*\n(?:\\.|[^\\])*?"{3}'
_CHARACTER = r"'(?:\\.[0-9a-fA-F]*|[^'\\\n])'"
# An escaped quote is passed over, or each one in an open string would start the search for an end anew.
_RULES = {
    "#": re.compile(rf"(?s)(?P<comment>#[^\n]*)|(?P<string>{_TRIPLE}|{_DOUBLE}|{_SINGLE})|\\."),
    "//": re.compile(rf"(?s)(?P<comment>//[^\n]*|/\*)|(?P<string>{_TEXT_BLOCK}|{_DOUBLE}|{_CHARACTER})|\\."),
}
_OPEN_COMMENT = re.compile(r".*(?:\n[ \t]*\*.*)*")
"""All that is taken for a block comment that is never closed."""


def comments_and_strings(
    text: str, language: str, is_left_open: Callable[[str], bool] = lambda string: False
) -> Iterator[tuple[Kind, int, int]]:
    """Each with its start and end. A string of several lines that `is_left_open` ends with its first."""
    rules, position, last_closing = _RULES[LANGUAGES[language].comment], 0, text.rfind("*/")
    while found := rules.search(text, position):
        previous, (start, position) = position, found.span()
        if found[0] == "/*":
            rest = _OPEN_COMMENT.match(text, start) if position > last_closing else None
            position = rest.end() if rest else text.index("*/", position) + 2
        if found["comment"]:
            yield "comment", start, position
        elif found["string"]:
            if "\n" in found[0] and is_left_open(found[0]):
                position = text.index("\n", start)
            before = text[max(previous - 1, 0) : start].rpartition("\n")[2]
            yield "docstring" if found.groupdict().get("quotes") and not before.strip() else "string", start, position


def blank(text: str, filler: str = " ") -> str:
    return re.sub(r"[^\n]", filler, text)


def rewritten(
    text: str,
    language: str,
    comment: Change = blank,
    string: Change = blank,
    docstring: Change | None = None,
    is_left_open: Callable[[str], bool] = lambda string: False,
) -> str:
    """With each comment and string changed. By default they are blanked, so that nothing in them looks like code."""
    changes = {"comment": comment, "string": string, "docstring": docstring or string}
    parts, position = [], 0
    for kind, start, end in comments_and_strings(text, language, is_left_open):
        parts += [text[position:start], changes[kind](text[start:end])]
        position = end
    return "".join(parts) + text[position:]


def in_comments(text: str, language: str, change: Change) -> str:
    """With the change made to each comment and docstring."""
    return rewritten(text, language, comment=change, string=str, docstring=change)


def without_comments(text: str, language: str) -> str:
    return in_comments(text, language, blank)


def as_comments(text: str, language: str) -> str:
    mark = LANGUAGES[language].comment
    text = text.replace("\\u", "\\ u") if mark == "//" else text  # javac reads that escape even in a comment.
    return "".join(f"{mark} {line}".rstrip() + "\n" for line in text.split("\n"))
