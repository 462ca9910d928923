"""Put what a search has found into the result: a line for each failure, and the fixes of whole items."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from grader.grading.explain.lines import Locator
from grader.grading.fixing.candidates import Candidate
from grader.grading.fixing.naming import mistake_behind
from grader.grading.judge.plan import Planned
from grader.languages.base import Selection
from grader.model.mistakes import COMMON
from grader.model.result import Failure, Fix, ItemResult, Location, Mending
from grader.model.submission import SourceFile


@dataclass(frozen=True)
class Remedy:
    """What was found for one failing check."""

    check: Planned
    edits: tuple[Candidate, ...]
    """All are needed. The first is the one to name."""
    rivals: tuple[Candidate, ...] = ()
    """On other lines, each of which would do as well as the first edit."""
    is_whole: bool = True
    """The check passes. Otherwise most of its failing cases do."""

    def also_for(self, check: Planned) -> "Remedy":
        return Remedy(check, self.edits, self.rivals)


def with_remedies(
    items: Sequence[ItemResult], remedies: Mapping[str, Remedy], locator: Locator
) -> tuple[ItemResult, ...]:
    def told(failure: Failure) -> Failure:
        return _with_remedy(failure, remedies[failure.check], locator) if failure.check in remedies else failure

    return tuple(replace(item, failures=tuple(map(told, item.failures))) for item in items)


def _with_remedy(failure: Failure, remedy: Remedy, locator: Locator) -> Failure:
    if failure.sure and not remedy.is_whole:
        return failure  # The line that throws is better evidence than an edit that leaves some cases failing.
    first, *together = remedy.edits
    rivals = () if together else remedy.rivals
    others = tuple(locator.location_of(each.line) for each in (*together, *rivals) if each.line != first.line)
    mending = Mending(
        how="together" if together else "either" if rivals else "alone" if remedy.is_whole else "mostly",
        missing=first.missing,
        others=others,
        unedited=failure.location,
    )
    # An author's own diagnosis knows more of the task.
    is_named = any(each.id not in COMMON or each.id == "prints-result" for each in failure.mistakes)
    mistake = mistake_behind(first) if mending.how == "alone" and not is_named else None
    mistakes = tuple(dict.fromkeys([*failure.mistakes, *([mistake] if mistake else [])]))
    failure = replace(failure, mending=mending, sure=not remedy.rivals, mistakes=mistakes)
    return locator.pointing_at(failure, locator.location_of(first.line), others)


def as_fixes(
    items: Sequence[ItemResult], remedies: Mapping[str, Remedy], mended: Collection[str], selection: Selection
) -> tuple[Fix, ...]:
    """The edits that the `mended` items need, as changes to the files that were uploaded."""
    uploaded, checks_of = {file.path: file for file in selection.files}, dict[Candidate, list[Planned]]()
    for remedy in (remedy for remedy in remedies.values() if remedy.is_whole and remedy.check.item in mended):
        for candidate in remedy.edits:
            checks_of.setdefault(candidate, []).append(remedy.check)
    # On a line that was repaired, the edit is not one of the student's text.
    unfit = [each for each in checks_of if each.edit.applied_to(uploaded[each.edit.path].text) is None]
    left_out = {check.item for each in unfit for check in checks_of[each]}
    fixes = []
    # A line is changed before anything is inserted above it, or whoever applies the fixes would change the wrong one.
    for candidate in sorted(checks_of, key=lambda each: (each.edit.path, each.edit.line, not each.edit.old)):
        checks = checks_of[candidate]
        own = {check.item for check in checks} - left_out
        if names := tuple(item.id for item in items if item.id in own):
            fixes.append(_fix(candidate, uploaded[candidate.edit.path], names, all(check.hidden for check in checks)))
    return tuple(fixes)


def _fix(candidate: Candidate, file: SourceFile, items: tuple[str, ...], is_hidden: bool) -> Fix:
    edit, rows = candidate.edit, file.text.split("\n")
    line, old, new = edit.line, edit.old, edit.new
    if line > len(rows):  # The file's last line has no end, so it gets one.
        line, old, new = len(rows), (rows[-1],), (rows[-1], *new)
    place, named = (Location(file.path, each).among(file.cells) for each in (line, candidate.line[1]))
    return Fix(
        file=file.path,
        line=place.line,
        cell=place.cell,
        old="".join(row + "\n" for row in old),
        new="".join(row + "\n" for row in new),
        items=items,
        named_line=named.line,
        hidden=is_hidden,
    )
