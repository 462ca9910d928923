"""The changes that the page can ask for. Each answers with a sentence on what was done, and for whom."""

import math
from collections.abc import Callable

from flask import Blueprint, Response, g, request

from grader.classroom.marks.conflicts import conflicts_of, rubric_conflicts
from grader.classroom.marks.decisions import Decisions
from grader.classroom.marks.facts import WHOLE, Change, Choice, Key, Mark, Remark, key_of
from grader.classroom.marks.undo import undoing
from grader.classroom.review.hiding.names import BLOT
from grader.classroom.review.state import ReviewState, StudentWork
from grader.classroom.review.view import current_view
from grader.classroom.uploads import original_entries
from grader.grading.uploads.upload import read_entries
from grader.model.errors import InputError
from grader.model.result import Result, Source
from grader.report.text import counted

blueprint = Blueprint("actions", __name__)


def _state() -> ReviewState:
    return current_view().state


def _answer(change: Change | None) -> Response:
    said, hide = ["Nothing changed."], current_view().hide
    if change:
        said = [f"Saved{_for_whom(change)}.", hide(f"{change.what}."), _warning(change), hide(_regrade(change))]
    return Response(" ".join(filter(None, [*said, g.get("aside")])), mimetype="text/plain")


def _regrade(change: Change) -> str:
    """Follow any choice of files. Returns why that must wait, if so. The choice is saved all the same."""
    try:
        if students := [edit.fact.student for edit in change.edits if isinstance(edit.fact, Choice)]:
            _state().regrade(students)
    except InputError as error:
        return str(error)
    return ""


def _for_whom(change: Change) -> str:
    state, students = _state(), {key_of(edit.fact)[1] for edit in change.edits} - {""}
    if len(students) > 1:
        return f" for {len(students):,} students"
    names = [current_view().name(state.works[student]) for student in students if student in state.works]
    return "".join(f" for {name}" for name in names) if students else " for the whole class"


def _warning(change: Change) -> str:
    """Why the change may not have the effect that its marker expects."""
    marks, facts = _state().marks, [edit.fact for edit in change.edits]
    if any(marks.in_conflict(key_of(fact)) for fact in facts):
        return "There are now two versions of this. Choose one."
    totals = (marks.get(Mark, fact.student, WHOLE) for fact in facts if isinstance(fact, Mark) and fact.item != WHOLE)
    if any(total and total.points is not None for total in totals):
        return "A total that was set by hand stays as it is."
    return ""


def _field(name: str) -> str:
    return request.form.get(name, "")


def _number(name: str) -> float | None:
    text = _field(name).strip().replace(",", ".")
    try:
        value = float(text) if text else None
    except ValueError:
        value = math.nan
    if value is not None and not math.isfinite(value):
        raise InputError(f'"{text[:40]}" is not a number.')
    return value


def _work() -> StudentWork:
    work = _state().work(_field("student"))
    if _field("upload") != work.graded.digests.submission:
        raise InputError("This student's work was graded again meanwhile. Nothing was saved; look at it once more.")
    return work


def _item() -> str:
    if (item := _field("item")) not in (WHOLE, *(each.id for each in _state().run.items)):
        raise InputError("The assignment no longer has that item.")
    return item


def _remark() -> Remark:
    if (remark := _state().marks.remark(_field("remark"))) is None:
        raise InputError("There is no such comment.")
    return remark


def _is_for_the_group() -> bool:
    return bool(_field("group")) and _item() in _work().groups


def _targets() -> list[Result]:
    work, item = _work(), _item()
    return [each.graded for each in (current_view().group(item, work.groups[item]) if _is_for_the_group() else [work])]


def _note_who_differs(decisions: Decisions) -> None:
    if _is_for_the_group() and (count := sum(decisions.has_own_points(graded, _item()) for graded in _targets())):
        g.aside = f"Left alone: {counted(count, 'member')} with points of their own."


def _line() -> tuple[Source | None, int]:
    """The field holds the file's index and the line. A group's members have no line in common."""
    file, _, line = _field("line").partition("-")
    sources = {str(index): source for index, source in enumerate(_work().graded.sources)}
    if not file or _is_for_the_group():
        return None, 0
    if file not in sources or not line.isdecimal() or len(line) > 9:
        raise InputError("There is no such line.")
    return sources[file], int(line)


def _unchanged(key: Key) -> None:
    """Typing over a value that one has not seen would lose it."""
    if _state().marks.revision(key) != _field("version"):
        raise InputError("This was changed in another tab or by another marker. Nothing was saved; look at it again.")


def _decision(action: Callable[[Decisions], None]) -> Callable[[Decisions], None]:
    def respond() -> Response:
        return _answer(_state().decide(current_view().marker, action))

    blueprint.add_url_rule(f"/{action.__name__}", action.__name__, respond, methods=["POST"])
    return action


