"""What the benchmarks share: scratch folders, an empty cache, and the time of a command."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from support import write

SCRATCH = tempfile.TemporaryDirectory(prefix="propgrade-benchmark-")


def folder(files):
    return write(Path(tempfile.mkdtemp(dir=SCRATCH.name)), files)


def seconds(*command, cwd=None, status=0):
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return time.perf_counter() - start


def empty_the_cache():
    os.environ["PROPGRADE_CACHE"] = str(folder({}))
