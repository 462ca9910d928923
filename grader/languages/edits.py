"""The table of small edits. A row may plant a fault in a solution, or be tried as a fix of a student's code, or both.

    fix("print for return", "line", r"^print\\((.+)\\)$", r"return \\1")

A row has a kind, the roles of the spots where it applies (`trees.py` lists them), a pattern, and what may replace that.
The pattern must match all of a spot, but any part of a `line`. In a replacement, a new line is indented as the spot's
own is, and a tab indents it further; `$variable`, `$parameter` and `$constant` stand for each of those in turn.

The rows here serve every language, and each language's `grammar.py` adds its own. Kinds are shown in an audit and saved
in its report, so they stay as they are. That of a fix says what was wrong.
"""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from grader.languages.trees import Body, SourceTree, Spot, Syntax

Rank = Literal["first", "usual", "last"]
Purpose = Literal["the audit", "choosing cases"]
"""All that is planted for the audit is planted to choose cases too."""
UNSET_ARRAY = "unset array"
"""The kind of fix that is believed first. Any other may only be making use of what the array happens to hold."""
Replacement = str | Callable[[str], Iterable[str]]


@dataclass(frozen=True)
class Edit:
    """A change to a few lines of a file."""

    kind: str = field(compare=False)
    path: str
    line: int
    old: tuple[str, ...]
    """The lines that it replaces, from `line` on. With none, `new` goes before that line."""
    new: tuple[str, ...]

    @staticmethod
    def of(kind: str, tree: "SourceTree", start: int, end: int, text: str) -> "Edit":
        """The edit that puts the text in place of that span."""
        first, last = tree.line_at(start), tree.line_at(end)
        old, offset = tree.rows[first - 1 : last], tree.start_of(first)
        whole = "\n".join(old)
        new = whole[: start - offset] + text + whole[end - offset :]
        return Edit(kind, tree.file.path, first, tuple(old), tuple(new.split("\n")))

    @property
    def size(self) -> int:
        return max(len(self.old), len(self.new))

    def trimmed(self) -> "Edit":
        """Without the lines at either end that it leaves as they are."""
        line, old, new = self.line, self.old, self.new
        while old and new and old[-1] == new[-1]:
            old, new = old[:-1], new[:-1]
        while old and new and old[0] == new[0]:
            line, old, new = line + 1, old[1:], new[1:]
        return replace(self, line=line, old=old, new=new)

    def applied_to(self, text: str) -> str | None:
        """None if the text has other lines there, as it may after a repair."""
        lines, place = text.split("\n"), slice(self.line - 1, self.line - 1 + len(self.old))
        if tuple(lines[place]) != self.old:
            return None
        lines[place] = self.new
        return "\n".join(lines)


def applied(edits: Iterable[Edit], path: str, text: str) -> str | None:
    """The text of that file with its edits, whose lines all count as in `text`. None if one no longer fits."""
    for edit in sorted(edits, key=lambda edit: (edit.line, len(edit.old)), reverse=True):
        if edit.path == path:
            if (edited := edit.applied_to(text)) is None:
                return None
            text = edited
    return text


@dataclass(frozen=True)
class EditRule:
    """One row of the table."""

    kind: str
    roles: list[str]
    old: str
    new: Sequence[Replacement]
    planted_for: Purpose | None
    rank: Rank | None
    """How soon the search for a fix tries it, if at all."""
    returning: str = ".*"
    """A pattern for the declared result of the function."""


def mutant(kind: str, roles: str, old: str, *new: Replacement, returning: str = ".*") -> EditRule:
    return EditRule(kind, roles.split(), old, new, "the audit", None, returning)


def mistake(kind: str, roles: str, old: str, *new: Replacement, returning: str = ".*") -> EditRule:
    """What a beginner might write. It only helps to choose cases, so no audit asks an author to answer for it."""
    return EditRule(kind, roles.split(), old, new, "choosing cases", None, returning)


def fix(kind: str, roles: str, old: str, *new: Replacement, rank: Rank = "usual") -> EditRule:
    return EditRule(kind, roles.split(), old, new, None, rank)


def both(kind: str, roles: str, old: str, *new: Replacement) -> EditRule:
    return EditRule(kind, roles.split(), old, new, "the audit", "first")


