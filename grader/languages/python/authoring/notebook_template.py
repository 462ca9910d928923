"""Write the notebook that students start from: the solution's, with its Markdown and its data, and no answer.

As in `template.py`, a statement stays only if there is a reason to show it, so that whatever is overlooked is secret.
"""

import ast
import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from grader.languages.magics import written_by
from grader.languages.notebooks import source_of, without_outputs
from grader.languages.python.authoring.hints import last_name
from grader.languages.python.authoring.module import LOOKS_LIKE_CODE, Module
from grader.languages.python.running.effects import changed_by, read_by, states
from grader.languages.python.syntax import first_line
from grader.languages.python_nodes import DEFINITIONS, IMPORTS
from grader.model.result import Cell
from grader.model.submission import SourceFile

_SETS_UP = ("seed", "set_option", "set_printoptions", "filterwarnings", "use", "run_line_magic", "run_cell_magic")
_HARMLESS_MAGIC = re.compile(r"%%?(?!time|prun)\w|!pip\b|%%time\s*$")


def notebook_template(
    document: dict[str, Any],
    cells: Sequence[Cell],
    code: Module,
    stated: Collection[ast.stmt],
    answers: list[str],
    stubs: str,
) -> str:
    """`document` is the notebook's JSON, and `stubs` the template of its functions and classes."""
    writer = _CellWriter(code, stated, answers, stubs)
    for cell in cells:
        original = document["cells"][cell.number - 1]
        source = source_of(original["source"])
        if not written_by(source):
            original["source"] = "\n".join(writer.lines(source.split("\n"), cell.heading)).strip("\n").splitlines(True)
    return without_outputs(json.dumps(document).encode()).decode()


class _CellWriter:
    def __init__(self, code: Module, stated: Collection[ast.stmt], answers: list[str], stubs: str) -> None:
        self._statements, self._stated, self._answers = code.tree.body, stated, answers
        given = Module(SourceFile(code.path, stubs))
        self._stubs = {each.name: given.source(each) for each in given.body if isinstance(each, DEFINITIONS)}
        self._known = {name for each in stated for name in changed_by(each)}
        self._visible = {*self._known, *answers}

    def lines(self, rows: list[str], heading: int) -> Iterator[str]:
        """What becomes of a cell's rows, which follow that line of the notebook's whole text."""
        own = [each for each in self._statements if heading < each.lineno <= heading + len(rows)]
        covering: dict[int, list[ast.stmt]] = {n: [] for n in range(heading + 1, heading + len(rows) + 1)}
        for statement in own:
            for number in range(first_line(statement), (statement.end_lineno or 0) + 1):
                covering[number].append(statement)
        asked: set[str] = set()
        is_after_a_gap = False
        for row, (number, statements) in zip(rows, covering.items(), strict=True):
            if statements and not all(map(self._stays, statements)):
                starting = [each for each in statements if first_line(each) == number]
                yield from (line for each in starting for line in self._in_place_of(each, asked))
            elif statements or _is_prose(row) or not (row.strip() or is_after_a_gap):
                yield row
            is_after_a_gap = not row.strip()

    def _stays(self, statement: ast.stmt) -> bool:
        if isinstance(statement, IMPORTS) or statement in self._stated:
            return True
        value = statement.value if isinstance(statement, ast.Expr) else None
        if isinstance(value, ast.Call) and last_name(value) in _SETS_UP:
            return True
        match value:
            case ast.Call(ast.Name("print" | "display"), shown, []):
                return all(map(self._computes_nothing, shown))
            case ast.Call(ast.Attribute(ast.Name(name), "head" | "info"), _, []):
                return name in self._known
        return value is not None and self._computes_nothing(value)

    def _computes_nothing(self, shown: ast.expr) -> bool:
        """It is text, or a variable that students have. A format would fail on a placeholder."""
        nodes = list(ast.walk(shown))
        is_plain = all(
            isinstance(each, ast.Name | ast.Load | ast.Constant | ast.JoinedStr | ast.FormattedValue) for each in nodes
        )
        return (
            is_plain and read_by(shown) <= self._visible and not any(getattr(each, "format_spec", 0) for each in nodes)
        )

    def _in_place_of(self, statement: ast.stmt, asked: set[str]) -> Iterator[str]:
        """`asked` are the answers that the cell has a line for so far."""
        if self._stays(statement):  # It shares a line with one that does not.
            yield ast.unparse(statement)
            return
        names = [statement.name] if isinstance(statement, DEFINITIONS) else changed_by(statement)
        for name in (name for name in names if name not in asked):
            if name in self._stubs:
                yield self._stubs[name]
            elif name in self._answers:
                is_new = name not in self._known or states(statement, name)
                yield f"{name} = ..." if is_new else f"# Change {name} here."
                self._known.add(name)
            asked.add(name)


def _is_prose(row: str) -> bool:
    """Or a magic that only sets things up. Code that was commented out may be another solution."""
    text = row.strip()
    is_code = LOOKS_LIKE_CODE.match(text) or re.match(r"#\s*[\w.]+[(\[].*[)\]]$", text)
    return (text.startswith("#") and not is_code) or bool(_HARMLESS_MAGIC.match(text))
