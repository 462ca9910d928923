"""Files that the grader keeps: atomic writes, digests, and a cache that is never trusted blindly."""

import contextlib
import functools
import hashlib
import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from grader.model.errors import InputError

PACKAGE = Path(__file__).resolve().parent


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


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """Make a new folder. An empty one, or a new clone, will do as well."""
    if folder.exists() and (not folder.is_dir() or any(path.name != ".git" for path in folder.iterdir())):
        raise InputError(
            f"{folder} exists and is not an empty folder. Give a new name, so that nothing is overwritten."
        )
    for name, content in files.items():
        write_atomically(folder / name, content)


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


def wanted_cache_folder() -> Path:
    return Path(os.path.abspath(os.environ.get("PROPGRADE_CACHE") or platformdirs.user_cache_dir("propgrade")))


def cache_folder() -> Path:
    """The user's cache, or a private temporary folder when that cannot be written."""
    return _writable_folder(wanted_cache_folder())


@functools.cache
def _writable_folder(folder: Path) -> Path:
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder.resolve()
    global _stand_in  # Holding it keeps the folder until this process ends.
    _stand_in = tempfile.TemporaryDirectory(prefix="propgrade-cache-", ignore_cleanup_errors=True)
    return Path(_stand_in.name).resolve()


_stand_in: "tempfile.TemporaryDirectory[str] | None" = None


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


def read_cached(key: str) -> bytes | None:
    return read_checked(cache_folder() / "entries" / key)


def write_cached(key: str, content: bytes) -> None:
    with contextlib.suppress(OSError):  # A full disk makes grading slower, not wrong.
        write_checked(cache_folder() / "entries" / key, content)
