"""The instructor's own points for an item, kept in a plain file."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.assignment.toml import TomlFile
from grader.model.errors import InputError
from grader.model.result import ITEM_PLACES, ItemResult, Override, Result, exact, number
from grader.model.spec import Item, Points
from grader.model.wording import no_such_item
from grader.storage import write_atomically

FORMAT = 1


class OverrideEntry(Struct, frozen=True, forbid_unknown_fields=True):
    student: str | int
    item: str
    points: Points
    comment: str = ""
    submission: str = ""
    """The start of the digest of the upload that it was made for."""

    @property
    def key(self) -> tuple[str, str]:
        return str(self.student), self.item


class _File(Struct, forbid_unknown_fields=True):
    format: int
    overrides: list[OverrideEntry] = []


def problem_with(entry: OverrideEntry, items: Sequence[Item]) -> str | None:
    most = {item.id: item.points for item in items}
    if entry.item not in most:
        return no_such_item(entry.item, most)
    if not 0 <= entry.points <= most[entry.item]:
        return f"{entry.item} is worth 0 to {most[entry.item]:g} points, not {entry.points:g}."
    return None


def read_overrides(path: Path, items: Sequence[Item]) -> list[OverrideEntry]:
    if not path.exists():
        return []
    toml = TomlFile(path)
    entries = toml.convert(_File, FORMAT).overrides
    for count, entry in enumerate(entries, 1):
        twice = entry.key in [other.key for other in entries[: count - 1]]
        if (
            problem := f"{entry.student} has two overrides of {entry.item}. Keep one."
            if twice
            else problem_with(entry, items)
        ):
            raise toml.error(problem, *[re.escape("[[overrides]]")] * count)
    return entries


def write_override(path: Path, key: tuple[str, str], entry: OverrideEntry | None, items: Sequence[Item]) -> None:
    """Set or remove one override. The rest of the file, comments included, stays as the instructor wrote it."""
    keys = [old.key for old in read_overrides(path, items)]
    head, *blocks = re.split(
        r"(?m)^(?=[ \t]*\[\[)", path.read_text("utf-8-sig") if path.exists() else f"format = {FORMAT}\n"
    )
    if len(blocks) != len(keys) or (not blocks and re.search(r"(?m)^\s*overrides", head)):
        raise InputError(f"{path} does not have one [[overrides]] table for each override. Edit it by hand.")
    if key in keys:
        place = keys.index(key)
        blocks[place] = "".join(re.findall(r"(?m)^[ \t]*#.*\n", blocks[place]))
    elif entry is None:
        raise InputError(f"{path} has no override of {key[1]} for {key[0]}.")
    text = "".join([head, *blocks]).rstrip() + "\n"
    if entry:
        values = msgspec.structs.asdict(entry) | {"points": number(exact(entry.points), ITEM_PLACES)}
        lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in values.items())
        text += "\n[[overrides]]\n" + "".join(lines).replace("\x7f", " ")
    write_atomically(path, text)


def overridden(result: Result, entries: Sequence[OverrideEntry]) -> Result:
    by_item = {entry.item: entry for entry in entries}

    def settled(item: ItemResult, entry: OverrideEntry) -> ItemResult:
        points = number(exact(entry.points), ITEM_PLACES)
        older = not result.digests.submission.startswith(entry.submission)
        override = Override(entry.comment, None if item.undecided else item.points, older)
        status = "passed" if points == item.max_points else "failed"
        return msgspec.structs.replace(item, status=status, points=points, override=override)

    items = tuple(settled(item, by_item[item.id]) if item.id in by_item else item for item in result.items)
    return msgspec.structs.replace(result, items=items)
