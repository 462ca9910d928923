"""Take the upload in a request, and find a student's own try again."""

from flask import abort, request

from grader.course.feedback import TryView, view_of
from grader.course.limits import MAX_STORED_MB, MAX_UPLOAD_FILES, MAX_UPLOAD_MB, SMALL_UPLOAD, TOO_LARGE, Rate
from grader.course.records import Try
from grader.course.settings import Offering
from grader.course.standing import now
from grader.course.uploads import name_for_pasted_code, packed
from grader.course.web.access import arrived, offering_called, own_standings, running, slow_down, visitor
from grader.grading.uploads.entries import MEGABYTE

MAX_REQUEST = (MAX_UPLOAD_MB + 1) * MEGABYTE
"""With room for the names of the files."""
_uploads = Rate(60, 600)


def hand_in(assignment: str) -> Try:
    """The try is on the disk when this returns."""
    offering = offering_called(assignment)
    standing = own_standings()[offering.id]
    if reason := standing.why_closed(arrived()):
        abort(403, f"{reason} Nothing was handed in.")
    if seconds := _uploads.wait_for(visitor()):
        slow_down("You are handing in too often, so this was not taken.", seconds)
    content = packed(_files(offering))
    if len(content) > SMALL_UPLOAD and sum(each.size for each in standing.tries) > MAX_STORED_MB * MEGABYTE:
        abort(413, f"Your tries fill {MAX_STORED_MB} MB, so this was not taken. Send only your own code.")
    return running().take(offering, visitor().id, arrived(), content)


def _files(offering: Offering) -> list[tuple[str, bytes]]:
    request.max_content_length = request.max_form_memory_size = MAX_REQUEST
    request.max_form_parts = MAX_UPLOAD_FILES + 5
    files = [(file.filename, file.read()) for file in request.files.getlist("files") if file.filename]
    if (code := request.form.get("code", "")).strip():
        files.append((name_for_pasted_code(offering.assignment), code.replace("\r\n", "\n").encode()))
    if not files:
        abort(400, 'Nothing was handed in. Choose some files or paste your code; with curl, give -F "files=@NAME".')
    if len(files) > MAX_UPLOAD_FILES or sum(len(data) for _, data in files) > MAX_UPLOAD_MB * MEGABYTE:
        abort(413, TOO_LARGE)
    return files


def own_try(try_id: str) -> TryView:
    """Another student's is refused just as one that does not exist."""
    for standing in own_standings().values():
        for each in standing.tries:
            if each.id == try_id:
                return view_of(running(), standing, each, now())
    abort(404, "You have no such try.")
