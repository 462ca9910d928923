"""Change one override in the instructor's file. Everything else there, every comment too, stays as it was."""

import codecs
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT, Comment, Table

from grader.classroom.overrides import FORMAT
from grader.storage import write_atomically


def write_override(path: Path, place: int | None, values: Mapping[str, object] | None) -> None:
    """Set `values` in the override at `place`. With no place it is a new one; with no values it is removed."""
    before = path.read_bytes() if path.exists() else f"format = {FORMAT}\n".encode()
    document = tomlkit.parse(before.decode("utf-8-sig").replace("\r\n", "\n").rstrip("\n") + "\n")
    tables: Any = document.setdefault("overrides", tomlkit.aot())
    ending = ""
    if place is None:
        tables.append(values)
        if isinstance(tables, AoT):
            tables[-1].trivia.indent = "\n" if len(tables) > 1 else ""
    elif values is None:
        ending = _remove(tables, place)
        if isinstance(tables, AoT) and not tables:
            del document["overrides"]  # No [[overrides]] could be added to the "overrides = []" that it would leave.
    else:
        _update(tables[place], values)
    text = tomlkit.dumps(document) + ending
    if b"\r\n" in before:
        text = text.replace("\n", "\r\n")
    mark = "\ufeff" if before.startswith(codecs.BOM_UTF8) else ""
    write_atomically(path.resolve(), mark + text)  # Resolved, so that a link to the file stays a link.


def _update(table: Any, values: Mapping[str, object]) -> None:
    # To tomlkit, the comments above the next table are the end of this one. New keys belong before them.
    body = table.value.body
    ending = []
    while isinstance(table, Table) and body[-1][0] is None:
        ending.append(body.pop())
    for name, value in values.items():
        if table.get(name) != value:
            table[name] = value
    body.extend(reversed(ending))


def _remove(tables: Any, place: int) -> str:
    """The table's comments move to the top of the next one. If there is none, they are returned."""
    table = tables[place]
    del tables[place]
    if not isinstance(table, Table):
        return ""
    parts = [table, *(part for key, part in table.value.body if key or isinstance(part, Comment))]
    comments = "".join(part.trivia.comment + "\n" for part in parts if part.trivia.comment)
    if place == len(tables):
        return comments
    tables[place].trivia.indent = comments + tables[place].trivia.indent
    return ""
