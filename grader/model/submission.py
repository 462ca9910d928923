"""An upload, decoded and held in memory."""

import re
from pathlib import PurePosixPath

from msgspec import Struct

_COPY_MARK = re.compile(r"(\s*\(\d+\)|[- ]\d+|-[0-9a-f-]{36}|\s*-?\s*copy( \d+)?)+$", re.IGNORECASE)


class SourceFile(Struct, frozen=True):
    path: str
    text: str
    archives: int = 0
    """How many archives inside the upload enclose it."""
    superseded: bool = False
    """It comes from an earlier attempt."""

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def stem(self) -> str:
        """The name without extensions or the mark of a second download: `shapes (1).py.txt` gives `shapes`."""
        return _COPY_MARK.sub("", self.name.split(".")[0])


class Submission(Struct, frozen=True):
    sources: tuple[SourceFile, ...]
    others: tuple[str, ...] = ()
    """Paths of the files that hold no source code."""
    digest: str = ""