def opposites(kind: str, roles: str, one: str, other: str) -> list[EditRule]:
    """Each becomes the other, as a mutant and as a fix."""
    return [both(kind, roles, re.escape(one), other), both(kind, roles, re.escape(other), one)]


def confused(kind: str, tokens: str) -> EditRule:
    """A beginner may write any of these for another."""
    return fix(kind, "token", "|".join(map(re.escape, tokens.split())), *tokens.split(), rank="first")


def _neighbours(number: str) -> list[str]:
    for read in (functools.partial(int, base=0), lambda text: float(text.rstrip("dD"))):
        try:
            return [repr(read(number) + step) for step in (-1, 1)]
        except ValueError:
            continue
    return []


_WORKED_OUT = r"""(?![\[{"']|new\b|\d\b|(?i:true|false|none|null)\b).+"""
"""A value that may be a number, and is not a plain one."""
_TIDYING = "lower|upper|casefold|strip|toLowerCase|toUpperCase|trim"
_TERM = r"(?<![\w.])[\w.]+(?:\([\w.]*\)|\[[^][]+\])?(?![\w.(\[])"
_JOIN = r"\s+(?:and|or|&&|\|\|)\s+"
LITERAL = r"""-?[\d.]+|(["']).{0,3}\1|\[\]|(?i:true|false|none|null)"""

COMMON_RULES = (
    both("comparison", "operator", "<", "<=", ">="),
    both("comparison", "operator", "<=", "<", ">"),
    both("comparison", "operator", ">", ">=", "<="),
    both("comparison", "operator", ">=", ">", "<"),
    *opposites("comparison", "operator", "==", "!="),
    fix("comparison", "operator", "[<>]=?|[=!]=", "<", "<=", ">", ">=", "==", "!=", rank="first"),
    *opposites("comparison", "callee method", "min", "max"),
    *opposites("arithmetic", "operator", "+", "-"),
    *opposites("arithmetic", "operator", "*", "/"),
    *opposites("arithmetic", "operator", "+=", "-="),
    *opposites("arithmetic", "operator", "++", "--"),
    confused("arithmetic", "+ -"),
    confused("arithmetic", "= += -="),
    confused("arithmetic", "+= *="),
    fix("arithmetic", "operator", r"[+*]", "+", "*"),
    fix("operands swapped", "line", rf"({_TERM})( *(?:[-+/%,]|//) *)({_TERM})", r"\3\2\1"),
    fix("operands swapped", "line", r"(\[[^][]+\])(\[[^][]+\])", r"\2\1"),
    fix("operands swapped", "line", r"^(\w+) *\+= *([^;]+)", r"\1 = \2 + \1"),
    fix("precedence", "result value argument", rf"(.+[-+].+?)( *(?:[*/%]|//) *{_TERM})", r"(\1)\2"),
    fix("precedence", "result value argument", r"(.+?(?:[*/%]|//) *)([^*/]+[-+*].+)", r"\1(\2)"),
    fix("precedence", "condition result", r"(.+(?: or |\|\|).+?)((?: and | *&&).+)", r"(\1)\2"),
    fix("precedence", "condition result", r"(.+?(?: and |&& *))(.+(?: or |\|\|).+)", r"\1(\2)"),
    fix("needless condition", "condition result", rf"(.+?){_JOIN}(.+)", r"\1", r"\2"),
    fix("needless condition", "condition result", rf"(.+){_JOIN}(.+)", r"\1", r"\2"),
    fix("needless call", "call", r"(.+)\.\w+\(\)", r"\1"),
    fix("needless call", "call", r"(?!print|System)[\w.]+\(([^,]+)\)", r"\1"),
    fix("needless term", "line", rf" *[-+*/] *{_TERM}", ""),
    *opposites("condition", "operator", "and", "or"),
    *opposites("condition", "operator", "&&", "||"),
    both("condition", "negation", r"(?:not|!)\s*(.+)", r"\1"),
    *opposites("constant", "truth", "true", "false"),
    both("constant", "number", ".+", _neighbours),
    mutant("constant", "text", r"""([rRuU]?["'].*?)("{3}|'{3}|.)""", r"\1?\2"),
    # A bound with a constant in it gets the mutants of that.
    mutant("bound", "bound", r"""(?!.*(?:\b\d|["']|\bNone\b)).+""", r"\g<0> - 1", r"\g<0> + 1"),
    mistake("starting value", "start", _WORKED_OUT, "0", "100", "999999"),
    mistake("starting value", "value", r"[\w.]+\.M(?:IN|AX)_VALUE|-?(?:math\.inf|float\(.-?inf.\))", "0", "999999"),
    mistake("dropped call", "call", rf"(.+)\.(?:{_TIDYING})\(\)", r"\1"),
    mistake("dropped call", "call", r"(?:Math\.)?(?:abs|sorted|set|round)\(([^,]+)\)", r"(\1)"),
    mistake("dropped call", "remainder", r"""([^"']+?) *%[^%]+""", r"\1"),
    mistake("arithmetic", "operator", r"[+*]=", "="),
    fix("bound", "line", r" *[-+] *1\b", "", rank="first"),
    fix("bound", "bound", ".+", r"\g<0> + 1", r"\g<0> - 1", rank="first"),
    fix("bound", "condition result value argument", ".+", r"\g<0> + 1", r"\g<0> - 1"),
    confused("jump", "break continue"),
    fix("return value", "result", ".+", "$variable", "$constant"),
    fix("starting value", "start", LITERAL, "$constant", "1", "$parameter[0]", rank="first"),
    fix("starting value", "value", ".+", "$constant"),
    fix("variable", "variable", ".+", "$variable", rank="last"),
)


