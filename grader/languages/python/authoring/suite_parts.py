"""Read a Python file of tests into parts, and write it out again with only some of them."""

import ast
import re
from collections.abc import Collection, Iterator
from itertools import accumulate, groupby
from pathlib import PurePosixPath

from grader.languages.python.running.outline import is_main_guard
from grader.languages.python.syntax import first_line, parsed
from grader.languages.python_nodes import DEFINITIONS, changed_by, imported_as
from grader.languages.suite_parts import UNKNOWN, Part, Use
from grader.model.submission import SourceFile
from grader.model.text import margin_of

_SET_UP = re.compile(r"(async)?(set_?up|tear_?down)_?(class|module|method|function)?|pytest_\w+|__init__", re.I)
_HOOK = re.compile(r"__\w+__|pytest_\w+|pytestmark|collect_ignore\w*")


def parts_of(file: SourceFile) -> Part:
    path = PurePosixPath(file.path)
    name = path.parent.name if path.stem == "__init__" else path.stem
    whole = Part(file, 0, len(file.text), "hook" if path.stem in ("conftest", "__init__") else "definition", {name})
    if tree := parsed(file.text):
        _Reader(file, tree).add_members(whole, tree.body)
    return whole


class _Reader:
    def __init__(self, file: SourceFile, tree: ast.Module) -> None:
        self._file, self._lines = file, file.text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import)]
        self._modules = {imported_as(alias) for node in imports for alias in node.names}

    def _part(self, first: int, last: int) -> Part:
        return Part(self._file, self._starts[first - 1], self._starts[last] - 1)

    def add_members(self, outer: Part, body: list[ast.stmt]) -> None:
        for nodes in _by_lines(body):
            node, lines = nodes[0], (first_line(nodes[0]), nodes[-1].end_lineno or 0)
            if isinstance(node, ast.Import | ast.ImportFrom) and len(nodes) == 1:
                for alias in node.names:
                    outer.add(_as_import(self._part(*lines), node, alias))
            elif not is_main_guard(node):
                outer.add(part := self._part(*lines))
                if isinstance(node, DEFINITIONS):
                    self._read_definition(part, node)
                else:
                    self._read_statements(part, nodes)

    def _read_definition(self, part: Part, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
        part.names = {node.name}
        decorators = " ".join(map(ast.unparse, node.decorator_list))
        if isinstance(node, ast.ClassDef):
            part.bases = [ast.unparse(base).partition("[")[0].rpartition(".")[2] for base in node.bases]
            # The members of such a class are used in ways that their names do not show.
            is_split = not ("dataclass" in decorators or re.search("Enum|NamedTuple", " ".join(part.bases)))
        elif "fixture" in decorators:
            part.role, is_split = "hook" if "autouse=True" in decorators else "definition", False
            part.names |= {_fixture(name) for name in (node.name, *re.findall(r"name='(\w+)'", decorators))}
        else:
            is_split = bool(_SET_UP.fullmatch(node.name))
            is_hook = is_split or _HOOK.fullmatch(node.name)
            part.role = "hook" if is_hook else "test" if node.name.startswith("test") else "definition"
        is_split &= not self._lines[node.body[0].lineno - 1][: node.body[0].col_offset].strip()
        inside = [each for each in ast.iter_child_nodes(node) if not (is_split and each in node.body)]
        _note_uses(part, inside, _locals_of(node))
        if is_split:
            self.add_members(part, node.body)

    def _read_statements(self, part: Part, nodes: list[ast.stmt]) -> None:
        assert part.outer
        everything = [each for node in nodes for each in ast.walk(node)]
        scratch = {name for each in everything for name in _loop_variables(each)}
        _note_uses(part, list(nodes), scratch)
        part.names = {name for each in everything for name in _given_by(each)} - self._modules - scratch
        is_in_a_hook = part.outer.role == "hook" and part.outer.outer is not None
        match nodes:
            case [ast.Expr(ast.Constant())]:  # A docstring, which is only kept if its examples are a public test.
                part.role, part.names = "test" if ">>>" in part.text else "comment", {"__doc__"}
            case [ast.Expr(ast.Call(target)) | ast.Assign([target])] if _root_of(target) in self._modules:
                part.role = "effect" if part.names else "hook"  # Such as random.seed(1).
            case [ast.Assign() | ast.AnnAssign()] if part.names and not is_in_a_hook:
                is_hook = any(map(_HOOK.fullmatch, part.names))
                has_doctests = "__test__" in part.names and ">>>" in part.text
                part.role = "test" if has_doctests else "hook" if is_hook else "definition"
            case _:
                part.role = "hook" if is_in_a_hook and not part.names else "effect"


def _by_lines(body: list[ast.stmt]) -> list[list[ast.stmt]]:
    """Statements that share a line stay together."""
    groups: list[list[ast.stmt]] = []
    for node in body:
        if groups and groups[-1][-1].end_lineno == node.lineno:
            groups[-1].append(node)
        else:
            groups.append([node])
    return groups


def _as_import(part: Part, node: ast.Import | ast.ImportFrom, alias: ast.alias) -> Part:
    part.is_import, part.names = True, {imported_as(alias)}
    part.role = "hook" if alias.name == "*" else "effect"
    part.uses = _imported_by(node, alias)
    return part


def _imported_by(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> set[Use]:
    module = node.module or "" if isinstance(node, ast.ImportFrom) else ""
    path = [*filter(None, module.split(".")), *alias.name.split(".")]
    return set(zip([UNKNOWN, *path], path, strict=False))


def _fixture(name: str) -> str:
    """A parameter can mean a fixture, but nothing else of that name."""
    return f"fixture {name}"


def _locals_of(function: ast.AST) -> set[str]:
    if isinstance(function, ast.ClassDef):
        return set()
    nodes = [node for each in getattr(function, "body", ()) for node in ast.walk(each)]
    local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    local |= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    local -= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    # Decorators and defaults are worked out outside the function.
    outside = [each for each in ast.iter_child_nodes(function) if not isinstance(each, ast.stmt)]
    return local - {node.id for each in outside for node in ast.walk(each) if isinstance(node, ast.Name)}


def _loop_variables(node: ast.AST) -> Iterator[str]:
    """Two loops have nothing to do with each other for using the same ones."""
    if isinstance(node, ast.For | ast.comprehension):
        assigned = [target for each in ast.walk(node) if isinstance(each, ast.Assign) for target in each.targets]
        for target in (node.target, *assigned):
            parts = ast.walk(target)
            yield from (each.id for each in parts if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))


def _note_uses(part: Part, nodes: list[ast.AST], local: set[str]) -> None:
    for node in (each for top in nodes for each in ast.walk(top)):
        match node:
            case ast.Name(name, ast.Load()) if name not in local:
                part.uses.add(("", name))
            case ast.Attribute(ast.Name("self" | "cls") | ast.Call(ast.Name("super")), name):
                part.uses.add(("", name))
            case ast.Attribute(ast.Name(owner), name):
                part.uses.add((owner, name))
            case ast.Attribute(_, name):
                part.uses.add((UNKNOWN, name))
            case ast.arg(name):
                part.uses.add(("", _fixture(name)))
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                part.uses.update(*(_imported_by(node, alias) for alias in aliases))
            case ast.Constant(str(text)):
                part.strings.add(text)
                if ">>>" in text or re.fullmatch(r"[\w.]+", text):  # As in a doctest, mock.patch or usefixtures.
                    part.uses |= {(UNKNOWN, name) for name in re.findall(r"\w+", text)} | {("", _fixture(text))}


def _given_by(node: ast.AST) -> Iterator[str]:
    """The names that this binds or adds to."""
    if (changed := changed_by(node)) and (root := _root_of(changed)):
        yield root
    match node:
        case ast.Name(name, ast.Store()):
            yield name
        case ast.Call(ast.Attribute(_, "parametrize"), [ast.Constant(str(names)), *_]):
            yield from map(_fixture, re.findall(r"\w+", names))
        case ast.Expr(ast.Call(ast.Attribute(ast.Attribute(ast.Name("self" | "cls"), name)))):
            yield name
        case ast.FunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.alias():
            yield imported_as(node)


def _root_of(node: ast.AST) -> str:
    """`TABLE[key].rows` belongs to TABLE, and so does `self.TABLE`."""
    match node:
        case ast.Attribute(ast.Name("self" | "cls"), name) | ast.Name(name):
            return name
        case ast.Attribute(inner) | ast.Subscript(inner) | ast.Call(inner):
            return _root_of(inner)
    return ""


def with_only(whole: Part, kept: Collection[Part]) -> str:
    lines = dict(_lines_of(whole, kept))
    return "".join(lines.get(number, "") + "\n" for number in range(1, max(lines, default=0) + 1))


def _lines_of(outer: Part, kept: Collection[Part]) -> Iterator[tuple[int, str]]:
    """Those of its members that are kept, by their numbers."""
    for _, group in groupby((each for each in outer.members if each in kept), lambda each: each.start):
        part, *others = group
        text = part.text
        if part.is_import:
            node = ast.parse(text.lstrip()).body[0]
            assert isinstance(node, ast.Import | ast.ImportFrom)
            names = part.names.union(*(each.names for each in others))
            node.names = [alias for alias in node.names if imported_as(alias) in names]
            text = margin_of(text) + ast.unparse(node)
        elif part.members:
            text = _heading_of(part)
            inner = dict(_lines_of(part, kept))
            yield from inner.items() or [(part.members[0].lines.start, margin_of(part.members[0].text) + "pass")]
        yield from enumerate(text.split("\n"), part.lines.start)


def _heading_of(part: Part) -> str:
    """The lines of a class or a function up to its colon."""
    indent = margin_of(part.text)
    tree = ast.parse(f"if 1:\n{part.text}" if indent else f"\n{part.text}")
    node = next(each for each in ast.walk(tree) if isinstance(each, DEFINITIONS))
    lines = part.text.split("\n")[: first_line(node.body[0]) - 2]
    return "\n".join("" if line.lstrip().startswith("#") else line for line in lines)
