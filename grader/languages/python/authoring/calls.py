"""Find which pieces of a Python solution call which."""

import ast
import re
from collections.abc import Iterator, Sequence

from grader.languages.python.authoring import bodies
from grader.languages.python.authoring.bodies import Function
from grader.languages.python.authoring.hints import last_name
from grader.languages.python.authoring.module import Module
from grader.languages.python.running.outline import assigned_by
from grader.languages.python_nodes import imported_as
from grader.languages.scope import SurveyedCode

_DEMO = re.compile(r"(main|demo|tests?|run_?tests|self_?test)$|(test|demo)_")


def is_demo(function: Function) -> bool:
    """It only tries the others out."""
    return bool(_DEMO.match(function.name)) and not (function.name.startswith("test_") and bodies.returned(function))


def code_of(modules: Sequence[Module]) -> Iterator[SurveyedCode]:
    for module in modules:
        rest = [each for each in module.body if not isinstance(each, Function | ast.ClassDef)]
        yield SurveyedCode(module.path, "", "demo", _calls(ast.Module(rest, []), "", module))
        for node in module.body:
            if isinstance(node, Function):
                calls = _calls(node, "", module)
                yield SurveyedCode(module.path, node.name, "demo" if is_demo(node) else "function", calls)
            elif isinstance(node, ast.ClassDef):
                yield from _code_of_a_class(node, module, modules)


def _code_of_a_class(node: ast.ClassDef, module: Module, modules: Sequence[Module]) -> Iterator[SurveyedCode]:
    methods = [each for each in node.body if isinstance(each, Function)]
    if [each.name for each in methods] == ["__init__"] and not node.bases and not _is_shown(node, modules):
        yield SurveyedCode(module.path, node.name, "record", _calls(methods[0], node.name, module))
        return
    for method in methods:
        calls = _calls(method, node.name, module)
        is_function = "staticmethod" in map(last_name, method.decorator_list) and node.name not in calls
        yield SurveyedCode(module.path, f"{node.name}.{method.name}", "function" if is_function else "method", calls)


def _is_shown(record: ast.ClassDef, modules: Sequence[Module]) -> bool:
    """Whether other code extends it, names it in a public signature or returns a new one."""
    others = [node for module in modules for each in module.body if each is not record for node in ast.walk(each)]
    public = [node for node in others if isinstance(node, Function) and not re.match(r"_(?!_)", node.name)]
    shown: list[ast.AST | None] = [base for node in others if isinstance(node, ast.ClassDef) for base in node.bases]
    shown += [part for node in public for part in (node.args, node.returns, *bodies.returned(node))]
    return any(record.name in re.findall(r"\w+", ast.unparse(each)) for each in shown if each)


def _calls(code: Function | ast.Module, owner: str, module: Module) -> frozenset[str]:
    """A variable may have the name of a function, as `total` often does."""
    nodes = list(ast.walk(code))
    local = assigned_by(code) | {node.arg for node in nodes if isinstance(node, ast.arg)}
    aliases = (node for node in ast.walk(module.tree) if isinstance(node, ast.alias))
    imported = {imported_as(each): each.name for each in aliases}
    calls = set()
    for node in nodes:
        match node:
            case ast.Name(name) if name not in local:
                calls.add(imported.get(name, name))
            case ast.Attribute(ast.Name("self" | "cls"), name):
                calls.add(f"{owner}.{name}")
            case ast.Attribute(holder, name):
                calls.add(f"{last_name(holder)}.{name}")
                calls |= {name} if ast.unparse(holder).partition(".")[0] in imported else set()
    return frozenset(calls)
