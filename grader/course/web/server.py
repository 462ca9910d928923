"""Serve a course with Waitress."""

import logging
import os
import socket
import time
from collections.abc import Callable
from contextlib import closing

import filelock
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import RequestEntityTooLarge

from grader.course.limits import TOO_LARGE
from grader.course.lti.passback import Passback
from grader.course.running import RunningCourse
from grader.course.settings import Course
from grader.course.web.access import ARRIVED
from grader.course.web.api import MOST_WAITING
from grader.course.web.app import make_app
from grader.course.web.handing_in import MAX_REQUEST
from grader.grading.preflight import require_confinement
from grader.model.errors import InputError
from grader.sandbox.launcher import UNCONFINED, readable_folder_around

THREADS = MOST_WAITING + 16
MOST_CONNECTIONS = 2000
IDLE_SECONDS = 60


class _TimedParser(HTTPRequestParser):
    """Notes when a request's last byte came, since at a deadline it may then have to wait for a thread."""

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        self.headers[ARRIVED] = str(time.time())  # type: ignore[index]  # It replaces any that the client sent.
        if isinstance(self.error, RequestEntityTooLarge):
            self.error = RequestEntityTooLarge(TOO_LARGE)  # Waitress's own words give only a number of bytes.
        return consumed


class _TimedChannel(HTTPChannel):
    parser_class = _TimedParser


def serve(
    course: Course,
    host: str,
    port: int,
    jobs: int | None,
    scheduler: str | None,
    on_ready: Callable[[RunningCourse, str], None],
) -> None:
    """Until Ctrl-C. With port 0, any free one serves. `on_ready` is told the address."""
    _require_safety(course)
    running = RunningCourse(course, scheduler)
    try:
        only_server = filelock.FileLock(running.records.path.with_name("server-lock")).acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"{course.folder} is being served already. Stop that server first.") from None
    with only_server, _listen(host, port) as listener, closing(running):
        name = socket.getfqdn() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = f"http://{name}:{listener.getsockname()[1]}"
        running.records.keep_setting("address", address)
        server = create_server(
            make_app(running),
            sockets=[listener],
            threads=THREADS,
            connection_limit=_room_for_connections(),
            backlog=MOST_CONNECTIONS,
            channel_timeout=IDLE_SECONDS,
            max_request_body_size=MAX_REQUEST,
            asyncore_use_poll=True,
            ident="propgrade",
        )
        server.channel_class = _TimedChannel  # type: ignore[union-attr]
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A queue is normal at a deadline.
        running.start(jobs)
        Passback(running).start()
        on_ready(running, address)
        server.run()


def _require_safety(course: Course) -> None:
    try:
        require_confinement()
    except InputError as error:
        if str(error) != UNCONFINED:
            raise
        raise InputError(  # The usual message offers an option that a server does not have.
            "This machine cannot confine student code, so it serves no course. Run grader doctor to see why."
        ) from None
    for path in (course.folder, course.roster, *(each.assignment.folder for each in course.offerings.values())):
        if library := readable_folder_around(path):
            raise InputError(f"{path} lies inside {library}, which students' code can read. Move it elsewhere.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
    except OSError as error:
        reason = error.strerror if isinstance(error, socket.gaierror) else os.strerror(error.errno or 0)
        raise InputError(f"Port {port} of {host} cannot be used: {reason}. Give another --port or --host.") from None


def _room_for_connections() -> int:
    """Each may need a file for its upload too, and the records must never lack one."""
    import resource  # Windows lacks it, and must get as far as the message about confinement.

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    spare = 400
    allowed = max(allowed, min(2 * MOST_CONNECTIONS + spare, most))
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
    return max(min((allowed - spare) // 2, MOST_CONNECTIONS), 50)
