"""The API, for `grader submit`, curl and editors. docs/reference/course.md describes it."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from flask import Blueprint, Response, request, stream_with_context, url_for

from grader.course.feedback import TryView
from grader.course.links import address_of
from grader.course.standing import late_days_left, now
from grader.course.web.access import admit, course, own_standings, running, visitor
from grader.course.web.handing_in import hand_in, own_try
from grader.report import terminal

blueprint = Blueprint("api", __name__, url_prefix="/api")
blueprint.before_request(admit)
WAIT_SECONDS = 50
"""Proxies usually give up on a reply after a minute."""
MOST_WAITING = 16
"""Each holds one of the server's threads, and the others must stay free for uploads."""
_waiting: set[str] = set()
_waiting_lock = threading.Lock()


def _json(document: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(document) + b"\n", status, mimetype="application/json")


@blueprint.get("/assignments")
def assignments() -> Response:
    standings, at = own_standings(), now()
    listed = [
        {
            "id": standing.offering.id,
            "title": standing.offering.assignment.title,
            "open": not standing.why_closed(at),
            "due": standing.due,
            "closes": standing.closes,
            "submissions": [each.id for each in standing.tries],
        }
        for standing in standings.values()
    ]
    return _json({"assignments": listed, "late_days_left": late_days_left(course(), standings.values())})


@blueprint.post("/assignments/<assignment>/submissions")
def submit(assignment: str) -> Response:
    return _answer(own_try(hand_in(assignment).id), 201)


@blueprint.get("/submissions/<try_id>")
def submission(try_id: str) -> Response:
    return _answer(own_try(try_id), 200)


def _answer(view: TryView, status: int) -> Response:
    if request.args.get("format") == "text":
        return Response(stream_with_context(_as_text(view)), status, {"X-Accel-Buffering": "no"}, "text/plain")
    document = {
        "id": view.own.id,
        "assignment": view.own.assignment,
        "number": view.number,
        "arrived": view.own.arrived,
        "status": view.status,
        "counts": view.counts,
        "days_late": view.standing.days_late(view.own.arrived),
        "feedback_at": view.feedback_at,
        "released": view.is_final,
        "receipt": _receipt(view),
        "progress": _progress(view),
        "page": _page(view),
        "result": view.result,
    }
    return _json(document, status)


def _receipt(view: TryView) -> str:
    sentences = [f"Try {view.number} of {view.standing.offering.assignment.title} is handed in.", view.counting]
    sentences += [f"It is {view.lateness}."] if view.lateness else []
    if course().late_days:
        sentences.append(f"Late days left: {late_days_left(course(), own_standings().values())}.")
    return " ".join(sentences)


def _progress(view: TryView) -> str:
    if view.status == "deferred" and view.feedback_at:
        return f"{view.progress} That is in {(view.feedback_at - now()).total_seconds() // 60 + 1:.0f} min."
    return view.progress


def _page(view: TryView) -> str:
    return address_of(course(), running().records) + url_for("students.one_try", try_id=view.own.id)


def _as_text(view: TryView) -> Iterator[str]:
    """The receipt at once, and the report when it is ready."""
    yield _receipt(view) + "\n\n"
    with _place_to_wait() as has_a_place:
        if has_a_place and view.status in ("waiting", "grading"):
            running().workers.wait_for(view.own, WAIT_SECONDS)
            view = own_try(view.own.id)
    if view.result is None:
        yield f"{_progress(view)} See {_page(view)}\n"
        return
    text = io.StringIO()
    terminal.show_result(terminal.Screen(text), view.result)
    yield text.getvalue()


@contextmanager
def _place_to_wait() -> Iterator[bool]:
    """A student has at most one."""
    student = visitor().id
    with _waiting_lock:
        if is_free := student not in _waiting and len(_waiting) < MOST_WAITING:
            _waiting.add(student)
    try:
        yield is_free
    finally:
        if is_free:
            _waiting.discard(student)
