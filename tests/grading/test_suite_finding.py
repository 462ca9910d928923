"""The framework says what a test is, and Gradescope's marks on a test mean what they mean there."""

import json
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from support import ROOT, edit, files_in, grade, item, lost, refusal, run, thorough, write
from test_suites import BANK, CODE, adopted

from grader.languages.java.tools.junit import installed_jars
from grader.report.gradescope import gradescope_json
from grader.report.text import describe_item

RELEASED = ROOT / "tests/samples/format-2"
WRONG = edit(CODE, "a + b", "a + b + (a == 7)")
WRONG_JAVA = edit(BANK, "a + b", "a + b + (a == 7 ? 1 : 0)")
JUPITER = "import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.*;\n"
PARAMS = "import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;\n"
VINTAGE = "import static org.junit.Assert.*; import org.junit.*;\n"


def saved(folder):
    (tests,) = json.loads((folder / "suite.json").read_text())["tests"].values()
    return {test["name"]: test for test in tests}


def failing(result):
    return {failure.check for each in result.items for failure in each.failures}


def handed_out(folder):
    done = run("handout", folder, "--out", folder.parent / "out")
    assert done.returncode == 0, done.stderr
    paths = (path for path in (folder.parent / "out").rglob("*") if path.is_file() and path.suffix not in ".jar.whl")
    return "".join(path.read_text(errors="replace") for path in paths)


def test_pytest_finds_what_no_search_of_the_text_would(tmp_path):
    head = "import sys, unittest, pytest\nfrom bank import deposit\n"
    one_case = head + "class T(unittest.TestCase):\n    def test_it(self): self.assertEqual(deposit(1, 1), 2)\n"
    tests = {
        "contract.py": head + "class Contract:\n    def test_adds(self): assert deposit(self.a, 1) == self.a + 1\n",
        "seven.py": "from contract import Contract\nclass TestSeven(Contract):\n    a = 7\n",
        "made.py": head
        + "def make(a):\n    def check(): assert deposit(a, 0) == a\n    return check\ntest_0 = make(0)\n",
        "bare.py": one_case + "unittest.main()\n",
        "exits.py": one_case + "sys.exit(pytest.main([__file__]))\n",
        "asks.py": "input()\n",
        "dies.py": "import os\nos._exit(0)\n",
        "loader.py": "def load_tests(loader, tests, pattern): return tests\n",
    }
    folder, said = adopted(tmp_path, CODE, tests)
    names = {"seven.py::TestSeven::test_adds", "made.py::test_0", "bare.py::T::test_it", "exits.py::T::test_it"}
    assert saved(folder).keys() == names
    assert "asks.py" in said and "dies.py" in said and "load_tests" in said
    result = grade(WRONG, folder)
    assert failing(result) == {"seven.py::TestSeven::test_adds"}
    assert "self.a + 1  # <-- fails here" in item(result, "seven").failures[0].repro
    assert run("cases", folder).returncode == 0


def test_junit_5_finds_inherited_nested_and_overloaded_tests(tmp_path):
    overloads = """
        class Outer {
            static class Inner { @Test void adds() { assertEquals(8, Bank.deposit(7, 1)); } }
            @Test void sum() { assertEquals(7, Bank.deposit(7, 0)); }
            @Test void sum(TestInfo info) { assertEquals(2, Bank.deposit(1, 1)); }
            @ParameterizedTest @ValueSource(ints = {7, 8}) void sum(int a) { assertEquals(a + 2, Bank.deposit(a, 2)); }
        }"""
    tests = {
        "Contract.java": JUPITER + "abstract class Contract { abstract int a();"
        " @Test void adds() { assertEquals(a() + 3, Bank.deposit(a(), 3)); } }",
        "Seven.java": "class Seven extends Contract { int a() { return 7; } }",
        "Outer.java": JUPITER + PARAMS + dedent(overloads),
    }
    folder, _ = adopted(tmp_path, BANK, tests)
    failed = {"Seven::adds", "Outer::Inner::adds", "Outer::sum()", "Outer::sum(int)[1]"}
    assert saved(folder).keys() == failed | {"Outer::sum(TestInfo)", "Outer::sum(int)[2]"}
    result = grade(WRONG_JAVA, folder)
    assert failing(result) == failed
    assert all("fails here" in failure.repro for each in result.items for failure in each.failures)


