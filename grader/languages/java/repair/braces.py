"""Find which method of a file has lost or gained a brace. javac cannot tell, so this goes by headers and layout."""

import re
from dataclasses import dataclass

from grader.languages.java.compact import OPENING
from grader.languages.java.structure import METHOD_HEADER, TYPE_HEADER, Span, closing_braces, method_name
from grader.model.text import margin_width

_TYPE_LINE = re.compile(rf"^(?:package \w+;)?[ \t]*(?:\w+[ \t]+)*{TYPE_HEADER.pattern}", re.MULTILINE)
_FIELD = re.compile(r"\s*(?:(?:@\w+|(?:public|private|protected|static|final)\b[^{}]*(?:\{[^{}]*\})?;)\s*)*")


@dataclass(frozen=True)
class Damage:
    """From one method's header to the next header, the braces do not add up."""

    method: Span
    intact: bool
    """The method itself is whole, and only the braces that close classes after it are wrong."""
    closers: int
    """How many classes end after it."""
    stop: int


def _indent(masked: str, offset: int) -> int:
    return margin_width(masked[masked.rfind("\n", 0, offset) + 1 :].partition("\n")[0])


def _headers(masked: str) -> list[tuple[int, str, bool]]:
    """Where each class and method starts, its name, and whether it is a class."""
    types = {found.start(): (found[1], True) for found in _TYPE_LINE.finditer(masked)}
    methods = {
        found.start(): (method_name(found[0]), False)
        for found in METHOD_HEADER.finditer(masked)
        if not TYPE_HEADER.search(found[0])
    }
    headers: list[tuple[int, str, bool]] = []
    for start, (name, is_class) in sorted((methods | types).items()):
        if headers and not headers[-1][2] and _indent(masked, start) > _indent(masked, headers[-1][0]):
            before = masked[headers[-1][0] : start]
            if is_class or re.search(r"\bnew\s[^;{]*\)\s*\{|\bclass\b", before):
                continue  # It belongs to a class inside that method.
        headers.append((start, name, is_class))
    return headers


def damages(masked: str) -> list[Damage]:
    found = []
    open_classes: list[tuple[int, str]] = []
    if OPENING in masked:
        # The class around a compact source file has no line of its own, and its members are not indented.
        open_classes.append((-1, ""))
        masked = masked.replace(OPENING, "\n".rjust(len(OPENING)), 1)
    headers = _headers(masked)
    for (start, name, is_class), following in zip(headers, [*headers[1:], None], strict=False):
        if is_class:
            open_classes.append((_indent(masked, start), name))
        owner = open_classes[-1][1] if open_classes else ""
        stop, depth = following[0] if following else len(masked), len(open_classes)
        # A method needs a class, however little it is indented.
        least = int(following is not None and not following[2])
        while len(open_classes) > least and (not following or open_classes[-1][0] >= _indent(masked, stop)):
            open_classes.pop()
        closers = depth - len(open_classes)
        if not is_class and masked.count("}", start, stop) - masked.count("{", start, stop) != closers:
            found.append(_damage(masked, name, owner, start, stop, closers))
    return found


def _damage(masked: str, name: str, owner: str, start: int, stop: int, closers: int) -> Damage:
    margin = _indent(masked, start)
    start += len(masked[start:stop]) - len(masked[start:stop].lstrip())
    piece = masked[start:stop]
    partners, brace = closing_braces(piece), piece.find("{")
    if brace in partners and _FIELD.fullmatch(piece[partners[brace] + 1 :].replace("}", "")):
        # Counting alone would close a loop with the method's brace, and so change what the method means.
        inner = [pair for pair in partners.items() if pair[0] != brace]
        tidy = all(_indent(masked, start + a) == _indent(masked, start + b) for a, b in inner)
        if tidy or (closers and _indent(masked, start + partners[brace]) == margin > 0):
            return Damage(Span(name, start, start + brace, start + partners[brace] + 1, owner), True, closers, stop)
    end = stop
    for line in reversed(list(re.compile(r"^.*\S.*$", re.MULTILINE).finditer(masked, start, stop))):
        if _indent(masked, line.start()) > margin or not _FIELD.fullmatch(line[0]):
            break
        end = line.start()
    end = start + len(masked[start:end].rstrip())
    # A method is set aside with the class's own brace too; `closers` puts that back.
    header_end = re.compile(r"\{|\)[^\n{]*$", re.MULTILINE).search(masked, start, end)
    brace = end
    if header_end:
        brace = header_end.start() if header_end[0] == "{" else header_end.end()
    return Damage(Span(name, start, brace, end, owner), False, closers, stop)