@_decision
def points(decisions: Decisions) -> None:
    _unchanged(("Mark", _work().graded.student.id, _item()))
    item, value, with_group = _item(), _number("points"), _is_for_the_group()
    _note_who_differs(decisions)
    for graded in _targets():
        decisions.set_points(graded, item, value, with_group)


@_decision
def full(decisions: Decisions) -> None:
    if (item := _item()) == WHOLE:
        raise InputError("Full marks are for one item. Set the total instead.")
    _unchanged(("Mark", _work().graded.student.id, item))
    with_group = _is_for_the_group()
    _note_who_differs(decisions)
    for graded in _targets():
        decisions.full_marks(graded, item, with_group)


def _give(decisions: Decisions, remark: Remark) -> None:
    (source, line), with_group = _line(), _is_for_the_group()
    for graded in _targets():
        decisions.give(graded, remark, source, line, with_group)


@_decision
def write(decisions: Decisions) -> None:
    remark = decisions.write_remark(_item(), _field("text"), abs(_number("points") or 0))
    if _field("student"):
        _give(decisions, remark)


@_decision
def give(decisions: Decisions) -> None:
    _give(decisions, _remark())


@_decision
def take_back(decisions: Decisions) -> None:
    if _is_for_the_group():  # That this student has it says nothing of the others.
        decisions.toggle_for_group(_targets(), _remark())
    else:
        decisions.take_back(_work().graded, _remark(), *_line())


@_decision
def reword(decisions: Decisions) -> None:
    remark, text = _remark(), _field("text")
    if BLOT in text and BLOT not in remark.text:
        if text.split() != _state().mask.blot(remark.text).split():
            raise InputError("A name is blotted out of this comment. Show names to reword it, or write over the blot.")
        text = remark.text
    decisions.reword(remark, text, abs(_number("points") or 0), _field("version").split())


@_decision
def delete(decisions: Decisions) -> None:
    decisions.delete_remark(_remark())


@_decision
def withdraw(decisions: Decisions) -> None:
    decisions.withdraw(_remark(), bool(_field("withdrawn")))


@_decision
def waive(decisions: Decisions) -> None:
    decisions.waive(_work().graded, _field("penalty"), bool(_field("waived")))


@_decision
def strike(decisions: Decisions) -> None:
    decisions.strike(_work().graded, _field("findings").split(), bool(_field("struck")))


@_decision
def extend(decisions: Decisions) -> None:
    _unchanged(("Extension", _work().graded.student.id, ""))
    decisions.extend(_work().graded.student.id, _field("due"), _state().run.policy)


@_decision
def reply(decisions: Decisions) -> None:
    _unchanged(("StudentAppeal", _work().graded.student.id, _field("appeal")))
    decisions.reply(_work().graded, _field("appeal"), _field("text"))


@_decision
def see(decisions: Decisions) -> None:
    decisions.see(_work().graded, _work().result, only=_item())


@_decision
def choose(decisions: Decisions) -> None:
    state, graded = _state(), _work().graded
    upload = read_entries(original_entries(state.folder.original_path(graded.student.id)))
    ticked = request.form.getlist("file")
    decisions.choose(graded, upload, [file.path for index, file in enumerate(upload.sources) if str(index) in ticked])


@_decision
def answer(decisions: Decisions) -> None:
    _unchanged(("Ruling", "", _field("question")))
    decisions.answer(_state().questions, _field("question"), bool(_field("fair")))


@_decision
def settle(decisions: Decisions) -> None:
    marks = _state().marks
    conflicts = conflicts_of(_work().result, marks) if _field("student") else rubric_conflicts(marks).values()
    conflict = next((each for each in conflicts if each.id == _field("conflict")), None)
    if conflict is None:
        raise InputError("That conflict was settled or has changed meanwhile. Nothing was saved; look at it again.")
    settlements = {str(side): settlement for side, settlement in enumerate(conflict.settlements)}
    if _field("side") not in settlements:
        raise InputError("There is no such side of that conflict.")
    decisions.settle(conflict, settlements[_field("side")])


@blueprint.post("/undo")
def undo() -> Response:
    return _answer(_state().save(lambda marks: undoing(marks, current_view().marker, _field("change"))))


@blueprint.post("/names")
def names() -> Response:
    current_view().hide_names(hide := bool(_field("hide")))
    return Response("Names are hidden." if hide else "Names are shown.", mimetype="text/plain")


@blueprint.post("/feedback")
def feedback() -> Response:
    _state().publisher.publish(feedback=True)
    return Response("The feedback is written. From now on it follows each change.", mimetype="text/plain")
