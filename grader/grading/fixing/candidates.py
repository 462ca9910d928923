"""Every edit that is worth trying for one failure, in the order in which one that mends it is to be believed.

Most come from the table in `languages/edits.py`. This adds those that move or insert whole lines, and `aligned.py` and
`borrowed.py` those that need the solution. They are made in rounds, the commonest slips first, since most searches end
in the first. Within a round, a smaller edit comes before a larger one, and then an earlier line before a later one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from grader.grading.explain.evidence import Evidence, Line
from grader.grading.fixing.aligned import aligned_edits, shape_of
from grader.grading.fixing.borrowed import Borrower, is_a_paste
from grader.grading.fixing.line import SuspectLine, distance_of
from grader.languages.edits import UNSET_ARRAY, Edit, Grammar
from grader.languages.trees import Body, SourceTree
from grader.model.interface import loose
from grader.model.submission import SourceFile

MOST_LINES = 60
MOST_MODELS = 3
LARGEST_DISTANCE = 4
"""In tokens. All edits from there on count as equally large."""
Proposal = tuple[SuspectLine, Edit]
Model = tuple[SourceTree, Body]


@dataclass(frozen=True)
class Candidate:
    """An edit, and how much of a change it is."""

    edit: Edit
    suspect: SuspectLine
    rank: tuple[int, float]
    """Its round and its size."""

    @property
    def missing(self) -> Literal["", "before", "after"]:
        """If it only adds code, on which side of its `line`."""
        return "" if self.edit.old else "before" if self.edit.line <= self.suspect.spot.line else "after"

    @property
    def line(self) -> Line:
        """The one to name. It is always a line that the student wrote."""
        edit, own = self.edit, self.suspect.spot.line
        is_within = edit.line <= own < edit.line + len(edit.old) or edit.line == own
        return edit.path, own if is_within else edit.line - (self.missing == "after")

    def rivals(self, better: "Candidate") -> bool:
        """It is so nearly as small a change that it could as well be the one that was meant."""
        return self.rank <= (better.rank[0], better.rank[1] + 1)

    def is_like(self, other: "Candidate") -> bool:
        """It says nothing new: it names the same line, or only puts the same missing code somewhere else."""
        return self.line == other.line or (bool(self.missing) and bool(other.missing))


class Proposer:
    """Makes the candidates for one program. Its files must compile, and a self-check has no `solution`."""

    def __init__(self, files: Sequence[SourceFile], solution: Sequence[SourceFile], grammar: Grammar) -> None:
        self._grammar, self._files, self._solution = grammar, {file.path: file for file in files}, solution
        self._tree = cache(lambda file: SourceTree(file, grammar.syntax))
        self._models = cache(self._models_of)
        self._shapes = cache(self._shapes_of)

    def candidates(self, evidence: Evidence, beside: Sequence[Edit] = ()) -> Iterator[Candidate]:
        """None of them touches a line of an edit `beside`."""
        near, far = (self._suspects(lines) for lines in (evidence.near, evidence.far))
        near += [line for line in self._constants(near) if line.place not in evidence.near]
        bodies = {line.body: line for line in reversed([*near, *far])}
        ran = {line.place for line in (*near, *far)}
        idle = [
            line for body in dict.fromkeys(line.body for line in near) for line in self._lines(bodies[body].tree, body)
        ]
        idle = [line for line in idle if line.place not in ran][:MOST_LINES]
        if beside:  # The other edit may lead to any of them.
            near, idle = near + idle, []
        taken = {(edit.path, edit.line + step) for edit in beside for step in range(len(edit.old))}
        rounds = (
            [self._slips(near), self._moves([*near, *idle]), self._aligned(reversed(bodies.values()))],
            [self._usual(near), self._larger_moves([*near, *idle])],
            [self._slips(far), self._moves(far)],
            [self._additions(near, evidence.thrower)],
            [self._rare(near)],
            [self._usual(far), self._larger_moves(far), self._additions(far, None)],
            [self._rare(far)],
        )
        order, seen = {line.place: index for index, line in enumerate([*near, *far, *idle])}, set()
        for number, sources in enumerate(rounds):
            found = []
            for line, edit in ((line, edit.trimmed()) for source in sources for line, edit in source):
                lines = {(edit.path, edit.line + step) for step in range(len(edit.old))}
                if 0 < edit.size <= 2 and edit not in seen and taken.isdisjoint(lines) and self._is_fair(line, edit):
                    seen.add(edit)
                    size = self._size(line, edit) - (line.place == evidence.thrower) / 2
                    found.append(Candidate(edit, line, (number, size)))
            yield from sorted(found, key=lambda each: (each.rank, order.get(each.suspect.place, len(order))))

    def _size(self, line: SuspectLine, edit: Edit) -> float:
        """A line that the solution has too is less likely to be wrong, and more likely to be what was meant."""
        if edit.kind == UNSET_ARRAY:
            return -LARGEST_DISTANCE
        shapes, variables = self._shapes(line.tree, line.body), line.body.variables
        old, new = ([shape_of(text, variables) in shapes for text in texts] for texts in (edit.old, edit.new))
        distance = max(len(edit.old), 1) if edit.kind == "borrowed line" else min(distance_of(edit), LARGEST_DISTANCE)
        size = distance + (edit.size - 1) + (not edit.old)
        return size + (0.5 if old and all(old) else -1.5 if all(new) and (new or edit.kind == "borrowed line") else 0)

    def _is_fair(self, line: SuspectLine, edit: Edit) -> bool:
        models = self._models(line.tree, line.body) if edit.kind.startswith("borrowed") else ()
        return not (edit.new and any(is_a_paste(edit, line, model) for _, model in models))

    def _lines(self, tree: SourceTree, body: Body) -> list[SuspectLine]:
        return [SuspectLine(tree, body, line, self._grammar) for line in body.lines if re.search(r"\w", line.text)]

    def _suspects(self, ran: Sequence[Line]) -> list[SuspectLine]:
        """Those lines, each with the further lines of its expressions."""
        found: dict[Line, SuspectLine] = {}
        homes = {
            (path, line.line): (tree, body, line)
            for path in dict.fromkeys(path for path, _ in ran if path in self._files)
            for tree in [self._tree(self._files[path])]
            for body in tree.bodies
            for line in body.lines
        }
        for path, number in (place for place in ran if place in homes):
            if len(found) < MOST_LINES:
                first = found[path, number] = SuspectLine(*homes[path, number], self._grammar)
                last = max(part.last_line for part in first.parts if part.role not in ("statement", "program", "loop"))
                more = ((path, further) for further in range(number + 1, last + 1))
                found |= {place: SuspectLine(*homes[place], self._grammar) for place in more if place in homes}
        return [line for line in found.values() if re.search(r"\w", line.spot.text)]

    def _constants(self, lines: Sequence[SuspectLine]) -> list[SuspectLine]:
        """What is set outside any function, and used on these lines. No trace has that."""
        used = {part.text for line in lines for part in line.parts if part.role == "token"}
        found = []
        for tree in dict.fromkeys(line.tree for line in lines):
            for line in self._lines(tree, tree.bodies[-1]):
                name = re.search(r"(\w+)\W*$", line.spot.text.partition("=")[0])
                found += [line] if name and name[1] in used and any(each.role == "value" for each in line.parts) else []
        return found

    def _models_of(self, tree: SourceTree, body: Body) -> list[Model]:
        """The solution's own function, in the file of the same name if there is a choice. Failing that, its longest."""
        trees = [self._tree(file) for file in self._solution]
        found = [(each, model) for each in trees for model in each.bodies if model.having("statement")]
        beside = [pair for pair in found if loose(pair[0].file.stem) == loose(tree.file.stem)]
        for pairs in (beside, found):
            if namesakes := [pair for pair in pairs if loose(pair[1].name) == loose(body.name)]:
                return namesakes[:MOST_MODELS]
        return sorted(beside or found, key=lambda pair: -len(pair[1].lines))[:1]

    def _shapes_of(self, tree: SourceTree, body: Body) -> set[tuple[str, ...]]:
        return {shape_of(line.text, model.variables) for _, model in self._models(tree, body) for line in model.lines}

    def _borrowers(self, lines: Iterable[SuspectLine]) -> Iterator[tuple[SuspectLine, Borrower]]:
        return ((line, Borrower(line, *model)) for line in lines for model in self._models(line.tree, line.body))

    def _slips(self, lines: Sequence[SuspectLine]) -> Iterator[Proposal]:
        return ((line, edit) for line in lines for edit in line.fixes("first"))

    def _aligned(self, one_of_each_body: Iterable[SuspectLine]) -> Iterator[Proposal]:
        for each in one_of_each_body:
            tree, body = each.tree, each.body
            lines = self._lines(tree, body)
            for model in self._models(tree, body):
                for edit in aligned_edits(tree, body, *model, self._grammar.indentation_matters):
                    yield next((line for line in lines if line.spot.line >= edit.line), lines[-1]), edit

    def _usual(self, lines: Sequence[SuspectLine]) -> Iterator[Proposal]:
        yield from ((line, edit) for line in lines for edit in line.fixes("usual"))
        for line, borrower in self._borrowers(lines):
            yield from ((line, edit) for edit in (*borrower.expressions(), *borrower.calls()))

    def _additions(self, lines: Sequence[SuspectLine], thrower: Line | None) -> Iterator[Proposal]:
        """To special-case an input says little about the fault, so these wait until no line could be corrected."""
        for line in {line.body: line for line in reversed(lines)}.values():
            first, body = self._lines(line.tree, line.body)[0], line.body.having("body")
            yield from ((first, edit) for edit in self._grammar.fixes("usual", line.tree, line.body, body))
        for line in (line for line in lines if line.place == thrower):
            body = [line.spot._replace(role="body")]
            yield from ((line, edit) for edit in self._grammar.fixes("usual", line.tree, line.body, body))
        for line, borrower in self._borrowers(lines):
            yield from ((line, edit) for edit in borrower.statements())
        yield from (
            (line, edit) for line in lines for jump in self._grammar.jumps for edit in line.beside("jump", jump)
        )

    def _rare(self, lines: Sequence[SuspectLine]) -> Iterator[Proposal]:
        yield from ((line, edit) for line in lines for edit in line.fixes("last"))
        yield from ((line, edit) for line, borrower in self._borrowers(lines) for edit in borrower.arguments())

    def _moves(self, lines: Sequence[SuspectLine]) -> Iterator[Proposal]:
        """For a statement that is in the wrong block."""
        return ((line, edit) for line in lines for edit in _indented(line, 1))

    def _larger_moves(self, lines: Sequence[SuspectLine]) -> Iterator[Proposal]:
        return ((line, edit) for line in lines for edit in (*_indented(line, 2), *_rearranged(line)))


