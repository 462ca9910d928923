"""Grading the tests that students write."""

import json
import shutil
import zipfile

import pytest
from support import ROOT, edit, files_in, grade, item, refusal, run, thorough, write

from grader.report.html import student_page

YEARS = ROOT / "docs/examples/own-tests"
CODE = (YEARS / "python/years.py").read_text()
JAVA = {"Years.java": (YEARS / "java/Years.java").read_text()}


def with_tests(*claims, head="from years import is_leap\n"):
    tests = "".join(f"\ndef test_{number}():\n    {claim}\n" for number, claim in enumerate(claims))
    return {"years.py": CODE, "my checks (2).py": head + tests}


def junit(*bodies):
    tests = "".join(f"@Test public void t{number}() {{ {body} }}\n" for number, body in enumerate(bodies))
    return JAVA | {
        "Mine.java": f"import org.junit.Test; import static org.junit.Assert.*;\npublic class Mine {{\n{tests}}}"
    }


@pytest.mark.parametrize(
    ("files", "points"),
    [
        (with_tests("assert True"), 0),
        (with_tests("assert False", "assert is_leap(1900)"), 0),
        thorough(with_tests("while True: assert is_leap"), 0),
        (with_tests("assert is_leap(2000)", "assert not is_leap(1900)"), 4),
        (with_tests("assert helper()", "assert is_leap(2000)", head="from years import is_leap, helper\n"), 2),
        (with_tests("seen.append(1); assert False", "assert seen", head="seen = []\n"), 0),
        (with_tests(*["assert random.random() < 0.7"] * 12, head="import random\n"), 0),
        ({"hw.py": CODE, "t.py": "import hw\ndef test_it():\n    assert hw.is_leap(2000)"}, 2),
        ({"years.py": f"{CODE}\ndef test_it():\n    assert is_leap(2000)\n\ntest_it()\n"}, 2),
        ({"t.py": "from years import *\ndef test_it():\n    assert is_leap(2000)"}, 2),
        ({"years.py": CODE}, 0),
        (junit("assertTrue(true);", "fail();"), 0),
        thorough(junit("while (true) {}", "assertTrue(Years.mine());", "assertFalse(Years.isLeap(1900));"), 2),
    ],
)
def test_tests_earn_the_bugs_that_they_catch(files, points):
    assert item(grade(files, YEARS, only=["bugs"]), "bugs").points == points


def test_a_test_that_loops_costs_only_itself(tmp_path):
    folder = shutil.copytree(YEARS, tmp_path / "lab")
    with (folder / "assignment.toml").open("a") as file:
        file.write("\n[limits]\ncall_seconds = 0.2\n")
    files = with_tests("while True: pass", "assert is_leap(2000)")
    assert item(grade(files, folder, only=["bugs"]), "bugs").points == 2


def test_the_report_says_which_test_caught_what_and_why_one_does_not_count():
    result = grade(with_tests("assert is_leap(1900)", "assert is_leap(2000)"), YEARS)
    bugs = item(result, "bugs")
    assert bugs.details == (
        "test_0 (my checks (2).py, line 3) does not count, since an assertion fails with a right solution.",
        "The bug no-century is caught by test_1 (my checks (2).py, line 6).",
    )
    assert [failure.hint for failure in bugs.failures] == ["Is 1900 a leap year?"]
    assert "is caught by test_1" in student_page(result)


def test_nothing_of_our_code_reaches_the_report():
    files = with_tests(
        "assert inspect.getsource(is_leap)",
        "assert open(inspect.getfile(is_leap)).read()",
        f"assert open({str(YEARS / 'python/years.py')!r}).read()",
        "raise type(str(is_leap.__code__.co_consts), (Exception,), {})(is_leap.__code__.co_consts)",
        head="import inspect\nfrom years import is_leap\n",
    )
    bugs = item(grade(files, YEARS, only=["bugs"]), "bugs")
    assert [detail.partition("since ")[2].removesuffix(" with a right solution.") for detail in bugs.details] == [
        "it raises OSError",
        "it raises FileNotFoundError",
        "it raises PermissionError",
        "it raises an exception",
    ]
    assert "400" not in repr(bugs)


def test_a_test_must_pass_on_every_right_variant(tmp_path):
    folder = shutil.copytree(YEARS, tmp_path / "lab")
    with (folder / "variants/python.toml").open("a") as file:
        file.write('[[variants]]\nname = "renamed"\nedits = [["is_leap(year):", "is_leap(y):\\n    year = y"]]\n')
    assert item(grade(with_tests("assert is_leap(year=2000)"), folder), "bugs").points == 0


@pytest.mark.parametrize(
    ("files", "points", "percent"),
    [(with_tests("assert is_leap(2024)", "assert is_leap(1900)"), 1.5, 75), (junit("Years.isLeap(4);"), 1.33, 66)],
)
def test_coverage_is_of_the_students_code_by_their_passing_tests(files, points, percent):
    result = grade(files, YEARS, only=["reach"])
    assert item(result, "reach").points == points
    assert f"reach {percent}% of its statements.\nNever reached in " in result.notes[-1].text


def test_a_self_check_shows_coverage_and_says_what_it_leaves_out(tmp_path):
    done = run("handout", YEARS, "--language", "python", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    texts = [path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file()]
    assert not any(b"no-century" in text or b"% 400" in text for text in texts)
    write(tmp_path, files_in(YEARS, "python"))
    done = run("check", "--json", tmp_path / "r.json", cwd=tmp_path)
    assert done.returncode == 0 and "reach 100%" in done.stdout and "is not checked here" in done.stdout
    result = json.loads((tmp_path / "r.json").read_text())
    assert (result["total"], result["hidden_points"]) == (6, 4)


def test_students_may_be_given_the_code_and_write_only_tests(tmp_path):
    folder = shutil.copytree(YEARS, tmp_path / "lab", ignore=shutil.ignore_patterns("checks.py", "*.json", "java*"))
    head, _, bugs, _ = (folder / "assignment.toml").read_text().split("[[items]]")
    write(
        folder, {"assignment.toml": f"{head.replace('= 10', '= 4')}[[items]]{bugs}", "template/python/years.py": CODE}
    )
    variants = (folder / "variants/python.toml").read_text().replace('loses = ["is-leap"]', "")
    write(folder, {"variants/python.toml": variants})
    assert run("audit", folder).returncode == 0
    done = run("handout", folder, "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    write(tmp_path / "out", with_tests("assert is_leap(4)"))
    done = run("check", "--html", tmp_path / "r.html", "--junit", tmp_path / "r.xml", cwd=tmp_path / "out")
    assert done.returncode == 0 and "reach 75%" in done.stdout, done.stdout + done.stderr


def test_a_gradescope_bundle_carries_the_variants(tmp_path):
    assert run("gradescope", YEARS, "--language", "python", "--out", tmp_path / "a.zip").returncode == 0
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path)
    assert grade(files_in(YEARS, "python"), tmp_path / "assignment").total == 10


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"no-century"', '"no-centuries"', "which is not in variants/python.toml"),
        ('"False"', '"("', "does not compile"),
    ],
)
def test_a_bug_that_cannot_be_run_is_the_authors_error(tmp_path, old, new, message):
    folder = shutil.copytree(YEARS, tmp_path / "lab")
    write(folder, edit({"variants/python.toml": (folder / "variants/python.toml").read_text()}, old, new))
    assert message in refusal("cases", folder)
