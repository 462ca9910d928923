"""Tell when a check that is `more_of` another, its leader, can use the work that was done for the leader."""

import ast
import inspect
import textwrap
from collections.abc import Sequence
from contextlib import suppress

from grader.authoring.generation.runs import pattern_of
from grader.checks.declarations import Check


def follows(check: Check, searched: Sequence[Check]) -> bool:
    """Whether it draws just as its leader, so that one search serves both."""
    leader = check.more_of
    return leader is not None and leader in searched and not check.examples and _drawing(check) == _drawing(leader)


def answers_as(check: Check, leader: Check) -> bool:
    """Whether it only calls the leader or repeats its code, so that the leader's answers are its own."""
    own, theirs = check.function, leader.function
    is_beside = own.__globals__ is theirs.__globals__ and not (own.__closure__ or theirs.__closure__)
    if not is_beside or (check.fresh_state, check.chance) != (leader.fresh_state, leader.chance):
        return False
    call = f"{leader.name}({', '.join(inspect.signature(own).parameters)})"
    return (body := _body_of(check)) is not None and body in (call, _body_of(leader))


def _drawing(check: Check) -> object:
    patterns = [pattern_of(strategy) or id(strategy) for strategy in check.strategies.values()]
    return check.parameters, repr(check.about), patterns, check.surroundings


def _body_of(check: Check) -> str | None:
    """Without its docstring and its layout. None if it was not written as a `def`."""
    with suppress(OSError, SyntaxError):
        function = ast.parse(textwrap.dedent(inspect.getsource(check.function))).body[0]
        if isinstance(function, ast.FunctionDef):
            return "\n".join(map(ast.unparse, function.body[bool(ast.get_docstring(function)) :]))
    return None
