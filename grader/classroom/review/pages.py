"""The screens. They share the reports' Jinja environment, which escapes every value."""

from pathlib import Path
from typing import Any

from flask import Blueprint, Response, request, url_for

from grader.classroom.groups import groups_of
from grader.classroom.marks.choices import awaits_a_regrade
from grader.classroom.marks.conflicts import conflicts_of, rubric_conflicts
from grader.classroom.marks.facts import WHOLE, Choice, Extension, Mark, key_of
from grader.classroom.marks.undo import undo_steps
from grader.classroom.marks.wording import differences, in_words, subject_of
from grader.classroom.review import sheet
from grader.classroom.review.attachments import download
from grader.classroom.review.offers import KEYS, offers
from grader.classroom.review.state import StudentWork
from grader.classroom.review.view import current_view
from grader.classroom.uploads import original_entries
from grader.grading.uploads.entries import Entry
from grader.grading.uploads.upload import read_entries
from grader.model.classroom import Row
from grader.model.errors import InputError
from grader.report import html
from grader.report.summary import ATTENTION, ONLY_TO_SEE, open_appeals

blueprint = Blueprint("pages", __name__, static_folder="static", static_url_path="/static")
MOST_CHANGES = 200
_TEMPLATES = Path(__file__).with_name("templates")


def _address(endpoint: str, **values: Any) -> str:
    """Of a screen or an action, wherever the page is mounted."""
    return url_for(f"marking.{endpoint}", **values)


def _render(template: str, **values: Any) -> str:
    view = current_view()
    own = view.own_work()
    student_url = _address("pages.student", handle="-").removesuffix("-")  # `url_for` is too slow for 2,000 links.

    def link(work: StudentWork, item: str | None = None, walk: str = "class") -> str:
        return f"{student_url}{work.handle}?walk={walk}" + ("" if item is None else f"&item={item}")

    shared = {
        "view": view,
        "state": view.state,
        "own": own,
        "waiting": [work for work in own if work.waits_for],
        "needed": sum(work.needed_a_person for work in own),
        "screen": template.removesuffix(".html"),
        "list_keys": KEYS,
    }
    helpers: dict[str, Any] = {"name": view.name, "hide": view.hide, "link": link, "url_for": _address}
    helpers |= {"in_words": in_words, "subject_of": subject_of}
    return html.environment_with(_TEMPLATES).get_template(template).render(shared | helpers | values)


@blueprint.get("/")
def queue() -> str:
    view = current_view()
    own = view.own_work()
    reasons = {reason: [work for work in own if reason in work.waits_for] for reason in ATTENTION}
    undecided = [
        (item, [work for work in own if work.result.items[index].undecided and work.result.undecided])
        for index, item in enumerate(view.state.run.items)
    ]
    by_item = sorted(undecided, key=lambda pair: not pair[0].manual)
    return _render("queue.html", reasons=reasons, by_item=by_item, in_the_rubric=rubric_conflicts(view.state.marks))


@blueprint.get("/students")
def students() -> str:
    return _render("students.html")


@blueprint.get("/groups")
def groups() -> str:
    view = current_view()
    found = groups_of([Row(work.graded, "") for work in view.own_work()], lambda _: None)
    return _render("groups.html", groups=[group for group in found if len(group.students) > 1])


@blueprint.get("/rubric")
def rubric() -> str:
    marks = current_view().state.marks
    return _render("rubric.html", remarks=marks.rubric(), conflicts=rubric_conflicts(marks))


@blueprint.get("/history")
def history() -> str:
    state = current_view().state
    everything = list(state.marks.changes.values())[::-1]
    start = max(request.args.get("from", 0, type=int), 0)
    changes = []
    for change in everything[start : start + MOST_CHANGES]:
        touched = dict.fromkeys(key_of(edit.fact)[1] for edit in change.edits)
        works = [state.works[student] for student in touched if student in state.works]
        names_files = current_view().hides_names and any(isinstance(edit.fact, Choice) for edit in change.edits)
        changes.append((change, works, [] if names_files else differences(change, state.marks)))
    older = start + MOST_CHANGES if len(everything) > start + MOST_CHANGES else None
    return _render("history.html", changes=changes, steps=undo_steps(state.marks), older=older)


