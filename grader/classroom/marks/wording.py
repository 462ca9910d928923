"""Facts and changes in words, for markers."""

from typing import NamedTuple

from grader.classroom.marks.facts import (
    WHOLE,
    Change,
    Choice,
    Dismissal,
    Extension,
    Fact,
    Key,
    Mark,
    Remark,
    Ruling,
    Strike,
    StudentAppeal,
    WaivedPenalty,
    key_of,
)
from grader.classroom.marks.history import Marks
from grader.classroom.marks.merging import Sides
from grader.report.text import points_in_words

_SUBJECTS = {
    "Remark": "a comment in the rubric",
    "Strike": "a finding on style",
    "Extension": "the extension",
    "Dismissal": "what was seen",
    "StudentAppeal": "the student's question",
    "Choice": "the files to grade",
    "Ruling": "an input",
}


def subject_of(key: Key) -> str:
    kind, _, which = key
    if kind == "Mark":
        return which or "the whole submission"
    return f"the {which} penalty" if kind == "WaivedPenalty" else _SUBJECTS[kind]


def in_words(fact: Fact | None, marks: Marks) -> str:
    match fact:
        case Remark():
            cost = f" (-{fact.points:g})" if fact.is_a_deduction else ""
            return f"{fact.text}{cost}{', withdrawn' if fact.withdrawn else ''}"
        case Mark():
            return _mark_in_words(fact, marks)
        case WaivedPenalty():
            return "Waived"
        case Strike():
            return "Struck"
        case Extension():
            return f"Due {fact.due}"
        case Dismissal():
            return ", ".join(fact.reasons)
        case StudentAppeal():
            return f"Replied: {fact.reply}" if fact.reply else f"Asked: {fact.text}"
        case Choice():
            return ", ".join(fact.files)
        case Ruling():
            return "Fair" if fact.fair else "Unfair"
    return "Nothing"


def _mark_in_words(mark: Mark, marks: Marks) -> str:
    parts = []
    if mark.points is not None:
        parts.append(f"A total of {mark.points:g}" if mark.item == WHOLE else points_in_words(mark.points))
    parts += [mark.comment] if mark.comment else []
    for use in mark.uses:
        if remark := marks.remark(use.remark):
            line = f" on line {use.line}" if use.line else ""
            covered = ", covered by the total" if mark.cost(use, remark) != remark.cost else ""
            parts.append(in_words(remark, marks) + line + covered)
    return "; ".join(parts)


class Difference(NamedTuple):
    """What a change did to one fact."""

    subject: str
    before: str
    after: str


def differences(change: Change, marks: Marks) -> list[Difference]:
    """Each once, however many students it was made for. A mark's remarks read as they do today."""

    def told(sides: Sides) -> str:
        return " or ".join(in_words(side.standing, marks) for side in sides) or in_words(None, marks)

    found = []
    for key, edit in {key_of(edit.fact): edit for edit in change.edits}.items():
        before, after = (told(marks.sides_after(key, known)) for known in (edit.replaces, [change.id]))
        is_written_to_be_given = key[0] == "Remark" and not edit.replaces and len(change.edits) > 1
        if before != after and not is_written_to_be_given:
            found.append(Difference(subject_of(key), before, after))
    return list(dict.fromkeys(found))
