"""Read a file that compiles with tree-sitter, into spots that have the same roles in every language.

A language gives a query (https://tree-sitter.github.io/tree-sitter/using-parsers/queries) whose captures are the roles
below. It may leave any out. A spot never includes its parentheses, and one that a pattern captures twice spans both.

    function    A definition. Its pattern also captures its `name`, its body's `opening` sign, and what it `returns`.
    statement   Any statement. An `action` is one that can be dropped; a `program` one runs outside any function.
    condition   Of an `if` or a loop. A `branch` is the former, and a `negation` is any `not`.
    result      What is returned. `value` is what is assigned, and `items` what a loop goes over.
    start       What is assigned before a loop. A `term` is a side of `and` or `or`, and a `remainder` is that of a `%`.
    call        Any call, whole. A `loop` is any loop, with its body.
    argument    Whatever stands between brackets. A `bound` is that of a range or a slice.
    operator, number, truth, text
    callee      The name of a function where it is called; `method` after a dot; `exception` where it is thrown.
    variable    Any identifier. It is dropped if it is also a `member`, a `name`, a `callee` or a `method`.
    wording     Code whose texts are only for people to read, such as a print.
    ignored     Code that is no part of the student's job, such as a docstring. Nothing in it is a spot.

Three more need no query: each `line` without its indentation and comment, each `token` of it, and a function's `body`.
"""

import bisect
import functools
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import tree_sitter

from grader.languages.tokens import TOKEN, rewritten
from grader.model.submission import SourceFile
from grader.model.text import margin_of

_NOT_VARIABLES = ("member", "name", "callee", "method")
Span = tuple[int, int]


@dataclass(frozen=True)
class Syntax:
    """How to read one language."""

    language: str
    library: Callable[[], object]
    """The function `language` of its tree-sitter package."""
    roles: str

    @functools.cached_property
    def _language(self) -> tree_sitter.Language:
        return tree_sitter.Language(self.library())

    @functools.cached_property
    def query(self) -> tree_sitter.Query:
        return tree_sitter.Query(self._language, self.roles)

    def parse(self, text: str) -> tree_sitter.Node:
        """The tree has no comments, and its offsets count characters, not bytes. Its nodes' own `text` is not exact."""
        code = re.sub(r"[^\0-\x7f]", "x", rewritten(text, self.language, string=str))
        return tree_sitter.Parser(self._language).parse(code.encode()).root_node


class Spot(NamedTuple):
    """A piece of source, in one of its roles."""

    start: int
    end: int
    role: str
    text: str
    line: int
    last_line: int

    def holds(self, other: "Spot") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(eq=False)
class Body:
    """A function with all that lies in it; or, with no name, what a file holds outside its functions."""

    name: str = ""
    opening: int = 0
    """Where its header ends."""
    spots: list[Spot] = field(default_factory=list)
    end: int = 0

    def having(self, *roles: str) -> list[Spot]:
        return [spot for spot in self.spots if spot.role in roles]

    @functools.cached_property
    def lines(self) -> list[Spot]:
        """Those with code, below the header. Of a function that has only one line, its body."""
        below = [line for line in self.having("line") if line.start >= self.opening]
        return below or [body._replace(role="line") for body in self.having("body")]

    @functools.cached_property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(spot.text for spot in self.having("variable")))

    @functools.cached_property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys(spot.text for spot in self.having("variable") if spot.start < self.opening))


class SourceTree:
    """The spots of one file, in their order and parted among its `bodies`."""

    def __init__(self, file: SourceFile, syntax: Syntax) -> None:
        self.file, self.rows = file, file.text.split("\n")
        self._line_starts = [0, *itertools.accumulate(len(row) + 1 for row in self.rows)]
        matches = list(_matches(syntax, file.text))
        self._functions = sorted((each for each in matches if "function" in each), key=lambda each: each["function"])
        spans = {(span, role) for each in matches for role, span in each.items()}
        spans -= {(span, "variable") for span, role in spans if role in _NOT_VARIABLES}
        for line in re.finditer(r"\S(?:.*\S)?", code := rewritten(file.text, syntax.language, string=str)):
            spans |= {(line.span(), "line"), *((each.span(), "token") for each in TOKEN.finditer(code, *line.span()))}
        is_ignored = bytearray(len(code))
        for start, end in (span for span, role in spans if role == "ignored"):
            is_ignored[start:end] = b"\1" * (end - start)
        self.spots = [self._spot(span, role) for span, role in sorted(spans) if 0 in is_ignored[slice(*span)]]
        self.bodies = self._bodies()

    def line_at(self, offset: int) -> int:
        return bisect.bisect(self._line_starts, offset)

    def start_of(self, line: int) -> int:
        return self._line_starts[line - 1]

    def indent_of(self, spot: Spot) -> str:
        """That of its line."""
        return margin_of(self.rows[spot.line - 1])

    def returns_at(self, spot: Spot) -> str:
        """The declared type of the result of the innermost function around it."""
        around = [each for each in self._functions if each["function"][0] <= spot.start < each["function"][1]]
        return self.file.text[slice(*around[-1].get("returns", (0, 0)))] if around else ""

    def _spot(self, span: Span, role: str) -> Spot:
        return Spot(*span, role, self.file.text[slice(*span)], self.line_at(span[0]), self.line_at(span[1] - 1))

    def _bodies(self) -> list[Body]:
        top, bodies, reached = Body(), [], 0
        for function in self._functions:
            first, stop = (bisect.bisect(self.spots, (offset,)) for offset in function["function"])
            if first < reached:
                continue
            top.spots += self.spots[reached:first]
            body = Body(self.file.text[slice(*function["name"])], function["opening"][1], self.spots[first:stop])
            body.end = function["function"][1]
            if statements := [each for each in body.having("statement") if each.start >= body.opening]:
                body.spots.append(self._spot((statements[0].start, max(each.end for each in statements)), "body"))
            bodies.append(body)
            reached = stop
        top.spots += self.spots[reached:]
        return [*bodies, top]


def _matches(syntax: Syntax, text: str) -> Iterator[dict[str, Span]]:
    """For each match of a pattern, the span of each role. A capture that starts with _ is only for a predicate."""
    for _, captures in tree_sitter.QueryCursor(syntax.query).matches(syntax.parse(text)):
        roles = {role: list(map(without_parentheses, nodes)) for role, nodes in captures.items() if role[0] != "_"}
        yield {role: (nodes[0].start_byte, nodes[-1].end_byte) for role, nodes in roles.items()}


def without_parentheses(node: tree_sitter.Node) -> tree_sitter.Node:
    while node.type == "parenthesized_expression" and node.named_child_count == 1:
        node = node.named_children[0]
    return node
