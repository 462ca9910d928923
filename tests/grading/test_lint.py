"""Marks for tidy code, from the real Ruff and Checkstyle."""

import json
import os
import shutil
import sys
from pathlib import PurePosixPath

import pytest
from support import ROOT, edit, files_in, grade, grader_for, item, refusal, run, variant, write

from grader.assignment.load import load_assignment
from grader.assignment.variants import load_variants
from grader.authoring.audit.trials import grade_variant
from grader.cli.selfcheck import is_finished
from grader.grading.lint.verdict import needs_linting_again
from grader.grading.uploads.upload import read_upload
from grader.model.errors import InputError
from grader.model.result import Person, Result
from grader.report import github
from grader.report.feedback import feedback_text
from grader.report.gradescope import gradescope_json

TIDY = ROOT / "docs/examples/tidy"
LANGUAGES = pytest.mark.parametrize("language", ["python", "java"])
PYTHON, JAVA = files_in(TIDY, "python"), files_in(TIDY, "java")
FINE, JAVA_FINE = "    if days_late <= FREE_DAYS:\n", "        if (daysLate <= FREE_DAYS) {\n"
MAY_BORROW = "return books_out < MOST_BOOKS and owed < HIGHEST_FINE"
SUPPRESSIBLE = """<?xml version="1.0"?>
<module name="Checker">
  <module name="SuppressWarningsFilter"/>
  <module name="SuppressWithPlainTextCommentFilter"/>
  <module name="TreeWalker">
    <module name="SuppressWarningsHolder"/>
    <module name="SuppressionCommentFilter"/>
    <module name="SuppressWithNearbyCommentFilter"/>
    <module name="NeedBraces"/>
  </module>
</module>
"""


def untidy(language):
    return variant("untidy", language, TIDY)


def style(files, assignment=TIDY, **options):
    return item(grade(files, assignment, **options), "style")


def found(marked):
    return [(each.kind, each.location.line, each.points) for each in marked.lint.findings]


def changed(tmp_path, *pairs, more="", files=None):
    """A copy of the example, with its assignment.toml edited."""
    folder = shutil.copytree(TIDY, tmp_path / "tidy")
    toml = edit({"assignment.toml": (folder / "assignment.toml").read_text() + more}, *pairs)
    return write(folder, toml | (files or {}))


@pytest.mark.parametrize(("language", "name", "line"), [("python", "built-in-name", 13), ("java", "naming-style", 14)])
def test_each_finding_costs_a_tenth_and_is_told_on_its_line(language, name, line):
    assert grade(files_in(TIDY, language), TIDY).total == 20
    result = grade(untidy(language), TIDY)
    kinds = [("unused-import", 1), (name, 5), ("boolean-comparison", line), ("long-way-to-a-boolean", line)]
    assert sorted(found(item(result, "style"))) == sorted((*each, 0.5) for each in kinds)
    assert (result.total, is_finished(result), Result.from_json(result.to_json())) == (18, False, result)
    (path,) = untidy(language)
    for text in (feedback_text(result), gradescope_json(result), github.summary(result)):
        assert f"{path}, line 1: `" in text and "is imported but never used. Remove the import. (-0.5)" in text
    commands = github.annotations(result, PurePosixPath())
    assert len(commands) == 4 and commands[0].startswith(f"::warning file={path},line=1,title=An import that is not")


def test_a_kind_costs_twice_at_most_and_the_item_never_goes_below_nothing():
    flood = style(edit(PYTHON, FINE, "".join(f"    unused_{n} = 1\n" for n in range(40)) + FINE))
    assert (flood.points, len(flood.lint.findings), flood.lint.unlisted) == (4, 10, 30)
    habits = "import {0}\nspare_{0} = 1\n{1} = 1\n{2} = {1}\n{3} = {2} == True\n{3} == 1\n{3} = {3} == None\n"
    lines = (habits.format("os", "l", "sum", "aB") + habits.format("re", "O", "max", "cD")).splitlines()
    worst = style(edit(PYTHON, FINE, "".join(f"    {line}\n" for line in lines) + FINE))
    assert (worst.points, sum(each.points for each in worst.lint.findings), len(worst.lint.findings)) == (0, 5, 16)


