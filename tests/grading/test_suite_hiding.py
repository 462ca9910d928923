"""The public copy of a suite holds all that its public tests need, and nothing that only the others use."""

import ast
import re
from textwrap import dedent

import pytest
from support import edit, grade, refusal, run, write
from test_suite_finding import JUPITER, PARAMS, handed_out
from test_suites import BANK, CODE, adopted

from grader.grading.suites.hiding import PublicSuite
from grader.languages.java.language import Java
from grader.languages.python.language import Python
from grader.model.errors import InputError

# In these suites, all that is secret has the word, and nothing else has.
PYTHON = {
    "conftest.py": """
        import pytest
        @pytest.fixture
        def five(): return 5
        @pytest.fixture
        def rare(): return "secret fixture"
        def pytest_generate_tests(metafunc):
            if "made" in metafunc.fixturenames:
                metafunc.parametrize("made", ["secret parameter"])
        """,
    "tables.py": """
        '''Has the secret cases.'''
        SMALL = []
        LARGE = []  # The secret ones.
        for n in range(2):
            SMALL.append(n)
        for n in ("secret loop",):
            LARGE.append(n)
        assert LARGE != ["secret check"]
        """,
    "contract.py": """
        from bank import deposit
        class Contract:
            def test_adds(self): assert deposit(self.a, self.a) == 2 * self.a
        class Strict(Contract):
            a = "secret base"
        """,
    "test_bank.py": """
        import random, unittest
        from pathlib import Path
        import pytest
        from bank import deposit
        from contract import Contract, Strict as Base
        from tables import (
            SMALL,
            LARGE,  # secret
        )
        random.seed(1)
        DATA = Path(__file__).parent / "data"
        # The secret is long.
        cases = ["secret table"]

        def twice(text): return text + "secret helper"

        @pytest.mark.parametrize("a", SMALL)
        def test_open(a, five):
            cases = [a]  # This stays.
            assert deposit(cases[0], five) == a + 5

        def test_open_files():
            for n in (1, 2):
                assert deposit(int((DATA / f"case{n}.txt").read_text()), 0) == n
            assert (DATA / "named.txt").read_text() == "open"

        def test_closed(rare, made):
            assert deposit(rare, twice(cases[0])) and LARGE
            assert all((DATA / name).read_text() for name in ("kept.txt", f"case{1 + 2}.txt", "deep/case1.txt"))

        @pytest.mark.skip
        def test_later(): assert "secret and skipped"

        class TestOpen(Contract):
            '''Not the secret.'''
            a = 1

        class TestClosed(Base): pass

        class Both(unittest.TestCase):
            EDGE = "secret member"
            def setUp(self):
                self.one = 1
                self.many = ["secret set-up"]
                self.many.append("secret too")
            def aid(self): return "secret method"
            def test_open(self): self.assertEqual(deposit(self.one, 1), 2)
            def test_closed(self): self.assertTrue(deposit(self.EDGE, self.aid()) and self.many)

        if __name__ == "__main__":
            print(cases)
        """,
    "data/case1.txt": "1",
    "data/case2.txt": "2",
    "data/named.txt": "open",
    **dict.fromkeys(("data/case3.txt", "data/kept.txt", "data/deep/case1.txt"), "secret data"),
}
JAVA = {
    "Contract.java": JUPITER
    + dedent("""
        abstract class Contract {
            abstract String word();
            @Test void adds() { assertEquals(word().length(), Bank.deposit(word().length(), 0)); }
        }
        class Open extends Contract { String word() { return "a"; } }
        class Closed extends Strict {}
        """),
    "Strict.java": 'abstract class Strict extends Contract { String word() { return "secret base"; } }',
    "Tables.java": """
        class Tables {
            static final int[] SMALL = {1, 2};
            /** The secret ones. */
            static final java.util.Map<String, String> LARGE = new java.util.HashMap<>();
            static { LARGE.put("secret", "initialiser"); }
        }""",
    "BankTest.java": JUPITER
    + PARAMS
    + dedent("""
        import java.util.*;
        class BankTest {
            int five;
            List<String> words = List.of("secret field"), more;
            @BeforeEach void setUp() {
                five = 5;
                if (five > 0) { more = List.of("secret set-up"); } else { more = null; }
            }
            static List<Integer> sum() { return List.of(1, 2); }
            static List<String> rare() { return List.of("secret source"); }
            private int aid() { return "secret helper".length(); }

            @ParameterizedTest @MethodSource
            void sum(int a) {
                int words = Tables.SMALL[0];  // This stays.
                assertEquals(a + 6, Bank.deposit(a + words, five));
            }
            // A secret remark.
            @ParameterizedTest @MethodSource("rare")
            void sum(String word) { assertEquals(aid(), Bank.deposit(aid(), 0), words + "" + more + Tables.LARGE); }
            @ParameterizedTest @CsvFileSource(resources = "/rows.csv")
            void deposit(String word) { assertEquals(1, Bank.deposit(1, 0)); }
            @Nested class Deep { @Test void adds() { assertEquals(2, Bank.fee(), "secret class"); } }
        }"""),
    "rows.csv": "secret data\n",
}


