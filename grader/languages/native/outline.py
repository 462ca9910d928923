"""What a file of C or C++ defines, and which other files it needs."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from tree_sitter import Node

from grader.languages.base import Definition, Outline
from grader.languages.tokens import rewritten, without_comments
from grader.languages.trees import Syntax
from grader.model.submission import SourceFile

NOT_WRITTEN = "This program is not written yet"
"""The template's `main` asserts the opposite."""
INCLUDE = re.compile(r'(?m)^([ \t]*#[ \t]*include[ \t]*)"([^"\n]+)"')
_READS = re.compile(r"\b(scanf|getchar|fgets|getline|cin|stdin)\b")


def is_header(file: SourceFile) -> bool:
    return file_key(file.path).endswith(".h")


def file_key(path: str) -> str:
    """What an `#include` and an upload's file must share. Folders, capitals and the mark of a copy do not count."""
    file = SourceFile(PurePosixPath(path.replace("\\", "/")).name, "")
    return file.stem.lower() + (".h" if re.search(r"(?i)\.h(h|pp)?(?![a-z])", file.name) else ".c")


def nodes_of(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def name_of(node: Node) -> str:
    """Of what is declared or called, without its class or namespace."""
    while inner := next(filter(None, map(node.child_by_field_name, ("declarator", "name", "field"))), None):
        node = inner
    return name_of(node.named_children[-1]) if node.type == "reference_declarator" else (node.text or b"").decode()


def outline(file: SourceFile, syntax: Syntax) -> Outline:
    methods, offers, uses = [], set(), set()
    for node in nodes_of(syntax.parse(file.text)):
        text = file.text[node.start_byte : node.end_byte] if node.type in ("function_definition", "declaration") else ""
        if node.type == "function_definition":
            first, last, words = node.start_point.row + 1, node.end_point.row + 1, re.findall(r"\w+", text)
            methods.append(Definition(name_of(node), "", first, last, frozenset(words), NOT_WRITTEN in text))
            offers |= set() if text.startswith("static") else {name_of(node)}
        elif node.type == "declaration" and text.startswith("extern"):
            uses |= set(map(name_of, node.children_by_field_name("declarator")))
        elif node.type == "declaration" and node.parent and node.parent.type == "translation_unit":
            variables = (
                each for each in node.children_by_field_name("declarator") if "(" not in text.partition("=")[0]
            )
            offers |= set(map(name_of, variables))
        elif node.type in ("call_expression", "function_declarator"):
            uses.add(name_of(node.child_by_field_name("function") or node))
    uses -= {each.name for each in methods}
    uses |= {file_key(found[2]) for found in INCLUDE.finditer(without_comments(file.text, syntax.language))}
    code, own = rewritten(file.text, syntax.language), file_key(file.path)
    runs = not is_header(file) and bool(re.search(r"\bmain\s*\(", code))
    if is_header(file):
        uses.add(own.removesuffix(".h") + ".c")
    # Nothing can be linked with a second `main`, and what a header defines comes only by including it.
    offers = set() if runs else {own} if is_header(file) else offers | {own}
    return Outline(
        classes=(),
        methods=tuple(methods),
        offers=frozenset(offers),
        uses=frozenset(uses),
        uses_as_main=frozenset(uses),
        runs=runs,
        reads_input=bool(_READS.search(code)),
        is_test=False,
        reads_as_it_loads=runs,
    )
