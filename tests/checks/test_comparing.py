"""`student.comparing`: a check makes only the calls, and the solution's saved answers decide."""

import json
import shutil

import pytest
from support import edit, grade, item, lab, lost, refusal, run, write

from grader.assignment.load import load_assignment
from grader.authoring.cases.update import CasesOptions, update_cases
from grader.checks.cases import out_of_date
from grader.checks.checks_file import load_checks
from grader.report.progress import progress

SOLUTION = {
    "lab.py": """
def index(values, wanted):
    assert wanted in values
    return values.index(wanted)

def divisors(n):
    return [d for d in range(1, n + 1) if n % d == 0]

def root(x):
    if x < 0:
        raise ValueError("negative")
    return x ** 0.5

def stairs(n):
    for row in range(n):
        print("#" * (row + 1))

def fill(values):
    values[:] = [0] * len(values)

def squares():
    n = 0
    while True:
        n += 1
        yield n * n

class Point:
    def __init__(self, x):
        self._x = x
    def x(self):
        return self._x

def points(n):
    return [Point(x) for x in range(n)]
"""
}
DECLARES = """
functions = ["index(values: list[int], wanted: int) -> int", "divisors(n: int) -> list[int]", "root(x: int) -> float",
    "stairs(n: int) -> None", "fill(values: list[int]) -> None",
    "squares() -> Iterator[int]", "points(n: int) -> list[Point]"]
[classes.Point]
constructor = "Point(x: int)"
methods = ["x() -> int"]
"""
CHECKS = '''
@check("index", cases=20)
@given(values=st.lists(st.integers(0, 3), max_size=4), wanted=st.integers(0, 3))
def index(student, values, wanted):
    """index finds one"""
    with student.comparing(result=lambda actual, expected: values[actual] == wanted):
        student.index(values, wanted)

@check("divisors", cases=15)
@inputs_for("divisors", n=st.integers(1, 12))
def divisors(student, n):
    """divisors has them all"""
    with student.comparing(result=any_order):
        student.divisors(n)

@check("root", cases=15)
@inputs_for("root")
def root(student, x):
    """root is the square root"""
    with student.comparing():
        student.root(x)

@check("stairs")
def stairs(student):
    """stairs prints them"""
    with student.comparing():
        student.stairs(2)

@check("fill", cases=10)
@inputs_for("fill")
def fill(student, values):
    """fill writes zeros"""
    with student.comparing():
        student.fill(values)

@check("squares")
def squares(student):
    """squares never ends"""
    with student.comparing():
        student.squares()

@check("points")
def points(student):
    """points makes them"""
    with student.comparing():
        student.points(2)
'''
ITEMS = ("index", "divisors", "root", "stairs", "fill", "squares", "points")


def updated(folder):
    return update_cases(load_assignment(folder), CasesOptions(), progress)


def one_check(folder, declaration, solution, body, decorator=""):
    name = declaration.partition("(")[0]
    checks = (
        f'@check("all", cases=12)\n{decorator}\ndef it(student{", n" * bool(decorator)}):\n    """{name}"""\n{body}\n'
    )
    return lab(folder, f'functions = ["{declaration}"]', checks, {"python/lab.py": solution})


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    folder = lab(tmp_path_factory.mktemp("comparing"), DECLARES, CHECKS, {"python/lab.py": SOLUTION["lab.py"]}, ITEMS)
    updated(folder)
    return folder


@pytest.fixture(scope="module")
def without_solution(assignment, tmp_path_factory):
    folder = shutil.copytree(assignment, tmp_path_factory.mktemp("bare") / "lab")
    (folder / "python/lab.py").unlink()
    return folder


def test_other_right_answers_pass_without_the_solution(without_solution):
    other = edit(
        SOLUTION,
        *("values.index(wanted)", "len(values) - 1 - values[::-1].index(wanted)"),
        *("range(1, n + 1)", "range(n, 0, -1)"),
        *("return x ** 0.5", 'print("debug")\n    return x ** 0.5 + 1e-9'),
        *('"negative"', '"no"'),
        *('"#" * (row + 1)', '"#" * (row + 1) + " "'),
    )
    assert lost(grade(other, without_solution)) == set()


@pytest.mark.parametrize(
    "old, new, loses, ending",
    [
        ("values.index(wanted)", "7", "index", "other answers are right too: expected 0, got 7"),
        ("range(1, n + 1)", "range(1, n)", "divisors", "print(divisors(1))  # in any order: expected [1], got []"),
        ("ValueError", "KeyError", "root", "print(root(-1))  # expected ValueError, got KeyError"),
        ("x ** 0.5", "x ** 0.5 + 0.001", "root", "print(root(0))  # expected 0.0, got 0.001"),
        ("(row + 1)", "row", "stairs", 'stairs(2)  # the output: expected "#\\n##\\n", got "\\n#\\n"'),
        ("values[:] =", "values =", "fill", "print(values)  # values afterwards: expected [0], got [1]"),
        ("n * n", "n * n % 100", "squares", "for _ in range(20)])"),
        ("Point(x) for", "Point(-x) for", "points", "point = items[1]\nprint(point.x())  # expected 1, got -1"),
    ],
)
def test_a_difference_costs_its_item_and_has_a_small_repro(old, new, loses, ending, without_solution):
    result = grade(edit(SOLUTION, old, new), without_solution)
    assert lost(result) == {loses}
    assert ending in item(result, loses).repro


