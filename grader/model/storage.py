"""Files: digests, limited reads, atomic writes and checksums."""

import contextlib
import functools
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from grader.model.errors import InputError

PACKAGE = Path(__file__).resolve().parent.parent
PARTIAL_FILES = f".{'[0-9a-f]' * 12}.partial"
"""A glob for what `write_atomically` leaves behind when its process is killed."""


def digest(parts: Iterable[str | bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        total.update(b"%d:" % len(data))
        total.update(data)
    return total.hexdigest()


def engine_files() -> dict[str, bytes]:
    """The grader's own code, without the built-in assignments."""
    files = {}
    for folder, children, names in os.walk(PACKAGE):
        children[:] = sorted(set(children) - {"data", "__pycache__"})
        inside = folder[len(str(PACKAGE)) + 1 :].replace(os.sep, "/")
        for name in sorted(names):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                files[f"{inside}/{name}".lstrip("/")] = file.read()
    return files


@functools.cache
def engine_digest() -> str:
    """Changes whenever the grader's own code does, which a version number would not show."""
    return digest(engine_files().values())


def refuse_a_used_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(path.name != ".git" for path in folder.iterdir())):
        raise InputError(
            f"{folder} exists and is not an empty folder. Give a new name, so that nothing is overwritten."
        )


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Make a new folder. An empty one, or a new clone, will do as well."""
    refuse_a_used_folder(folder)
    for name, content in files.items():
        write_atomically(folder / name, content)
        if content.startswith(b"#!"):  # Such as a build tool's wrapper.
            mode = (folder / name).stat().st_mode
            (folder / name).chmod(mode | (mode & 0o444) >> 2)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Readers see the old file or the new one, whatever happens to this process or the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        partial.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        os.replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def read_checked(path: Path) -> bytes | None:
    """What `write_checked` wrote there, unless it is absent or fails its checksum."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:64], stored[64:]
    return content if checksum == digest([path.name, content]).encode() else None


def write_checked(path: Path, content: bytes) -> None:
    write_atomically(path, digest([path.name, content]).encode() + content)


def read_limited(path: Path, megabytes: int, kind: str) -> bytes:
    """The file's content. A larger file is refused without being read whole; `kind` says what it was meant to be."""
    limit = megabytes << 20
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > limit:
        raise InputError(f"{path} is larger than {megabytes} MB, the limit for {kind}. Is it the right file?")
    return content


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
