"""Write the files that students start from.

A template is built up from nothing, never cut down from the solution, so that whatever is overlooked stays secret. It
holds the stubs, what is given whole, the public constants, and whatever any of those cannot be imported without.
"""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.languages.python.authoring.bodies import Function, statements
from grader.languages.python.authoring.hints import last_name
from grader.languages.python.authoring.module import Module
from grader.languages.python.running.outline import is_main_guard, names_among
from grader.languages.python.syntax import first_error
from grader.languages.python_nodes import imported_as
from grader.languages.survey import Given, notes_on_a_template

_PART_OF_THE_INTERFACE = {"staticmethod", "classmethod", "property", "cached_property", "setter", "deleter"}
_PART_OF_THE_INTERFACE |= {"dataclass", "total_ordering", "unique"}
_CONTAINERS = {"set", "frozenset", "tuple", "list", "dict", "range", "Decimal", "Fraction", "date", "timedelta"}
_CONTAINERS |= {"namedtuple"}
_LOGIC = (ast.Lambda, ast.comprehension, ast.IfExp)
_Import = ast.Import | ast.ImportFrom


@dataclass
class PythonTemplatePlan:
    """What the template shows of each definition. One that is in neither set is shown only if another needs it."""

    stubs: set[ast.stmt] = field(default_factory=set)
    whole: set[ast.stmt] = field(default_factory=set)


def template(modules: list[Module], plan: PythonTemplatePlan, given: Given, notes: list[str]) -> dict[str, str]:
    """It adds to `notes` what the author might not expect students to see."""
    for module in modules:
        if module.path in given.paths:
            plan.whole.update(module.body)
    plan.whole.update(each for module in modules for each in module.body if given.names & _defined_by(each))
    plan.stubs -= plan.whole
    constants = [each for module in modules for each in _public_constants(module, modules, plan)]
    plan.whole.update(constants)
    helpers = _add_what_is_needed(modules, plan)
    notes += notes_on_a_template([name for each in constants for name in sorted(_defined_by(each))], helpers)
    texts = {module.path: _Writer(module, plan).text() for module in modules}
    shown = {name for each in plan.stubs | plan.whole for name in _defined_by(each)}
    shown |= {PurePosixPath(path).stem for path, text in texts.items() if text}
    for module in modules:
        if module.path.endswith("/__init__.py") and texts[module.path] != module.text:
            texts[module.path] = "\n".join(filter(None, [texts[module.path], _exports(module, shown)]))
    for path, text in texts.items():
        if error := first_error(text):
            notes.append(f"Mend the template before you hand it out. {path}, line {error.line}: {error.message}")
    return {path: text for path, text in texts.items() if text}


def _exports(package: Module, shown: set[str]) -> str:
    """The imports by which a package offers what the template has in its modules."""
    lines = []
    for statement in (copy.copy(each) for each in package.body if isinstance(each, ast.ImportFrom)):
        statement.names = [alias for alias in statement.names if alias.name in shown or alias.name == "*"]
        if statement.names and (statement.module is None or statement.module.rpartition(".")[2] in shown):
            lines.append(ast.unparse(statement) + "\n")
    return "".join(lines)


def _defined_by(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Assign(targets):
            return {each.id for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)}
        case ast.AnnAssign(ast.Name(name), _, ast.expr()):
            return {name}
    return {vars(statement)["name"].id} if type(statement).__name__ == "TypeAlias" else set()


def _candidates(module: Module, plan: PythonTemplatePlan) -> Iterator[ast.stmt]:
    """The statements of the top level, and of the classes that students write."""
    for statement in module.body:
        yield statement
        if isinstance(statement, ast.ClassDef) and statement in plan.stubs:
            yield from statement.body


