"""Commands for marking by hand."""

import getpass
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from grader.cli.classroom import ResultsArgument, show, waiting
from grader.model.errors import InputError

if TYPE_CHECKING:
    from grader.classroom.marks.decisions import Decisions

Marker = Annotated[
    str | None, Option(envvar="PROPGRADE_MARKER", help="The name to record with your marks. The default is your login.")
]
_WHOLE = "The whole submission, in place of an item"
_QUESTION = "A question about an input, in place of a student"


def review(
    out: ResultsArgument,
    marker: Marker = None,
    part: Annotated[str, Option(metavar="K/N", help="Mark only the Kth of N parts of the class.")] = "1/1",
    hide_names: Annotated[bool, Option("--hide-names", help="Hide the students' names, until you show them.")] = False,
    port: Annotated[int, Option(min=0, max=65535, help="The default is any free one.", show_default=False)] = 0,
    browser: Annotated[bool, Option(help="Open the page, when run in a terminal.")] = True,
) -> None:
    """Mark by hand in the browser: settle what needs a person, comment, and send the feedback back."""
    from grader.classroom.review.server import serve
    from grader.classroom.review.state import ReviewState
    from grader.classroom.review.view import MarkerView

    found = re.fullmatch(r"(\d{1,3})/(\d{1,3})", part)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise InputError(f'--part takes which of how many parts, such as 2/3, not "{part}".')
    state = ReviewState(out, waiting)
    view = MarkerView(state, _name(marker), (int(found[1]), int(found[2])))
    if hide_names:
        view.hide_names(True)

    def on_ready(address: str) -> None:
        print(f"Open {address}\nKeep that address to yourself. Each change is saved at once; Ctrl-C stops.", flush=True)
        if browser and sys.stdout.isatty():
            _open(address, out)

    try:
        serve(view, port, on_ready)
    except SystemExit:  # SIGTERM. The files should not be left behind the marks.
        state.publisher.publish()
        raise
    show(state.publisher.publish(), out)


def _open(address: str, out: Path) -> None:
    """Through a private file, since other users of the machine can read the arguments that a browser was given."""
    import threading
    import webbrowser

    page = out.resolve() / ".propgrade" / "open.html"
    page.unlink(missing_ok=True)
    page.touch(0o600)
    page.write_text(f'<meta http-equiv="refresh" content="0; url={address}"><a href="{address}">Start marking</a>')
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()  # It can block.


def override(
    out: ResultsArgument,
    student: Annotated[str | None, Argument(help="The student's id.", show_default=False)] = None,
    item: Annotated[str | None, Argument(help="The item's id.", show_default=False)] = None,
    points: Annotated[float | None, Argument(help="The points to give.", show_default=False)] = None,
    comment: Annotated[
        str | None, Option(help="Shown in the student's report. An earlier one stays without it.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Go back to what the checks gave.")] = False,
    total: Annotated[
        float | None, Option(help="Set the total, which settles every item.", rich_help_panel=_WHOLE)
    ] = None,
    waive: Annotated[
        list[str] | None,
        Option(metavar="late|repair|extra-credit-cap", help="Waive a penalty.", rich_help_panel=_WHOLE),
    ] = None,
    extension: Annotated[
        str | None, Option(metavar="TIME", help="The student's own due time.", rich_help_panel=_WHOLE)
    ] = None,
    seen: Annotated[
        bool, Option("--seen", help="Dismiss what only needs a look, and confirm older marks.", rich_help_panel=_WHOLE)
    ] = False,
    fair: Annotated[
        list[str] | None, Option(metavar="ID", help="Its inputs count. Repeatable.", rich_help_panel=_QUESTION)
    ] = None,
    unfair: Annotated[
        list[str] | None, Option(metavar="ID", help="They count for nobody. Repeatable.", rich_help_panel=_QUESTION)
    ] = None,
    marker: Marker = None,
) -> None:
    """Set a student's points, total, penalties or due time, or say if an input is fair. It survives every regrade."""
    from grader.classroom.graded import graded_class
    from grader.classroom.marks.facts import WHOLE

    is_on_the_whole = total is not None or bool(waive or extension or seen)
    if fair or unfair:
        if student or is_on_the_whole or remove or comment:
            raise InputError("--fair and --unfair answer for the whole class. Give no student, and nothing else.")
        return _answer(out, fair or [], unfair or [], _name(marker))
    if student is None:
        raise InputError("Give a student's id, or answer a question with --fair ID or --unfair ID.")
    if item and is_on_the_whole:
        raise InputError("--total, --waive, --extension and --seen are for the whole submission. Give no item.")
    if item and remove == (points is not None):
        raise InputError("Give either the points or --remove.")
    if not item and remove == (is_on_the_whole or bool(comment)):
        raise InputError(
            "Give an item and its points; or --total, --waive, --extension, --seen or --comment; or --remove."
        )
    with graded_class(out, waiting) as work:
        graded = work.graded_work(student)

        def on_the_whole(decisions: "Decisions") -> None:
            if remove:
                decisions.clear(graded)
            if seen:
                decisions.see(graded, work.publisher.adjuster().adjusted(graded))
            if total is not None:
                decisions.set_points(graded, WHOLE, total)
            for penalty in waive or ():
                decisions.waive(graded, penalty)
            if extension:
                decisions.extend(graded.student.id, extension, work.run.policy)
            if comment:
                decisions.give(graded, decisions.write_remark(WHOLE, comment, 0))

        if item:
            work.decide(_name(marker), lambda decisions: decisions.override(graded, item, points, comment))
        else:
            work.decide(_name(marker), on_the_whole)
        show(work.publish(), out)


def _answer(out: Path, fair: list[str], unfair: list[str], marker: str) -> None:
    from grader.classroom.graded import graded_class

    if both := set(fair) & set(unfair):
        raise InputError(f"{min(both)} is given as both fair and unfair.")
    with graded_class(out, waiting) as work:

        def answer_all(decisions: "Decisions") -> None:
            questions = work.publisher.adjuster().rulings.questions(work.graded.values())
            for question in (*fair, *unfair):
                decisions.answer(questions, question, question in fair)

        work.decide(marker, answer_all)
        show(work.publish(), out)


def merge(
    out: ResultsArgument,
    files: Annotated[list[Path], Argument(help="Other markers' marks.jsonl files.", show_default=False)],
) -> None:
    """Add other markers' marks to yours. Where they disagree, the grade waits for you to choose."""
    from grader.classroom.graded import graded_class, merge_marks
    from grader.report import terminal
    from grader.report.text import counted

    terminal.say(terminal.console(), f"Merged {counted(merge_marks(out, files, waiting), 'new change')}.")
    with graded_class(out, waiting) as work:
        if problem := work.follow_choices():
            terminal.say(terminal.console(), problem)
        show(work.publish(), out)


def _name(marker: str | None) -> str:
    try:
        name = " ".join((marker or getpass.getuser()).split())
    except (KeyError, OSError):  # A container's user may have no name.
        name = ""
    return name.encode(errors="replace").decode()[:100] or "instructor"
