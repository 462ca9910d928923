"""The Flask application of a course: its parts, the headers of every reply, and refusals in plain words."""

import logging
import sqlite3

from flask import Flask, Response, jsonify, make_response, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from grader.course.limits import TOO_LARGE
from grader.course.running import RunningCourse
from grader.course.web import api, entrance, launching, marking, staff, students
from grader.course.web.rendering import render
from grader.model.errors import InputError
from grader.model.storage import digest
from grader.report.text import defused

log = logging.getLogger(__name__)
MAX_FORM_KB = 256
"""Of any request but an upload."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline';"
    " connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def make_app(running: RunningCourse) -> Flask:
    app = Flask(__name__)
    app.extensions["course"] = running
    app.config["COURSE_ID"] = digest([running.records.secret("course id")])[:8]
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_KB * 1024
    for part in (entrance, students, api, staff, launching):
        app.register_blueprint(part.blueprint)
    app.register_blueprint(marking.blueprint, url_prefix=marking.PREFIX)
    app.after_request(_protect)
    app.register_error_handler(Exception, _refuse)
    return app


def _protect(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"  # Flask lets a browser keep a file.
    return response


def _refuse(error: Exception) -> Response:
    status, message = _explained(error)
    if request.path.startswith("/api/") and request.args.get("format") != "text":
        response = jsonify(error=message)
    elif "text/html" not in request.headers.get("Accept", ""):
        response = Response(defused(message) + "\n", mimetype="text/plain")  # For curl, or for a page's script to show.
    elif status == 401:
        response = make_response(render("enter.html", problem=""))
    else:
        response = make_response(render("refused.html", message=message))
    response.status_code = status
    for name, value in error.get_headers() if isinstance(error, HTTPException) else ():
        response.headers.setdefault(name, value)
    return response


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestEntityTooLarge) and error.description == RequestEntityTooLarge.description:
        is_an_upload = request.endpoint in ("api.submit", "students.submit")
        return 413, TOO_LARGE if is_an_upload else f"A form can have at most {MAX_FORM_KB} KB. Nothing was saved."
    if isinstance(error, HTTPException):
        return error.code or 500, error.description or error.name
    if isinstance(error, InputError):
        return 409, str(error)
    if isinstance(error, OSError | sqlite3.OperationalError):
        log.error("A request could not be served. Is the disk full? %s", error)
        return 503, "The server cannot use its disk, so nothing was saved. Try again soon, and tell your instructor."
    log.error("A request to %s met a fault.", request.endpoint, exc_info=error)
    return 500, "The server met a fault of its own. Try again, and tell your instructor if it lasts."
