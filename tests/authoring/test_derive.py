"""`grader new --from`, as an instructor runs it: from a solution to graded work."""

import json
from textwrap import dedent

import pytest
from support import derived, edit, files_in, grade, item, lost, refusal, run, write

PYTHON = {
    "marks.py": '''
def letter(score: int) -> str:
    """The letter for a score out of 100."""
    assert 0 <= score <= 100
    if score >= 83:
        return "A"
    return "B" if score >= 61 else "C"


def double(n: int) -> int:
    return 2 * n


def position(values, wanted):
    """Where the value first is.

    >>> position([4, 7], 7)
    1
    """
    if wanted not in values:
        raise ValueError("not there")
    return values.index(wanted)


def banner(text: str) -> str:
    return "** " + text
'''
}
JAVA = {
    "Meter.java": """
public class Meter {
    private int minutes;

    public Meter(int start) {
        assert start >= 0 && start <= 90;
        minutes = start;
    }

    /** Adds time, up to 90 minutes in all. */
    public void pay(int more) {
        if (more < 0) throw new IllegalArgumentException("negative");
        minutes = Math.min(90, minutes + more);
    }

    public void clear() { minutes = 0; }

    public int left() { return minutes; }

    public static boolean startsWith(String text, String start) { return text.indexOf(start) == 0; }
}
"""
}


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    return derived(
        tmp_path_factory.mktemp("marks"), PYTHON, "", "--hidden", "40", "--provided", "banner", "--points", "30"
    )


def test_the_solution_earns_everything_and_the_template_nothing(marks):
    assignment, said = marks
    assert "with 3 items" in said
    assert "letter(" in said
    assert grade(PYTHON, assignment).total == 30
    template = files_in(assignment / "template", "python")
    assert grade(template, assignment).total == 0
    assert ("The letter for" in template["marks.py"], '"** "' in template["marks.py"]) == (True, True)
    assert "assert" not in template["marks.py"]
    assert "0 <= score <= 100" in (assignment / "template/README.md").read_text()


@pytest.mark.parametrize(
    ("old", "new", "loses"),
    [
        (">= 83", "> 83", {"letter"}),
        (">= 61", ">= 60", {"letter"}),
        ("values.index(wanted)", "len(values) - 1 - values[::-1].index(wanted)", {"position"}),
        ("ValueError", "KeyError", {"position"}),
        ('"not there"', '"in other words"', set()),
        ("    assert 0 <= score <= 100\n", "", set()),
    ],
)
def test_what_an_edit_costs(old, new, loses, marks):
    assert lost(grade(edit(PYTHON, old, new), marks[0])) == loses


def test_a_table_of_the_public_answers_waits_for_a_person(marks, tmp_path):
    starter = tmp_path / "starter"
    assert run("handout", marks[0], "--language", "python", "--out", starter).returncode == 0
    assert not [path for path in starter.rglob("*") if path.is_file() and b">= 83" in path.read_bytes()]
    public = json.loads(next(starter.rglob("cases.json")).read_text())["checks"]["double"]["cases"]
    table = edit(PYTHON, "return 2 * n", f"return { {case['n']: 2 * case['n'] for case in public} }[n]")
    assert run("check", cwd=write(starter, table)).returncode == 0
    assert item(grade(table, marks[0]), "double").status == "review"


def test_a_java_class_is_compared_over_sequences_of_calls(tmp_path):
    assignment, _ = derived(tmp_path, JAVA)
    assert grade(JAVA, assignment).total == 100
    assert grade(files_in(assignment / "template", "java"), assignment).total == 0
    assert lost(grade(edit(JAVA, "Math.min(90, minutes + more)", "minutes + more"), assignment)) == {"pay"}
    assert lost(grade(edit(JAVA, "== 0;", ">= 0;"), assignment)) == {"starts-with"}


