"""Notebooks whose answers are variables."""

import json
from contextlib import closing
from random import Random

import pytest
from support import derive, item, lab, lost, named, refusal, run, write

from grader import api
from grader.authoring.draft.assignment import DraftOptions, draft_assignment
from grader.authoring.generation.constants import Constants
from grader.authoring.generation.stated import varied
from grader.languages.base import Languages
from grader.sandbox.launcher import Launcher

CELLS = [
    "MD Here are the `scores`.",
    "scores = [61, 72, 88, 95]\npass_mark = 70\nprint(scores)",
    "# The average\ntotal = 0\nfor s in scores:\n    total += s\nmean = total / len(scores)\nassert mean == 79",
    "passed = []\nfor s in scores:\n    if s >= pass_mark:\n        passed.append(s)\n# passed = scores[1:]",
    "above = [s for s in scores if s > mean]\nprint(above)",
]


def notebook(cells):
    output = [{"output_type": "stream", "name": "stdout", "text": "SAVED OUTPUT"}]
    written = [
        {"cell_type": "markdown", "source": each[3:]}
        if each.startswith("MD ")
        else {"cell_type": "code", "source": each, "outputs": output}
        for each in cells
    ]
    return {"lab.ipynb": json.dumps({"cells": written, "nbformat": 4})}


def derived(folder, cells):
    return derive(folder, notebook(cells))


def template_of(folder):
    text = (folder / "template/python/lab.ipynb").read_text()
    assert "SAVED OUTPUT" not in text
    return ["".join(cell["source"]) for cell in json.loads(text)["cells"]]


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    return derived(tmp_path_factory.mktemp("marks"), CELLS)


def graded(marks, folder, *edits):
    cells = CELLS
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert any(old in cell for cell in cells)
        cells = [cell.replace(old, new) for cell in cells]
    return api.grade(write(folder, notebook(cells)), marks)


def test_the_template_keeps_the_text_and_the_data_and_earns_nothing(marks, tmp_path):
    blanks = ["# The average\nmean = ...", "passed = ...", "above = ...\nprint(above)"]
    assert template_of(marks) == ["Here are the `scores`.", CELLS[1], *blanks]
    result = api.grade(marks / "template/python", marks)
    assert lost(result) == {"mean", "passed", "above"} and "not-started" in named(result)
    assert run("handout", marks, "--out", tmp_path).returncode == 0
    assert run("check", cwd=write(tmp_path, notebook(CELLS))).returncode == 0


def test_every_saved_case_keeps_the_order_of_the_data_and_the_pass_mark(marks):
    cases = json.loads((marks / "cases.json").read_text())["checks"]["passed"]["cases"]
    assert len(cases) > 5 and {case["pass_mark"] for case in cases} == {70}
    assert all(40 < a < b < c < d <= 95 for a, b, c, d in (case["scores"] for case in cases))


@pytest.mark.parametrize(
    "edits",
    [
        ("total = 0\nfor s in scores:\n    total += s\nmean = total / len(scores)", "mean = sum(scores) / 4"),
        ("s >= pass_mark", "s >= 70"),
        ("# The average", "scores = [61,72,88,95]"),
        ("pass_mark = 70\n", "pass_mark = 70\nwhile True:\n    pass\nname = input()\n1 / 0\n"),
        ("scores = [61, 72, 88, 95]", "scores = [1, 2]"),
    ],
)
def test_another_right_way_earns_everything(marks, tmp_path, edits):
    assert not lost(graded(marks, tmp_path, *edits))


@pytest.mark.parametrize(
    ("edits", "said"),
    [
        (("passed.append(s)", "passed = [72, 88, 95]"), "got [72, 88, 95]"),
        (("s >= pass_mark", "s > pass_mark"), "70"),
        (("passed.append(s)", "passed.add(s)"), "AttributeError"),
        (("passed.append(s)", "while s: passed.sort()"), "never ends"),
        (("passed.append(s)", "passed.append(s s s)"), "does not compile"),
        (("passed", "pased"), "There is no variable passed. The nearest name is pased."),
    ],
)
def test_one_wrong_answer_costs_its_own_item(marks, tmp_path, edits, said):
    result = graded(marks, tmp_path, *edits)
    assert lost(result) == {"passed"} and item(result, "passed").status == "failed"
    assert said in item(result, "passed").failures[0].message


