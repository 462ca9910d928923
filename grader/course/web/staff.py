"""The staff's pages: the assignments and their release, the students, and the table of grades."""

from itertools import takewhile

from flask import Blueprint, abort, redirect, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue

from grader.classroom.review.attachments import download
from grader.course.grades import grades_csv, report_name, sum_of
from grader.course.links import address_of, link_of, links_csv, replace_link
from grader.course.settings import Offering
from grader.course.standing import Standing, as_text, late_days_left, now
from grader.course.web.access import admit, course, offering_called, require_an_instructor, running, visitor
from grader.course.web.marking import own_part
from grader.course.web.rendering import render
from grader.model.storage import stamp
from grader.report import html

blueprint = Blueprint("staff", __name__, url_prefix="/staff")
blueprint.before_request(lambda: admit(staff=True))


def _everyone() -> dict[str, dict[str, Standing]]:
    """By student and assignment."""
    return {student: running().standings.of(course(), student) for student in course().students}


def _refresh_the_results() -> None:
    for offering in course().offerings.values():
        running().chores.catch_up(offering)


@blueprint.get("/")
def home() -> str:
    _refresh_the_results()
    everyone, releases = _everyone().values(), running().records.releases()
    cards = [
        _card(offering, [own[offering.id] for own in everyone]) | {"released": releases.get(offering.id)}
        for offering in course().offerings.values()
    ]
    address = address_of(course(), running().records)
    return render("staff.html", cards=cards, problems=running().problems(), address=address, at=now(), part=own_part())


def _card(offering: Offering, standings: list[Standing]) -> dict[str, object]:
    records, at = running().records, now()
    handed_in = [standing for standing in standings if standing.tries]
    settled = [each for each in handed_in if all(own.is_published for own in each.tries)]
    moves, on_the_platform = records.moves(offering.id), records.platform_users() if course().lti else {}
    return {
        "offering": offering,
        "handed_in": len(handed_in),
        "tries": sum(len(standing.tries) for standing in handed_in),
        "being_graded": len(handed_in) - len(settled),
        "regrading": running().workers.turns.regrades_left(offering.id),
        "need_a_person": sum(bool(grade and grade.waits_for) for grade in map(running().grades.of, settled)),
        "appeals": sum(each.open_appeals for each in standings),
        "extended": sum(bool(standing.extension and standing.extension > at) for standing in standings),
        "moves": list(takewhile(lambda move: move.at == moves[0].at, moves)),
        "sent": len(records.sent_grades(offering.id)),
        "never_launched": sum(standing.enrolled.student.id not in on_the_platform for standing in handed_in),
    }


@blueprint.post("/assignments/<assignment>/release")
def release(assignment: str) -> ResponseReturnValue:
    require_an_instructor()
    offering = offering_called(assignment)
    running().records.release(offering.id, None if request.form.get("take_back") else now())
    running().chores.catch_up(offering)
    return redirect(url_for(".home", _anchor=f"assignment-{offering.id}"), 303)


@blueprint.get("/assignments/<assignment>/")
def dashboard(assignment: str) -> str:
    offering = offering_called(assignment)
    running().chores.catch_up(offering)
    written = stamp(offering.results / "index.html")
    return render("live.html", offering=offering, version=written and "-".join(map(str, written)))


@blueprint.get("/assignments/<assignment>/results/<path:name>")
def results(assignment: str, name: str) -> ResponseReturnValue:
    """The dashboard, and what it links to."""
    folder = offering_called(assignment).results
    if name in ("grades.csv", "class.json"):
        return send_from_directory(folder, name, as_attachment=True)
    if name != "index.html" and not (name.startswith("reports/") and name.endswith(".html")):
        abort(404)
    response = send_from_directory(folder, name)
    response.headers["Content-Security-Policy"] = "frame-ancestors 'self'"  # Each page states the rest itself.
    return response


@blueprint.get("/grades")
def grades() -> ResponseReturnValue:
    _refresh_the_results()
    everyone = _everyone()
    table = {
        student: {assignment: running().grades.of(standing) for assignment, standing in own.items()}
        for student, own in everyone.items()
    }
    days_left = {student: late_days_left(course(), own.values()) for student, own in everyone.items()}
    if request.args.get("format") == "csv":
        return download(grades_csv(course(), table, days_left).encode(), "grades.csv")
    return render("grades.html", table=table, days_left=days_left, sum_of=sum_of)


@blueprint.get("/links.csv")
def links() -> ResponseReturnValue:
    require_an_instructor()
    return download(("\ufeff" + links_csv(course(), running().records)).encode(), "links.csv")


def _student() -> str:
    """An id can hold any character, so it is no part of a path."""
    student = request.args.get("id", "")
    return student if student in course().students else abort(404, "The roster has no such student.")


def _back_to_the_student(anchor: str) -> ResponseReturnValue:
    return redirect(url_for(".student", id=_student(), _anchor=anchor), 303)


@blueprint.get("/student")
def student() -> str:
    standings = running().standings.of(course(), _student()).values()
    return render(
        "one_student.html",
        student=course().students[_student()].student,
        rows=[(standing, running().grades.of(standing)) for standing in standings],
        days_left=late_days_left(course(), standings),
        link=link_of(course(), running().records, _student()) if visitor().is_instructor else None,
        report_name=report_name,
        as_text=as_text,
    )


@blueprint.post("/student/link")
def new_link() -> ResponseReturnValue:
    require_an_instructor()
    replace_link(course(), running().records, _student())
    return _back_to_the_student("link")


@blueprint.post("/student/extension/<assignment>")
def extend(assignment: str) -> ResponseReturnValue:
    offering, student, due = offering_called(assignment), _student(), request.form.get("due", "")
    running().decide(offering, visitor().name, lambda decisions: decisions.extend(student, due, offering.policy))
    return _back_to_the_student(f"assignment-{offering.id}")


@blueprint.post("/student/choice/<assignment>")
def choose(assignment: str) -> ResponseReturnValue:
    require_an_instructor()
    offering = offering_called(assignment)
    running().records.choose(offering.id, _student(), request.form.get("try", ""))
    running().line_up(_student())
    running().chores.catch_up(offering)
    return _back_to_the_student(f"assignment-{offering.id}")


@blueprint.get("/tries/<try_id>")
def one_try(try_id: str) -> str:
    """What the checks found, hidden ones too."""
    return html.staff_page(running().records.result(try_id) or abort(404, "That try has not been graded yet."))


@blueprint.get("/tries/<try_id>/upload")
def upload(try_id: str) -> ResponseReturnValue:
    found = running().records.find_try(try_id) or abort(404, "There is no such try.")
    return download(running().records.upload(found.id), f"{found.assignment}-{found.id}.zip")
