"""Split a class's download into one upload for each student."""

import io
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from grader.classroom.downloads import PLATFORMS
from grader.classroom.downloads.claims import Claim, shared_start
from grader.classroom.downloads.gradescope import METADATA
from grader.grading.uploads.archives import ARCHIVE_NAME, zip_entries
from grader.grading.uploads.entries import Entry, folder_entries
from grader.grading.uploads.upload import SOURCE_NAME
from grader.languages import LANGUAGES
from grader.model.classroom import Enrolled
from grader.model.errors import InputError, UploadRefused
from grader.model.result import Note, Person, Result

FOLDERS, REPOSITORIES = "student folders or zips", "cloned repositories"
_PROJECT_FOLDERS = {"src", "test", "tests", "bin", "build", "main", "docs", "lib", "out"}
_PROJECT_FOLDERS |= {name for language in LANGUAGES.values() for name in language.project_folders}


@dataclass(frozen=True)
class Upload:
    """One student's files in a download."""

    enrolled: Enrolled
    entries: list[Entry]
    doubt: str = ""
    """Why it is not known which attempt counts."""
    graded: Result | None = None
    """What the checks found, if a course has graded it already."""


@dataclass(frozen=True)
class Download:
    """The uploads of a class, and the platform whose layout they have."""

    layout: str
    uploads: list[Upload]
    strays: list[str]


def read_download(path: Path, skip: Path | None = None) -> Download:
    """The class in a zip or a folder. `skip` is a folder to leave out, such as the one that results go to."""
    if path.is_dir():
        entries = list(folder_entries(path.resolve(), skip=skip and skip.resolve()))
    elif not path.is_file():
        raise InputError(f"There is no file or folder at {path}.")
    elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        entries = zip_entries(path, path.name)
    else:
        raise InputError(f"{path} is neither a zip archive nor a folder. For one submission, use grader grade.")
    download = split(entries, path.resolve().name if path.is_dir() else path.stem, path)
    if not download.uploads:
        raise InputError(
            f"No student was found in {path}. Give a platform's bulk download, or a folder with a folder or a zip for"
            " each student. For one submission, use grader grade."
        )
    return download


def refuse_a_class(paths: Sequence[str], upload: Path) -> None:
    """Grading one of a class's files as if it were the upload would look like success."""
    download = split([Entry(path, 0, bytes) for path in paths], "")
    coders = {own.enrolled.student for own in download.uploads if any(map(_is_code, own.entries))}
    if download.layout in PLATFORMS and len(coders) > 1 and not download.strays:
        raise InputError(
            f"{upload} is a {download.layout} download of {len(download.uploads)} students. Use grader class."
        )


def split(entries: Sequence[Entry], folder_name: str, folder: Path | None = None) -> Download:
    # A Mac writes an accent as a second character, and the same student must get the same id from either form.
    entries = [entry.at(unicodedata.normalize("NFC", entry.path)) for entry in entries]
    strays: list[str] = []
    while not (found := _platform(entries)) and (wrapper := _wrapper(entries)):
        strays += [entry.path for entry in entries if not entry.path.startswith(wrapper)]
        entries = [entry.at(entry.path.removeprefix(wrapper)) for entry in entries if entry.path.startswith(wrapper)]
        folder_name, folder = wrapper[:-1], folder and folder / wrapper
    layout, claims = found or _folders(entries, folder_name, folder)
    if layout == FOLDERS and len(claims) == 1 and (inner := _download_inside(claims[0])):
        beside = [entry.path for entry in entries if entry is not claims[0].entry and not entry.is_folder]
        return replace(inner, strays=[*strays, *beside, *inner.strays])
    claimed = {claim.entry.path for claim in claims} | ({"index.html"} if layout == "Brightspace" else {METADATA})
    strays += [entry.path for entry in entries if entry.path not in claimed and not entry.is_folder]
    by_student: dict[str, list[Claim]] = {}
    for claim in claims:
        by_student.setdefault(claim.id, []).append(claim)
    return Download(layout, [_upload(layout, own) for _, own in sorted(by_student.items())], strays)


def _top(entry: Entry) -> str:
    return "".join(entry.path.partition("/")[:2])


def _is_code(entry: Entry) -> bool:
    return bool(SOURCE_NAME.search(entry.name))


def _containers(entries: Iterable[Entry]) -> set[str]:
    """The folders and archives at the top, each of which could be a student."""
    return {top for top in map(_top, entries) if top.endswith("/") or ARCHIVE_NAME.search(top)}


def _same_file_twice(entries: Iterable[Entry]) -> bool:
    """Two folders that hold a source file of one name are two students' work, not the parts of a project."""
    held = {(_top(entry), entry.name) for entry in entries if "/" in entry.path and _is_code(entry)}
    return len({name for _, name in held}) < len(held)


