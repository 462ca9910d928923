"""The user's cache. Anything in it may be missing or damaged, and is then made again."""

import contextlib
import functools
import os
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from grader.model.storage import digest, read_checked, write_checked

KEPT_DAYS = 30
PATIENCE_SECONDS = 30
# The variable may name a folder that holds other things too.
_OWN_FILE = re.compile(r"[0-9a-f]{20,64}(\.\w{3})?")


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


def read_cached(key: str) -> bytes | None:
    return read_checked(in_use(cache_folder() / "entries" / key))


def write_cached(key: str, content: bytes) -> None:
    with contextlib.suppress(OSError):  # A full disk makes grading slower, not wrong.
        write_checked(cache_folder() / "entries" / key, content)


@contextlib.contextmanager
def building() -> Iterator[None]:
    """For what is slow to make. The processes of a class then wait for the first, and find it in the cache."""
    import filelock

    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError, NotImplementedError):  # Without the lock, the work is only done twice.
            stack.enter_context(filelock.FileLock(cache_folder() / "building.lock", timeout=PATIENCE_SECONDS))
        yield


def in_use(path: Path) -> Path:
    """Keep a file from being swept. Its time of change must stay, because a tool may compare that."""
    with contextlib.suppress(OSError):
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
    return path


def sweep(folder: str = "entries") -> None:
    """Every edit of a check and every upgrade leaves files that nothing will ask for again."""
    today = digest(["swept", folder, time.strftime("%Y-%m-%d")])
    if read_cached(today):  # It takes a look at every file.
        return
    write_cached(today, b"yes")
    oldest = time.time() - KEPT_DAYS * 24 * 3600
    for path in (cache_folder() / folder).glob("*"):
        with contextlib.suppress(OSError):
            if _OWN_FILE.fullmatch(path.name) and max(path.stat().st_atime, path.stat().st_mtime) < oldest:
                path.unlink()
