"""Sort the variables of a solution's notebook into what it states, its answers, and mere steps on the way.

The text shows what is computed from what. Running it shows which variables hold data, and which stated ones change.
"""

import ast
import dataclasses
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from grader.languages.notebooks import source_of
from grader.languages.python.authoring.hints import last_name
from grader.languages.python.authoring.module import Module
from grader.languages.python.authoring.notebook_template import notebook_template
from grader.languages.python.running.effects import changed_by, read_by, states
from grader.languages.python.running.outline import names_among, outline
from grader.languages.python_nodes import DEFINITIONS
from grader.languages.survey import Given, NoValue, RunSolution, SolutionNotebook, Survey, SurveyedMember
from grader.model.arrays import plain
from grader.model.encodings import decode_text
from grader.model.values import CONTAINERS, weight
from grader.model.wording import listed

MOST_WEIGHT = 200
"""Of stated data that a check passes in. It is written out in `checks.py`, and in every case."""
_ONLY_WRAPS = re.compile(r"array|asarray|DataFrame|Series|date|datetime|Decimal|Fraction|read_\w+|loadtxt|genfromtxt")
_SHOWS = ("print", "display")


def add_answers(notebook: SolutionNotebook, survey: Survey, given: Given, run: RunSolution) -> None:
    """Add its answers to the survey of its functions, and if there are any, put a notebook in the template."""
    document = json.loads(decode_text(notebook.content))
    prose = [source_of(cell.get("source", "")) for cell in document["cells"] if cell.get("cell_type") == "markdown"]
    variables = _Variables(notebook, "\n".join(prose), given)
    has_functions = any(part.path == notebook.code.path and part.role == "written" for part in survey.parts)
    # Beside functions, a variable is most often a trial of one, so it counts only if the text asks for it.
    if has_functions and not any(map(variables.is_asked_for, variables.names)):
        return
    variables.learn(run)
    answers = [name for name in variables.answers() if not has_functions or variables.is_asked_for(name)]
    survey.notes += variables.problems
    if not answers:
        return
    survey.parts[:] = [
        dataclasses.replace(part, path=notebook.path) if part.path == notebook.code.path else part
        for part in survey.parts
    ]
    for name in answers:
        inputs = variables.inputs_of(name)
        declaration = f"{name}({', '.join(f'{each}: Any' for each in inputs)})"
        doc = "See the notebook." if prose else ""
        survey.parts.append(
            SurveyedMember(notebook.path, "", name, "variable", declaration, "written", doc, stated=inputs)
        )
    kept = {statement for statement in variables.statements if variables.is_given(statement)}
    stubs = survey.template.pop(notebook.code.path, "")
    survey.template[notebook.path] = notebook_template(
        document, notebook.code.cells, variables.module, kept, answers, stubs
    )
    survey.notes += variables.notes(answers)


