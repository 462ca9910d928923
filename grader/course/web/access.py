"""Who is asking, and whether they may.

A link's token comes as a bearer token, or in a cookie once the link has been opened. A browser sends cookies along with
other sites' requests too, so a change that relies on one must come from our own origin.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NoReturn

from flask import abort, current_app, g, request
from werkzeug.exceptions import TooManyRequests
from werkzeug.wrappers import Response

from grader.course.limits import Rate
from grader.course.running import RunningCourse
from grader.course.settings import Course, Offering
from grader.course.standing import Standing

ARRIVED = "X_PROPGRADE_ARRIVED"
"""The header in which our own server says when a request's last byte came."""
_requests = Rate(3000, 60)


@dataclass(frozen=True)
class Visitor:
    """A student, or a member of staff."""

    id: str
    name: str
    is_staff: bool
    is_instructor: bool


def running() -> RunningCourse:
    found: RunningCourse = current_app.extensions["course"]
    return found


def course() -> Course:
    """The same one throughout a request."""
    if "course" not in g:
        g.course = running().current()
    found: Course = g.course
    return found


def visitor() -> Visitor:
    found: Visitor = g.visitor
    return found


def arrived() -> datetime:
    return datetime.fromtimestamp(float(request.environ[f"HTTP_{ARRIVED}"]), UTC)


def offering_called(assignment: str) -> Offering:
    return course().offerings.get(assignment) or abort(404, "The course has no such assignment.")


def own_standings() -> dict[str, Standing]:
    return running().standings.of(course(), visitor().id)


def holder_of(token: str) -> Visitor | None:
    """None also for someone whom the course no longer lists."""
    person, is_staff = running().records.holder(token) or ("", False)
    if is_staff:
        return Visitor(person, person, True, person in course().instructors) if person in course().staff else None
    enrolled = course().students.get(person)
    return Visitor(person, enrolled.student.name, False, False) if enrolled else None


def is_https() -> bool:
    return course().url.startswith("https:")


def _cookie(staff: bool) -> str:
    """Its name. Courses on one host share their cookies, and an instructor may also be trying a student's link."""
    name = f"propgrade-{current_app.config['COURSE_ID']}-{'staff' if staff else 'student'}"
    return f"__Host-{name}" if is_https() else name  # With the prefix, no sibling of the host can set it.


def signed_in(staff: bool) -> Visitor | None:
    found = holder_of(request.cookies.get(_cookie(staff), ""))
    return found if found and found.is_staff == staff else None


def sign_in(response: Response, token: str, staff: bool) -> Response:
    """Until the browser is closed, since the computer may be a shared one."""
    response.set_cookie(_cookie(staff), token, httponly=True, secure=is_https(), samesite="Lax")
    return response


def sign_out(response: Response) -> Response:
    for staff in (False, True):
        response.delete_cookie(_cookie(staff), httponly=True, secure=is_https(), samesite="Lax")
    return response


def refuse_other_sites() -> None:
    ours = (course().url,) if is_https() else (course().url, f"http://{request.host}", f"https://{request.host}")
    if request.method not in ("GET", "HEAD") and (request.origin or "null") not in ours:
        where = f" Open the course at {course().url}." if course().url else ""
        abort(403, f"This was not sent from the course's own pages, so nothing was done.{where}")


def admit(staff: bool = False) -> None:
    """Refuses the request, unless it is from a student, or from a member of staff."""
    credentials = request.authorization
    has_bearer = credentials is not None and credentials.type == "bearer"
    found = holder_of(credentials.token or "") if credentials and has_bearer else signed_in(staff)
    if found is None:
        abort(401, "That token is not valid. It may have been replaced." if has_bearer else "Open your personal link.")
    if found.is_staff != staff:
        abort(403, "This is for the staff." if staff else "This is for students. To try it, use a student's link.")
    if not has_bearer:
        refuse_other_sites()
    g.visitor = found
    if seconds := _requests.wait_for(found):
        slow_down("You are asking too often.", seconds)


def require_an_instructor() -> None:
    if not visitor().is_instructor:
        abort(403, "Only an instructor can do that.")


def slow_down(why: str, seconds: int) -> NoReturn:
    raise TooManyRequests(f"{why} Try again in {seconds} s.", retry_after=seconds)
