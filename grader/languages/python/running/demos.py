"""Decide which top-level statements to leave out, where running all of them does harm.

A file is first loaded as Python would load it, with its printing discarded. That is right for set-up, whatever it
prints. But many students also try out their code at the top level, and such a demo can loop, or leave a global counter
at 3. It must cost nothing, so there are two more careful ways to load, used only when the first has gone wrong:

1. without the demo: whatever uses the declared functions and classes, or asks for input;
2. without anything that could hang.
"""

import ast
from collections.abc import Iterable

from grader.languages.python.running.outline import assigned_by, is_main_guard, names_among
from grader.languages.python_nodes import DEFINITIONS, FUNCTIONS, IMPORTS
from grader.model.interface import loose
from grader.model.spec import Assignment

LOAD_MODES = 3


class TopLevelCode:
    def __init__(self, trees: Iterable[ast.Module], assignment: Assignment) -> None:
        interface = assignment.interface
        self._own = {node.name: node for tree in trees for node in tree.body if isinstance(node, DEFINITIONS)}
        declared = [spec.name for spec in interface.written]
        declared += [
            member.name
            for member in interface.members.values()
            if member.static and member.kind in ("function", "method", "constructor")
        ]
        declared += [name for names in assignment.modules.values() for name in names if name in self._own]
        self._declared = set(map(loose, declared))

    def left_out(self, tree: ast.Module) -> list[list[int]]:
        """For each load mode, the indexes of the statements not to run."""
        demo, risky = [], []
        for index, statement in enumerate(tree.body):
            if isinstance(statement, DEFINITIONS + IMPORTS) or is_main_guard(statement):
                continue
            if self._is_demo(statement):
                demo.append(index)
            elif self._may_hang(statement):
                risky.append(index)
        return [[], demo, demo + risky]

    def _is_demo(self, statement: ast.stmt) -> bool:
        names = self._reached_from(statement)
        if names & {"input", "stdin"}:
            return not any(isinstance(node, DEFINITIONS) for node in ast.walk(statement))
        return not self._declared.isdisjoint(map(loose, names)) and not self._sets_up(statement)

    def _sets_up(self, statement: ast.stmt) -> bool:
        """Whether it makes something that is graded, or a global that some function reads."""
        if any(isinstance(node, DEFINITIONS) for node in ast.walk(statement)):
            return True
        assigned = assigned_by(statement) - self._own.keys()
        if not isinstance(statement, ast.Assign | ast.AnnAssign) or not assigned:
            return False
        functions = (node for own in self._own.values() for node in ast.walk(own) if isinstance(node, FUNCTIONS))
        is_read = any(assigned & _globals_of(function) for function in functions)
        return is_read or not self._declared.isdisjoint(map(loose, assigned))

    def _reached_from(self, statement: ast.stmt) -> set[str]:
        """The names that it uses, itself or through the student's functions and classes."""
        names = names_among(ast.walk(statement))
        followed: set[str] = set()
        while new := (names & self._own.keys()) - followed:
            followed |= new
            names = names.union(*(names_among(ast.walk(self._own[name])) for name in new))
        return names

    def _may_hang(self, statement: ast.stmt) -> bool:
        nodes = list(ast.walk(statement))
        called = names_among(part for node in nodes if isinstance(node, ast.Call) for part in ast.walk(node.func))
        loops = any(isinstance(node, ast.While) for node in nodes)
        return loops or bool(called & self._own.keys()) or not isinstance(statement, ast.Assign | ast.AnnAssign)


def _globals_of(function: ast.AST) -> set[str]:
    nodes = list(ast.walk(function))
    local = assigned_by(function) | {node.arg for node in nodes if isinstance(node, ast.arg)}
    shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
    return ({node.id for node in nodes if isinstance(node, ast.Name)} - local) | shared
