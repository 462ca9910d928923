"""A student's own run of the public checks."""

from collections.abc import Callable, Collection
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.assignment.files import HANDOUT_FORMAT, HANDOUT_MARKER, PARTLY_HIDDEN
from grader.assignment.load import load_assignment
from grader.assignment.toml import TomlFile
from grader.grading.grader import Grader
from grader.grading.uploads.entries import printable
from grader.grading.uploads.upload import read_upload
from grader.model.encodings import decode_text
from grader.model.errors import InputError
from grader.model.hidden import public_items, public_only
from grader.model.result import ItemResult, Number, Person, Result, exact, number
from grader.model.spec import Assignment
from grader.model.wording import no_such_item


class _Marker(Struct, forbid_unknown_fields=True):
    format: int
    checks: str


@dataclass(frozen=True)
class Work:
    root: Path
    assignment: Assignment


def find_work(start: Path, assignment: str | None = None) -> Work:
    """The repository that `start` lies in; or, given an assignment, `start` itself."""
    if not start.exists():
        raise InputError(f"There is no file or folder at {start}.")
    if assignment:
        return Work(start.resolve(), load_assignment(assignment))
    if work := find_handout(start):
        return work
    raise InputError(
        f"No {HANDOUT_MARKER} is in {start.resolve()} or above it. Go into your repository, or give --assignment."
    )


def find_handout(start: Path) -> Work | None:
    for root in (start.resolve(), *start.resolve().parents):
        if (root / HANDOUT_MARKER).is_file():
            checks = root / TomlFile(root / HANDOUT_MARKER).convert(_Marker, HANDOUT_FORMAT).checks
            if not (checks / "assignment.toml").is_file():
                raise InputError(f"The checks are missing from {checks}. Copy that folder from the handout again.")
            return Work(root, load_assignment(checks))
    return None


def self_check(
    work: Work,
    only: Collection[str] = (),
    on_item: Callable[[ItemResult], None] = lambda item: None,
    *,
    coverage: bool = False,
    portable: bool = False,
    fixes: bool | None = None,
) -> Result:
    ids = [item.id for item in work.assignment.items]
    if unknown := [item for item in only if item not in ids]:
        raise InputError(no_such_item(unknown[0], ids))

    worth = _worth_of_public_parts(work.assignment)

    def rounded(item: ItemResult) -> ItemResult:
        if item.id not in worth:
            return item
        most = worth[item.id]
        return replace(item, points=most if item.status == "passed" else item.points, max_points=most)

    def on_any_item(item: ItemResult) -> None:
        for public in public_items([rounded(item)]):
            on_item(public)

    name = printable(work.root.name)
    with closing(Grader(work.assignment, portable=portable, coverage="lines" if coverage else "")) as grader:
        result = grader.grade(read_upload(work.root), Person(name, name), only=only, on_item=on_any_item, fixes=fixes)
    return public_only(replace(result, items=tuple(map(rounded, result.items))), work.assignment.policy.show_fixes)


def _worth_of_public_parts(assignment: Assignment) -> dict[str, Number]:
    """For each partly hidden item, its maximum as the instructor's result shows it: 3.33 for a third of 10.

    The handout itself must keep 3.333333, or partial credit would be off by a hundredth.
    """
    path = assignment.folder / PARTLY_HIDDEN
    ids = decode_text(path.read_bytes()).split() if path.is_file() else []
    return {item.id: number(exact(item.points)) for item in assignment.items if item.id in ids}


def is_finished(result: Result, only: Collection[str] = ()) -> bool:
    """Every required item passes, and so does any that was asked for, without a repair."""
    wanted = [item for item in result.items if not item.manual and (item.id in only or not item.extra_credit)]
    return not result.repairs and all(item.status == "passed" for item in wanted)