class _Variables:
    """The top-level variables of one notebook."""

    def __init__(self, notebook: SolutionNotebook, prose: str, given: Given) -> None:
        self._file, self._prose, self._given = notebook.code, prose, given
        self.module = Module(self._file)
        self.statements = [each for each in self.module.body if not isinstance(each, DEFINITIONS)]
        self._changing: dict[str, list[ast.stmt]] = {}
        for statement in self.statements:
            for name in changed_by(statement):
                self._changing.setdefault(name, []).append(statement)
        self.names = [name for name in self._changing if not name.startswith("_")]
        self._set: dict[tuple[str, ast.stmt], Any] = {}
        self._last: dict[str, Any] = {}
        """These two are the values after each plain assignment and at the end, if they are data."""
        self._stated: dict[str, list[ast.stmt]] = {}
        """Two exercises may each state data under one name."""
        self.problems: list[str] = []

    def learn(self, run: RunSolution) -> None:
        """Run it, with a copy taken of what each plain assignment gives."""
        rows = self._file.text.split("\n")
        assigned = [(name, each) for each in self.statements for name in changed_by(each) if states(each, name)]
        copies = {pair: f"copy_{number}_of_{pair[0]}" for number, pair in enumerate(assigned)}
        for (name, statement), copy in copies.items():
            rows[(statement.end_lineno or 0) - 1] += f"\n{copy} = __import__('copy').deepcopy({name})"
        with run(replace(self._file, text="\n".join(rows)), [*self.names, *copies.values()]) as read:
            for name in self.names:
                try:
                    self._last[name] = read(name)
                except NoValue as error:
                    self.problems += [f"{name} is left out. In the solution, {error}"] if error.args else []
            for (name, statement), copy in copies.items():
                with suppress(NoValue):
                    self._set[name, statement] = read(copy)
                if name in self._given.names or self._is_stated(name, statement):
                    self._stated.setdefault(name, []).append(statement)

    def _is_stated(self, name: str, statement: ast.stmt) -> bool:
        assert isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value
        value, source = self._set.get((name, statement)), statement.value
        if _is_literal(source):  # A total that starts at 0, or a list that starts empty, is part of an answer.
            following = self._changing[name][self._changing[name].index(statement) + 1 :]
            return not ((not value or value in (1, -1)) and following and not states(following[0], name))
        reads = read_by(source) & self._changing.keys()
        is_used = any(name in read_by(other) and changed_by(other) for other in self.statements if other != statement)
        if is_used and _is_random(source) and reads.issubset(self._stated):  # No student could draw the same.
            return True
        if not is_used or not isinstance(source, ast.Call) or not reads.issubset(self._stated):
            return False
        is_data = (name, statement) not in self._set or isinstance(plain(value), (*CONTAINERS, str))
        return bool(_ONLY_WRAPS.fullmatch(last_name(source))) or (not reads and is_data)

    def is_asked_for(self, name: str) -> bool:
        """Whether the Markdown has it as code: in backticks, or with an underscore, which no word has."""
        code = re.findall(r"`+([^`]+)`|<code>(.*?)</code>|(\w+_\w+)", self._prose.replace("\\_", "_"))
        return any(re.search(rf"(?<![\w.]){re.escape(name)}\b(?!\()", " ".join(spans)) for spans in code)

    def is_given(self, statement: ast.stmt) -> bool:
        """Whether it is the statement of some data, which students get."""
        names = changed_by(statement)
        is_stated = all(statement in self._stated.get(name, ()) for name in names)
        return bool(names) and (is_stated or self._given.names.issuperset(names))

    def _work_on(self, name: str) -> list[ast.stmt]:
        return [each for each in self._changing[name] if not self.is_given(each)]

    def _is_computed(self, name: str) -> bool:
        if self._last[name] is None or self.is_given(self._changing[name][-1]):
            return False
        return name not in self._stated or repr(self._set.get((name, self._stated[name][-1]))) != repr(self._last[name])

    def answers(self) -> list[str]:
        computed = list(filter(self._is_computed, self._last))
        found = [name for name in computed if not self._is_a_step(name, computed)]
        return sorted(found, key=lambda name: self._work_on(name)[-1].lineno)

    def _is_a_step(self, name: str, computed: list[str]) -> bool:
        """Whether a right answer could do without it. A cell is taken for one exercise."""
        work = self._work_on(name)
        cell = [each for each in self.statements if self._cell_of(each) == self._cell_of(work[-1])]
        feeds = {(read, changed) for statement in cell for read, changed in _flows(statement, set())}
        is_a_means = any(name not in _fed_by(other, feeds) for other in _fed_by(name, feeds))
        if name in self._stated:  # Such as a number that a loop counts down.
            return is_a_means
        if _is_a_loops_own(name, work):
            return True
        if self.is_asked_for(name):
            return False
        rivals = [other for other in computed if self._work_on(other)[-1] in cell and other not in self._stated]
        if any(map(self.is_asked_for, rivals)):
            return True
        counts_passes = any(isinstance(each, ast.While) and name in read_by(each.test) for each in work)
        return (is_a_means or counts_passes) and not any(_shows(statement, name) for statement in cell)

    def _cell_of(self, statement: ast.stmt) -> int:
        return sum(cell.heading < statement.lineno for cell in self._file.cells)

    def inputs_of(self, answer: str) -> dict[str, Any]:
        """The stated values that it comes from. Of one that only wraps another, it is that other."""
        behind = {(each.name, each.first_line) for each in outline(self._file).behind(answer)}
        inputs = {}
        for name in (name for name in self._stated if name not in self._given.names):
            used = [each for each in self._stated[name] if (name, each.lineno) in behind]
            if len(used) == 1 and (name, used[0]) in self._set and self._may_vary(used[0]):
                inputs[name] = self._set[name, used[0]]
        return {name: value for name, value in inputs.items() if weight(plain(value)) <= MOST_WEIGHT}

    def _may_vary(self, statement: ast.stmt) -> bool:
        """Data that follows a rule, as that of `np.arange` does, may be used by that rule."""
        assert isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value
        source = statement.value
        is_wrapped = bool(_ONLY_WRAPS.fullmatch(last_name(source)))
        return read_by(source).isdisjoint(self._changing) and (_is_literal(source) or is_wrapped or _is_random(source))

    def notes(self, answers: list[str]) -> Iterator[str]:
        if self._stated:
            yield f"The template gives {listed(self._stated)}. Take out any that is an answer."
        steps = [name for name in self._last if name not in (*answers, *self._stated)]
        if steps := [name for name in steps if not _is_a_loops_own(name, self._work_on(name))]:
            yield f"No item is made of {listed(steps)}. To grade a variable, name it in backticks in the Markdown."
        for name in answers:
            if len({self._cell_of(each) for each in self._work_on(name) if states(each, name)}) > 1:
                yield f"Several cells set {name}, and only its last value is graded. Give each answer its own name."