def test_nothing_of_a_students_switches_a_rule_off(tmp_path):
    quiet = "import math  # noqa: F401  # ruff: ignore[F401]\n# ruff: noqa\n# ruff: disable[E712]"
    settings = {"ruff.toml": "[lint]\nselect = []\n", "pyproject.toml": '[tool.ruff]\nexclude = ["*"]\n'}
    work = write(tmp_path / "work", edit(untidy("python"), "import math", quiet) | settings | {".gitignore": "*"})
    assert grader_for(TIDY).grade(read_upload(work), Person("1", "Ada")).total == 18

    own = {"ruff.toml": 'fix = true\n[lint]\nselect = ["I001", "C901"]\nmccabe.max-complexity = 2\n'}
    tables = '\n[python]\nlint_config = "ruff.toml"\n[java]\nlint_config = "checks.xml"\n'
    folder = changed(tmp_path, more=tables, files=own | {"checks.xml": SUPPRESSIBLE})
    python = edit(PYTHON, "FREE_DAYS = 2", "# isort: skip_file\nimport sys\nimport os\nFREE_DAYS = 2")
    # The template has the first line of the function, but the student made it tangled.
    python = edit(python, FINE, "    if days_late == 0:\n        return 0\n" + FINE)
    assert found(style(python, folder)) == [("I001", 2, 0.5), ("tangled", 10, 0.5)]
    bare = "// CHECKSTYLE:OFF\nif (daysLate == 0) return 0; // SUPPRESS CHECKSTYLE NeedBraces\n"
    java = edit(JAVA, "public class", '@SuppressWarnings("all") public class', JAVA_FINE, bare + JAVA_FINE)
    assert [(each.title, each.location.line) for each in style(java, folder).lint.findings] == [("Need braces", 9)]


@LANGUAGES
def test_the_template_earns_nothing(language):
    marked = style(files_in(TIDY / "template", language))
    assert (marked.points, marked.not_started) == (0, True)


@pytest.mark.parametrize(
    ("files", "points"),
    [
        ({"library.py": "def fine(days):\n    pass\ndef may_borrow(books, owed):\n    pass\n"}, 0),
        ({"library.py": "def fine(days):\n    return days\ndef may_borrow(books, owed):\n    return True\n"}, 0),
        ({"library.py": "def fine(days):\n    return days * 25\n"}, 2.5),
        (edit(PYTHON, MAY_BORROW, "return False"), 2.5),
        (edit(PYTHON, MAY_BORROW, "return owed > books_out"), 5),
        (edit(JAVA, "booksOut < MOST_BOOKS && owed < HIGHEST_FINE", "true"), 2.5),
    ],
    ids=["stubs", "guesses", "one missing", "one guess", "wrong but written", "one guess in Java"],
)
def test_only_what_is_written_earns_marks_for_its_style(files, points):
    assert style(files).points == style(files, only=["style"]).points == points


def test_a_script_that_only_guesses_is_not_written(tmp_path):
    folder = shutil.copytree(ROOT / "docs/examples/problem-set", tmp_path / "scripts")
    with (folder / "assignment.toml").open("a") as toml:
        toml.write('\n[[items]]\nid = "style"\ntitle = "Style"\npoints = 3\nextra_credit = true\nlint = true\n')
    head = 'extra_credit = 3\nlanguages = ["python"]\n'
    (folder / "assignment.toml").write_text(head + (folder / "assignment.toml").read_text())
    right = files_in(folder, "python")
    assert style(right | {"tip.py": "input()\nprint(18.5)\n"}, folder).lint.written == 66
    assert style(right | {"tip.py": "print(float(input()) * 2)\n"}, folder).lint.written == 100


