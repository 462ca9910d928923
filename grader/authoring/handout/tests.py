"""What a copy of an assignment needs for its suite, and for grading students' tests."""

from typing import Any

from grader.assignment.files import files_of
from grader.assignment.suite_file import (
    FILE_NAME,
    FOLDER,
    FORMAT,
    SavedSuite,
    SavedTest,
    digest_of,
    read_saved,
    suite_files,
)
from grader.grading.judge.plan import Plan, Planned
from grader.grading.suites.exam import is_secret
from grader.grading.suites.hiding import PublicSuite
from grader.grading.suites.listing import require_a_whole_list, solution_in
from grader.languages import LANGUAGES, compiled_suffixes, source_suffixes
from grader.languages.capabilities.suites import Suites
from grader.languages.opening import open_languages
from grader.model.errors import InputError
from grader.model.spec import Assignment
from grader.sandbox.launcher import is_portable

LIBRARIES_FOLDER = "test-libraries"
MOST_DOUBTFUL = 200
"""Of data files that are tried, in up to two runs each, to see whether the public tests read them."""


def is_handed_out(check: Planned) -> bool:
    return not is_secret(check)


def suite_copy(assignment: Assignment, languages: list[str], with_hidden: bool) -> dict[str, bytes]:
    """The files of the suite in these languages, and the list of its tests."""
    if not assignment.has_suite:
        return {}
    plan, everything = Plan(assignment, cache=False), suite_files(assignment.folder)
    require_a_whole_list(assignment, is_portable(), for_a_copy=True)
    files: dict[str, bytes] = {}
    saved = {}
    for language in languages:
        foreign = tuple(suffix for suffix in source_suffixes() if suffix not in LANGUAGES[language].suffixes)
        own = {name: content for name, content in everything.items() if not name.endswith(foreign)}
        checks = plan.checks_in(language)
        saved[language] = kept = [each.test for each in checks if each.test and (with_hidden or is_handed_out(each))]
        secret = [each.name for each in checks if each.test and not is_handed_out(each)]
        files |= own if with_hidden else _public_files(assignment, language, own, kept, secret)
    listing = SavedSuite(FORMAT, digest_of(files), saved).to_bytes()
    return {f"{FOLDER}/{name}": content for name, content in files.items()} | {FILE_NAME: listing}


def _public_files(
    assignment: Assignment, language: str, files: dict[str, bytes], public: list[SavedTest], secret: list[str]
) -> dict[str, bytes]:
    saved = read_saved(assignment.folder)
    assert saved
    # A test that does not count may be a hidden one all the same. Format 1 does not say whether there are any.
    if len(public) == len(saved.tests[language]) and not saved.left_out.get(language) and saved.format > 1:
        return files
    if not public:
        return {}
    with open_languages(is_portable()) as tools:
        copy = PublicSuite(files, [test.name for test in public], secret, tools[language])
    copy.refuse_mixtures()
    if not copy.doubtful:
        return copy.files
    if len(copy.doubtful) > MOST_DOUBTFUL:
        raise InputError(
            f"Both public and hidden tests may read {copy.doubtful[0]}, and {len(copy.doubtful) - 1} more files."
            " Put those of the hidden tests in a folder that only they name."
        )
    with solution_in(language, assignment, is_portable()) as solution:

        def read_among(names: list[str]) -> list[str]:
            """A file is read if the tests fail when it is spoilt. A loop over a folder would not miss one."""
            if not solution.first_to_fail(copy.files | dict.fromkeys(names, b"\xff spoilt"), public):
                return []
            half = len(names) // 2
            return read_among(names[:half]) + read_among(names[half:]) if half else names

        unread = set(copy.doubtful).difference(read_among(copy.doubtful))
    return {name: content for name, content in copy.files.items() if name not in unread}


def libraries_for_tests(assignment: Assignment, languages: list[str]) -> dict[str, bytes]:
    """A framework travels with the bundle, so that neither a student nor a CI machine has to install it."""
    if not (assignment.has_suite or assignment.grades_tests):
        return {}
    with open_languages(is_portable()) as tools:
        paths = [path for name in languages for path in tools[name].need(Suites).libraries_to_carry(assignment)]
    return {f"{LIBRARIES_FOLDER}/{path.name}": path.read_bytes() for path in paths}


def code_to_catch(assignment: Assignment) -> dict[str, bytes]:
    """The solution and its variants, without which no item with `catches` can be graded."""
    folders = [*assignment.provided, "variants"] if any(item.catches for item in assignment.items) else []
    paths = [path for name in folders for path in files_of(assignment.folder / name)]
    paths = [path for path in paths if path.suffix not in compiled_suffixes()]
    return {path.relative_to(assignment.folder).as_posix(): path.read_bytes() for path in paths}


def items_in(settings: dict[str, Any], plan: Plan, languages: list[str], with_hidden: bool) -> list[dict[str, Any]]:
    """The items, naming just the tests that the copy has. For students, the bugs lose their telling names."""
    items = []
    for item in settings["items"]:
        own = {key: value for key, value in item.items() if key not in ("tests", "hidden_tests")}
        checks = [check for language in languages for check in plan.checks_in(language) if check.item == item["id"]]
        for key, hidden in (("tests", False), ("hidden_tests", True)):
            tests = [check for check in checks if check.test and (with_hidden or is_handed_out(check))]
            names = [check.name for check in tests if check.hidden == hidden]
            own |= {key: names} if names else {}
        if own.get("catches") and not with_hidden:
            own["catches"] = [f"bug-{number}" for number, _ in enumerate(set(own["catches"]), 1)]
        items.append(own)
    return items
