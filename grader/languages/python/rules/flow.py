"""Work out from the source alone what each expression of a Python program may be.

A name says little in Python: `order` may be `sorted` under an alias, and `items.sort()` may be a list's method or the
student's own. So each variable, attribute and result gets the set of what is ever put into it, whatever the order of
the statements, and the assignments are gone over until no set grows. An empty set means that nothing is known.

Functions do not flow into parameters. If they did, a helper that is given `sorted` by unrelated code would seem to
call it for everyone. Instead, whoever passes a function is taken to call it.
"""

import ast
import builtins
import importlib
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from grader.languages.python.rules.flow_values import (
    BUILT_IN_OBJECT,
    BuiltInObject,
    Holding,
    InstanceOf,
    Library,
    Method,
    Perhaps,
    Shared,
    Value,
    Values,
    elements,
    functions_among,
    holding,
    is_data,
    is_property,
    unwrapped,
)
from grader.languages.python.rules.scopes import Function, Scope, Scopes, has_receiver, parameters
from grader.languages.python_nodes import imported_as
from grader.model.interface import loose

MAX_DOTS = 4
MAX_WORK = 5_000_000
"""Nodes and values looked at. It is counted, not timed, so that every machine gives up on the same programs."""
BUILT_IN_TYPES = (list, dict, set, str, tuple, deque)
BUILT_IN_METHODS = {name for kind in BUILT_IN_TYPES for name in dir(kind)}
_MAKES_BUILT_IN = {kind.__name__ for kind in BUILT_IN_TYPES} | {"sorted", "reversed", "defaultdict", "open", "split"}
_GIVES_AN_ELEMENT = {"pop", "popleft", "get", "setdefault", "min", "max", "next", "choice", "heappop"}
_KEEPS_THE_ELEMENTS = {"list", "set", "tuple", "deque", "sorted", "reversed", "iter", "copy", "deepcopy", "values"}
_TAKES_AN_ELEMENT = {"append", "appendleft", "add", "insert", "setdefault"}
_HARMLESS_MODULES = {"bisect", "collections", "copy", "functools", "heapq", "itertools", "math", "operator", "random"}
"""The judge may import these to see what `import *` brings."""


class TooInvolved(Exception):
    """The program takes more than MAX_WORK."""


