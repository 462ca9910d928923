"""How much one person may send. Each limit is a person's own, since a whole class may share one address."""

import math
import threading
import time

from grader.grading.uploads.entries import MEGABYTE

MAX_UPLOAD_MB = 25
MAX_UPLOAD_FILES = 1000
MAX_STORED_MB = 250
"""Of one student's tries at one assignment. Past it, only small uploads are taken, so that code always is."""
SMALL_UPLOAD = MEGABYTE // 4
MAX_APPEALS = 50
"""Of one student, on one assignment."""
TOO_LARGE = (
    f"An upload can have at most {MAX_UPLOAD_MB} MB and {MAX_UPLOAD_FILES:,} files. Nothing was handed in."
    " Send only your own code."
)


class Rate:
    """Lets each person do something so many times at once, and as often again over each period."""

    def __init__(self, times: int, seconds: float) -> None:
        self._times, self._each = times, seconds / times
        self._paid_off: dict[object, float] = {}
        """By person, when all that they have done will be forgotten."""
        self._lock = threading.Lock()

    def wait_for(self, person: object) -> int:
        """0 if they may do it now, which then counts. Otherwise, how many seconds they must wait."""
        with self._lock:
            now = time.monotonic()
            owed = max(self._paid_off.get(person, now) - now, 0) + self._each
            if (excess := owed - self._times * self._each) > 0:
                return math.ceil(excess)
            self._paid_off[person] = now + owed
            return 0