def _is_random(node: ast.expr) -> bool:
    return not {"random", "randint", "rng"}.isdisjoint(names_among(ast.walk(node)))


def _is_literal(node: ast.expr) -> bool:
    """It may hold such things as `np.nan` and `date(2031, 2, 14)`."""
    match node:
        case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant()) | ast.Attribute(ast.Name(), "nan" | "inf" | "NA"):
            return True
        case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
            return all(map(_is_literal, parts))
        case ast.Dict(keys, parts):
            return all(each is not None and _is_literal(each) for each in (*keys, *parts))
        case ast.Call(_, parts, []) if last_name(node) in ("date", "datetime", "Decimal", "Fraction", "float", "set"):
            return all(map(_is_literal, parts))
    return False


def _flows(statement: ast.AST, around: set[str]) -> Iterator[tuple[str, str]]:
    """Each variable that is read for the sake of another, with that other. A chart is one without a name."""
    blocks = [each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.stmt | ast.ExceptHandler)]
    if blocks:
        heads = (each for each in ast.iter_child_nodes(statement) if each not in blocks)
        around = around.union(*map(read_by, heads))
        for inner in blocks:
            yield from _flows(inner, around)
        return
    is_drawing = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call) and not _shows(statement, "")
    for changed in changed_by(statement) or [""] * is_drawing:
        yield from ((read, changed) for read in read_by(statement) | around)


def _fed_by(name: str, feeds: set[tuple[str, str]]) -> list[str]:
    """The variable, and all that it flows into."""
    found = [name]
    for each in found:  # It grows.
        found += [changed for read, changed in feeds if read == each and changed not in found]
    return found


def _shows(statement: ast.AST, name: str) -> bool:
    """Whether it prints that variable, or with no name, anything."""
    value = statement.value if isinstance(statement, ast.Expr) else None
    is_a_look = value is not None and (not isinstance(value, ast.Call) or last_name(value) in (*_SHOWS, "head"))
    return is_a_look and (not name or name in read_by(statement))


def _is_a_loops_own(name: str, work: list[ast.stmt]) -> bool:
    """It is a loop's variable, or is set anew in every pass and nowhere else."""

    def is_own(statement: ast.AST) -> bool:
        loops = [node for node in ast.walk(statement) if isinstance(node, ast.For | ast.AsyncFor | ast.While)]
        targets = {each for loop in loops if not isinstance(loop, ast.While) for each in changed_by(loop.target)}
        return name in targets or any(states(inner, name) for loop in loops for inner in loop.body)

    return all(map(is_own, work))