class Flow:
    def __init__(self, scopes: Scopes) -> None:
        self.scopes = scopes
        self.classes = [scope for scope in scopes.opened_by.values() if scope.is_class]
        self.stored_attributes = {
            node.attr for node in scopes.around if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
        self._variables: defaultdict[tuple[Scope, str], Values] = defaultdict(set)
        self._attributes: defaultdict[str, Values] = defaultdict(set)
        """By name alone, whatever object has them."""
        self._results: defaultdict[Scope, Values] = defaultdict(set)
        self._bases: defaultdict[Scope, list[Value]] = defaultdict(list)
        self._starred: defaultdict[Scope, Values] = defaultdict(set)
        self._known: dict[ast.AST, Values] = {}
        self._called = {node.func for node in scopes.around if isinstance(node, ast.Call)}
        self._has_grown = self._guesses = False
        self._work = 0

    def solve(self) -> None:
        # A guess cannot be taken back, so none is made until all that is certain is known.
        for guesses in (False, True):
            self._guesses = guesses
            self._has_grown = True
            while self._has_grown:
                self._has_grown = False
                self._known.clear()
                self._spend(len(self.scopes.around))
                for node, scope in self.scopes.around.items():
                    self._apply(node, scope)

    def give(self, scope: Scope, name: str, values: Iterable[Value]) -> None:
        self._grow(self._variables[scope.home_of(name), name], values)

    def give_attribute(self, name: str, values: Iterable[Value]) -> None:
        self._grow(self._attributes[name], values)

    def variable(self, home: Scope, name: str) -> Values:
        return self._variables[home, name]

    def values(self, node: ast.AST) -> Values:
        if node not in self._known:
            self._known[node] = self._evaluate(node) if node in self.scopes.around else set()
            self._spend(len(self._known[node]))
        return self._known[node]

    def member(self, cls: Scope, name: str) -> Values:
        """What the class has by that name, itself or from a base."""
        for owner in self._lineage(cls):
            if isinstance(owner, Scope) and name in owner.bindings:
                return self._variables[owner, name]
        return set()

    def attribute(self, owners: Values, name: str) -> Values:
        """What `owner.name` may be, apart from what is stored on objects. A property is given as its function."""
        found: Values = set()
        objects = set()
        for owner in owners:
            if isinstance(owner, Library) and owner.name.count(".") < MAX_DOTS:
                found.add(Library(f"{owner.name}.{name}", owner.imported))
            elif isinstance(owner, Scope) and not owner.is_function:
                found |= self.member(owner, name) if owner.is_class else self._global(owner, name)
            elif isinstance(owner, InstanceOf | BuiltInObject):
                objects.add(owner)
        if objects:
            return found | self._of_objects(objects, name)
        if found or not self._guesses:
            return found
        candidates: Values = {each for cls in self.classes for each in functions_among(self._variables[cls, name])}
        if not candidates or name in BUILT_IN_METHODS:
            candidates.add(Method(name))
        return _doubted(candidates) if len(candidates) > 1 or name in self.stored_attributes else candidates

    def annotated(self, annotation: ast.AST | None) -> Values:
        """What a value of that type may be."""
        match annotation:
            case ast.Name(name) | ast.Attribute(attr=name) | ast.Constant(str(name)):
                own: Values = {InstanceOf(cls) for cls in self.classes if cls.name == name}
                return own or ({BUILT_IN_OBJECT} if name.lower() in _MAKES_BUILT_IN else set())
            case ast.BinOp(left, _, right):
                return self.annotated(left) | self.annotated(right)
            case ast.Tuple(parts):
                return {value for part in parts for value in self.annotated(part)}
            case ast.Subscript(outer, inner):
                kinds = self.annotated(outer)
                return holding(self.annotated(inner)) if BUILT_IN_OBJECT in kinds else kinds or self.annotated(inner)
        return set()

    def _of_objects(self, objects: Iterable[InstanceOf | BuiltInObject], name: str) -> Values:
        found: Values = set()
        overrides: Values = set()
        for each in objects:
            if isinstance(each, BuiltInObject):
                is_own = name not in BUILT_IN_METHODS and any(name in cls.bindings for cls in self.classes)
                found |= set() if is_own else {Method(name)}
                continue
            own = self.member(each.cls, name)
            extends_the_library = any(isinstance(base, Library) for base in self._lineage(each.cls))
            found |= own or ({Method(name)} if extends_the_library and self._guesses else set())
            for cls in self.classes:
                if name in cls.bindings and each.cls in self._lineage(cls):
                    overrides |= self._variables[cls, name]
        homes = {value.parent if isinstance(value, Scope) else None for value in found}
        return (_doubted(found) if len(homes) > 1 else found) | _doubted(overrides - found)

    def _lineage(self, cls: Scope) -> list[Value]:
        lineage: list[Value] = [cls]
        for each in lineage:  # It grows as bases are found.
            if isinstance(each, Scope):
                lineage += [base for base in self._bases[each] if base not in lineage]
        return lineage

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise TooInvolved

    def _grow(self, known: Values, values: Iterable[Value]) -> None:
        size = len(known)
        known.update(values)
        self._has_grown |= len(known) > size

    # What statements do.

    def _apply(self, node: ast.AST, scope: Scope) -> None:
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    self._assign_from(target, value)
            case ast.AnnAssign(target, annotation, value):
                self._assign(target, self.annotated(annotation) | (self.values(value) if value else set()))
                if scope.is_class and isinstance(target, ast.Name):  # A field, as of a dataclass.
                    self.give_attribute(target.id, self.annotated(annotation))
            case ast.NamedExpr(target, value) | ast.AugAssign(target, _, value):
                self._assign(target, self.values(value))
            case ast.For(target, source) | ast.comprehension(target, source):
                self._assign(target, elements(self.values(source)))
            case ast.Return(value) if value:
                self._grow(self._results[scope], self.values(value))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                self._define_function(node, scope)
            case ast.ClassDef():
                self._define_class(node, scope)
            case ast.Import() | ast.ImportFrom():
                self._import(node, scope)
            case ast.Call():
                self._pass_arguments(node)

    def _assign_from(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple) and len(target.elts) == len(value.elts):
            for pair in zip(target.elts, value.elts, strict=True):
                self._assign_from(*pair)
        else:
            self._assign(target, self.values(value))

    def _assign(self, target: ast.expr, values: Values) -> None:
        match target:
            case ast.Name(name):
                self.give(self.scopes.around[target], name, values)
            case ast.Attribute(_, name):
                self.give_attribute(name, values)
            case ast.Subscript(container):
                self._assign(container, holding(values) - {BUILT_IN_OBJECT})
            case ast.Tuple(parts) | ast.List(parts):
                for part in parts:
                    self._assign(part, elements(values))

    def _define_function(self, node: Function, around: Scope) -> None:
        function = self.scopes.opened_by[node]
        if isinstance(node, ast.Lambda):
            self._grow(self._results[function], self.values(node.body))
        else:
            self.give(around, node.name, [function])
        positional = [*node.args.posonlyargs, *node.args.args]
        if positional and has_receiver(function):
            self.give(
                function, positional[0].arg, [around if "classmethod" in function.decorators else InstanceOf(around)]
            )
        defaults = [
            *zip(positional[::-1], node.args.defaults[::-1], strict=False),
            *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
        ]
        for parameter, default in defaults:
            self.give(function, parameter.arg, self.values(default) if default else ())
        for parameter in parameters(node):
            self.give(function, parameter.arg, self.annotated(parameter.annotation))

    def _define_class(self, node: ast.ClassDef, around: Scope) -> None:
        cls = self.scopes.opened_by[node]
        self.give(around, node.name, [cls])
        for base in (value for expression in node.bases for value in self.values(expression)):
            if base not in self._bases[cls] and isinstance(base, Scope | Library) and base != Library("object", False):
                self._bases[cls].append(base)
                self._has_grown = True

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for alias in node.names:
            if alias.name == "*":
                assert isinstance(node, ast.ImportFrom)
                self._grow(self._starred[scope.module], [self._module(node.module or "", scope)])
            else:
                self.give(scope, imported_as(alias), self.imported(node, alias, scope))

    def imported(self, node: ast.Import | ast.ImportFrom, alias: ast.alias, scope: Scope) -> Values:
        if isinstance(node, ast.Import):
            module = self._module(alias.name, scope)
            return {module if alias.asname or isinstance(module, Scope) else Library(imported_as(alias))}
        module = self._module(node.module or "", scope)
        if isinstance(module, Scope):
            return self._global(module, alias.name)
        if module.name.partition(".")[0] not in sys.stdlib_module_names:
            # As in the worker, a package or a file that was renamed offers the student's modules and definitions.
            if isinstance(inner := self._module(alias.name, scope), Scope):
                return {inner}
            if homes := [other for other in self.scopes.modules if other is not scope and alias.name in other.bindings]:
                return {value for home in homes for value in self._variables[home, alias.name]}
        return {Library(f"{module.name}.{alias.name}")}

    def _module(self, name: str, importer: Scope) -> Scope | Library:
        is_standard = name.partition(".")[0] in sys.stdlib_module_names
        for module in self.scopes.modules:
            fits = module.name == name if is_standard else loose(module.name) == loose(name.rpartition(".")[2])
            if fits and module is not importer.module:
                return module
        return Library(name)

    def _pass_arguments(self, call: ast.Call) -> None:
        match call:
            case ast.Call(ast.Attribute(owner, method), [*_, element]) if method in _TAKES_AN_ELEMENT:
                if BUILT_IN_OBJECT in self.values(owner):
                    self._assign(owner, holding(self.values(element)))
        for callee in map(unwrapped, self.values(call.func)):
            called = self.member(callee, "__init__") if isinstance(callee, Scope) and callee.is_class else {callee}
            for function in functions_among(called):
                self._fill_parameters(function, call)

    def _fill_parameters(self, function: Scope, call: ast.Call) -> None:
        assert isinstance(function.node, Function)
        names = [parameter.arg for parameter in parameters(function.node)]
        if has_receiver(function) and not self._names_its_class(call, function):
            names = names[1:]
        given = [*zip(names, call.args, strict=False), *((each.arg, each.value) for each in call.keywords)]
        for name, argument in given:
            if name in names:
                self.give(function, name, filter(is_data, self.values(argument)))

    def _names_its_class(self, call: ast.Call, method: Scope) -> bool:
        """As in `Base.__init__(self, name)`, where the receiver is among the arguments."""
        owners = self.values(call.func.value) if isinstance(call.func, ast.Attribute) else set()
        return method.parent in owners and "classmethod" not in method.decorators

    # What expressions are.

    def _evaluate(self, node: ast.AST) -> Values:
        match node:
            case ast.Name():
                return self._name(node)
            case ast.Attribute(owner, name):
                return self._read(self.values(owner), name, self.scopes.around[node])
            case ast.Call():
                return self._result(node)
            case ast.Lambda():
                return {self.scopes.opened_by[node]}
            case ast.Subscript(container, ast.Slice()):
                return holding(elements(self.values(container)))
            case ast.Subscript(container):
                return elements(self.values(container))
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts) | ast.Dict(_, parts):
                return holding(value for part in parts for value in self.values(part))
            case ast.ListComp(part) | ast.SetComp(part) | ast.GeneratorExp(part) | ast.DictComp(_, part):
                return holding(self.values(part))
            case ast.Constant(str()) | ast.JoinedStr():
                return {BUILT_IN_OBJECT}
            case ast.BinOp(left, _, right):
                return {
                    each for each in self.values(left) | self.values(right) if not isinstance(each, Shared | Library)
                }
            case ast.IfExp(_, first, second):
                return self.values(first) | self.values(second)
            case ast.BoolOp(_, parts):
                return {value for part in parts for value in self.values(part)}
            case ast.NamedExpr(_, value) | ast.Starred(value) | ast.Await(value):
                return self.values(value)
        return set()

    def _name(self, node: ast.Name) -> Values:
        scope, name = self.scopes.around[node], node.id
        home = scope.home_of(name)
        if home.parent:
            return set(self._variables[home, name])
        first_line = min((getattr(each, "lineno", 0) for each in home.bindings.get(name, [])), default=0)
        if scope is home and node.lineno <= first_line and hasattr(builtins, name):
            return {Library(name, imported=False)}  # The module's own is not defined yet.
        found = self._global(home, name)
        # Top-level code may use `max` or `list` for a variable. A function that calls it must mean the builtin.
        may_be_builtin = not first_line or (self._guesses and node in self._called)
        if may_be_builtin and hasattr(builtins, name) and all(map(is_data, found)):
            found = found | {Library(name, imported=False)}
        return found | self._shared(home, name, scope)

    def _global(self, module: Scope, name: str) -> Values:
        if name in module.bindings:
            return set(self._variables[module, name])
        found: Values = set()
        for source in self._starred[module]:
            if isinstance(source, Scope):
                found |= self._variables[source, name]
            elif isinstance(source, Library) and self._offers(source.name, name):
                found.add(Library(f"{source.name}.{name}"))
        return found

    def _offers(self, module: str, name: str) -> bool:
        if module in _HARMLESS_MODULES:
            return hasattr(importlib.import_module(module), name)
        return not hasattr(builtins, name) and not any(name in other.bindings for other in self.scopes.modules)

    def _shared(self, home: Scope, name: str, reader: Scope) -> Values:
        """What top-level code does with a variable is set-up, so only a function's use of it is followed."""
        is_variable = any(isinstance(node, ast.Name) for node in home.bindings.get(name, []))
        return {Shared(home, name)} if is_variable and reader.runner.is_function else set()

    def _read(self, owners: Values, name: str, reader: Scope) -> Values:
        found: Values = {owner for owner in owners if isinstance(owner, Shared)}
        for value in self.attribute(owners, name):
            getters = [function for function in functions_among([value]) if is_property(function)]
            found |= self._results[getters[0]] if getters else {value}
        for owner in owners:
            if isinstance(owner, Scope) and name in self.stored_attributes and reader.runner.is_function:
                found.add(Shared(self._holder(owner, name), name))
            elif isinstance(owner, Scope):
                found |= self._shared(self._holder(owner, name), name, reader)
            elif isinstance(owner, InstanceOf) and name not in self.stored_attributes:
                holder = self._holder(owner.cls, name)
                found |= set() if "dataclass" in holder.decorators else self._shared(holder, name, reader)
        if not owners or not all(isinstance(owner, Library) for owner in owners):
            found |= self._attributes[name]
        return found

    def _holder(self, owner: Scope, name: str) -> Scope:
        return next((each for each in self._lineage(owner) if isinstance(each, Scope) and name in each.bindings), owner)

    def _result(self, call: ast.Call) -> Values:
        found: Values = set()
        arguments = {value for argument in call.args for value in self.values(argument)}
        for callee in map(unwrapped, self.values(call.func)):
            if isinstance(callee, Scope) and callee.is_class:
                found.add(InstanceOf(callee))
            elif isinstance(callee, Scope):
                found |= self._results[callee]
                is_a_decorator = any(each.parent is callee for each in functions_among(self._results[callee]))
                if is_a_decorator:  # Its wrapper calls what it is given.
                    found.update(functions_among(arguments))
            elif isinstance(callee, Method) and isinstance(call.func, ast.Attribute):
                found |= _from_the_library(callee.name, self.values(call.func.value))
            elif isinstance(callee, Library):
                found |= self._library_result(callee.name, call, arguments)
        return found

    def _library_result(self, name: str, call: ast.Call, arguments: Values) -> Values:
        match name, call.args:
            case "super", _:
                return set(self._bases_around(self.scopes.around[call]))
            case "type", [_]:
                return {value.cls for value in arguments if isinstance(value, InstanceOf)}
            case "getattr", [owner, ast.Constant(str(attribute)), *_]:
                return self._read(self.values(owner), attribute, self.scopes.around[call])
            case "__import__" | "importlib.import_module", [ast.Constant(str(module)), *_]:
                return {self._module(module, self.scopes.around[call])}
        if name.startswith("functools.") and name != "functools.reduce":
            return {Library(name), *(value for value in arguments if not is_data(value))}  # It gives a wrapper.
        if name in ("staticmethod", "classmethod", "property"):
            return arguments
        module, _, function = name.rpartition(".")
        if module and function not in {*_GIVES_AN_ELEMENT, *_KEEPS_THE_ELEMENTS, "reduce"}:
            return {BUILT_IN_OBJECT, *(value for value in arguments if isinstance(value, Holding))}
        return _from_the_library(function, arguments)

    def _bases_around(self, scope: Scope) -> Iterator[Value]:
        while scope.parent and not scope.is_class:
            scope = scope.parent
        bases = self._bases[scope] or ([BUILT_IN_OBJECT] if self._guesses else [])
        # As a class, not an object, since `super()` never reaches an override.
        return (base if isinstance(base, Scope) else BUILT_IN_OBJECT for base in bases)


def _doubted(values: Values) -> Values:
    return {Perhaps(unwrapped(value)) if not is_data(value) else value for value in values}


def _from_the_library(name: str, given: Values) -> Values:
    if name in _GIVES_AN_ELEMENT:
        return elements(given)
    found: Values = {BUILT_IN_OBJECT} if name in _MAKES_BUILT_IN or name[:1].isupper() else set()
    if name in _KEEPS_THE_ELEMENTS:
        found |= {value for value in given if isinstance(value, Holding | BuiltInObject)}
    if name.endswith("copy"):
        found |= {value for value in given if isinstance(value, InstanceOf)}
    return found