@dataclass(frozen=True)
class Grammar:
    """All that mutants and fixes need to know about a language."""

    syntax: "Syntax"
    rules: Sequence[EditRule]
    constants: tuple[str, ...]
    joins: tuple[str, str] = ("&&", "||")
    jumps: tuple[str, ...] = ("break;",)
    """Whole lines that are often forgotten."""
    indentation_matters: bool = False
    cost: int = 1
    cost_of_a_test: int = 12
    """Of trying one edit on a case, and on a test of a suite, against the budget of a search."""

    def mutants(self, tree: "SourceTree", purpose: Purpose = "the audit") -> Iterator[Edit]:
        """The words that are printed or thrown are left alone. Not every mutant compiles."""
        rules = [rule for rule in self.rules if rule.planted_for in ("the audit", purpose)]
        for body in tree.bodies:
            wording = body.having("wording")
            spots = (each for each in body.spots if each.role != "text" or not any(w.holds(each) for w in wording))
            yield from self._edits(rules, tree, body, spots)

    def fixes(self, rank: Rank, tree: "SourceTree", body: "Body", spots: Iterable["Spot"]) -> Iterator[Edit]:
        return self._edits([rule for rule in self.rules if rule.rank == rank], tree, body, spots)

    def _edits(
        self, rules: Sequence[EditRule], tree: "SourceTree", body: "Body", spots: Iterable["Spot"]
    ) -> Iterator[Edit]:
        for spot in spots:
            for rule in (rule for rule in rules if spot.role in rule.roles):
                pattern = re.compile(rule.old, re.DOTALL)
                matches = pattern.finditer(spot.text) if spot.role == "line" else [pattern.fullmatch(spot.text)]
                for found in filter(None, matches):
                    if re.fullmatch(rule.returning, tree.returns_at(spot), re.DOTALL):
                        span = spot.start + found.start(), spot.start + found.end()
                        texts = self._replacements(rule, found, body, tree.indent_of(spot))
                        yield from (Edit.of(rule.kind, tree, *span, text) for text in texts)

    def _replacements(self, rule: EditRule, found: re.Match[str], body: "Body", indent: str) -> Iterator[str]:
        choices = {"$variable": body.variables, "$parameter": body.parameters, "$constant": self.constants}
        for new in rule.new:
            if callable(new):
                yield from new(found[0])
                continue
            names = [name for name in choices if name in new]
            for values in itertools.product(*(choices[name] for name in names)):
                template = indented(new, indent)
                for name, value in zip(names, values, strict=True):
                    template = template.replace(name, value)
                yield found.expand(template)


def indented(lines: str, indent: str) -> str:
    """Every line but the first gets the indentation, and a tab stands for one more level."""
    return lines.replace("\t", "\t" if "\t" in indent else "    ").replace("\n", "\n" + indent)