def test_what_the_template_or_the_assignment_chose_costs_nothing(tmp_path):
    given = "import os\n\n\ndef helper(l):\n    raise NotImplementedError\n"
    folder = changed(tmp_path, files={"template/python/library.py": given})
    own = given.replace("raise NotImplementedError", "l = l[1:]\n    return l") + PYTHON["library.py"]
    own = own.replace("may_borrow", "mayBorrow").replace("days_late", "daysLate")
    assert found(style({"library.py": own}, folder)) == []
    assert found(style({"library.py": own.replace("import os", "import re")}, folder)) == [("unused-import", 1, 0.5)]


def test_a_repaired_file_is_charged_only_for_what_its_student_wrote():
    slip = grade(edit(untidy("python"), "def fine(days_late):", "def fine(days_late)"), TIDY)
    assert (bool(slip.repairs), item(slip, "style").points) == (True, 3)
    # The import is used, though only in a function that does not compile. That function earns nothing.
    python = style(edit(untidy("python"), "min(sum, 500)", "math.floor(sum $ 500 $)"))
    java = style(edit(untidy("java"), "Math.min(Total, 500)", "new Scanner(Total)"))
    for marked in (python, java):
        assert {kind for kind, _, _ in found(marked)} == {"boolean-comparison", "long-way-to-a-boolean"}
        assert marked.points == 1.5


def test_a_notebook_may_do_what_notebooks_do(tmp_path):
    sources = ["import math\nimport os", "%timeit math.sqrt(2)", PYTHON["library.py"], "fine(3) + 1", "x = 1\nl = x"]
    cells = [{"cell_type": "markdown", "source": "Lab"}, *({"cell_type": "code", "source": each} for each in sources)]
    work = write(tmp_path, {"library.ipynb": json.dumps({"cells": cells})})
    marked = item(grader_for(TIDY).grade(read_upload(work), Person("1", "Ada")), "style")
    assert [(each.code, each.location.cell, each.location.line) for each in marked.lint.findings] == [
        ("import os", 2, 2),
        ("l = x", 6, 2),
    ]


def test_java_that_compiles_is_read_or_left_to_a_person():
    body = untidy("java")["Library.java"].partition("Library {")[2].rstrip().removesuffix("}")
    assert style({"Library.java": body + "void main() {}\n"}).points == 3.5  # A compact file.
    # Debian's Checkstyle is older than sealed classes.
    sealed = style(
        {"Library.java": untidy("java")["Library.java"] + "sealed interface A {}\nrecord B() implements A {}"}
    )
    assert (sealed.status, sealed.points) in (("review", 0), ("failed", 3))


def test_with_no_points_it_is_advice(tmp_path):
    folder = changed(tmp_path, "points = 20", "points = 15", "points = 5\n", "points = 0\n")
    result = grade(untidy("python"), folder)
    assert (result.total, is_finished(result), len(result.lint_findings)) == (15, True, 4)
    assert {command.split()[0] for command in github.annotations(result, PurePosixPath())} == {"::notice"}
    done = run("check", TIDY / "variants/python/untidy", "-a", folder)
    assert done.returncode == 0 and "This is advice" in done.stdout and "at library.py, line 5" in done.stdout


def test_without_its_linter_the_item_is_undecided_and_the_rest_is_graded(tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "javac").symlink_to(shutil.which("javac"))
    bare = {"env": {"PATH": str(tools)}}
    wrong = write(tmp_path / "work", edit(JAVA, "<= FREE_DAYS", "< FREE_DAYS"))
    done = run("check", wrong, "-a", TIDY, "--all", "--json", tmp_path / "r.json", **bare)
    result = Result.from_json((tmp_path / "r.json").read_text())
    assert (done.returncode, [each.status for each in result.items]) == (3, ["failed", "passed", "error"])
    assert result.undecided and item(result, "style").points == 0
    assert done.stdout.index("not checked") < done.stdout.index("fine(2)") < done.stdout.index("apt install checkstyle")
    assert "apt install checkstyle" in run("doctor", **bare).stdout
    assert "apt install checkstyle" in refusal("cases", changed(tmp_path), **bare)