def test_no_saved_input_breaks_a_precondition(assignment):
    cases = json.loads((assignment / "cases.json").read_text())["checks"]["index"]["cases"]
    assert len(cases) >= 20
    assert all(case["wanted"] in case["values"] for case in cases)


def test_a_second_run_changes_nothing(assignment, tmp_path):
    copy = shutil.copytree(assignment, tmp_path / "lab")
    assert updated(copy).counts == {}
    assert (copy / "cases.json").read_bytes() == (assignment / "cases.json").read_bytes()


def test_fresh_inputs_use_the_solution_or_say_that_they_cannot(assignment, without_solution):
    saved = json.loads((assignment / "cases.json").read_text())["checks"]["fill"]["cases"]
    table = edit(SOLUTION, "    values[:] =", f"    if values in {[case['values'] for case in saved]}: values[:] =")
    result = grade(table, assignment, fresh=True)
    assert (lost(result), [finding.item for finding in result.findings]) == (set(), ["fill"])
    result = grade(table, without_solution, fresh=True)
    assert result.findings == ()
    assert "index, divisors, root, fill" in next(note.text for note in result.notes if note.id == "fresh-skipped")


def test_a_changed_solution_gives_new_answers_to_the_same_inputs(tmp_path):
    body = "    with student.comparing():\n        student.fee(n)"
    folder = one_check(tmp_path, "fee(n: int) -> int", "def fee(n): return 2 * n", body, '@inputs_for("fee")')
    updated(folder)

    def answers():
        cases = json.loads((folder / "cases.json").read_text())["checks"]["it"]["cases"]
        return {case["n"]: case["="][0]["gave"] for case in cases}

    before = answers()
    loaded = load_assignment(write(folder, {"python/lab.py": "def fee(n): return 0 if n > 500 else 3 * n"}))
    assert out_of_date(load_checks(loaded), loaded) == ["it"]
    updated(folder)
    assert answers().items() >= {**{n: 3 * n for n in before}, 500: 1500, 501: 0}.items()


def test_a_check_that_changed_since_is_the_graders_error(tmp_path):
    body = "    with student.comparing():\n        student.fee(1)"
    folder = one_check(tmp_path, "fee(n: int) -> int", "def fee(n): return n", body)
    updated(folder)
    write(folder, {"checks.py": (folder / "checks.py").read_text().replace("fee(1)", "fee(2)")})
    (only,) = grade({"lab.py": "def fee(n): return n"}, folder).items
    assert (only.status, "Run grader cases" in only.failures[0].message) == ("error", True)


@pytest.mark.parametrize(
    "solution, advice",
    [
        ("import random\ndef f(n): return [random.random()]", "chance=True"),
        ("seen = []\ndef f(n):\n    seen.append(n)\n    return seen", "fresh_state=True"),
        ("def f(n): return list({'a', 'b', str(n)})", "result=any_order"),
        ("def f(n):\n    assert n == 0.3\n    return []", "Give an @example"),
    ],
)
def test_what_cannot_be_compared_fairly_is_refused(solution, advice, tmp_path):
    body = "    with student.comparing():\n        student.f(n)"
    message = refusal("cases", one_check(tmp_path, "f(n: int) -> list", solution, body, '@inputs_for("f")'))
    assert advice in message and "checks.py, line 2" in message
    assert not (tmp_path / "cases.json").exists()


def test_a_member_that_is_not_declared_is_refused(tmp_path):
    folder = one_check(tmp_path, "fee(n: int) -> int", "", "    expect(student.fee(n), n)", '@inputs_for("feed")')
    assert 'declares no "feed". Did you mean "fee"?' in refusal("cases", folder)


def test_inputs_can_be_chosen_for_a_check_of_properties(tmp_path):
    solution = "def half(n):\n    assert n % 2 == 0\n    return n // 2"
    body = "    expect(student.half(n) * 2, n)"
    done = run("cases", one_check(tmp_path, "half(n: int) -> int", solution, body, '@inputs_for("half")'))
    assert "The Python solution passes every check." in done.stdout
    assert lost(grade({"lab.py": "def half(n): return n >> 1"}, tmp_path)) == set()
    assert lost(grade({"lab.py": "def half(n): return n >> 2"}, tmp_path)) == {"all"}


def test_the_answers_of_one_language_serve_the_other(tmp_path):
    python = "def half(n):\n    if n < 0:\n        raise ValueError\n    return n // 2"
    java = "class Lab { static int half(int n) { if (n < 0) throw new IllegalArgumentException(); return n / 2; } }"
    body = "    with student.comparing():\n        student.half(n)"
    folder = write(one_check(tmp_path, "int half(int n)", python, body, '@inputs_for("half")'), {"java/Lab.java": java})
    assert run("cases", folder).stdout.count("solution passes every check") == 2
    assert lost(grade({"Lab.java": java.replace("n < 0", "false")}, folder)) == {"all"}


def test_same_type_knows_an_iterator_from_a_function(tmp_path):
    body = "    with student.comparing(result=same_type):\n        student.f(2)"
    folder = one_check(tmp_path, "f(n: int)", "def f(n): yield n", body)
    updated(folder)
    assert lost(grade({"lab.py": "def f(n): return iter([7])"}, folder)) == set()
    assert lost(grade({"lab.py": "def f(n): return lambda: n"}, folder)) == {"all"}
