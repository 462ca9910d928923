"""A student's pages."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from msgspec.structs import replace

from grader.classroom.marks.facts import MAX_TEXT, WHOLE, StudentAppeal
from grader.classroom.review.attachments import download
from grader.course import limits
from grader.course.feedback import released_grade, view_of
from grader.course.links import address_of
from grader.course.standing import Standing, late_days_left, now
from grader.course.web.access import admit, course, offering_called, own_standings, running, signed_in, visitor
from grader.course.web.handing_in import hand_in, own_try
from grader.course.web.rendering import render
from grader.languages import language_title

blueprint = Blueprint("students", __name__)
TRIES_SHOWN = 20


@blueprint.before_request
def _admit() -> ResponseReturnValue | None:
    if request.endpoint == "students.home" and not signed_in(staff=False) and signed_in(staff=True):
        return redirect(url_for("staff.home"))
    admit()
    return None


@blueprint.get("/")
def home() -> str:
    standings, at = own_standings().values(), now()
    rows = [(standing, released_grade(running(), standing, at)) for standing in standings]
    return render("course.html", rows=rows, at=at, days_left=late_days_left(course(), standings))


def _opened(assignment: str, standings: dict[str, Standing]) -> Standing:
    standing = standings[offering_called(assignment).id]
    if not standing.has_opened(now()):
        abort(403, standing.why_closed(now()))
    return standing


@blueprint.get("/assignments/<assignment>")
def assignment(assignment: str) -> str:
    standings, at = own_standings(), now()
    standing = _opened(assignment, standings)
    grade = released_grade(running(), standing, at)
    shown = standing.tries if "all" in request.args else standing.tries[-TRIES_SHOWN:]
    return render(
        "assignment.html",
        standing=standing,
        at=at,
        views=[view_of(running(), standing, each, at) for each in reversed(shown)],
        grade=grade,
        counted_try=next((each for each in standing.tries if each.is_counted), None) if grade else None,
        materials=running().chores.materials(standing.offering),
        days_left=late_days_left(course(), standings.values()),
        address=address_of(course(), running().records),
        language_title=language_title,
        limits=limits,
    )


@blueprint.get("/assignments/<assignment>/starter/<language>")
def starter(assignment: str, language: str) -> ResponseReturnValue:
    materials = running().chores.materials(_opened(assignment, own_standings()).offering)
    if materials is None or language not in materials.starters:
        abort(404, "There are no such starter files.")
    return download(materials.starters[language], f"{assignment}-{language}.zip")


@blueprint.post("/assignments/<assignment>")
def submit(assignment: str) -> ResponseReturnValue:
    """For a browser without scripts."""
    return redirect(url_for(".one_try", try_id=hand_in(assignment).id), 303)


def _appeals(standing: Standing) -> list[StudentAppeal]:
    return running().standings.marks(standing.offering).all(StudentAppeal, visitor().id)


@blueprint.get("/tries/<try_id>")
def one_try(try_id: str) -> str:
    view = own_try(try_id)
    if view.result is None:
        return render("waiting.html", view=view)
    appeals = _appeals(view.standing) if view.is_final else []
    # The page gives the time in the student's own zone, and the questions as they are this moment.
    result = replace(view.result, submitted=None)
    return render("try.html", view=view, result=result, staff=False, appeals=appeals, most_letters=MAX_TEXT)


@blueprint.get("/tries/<try_id>/upload")
def upload(try_id: str) -> ResponseReturnValue:
    view = own_try(try_id)
    return download(running().records.upload(try_id), f"{view.own.assignment}-try-{view.number}.zip")


@blueprint.post("/tries/<try_id>/appeals")
def appeal(try_id: str) -> ResponseReturnValue:
    view, item, text = own_try(try_id), request.form.get("item", WHOLE), request.form.get("text", "")
    if not (view.is_final and view.result):
        abort(403, "You can ask about the try that counts, once its grade is released.")
    if item not in (WHOLE, *(each.id for each in view.result.items)):
        abort(400, "The assignment has no such item.")
    if len(_appeals(view.standing)) >= limits.MAX_APPEALS:
        abort(429, f"You have asked {limits.MAX_APPEALS} questions here, which is the limit. Talk to your instructor.")
    # The history of marks names no student, since a marker may be hiding names.
    running().decide(
        view.standing.offering, "The student", lambda decisions: decisions.appeal(visitor().id, item, text)
    )
    return redirect(url_for(".one_try", try_id=try_id, _anchor="questions"), 303)
