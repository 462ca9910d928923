"""Class-data archives, which let a JVM start sooner. Each is made once, by a rehearsal that runs no student code."""

import os
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from grader.languages.java.tools.wire import JavaSettings
from grader.model.cache import building, cache_folder, in_use, read_cached, write_cached
from grader.model.storage import digest, write_atomically
from grader.sandbox.protocol import messages

ANY_PATH = {"LC_ALL": "C.UTF-8"}
"""For the environment of every JVM. In another locale it may not find a folder with an accent, even its own."""
_SOURCE = """package submission; import java.util.*;
class Box { int[] slots = new int[2]; int at(int i) { for (int s : slots) if (s > i) return s; return slots[i]; } }"""
_TARGETS = {
    "Box.Box": messages.Target("Box", "Box", "method", identity="new"),
    "Box.at": messages.Target("Box", "at", "method", identity=" int"),
    "Box.slots": messages.Target("Box", "slots", "field"),
}
_STEPS = [
    messages.Begin(),
    messages.Construct("Box.Box"),
    messages.Invoke("Box.at", {"ref": 0}, [0]),
    messages.Invoke("Box.at", {"ref": 0}, [9]),
    messages.Read("Box.slots", {"ref": 0}),
    messages.ListFields("Box", {"ref": 0}),
]


def archives(commands: dict[str, list[str]], jar: Path) -> dict[str, Path]:
    """For the compiler and the worker, given how each is started. One that cannot be made is done without."""
    # The JVM ignores an archive once the jar has been written again.
    key = digest([*commands["Compiler"], str(Path(commands["Compiler"][0]).stat().st_mtime), str(jar.stat().st_mtime)])
    if (paths := _stored(key, commands)) is not None:
        return paths
    with building():
        if (paths := _stored(key, commands)) is None:
            paths = {}
            with suppress(OSError, ValueError, KeyError, IndexError, subprocess.SubprocessError):
                paths = _rehearse(commands)
            write_cached(key, " ".join(path.stem for path in paths.values()).encode())
    return paths


def _stored(key: str, kinds: Iterable[str]) -> dict[str, Path] | None:
    """None if they were never made, or are damaged."""
    if (names := read_cached(key)) is None:
        return None
    paths = {
        kind: in_use(cache_folder() / "java" / f"{name}.jsa")
        for kind, name in zip(kinds, names.decode().split(), strict=False)
    }
    are_whole = all(path.is_file() and digest([path.read_bytes()]) == path.stem for path in paths.values())
    return paths if are_whole else None


def _rehearse(commands: dict[str, list[str]]) -> dict[str, Path]:
    compile_it = {"sources": {"Box.java": _SOURCE}, "provided": {}, "record": ["Box"], "ticks": "lines"}
    compiler, said = _archive_of(commands["Compiler"], compile_it, {"parse": _SOURCE})
    compiled = msgspec.json.decode(said[1])
    settings = JavaSettings(
        compiled["code"], {"Box.java": "Box.java"}, {"Box": "submission.Box"}, {}, compiled["statements"]
    )
    steps = [msgspec.Raw(msgspec.json.encode(step)) for step in _STEPS]
    worker, _ = _archive_of(
        commands["Worker"],
        messages.Load(settings, ["Box"], {}, 9, ""),
        messages.Fresh(_TARGETS, True, 0),
        messages.Budget(1000),
        messages.Describe(["Box"]),
        messages.TakeSteps(steps, list(range(len(steps)))),
        messages.End(),
    )
    return {"Compiler": compiler, "Worker": worker}


def _archive_of(command: list[str], *requests: object) -> tuple[Path, list[bytes]]:
    """The archive of the classes that the requests load, and the lines that were said in reply."""
    with tempfile.TemporaryDirectory(prefix="propgrade-") as folder:
        lines = b"".join(msgspec.json.encode(request) + b"\n" for request in requests)
        rehearsal = [command[0], "-XX:ArchiveClassesAtExit=made.jsa", *command[1:]]
        environment = os.environ | ANY_PATH
        said = subprocess.run(
            rehearsal, input=lines, capture_output=True, cwd=folder, env=environment, timeout=120
        ).stdout
        content = Path(folder, "made.jsa").read_bytes()
    path = cache_folder() / "java" / f"{digest([content])}.jsa"
    write_atomically(path, content)
    return path, said.split(b"\n")
