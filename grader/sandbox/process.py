"""Exchange lines with a worker process, and stop waiting when it passes a limit."""

import os
import queue
import select
import shutil
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO

POLL_SECONDS = 0.1
WALL_FACTOR = 15
HELD_UP_FACTOR = 4
MAX_LINE_BYTES = 256 * 1024 * 1024
# Windows and macOS call a process "running" even while all its threads are blocked.
STATUS_TELLS_WAITING = sys.platform not in ("win32", "darwin")
LONGEST_TURN_SECONDS = 2
"""However busy the machine, a process that wants a core gets one about this often."""
BUSY_PERCENT = 90


class Stopped(Exception):
    """The worker gave no answer. `reason` is the id of a common mistake."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def code_folder_of(folder: Path) -> Path:
    """Where a supervisor that works in `folder` keeps the code of its programs, out of their sight."""
    return folder.with_suffix(".code")


class Process:
    """A worker, seen from outside. Of a supervisor, only the programs that it starts are measured."""

    def __init__(
        self,
        pid: int,
        requests: IO[bytes],
        replies: IO[bytes],
        folder: Path,
        kill: Callable[[], None],
        memory: int,
        supervises: bool,
    ) -> None:
        self.pid = pid
        self.folder = folder
        self._requests, self._replies = requests, replies
        self._kill = kill
        self._memory, self._supervises = memory, supervises
        self._weighed = time.monotonic()
        self._buffer = bytearray()
        self._cpu_seen, self._last_ran = 0.0, time.monotonic()

    def send(self, line: bytes) -> None:
        try:
            self._write(line + b"\n")
        except OSError:
            raise Stopped("process-died") from None

    def receive(self, cpu_seconds: float, slowdown: float = 1) -> bytes:
        """The next line. Processor time is the limit, so that a busy machine changes nothing.

        `slowdown` multiplies that limit, but not the one on merely waiting.
        """
        sampled, waited = time.monotonic(), 0.0
        first_cpu, searched = None, 0
        if self._supervises and sampled - self._weighed >= POLL_SECONDS:
            # Nothing else may bound its memory, so it must not be able to grow between many quick answers.
            self._weighed = sampled
            if self.usage()[1] > self._memory:
                raise Stopped("out-of-memory")
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            # Nearly every answer comes before the first sample, and so costs no measuring.
            if (elapsed := time.monotonic() - sampled) >= POLL_SECONDS:
                sampled += elapsed
                cpu, memory, held_up = self.usage()
                first_cpu = cpu if first_cpu is None else first_cpu
                # A long gap means that the grader itself was suspended, which is not the student's time.
                waited += min(elapsed, 2 * POLL_SECONDS) / (HELD_UP_FACTOR if held_up else 1)
                if memory > self._memory:
                    raise Stopped("out-of-memory")
                if cpu - first_cpu > cpu_seconds * slowdown:
                    raise Stopped("endless-loop")
                if waited > cpu_seconds * WALL_FACTOR:
                    raise Stopped("waits-forever")
            chunk = self._read()
            if chunk == b"" or len(self._buffer) > MAX_LINE_BYTES:
                raise Stopped("process-died")
            self._buffer += chunk or b""
        line = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        return line

    def usage(self) -> tuple[float, int, bool]:
        """Processor seconds and resident bytes, with its children, and whether any needs a core or the disk."""
        import psutil

        cpu, memory, held_up = 0.0, 0, False
        for pid in self.family():
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                held_up |= process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
                if not (self._supervises and pid == self.pid):
                    cpu += sum(process.cpu_times()[:2])
                    memory = max(memory, process.memory_info().rss)
        return cpu, memory, held_up if STATUS_TELLS_WAITING else self._seems_held_up(cpu)

    def family(self) -> list[int]:
        """It leads a group that no confined process can leave. To find children instead would read all of /proc."""
        import psutil

        members = []
        for pid in psutil.pids():
            with suppress(OSError):
                members += [pid] if os.getpgid(pid) == self.pid else []
        return members

    def _seems_held_up(self, cpu: float) -> bool:
        """One that waits for a core still runs now and then, and only a machine with no idle core makes it wait."""
        import psutil

        if cpu != self._cpu_seen:
            self._cpu_seen, self._last_ran = cpu, time.monotonic()
        ran_lately = time.monotonic() - self._last_ran < LONGEST_TURN_SECONDS
        return ran_lately and psutil.cpu_percent() > BUSY_PERCENT

    def empty_folder(self) -> None:
        """Files are state too: none may pass from one check to the next."""
        with suppress(OSError):
            for child in os.scandir(self.folder):
                if child.is_dir(follow_symlinks=False):
                    shutil.rmtree(child.path, ignore_errors=True)
                else:
                    os.unlink(child.path)

    def log(self) -> str:
        """The end of what the process itself, not the student's code, wrote to standard error."""
        with suppress(OSError):
            return self.folder.with_suffix(".log").read_text(errors="replace")[-600:].strip()
        return ""

    def stop(self) -> None:
        self._kill()
        for stream in (self._requests, self._replies):
            with suppress(OSError):
                stream.close()
        shutil.rmtree(self.folder, ignore_errors=True)
        if self._supervises:
            shutil.rmtree(code_folder_of(self.folder), ignore_errors=True)
        with suppress(OSError):
            self.folder.with_suffix(".log").unlink()

    def _write(self, data: bytes) -> None:
        sent = self._requests.write(data) or 0
        while sent < len(data):
            # Many short waits, because a suspended grader would use up a long one at a stroke.
            if not any(_poll_for(self._requests, select.POLLOUT).poll(1000) for _ in range(60)):
                raise Stopped("waits-forever")
            sent += self._requests.write(memoryview(data)[sent:]) or 0

    def _read(self) -> bytes | None:
        """What has arrived: None for nothing yet, and no bytes at the end."""
        return self._replies.read(1 << 16) if self._arrivals.poll(POLL_SECONDS * 1000) else None

    @cached_property
    def _arrivals(self) -> "select.poll":
        return _poll_for(self._replies, select.POLLIN)


def _poll_for(stream: IO[bytes], event: int) -> "select.poll":
    poll = select.poll()
    poll.register(stream, event)
    return poll


class PortableProcess(Process):
    """Windows cannot wait on a pipe with a time limit, so a thread does the reading."""

    def start_reading(self) -> None:
        self._chunks: queue.Queue[bytes] = queue.Queue(maxsize=MAX_LINE_BYTES >> 16)
        threading.Thread(target=self._pump, daemon=True).start()

    def family(self) -> list[int]:
        import psutil

        with suppress(psutil.Error):
            return [self.pid, *(each.pid for each in psutil.Process(self.pid).children(recursive=True))]
        return []

    def _pump(self) -> None:
        with suppress(OSError, ValueError, queue.Full):
            while chunk := self._replies.read(1 << 16):
                self._chunks.put(chunk, timeout=60)
        with suppress(queue.Full):
            self._chunks.put_nowait(b"")

    def _write(self, data: bytes) -> None:
        self._requests.write(data)
        self._requests.flush()

    def _read(self) -> bytes | None:
        try:
            return self._chunks.get(timeout=POLL_SECONDS)
        except queue.Empty:
            return None
