"""A hidden check shares its public check's search, and its answers only where it would get the same."""

import json

import pytest
from support import derive, derived, run

from grader.assignment.load import load_assignment
from grader.authoring.cases.followers import answers_as
from grader.checks.checks_file import load_checks

DOUBLE = {"lab.py": "def double(n: int) -> int:\n    return 2 * n\n"}


def test_a_hidden_check_that_does_more_than_its_leader_gets_answers_of_its_own(tmp_path):
    folder = derive(tmp_path, DOUBLE)
    checks = load_checks(load_assignment(folder)).checks
    assert answers_as(checks["double_hidden"], checks["double"])

    text = (folder / "checks.py").read_text()
    head, hidden = text.split("def double_hidden")
    (folder / "checks.py").write_text(f"{head}def double_hidden{hidden}    double(student, n)\n")
    assert run("cases", folder, "--all").returncode == 0
    saved = json.loads((folder / "cases.json").read_text())["checks"]
    assert {name: {len(case["="]) for case in own["cases"]} for name, own in saved.items()} == {
        "double": {1},
        "double_hidden": {2},
    }


@pytest.mark.thorough
def test_the_author_is_shown_the_items_of_an_iterator(tmp_path):
    bag = "class Bag:\n    def __init__(self):\n        self._items = []\n    def add(self, item: bool):\n"
    bag += "        self._items.append(item)\n    def __iter__(self):\n        return iter(self._items)\n"
    printed = derived(tmp_path, {"bag.py": bag})[1]
    assert "bag.add(False); iter(bag) gives an iterator over [False]" in printed and "next(" not in printed