def test_junit_4_finds_inherited_and_nested_tests_and_runs_each_once(tmp_path):
    adds = "@Test public void adds() { assertEquals(8, Bank.deposit(7, 1)); }"
    tests = {
        "Contract.java": f"{VINTAGE}public abstract class Contract {{ {adds} }}",
        "Seven.java": "public class Seven extends Contract {}",
        "Outer.java": f"{VINTAGE}public class Outer {{ public static class Inner {{ {adds} }} static class Aid {{}} }}",
        "All.java": "import org.junit.runner.*; import org.junit.runners.*;\n"
        "@RunWith(Suite.class) @Suite.SuiteClasses({Seven.class}) public class All {}",
    }
    folder, said = adopted(tmp_path, BANK, tests)
    assert saved(folder).keys() == {"Seven::adds", "Outer::Inner::adds"} and "does not count" not in said
    assert grade(WRONG_JAVA, folder).total == 0


@pytest.mark.thorough
def test_a_parameterized_class(tmp_path):
    jars = installed_jars(Path.home() / ".m2/repository", tmp_path)[5]
    if not any(b"ParameterizedClass" in jar.read_bytes() for jar in jars):
        pytest.skip("It needs JUnit 5.13 or later in Maven's folder.")
    test = """
        @ParameterizedClass @ValueSource(ints = {1, 7})
        class Each {
            @Parameter int a;
            @Test void adds() { assertEquals(a + 1, Bank.deposit(a, 1)); }
            @Test void charges() { assertEquals(2, Bank.fee()); }
        }"""
    solution = BANK | {jar.name: jar.read_bytes() for jar in jars}
    folder, _ = adopted(tmp_path, solution, {"Each.java": JUPITER + PARAMS + dedent(test)})
    assert grade(BANK, folder).total == 100
    assert failing(grade(WRONG_JAVA, folder)) == {"Each::adds[2]"}
    assert lost(grade(edit(BANK, "int fee", "int cost"), folder)) == {"charges"}


def test_doctests_are_judged_as_by_doctest(tmp_path):
    code = '''
        def _dots(n):
            """
            >>> _dots(3)
            'wait...'
            """
            return "wait" + "." * n

        def upto(n):
            """
            >>> upto(9)  # doctest: +ELLIPSIS
            [0, ..., 8]
            """
            return list(range(n))
        '''
    code = {"dots.py": dedent(code)}
    done = run("new", "lab", "--from", "dots.py", "--tests", "dots.py", cwd=write(tmp_path, code))
    assert done.returncode == 0, done.stderr
    assert grade(code, tmp_path / "lab").total == 100
    assert lost(grade(edit(code, '"." * n', '"ing"'), tmp_path / "lab")) == {"dots"}


def test_gradescopes_meanings_in_python(tmp_path):
    tests = """
        import unittest
        from gradescope_utils.autograder_utils.decorators import *
        from bank import deposit

        class T(unittest.TestCase):
            @partial_credit(4)
            @visibility("visible")
            def test_open(self, set_score):
                set_score(5 if deposit(7, 0) == 7 else 1)

            @weight(0)
            @partial_credit(0)
            @visibility("visible")
            def test_extra(self, set_score):
                if deposit(7, 0) == 7:
                    set_score(3)

            @weight(2)
            @visibility("visible")
            @hide_errors("Look again.")
            def test_terse(self):
                self.assertEqual(deposit(7, 91001), 91008)

            @weight(2)
            @visibility("after_due_date")
            def test_due(self):
                self.assertEqual(deposit(7, 91002), 91009)

            @weight(2)
            def test_by_default(self):
                self.assertEqual(deposit(7, 91003), 91010)

            def test_weightless(self):
                self.assertEqual(deposit(7, 91004), 91011)
        """
    runner = """
        from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
        WHEN = "after_published"
        if __name__ == "__main__":
            JSONTestRunner(visibility=WHEN, stdout_visibility="hidden").run(None)
        """
    write(tmp_path, {"run_tests.py": dedent(runner)})
    folder, _ = adopted(tmp_path, CODE, {"test_bank.py": tests})
    right = json.loads(gradescope_json(grade(CODE, folder)))
    rows = {each["name"].partition(":")[0]: each for each in right["tests"]}
    assert {name: (row["score"], row["max_score"], row.get("visibility")) for name, row in rows.items()} == {
        "open": (5, 4, None),
        "extra": (3, 0, None),
        "terse": (2, 2, None),
        "due": (2, 2, "after_due_date"),
        "by-default": (2, 2, "after_published"),
    }
    assert right["score"] == 14 and {row["status"] for row in rows.values()} == {"passed"}
    for upload in (WRONG, edit(CODE, "    return a + b", "    if b > 9: __import__('os')._exit(0)\n    return 0")):
        result = grade(upload, folder)
        assert result.total == 1
        assert "Look again." in describe_item(item(result, "terse")) and "9100" not in repr(item(result, "terse"))
    text = handed_out(folder)
    assert "test_open" in text and "9100" not in text and "default" not in (tmp_path / "out/README.md").read_text()
    write(tmp_path / "out", CODE)
    run("check", "--json", tmp_path / "r.json", cwd=tmp_path / "out")
    result = json.loads((tmp_path / "r.json").read_text())
    assert (result["total"], result["hidden_points"]) == (8, 6)


