"""Find the jars behind the `checkstyle` command, so that one JVM can be kept warm with them.

Each package manager writes that command in its own way. So it is run once, on no file, with a JVM that is told to
list its settings, and the answer is cached.
"""

import functools
import os
import re
import subprocess
import tempfile
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.languages.java.tools.archives import ANY_PATH
from grader.model.cache import building, read_cached, write_cached
from grader.model.errors import MissingTool
from grader.model.storage import digest
from grader.sandbox.tools import find_tool

ADVICE = (
    "Install Checkstyle (Debian and Ubuntu: sudo apt install checkstyle; macOS: brew install checkstyle; any system:"
    " conda install -c conda-forge checkstyle)."
)


class Installation(Struct, frozen=True):
    version: str
    jars: dict[str, float]
    """The class path, with the time at which each part was changed."""
    java_home: str
    java_version: str
    """These two are of the JVM that the command starts."""


def find_checkstyle() -> Installation:
    """Raises MissingTool if there is none on the PATH, or if it does not start."""
    command = find_tool(["checkstyle"], ADVICE)
    return _installation(command, os.path.getmtime(command), os.environ.get("JAVA_HOME", ""))


@functools.cache
def _installation(command: str, changed: float, java_home: str) -> Installation:
    key = digest(["checkstyle", os.path.realpath(command), str(changed), java_home])
    if known := _remembered(key):
        return known
    with building():
        found = _remembered(key) or _ask(command)
        write_cached(key, msgspec.json.encode(found))
    return found


def _remembered(key: str) -> Installation | None:
    """None once a jar has been upgraded."""
    if stored := read_cached(key):
        known = msgspec.json.decode(stored, type=Installation)
        if os.path.isdir(known.java_home) and known.jars == _with_times(list(known.jars)):
            return known
    return None


def _with_times(paths: list[str]) -> dict[str, float]:
    return {os.path.realpath(path): os.path.getmtime(path) for path in paths if os.path.isfile(path)}


def _ask(command: str) -> Installation:
    environment = os.environ | ANY_PATH | {"JDK_JAVA_OPTIONS": "-XshowSettings:properties -XX:TieredStopAtLevel=1"}
    try:
        with tempfile.TemporaryDirectory(prefix="propgrade-") as empty:
            done = subprocess.run([command, "--version"], capture_output=True, env=environment, cwd=empty, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MissingTool(f"{command} does not start: {error}. {ADVICE}") from None
    said = os.fsdecode(done.stderr).replace("\r", "")
    settings = dict(re.findall(r"(?m)^ {4}([\w.]+) = (.*(?:\n {8}.*)*)", said))
    jars = _with_times([line.strip() for line in settings.get("java.class.path", "").split("\n")])
    version = re.search(r"version: *(\d\S*)", os.fsdecode(done.stdout))
    if not (version and jars):
        last_words = said.strip().rpartition("\n")[2].strip()[:300]
        raise MissingTool(f"{command} does not start: {last_words.rstrip('.') or 'it says nothing'}. {ADVICE}")
    return Installation(version[1], jars, str(Path(settings["java.home"]).resolve()), settings["java.version"])