def _public_constants(module: Module, modules: list[Module], plan: PythonTemplatePlan) -> Iterator[ast.stmt]:
    """Plain data, such as a rate or a price list, without which nobody could give the solution's answers."""
    definitions = [each for other in modules for each in other.body if isinstance(each, Function | ast.ClassDef)]
    nodes = [node for each in definitions if each.name != "main" for node in ast.walk(each)]
    has_stubs = not plan.stubs.isdisjoint(module.body)
    variables = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    variables |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    variables |= {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}
    only_read = names_among(nodes) - variables
    shown = {name for each in modules for statement in each.body for name in _imported_by(statement)}
    for statement in _candidates(module, plan):
        if not isinstance(statement, ast.Assign | ast.AnnAssign) or not statement.value or statement in plan.whole:
            continue
        names = _defined_by(statement)
        is_empty = ast.unparse(statement.value) in ("[]", "{}", "set()", "dict()", "list()")
        is_constant = all((name.isupper() and has_stubs) or name in only_read for name in names) and not is_empty
        if (
            names
            and is_constant
            and not any(name.startswith("_") for name in names)
            and _is_data(statement.value, shown)
        ):
            shown |= names
            yield statement


def _is_data(value: ast.expr, known: set[str]) -> bool:
    nodes = list(ast.walk(value))
    computes = any(isinstance(node, ast.Call) and last_name(node) not in _CONTAINERS for node in nodes)
    names = {node.id for node in nodes if isinstance(node, ast.Name)} - _CONTAINERS - known
    return not computes and not any(isinstance(node, _LOGIC) for node in nodes) and all(map(str.istitle, names))


def _imported_by(statement: ast.stmt) -> list[str]:
    aliases = statement.names if isinstance(statement, _Import) else []
    return list(map(imported_as, aliases))


def _add_what_is_needed(modules: list[Module], plan: PythonTemplatePlan) -> list[str]:
    """The names of the private functions and classes that the template must show after all."""
    helpers: list[str] = []
    while missing := [each for module in modules for each in _missing(module, modules, plan)]:
        plan.whole.update(missing)
        helpers += [each.name for each in missing if isinstance(each, Function | ast.ClassDef)]
    return helpers


def _missing(module: Module, modules: list[Module], plan: PythonTemplatePlan) -> Iterator[ast.stmt]:
    """A name counts only where it can mean the definition, or a chance likeness would give a helper away."""
    needed = _globals_shown(module, plan)
    for other in modules:
        imported = {name for each in _imports(other.body) for name in _imported_by(each)}
        needed |= _globals_shown(other, plan) & imported
    scopes = [(module.body, needed)]
    for node in (each for each in module.body if isinstance(each, ast.ClassDef) and each in plan.stubs):
        inside = [part for each in node.body for part in _nodes_shown(each, module, plan)]
        scopes.append((node.body, {_member_named(each, node.name) for each in inside}))
    for block, names in scopes:
        yield from (each for each in block if each not in plan.whole | plan.stubs and names & _defined_by(each))


def _member_named(node: ast.AST, owner: str) -> str:
    match node:
        case ast.Attribute(ast.Name(holder), name) if holder in ("self", "cls", owner):
            return name
        case ast.Name(name) if name.lstrip("_").isupper():  # A constant, as in a default value.
            return name
    return ""


def _globals_shown(module: Module, plan: PythonTemplatePlan) -> set[str]:
    """The names that the module's template takes from its top level."""
    names: set[str] = set()
    for statement in _candidates(module, plan):
        nodes = _nodes_shown(statement, module, plan)
        local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        local |= {node.arg for node in nodes if isinstance(node, ast.arg) and statement in plan.whole}
        local -= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        names |= {node.id for node in nodes if isinstance(node, ast.Name)} - local
        hints = [getattr(node, part, None) for node in nodes for part in ("annotation", "returns")]
        names |= {word for hint in hints if hint for word in re.findall(r"\w+", ast.unparse(hint))}
    return names


def _nodes_shown(statement: ast.stmt, module: Module, plan: PythonTemplatePlan) -> list[ast.AST]:
    shown: list[ast.AST] = []
    if statement in plan.whole:
        shown = [module.as_written(statement)]
    elif statement in plan.stubs and isinstance(statement, Function):
        header = copy.copy(statement)
        header.body, header.decorator_list = [], _kept_decorators(statement)
        shown = [header]
    elif statement in plan.stubs and isinstance(statement, ast.ClassDef):
        shown = [*_public_bases(statement), *statement.keywords, *_kept_decorators(statement)]
    return [node for each in shown for node in ast.walk(each)]


def _kept_decorators(node: Function | ast.ClassDef) -> list[ast.expr]:
    return [each for each in node.decorator_list if last_name(each) in _PART_OF_THE_INTERFACE]


