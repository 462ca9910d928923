"""Find out what this machine supports, by starting real workers."""

import os
import platform
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

from grader.cache import cache_folder, wanted_cache_folder
from grader.languages.java.compiler import Compiler, Options
from grader.languages.python.prepare import python_launch
from grader.model.errors import GraderError, MissingTool
from grader.model.spec import Limits
from grader.sandbox.launcher import ALWAYS, Launcher

_PROTECTIONS = {
    "landlock": (
        "Student code reads only its interpreter, and writes only its own folder.",
        "Student code can reach your files. Use Linux 5.13 or later with Landlock among its security modules.",
    ),
    "seccomp": (
        "Student code opens no connection and starts no process.",
        "Student code can use the network. Install libseccomp (Debian and Ubuntu: sudo apt install libseccomp2).",
    ),
}
_PORTABLE = "Only Linux confines student code. That is fine for checking your own; grade a class on Linux or in WSL 2."


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    text: str


def examine(portable: bool) -> Iterator[Finding]:
    with closing(Launcher(portable)) as launcher:
        process, protections = launcher.start(python_launch(Limits(), coverage=False))
        process.stop()
        yield Finding("Python", True, f"{platform.python_version()}, at {sys.executable}")
        yield _java(launcher)
        yield Finding("Limits", True, ", ".join(name for name in protections if name in (*ALWAYS, "file-size")))
        for name, (benefit, advice) in _PROTECTIONS.items():
            mend = _PORTABLE if launcher.portable else advice
            yield Finding(name.title(), name in protections, benefit if name in protections else mend)
    if cache_folder() == wanted_cache_folder().resolve():
        size = sum(os.path.getsize(path) for path in cache_folder().rglob("*") if path.is_file())
        yield Finding("Cache", True, f"{cache_folder()} ({size / 2**20:.0f} MB; it is safe to delete)")
    else:
        advice = "cannot be written, so every run starts cold. Set PROPGRADE_CACHE to a folder that can."
        yield Finding("Cache", False, f"{wanted_cache_folder()} {advice}")


def _java(launcher: Launcher) -> Finding:
    try:
        compiler = Compiler(launcher)
        compiled = compiler.compile({"Trial.java": "class Trial {}"}, Options({}, [], coverage=False))
    except (MissingTool, GraderError) as error:
        return Finding("Java", False, f"{error} Python is graded without it.")
    jdk = compiler.toolchain.jdk
    trouble = "" if compiled.code else ", cannot compile an empty class. Install it again."
    return Finding("Java", not trouble, f"JDK {jdk.version}, at {jdk.home}{trouble}")
