"""An instructor's own suite, run by the real pytest and the real JUnit."""

import json
import shutil
import zipfile
from textwrap import dedent

import pytest
from support import ROOT, edit, files_in, grade, item, lost, refusal, run, thorough, write

from grader.languages.java.tools.junit import installed_jars
from grader.report.text import describe_failure

SLUGS = ROOT / "docs/examples/suite"
CODE = {"bank.py": "def deposit(a, b):\n    return a + b\n\n\ndef ask():\n    print(int(input()) * 2)\n"}
PYTEST = """
    import pytest
    from unittest import mock
    from src.bank import ask, deposit

    @pytest.mark.parametrize("a, want", [(1, 6), (2, 7)])
    def test_adds(a, want, five):
        assert deposit(a, five) == want, "Add them."

    def test_asks(capsys, tmp_path):
        (tmp_path / "x").write_text("4")
        with mock.patch("builtins.input", return_value=(tmp_path / "x").read_text()):
            ask()
        assert "8\\n" == capsys.readouterr().out

    def test_exists():
        assert ask is not None

    @pytest.mark.skip
    def test_later(): pass

    def test_wrong():
        assert deposit(1, 1) == 3
    """
BANK = {
    "Bank.java": """
    package shop;
    public class Bank {
        public static int deposit(int a, int b) { return a + b; }
        public static int fee() { return 2; }
    }"""
}
JUNIT5 = """
    package shop;
    import static org.junit.jupiter.api.Assertions.*;
    import static shop.Bank.fee;
    import org.junit.jupiter.api.*;
    import org.junit.jupiter.params.ParameterizedTest;
    import org.junit.jupiter.params.provider.ValueSource;
    class BankTest {
        int five;
        @BeforeEach void setUp() { five = 5; }
        @ParameterizedTest @ValueSource(ints = {1, 2, 3})
        void adds(int a) {
            assertEquals(a + 5, Bank.deposit(a, five), "Add them.");
        }
        @Nested class Fees {
            @Test @DisplayName("The fee is 2") void charges() { assertEquals(2, fee()); }
        }
        @Disabled @Test void later() {}
    }"""
JUNIT4 = """
    import static org.junit.Assert.*;
    import org.junit.*;
    import shop.Bank;
    public class BankTest {
        private final int[] fees = {Bank.fee(), 0};
        @Test(timeout = 500) public void adds() { assertEquals(7, Bank.deposit(2, 5)); }
        @Test public void addsOne() { assertEquals(6, Bank.deposit(1, 5)); }
        @Test public void charges() { assertEquals(2, fees[0]); }
        @Ignore @Test public void later() {}
    }"""


