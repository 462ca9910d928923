"""Turn whatever student code raises into plain data."""

import threading
import traceback
from collections.abc import Container
from time import sleep
from typing import Any

MAX_FRAMES = 8
LONGEST_PAUSE_SECONDS = 30


class Accident(BaseException):
    """Raised into student code. Not an Exception, so that an ordinary handler does not swallow it."""

    def __init__(self, kind: str, detail: str = "") -> None:
        super().__init__(detail)
        self.kind = kind


_ACCIDENTS = ((SystemExit, "exit"), (RecursionError, "endless-recursion"), (MemoryError, "out-of-memory"))


def skip_pause(seconds: float) -> None:
    """In place of `time.sleep`: a dramatic pause should not slow the grading, but one without end is a fault."""
    if threading.current_thread() is not threading.main_thread():
        sleep(seconds)
    elif seconds >= LONGEST_PAUSE_SECONDS:
        raise Accident("waits-forever")


def clean(text: str, limit: int) -> str:
    """An exact str of bounded length, without the lone surrogates that JSON readers refuse."""
    text = str.__str__(text)
    if len(text) > limit:
        text = text[:limit] + "... (cut)"
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def describe_error(error: BaseException, files: Container[str], brief: bool) -> dict[str, Any]:
    """A brief reply leaves out what differs between two right solutions: the message and the place."""
    kind = error.kind if isinstance(error, Accident) else next((k for t, k in _ACCIDENTS if isinstance(error, t)), "")
    reply: dict[str, Any] = {"accident": kind} if kind else {"raised": [t.__name__ for t in type(error).__mro__[:-1]]}
    if brief:
        return reply
    frames = [
        [frame.f_code.co_filename, line or 0, frame.f_code.co_name]
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename in files
    ]
    traceback.clear_frames(error.__traceback__)  # Frees what filled the memory.
    try:
        message = clean(str(error), 300)
    except BaseException:
        message = ""
    # How deep a recursion got depends on the worker's own stack, so only its start is the same every time.
    shown = frames[:2] if kind == "endless-recursion" else frames[-MAX_FRAMES:]
    return reply | {"message": message, "trace": shown[::-1]}
