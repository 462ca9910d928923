"""The routes by which a learning platform sends a student here, with LTI 1.3.

Its libraries are imported only when a course has an `[lti]` table, since they are slow to load.
"""

from flask import Blueprint, abort, jsonify, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from grader.course.links import address_of
from grader.course.settings import LtiSettings
from grader.course.web.access import course, is_https, running, sign_in
from grader.course.web.rendering import render

blueprint = Blueprint("launching", __name__, url_prefix="/lti")


def _settings() -> LtiSettings:
    return course().lti or abort(404, "This course is not connected to a learning platform.")


@blueprint.get("/keys")
def keys() -> ResponseReturnValue:
    """A platform wants these before it gives out the ids that `[lti]` needs, so they are served without."""
    from grader.course.lti.registration import public_keys

    return jsonify(public_keys(running().records))


@blueprint.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    from grader.course.lti.launch import begin_login

    settings = _settings()
    if request.headers.get("Sec-Fetch-Dest") == "iframe":
        # Browsers keep cookies from a page inside another site's, and our other pages refuse to be in one.
        response = make_response(render("new_tab.html", fields=request.values))
        response.headers["Content-Security-Policy"] = "default-src 'none'; style-src 'self' 'unsafe-inline'"
        return response
    return begin_login(
        settings, running().records, address_of(course(), running().records) + url_for(".launch"), is_https()
    )


@blueprint.post("/launch")
def launch() -> ResponseReturnValue:
    from grader.course.lti.launch import arrive

    arrival = arrive(course(), _settings(), running().records, is_https())
    if arrival.student is None:
        return render("connected.html", assignment=arrival.assignment)
    page = (
        url_for("students.assignment", assignment=arrival.assignment)
        if arrival.assignment
        else url_for("students.home")
    )
    return sign_in(redirect(page, 303), running().records.token(arrival.student), staff=False)
