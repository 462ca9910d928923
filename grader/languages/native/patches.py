"""Build a program with edits: one set of them, or many behind a switch."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.languages.capabilities.edits import Patch
from grader.languages.edits import Edit, applied
from grader.languages.native.builder import Builder
from grader.languages.native.grammar import SYNTAXES
from grader.languages.switch import Copy, copy_for, switched
from grader.languages.trees import SourceTree
from grader.model.submission import SourceFile
from grader.sandbox.executables.patches import as_patch
from grader.sandbox.executables.settings import Executable

MOST_COPIED = 60_000
"""Characters, for one compile."""
_UNKNOWN = re.compile(r"'?(\w+)'? (?:undeclared|was not declared|is used, but no file defines it)")
Builders = dict[str, Builder]
"""By the name of each program."""


def patch(builders: Builders, edits: Sequence[Edit]) -> Patch | None:
    executables = {}
    for name, builder in _touched(builders, edits).items():
        texts = _edited(builder, edits)
        if not (executable := texts and builder.edited(texts)[0]):
            return None
        executables[name] = executable
    return as_patch(executables) or None


def patches(builders: Builders, edits: Sequence[Edit], beside: Sequence[Edit]) -> Iterator[Patch | None]:
    touched = _touched(builders, [*edits, *beside])
    if len(touched) != 1:
        yield from (patch(builders, [*beside, edit]) for edit in edits)
        return
    ((name, builder),) = touched.items()
    base, syntax = _edited(builder, beside), SYNTAXES[builder.language]
    trees = {path: SourceTree(SourceFile(path, text), syntax) for path, text in base.items()}
    is_readable = {path: not syntax.parse(text).has_error for path, text in base.items()}
    copies, apart = {}, set()
    for number, edit in enumerate(edits, 1):
        text = _edited(builder, [*beside, edit]).get(edit.path) if base else None
        # After a syntax error, the compiler's other complaints cannot be told apart by edit.
        if text is not None and not (is_readable[edit.path] and syntax.parse(text).has_error):
            if copy := copy_for(trees[edit.path], text, lambda body: body.opening):
                copies[number] = edit.path, copy
            else:
                apart.add(number)
    built = _built(builder, base, copies, builder.unknown_names)
    for number, edit in enumerate(edits, 1):
        if number in built:
            yield as_patch({name: replace(built[number], choice=number)})
        else:
            yield patch(builders, [*beside, edit]) if number in apart else None


def _touched(builders: Builders, edits: Sequence[Edit]) -> Builders:
    paths = {edit.path for edit in edits}
    return {name: each for name, each in builders.items() if any(file.path in paths for file in each.sources.files)}


def _edited(builder: Builder, edits: Sequence[Edit]) -> dict[str, str]:
    """Each file's text by its path. Empty if an edit does not fit."""
    texts = {file.path: applied(edits, file.path, file.text) for file in builder.sources.files}
    return {} if None in texts.values() else {path: text or "" for path, text in texts.items()}


def _built(
    builder: Builder, base: dict[str, str], copies: dict[int, tuple[str, Copy]], unknown: set[str]
) -> dict[int, Executable]:
    """By the number of each copy that compiles. An error that lies in no copy is found by halving.

    `unknown` gains the names that turn out to be undeclared, so that the next build finds all their uses at once.
    """
    while copies and (len(copies) == 1 or sum(len(copy.text) for _, copy in copies.values()) <= MOST_COPIED):
        texts, lines = dict(base), {}
        for path in {path for path, _ in copies.values()}:
            own = {number: copy for number, (home, copy) in copies.items() if home == path}
            texts[path], lines[path] = _switched(base[path], own)
        executable, errors = builder.edited(texts, unknown)
        if executable:
            return dict.fromkeys(copies, executable)
        faulty = {n for each in errors for n, span in lines.get(each.file.path, {}).items() if each.line in span}
        names = {found[1] for each in errors if (found := _UNKNOWN.match(each.text))}
        if not faulty and names <= unknown:
            unknown.clear()  # One of them may be declared further down, and so be the cause.
            break
        unknown |= names
        copies = {number: each for number, each in copies.items() if number not in faulty}
    if len(copies) < 2:
        return {}
    pairs, half = list(copies.items()), len(copies) // 2
    return _built(builder, base, dict(pairs[:half]), set()) | _built(builder, base, dict(pairs[half:]), set())


def _switched(text: str, copies: dict[int, Copy]) -> tuple[str, dict[int, range]]:
    """With the lines of each copy. A function's own body becomes the last `else`, by braces with numbers below 0."""
    bodies = {copy.start: copy.body for copy in copies.values()}.values()
    braces = [Copy(body, at, brace) for body in bodies for at, brace in ((body.opening, "{"), (body.end - 1, "}"))]
    text, spans = switched(text, copies | dict(enumerate(braces, -len(braces))), _written)
    ends = {
        number: (text.count("\n", 0, spans[number].start), text.count("\n", 0, spans[number].stop)) for number in copies
    }
    return text, {number: range(first + 2, last + 1) for number, (first, last) in ends.items()}


def _written(number: int, copy: Copy) -> str:
    return copy.text if number < 0 else f"\n if (propgrade_choice() == {number}) {{{copy.text}\n }} else\n "
