"""Find the classes and methods of a Python file that does not compile, by the look of its lines."""

import re
from dataclasses import dataclass

from grader.languages.base import Definition, Outline
from grader.languages.python.syntax import parsed
from grader.languages.tokens import rewritten
from grader.model.interface import loose
from grader.model.submission import SourceFile
from grader.model.text import margin_width

_NEXT_DOCSTRING = re.compile(r"""\n[ \t]*(def|class)\b(?:[^\n]|[(,]\n|\n(?=\s*\)))*:[ \t]*(#.*)?\n\s*["']{3}\Z""")
CLASS = re.compile(r"[^\S\n]*class[^\S\n]+(\w+)")
_DEF = re.compile(r"[ \t]*(?:async[ \t]+)?def\b[ \t]*(\w*)")
_DAMAGED_DEF = re.compile(r"[ \t]+(?:\S+[ \t]+)?(\w+)[ \t]*\([ \t]*self\b[^=]*(:|\(|,)[ \t]*$")
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|.+)", re.MULTILINE)
_MAIN_GUARD = re.compile(r"^if\b.*__name__", re.MULTILINE)
_STUB = re.compile(r":\s*(raise\s+NotImplementedError\s*(\(.*\))?|pass|\.\.\.)\s*$")
_ASSIGNED = re.compile(r"^(\w+) *=(?!=)", re.MULTILINE)
_RUNS = re.compile(r"^(if|while|for|try|with)\b|^[\w.]+\(|^[\w, ]+=.*\binput\(", re.MULTILINE)


@dataclass(frozen=True)
class MethodSpan:
    """A method or function. Lines count from 0, and `stop` is one past its last."""

    name: str
    start: int
    stop: int
    indent: int
    class_line: int | None


def mask(text: str) -> str:
    """The text with comments and strings blanked, so that nothing inside them looks like code."""

    def is_left_open(string: str) -> bool:
        """Such a docstring would end where the next begins, and turn the rest of the file inside out."""
        return bool(_NEXT_DOCSTRING.search(string)) and parsed(text) is None

    return rewritten(text, "python", is_left_open=is_left_open)


def pieces(lines: list[str]) -> list[MethodSpan]:
    """Split masked lines at the headers. Each piece runs to the next header, whatever lies between."""
    headers: list[tuple[str | None, int, int, int | None]] = []
    class_line, body_indent, open_indent = None, None, None
    for number, line in enumerate(lines):
        if not line.strip():
            continue
        indent = margin_width(line)
        if open_indent is not None and body_indent is None and indent > open_indent and not _DEF.match(line):
            body_indent = indent
        nested = open_indent is not None and indent > open_indent and indent >= (body_indent or open_indent + 4)
        if nested:
            continue
        if CLASS.match(line):
            headers.append((None, number, indent, None))
            class_line, open_indent = number, None
        elif match := _DEF.match(line) or (class_line is not None and _DAMAGED_DEF.match(line)):
            if (
                class_line is not None
                and indent <= margin_width(lines[class_line])
                and not re.search(r"\(\s*self", line)
            ):
                class_line = None
            start = number
            while start and lines[start - 1].lstrip().startswith("@"):
                start -= 1
            headers.append((match[1] or "a method", start, indent, class_line))
            open_indent, body_indent = indent, None
    stops = [start for _, start, _, _ in headers[1:]] + [len(lines)]
    return [
        MethodSpan(name, start, stop, indent, owner)
        for (name, start, indent, owner), stop in zip(headers, stops, strict=False)
        if name is not None
    ]


def body_stop(piece: MethodSpan, lines: list[str]) -> int:
    """One past the method's last line, if its indentation is to be believed."""
    last = piece.start
    for number in range(piece.start + 1, piece.stop):
        line = lines[number].strip()
        if line and margin_width(lines[number]) <= piece.indent and line[0] not in ")]}@" and not _DEF.match(line):
            break
        last = number if line else last
    return last + 1


def outline_by_patterns(file: SourceFile) -> Outline:
    masked = mask(file.text)
    lines = masked.split("\n")
    methods = []
    for piece in pieces(lines):
        stop = body_stop(piece, lines)
        text = "\n".join(lines[piece.start : stop])
        words = frozenset(re.findall(r"\w+", text.partition("(")[2]))
        is_stub = len(re.findall(r":\s*\n", text)) < 2 and bool(_STUB.search(text))
        header = None if piece.class_line is None else CLASS.match(lines[piece.class_line])
        methods.append(Definition(piece.name, header[1] if header else "", piece.start + 1, stop, words, is_stub))
    classes = tuple(match[1] for line in lines if (match := CLASS.match(line)))
    guard = _MAIN_GUARD.search(masked)
    everything = _imported(masked)
    return Outline(
        classes=classes,
        methods=tuple(methods),
        offers=frozenset(map(loose, (file.stem, file.name.split(".")[0], *classes))),
        uses=_imported(masked[: guard.start()]) if guard else everything,
        uses_as_main=everything,
        runs=bool(_RUNS.search(masked)),
        reads_input=bool(re.search(r"\binput\b|\bstdin\b", masked)),
        is_test=bool({"pytest", "unittest"} & everything) or file.name == "conftest.py",
        variables=tuple(_ASSIGNED.findall(masked)),
        has_tests=any(method.name.startswith("test") for method in methods) and "assert" in masked,
    )


def _imported(masked: str) -> frozenset[str]:
    return frozenset(loose(word) for match in _IMPORT.finditer(masked) for word in re.findall(r"\w+", match[0]))


def top_level_imports(text: str) -> set[str]:
    """The first part of each module's name that an import statement starts with."""
    return set(re.findall(r"(?m)^[ \t]*(?:from|import)[ \t]+(\w+)", mask(text)))
