"""Commands for a course: serve it, give out its links, back it up, and hand in to it."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from grader.cli import options
from grader.model.errors import InputError

if TYPE_CHECKING:
    from grader.course.client import CourseClient
    from grader.course.running import RunningCourse
    from grader.model.spec import Assignment

CourseArgument = Annotated[Path, Argument(help="The course's folder, with its course.toml.", show_default=False)]
LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 60
"""How long `grader submit` goes on asking a server that does not answer, as in a restart."""


def serve(
    folder: CourseArgument,
    port: options.Port = 8000,
    host: Annotated[str, Option(help="The address to listen on. The default is this machine alone.")] = LOOPBACK,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Serve a course, to which students hand in from a browser. In a folder that has none, make one."""
    from grader.course.links import link_of
    from grader.course.scaffold import make_course
    from grader.course.settings import is_a_course

    if not is_a_course(folder):
        print(*make_course(folder), f"Then start it with: grader serve {folder}", sep="\n")
        return

    def on_ready(running: "RunningCourse") -> None:
        course = running.course
        if sys.stdout.isatty():  # Anywhere else, this would end up in a log.
            print(f"Your link: {link_of(course, running.records, course.instructors[0], staff=True)}")
        else:
            print(f"Your link is printed by: grader links {folder} --staff")
        print(f"The students' links are printed by: grader links {folder}")
        if host not in (LOOPBACK, "localhost", "::1") and not course.url.startswith("https:"):
            print("WARNING: without HTTPS, others on the network can read links and grades. Put a proxy in front.")

    _serve(folder, host, port, jobs, scheduler, on_ready)


def serve_a_demo(folder: Path, assignment: "Assignment", size: int, port: int) -> None:
    from grader.course.demo import invent_course
    from grader.course.links import link_of

    def on_ready(running: "RunningCourse") -> None:
        course, records = running.course, running.records
        print(f"As the instructor: {link_of(course, records, course.instructors[0], staff=True)}")
        for student, enrolled in list(course.students.items())[:2]:
            print(f"As {enrolled.student.name}: {link_of(course, records, student)}")

    invent_course(folder, assignment, size)
    _serve(folder, LOOPBACK, port, None, None, on_ready)


def _serve(
    folder: Path, host: str, port: int, jobs: int | None, scheduler: str | None, tell: Callable[["RunningCourse"], None]
) -> None:
    import importlib.util
    import logging

    from grader import FOR_SERVING
    from grader.course.settings import load_course
    from grader.report.text import counted, defused

    if not all(map(importlib.util.find_spec, FOR_SERVING)):
        raise InputError('A server needs more libraries. In the project\'s folder, run: pip install ".[serve]"')
    from grader.course.web import server

    def on_ready(running: "RunningCourse", address: str) -> None:
        course = running.course
        size = f"{counted(len(course.students), 'student')}, {counted(len(course.offerings), 'assignment')}"
        print(f"Serving {defused(course.title)} ({size}) at {address}")
        tell(running)
        print("Edits take effect by themselves. Ctrl-C stops.", flush=True)

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("grader").setLevel(logging.INFO)
    server.serve(load_course(folder), host, port, jobs, scheduler, on_ready)


def links(
    folder: CourseArgument,
    staff: Annotated[bool, Option("--staff", help="Those of the instructors and markers.")] = False,
    replace: Annotated[
        str | None, Option(metavar="ID", help="Give this person a new link. The old one stops working.")
    ] = None,
) -> None:
    """Print each student's personal link, as CSV for a mail merge."""
    from grader.course.links import links_csv, replace_link
    from grader.course.records import Records
    from grader.course.settings import load_course

    course = load_course(folder)
    records = Records(course.folder)
    if replace is not None:
        replace_link(course, records, replace, staff)
    print(links_csv(course, records, staff, only=replace), end="")