@blueprint.get("/send")
def send() -> str:
    report = current_view().state.publisher.publish()
    held_back = {student.id: reason for student, reason in report.feedback.held_back} if report.feedback else {}
    by_hand = {student.id: "" for student in report.feedback.by_hand} if report.feedback else {}
    return _render("send.html", report=report, held_back=held_back, by_hand=by_hand)


@blueprint.get("/student/<handle>")
def student(handle: str) -> str:
    view = current_view()
    state = view.state
    work, marks = state.work(handle), state.marks
    who, ids = work.graded.student.id, [*(item.id for item in state.run.items), WHOLE]
    item = request.args.get("item")
    item = item if item in ids else sheet.first_to_do(work)
    walk = request.args.get("walk")
    walk = walk if walk == "queue" or (walk == "group" and item in work.groups) else "class"
    before, after, position = sheet.neighbours(view, work, item, walk)
    at = ids.index(item)
    # Notes may name any of the upload's files.
    has_notes = work.result.problem or work.result.notes or work.result.disputed
    upload = _upload(work) if item == WHOLE or (view.hides_names and has_notes) else None
    hide = view.mask(work, upload["paths"] if upload else ())
    result = hide(work.result)
    return _render(
        "sheet.html",
        work=work,
        result=result,
        hide=hide,
        item_id=item,
        item=None if item == WHOLE else result.items[at],
        graded_item=None if item == WHOLE else work.graded.items[at],
        item_before=ids[at - 1],
        item_after=ids[(at + 1) % len(ids)],
        walk=walk,
        before=before,
        after=after,
        position=position,
        mark=marks.get(Mark, who, item),
        offers=offers(marks, who, item),
        group=view.group(item, work.groups[item]) if item in work.groups else [],
        conflicts=conflicts_of(work.result, marks),
        open_appeals=open_appeals(work.result),
        stale=sheet.stale_items(work.result),
        awaits_a_regrade=awaits_a_regrade(work.graded, marks),
        extension=marks.get(Extension, who),
        choice=marks.get(Choice, who),
        upload=upload,
        only_to_see=ONLY_TO_SEE,
    )


def _entries(work: StudentWork) -> list[Entry]:
    return original_entries(current_view().state.folder.original_path(work.graded.student.id))


def _upload(work: StudentWork) -> dict[str, Any]:
    """Its files as they came, and the source files among them or inside them."""
    found: dict[str, Any] = {"entries": [], "sources": (), "digest": "", "paths": [], "problem": ""}
    try:
        found["entries"] = _entries(work)
        found["paths"] = [entry.path for entry in found["entries"]]
        upload = read_entries(found["entries"])
        found["sources"], found["digest"] = upload.sources, upload.digest
        found["paths"] += [*(file.path for file in upload.sources), *upload.others]
    except InputError as error:
        found["problem"] = str(error)
    return found


@blueprint.get("/student/<handle>/upload/<int:index>")
def upload_file(handle: str, index: int) -> Response:
    work = current_view().state.work(handle)
    entries = _entries(work)
    if index >= len(entries):
        raise InputError("The upload has no such file.")
    view, entry = current_view(), entries[index]
    return download(entry.read(), view.mask(work, [each.path for each in entries])(entry.path).rpartition("/")[2])


@blueprint.get("/student/<handle>/upload")
def upload(handle: str) -> Response:
    view = current_view()
    student = view.state.work(handle).graded.student.id
    content = view.state.folder.original_path(student).read_bytes()
    return download(content, f"{handle if view.hides_names else student}.zip")


@blueprint.get("/file/<name>")
def output(name: str) -> Response:
    report = current_view().state.publisher.publish()
    if name not in ("grades.csv", report.gradebook, report.feedback and report.feedback.file):
        raise InputError("There is no such file.")
    return download((current_view().state.folder.path / name).read_bytes(), name)