def test_a_wrong_earlier_answer_is_the_cause_and_has_its_line(marks, tmp_path):
    result = graded(marks, tmp_path, "len(scores)", "3", "s >= pass_mark", "s < pass_mark")
    assert [(each.id, each.caused_by) for each in result.items] == [("mean", None), ("passed", None), ("above", "mean")]
    failure = item(result, "mean").failures[0]
    assert (failure.location.cell, failure.location.line) == (3, 5)
    assert "scores = [61, 72, 88, 95]\n" in failure.repro and "print(mean)  # expected 79.0, got 105.3" in failure.repro


def test_beside_functions_only_a_variable_that_is_asked_for_counts(tmp_path):
    cells = ["MD Write `half`, then set `rest`.", "def half(n: int):\n    return n // 2", "trial = half(4)"]
    folder = derived(tmp_path, [*cells, "left = 27", "rest = left - half(left)"])
    assert template_of(folder)[1:] == [
        "def half(n: int):\n    raise NotImplementedError",
        "",
        "left = 27",
        "rest = ...",
    ]
    wrong = notebook(["def half(n):\n    return n // 3", "left = 27", "rest = left - half(left)"])
    result = api.grade(write(tmp_path / "upload", wrong), folder)
    assert [(each.id, each.caused_by) for each in result.items] == [("half", None), ("rest", "half")]


def test_a_written_check_reads_a_declared_variable(tmp_path):
    checks = """
        @check("all")
        def totals(student):
            "total is the sum"
            expect([student.unit(), student.total(), student.total([1, 2])], ["kg", 9, 3])
        """
    declares = 'variables = ["unit: str", "total(weights: list[int]) -> int"]\nlanguages = ["python"]'
    folder = lab(tmp_path / "lab", declares, checks, {})
    code = "unit, weights = 'kg', [4, 5]\nif __name__ == '__main__':\n    total = sum(weights)"
    assert not lost(api.grade(write(tmp_path / "right", {"a.py": code}), folder))
    assert lost(api.grade(write(tmp_path / "wrong", {"a.py": code.replace("sum(weights)", "9")}), folder))
    lab(tmp_path / "java", declares.replace("python", "java"), checks, {})
    assert "Variables cannot be graded in Java" in refusal("cases", tmp_path / "java")


def test_stated_data_keeps_all_but_its_exact_numbers():
    stated = {"rows": [("Ada", 2019, 7.5), ("Bo", 2020, 3.25), ("Cy", 2020, 40.0)], "limit": 5, "unit": "kg"}
    made = [varied(stated, Constants(), Random(seed)) for seed in range(50)]
    for each in made:
        assert [row[:2] for row in each["rows"]] == [row[:2] for row in stated["rows"]]
        assert 0 < each["rows"][1][2] < each["rows"][0][2] < each["rows"][2][2]
        assert (each["limit"], each["unit"]) == (5, "kg")
    assert len(set(map(repr, made))) > 40
    singles = [varied({"n": 1234, "HOURS": 24}, Constants(), Random(seed)) for seed in range(50)]
    assert {each["HOURS"] for each in singles} == {24} and {len(str(each["n"])) for each in singles} == {4}
    assert len({sum(varied({"v": [1, 2, 3]}, Constants(), Random(seed))["v"]) for seed in range(20)}) > 3


def test_two_exercises_state_their_data_under_one_name(tmp_path):
    cells = ["xs = [30, 10, 20]", "top = max(xs)", "xs = [15, 45]", "n = 0\nfor x in xs:\n    n += x", "xs.reverse()"]
    sources = write(tmp_path, notebook(cells))
    with closing(Launcher()) as launcher:
        files = draft_assignment(sources, "lab", DraftOptions(), Languages(launcher)).files()
    assert (
        "@example([30, 10, 20])\ndef top(" in files["checks.py"] and "@example([15, 45])\ndef n(" in files["checks.py"]
    )
    kept = ["".join(cell["source"]) for cell in json.loads(files["template/python/lab.ipynb"])["cells"]]
    assert kept == [cells[0], "top = ...", cells[2], "n = ...", "# Change xs here."]
