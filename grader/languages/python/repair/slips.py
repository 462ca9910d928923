"""The slips of typing that are looked for in Python: a colon, a bracket, a quote, or the indentation."""

import ast
import re
from collections.abc import Iterator
from itertools import takewhile

from grader.languages.python.repair.oddities import count_oddities
from grader.languages.python.syntax import first_error, parsed
from grader.languages.repairs import CompileError
from grader.languages.slips import Lines, Slip, SlipRules
from grader.model.text import margin_of, margin_width

_HEADER = re.compile(r"\s*(async\s+)?(if|elif|else|for|while|def|class|try|except|finally|with|match|case)\b")
_CLAUSE = re.compile(r"\s*(elif|else|except|finally)\b")
_DEFINITION = re.compile(r"\s*(@|(async\s+)?def\b|class\b|if __name__)")
_LONGEST_STATEMENT = 12
_INDENTED = "Mended the indentation."


class PythonSlips(SlipRules):
    def __init__(self, is_notebook: bool) -> None:
        self._is_notebook = is_notebook

    def first_error(self, text: str) -> CompileError | None:
        return first_error(text, is_notebook=self._is_notebook)

    def candidates(self, text: str, error: CompileError) -> Iterator[Slip]:
        lines = Lines(text, "python")
        at = min(error.line, len(lines.text)) - 1
        if "triple-quoted" in error.message:  # Closed any later, it would swallow code.
            quote = '"' if '"""' in lines.text[at] else "'"
            end = len(lines.text[at].rstrip())
            return (lines.inserted(at, end, quote * count, "Closed the docstring.") for count in (1, 2, 3))
        return _near(lines, at, error.message)

    def meaning(self, text: str) -> str:
        return ast.dump(parsed(text) or ast.Module([], []))

    def oddities(self, text: str) -> int:
        return count_oddities(parsed(text) or ast.Module([], []), text)


def _near(lines: Lines, at: int, message: str) -> Iterator[Slip]:
    if opened := re.search(r"opening parenthesis .* on line (\d+)", message):
        at = int(opened[1]) - 1
    statement = _statement_around(lines, at)
    yield from lines.quotes(at)
    yield from lines.brackets(reversed(statement))
    if header := _HEADER.match(lines.code[statement.start]):
        yield from _colons(lines, statement, header.end())
    if "expected an indented block" in message:
        yield from _bodies(lines, at)
        yield from _margins(lines, at - 1) if _CLAUSE.match(lines.code[at - 1]) else ()
    elif re.search("Indentation|TabError|outside|in loop", message) or _CLAUSE.match(lines.code[at]):
        yield from _margins(lines, at)


def _statement_around(lines: Lines, at: int) -> range:
    """With a bracket amiss, only the layout tells where a statement begins and ends."""

    def goes_on(number: int) -> bool:
        above, code = lines.code[number - 1].rstrip(), lines.code[number].strip()
        hangs = margin_width(lines.code[number]) > margin_width(above) and not above.endswith(":")
        return bool(above and code) and (above[-1] in ",([{+-*/\\" or code[0] in ")]}" or hangs)

    above = takewhile(goes_on, range(at, max(at - _LONGEST_STATEMENT, 0), -1))
    below = takewhile(goes_on, range(at + 1, min(at + _LONGEST_STATEMENT, len(lines.code))))
    return range(at - len(list(above)), at + len(list(below)) + 1)


def _colons(lines: Lines, statement: range, keyword_end: int) -> Iterator[Slip]:
    for number in statement:
        has_a_semicolon = lines.code[number].rstrip().endswith(";")
        yield lines.inserted(
            number, lines.end_of(number) - has_a_semicolon, ":", "Added a missing colon.", has_a_semicolon
        )
    for gap in re.compile(r"(?<=\S) +(?=\w)").finditer(lines.code[statement.start], keyword_end):
        yield lines.inserted(statement.start, gap.start(), ":", "Added a missing colon.")


def _moved(lines: Lines, span: range, margin: str) -> Slip:
    """Those lines, shifted so that the first has this margin."""
    old = margin_of(lines.text[span.start])
    pairs = ((lines.text[number], lines.code[number]) for number in span)
    # A line that starts inside a string has no margin of its own.
    moved = (
        margin + text.removeprefix(old) if margin_of(text) == margin_of(code) != code else text for text, code in pairs
    )
    return Slip(span.start, tuple(moved), _INDENTED)


def _run_from(lines: Lines, at: int) -> list[int]:
    """The lines with code from this one on, for as long as they are indented at least as far."""
    filled = (number for number in range(at, len(lines.code)) if lines.code[number].strip())
    return list(takewhile(lambda number: margin_width(lines.code[number]) >= margin_width(lines.code[at]), filled))


def _bodies(lines: Lines, at: int) -> Iterator[Slip]:
    """A block whose lines stand level with its header may end after any of them."""
    header, code = lines.code[at - 1], lines.code[at]
    is_another_definition = _DEFINITION.match(code) and not _is_a_class(header)
    # After a gap or a step back, it is more likely that the block was never written.
    if not header.strip() or margin_width(code) != margin_width(header) or is_another_definition:
        return
    steps = [margin_of(line) for line in lines.code if line.strip() and margin_of(line)]
    margin = margin_of(code) + min(steps, key=len, default="    ")
    run = _run_from(lines, at)
    for last, following in zip(run, [*run[1:], None], strict=False):
        if following is None or margin_width(lines.code[following]) == margin_width(code):
            yield _moved(lines, range(at, last + 1), margin)
            if following is not None and _DEFINITION.match(lines.code[following]) and not _is_a_class(header):
                return


def _is_a_class(header: str) -> bool:
    return header.lstrip().startswith("class")


def _margins(lines: Lines, at: int) -> Iterator[Slip]:
    """The line or its block moves to a level that is open, or the line above it moves to this one's."""
    own, levels = margin_width(lines.code[at]), list[str]()
    for code in reversed([code for code in lines.code[:at] if code.strip()]):
        if not levels or margin_width(code) < margin_width(levels[-1]):
            levels.append(margin_of(code))
    levels += [""]
    if not _CLAUSE.match(lines.code[at]) and own not in map(margin_width, levels):
        deeper = [margin for margin in levels if margin_width(margin) >= own]
        levels = deeper[-1:] + [margin for margin in levels if margin_width(margin) < own][:1]
    for margin in levels:
        yield _moved(lines, range(at, at + 1), margin)
        yield _moved(lines, range(at, max(_run_from(lines, at), default=at) + 1), margin)
    if (above := lines.before(at)) is not None:
        yield _moved(lines, range(above, above + 1), margin_of(lines.code[at]))
    if tabbed := [number for number, code in enumerate(lines.code) if "\t" in margin_of(code)]:
        span = slice(tabbed[0], tabbed[-1] + 1)
        for width in (4, 8):
            pairs = zip(lines.text[span], map(margin_of, lines.code[span]), strict=True)
            spaced = (line.replace(margin, margin.expandtabs(width), 1) for line, margin in pairs)
            yield Slip(span.start, tuple(spaced), "Put spaces for the tabs.")
