"""Which top-level statements of an assignment's Python files depend on which names, found without running them."""

import ast
import symtable
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.languages.python_nodes import DEFINITIONS, changed_by, imported_as

Name = tuple[str, str]
"""A file, and a name at its top level."""
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(eq=False)
class Statement:
    """An import of several names counts as one statement for each."""

    file: str
    node: ast.stmt
    alias: ast.alias | None = None
    imports: str | None = None
    """The assignment's own file that it imports."""
    imports_all: bool = False
    """It imports that file itself, or `*`."""
    gives: set[Name] = field(default_factory=set)
    """The names that it binds, or whose values it changes."""
    uses: set[Name] = field(default_factory=set)
    has_own_decorator: bool = False
    """One of the assignment's own, which may enter the function in a list, so that nothing needs its name."""

    @property
    def where(self) -> str:
        return f"{self.file}, line {self.node.lineno}"


def imported_file(file: str, node: ast.AST, name: str, files: Collection[str]) -> tuple[str | None, bool]:
    """For one name of an import with a dot: the file that it leads to, and whether the name is that file itself."""
    if not isinstance(node, ast.ImportFrom) or not 0 < node.level <= len(PurePosixPath(file).parents):
        return None, False
    origin = PurePosixPath(file).parents[node.level - 1].joinpath(*(node.module or "").split("."))
    for module, is_whole in ((origin / name, True), (origin, False)):
        for path in (f"{module}.py", str(module / "__init__.py")):
            if path in files:
                return path, is_whole
    return None, False


def read_statements(sources: dict[str, str]) -> list[Statement]:
    statements = [
        Statement(file, node, alias)
        for file, text in sources.items()
        for node in ast.parse(text).body
        for alias in (node.names if isinstance(node, ast.Import | ast.ImportFrom) else [None])
    ]
    origins = _Origins(sources, statements)
    for each in statements:
        if each.alias:
            each.imports, is_whole = imported_file(each.file, each.node, each.alias.name, sources)
            each.imports_all = is_whole or each.alias.name == "*"
            each.gives = {(each.file, imported_as(each.alias))}
            each.uses = origins.of(each.file, imported_as(each.alias))
        else:
            each.uses = origins.used_by(each.file, each.node)
            each.gives = {(each.file, name) for name in _bound(each.node)}
            for changed in filter(None, map(changed_by, _run_at_once(each.node))):
                each.gives |= origins.holders(each.file, changed)
            decorators = getattr(each.node, "decorator_list", [])
            each.has_own_decorator = any(origins.holders(each.file, decorator) for decorator in decorators)
    return statements


class _Origins:
    """Follows names through the imports among the files."""

    def __init__(self, sources: Collection[str], statements: list[Statement]) -> None:
        self._sources = sources
        self._defined: dict[str, set[str]] = {file: set() for file in sources}
        self._imported: dict[Name, Name] = {}
        self._modules: dict[Name, str] = {}
        self._starred: list[tuple[str, str]] = []
        self._libraries: set[Name] = set()
        for each in statements:
            if not each.alias:
                self._defined[each.file] |= _bound(each.node)
                continue
            name = each.file, imported_as(each.alias)
            origin, is_whole = imported_file(each.file, each.node, each.alias.name, sources)
            if origin is None:
                self._libraries.add(name)
            elif is_whole:
                self._modules[name] = origin
            elif each.alias.name == "*":
                self._starred.append((each.file, origin))
            else:
                self._imported[name] = origin, each.alias.name

    def of(self, file: str, name: str) -> set[Name]:
        """The name, and each one that it was imported from."""
        found = [(file, name)]
        for each in found:  # It grows as imports are followed.
            earlier = [self._imported[each]] if each in self._imported else []
            if each[1] not in self._defined[each[0]]:
                earlier += [(origin, each[1]) for importer, origin in self._starred if importer == each[0]]
            found += [one for one in earlier if one not in found]
        return set(found)

    def used_by(self, file: str, node: ast.stmt) -> set[Name]:
        parts = list(ast.walk(node))
        names = {origin for name in _globals_read(node) for origin in self.of(file, name)}
        modules = {name: self._modules[file, name] for name in _globals_read(node) if (file, name) in self._modules}
        # An import inside a function.
        for inner in (part for part in parts if isinstance(part, ast.ImportFrom)):
            for alias in inner.names:
                origin, is_whole = imported_file(file, inner, alias.name, self._sources)
                if origin and is_whole:
                    modules[imported_as(alias)] = origin
                elif origin:
                    names |= self.of(origin, alias.name)
        attributes = {part.value: part.attr for part in parts if isinstance(part, ast.Attribute)}
        for part in parts:
            if isinstance(part, ast.Name) and (module := modules.get(part.id)):
                # A module that is passed around whole can be asked for anything.
                for name in [attributes[part]] if part in attributes else self._defined[module]:
                    names |= self.of(module, name)
        return names

    def holders(self, file: str, target: ast.expr) -> set[Name]:
        """`TABLE[key].rows` belongs to TABLE, and `helpers.TABLE` to the TABLE of helpers.py."""
        attribute = ""
        while isinstance(target, ast.Attribute | ast.Subscript | ast.Call):
            attribute = target.attr if isinstance(target, ast.Attribute) else ""
            target = target.func if isinstance(target, ast.Call) else target.value
        if not isinstance(target, ast.Name) or (file, target.id) in self._libraries:
            return set()
        if module := self._modules.get((file, target.id)):
            return self.of(module, attribute)
        return {name for name in self.of(file, target.id) if name[1] in self._defined[name[0]]}


def _run_at_once(node: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement that act on the top level itself, in the order in which they run."""
    yield node
    if not isinstance(node, (*DEFINITIONS, *_COMPREHENSIONS, ast.Lambda)):
        children = list(ast.iter_child_nodes(node))
        for child in children[::-1] if isinstance(node, ast.Assign) else children:
            yield from _run_at_once(child)


def _bound(node: ast.stmt) -> set[str]:
    names = set()
    for part in _run_at_once(node):
        if isinstance(part, DEFINITIONS):
            names.add(part.name)
        elif isinstance(part, ast.alias):
            names.add(imported_as(part))
        elif isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load):
            names.add(part.id)
    return names


def _globals_read(node: ast.stmt) -> set[str]:
    """Local variables do not count, nor does a loop's own variable."""
    first_use: dict[str, ast.expr_context] = {}
    for part in _run_at_once(node):
        if isinstance(part, ast.AugAssign) and isinstance(part.target, ast.Name):
            first_use.setdefault(part.target.id, ast.Load())
        elif isinstance(part, ast.Name):
            first_use.setdefault(part.id, part.ctx)
    scratch = {name for name, use in first_use.items() if isinstance(use, ast.Store)}
    scopes = [symtable.symtable(ast.unparse(node), "<statement>", "exec")]
    for scope in scopes:  # It grows as inner scopes are found.
        scopes += scope.get_children()
    symbols = [symbol for scope in scopes for symbol in scope.get_symbols()]
    names = {symbol.get_name() for symbol in symbols if symbol.is_global() and symbol.is_referenced()}
    # Since Python 3.12, the variable of a comprehension is listed with the scope around it.
    scratch |= {symbol.get_name() for symbol in scopes[0].get_symbols() if symbol.is_assigned()} - first_use.keys()
    return (names | first_use.keys()) - scratch
