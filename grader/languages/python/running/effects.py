"""Which variables a top-level statement reads, and which it sets or changes, as far as its text shows."""

import ast
from collections.abc import Iterator

from grader.languages.python_nodes import CHANGING_METHODS, DEFINITIONS

_CHANGING = CHANGING_METHODS | {"fill", "partition", "put", "resize"}  # Those four are NumPy's.


def changed_by(statement: ast.AST) -> list[str]:
    """Not those that it imports or defines as functions, nor the variables of a comprehension."""
    names = (_root_of(part) for node in _outside_functions(statement) for part in _changed_in(node))
    return list(dict.fromkeys(filter(None, names)))


def read_by(statement: ast.AST) -> set[str]:
    """Without the variables of its own loops."""
    nodes = list(ast.walk(statement))
    loaded = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    loops = [node for node in nodes if isinstance(node, ast.comprehension | ast.For)]
    own = {name for loop in loops for name in changed_by(loop.target)} - {_root_of(loop.iter) for loop in loops[:1]}
    return (loaded - own) | {_root_of(node.target) for node in nodes if isinstance(node, ast.AugAssign)}


def is_a_placeholder(statement: ast.stmt) -> bool:
    """As in `mean = ...`, which a template has for an answer."""
    value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
    return isinstance(value, ast.Constant) and value.value is ...


def states(statement: ast.stmt, name: str) -> bool:
    """Whether it gives the variable a value that owes nothing to the one it had."""
    is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value is not None
    return is_assignment and name in changed_by(statement) and name not in read_by(statement)


def _root_of(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _outside_functions(statement: ast.AST) -> Iterator[ast.AST]:
    nodes = [statement]
    for node in nodes:  # It grows.
        if isinstance(node, ast.comprehension):
            nodes += [node.iter, *node.ifs]
        elif not isinstance(node, (*DEFINITIONS, ast.Lambda)):
            yield node
            nodes += ast.iter_child_nodes(node)


def _changed_in(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.Name(ctx=context) | ast.Attribute(ctx=context) | ast.Subscript(ctx=context):
            return [] if isinstance(context, ast.Load) else [node]
        # A call whose result is used, as that of `np.sort(a)` is, is seldom made for its effect.
        case ast.Expr(ast.Call(ast.Attribute(holder, method), _, keywords)):
            return [holder] if method in _CHANGING or any(each.arg == "inplace" for each in keywords) else []
    return []


def mentions_a_change(statement: ast.stmt) -> bool:
    """Whether any call in it might change a value in place, draw on chance or write a file."""
    for node in ast.walk(statement):
        word = node.attr if isinstance(node, ast.Attribute) else node.arg if isinstance(node, ast.keyword) else None
        if word in (*_CHANGING, "inplace", "out", "random", "sample", "fill_diagonal", "copyto", "place", "putmask"):
            return True
        if word and word.startswith(("to_csv", "to_json", "to_pickle", "save", "set_option", "seterr")):
            return True
    return False
