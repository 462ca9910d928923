"""List the files of a folder or a zip archive, without reading them yet."""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import IO

from grader.model.errors import UploadRefused

MEGABYTE = 1024 * 1024
MAX_RATIO = 200
MAX_FOLDER_DEPTH = 40
_JUNK_FOLDERS = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}
_JUNK_FILES = {"Thumbs.db", "desktop.ini"}
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


@dataclass(frozen=True)
class Entry:
    path: str
    size: int
    read: Callable[[], bytes]
    packed_size: int | None = None
    """Its size inside an archive, if it is in one."""
    superseded: bool = False
    """It comes from an earlier attempt, so it serves only where the latest has nothing."""

    def at(self, path: str) -> "Entry":
        return replace(self, path=path)

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/") or not self.path

    @property
    def suspiciously_packed(self) -> bool:
        return self.packed_size is not None and self.size > max(MEGABYTE, MAX_RATIO * self.packed_size)


def is_junk(name: str) -> bool:
    """Hidden files, and what systems and tools leave behind."""
    return name.startswith(".") or name in _JUNK_FOLDERS or name in _JUNK_FILES


def printable(name: str) -> str:
    """A file name that can be stored as UTF-8, whatever bytes it was made of."""
    return name.encode(errors="replace").decode()


def file_entry(path: Path, name: str) -> Entry:
    return Entry(printable(name), path.stat().st_size, partial(_read_file, path))


def _read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UploadRefused(f"{printable(path.name)} cannot be read: {error.strerror}.") from None


def _refused(path: str, message: str) -> Entry:
    """An entry that fails when read, so that in a class it stops its own student only."""

    def read() -> bytes:
        raise UploadRefused(message)

    return Entry(printable(path) + "/unreadable.zip", 0, read)


def _folder_mark(path: str) -> Entry:
    """So that a student whose folder is empty is still seen."""
    return Entry(printable(path) + "/", 0, bytes)


def folder_entries(folder: Path, prefix: str = "", skip: Path | None = None) -> Iterator[Entry]:
    """Regular files only. A link is listed as empty, never followed: it could point at anything."""
    if prefix.count("/") > MAX_FOLDER_DEPTH:
        yield _refused(prefix, f"Folders are nested more than {MAX_FOLDER_DEPTH} deep, which is the limit.")
        return
    try:
        children = sorted(os.scandir(folder), key=lambda child: child.name)
    except OSError as error:
        yield _refused(prefix, f"{printable(prefix or folder.name)} cannot be read: {error.strerror}.")
        return
    for child in children:
        path = prefix + child.name
        if is_junk(child.name):
            continue
        if child.is_symlink():
            yield Entry(printable(path) + " (a link, not followed)", 0, bytes)
        elif child.is_dir():
            if Path(child.path) != skip and not os.path.exists(os.path.join(child.path, "pyvenv.cfg")):
                yield _folder_mark(path)
                yield from folder_entries(Path(child.path), path + "/", skip)
        elif child.is_file():
            yield file_entry(Path(child.path), path)


def zip_entries(source: Path | IO[bytes], name: str) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(source)
    except _ZIP_ERRORS as error:
        raise UploadRefused(f"{name} cannot be opened as a zip archive: {error}.") from None
    entries, marks = [], set()
    for info in archive.infolist():
        parts = [part for part in re.split(r"[/\\]", _entry_name(info)) if part not in ("", ".", "..")]
        folders = list(takewhile(lambda part: not is_junk(part), parts))
        if not parts or info.filename.endswith(("/", "\\")) or folders != parts:
            marks.add("/".join(folders))
            continue
        path = "/".join(parts)
        if stat.S_ISLNK(info.external_attr >> 16):
            entries.append(Entry(path + " (a link, not followed)", 0, bytes))
        else:
            entries.append(Entry(path, info.file_size, partial(_read_member, archive, info), info.compress_size))
    return sorted([*entries, *map(_folder_mark, marks - {""})], key=lambda entry: entry.path)


def _entry_name(info: zipfile.ZipInfo) -> str:
    """Many tools write UTF-8 names without saying so, and zipfile then reads them as code page 437."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise UploadRefused(f"{info.filename} is protected by a password.")
    try:
        with archive.open(info) as member:
            return member.read(info.file_size)  # The stated size was checked against the limits; it may be a lie.
    except _ZIP_ERRORS as error:
        raise UploadRefused(f"{info.filename} cannot be unpacked: {error}.") from None
