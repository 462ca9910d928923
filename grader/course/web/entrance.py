"""Open a personal link, and sign out again."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.course.web.access import holder_of, refuse_other_sites, sign_in, sign_out
from grader.course.web.rendering import render

blueprint = Blueprint("entrance", __name__)
blueprint.before_request(refuse_other_sites)


@blueprint.get("/enter")
def form() -> str:
    """Its script sends the token, which is in the part of the address that a browser keeps to itself."""
    return render("enter.html", problem="")


@blueprint.post("/enter")
def enter() -> ResponseReturnValue:
    token = request.form.get("link", "").rpartition("#")[2].strip()
    if (holder := holder_of(token)) is None:
        problem = "That link does not work. Check that you have all of it, or ask your instructor for a new one."
        return render("enter.html", problem=problem), 401
    home = url_for("staff.home" if holder.is_staff else "students.home")
    return sign_in(redirect(home, 303), token, holder.is_staff)


@blueprint.post("/leave")
def leave() -> ResponseReturnValue:
    return sign_out(redirect(url_for(".form"), 303))