def test_a_result_from_another_version_of_the_linter_is_not_kept():
    text = grade(PYTHON, TIDY).to_json()
    assert not needs_linting_again(Result.from_json(text))
    assert needs_linting_again(Result.from_json(text.replace('"Ruff 0.', '"Ruff 00.')))


def test_a_solution_that_loses_its_own_marks_for_style_is_refused(tmp_path):
    folder = changed(tmp_path, "points = 20", 'points = 20\nlanguages = ["python"]')
    write(folder / "python", edit(PYTHON, "FREE_DAYS = 2", "import os\nFREE_DAYS = 2"))
    done = run("cases", folder)
    assert done.returncode == 1 and "library.py, line 1: `os` is imported but never used" in done.stderr
    assert "loses points of style" in refusal("grade", TIDY / "python", "-a", folder)


def test_the_audit_minds_a_variants_style_only_if_it_says_so():
    for each in load_variants(load_assignment(TIDY)):
        result = grade_variant(grader_for(TIDY), each)
        assert not each.differences(result)
        assert ("style" in [marked.id for marked in result.items]) == (each.name == "untidy")


@pytest.mark.parametrize(
    ("pairs", "more", "message"),
    [
        (("lint = true", "lint = true\nmanual = true"), "", "the linter alone decides it"),
        ((), '[[items]]\nid = "b"\ntitle = "B"\npoints = 0\nlint = true', "the same findings as style"),
        ((), '[[items]]\nid = "b"\ntitle = "B"\npoints = 0', "must have points above 0"),
        ((), '[python]\nlint_config = "ruf.toml"', "There is no ruf.toml"),
        ((), '[python]\nlint_config = "../ruff.toml"', "put it beside assignment.toml"),
        (("lint = true", "manual = true"), '[java]\nlint_config = "checks.py"', 'No item has "lint = true"'),
    ],
)
def test_a_slip_in_the_settings_is_refused_at_its_line(tmp_path, pairs, more, message):
    with pytest.raises(InputError, match=rf"line \d\d: .*{message}"):
        load_assignment(changed(tmp_path, *pairs, more=more))


@pytest.mark.parametrize(
    ("language", "config", "cause"),
    [
        ("python", '[lint]\nselect = ["NOPE1"]', "NOPE1"),
        ("java", SUPPRESSIBLE.replace("NeedBraces", "NeedBrace"), "NeedBrace"),
        ("java", "select = []", "which is XML"),
    ],
    ids=["python", "java", "not XML"],
)
def test_settings_that_the_linter_rejects_are_the_authors_error(tmp_path, language, config, cause):
    folder = changed(tmp_path, more=f'[{language}]\nlint_config = "own"', files={"own": config})
    marked = style(files_in(TIDY, language), folder)
    assert (marked.status, marked.points) == ("error", 0)
    assert cause in marked.failures[0].message and f"{os.sep}own" in marked.failures[0].message


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux confines")
def test_ruff_reads_no_file_outside_its_folder(tmp_path):
    outside = write(tmp_path, {"outside.toml": '[lint]\nselect = ["F401"]\n'}) / "outside.toml"
    folder = changed(tmp_path, more='[python]\nlint_config = "own"', files={"own": f'extend = "{outside}"'})
    assert "Permission denied" in style(PYTHON, folder).failures[0].message


@LANGUAGES
def test_a_near_miss_keeps_most_of_its_item_and_all_of_its_style(language):
    result = grade(variant("second-day-costs", language, TIDY), TIDY)
    assert [each.points for each in result.items] == [5.4, 6, 5]
