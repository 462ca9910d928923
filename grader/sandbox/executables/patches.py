"""`Fresh.patch` for executables: other builds of some programs, which stand in for the loaded ones in one state.

A build's files are large, and one build serves many runs and many edits. So they have an entry of their own, which the
judge leaves empty when it is the same as in the last patch.
"""

from collections.abc import Mapping
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from grader.sandbox.executables.settings import Executable

_FILES = "/files"


def as_patch(executables: Mapping[str, Executable]) -> dict[str, str]:
    patch = {}
    for name, executable in executables.items():
        patch[name] = msgspec.json.encode(replace(executable, files={})).decode()
        patch[name + _FILES] = _encoded(tuple(executable.files.items()))
    return patch


@lru_cache(maxsize=4)
def _encoded(files: tuple[tuple[str, bytes], ...]) -> str:
    return msgspec.json.encode(dict(files)).decode()


class PatchReader:
    """The supervisor's end."""

    def __init__(self) -> None:
        self._executables: dict[str, Executable] = {}
        self._files: dict[str, dict[str, bytes]] = {}

    def executables_in(self, patch: Mapping[str, str]) -> dict[str, Executable]:
        names = [name for name in patch if not name.endswith(_FILES)]
        for name in names:
            if patch[name]:
                self._executables[name] = msgspec.json.decode(patch[name], type=Executable)
            if patch[name + _FILES]:
                self._files[name] = msgspec.json.decode(patch[name + _FILES], type=dict[str, bytes])
        return {name: replace(self._executables[name], files=self._files[name]) for name in names}