def with_hidden(folder, public, hidden):
    """One item, of these tests."""
    head = (folder / "assignment.toml").read_text().partition("[[items]]")[0]
    item = f'[[items]]\nid = "all"\ntitle = "All"\npoints = 100\ntests = {public}\nhidden_tests = {hidden}\n'
    return write(folder, {"assignment.toml": head + item})


@pytest.mark.parametrize(
    ("solution", "tests", "public", "hidden"),
    [
        (CODE, PYTHON, ["*test_open", "*test_open_files", "*TestOpen"], ["*test_closed", "*TestClosed"]),
        (BANK, JAVA, ["Open", "*sum(int)"], ["Closed", "*sum(String)", "*deposit", "*Deep"]),
    ],
    ids=["python", "java"],
)
def test_a_handout_holds_nothing_that_only_hidden_tests_use(tmp_path, solution, tests, public, hidden):
    folder, said = adopted(tmp_path, solution, tests)
    assert "fails on the solution" not in said
    done = run("cases", with_hidden(folder, public, hidden))
    assert done.returncode == 0, done.stdout + done.stderr
    assert grade(solution, folder).total == 100
    text = handed_out(folder)
    assert "This stays." in text and not re.findall(r".*secret.*", text)


def copy_of(text, public, secret=("t.py::test_closed",), **more):
    files = {"t.py": dedent(text).encode()} | {name: content.encode() for name, content in more.items()}
    return PublicSuite(files, public, secret, Python(None))


def test_what_is_kept_stays_as_it_was_and_on_its_line():
    public = 'def test_open():\n    assert "a\u2028b\x0c".split()\n'
    kept = copy_of(f"def test_closed():\n    assert True\n{public}", ["t.py::test_open"]).files["t.py"]
    assert kept.decode() == f"\n\n{public}"


def test_what_no_test_names_but_may_matter_is_kept():
    text = """
        import sys
        from unittest import mock
        ROOT = "."
        sys.path.insert(0, ROOT)
        mock.patch("builtins.input").start()
        class Screen:
            def write(self, text): pass
        class Empty:
            secret = 1
        def test_open(): print(Empty, file=Screen())
        def test_closed(): assert ROOT and Empty.secret
        """
    kept = copy_of(text, ["t.py::test_open"]).files["t.py"].decode()
    assert all(word in kept for word in ("ROOT =", "sys.path", ".start()", "def write")) and "secret" not in kept
    ast.parse(kept)


def test_what_a_hidden_test_works_out_with_a_method_called_add_is_left_out():
    python = "from lab import Calc\nWANT = Calc.add(40, 1)\ndef test_open(): Calc\ndef test_closed(): WANT\n"
    assert b"40" not in copy_of(python, ["t.py::test_open"]).files["t.py"]


