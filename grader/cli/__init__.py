"""The `grader` command. It holds no grading logic, and each command imports only what it uses."""

import gc
import os
import signal
import sys
from typing import NoReturn

from grader import FOR_INSTRUCTORS
from grader.model.errors import GraderError, InputError


def main() -> None:
    gc.set_threshold(100_000)  # Start-up makes many objects and no garbage.
    if sys.argv[1:2] in (["grade"], ["check"], ["class"]):
        from grader.languages import WARM_MODULES
        from grader.sandbox import launcher

        launcher.start_ahead(WARM_MODULES)
    from grader.cli.app import run

    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # Lets the clean-up run.
    try:
        run(sys.argv[1:])
    except InputError as error:
        _exit(2, str(error))
    except OSError as error:
        _exit(2, f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name in FOR_INSTRUCTORS:
            _exit(2, f"This command needs a library that a handout leaves out. Run: pip install {error.name}")
        if os.environ.get("PROPGRADE_DEBUG"):
            raise
        detail = str(error) if isinstance(error, GraderError) else f"{type(error).__name__}: {error}"
        _exit(3, f"The grader broke. {detail} (Set PROPGRADE_DEBUG=1 for a traceback.)")
    finally:
        gc.freeze()  # Or the exit would first search every object for cycles.


def _exit(status: int, message: str) -> NoReturn:
    from grader.report.text import defused

    print(f"Error: {defused(message)}", file=sys.stderr)
    sys.exit(status)
