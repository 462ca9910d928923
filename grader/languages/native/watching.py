"""Put calls of `watching.c` into a program's source, without moving a line. No watched build decides a grade."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.languages.native.outline import name_of, nodes_of
from grader.languages.trees import Syntax
from grader.model.submission import SourceFile
from grader.sandbox.executables.counters import MOST_LINES
from grader.sandbox.protocol.messages import Frame

DECLARATIONS = "void propgrade_at(int), propgrade_read(int, int);"
_BLOCKS = ("compound_statement", "case_statement", "preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif")
_NOT_STEPS = ("compound_statement", "case_statement", "labeled_statement")
_TESTS_ITS_INPUT = re.compile(r"\b(feof|ferror)\b|\.(eof|fail|good)\b|[!(] *(std::)?cin *[)&|]")

Insertion = tuple[int, str]


def watched(files: Sequence[SourceFile], syntax: Syntax) -> tuple[dict[str, str], list[Frame]]:
    """The texts by their paths, and the line that each number stands for."""
    texts, lines = {}, list[Frame]()
    must_read = not any(_TESTS_ITS_INPUT.search(file.text) for file in files)
    for file in files:
        insertions: list[Insertion] = []
        for function, statement in _statements(syntax.parse(file.text)):
            if len(lines) < MOST_LINES:
                has_block = statement.parent is not None and statement.parent.type in _BLOCKS
                opening, closing = ("", "") if has_block else ("{ ", " }")
                insertions.append((statement.start_byte, f"{opening}propgrade_at({len(lines)}); "))
                insertions += _as_a_precondition(statement) if must_read else []
                insertions.append((statement.end_byte, closing))
                lines.append(Frame(file.path, statement.start_point.row + 1, function))
        text = file.text
        # Where one statement ends and the next starts, the brace of the first comes first.
        insertions.sort(key=lambda each: (each[0], each[1] != " }"))
        for at, new in reversed(insertions):
            text = text[:at] + new + text[at:]
        texts[file.path] = text
    return texts, lines


def _statements(root: Node) -> Iterator[tuple[str, Node]]:
    """Each with its function. In one that a macro has made unreadable, a call could land inside a statement."""
    reached = 0
    for function in (node for node in nodes_of(root) if node.type == "function_definition"):
        if function.start_byte < reached or function.has_error or re.match(rb"[^(]*constexpr", function.text or b""):
            continue
        reached = function.end_byte
        for node in nodes_of(function):
            is_in_a_block = node.parent is not None and node.parent.type in _BLOCKS
            is_statement = node.type.endswith(("_statement", "_loop")) and node.type not in _NOT_STEPS
            is_in_a_head = node.parent is not None and node.parent.type in ("init_statement", "function_definition")
            if (is_statement and not is_in_a_head) or (node.type == "declaration" and is_in_a_block):
                yield name_of(function), node


def _as_a_precondition(statement: Node) -> list[Insertion]:
    """A solution that never asks whether a read worked takes for granted that it does, as an `assert` would."""
    text = (statement.text or b"").decode()
    if statement.type != "expression_statement" or not statement.named_children:
        return []
    read = statement.named_children[0]
    arguments = read.child_by_field_name("arguments")
    if arguments and (scanf := re.match(r"(?:std::)?(f?)scanf\b", text)):
        test = f", {arguments.named_child_count - 1 - len(scanf[1]) - text.count('%n')}"
    elif re.match(r"(std::)?(fgets\b|getline *\( *(std::)?cin\b)", text):
        test = "? 1 : -1, 1"
    elif re.match(r"(std::)?cin *>>", text):  # It does not tell how much it read.
        test = "? 1 : 0, 1"
    else:
        return []
    return [(read.start_byte, "propgrade_read(("), (read.end_byte, f") {test})")]
