"""`grader new --from --tests`: make an assignment of a solution and its own test suite."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from grader.assignment.load import load_assignment
from grader.assignment.suite_file import FILE_NAME, placed
from grader.authoring.cases.suite import update_suite
from grader.authoring.draft.from_suite import SuiteDraft
from grader.authoring.draft.plan import default_title, refuse_odd_points
from grader.authoring.draft.suite_items import TestsOfAnItem
from grader.authoring.scaffold import id_for
from grader.grading.suites.telling import short_name
from grader.languages.opening import open_languages
from grader.model.errors import InputError
from grader.model.storage import refuse_a_used_folder, write_folder
from grader.model.wording import listed

_EVERY_TEST = TestsOfAnItem("all", "All", ["*"], None)


def adopt(
    folder: Path,
    source: Path,
    tests: Sequence[Path],
    provided: Sequence[str],
    points: float | None,
    title: str | None,
    portable: bool,
) -> tuple[int, int, list[str]]:
    """How many items and tests it has, and what the author should know. A run that fails leaves nothing behind."""
    refuse_a_used_folder(folder)
    if points is not None:
        refuse_odd_points(points)
    assignment_id = id_for(folder)
    title = title or default_title(assignment_id)
    with open_languages(portable) as languages:
        draft = SuiteDraft(source, tests, provided, languages)
    with tempfile.TemporaryDirectory(prefix="propgrade-") as name:
        scratch = Path(name).resolve() / "assignment"
        write_folder(scratch, draft.files(assignment_id, title, [_EVERY_TEST], None))
        try:
            saved, notes = update_suite(load_assignment(scratch), portable, is_new=True)
        except InputError as error:
            raise InputError(str(error).replace(str(scratch), str(folder))) from None
        (found,) = saved.tests.values()
        groups = draft.groups(found)
        write_folder(folder, draft.files(assignment_id, title, groups, points) | {FILE_NAME: saved.to_bytes()})
    counted = [test for test, _, _ in placed(found, load_assignment(folder).items)]
    if weightless := [short_name(test.name) for test in found if test not in counted]:
        notes.append(f"These tests have no weight, so they are in no item: {listed(weightless)}.")
    return len(groups), len(counted), [*notes, *draft.notes]
