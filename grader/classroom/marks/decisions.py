"""What a marker can decide. Each method checks its input, and the edits gather into one change."""

import math
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from grader.classroom.lateness import shortens
from grader.classroom.marks.conflicts import Conflict, Settlement
from grader.classroom.marks.facts import (
    MAX_TEXT,
    WHOLE,
    Change,
    Choice,
    Dismissal,
    Extension,
    Fact,
    FactEdit,
    GivenRemark,
    Key,
    Mark,
    Remark,
    Ruling,
    Strike,
    StudentAppeal,
    WaivedPenalty,
    key_of,
)
from grader.classroom.marks.history import Marks, new_id
from grader.classroom.marks.marked import location_of, quoted
from grader.classroom.marks.totals import knowing, overlooked
from grader.classroom.uploads import upload_of
from grader.model.classroom import Question
from grader.model.errors import InputError
from grader.model.result import ITEM_PLACES, Result, Source, exact, number
from grader.model.spec import MOST_POINTS, Policy
from grader.model.submission import Submission
from grader.model.times import parse_time
from grader.model.wording import cut, nearest, no_such_item
from grader.report.summary import ONLY_TO_SEE, attention

PENALTIES = ("late", "repair", "extra-credit-cap")


def _checked(comment: str) -> str:
    text = comment.replace("\r\n", "\n").strip().encode(errors="replace").decode()
    if not 0 < len(text) <= MAX_TEXT:
        raise InputError(f"A comment needs some text, of at most {MAX_TEXT:,} characters.")
    return text


def _cost(points: float) -> float:
    if not (math.isfinite(points) and 0 <= points <= MOST_POINTS):
        raise InputError(f"A deduction takes off 0 to {MOST_POINTS:,} points, not {points:g}.")
    return number(exact(points), ITEM_PLACES)


def _named(remark: Remark) -> str:
    return f'"{cut(remark.text, 60)}"' + (f" (-{remark.points:g})" if remark.is_a_deduction else "")


