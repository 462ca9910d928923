"""The slips of typing in a language of braces and semicolons. Its compiler says what is wrong."""

import re
from collections.abc import Hashable, Iterator

from grader.languages.repairs import CompileError
from grader.languages.slips import Lines, Slip, SlipRules
from grader.languages.trees import Syntax
from grader.model.text import margin_of

_OUT_OF_LINE = re.compile(r"\s*(#|case\b|default\s*:|(public|private|protected)\s*:)")
"""Lines that tidy code may have at any margin."""
_SEMICOLON = "Added a missing semicolon."


class BracedSlips(SlipRules):
    """A language adds its compiler's part: `first_error` and `oddities`."""

    syntax: Syntax

    def candidates(self, text: str, error: CompileError) -> Iterator[Slip]:
        lines = Lines(text, self.syntax.language)
        at = min(error.line, len(lines.text)) - 1
        near = [at] if (above := lines.before(at)) is None else [at, above]
        yield from lines.quotes(at)
        yield from lines.brackets(near, ("()", "[]"))
        for number in near:
            yield from _semicolons(lines, number)
        yield from _braces_by_layout(lines)

    def meaning(self, text: str) -> Hashable:
        """Its nodes and tokens in order, without brackets that only group."""
        found, pending = [], [self.syntax.parse(text)]
        while pending:
            node = pending.pop()
            if node.type != "parenthesized_expression":
                found.append((node.type, node.child_count or node.text))
            pending += node.named_children if node.type == "parenthesized_expression" else node.children
        return tuple(found)


def _semicolons(lines: Lines, number: int) -> Iterator[Slip]:
    """Elsewhere in a line, it may just as well be an operator that is missing."""
    code = lines.code[number]
    if code.strip() and not code.rstrip().endswith((";", "{")):
        yield lines.inserted(number, lines.end_of(number), ";", _SEMICOLON)
    gaps = r"(?<=[\w)\]+-])(?= *\}| +\w)" if re.match(r"\s*for\b", code) else r"(?<=[\w)\]+-])(?= *\})"
    yield from (lines.inserted(number, gap.start(), ";", _SEMICOLON) for gap in re.finditer(gaps, code))


def _margin(code: str) -> str:
    return margin_of(code).expandtabs(4)


def _braces_by_layout(lines: Lines) -> list[Slip]:
    """A brace compiles almost anywhere, so only the indentation can make one place plain.

    It counts only if it accounts for just the braces that are missing, and so agrees with all the others.
    """
    closers: dict[int, list[str]] = {}
    openers: list[int] = []
    blocks: list[str] = []  # The margin of each that is open.
    starts: list[int] = []  # The lines so far that begin a statement.
    last = brackets = 0
    for number, code in enumerate(lines.code):
        if not code.strip():
            continue
        if brackets <= 0 and not _OUT_OF_LINE.match(code):
            margin, closes = _margin(code), code.lstrip().startswith("}")
            while blocks and (margin < blocks[-1] or (margin == blocks[-1] and not closes)):
                closers.setdefault(last, []).append(blocks.pop())
            if closes and margin not in blocks[-1:]:
                header = next((each for each in reversed(starts) if _margin(lines.code[each]) <= margin), None)
                if header is None or lines.code[header].rstrip().endswith((";", "}")):
                    return []
                openers.append(header)
                blocks.append(margin)
            starts.append(number)
        for brace in re.findall("[{}]", code):
            blocks = [*blocks, _margin(lines.code[starts[-1]] if starts else "")] if brace == "{" else blocks[:-1]
        last, brackets = number, brackets + code.count("(") - code.count(")")
    if blocks:
        closers.setdefault(last, []).extend(reversed(blocks))
    missing = sum(code.count("{") - code.count("}") for code in lines.code)
    if len(closers) + len(openers) != 1 or missing != sum(map(len, closers.values())) - len(openers):
        return []
    if openers:
        return [lines.inserted(openers[0], lines.end_of(openers[0]), " {", "Added a missing {.")]
    ((number, margins),) = closers.items()
    closed = lines.inserted(number, lines.end_of(number), " }" * len(margins), "").lines
    shown = "\n".join(margin + "}" for margin in margins)
    if number == last:
        return [Slip(number, closed, "Closed the missing last brace.", "last-brace-missing", shown)]
    return [Slip(number, closed, "Added a missing }.", shown_below=shown)]
