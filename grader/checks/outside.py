"""Notice when an assignment's code takes something from outside its folder: a file, the clock or the environment.

A remembered verdict is keyed by every file of the assignment. Anything else could change without the key, so nothing is
remembered of an assignment that uses it. Python's audit hook reports each file that is opened. Nothing reports a look
at the clock or the environment, so any module that could give one counts. A false alarm costs only time.
"""

import ast
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FrameType
from typing import Any

from grader.model.storage import PACKAGE

_PURE_MODULES = {
    *("__future__", "abc", "array", "base64", "bisect", "calendar", "cmath", "collections", "contextlib", "copy"),
    *("csv", "dataclasses", "decimal", "difflib", "enum", "fractions", "functools", "grader", "heapq", "hypothesis"),
    *("io", "itertools", "json", "math", "numbers", "operator", "pathlib", "re", "statistics", "string", "struct"),
    *("textwrap", "tomllib", "types", "typing", "unicodedata"),
}
_IMPURE_NAMES = {"__import__", "eval", "exec", "cwd", "home", "expanduser", "exists", "is_file", "is_dir", "stat"}
"""Of the builtins and of `pathlib`."""
_READ_FOR_THEMSELVES = ("hypothesis.", "distributed.")
"""Hypothesis reads its caches while a strategy draws. Dask reads /proc whenever garbage happens to be collected."""
_GRADER = f"{PACKAGE}{os.sep}"
_INSTALLED = (_GRADER, *(prefix + os.sep for prefix in {sys.prefix, sys.base_prefix}))
_reads: dict[str, set[str]] = {}
"""For each watched folder, with a separator at its end: the files that its code has read."""
_impure: dict[Path, set[str]] = {}


def watch_reads(folder: Path) -> None:
    if not _reads:
        sys.addaudithook(_on_event)
    _reads.setdefault(f"{folder}{os.sep}", set())


def note_imports(folder: Path, files: Iterable[Path]) -> None:
    """Look through the assignment's code for ways to the clock, the environment or the network."""
    found = _impure[folder] = set()
    for node in (node for file in files for node in ast.walk(ast.parse(file.read_bytes()))):
        if isinstance(node, ast.Import):
            found |= {alias.name.partition(".")[0] for alias in node.names} - _PURE_MODULES
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            found |= {node.module.partition(".")[0]} - _PURE_MODULES
        elif isinstance(node, ast.Name | ast.Attribute):
            found |= {node.id if isinstance(node, ast.Name) else node.attr} & _IMPURE_NAMES


def outside_inputs(folder: Path) -> set[str]:
    """The files, modules and functions through which its code has, or may have, looked outside."""
    return outside_reads(folder) | _impure.get(folder, set())


def outside_reads(folder: Path) -> set[str]:
    inside = f"{folder}{os.sep}"
    return {path for path in _reads.get(inside, ()) if not path.startswith(inside)}


def inside_reads(folder: Path) -> set[str]:
    """The folder's own files that its code has read or imported, which a copy of it therefore needs."""
    return _reads.get(f"{folder}{os.sep}", set()) - outside_reads(folder)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or isinstance(arguments[0], int) or arguments[2] & os.O_WRONLY:
        return
    if folder := _folder_of_the_caller(sys._getframe(1)):
        path = os.path.abspath(os.fsdecode(arguments[0]))
        is_installed = path.startswith(_INSTALLED) or f"-packages{os.sep}" in path
        if (path.startswith(folder) or not is_installed) and os.path.isfile(path):
            _reads[folder].add(path)


def _folder_of_the_caller(frame: FrameType | None) -> str | None:
    """Most libraries in between are passed over. What the grader opens for a check is not the check's reading."""
    while frame:
        file = frame.f_code.co_filename
        # The built-in assignments lie inside the installed package, so the folders are tried first.
        if folder := next((folder for folder in list(_reads) if file.startswith(folder)), None):
            return folder
        if file.startswith(_GRADER) or str(frame.f_globals.get("__name__")).startswith(_READ_FOR_THEMSELVES):
            return None
        frame = frame.f_back
    return None