@pytest.mark.thorough
def test_a_returned_object_of_a_provided_class_is_compared(tmp_path):
    solution = {
        "coin.py": "class Coin:\n    def __init__(self, cents: int):\n        self._cents = cents\n"
        "    def cents(self) -> int:\n        return self._cents\n",
        "jar.py": "from coin import Coin\nclass Jar:\n    def __init__(self):\n        self._coins = []\n"
        "    def add(self, coin: Coin) -> None:\n        self._coins.append(coin)\n"
        "    def first(self) -> Coin:\n        return self._coins[0]\n",
    }
    assignment, _ = derived(tmp_path, solution, "", "--provided", "coin.py")
    assert lost(grade(solution, assignment)) == set()
    assert "first" in lost(grade(edit(solution, "_coins[0]", "_coins[-1]"), assignment))


@pytest.mark.thorough
def test_a_negative_index_is_asked_only_where_the_solution_refuses_it(tmp_path):
    solution = {
        "shelf.py": dedent("""
            class Shelf:
                def __init__(self):
                    self._books = []

                def add(self, title: str) -> None:
                    self._books.append(title)

                def book(self, index: int) -> str:
                    if index not in range(len(self._books)):
                        raise ValueError("no such book")
                    return self._books[index]

                def initial(self, index: int) -> str:
                    return self._books[index][:1]
        """)
    }
    assignment, _ = derived(tmp_path, solution)
    lenient = edit(solution, "not in range(len(self._books))", ">= len(self._books)")
    assert lost(grade(lenient, assignment)) == {"book"}
    assert lost(grade(edit(solution, "[index][:1]", "[abs(index)][:1]"), assignment)) == set()


def test_the_default_of_a_constructor_is_compared(tmp_path):
    solution = {
        "purse.py": "class Purse:\n    def __init__(self, coins: int = 0):\n        self._coins = coins\n"
        "    def coins(self) -> int:\n        return self._coins\n"
    }
    assignment, _ = derived(tmp_path, solution)
    assert lost(grade(solution, assignment)) == set()
    assert lost(grade(edit(solution, "int = 0", "int = 1"), assignment)) != set()


def test_chance_and_the_order_of_a_set_are_not_demanded(tmp_path):
    solution = {
        "lab.py": dedent("""
            import random

            def roll() -> int:
                return random.randint(1, 6)

            def distinct(words: list[str]) -> list[str]:
                return list(set(words))
        """)
    }
    assignment, said = derived(tmp_path, solution)
    assert ("roll is left out" in said, "any order is accepted" in said) == (True, True)
    assert lost(grade(edit(solution, "list(set(words))", "sorted(set(words))"), assignment)) == set()
    assert lost(grade(edit(solution, "list(set(words))", "words"), assignment)) == {"distinct"}


def test_a_solution_that_only_remembers_its_answers_needs_no_fresh_state(tmp_path):
    solution = dedent("""
        from functools import cache

        @cache
        def fib(n: int) -> int:
            assert 0 <= n <= 30
            return n if n < 2 else fib(n - 1) + fib(n - 2)
    """)
    assignment, _ = derived(tmp_path, {"lab.py": solution})
    assert "fresh_state" not in (assignment / "checks.py").read_text()


def test_a_parameter_that_nothing_describes_is_reported(tmp_path):
    _, said = derived(tmp_path, {"lab.py": "def twice(thing):\n    return thing + thing\n"})
    assert "twice: thing was taken as" in said


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("def f(:\n", [], "line 1"),
        ("def f(n: int):\n    return n\n", ["--provided", "g"], "The choices are: f"),
        ("def f(n: int):\n    return n / 0\n", [], "ZeroDivisionError"),
    ],
)
def test_a_solution_that_cannot_be_used_leaves_nothing_behind(text, options, message, tmp_path):
    write(tmp_path, {"lab.py": text})
    assert message in refusal("new", tmp_path / "lab", "--from", tmp_path / "lab.py", *options)
    assert not (tmp_path / "lab").exists()
