"""What `marks.jsonl` stores: facts, and the changes that set or remove them.

All that is said of one item of one student is a single fact, so that if two markers both marked it, their deductions
are not added up.
"""

from typing import Annotated, TypeVar

from msgspec import Meta, Struct

from grader.model.classroom import Question
from grader.model.conditions import Condition
from grader.model.spec import Points

MAX_TEXT = 5000
WHOLE = ""
"""In place of an item's id: the whole submission."""
Key = tuple[str, str, str]
"""The kind of a fact, its student, and which of theirs it is."""


class _Stored(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Remark(_Stored, frozen=True, tag="remark", tag_field="is"):
    """A comment that any number of students can be given. With points, it is a deduction."""

    id: str
    text: Annotated[str, Meta(max_length=MAX_TEXT)]
    item: str = WHOLE
    points: Points = 0
    zeroed: bool = False
    """Its points were set to 0. It is still a deduction, so whoever has only this has full marks."""
    withdrawn: bool = False
    """It is no longer offered, and those who have it neither see it nor pay for it."""

    @property
    def key(self) -> Key:
        return "Remark", "", self.id

    @property
    def is_a_deduction(self) -> bool:
        return bool(self.points or self.zeroed)

    @property
    def cost(self) -> float:
        return 0 if self.withdrawn else self.points


class GivenRemark(_Stored, frozen=True):
    """A remark as one student has it."""

    remark: str
    by: str
    file: str = ""
    line: Annotated[int, Meta(ge=0)] = 0
    code: str = ""
    """What stood on that line, which tells whether a later upload still has it."""
    with_group: bool = False
    """It was given to a whole group, so it can be taken back with the group."""
    after_total: bool = False
    """It was given when a total was set already, so it comes off that. A total covers what was there before it."""

    @property
    def place(self) -> tuple[str, str, int]:
        return self.remark, self.file, self.line


class Mark(_Stored, frozen=True, tag="mark", tag_field="is"):
    """The points and remarks that one student was given on one item."""

    student: str
    item: str
    upload: str
    """The name of the upload that it was made for."""
    points: Points | None = None
    """Of an item, before deductions. Of the whole submission, the total."""
    by: str = ""
    """Who gave the points."""
    out_of: Points = 0
    uses: tuple[GivenRemark, ...] = ()
    with_group: bool = False
    """The points were given to a whole group, so the group's next points replace them."""
    override: Points | None = None
    """Only in format 1: the override that the points replaced."""
    from_full: bool = False
    """The checks had not decided the item, so its deductions count down from what it is worth."""
    comment: str = ""
    """Why these points were given. It is this student's alone, and no part of the rubric."""
    start: Points | None = None
    """What its marker saw the deductions count down from. It only tells whether two markers agree."""
    knew: tuple[str, ...] | None = None
    """Of a total, the changes that stood on the student's items when it was set. Of an item, those on the total."""

    @property
    def key(self) -> Key:
        return "Mark", self.student, self.item

    @property
    def is_empty(self) -> bool:
        return self.points is None and not self.uses

    def cost(self, use: GivenRemark, remark: Remark) -> float:
        """What one of its remarks takes off."""
        is_covered = self.item == WHOLE and self.points is not None and not use.after_total
        return 0 if is_covered else remark.cost

    def without_points(self) -> "Mark":
        return Mark(self.student, self.item, self.upload, uses=self.uses, from_full=self.from_full, start=self.start)


class WaivedPenalty(_Stored, frozen=True, tag="waiver", tag_field="is"):
    student: str
    penalty: str


class Strike(_Stored, frozen=True, tag="strike", tag_field="is"):
    """A linter's finding does not count. That holds in any upload of the student's which has the same finding."""

    student: str
    finding: str


class Extension(_Stored, frozen=True, tag="extension", tag_field="is"):
    student: str
    due: str


class Dismissal(_Stored, frozen=True, tag="seen", tag_field="is"):
    """A marker has seen these reasons to look at an upload."""

    student: str
    upload: str
    reasons: tuple[str, ...]


class StudentAppeal(_Stored, frozen=True, tag="appeal", tag_field="is"):
    """A student's question about how an item was graded. It waits in the queue until it has a reply."""

    student: str
    id: str
    item: str
    text: Annotated[str, Meta(max_length=MAX_TEXT)]
    reply: Annotated[str, Meta(max_length=MAX_TEXT)] = ""


class Choice(_Stored, frozen=True, tag="choice", tag_field="is"):
    """Only these files of an upload are graded."""

    student: str
    upload: str
    files: tuple[str, ...]


class Ruling(_Stored, frozen=True, tag="ruling", tag_field="is"):
    """The answer to a question, for the whole class. It goes by the condition, so it holds for other cases too."""

    id: str
    fair: bool
    item: str
    condition: Condition
    remedy: str
    assertion: str

    @property
    def key(self) -> Key:
        return "Ruling", "", self.id

    def question(self) -> Question:
        return Question(
            id=self.id, item=self.item, condition=self.condition, remedy=self.remedy, assertion=self.assertion
        )


Fact = Remark | Mark | WaivedPenalty | Strike | Extension | Dismissal | StudentAppeal | Choice | Ruling
F = TypeVar("F", Remark, Mark, WaivedPenalty, Strike, Extension, Dismissal, StudentAppeal, Choice, Ruling)


def key_of(fact: Fact) -> Key:
    if isinstance(fact, Remark | Ruling):
        return type(fact).__name__, "", fact.id
    if isinstance(fact, Strike):
        return "Strike", fact.student, fact.finding
    if isinstance(fact, StudentAppeal):
        return "StudentAppeal", fact.student, fact.id
    which = fact.item if isinstance(fact, Mark) else fact.penalty if isinstance(fact, WaivedPenalty) else ""
    return type(fact).__name__, fact.student, which


class FactEdit(_Stored, frozen=True):
    """Sets or removes one fact, in place of the changes that it `replaces`."""

    fact: Fact
    removed: bool = False
    replaces: tuple[str, ...] = ()
    by: str = ""
    """Whose word it is, if an undo puts back that of another marker."""

    @property
    def standing(self) -> Fact | None:
        return None if self.removed else self.fact


class Change(_Stored, frozen=True):
    """What one marker did at one time. It is saved and undone as a whole."""

    id: str
    by: str
    at: str
    what: str
    """In words that name no student, since names may be hidden."""
    edits: tuple[FactEdit, ...]
    undoes: str = ""
    entry: str = ""
    """The digest of the entry in a file of overrides that it enters."""