class Decisions:
    """One change in the making. Each `graded` is what the checks found for one student, before any mark."""

    def __init__(self, marks: Marks, by: str) -> None:
        self._marks, self._by = marks, by
        self._edits: dict[Key, FactEdit] = {}
        self._said: dict[str, None] = {}

    def change(self) -> Change | None:
        what = cut("; ".join(self._said), 200)
        return self._marks.change(self._by, what, list(self._edits.values())) if self._edits else None

    def _put(self, fact: Fact, what: str, removed: bool = False) -> None:
        key = key_of(fact)
        if self._marks.in_conflict(key):
            raise InputError("Two markers disagree about this. Settle their conflict first, on the marking page.")
        if key in self._edits or self._marks.standing(key) != (None if removed else fact):
            self._edits[key] = FactEdit(fact, removed)
            self._said[what] = None

    def _mark(self, graded: Result, item: str) -> Mark:
        """As it now is, or an empty one."""
        pending = self._edits.get(("Mark", graded.student.id, item))
        if pending and isinstance(pending.fact, Mark):
            return pending.fact
        return self._marks.get(Mark, graded.student.id, item) or Mark(graded.student.id, item, upload_of(graded))

    def _put_mark(self, mark: Mark, what: str) -> None:
        before, scoring = self._marks.get(Mark, mark.student, mark.item), self._marks.scoring
        # A comment alone does not end a conflict with the total.
        is_beside_the_point = before in overlooked(self._marks, mark.student) and scoring.of(before) == scoring.of(mark)
        if mark.item != WHOLE and mark != before and not is_beside_the_point:
            mark = knowing(mark, self._marks)
        self._put(mark, what, removed=mark.is_empty)

    def set_points(self, graded: Result, item: str, points: float | None, with_group: bool = False) -> None:
        """Of an item, or the total. Points for a group leave alone a member who has points of their own."""
        worths = {each.id: each.max_points for each in graded.items}
        worths[WHOLE] = graded.max_score + graded.max_extra_credit
        if item not in worths:
            raise InputError(no_such_item(item, filter(None, worths)))
        mark, name = self._mark(graded, item), item or "the total"
        if with_group and self.has_own_points(graded, item):
            return
        if points is None:
            if mark.points is not None:
                self._put_mark(mark.without_points(), f"Cleared the points of {name}")
            return
        if not 0 <= points <= worths[item]:
            raise InputError(f"Give 0 to {worths[item]:g} points for {name}, not {points:g}.")
        points = number(exact(points), ITEM_PLACES)
        given = replace(mark, upload=upload_of(graded), points=points, by=self._by, out_of=worths[item])
        if item == WHOLE:
            covered = tuple(replace(use, after_total=False) for use in mark.uses)
            given = knowing(replace(given, uses=covered), self._marks)
        self._put_mark(replace(given, with_group=with_group), f"Set {name} to {points:g}")

    def override(self, graded: Result, item: str, points: float | None, comment: str | None) -> None:
        """Set an item's points with a reason, or clear both. With no comment, an earlier one stays."""
        had_points = self._mark(graded, item).points is not None
        self.set_points(graded, item, points)
        if points is None and not had_points:
            raise InputError(f"{graded.student.id} has no override of {item}.")
        if points is not None and comment is not None:
            explained = replace(self._mark(graded, item), comment=comment.strip() and _checked(comment))
            self._put_mark(explained, f"Set {item} to {explained.points:g}")

    def full_marks(self, graded: Result, item: str, with_group: bool = False) -> None:
        """Deductions go, and comments stay. With a group, a member's own points and deductions stay too."""
        if with_group and self.has_own_points(graded, item):
            return
        self.set_points(graded, item, next(each.max_points for each in graded.items if each.id == item), with_group)
        for use in self._mark(graded, item).uses:
            if (remark := self._marks.remark(use.remark)) and remark.points and (use.with_group or not with_group):
                self._take(graded, remark, [use])

    def has_own_points(self, graded: Result, item: str) -> bool:
        mark = self._mark(graded, item)
        return not mark.with_group and mark.points is not None

    def write_remark(self, item: str, text: str, points: float) -> Remark:
        """A new one, unless the item has the very same."""
        written = Remark(new_id(), _checked(text), item, _cost(points))
        for known in self._marks.rubric():
            if replace(known, id=written.id) == written:
                return known
        self._put(written, f"Wrote {_named(written)}")
        return written

    def reword(self, remark: Remark, text: str, points: float, seen: Sequence[str]) -> None:
        """For everyone who has it. `seen` are the changes that had made it what the marker typed over.

        If it was changed since, the two are merged as those of markers who worked apart, so that neither is lost.
        """
        sides = self._marks.sides_after(remark.key, seen)
        if len(sides) != 1 or not isinstance(old := sides[0].fact, Remark):
            raise InputError("This comment is not as you saw it. Nothing was saved; look at the rubric again.")
        new = replace(old, text=_checked(text), points=_cost(points), zeroed=old.is_a_deduction and not _cost(points))
        if new != old:
            self._edits[remark.key] = FactEdit(new, replaces=tuple(seen))
            self._said[f"Changed {_named(old)} to {_named(new)}"] = None

    def delete_remark(self, remark: Remark) -> None:
        if count := len(self._marks.holders(remark.id)):
            raise InputError(f"This is now given to {count:,}, so it was not deleted. You can withdraw it from them.")
        self._put(remark, f"Deleted {_named(remark)}", removed=True)

    def withdraw(self, remark: Remark, withdrawn: bool = True) -> None:
        """From everyone who has it; or give it back to them."""
        what = f"Withdrew {_named(remark)} from everyone" if withdrawn else f"Restored {_named(remark)}"
        self._put(replace(remark, withdrawn=withdrawn), what)

    def give(
        self, graded: Result, remark: Remark, source: Source | None = None, line: int = 0, with_group: bool = False
    ) -> None:
        """A remark may be on several lines, and a deduction counts on each."""
        if remark.withdrawn:
            raise InputError("That was withdrawn meanwhile. To give it, restore it in the rubric.")
        mark, same = self._mark(graded, remark.item), self._uses(graded, remark)
        after_total = remark.item == WHOLE and mark.points is not None
        use = GivenRemark(remark.id, self._by, with_group=with_group, after_total=after_total)
        if source:
            lines = source.text.split("\n")
            if not 0 < line <= len(lines):
                raise InputError(f"That file has no line {line}.")
            use = replace(use, file=source.path, line=line, code=quoted(lines[line - 1]))
        if same and (source is None or any(each.place == use.place and each.code == use.code for each in same)):
            return
        uses = list(mark.uses)
        # One that has no line, or lost it to a new upload, moves to this one and does not count twice.
        if unplaced := [each for each in same if location_of(each, graded) is None]:
            moved = max(unplaced, key=lambda each: (each.place == use.place, each.code == use.code))
            uses.remove(moved)
            use = replace(use, after_total=moved.after_total)
        mark = replace(self._counting_down(mark, graded, remark), uses=(*uses, use))
        self._put_mark(mark, f"Gave {_named(remark)}")

    def _counting_down(self, mark: Mark, graded: Result, new: Remark) -> Mark:
        """The mark with a note of what its deductions count down from. A comment changes nothing for those it has."""
        item = next((each for each in graded.items if each.id == mark.item), None)
        has_deductions = any((had := self._marks.remark(use.remark)) and had.is_a_deduction for use in mark.uses)
        if item is None or (has_deductions and not new.is_a_deduction):
            return mark
        from_full = item.undecided or (mark.from_full and has_deductions)
        checked = None if item.lint else item.points  # The marker saw these with any findings struck.
        return replace(mark, from_full=from_full, start=item.max_points if from_full else checked)

    def take_back(self, graded: Result, remark: Remark, source: Source | None = None, line: int = 0) -> None:
        """From that line, or from everywhere."""
        uses = self._uses(graded, remark)
        self._take(graded, remark, [use for use in uses if not source or (use.file, use.line) == (source.path, line)])

    def toggle_for_group(self, members: Sequence[Result], remark: Remark) -> None:
        """Give it to those who lack it. If none does, take back what the group was given, or failing that all."""
        held = [self._uses(graded, remark) for graded in members]
        has_groups = any(use.with_group for uses in held for use in uses)
        for graded, uses in zip(members, held, strict=True):
            if all(held):
                self._take(graded, remark, [use for use in uses if use.with_group or not has_groups])
            else:
                self.give(graded, remark, with_group=True)

    def _uses(self, graded: Result, remark: Remark) -> list[GivenRemark]:
        return [use for use in self._mark(graded, remark.item).uses if use.remark == remark.id]

    def _take(self, graded: Result, remark: Remark, uses: list[GivenRemark]) -> None:
        mark = self._mark(graded, remark.item)
        if uses:
            kept = tuple(use for use in mark.uses if use not in uses)
            self._put_mark(replace(mark, uses=kept), f"Took back {_named(remark)}")

    def waive(self, graded: Result, penalty: str, waived: bool = True) -> None:
        if penalty not in PENALTIES:
            raise InputError(f'There is no penalty "{penalty}". {nearest(penalty, PENALTIES)}')
        what = f"{'Waived' if waived else 'Restored'} the {penalty} penalty"
        self._put(WaivedPenalty(graded.student.id, penalty), what, removed=not waived)

    def strike(self, graded: Result, finding_ids: Iterable[str], struck: bool = True) -> None:
        """Have findings of the linter cost nothing, or count again."""
        known = {finding.id: finding for finding in graded.lint_findings}
        for finding_id in finding_ids:
            if finding_id not in known:
                raise InputError("There is no such finding.")
            what = f'{"Struck" if struck else "Restored"} "{known[finding_id].title}"'
            self._put(Strike(graded.student.id, finding_id), what, removed=not struck)

    def appeal(self, student: str, item: str, text: str) -> None:
        """A student's own question. They can ask about the item again once this has a reply."""
        if any(each.item == item and not each.reply for each in self._marks.all(StudentAppeal, student)):
            raise InputError("Your last question about that is still waiting for its reply.")
        self._put(
            StudentAppeal(student, new_id(), item, _checked(text)), f"Asked about {item or 'the whole submission'}"
        )

    def reply(self, graded: Result, appeal_id: str, text: str) -> None:
        if (appeal := self._marks.get(StudentAppeal, graded.student.id, appeal_id)) is None:
            raise InputError("There is no such question.")
        what = f"Replied to a question about {appeal.item or 'the whole submission'}"
        self._put(replace(appeal, reply=_checked(text)), what)

    def extend(self, student: str, due: str, policy: Policy) -> None:
        """They need not have handed in. With no time, the extension is taken back."""
        if due := due.strip():
            if shortens(parse_time(due), policy):
                raise InputError(
                    f'"{due}" is before the due time, {policy.due}, so it extends nothing. Check its year.'
                )
            self._put(Extension(student, due), f"Extended the due time to {due}")
        elif extension := self._marks.get(Extension, student):
            self._put(extension, "Took back the extension", removed=True)

    def see(self, graded: Result, adjusted: Result, only: str | None = None) -> None:
        """Dismiss what only needed a look, and let marks for an older upload or worth stand: all, or one item's."""
        student, upload = graded.student.id, upload_of(graded)
        if reasons := [reason for reason in attention(adjusted) if reason in ONLY_TO_SEE]:
            self._put(Dismissal(student, upload, (*adjusted.seen, *reasons)), "Marked as seen")
        for item in adjusted.older_marks:
            if only in (None, item):
                what = f"Kept the marks of {item or 'the whole submission'} for this upload"
                self._put_mark(replace(self._mark(graded, item), upload=upload), what)
        for each in adjusted.items:
            if only in (None, each.id) and each.override and each.override.older_max_points:
                self.set_points(graded, each.id, min(self._mark(graded, each.id).points or 0, each.max_points))
        if only in (None, WHOLE) and adjusted.older_max_total:
            self.set_points(graded, WHOLE, min(adjusted.total, graded.max_score + graded.max_extra_credit))

    def choose(self, graded: Result, upload: Submission, files: Iterable[str]) -> None:
        """With no files, the grader chooses again."""
        choice = Choice(graded.student.id, upload.digest[:12], tuple(sorted(files)))
        self._put(choice, "Chose the files to grade" if choice.files else "Let the grader choose", not choice.files)

    def answer(self, questions: Iterable[Question], question_id: str, fair: bool) -> None:
        """For the whole class. Where markers have disagreed, this has the last word."""
        known = {question.id: question for question in questions}
        if (question := known.get(question_id)) is None:
            mend = nearest(question_id, known) if known else "This class raises none."
            raise InputError(f'There is no question "{cut(question_id, 40)}". {mend}')
        answer = "fair" if fair else "unfair"
        if question.answer != answer:
            ruling = Ruling(question.id, fair, question.item, question.condition, question.remedy, question.assertion)
            self._edits[ruling.key] = FactEdit(ruling)
            self._said[f"Ruled inputs of {question.item} {answer} where {question.condition.in_words()}"] = None

    def clear(self, graded: Result) -> None:
        """Take back all that was said of the submission as a whole, but for the choice of files."""
        for fact in self._marks.facts(graded.student.id):
            if isinstance(fact, WaivedPenalty | Extension | Dismissal) or (
                isinstance(fact, Mark) and fact.item == WHOLE
            ):
                self._put(fact, "Cleared the marks on the whole submission", removed=True)

    def settle(self, conflict: Conflict, settlement: Settlement) -> None:
        self._edits[conflict.key] = settlement.edit
        how = f"as {settlement.by} had it" if settlement.by else "by keeping both sides"
        self._said[f"Settled a conflict {how}"] = None


def change_of(action: Callable[[Decisions], object], by: str) -> Callable[[Marks], Change | None]:
    """For `MarksFile.change`: all that the action decides, as one change."""

    def make(marks: Marks) -> Change | None:
        decisions = Decisions(marks, by)
        action(decisions)
        return decisions.change()

    return make