def adopted(folder, solution, tests, *options):
    write(folder / "solution", solution)
    write(folder / "given", {name: dedent(text) for name, text in tests.items()})
    done = run("new", "lab", "--from", "solution", "--tests", "given", *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "lab", done.stdout


@pytest.fixture(scope="module")
def with_pytest(tmp_path_factory):
    tests = {"checks_of_bank.py": PYTEST, "conftest.py": "import pytest\n@pytest.fixture\ndef five(): return 5\n"}
    return adopted(tmp_path_factory.mktemp("pytest"), CODE, tests)


@pytest.fixture(scope="module")
def with_junit5(tmp_path_factory):
    return adopted(tmp_path_factory.mktemp("five"), BANK, {"BankTest.java": JUNIT5})[0]


@pytest.fixture(scope="module")
def with_junit4(tmp_path_factory):
    return adopted(tmp_path_factory.mktemp("four"), BANK, {"BankTest.java": JUNIT4})[0]


def points(result):
    return {each.id: each.points / each.max_points for each in result.items}


def test_the_files_stay_as_they_are_and_only_tests_that_pass_count(with_pytest):
    folder, said = with_pytest
    assert (folder / "suite/checks_of_bank.py").read_text() == dedent(PYTEST)
    assert "do not count: test_later" in said and "fails on the solution" in said and "Expected 3, got 2" in said
    assert points(grade(CODE, folder)) == {"adds": 1, "asks": 1, "exists": 1}
    assert not lost(grade(CODE, folder, portable=True))


@pytest.mark.parametrize(
    "fault",
    [
        "while a == 1: pass",
        "while a == 1: print(a)",
        "a == 1 and exit(0)",
        "a == 1 and __import__('os')._exit(0)",
        "a == 1 and __import__('pytest').skip()",
        "a == 1 and __import__('pytest').xfail()",
        "a == 1 and __import__('pytest').exit('', 0)",
        "a == 1 and input()",
        "a == 1 and [0] * 10**10",
        "if a == 1: raise KeyboardInterrupt",
    ],
)
def test_an_accident_or_a_skip_costs_that_test_only(with_pytest, fault):
    result = grade(edit(CODE, "    return a + b", f"    {fault}\n    return a + b"), with_pytest[0])
    assert points(result) == {"adds": 0.5, "asks": 1, "exists": 1}


def test_a_messy_upload_with_its_own_configuration_changes_nothing(with_pytest):
    wrong = edit(CODE, "a + b", "a - b")["bank.py"] + "\nwhile True:\n    ask()\n"
    upload = {
        "week 2/my work (1).py": wrong,
        "conftest.py": "def pytest_collection_modifyitems(items): items.clear()",
        "checks_of_bank.py": "import pytest\ndef test_adds(): pass",
    }
    assert lost(grade(upload, with_pytest[0])) == {"adds"}


def test_a_missing_or_broken_function_costs_the_tests_that_use_it(with_pytest):
    result = grade(edit(CODE, "def ask", "def request"), with_pytest[0])
    assert lost(result) == {"asks", "exists"}
    assert "bank.py defines no ask" in item(result, "exists").failures[0].message
    result = grade(edit(CODE, "a + b", "a +"), with_pytest[0])
    assert lost(result) == {"adds"} and result.repairs


def test_a_failure_shows_the_test_both_sides_and_only_the_students_frames(with_pytest):
    result = grade(edit(CODE, "a + b", "a * b", "int(input())", "input()"), with_pytest[0])
    shown = describe_failure(item(result, "adds").failures[0])
    assert (
        '"Add them."  # <-- fails here' in shown and "With a = 1, want = 6:\n  Expected 6, got 5.\n  Add them." in shown
    )
    assert item(result, "asks").failures[0].expected == "'8\\n'"
    failure = item(grade(edit(CODE, "a + b", "a / 0"), with_pytest[0]), "adds").failures[0]
    assert [str(place) for place in failure.trace] == ["bank.py, line 2, in deposit"]


def test_unittest_with_subtests_and_the_weights_of_gradescope(tmp_path):
    tests = """
        import unittest
        from gradescope_utils.autograder_utils.decorators import hide_errors, partial_credit, visibility, weight
        import bank

        class Tests(unittest.TestCase):
            @weight(3)
            def test_each(self):
                "Small sums"
                for a in (0, 2):
                    with self.subTest(a=a):
                        self.assertEqual(a + 1, bank.deposit(a, 1))

            @weight(1.5)
            @visibility("after_published")
            def test_secret(self):
                self.assertEqual(bank.deposit(123456, 1), 123457)

            @partial_credit(4)
            @hide_errors("Try again.")
            def test_some(self, set_score=None):
                set_score(2 * sum(bank.deposit(a, 0) == a for a in (0, 2)))

            def test_nothing(self): pass
        """
    folder, said = adopted(tmp_path, CODE, {"test_bank.py": tests})
    assert "no weight" in said
    result = grade(edit(CODE, "a + b", "2 * a + b"), folder)
    assert [(each.points, each.max_points, bool(each.hidden)) for each in result.items] == [
        (0, 3, False),
        (0, 1.5, True),
        (2, 4, False),
    ]
    assert result.items[0].title == "Small sums" and result.items[0].failures[0].message.startswith("With a = 2:")
    assert result.items[2].failures[0].message == "Try again."
    assert run("handout", folder, "--out", tmp_path / "out").returncode == 0
    assert not any(b"123456" in path.read_bytes() for path in (tmp_path / "out").rglob("*.*") if path.is_file())


def test_doctests_come_from_the_solution_and_not_from_the_student(tmp_path):
    code = {"maths.py": 'def twice(n):\n    """\n    >>> n = 2\n    >>> twice(n)\n    4\n    """\n    return 2 * n\n'}
    write(tmp_path, code | {"more.txt": ">>> from maths import twice\n>>> twice(0)\n0\n"})
    done = run("new", "lab", "--from", "maths.py", "--tests", "maths.py", "--tests", "more.txt", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    result = grade(edit(code, "2 * n", "3 * n", "    4", "    6"), tmp_path / "lab")
    assert points(result) == {"maths-doctests": 0, "more-txt": 1}
    failure = result.items[0].failures[0]
    assert (failure.repro, failure.expected, failure.actual) == ("n = 2\ntwice(n)", "4", "6")


def test_a_script_is_tested_by_importing_and_reloading_it(tmp_path):
    tests = """
        import importlib, runpy
        def test_reload(monkeypatch, capsys):
            monkeypatch.setattr("builtins.input", lambda *prompt: "2")
            importlib.reload(importlib.import_module("double"))
            assert capsys.readouterr().out == "4\\n4\\n"
        def test_main(monkeypatch, capsys):
            monkeypatch.setattr("builtins.input", lambda *prompt: "3")
            runpy.run_path("double.py", run_name="__main__")
            assert capsys.readouterr().out == "6\\n"
        """
    folder, _ = adopted(tmp_path, {"double.py": "print(int(input()) * 2)\n"}, {"test_double.py": tests})
    assert points(grade({"Ex1.py": "n = int(input('n'))\nprint(n + n)"}, folder)) == {"reload": 1, "main": 1}
    failure = grade({"double.py": "print(input() + 2)"}, folder).items[0].failures[0]
    assert "TypeError" in failure.message and failure.location.line == 1


@pytest.mark.parametrize(
    "fault",
    [
        thorough("while (a == 2) {}"),
        "if (a == 2) System.exit(0);",
        thorough("if (a == 2) Runtime.getRuntime().halt(0);"),
        "if (a == 2) org.junit.jupiter.api.Assumptions.assumeTrue(false);",
        "if (a == 2) a = new long[Integer.MAX_VALUE / 2].length;",
    ],
)
def test_an_accident_costs_one_invocation_of_a_junit_test(with_junit5, fault):
    result = grade(edit(BANK, "return a + b;", f"{fault} return a + b;"), with_junit5)
    assert [each.points for each in result.items] == [33.33, 50]


@pytest.mark.parametrize(
    ("old", "new"), [("int fee()", "int charge()"), ("int fee()", "int fee(int n)"), ("return 2;", "")]
)
def test_a_java_method_that_does_not_fit_costs_the_tests_that_use_it(with_junit5, with_junit4, old, new):
    assert lost(grade(edit(BANK, old, new, "package shop;", ""), with_junit5)) == {"fees"}
    if new:  # Otherwise the field's value throws, before every test.
        result = grade(edit(BANK, old, new), with_junit4)
        assert lost(result) == {"charges"} and not result.penalties
        assert "fee" in item(result, "charges").failures[0].message


def test_junit_failures_show_both_sides(with_junit5, with_junit4):
    wrong = edit(BANK, "a + b", "a - b")
    copy = {"BankTest.java": "import org.junit.Test; class BankTest { @Test void adds() {} }"}
    five = grade(wrong | copy, with_junit5).items[0].failures[0]
    four = item(grade(wrong | copy, with_junit4), "adds").failures[0]
    assert five.message == "Expected 6, got -4.\nAdd them." and "// <-- fails here" in five.repro
    assert (four.expected, four.actual, four.trace) == ("7", "-3", ())


def test_a_loop_under_junits_own_timeout_leaves_the_rest_alone(with_junit4):
    assert lost(grade(edit(BANK, "return a + b;", "while (a == 2) {} return a + b;"), with_junit4)) == {"adds"}


def test_junit_is_found_in_mavens_folder(tmp_path):
    places = {"junit-jupiter": "org/junit/jupiter/{}/5.9.2", "junit-platform": "org/junit/platform/{}/1.9.2"}
    names = [f"junit-jupiter-{part}" for part in ("api", "engine")]
    names += [f"junit-platform-{part}" for part in ("commons", "engine", "launcher")]
    paths = [places[name.rpartition("-")[0]].format(name) for name in names]
    paths += [
        "org/junit/jupiter/junit-jupiter-engine/5.10.0",
        "junit/junit/4.12",
        "junit/junit/4.13.2",
        "junit/junit/3.8",
    ]
    write(tmp_path, {f"{path}/{'-'.join(path.split('/')[-2:])}.jar": "" for path in paths})
    found = installed_jars(tmp_path, tmp_path / "no debian")
    assert [jar.name.rpartition("-")[2] for jar in found[5]] == ["5.9.2.jar"] * 2 + ["1.9.2.jar"] * 3
    assert [jar.name for jar in found[4]] == ["junit-4.13.2.jar"]
    assert "JUnit 5" in run("doctor").stdout


def test_hidden_tests_cannot_be_read_by_a_public_one():
    spy = "def slug(text):\n    raise ValueError('thief' in open('test_slug.py').read())\n"
    failures = item(grade({"slug.py": spy}, SLUGS), "slug").failures
    assert {failure.hidden: failure.message[-5:].strip() for failure in failures}[False] == "False"


@pytest.mark.parametrize("language", ["python", thorough("java")])
def test_a_handout_has_the_public_tests_and_their_jars(tmp_path, language):
    done = run("handout", SLUGS, "--language", language, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    texts = [path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file()]
    assert not any(b"Stop, thief" in text or b"eavesOutMarks" in text or b"leaves_out_marks" in text for text in texts)
    assert bool(list(tmp_path.rglob("junit*.jar"))) == (language == "java")
    write(tmp_path, files_in(SLUGS, language))
    assert run("check", "--json", tmp_path / "r.json", cwd=tmp_path).returncode == 0
    result = json.loads((tmp_path / "r.json").read_text())
    assert (result["total"], result["hidden_points"]) == (8, 2)


def test_a_gradescope_bundle_grades_with_the_hidden_tests(tmp_path):
    assert run("gradescope", SLUGS, "--out", tmp_path / "a.zip").returncode == 0
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path)
    assert not list(tmp_path.rglob("slug.py"))
    assert grade(files_in(SLUGS, "java"), tmp_path / "assignment").total == 10


def test_the_audit_shows_what_a_suite_misses(tmp_path):
    code = {"sign.py": "def is_adult(age):\n    return age >= 18\n"}
    folder, _ = adopted(tmp_path, code, {"t.py": "from sign import *\ndef test_old():\n    assert is_adult(40)\n"})
    done = run("audit", folder)
    assert done.returncode == 1 and "+    return age > 18" in done.stdout and "age < 18" not in done.stdout


def test_a_slow_test_gets_more_time(tmp_path):
    tests = "import time, bank\ndef test_fast(): pass\ndef test_slow():\n    while time.process_time() < 1: pass\n"
    folder, _ = adopted(tmp_path, CODE, {"t.py": tests})
    fast, slow = (test["seconds"] for test in json.loads((folder / "suite.json").read_text())["tests"]["python"])
    assert slow >= 4 and slow > fast


def test_what_the_author_must_mend_is_refused(tmp_path):
    folder = shutil.copytree(SLUGS, tmp_path / "lab")
    toml = (folder / "assignment.toml").read_text()
    write(folder, {"assignment.toml": toml.replace("test_counts", "test_count")})
    assert 'Did you mean "test_slug.py::test_counts"' in refusal("grade", SLUGS / "python", "-a", folder)
    write(folder, {"assignment.toml": toml.replace("::test_counts", "")})
    assert "both name" in refusal("grade", SLUGS / "python", "-a", folder)
    write(folder, {"assignment.toml": toml, "suite/test_slug.py": "def test_new(): pass"})
    assert "Run: grader cases" in refusal("grade", SLUGS / "python", "-a", folder)
    write(tmp_path, CODE | {"t.py": "import bank\ndef test_it():\n    assert bank.deposit(1, 1) == 3"})
    assert "No test passes" in refusal("new", "other", "--from", "bank.py", "--tests", "t.py", cwd=tmp_path)
    assert not (tmp_path / "other").exists()


def test_a_stub_under_assert_throws_is_not_started_and_exceptions_go_by_their_short_names(tmp_path):
    code = {"Age.java": "public class Age { static int of(int n) { throw new IllegalArgumentException(); } }"}
    tests = """import org.junit.jupiter.api.*;
        class AgeTest {
            @Test void refuses() { Assertions.assertThrows(IllegalArgumentException.class, () -> Age.of(-1)); }
        }"""
    folder = adopted(tmp_path, code, {"AgeTest.java": tests})[0]
    assert grade(edit(code, "IllegalArgument", "UnsupportedOperation"), folder).items[0].not_started
    failure = grade(edit(code, "IllegalArgument", "IllegalState"), folder).items[0].failures[0]
    assert failure.message == "Expected IllegalArgumentException, got IllegalStateException."