def backup(
    folder: CourseArgument, file: Annotated[Path, Argument(help="A new zip to write.", show_default=False)]
) -> None:
    """Back a course up, even while it is served. To restore it, unzip the file into a new folder, and serve that."""
    from grader.course.backup import back_up
    from grader.course.settings import load_course
    from grader.report.progress import progress

    with progress("Backing up"):
        back_up(load_course(folder), file, lambda: print("Waiting for the results to be written.", file=sys.stderr))
    print(f"Wrote {file}. It holds every link and solution, so keep it private.")


def submit(
    paths: Annotated[
        list[Path] | None, Argument(help="Files, folders or a zip. The default is this folder.", show_default=False)
    ] = None,
    assignment: Annotated[
        str | None, Option("--assignment", "-a", help="Its id. A handout knows it; so does a course with one open.")
    ] = None,
    link: Annotated[
        str | None, Option(envvar="PROPGRADE_LINK", help="Your personal link. Without, it is asked for once.")
    ] = None,
    wait: Annotated[bool, Option(help="Wait for the feedback.")] = True,
    json: options.JsonFile = None,
) -> None:
    """Hand your work in to your course, and see its feedback."""
    import msgspec

    from grader.cli.selfcheck import find_handout
    from grader.course.client import files_to_send
    from grader.model.result import Result
    from grader.report import terminal

    options.check_output(json)
    out, handout = terminal.console(), find_handout(paths[0] if paths else Path())
    files = files_to_send(paths or [handout.root if handout else Path()])
    client, offered = _connect(link)
    chosen = assignment or (handout.assignment.id if handout else _only_open_one(offered))
    state = client.submit(chosen, files)
    terminal.say(out, f"{state['receipt']}\n{state['page']}\n")
    state = _when_graded(client, state) if wait else state
    if state["result"] is None:
        terminal.say(out, state["progress"])
        return
    result = msgspec.convert(state["result"], Result)
    terminal.show_result(out, result)
    if json:
        options.write_output(json, result.to_json())
    if any(item.status == "error" for item in result.items):
        raise Exit(3)


def _connect(link: str | None) -> tuple["CourseClient", Any]:
    """With the course's assignments. A link that was typed in, and works, is remembered."""
    import getpass

    import platformdirs

    from grader.course.client import CourseClient, UnknownLink

    kept = platformdirs.user_config_path("propgrade") / "link"
    if link or kept.is_file():
        try:
            client = CourseClient(link or kept.read_text())
            return client, client.assignments()
        except UnknownLink:
            if link:
                raise
            kept.unlink()
            print("The link that was remembered no longer works.", file=sys.stderr)
    if not sys.stdin.isatty():
        raise InputError("Give your personal link, with --link or in PROPGRADE_LINK.")
    client = CourseClient(getpass.getpass("Paste your personal link (it is not shown): "))
    offered = client.assignments()
    kept.parent.mkdir(parents=True, exist_ok=True)
    kept.touch(0o600)
    kept.write_text(client.link)
    print(f"It is remembered in {kept}. On a shared account, delete that afterwards.", file=sys.stderr)
    return client, offered


def _only_open_one(offered: Any) -> str:
    open_ones: list[str] = [each["id"] for each in offered if each["open"]]
    if len(open_ones) == 1:
        return open_ones[0]
    raise InputError(
        f"Give --assignment. These are open: {', '.join(open_ones)}." if open_ones else "No assignment is open."
    )


def _when_graded(client: "CourseClient", state: Any) -> Any:
    from contextlib import nullcontext

    from grader.course.client import Unreachable
    from grader.report import terminal

    screen, pause, answered = terminal.console(stderr=True).rich, 0.05, time.monotonic()
    with screen.status("") if screen else nullcontext() as spinner:
        while state["status"] in ("waiting", "grading"):
            if spinner:
                spinner.update(state["progress"])
            time.sleep(pause := min(pause * 1.5, 2))
            try:
                state, answered = client.submission(state["id"]), time.monotonic()
            except Unreachable as error:
                if time.monotonic() - answered > PATIENCE_SECONDS:
                    raise InputError(f"{error} Your work is handed in, and its feedback will be on its page.") from None
    return state