def _public_bases(node: ast.ClassDef) -> list[ast.expr]:
    return [base for base in node.bases if not last_name(base).startswith("_")]


class _Writer:
    def __init__(self, module: Module, plan: PythonTemplatePlan) -> None:
        self._module, self._plan = module, plan
        classes = {each.name for each in plan.stubs | plan.whole if isinstance(each, ast.ClassDef)}
        self._needed = _globals_shown(module, plan) | classes

    def text(self) -> str:
        module, plan = self._module, self._plan
        shown = [each for each in module.body if each in plan.stubs or each in plan.whole]
        if not shown:
            return ""
        rest = [each for each in statements(module.tree) if not isinstance(each, _Import) and not is_main_guard(each)]
        if set(rest) <= {module.as_written(each) for each in plan.whole}:
            return module.text
        imports = [text for each in _imports(module.body) if (text := self._import(each))]
        heading = "\n\n".join(filter(None, [self._docstring(module.tree), "\n".join(imports)]))
        gap = "\n\n\n" if isinstance(shown[0], Function | ast.ClassDef) else "\n\n"
        return gap.join(filter(None, [heading, self._block(shown, "", "\n\n\n")])) + "\n"

    def _import(self, statement: _Import) -> str:
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            return ast.unparse(statement)
        kept = copy.copy(statement)
        pairs = zip(statement.names, _imported_by(statement), strict=True)
        kept.names = [alias for alias, name in pairs if name in self._needed or name == "*"]
        return ast.unparse(kept) if kept.names else ""

    def _block(self, block: list[ast.stmt], indentation: str, gap: str) -> str:
        """`gap` goes around a function or class."""
        text, follows_a_definition = "", False
        for statement in block:
            is_definition = isinstance(statement, Function | ast.ClassDef)
            if text:
                text += gap if is_definition or follows_a_definition else "\n"
            text += indentation + f"\n{indentation}".join(self._lines(statement, indentation))
            follows_a_definition = is_definition
        return text

    def _lines(self, statement: ast.stmt, indentation: str) -> list[str]:
        """Each is to be indented. One that goes on for more lines has their indentation in it already."""
        comments = self._module.comments_above(statement)
        if statement in self._plan.whole or not isinstance(statement, Function | ast.ClassDef):
            return [*comments, self._module.source(statement)]
        own = None if self._module.is_spelled_out(statement) else self._module.indentation(statement.body[0])
        inner = own or indentation + ("\t" if "\t" in indentation else "    ")
        docstring = self._docstring(statement)
        opening = inner + docstring if docstring else ""
        if isinstance(statement, ast.ClassDef):
            header, members = self._class(statement)
            body = "\n\n".join(filter(None, [opening, self._block(members, inner, "\n\n")])) or f"{inner}pass"
        else:
            header = self._module.header(statement)
            body = "\n".join(filter(None, [opening, f"{inner}raise NotImplementedError"]))
        decorators = [f"@{self._module.source(each)}" for each in _kept_decorators(statement)]
        return [*([] if docstring else comments), *decorators, f"{header}\n{body}"]

    def _class(self, node: ast.ClassDef) -> tuple[str, list[ast.stmt]]:
        plan, bases = self._plan, _public_bases(node)
        members = [each for each in node.body if each in plan.stubs or each in plan.whole]
        members = [each for each in members if not isinstance(each, ast.Expr)]
        if bases == node.bases:
            return self._module.header(node), members
        private = [each for each in self._module.body if _defined_by(each) & set(map(last_name, node.bases))]
        own = {name for each in members for name in _defined_by(each)}
        for base in (each for each in private if isinstance(each, ast.ClassDef) and each.name.startswith("_")):
            members += [each for each in base.body if each in plan.stubs and not own & _defined_by(each)]
        return f"class {node.name}({', '.join(map(ast.unparse, bases))}):".replace("()", ""), members

    def _docstring(self, node: Function | ast.ClassDef | ast.Module) -> str:
        return "" if ast.get_docstring(node) is None else self._module.source(node.body[0])


def _imports(body: list[ast.stmt]) -> Iterator[_Import]:
    """One under `if TYPE_CHECKING` or `try` counts too."""
    for statement in body:
        if isinstance(statement, _Import):
            yield statement
        elif isinstance(statement, ast.If | ast.Try):
            yield from _imports(statement.body)