def _platform(entries: Sequence[Entry]) -> tuple[str, list[Claim]] | None:
    """The platform whose names explain most of the students, if any does."""
    layout, claims = max(((name, list(read(entries))) for name, read in PLATFORMS.items()), key=lambda p: len(p[1]))
    rivals = _containers(entries) - {_top(claim.entry) for claim in claims}
    lead = len({claim.id for claim in claims}) - len(rivals)
    # Canvas's names are the easiest to match by chance, so it does not win a tie.
    least_lead = 1 if layout == "Canvas" else 0
    return (layout, claims) if claims and lead >= least_lead else None


def _wrapper(entries: Sequence[Entry]) -> str | None:
    """The one folder that holds the whole class, as opposed to the one student of a class of one."""
    tops = _containers(entries)
    if len(tops) != 1 or not (top := tops.pop()).endswith("/"):
        return None
    inside = [entry.at(entry.path.removeprefix(top)) for entry in entries if entry.path.startswith(top)]
    students = _containers(inside)
    has_code = any(_is_code(entry) for entry in inside if "/" not in entry.path)
    is_project = 2 * sum(child[:-1] in _PROJECT_FOLDERS for child in students) >= len(students)
    fewest_students = 2 if has_code else 1  # One folder beside loose code is a part of that student's project.
    is_class = _same_file_twice(inside) or (len(students) >= fewest_students and not is_project)
    return top if is_class or _platform(inside) else None


def _folders(entries: Sequence[Entry], folder_name: str, folder: Path | None) -> tuple[str, list[Claim]]:
    def owned() -> Iterator[tuple[Entry, str, str]]:
        for entry in entries:
            top, slash, rest = entry.path.partition("/")
            if top and slash:
                yield entry, top, rest
            elif (stem := ARCHIVE_NAME.sub("", top)) and stem != top:
                yield entry, stem, top

    names = sorted({name for _, name, _ in owned()})
    slug = folder_name.removesuffix("submissions") if folder_name.endswith("-submissions") else ""
    known = {name for name in names if slug and name.startswith(slug) and name != slug}
    cloned = bool(known) or (folder is not None and any((folder / name / ".git").exists() for name in names))
    # A prefix that is only common may reach into the logins, so it shortens the name and leaves the id alone.
    prefix = slug if known else shared_start(names, "-") if cloned and len(names) > 1 else ""
    claims = []
    for entry, name, path in owned():
        short = name.removeprefix(prefix) or name
        if name in known and short not in names:  # What is left of the name is the student's login.
            claims.append(Claim(entry, path, short, short, other_ids=(name,)))
        else:
            claims.append(Claim(entry, path, name, short))
    return REPOSITORIES if cloned else FOLDERS, claims


def _download_inside(claim: Claim) -> Download | None:
    """A folder that holds nothing but the zip of a whole class."""
    try:
        inner = zip_entries(io.BytesIO(claim.entry.read()), claim.path) if claim.path.endswith(".zip") else []
    except UploadRefused:
        return None
    download = split(inner, claim.id) if _platform(inner) or _wrapper(inner) or _same_file_twice(inner) else None
    return download if download and (download.layout in PLATFORMS or len(download.uploads) > 1) else None


def _instant(time: datetime | None) -> datetime:
    return datetime.min.replace(tzinfo=UTC) if time is None else time.replace(tzinfo=time.tzinfo or UTC)


def _upload(layout: str, claims: list[Claim]) -> Upload:
    claims = sorted(claims, key=lambda claim: (_instant(claim.time), claim.attempt), reverse=True)
    latest, attempts = claims[0], len({claim.attempt for claim in claims})
    entries = [claim.entry.at(claim.path) for claim in claims if claim.attempt == latest.attempt]
    notes = [Note("attempts", f"Graded the latest of {attempts} attempts.")] if attempts > 1 else []
    if layout == "Brightspace":  # A later attempt there may hold only the files that changed.
        for claim in claims:
            if claim.path not in [entry.path for entry in entries]:
                entries.append(replace(claim.entry, path=claim.path, superseded=True))
    unread = next((claim.attempt for claim in claims if claim.time is None), "") if attempts > 1 else ""
    student = Person(latest.id, latest.name or latest.id)
    known_as = tuple(sorted({claim.known_as for claim in claims if claim.attempt == latest.attempt} - {""}))
    return Upload(
        Enrolled(student, latest.other_ids, latest.time, any(claim.late for claim in claims), tuple(notes), known_as),
        sorted(entries, key=lambda entry: entry.path),
        f'The time "{unread}" cannot be read, so it is not known which attempt is the latest.' if unread else "",
    )
