"""Take hidden checks out of an assignment's source, with everything that only they use."""

import ast
from collections.abc import Collection

from grader.model.errors import InputError


def _defined(node: ast.stmt) -> set[str]:
    """The names that it binds, or whose collections it fills."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.For):
        return set().union(*map(_defined, node.body))
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "insert" | "add" | "update"))):
            return {name}
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if hasattr(node, "target") else []
    return {part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)}


def _used(node: ast.stmt, aliases: dict[str, str]) -> set[str]:
    names = {getattr(part, "id", None) or getattr(part, "attr", "") for part in ast.walk(node)}
    return names | {aliases[name] for name in names & aliases.keys()}


def without(sources: dict[str, str], hidden: Collection[str], public: Collection[str]) -> dict[str, str]:
    """`hidden` and `public` name decorated functions. Comments directly above a definition go with it."""
    trees = {path: ast.parse(text) for path, text in sources.items()}
    nodes = [node for tree in trees.values() for node in tree.body if not isinstance(node, ast.Import | ast.ImportFrom)]
    aliases = {
        a.asname: a.name for tree in trees.values() for a in ast.walk(tree) if isinstance(a, ast.alias) and a.asname
    }

    def reach(names: set[str]) -> set[str]:
        while more := {used for node in nodes if _defined(node) & names for used in _used(node, aliases)} - names:
            names = names | more
        return names

    needed = reach({*public, *(name for node in nodes if not _defined(node) for name in _used(node, aliases))})
    if leaked := needed.intersection(hidden):
        raise InputError(f"{min(leaked)} is hidden, but a public check uses it. Move what they share into a helper.")
    gone = (reach(set(hidden)) - needed) & set().union(*map(_defined, nodes))
    return {path: _cut(sources[path], tree, gone) for path, tree in trees.items()}


def _cut(text: str, tree: ast.Module, gone: set[str]) -> str:
    lines = text.split("\n")
    definitions = [names for node in tree.body if (names := _defined(node))]
    if definitions and all(names <= gone for names in definitions):
        imports = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.level and not node.module]
        return "".join(ast.unparse(node) + "\n" for node in imports)  # Its docstring would describe what is hidden.
    for node in reversed(tree.body):
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
        if isinstance(node, ast.ImportFrom) and node.level and node.module and gone & {a.name for a in node.names}:
            node.names = [alias for alias in node.names if alias.name not in gone]
            lines[first : node.end_lineno] = [ast.unparse(node) if node.names else f"from . import {node.module}"]
        elif _defined(node) and _defined(node) <= gone:
            while first and lines[first - 1].startswith("#"):
                first -= 1
            following = tree.body[tree.body.index(node) + 1 :][:1]
            documented = (
                following and isinstance(following[0], ast.Expr) and isinstance(following[0].value, ast.Constant)
            )
            del lines[first : following[0].end_lineno if documented else node.end_lineno]
    return "\n".join(lines)
