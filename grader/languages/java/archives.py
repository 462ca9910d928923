"""Class-data archives, which let a JVM start sooner. Each is made once, by a rehearsal that runs no student code."""

import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import msgspec

from grader.cache import cache_folder, in_use, read_cached, write_cached
from grader.storage import digest, write_atomically

_SOURCE = """package submission; import java.util.*;
class Box { int[] slots = new int[2]; int at(int i) { for (int s : slots) if (s > i) return s; return slots[i]; } }"""
_BINDINGS = {
    "Box.Box": {"how": "method", "name": "Box", "identity": "new", "void": False},
    "Box.at": {"how": "method", "name": "at", "identity": " int", "void": False},
    "Box.slots": {"how": "field", "name": "slots"},
}
_STEPS = [
    ["begin"],
    ["new", "Box", [], "Box.Box"],
    *(["call", 0, "Box.at", [i], False] for i in (0, 9)),
    ["get", 0, "Box.slots"],
]
_STEPS += [["fields", 0, "Box"]]


def archives(commands: dict[str, list[str]], jar: Path) -> dict[str, Path]:
    """For the compiler and the worker, given how each is started. One that cannot be made is done without."""
    # The JVM ignores an archive once the jar has been written again.
    key = digest([*commands["Compiler"], str(Path(commands["Compiler"][0]).stat().st_mtime), str(jar.stat().st_mtime)])
    names = dict(zip(commands, (read_cached(key) or b"").decode().split(), strict=False))
    paths = {kind: in_use(cache_folder() / "java" / f"{name}.jsa") for kind, name in names.items()}
    if read_cached(key) is not None and all(
        path.is_file() and digest([path.read_bytes()]) == path.stem for path in paths.values()
    ):
        return paths
    paths = {}
    with suppress(OSError, ValueError, KeyError, IndexError, subprocess.SubprocessError):
        paths = _rehearse(commands)
    write_cached(key, " ".join(path.stem for path in paths.values()).encode())
    return paths


def _rehearse(commands: dict[str, list[str]]) -> dict[str, Path]:
    paths = {}

    def run(kind: str, *requests: object) -> list[bytes]:
        with tempfile.TemporaryDirectory(prefix="propgrade-") as folder:
            java, *arguments = commands[kind]
            lines = b"".join(msgspec.json.encode(request) + b"\n" for request in requests)
            command = [java, "-XX:ArchiveClassesAtExit=made.jsa", *arguments]
            said = subprocess.run(command, input=lines, capture_output=True, cwd=folder, timeout=120).stdout
            content = Path(folder, "made.jsa").read_bytes()
        paths[kind] = cache_folder() / "java" / f"{digest([content])}.jsa"
        write_atomically(paths[kind], content)
        return said.split(b"\n")

    request = {"sources": {"Box.java": _SOURCE}, "provided": {}, "record": ["Box"], "coverage": True}
    compiled = msgspec.json.decode(run("Compiler", request)[1])
    load = {
        "files": {},
        "classes": {"Box": "submission.Box"},
        "written": ["Box"],
        "value_classes": {},
        "output_limit": 9,
    }
    run(
        "Worker",
        load | compiled | {"threads": False, "touches_jvm": False},
        {"op": "fresh", "bindings": _BINDINGS},
        {"op": "describe"},
        {"op": "run", "steps": _STEPS, "order": list(range(len(_STEPS))), "brief": False},
        {"op": "end"},
    )
    return paths