def java_copy(set_up, fields="int size, want;"):
    java = f"""
        class T {{
            Calc calc; List<Integer> all; {fields}
            @BeforeEach void setUp() {{ {set_up} }}
            @Test void open() {{ calc.add(all, size); }}
            @Test void closed() {{ use(want); }}
        }}"""
    return PublicSuite({"T.java": java.encode()}, ["T::open"], ["T::closed"], Java(None))


@pytest.mark.parametrize(
    "hidden",
    [
        "want = 40;",
        "want = calc.add(40, 1);",
        "want += (int) calc.add(40, 2);",
        "if (ready) want = (int) calc.add(40, 1);",
        "for (int i = 0; i < 3; i += 1) { want = i > 1 ? 0 : calc.add(40, i); }",
        "if (ready) { want = sum(new int[] {calc.add(40, 1)}); }",
        "while (ready) want = apply(n -> calc.add(40, n));",
        "do { want += 1; } while (want < 40); while (ready) want = 40;",
    ],
)
def test_a_hidden_value_in_a_java_set_up_is_left_out(hidden):
    public = "if (ready) all.add(7); for (int i = 0; i < 9; i += 2) all.add(8); each(n -> all.add(n + 6)); size = 5;"
    copy = java_copy(f"{public} {hidden}")
    copy.refuse_mixtures()
    kept = copy.files["T.java"].decode()
    assert "40" not in kept and public.replace(" ", "") in kept.replace(" ", "")


@pytest.mark.parametrize(
    "start", ["SIZE, WANT = 5, 41", "import os; SIZE = 5; WANT = 41", "if True:\n    SIZE = 5\n    WANT = 41"]
)
def test_a_statement_with_a_public_and_a_hidden_value_is_refused(start):
    tests = f"{start}\ndef test_open(): SIZE\ndef test_closed(): WANT\n"
    with pytest.raises(InputError, match="line 1: Only hidden tests use WANT"):
        copy_of(tests, ["t.py::test_open"]).refuse_mixtures()
    copy_of(tests.replace("(): SIZE", "(): SIZE, WANT"), ["t.py::test_open"]).refuse_mixtures()


def test_such_a_statement_is_refused_in_java_but_not_for_a_mere_name():
    for copy in java_copy("if (ready) { all.add(7); want = 41; }"), java_copy("", "int size = 5, want = 41;"):
        with pytest.raises(InputError, match="Only hidden tests use want"):
            copy.refuse_mixtures()
    imports = "try:\n    from lab import a, b\nexcept ImportError:\n    a = b = None\n"
    copy_of(f"{imports}def test_open(): a\ndef test_closed(): b\n", ["t.py::test_open"]).refuse_mixtures()


def test_what_cannot_be_parted_is_refused():
    with pytest.raises(InputError, match=r"test_it\[2\] cannot be hidden"):
        copy_of("def test_it(a): pass", ["t.py::test_it[1]"], ["t.py::test_it[2]"])
    table = "ALL = dict(a=1, b=2)\ndef test_open(): assert ALL['a']\ndef test_closed(): assert ALL['b']\n"
    with pytest.raises(InputError, match="only a part of ALL"):
        copy_of(table, ["t.py::test_open"]).refuse_mixtures()
    copy_of(table.replace("'b'", '"a"'), ["t.py::test_open"]).refuse_mixtures()


def test_the_author_is_told_if_a_public_test_needs_what_it_does_not_name(tmp_path):
    tests = "import bank\nA1 = 1\ndef test_open(): assert bank.deposit(globals()[f'A{1}'], 0)\ndef test_closed(): A1\n"
    folder, _ = adopted(tmp_path, CODE, {"t.py": tests})
    with_hidden(folder, ["*open"], ["*closed"])
    assert "once the hidden tests are taken out" in refusal("cases", folder)
    write(folder, edit({"suite/t.py": tests}, "globals()[f'A{1}']", "A1"))
    assert run("cases", folder).returncode == 0
