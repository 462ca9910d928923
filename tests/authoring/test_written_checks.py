import json
import re
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, change, edit, files_in, grade, lab, lost, refusal, run, write

from grader.assignment.load import load_assignment
from grader.authoring.scaffold import new_assignment
from grader.grading.judge.plan import Plan
from grader.model.errors import InputError

TOOLBOX = ROOT / "docs/examples/toolbox"


@pytest.mark.parametrize("language", ["python", "java"])
def test_each_kind_of_check_passes_the_right_and_catches_the_wrong(language):
    right = files_in(TOOLBOX, language)
    assert grade(right, TOOLBOX).total == 12
    faults = {
        "python": "/ len>// len|values[:] =>values =|(words)\n>(set(words))\n|0, -1>1, -1|6)>5)|(dice)>(9)",
        "java": "(double) >|*= 2>*= 3|word, 1,>word, 2,|= from;>= from + 1;|Int(6)>Int(5)|dice-->dice -= 2",
    }
    faults = [text for fault in faults[language].split("|") for text in fault.rsplit(">", 1)]
    result = grade(edit(right, *faults), TOOLBOX)
    assert (len(lost(result)), result.total) == (6, 1)
    assert re.search(r"values = .*1.*\n.*double_?[aA]ll\(values\)", result.items[1].repro)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("assignment.toml", 'title = "Add', 'titel = "Add', r'line 16: Unknown key "titel". Did you mean "title"'),
        ("assignment.toml", "points = 6", "points = 7", r"toml, line 4: The required items add up to 11"),
        ("assignment.toml", '"bad-price"', '"total"', r'toml, line 20: The item id "total" is used twice'),
        ("assignment.toml", "points = 4", 'points = "4"', r"toml, line 22: .*a number"),
        ("assignment.toml", "double total()", "total", r'toml, line 11: "total" is not a method'),
        ("assignment.toml", "points = 4", 'points = 4\n[policy]\ndue = "soon"', r"toml, line 24: .*zone"),
        ("checks.py", '@check("bad-price"', '@check("total"', r'toml, line 20: The item "bad-price" has no check'),
        ("checks.py", '@check("bad-price"', '@check("badprice"', r'py, line \d+: .*Did you mean "bad-price"'),
        ("checks.py", "    expect(basket.total(), float(", "    (basket.total(), float(", r"py, line \d+: "),
        ("checks.py", "expect(basket.total(), float", "dict(total=float", r"py, line 23: .* observes nothing"),
        ("checks.py", "st.lists(", "st.list(", r"py, line 7: AttributeError"),
    ],
)  # fmt: skip
def test_an_authors_mistake_gets_the_file_the_line_and_the_mend(basket, file, old, new, message):
    change(basket / file, old, new)
    with pytest.raises(InputError, match=message):
        Plan(load_assignment(basket), cache=False)


@given(st.data())
def test_any_assignment_toml_loads_or_gets_a_message(tmp_path_factory, data):
    folder = tmp_path_factory.getbasetemp() / "fuzzed"
    if not folder.exists():
        new_assignment(folder)
    lines = [
        *(TOOLBOX / "assignment.toml").read_text().split("\n"),
        "[limits]",
        "memory_mb = 64",
        "[policy]",
        "due = 1",
        "extensions = {}",
    ]
    values = [
        '""',
        "-1",
        "nan",
        "inf",
        "1e400",
        "[]",
        "[1]",
        "{}",
        "{a = 1}",
        "true",
        '"é("',
        "2031-01-01",
        "07:00:00",
        '["("]',
    ]
    for _ in range(data.draw(st.integers(1, 3))):
        at, value = data.draw(st.integers(0, len(lines) - 1)), data.draw(st.sampled_from(values))
        lines[at] = data.draw(st.sampled_from(["", lines[at].partition("=")[0] + "= " + value, value, lines[at - 1]]))
    (folder / "assignment.toml").write_text("\n".join(lines))
    try:
        assert load_assignment(folder).items
    except InputError as error:
        assert "assignment.toml, line" in str(error)


def test_a_check_that_crashes_is_an_error_and_never_a_zero(basket, tmp_path):
    change(
        basket / "checks.py", "basket.total(), float", "basket.totl() if basket.total() < 0 else basket.total(), float"
    )
    upload = shutil.copytree(basket / "python", tmp_path / "upload")
    with (upload / "basket.py").open("a") as code:
        code.write("\nBasket.total = lambda self: -1.0\n")
    done = run("grade", upload, "-a", basket, "--json", tmp_path / "r.json")
    assert (done.returncode, [item["status"] for item in json.loads((tmp_path / "r.json").read_text())["items"]]) == (
        3,
        ["error", "passed"],
    )
    assert (
        'checks.py, line 28: AttributeError: assignment.toml declares no method "totl" in Basket. Did you mean "total"?'
        in done.stdout
    )