OWN_ANNOTATION = """
    package course;
    import java.lang.annotation.*;
    @Retention(RetentionPolicy.RUNTIME)
    public @interface GradedTest {
        String name() default "Unnamed test";
        double max_score() default 1.0;
        String visibility() default "visible";
    }"""


@pytest.mark.parametrize(
    ("junit", "more"), [thorough(VINTAGE, {"course/GradedTest.java": OWN_ANNOTATION}), (JUPITER, {})]
)
def test_gradescopes_meanings_in_java(tmp_path, junit, more):
    test = """
        import course.GradedTest;
        public class BankTest {
            @Test @GradedTest(name = "Small sums", max_score = 3)
            public void small() { assertEquals(2, Bank.deposit(1, 1)); }
            @Test @GradedTest(visibility = "after_due_date")
            public void large() { assertEquals(91008, Bank.deposit(7, 91001)); }
        }"""
    folder, _ = adopted(tmp_path, BANK, {"BankTest.java": junit + dedent(test)} | more)
    rows = json.loads(gradescope_json(grade(WRONG_JAVA, folder)))["tests"]
    assert [(row["name"], row["score"], row["max_score"], row.get("visibility")) for row in rows] == [
        ("small: Small sums", 3, 3, None),
        ("large: Large", 0, 1, "after_due_date"),
    ]
    text = handed_out(folder)
    assert "Small sums" in text and "9100" not in text


def test_no_test_drops_out_of_the_grade_unnoticed(tmp_path):
    tests = "from bank import deposit\ndef test_one(): assert deposit(1, 0) == 1\n"
    tests += "def test_seven(): assert deposit(7, 0) == 7\n"
    folder, _ = adopted(tmp_path, CODE, {"t.py": tests})
    before = (folder / "suite.json").read_text()
    write(folder / "python", WRONG)
    assert "solution fails test_seven" in refusal("cases", folder)
    write(folder, {"python/bank.py": CODE["bank.py"], "suite/t.py": tests + "def test_more(): pass\n"})
    assert "No item names t.py::test_more" in refusal("cases", folder)
    assert (folder / "suite.json").read_text() == before


def test_a_released_list_that_lacks_tests_grades_nobody_until_it_is_mended(tmp_path):
    folder = shutil.copytree(RELEASED / "inherited", tmp_path / "lab")
    upload = write(tmp_path / "upload", WRONG)
    for command in (("grade", upload, "-a", folder), ("handout", folder, "--out", tmp_path / "out")):
        assert "test_adds. Run: grader cases" in refusal(*command)
    assert "No item names seven.py::TestSeven::test_adds" in refusal("cases", folder)
    toml = {"assignment.toml": (folder / "assignment.toml").read_text()}
    write(folder, edit(toml, "tests = [", 'tests = ["seven.py", '))
    assert run("cases", folder).returncode == 0
    assert grade(WRONG, folder).total == 50


def test_a_released_list_that_is_whole_still_grades(tmp_path):
    folder = ROOT / "tests/samples/format-2/slug"
    assert json.loads((folder / "suite.json").read_text())["format"] == 1
    done = run("grade", write(tmp_path, files_in(folder, "python")), "-a", folder, "--json", tmp_path / "r.json")
    assert done.returncode == 0, done.stderr
    result = json.loads((tmp_path / "r.json").read_text())
    assert result["total"] == result["max_score"] > 0