def _indents(line: SuspectLine) -> list[str]:
    return list(dict.fromkeys(map(line.tree.indent_of, line.body.lines))) if line.grammar.indentation_matters else []


def _indented(line: SuspectLine, count: int) -> Iterator[Edit]:
    number = line.spot.line
    old = tuple(line.tree.rows[number - 1 : number - 1 + count])
    if count == 1 or any(each.line == number + 1 for each in line.body.lines):
        for indent in _indents(line):
            new = tuple(indent + row.removeprefix(line.indent) for row in old)
            yield Edit("indentation", line.tree.file.path, number, old, new)


def _rearranged(line: SuspectLine) -> Iterator[Edit]:
    """For a statement or two that should not be there, or are in the wrong order."""
    tree, number, text = line.tree, line.spot.line, line.spot.text
    path, row = tree.file.path, tree.rows[number - 1]
    yield Edit("needless statement", path, number, (row,), ())
    for other in (each for each in line.body.lines if abs(each.line - number) == 1):
        first, other_row, indent = min(number, other.line), tree.rows[other.line - 1], tree.indent_of(other)
        pair = (row, other_row) if first == number else (other_row, row)
        if first == number:
            yield Edit("needless statement", path, number, pair, ())
            yield Edit("order", path, number, pair, pair[::-1])
        elif not re.search(r"\w", other.text):  # Into the block that has just ended.
            yield Edit("order", path, first, pair, pair[::-1])
        elif len(indent) < len(line.indent):  # Out of the block that has just begun.
            yield Edit("order", path, first, pair, (indent + row.lstrip(), other_row))
        if first == number and text == "else:":
            for outer in (each for each in _indents(line) if len(each) < len(line.indent)):
                yield Edit("needless else", path, number, pair, (outer + other.text,))