def test_an_author_runs_the_checks_with_plain_pytest(basket):
    def pytest_in(*arguments):
        return run("-m", "pytest", "-q", *arguments, command=[sys.executable], cwd=basket)

    assert "4 passed" in pytest_in().stdout
    change(basket / "checks.py", "float(sum(", "1 + float(sum(")
    shown = pytest_in("checks.py", "-k", "python").stdout
    assert "1 failed, 1 passed, 2 deselected" in shown
    assert "checks.py:28: in total_is_the_sum" in shown
    assert "print(basket.total())  # expected 1.0, got 0.0" in shown
    assert "runner.py" not in shown


def test_new_overwrites_nothing(basket):
    assert load_assignment(basket).id == "lab-1"
    assert "not an empty folder" in refusal("new", basket)


def test_the_built_in_assignments_import_only_the_authors_api():
    imports = {
        line
        for path in ROOT.glob("reference/*/*.py")
        for line in path.read_text().split("\n")
        if "from grader" in line or "import grader" in line
    }
    assert imports
    assert all(line.startswith("from grader.author import") for line in imports)


def test_assume_is_silent_and_a_check_that_cannot_be_set_up_names_the_cause(basket, tmp_path):
    change(
        basket / "checks.py",
        "    basket = filled(student, goods)",
        "    assume(goods)\n    basket = filled(student, goods)",
    )
    change(basket / "checks.py", "attempt, check", "assume, attempt, check")
    work = write(tmp_path / "work", edit(files_in(basket, "python"), "+= price", "+= prize"))
    done = run("grade", work, "-a", basket)
    assert done.stderr == ""
    assert "This needs code that fails total." in done.stdout
    assert "could not be set up, because something that it needs does not work. add threw NameError" in done.stdout


PURSE = {
    "assignment.toml": """format = 1
id = "purse"
title = "A purse"
points = 4
program = true
items = [
    { id = "empty", title = "Empty", points = 1 },
    { id = "filled", title = "Filled", points = 1 },
    { id = "many", title = "Many", points = 1 },
    { id = "luck", title = "Luck", points = 1 },
]
[classes.Purse]
constructor = ["Purse()", "Purse(int coins)"]
methods = ["int add()", "int add(int coins)"]
[classes.Luck]
methods = ["static int find(int most)"]
""",
    "checks.py": '''from grader.author import Called, check, expect
@check("empty")
def empty(student):
    """Empty"""
    expect(student.Purse().add(), 1)
@check("filled")
def filled(student):
    """Filled"""
    expect(student.Purse(4).add(), 5)
@check("many")
def many(student):
    """Many"""
    expect(student.Purse().add(7), 7)
@check("luck")
def luck(student):
    """Luck"""
    run = student.run_main(script={"Luck.find": lambda run, call: 42})
    expect([(event.arguments, event.result) for event in run.events if isinstance(event, Called)], [([3], 42)])
    expect(run.printed(), "42\\n")
''',
    "python/purse.py": """class Purse:
    def __init__(self, coins=0):
        self.coins = coins
    def add(self, coins=1):
        self.coins += coins
        return self.coins
def find(most):
    return most
print(find(3))
""",
    "java/Purse.java": """public class Purse {
    private int coins;
    Purse() { }
    Purse(int coins) { this.coins = coins; }
    int add() { return ++coins; }
    int add(int more) { return coins += more; }
}
class Luck {
    static int find(int most) { return most; }
    public static void main(String[] args) { System.out.println(find(3)); }
}
""",
}


@pytest.mark.parametrize(
    ("language", "edits", "loses"),
    [
        ("python", (), ""),
        ("python", ("self, coins=0):", "self):\n        coins = 0"), "filled"),
        ("java", (), ""),
        ("java", ("    Purse() { }\n", ""), "empty many"),
        ("java", ("add(int more)", "add(itn more)"), "many"),
        ("java", ("    int add()", "    int add(int twin) { return 0; }\n    int add()"), "many"),
    ],
)
def test_each_overload_is_judged_apart_and_a_plain_function_can_be_scripted(tmp_path, language, edits, loses):
    assert run("cases", write(tmp_path, PURSE)).returncode == 0
    assert lost(grade(edit(files_in(tmp_path, language), *edits), tmp_path)) == set(loses.split())


def test_a_check_may_take_the_student_by_position_only(tmp_path):
    checks = '@check("all")\ndef it(student, /):\n    "It is one"\n    expect(student.one(), 1)\n'
    folder = lab(tmp_path, 'functions = ["one() -> int"]', checks, {"python/lab.py": "def one(): return 1"})
    assert not lost(grade({"lab.py": "def one(): return 1"}, folder))
