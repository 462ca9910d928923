"""In a class that is compared through sequences of calls, one mistake costs one item."""

import pytest
from support import derive, edit, grade, item, lab, lost, thorough

from grader.assignment.load import load_assignment
from grader.authoring.cases.update import CasesOptions, update_cases
from grader.report.progress import progress

SOLUTION = {
    "lab.py": """
class Pile:
    def __init__(self):
        self._items = []
    def push(self, item):
        self._items.append(item)
    def pop(self):
        if not self._items:
            raise LookupError
        return self._items.pop()
    def top(self):
        return self._items[-1]
    def size(self):
        return len(self._items)
    def __str__(self):
        return " ".join(map(str, self._items))

class Purse:
    def __init__(self, balance):
        self._coins = balance
    def earn(self, amount):
        self._coins += amount
    def spend(self, amount):
        self._coins -= amount
    def coins(self):
        return self._coins

class Table:
    def __init__(self):
        self._pairs = {}
    def put(self, key, value):
        self._pairs[key] = value
    def get(self, key):
        return self._pairs.get(key)
"""
}
DECLARES = """
[classes.Pile]
constructor = "Pile()"
methods = ["push(item: int) -> None", "pop() -> int", "top() -> int", "size() -> int", "__str__() -> str"]
[classes.Purse]
constructor = "Purse(balance: int)"
methods = ["earn(amount: int) -> None", "spend(amount: int) -> None", "coins() -> int"]
[classes.Table]
constructor = "Table()"
methods = ["put(key: bool, value: int) -> None", "get(key: bool)"]
"""
MEMBERS = ["Pile.push", "Pile.pop", "Pile.top", "Pile.size", "Pile.__str__", "Purse.earn", "Purse.spend", "Purse.coins"]
MEMBERS += ["Table.put", "Table.get"]
ITEMS = [member.partition(".")[2].strip("_") for member in MEMBERS]
CHECK = '''
@check("{item}", cases=25)
@calls_for("{member}")
def check_{item}(student, calls):
    """{name} does what the solution does"""
    with student.comparing():
        student.play(calls)
'''


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    checks = "".join(
        CHECK.format(item=i, member=m, name=m.partition(".")[2]) for i, m in zip(ITEMS, MEMBERS, strict=True)
    )
    folder = lab(tmp_path_factory.mktemp("blame"), DECLARES, checks, {"python/lab.py": SOLUTION["lab.py"]}, ITEMS)
    update_cases(load_assignment(folder), CasesOptions(), progress)
    return folder


@pytest.mark.parametrize(
    "edits, loses",
    [
        ((), ""),
        (("append(item)", "insert(0, item)"), "push"),
        (("self._items.pop()", "self._items.pop(0)"), "pop"),
        (("self._items.pop()", "self._items[-1]"), "pop"),
        (("raise LookupError", "return None"), "pop"),
        (("self._items[-1]", "self._items[0]"), "top"),
        (("self._items[-1]", "self._items.pop()"), "top"),
        (("self._pairs[key] = value", "self._pairs.setdefault(key, value)"), "put"),
        (("self._pairs.get(key)", "self._pairs.get(not key)"), "get"),
        (("len(self._items)", "len(set(self._items))"), "size"),
        (("len(self._items)", "len(self._items) + 1"), "size"),
        (('" ".join', '",".join'), "str"),
        (("def size", "def length"), "size"),
        thorough(("return len(self._items)", "while True: pass"), "size"),
        (("+= amount", "+= amount + 1"), "earn"),
        (("-= amount", "-= min(amount, 20)"), "spend"),
        (("+= amount", "= amount", "-= amount", "= -amount"), "earn spend"),
        (("self._items.pop()", "self._items.pop(0)", '" ".join', '",".join'), "pop str"),
    ],
)
def test_what_is_lost(edits, loses, assignment):
    result = grade(edit(SOLUTION, *edits), assignment)
    assert lost(result) == set(loses.split())
    assert all(each.status in ("passed", "failed") for each in result.items)


def test_the_repro_has_only_the_calls_that_matter(assignment):
    repro = item(grade(edit(SOLUTION, "self._items.pop()", "self._items[-1]"), assignment), "pop").repro
    assert [line.partition("(")[0] for line in repro.splitlines()] == ["pile = Pile", "pile.push", "pile.pop", "print"]


def test_what_nothing_can_show_to_work_earns_nothing(assignment):
    result = grade(edit(SOLUTION, "self._coins += amount", "pass", "return self._coins", "return 12345"), assignment)
    assert lost(result) == {"earn", "spend", "coins"}
    assert item(result, "earn").caused_by == "coins"


@pytest.mark.thorough
def test_a_repro_leaves_out_the_iterators_that_were_right(tmp_path):
    right = "class Bag:\n    def __init__(self):\n        self._items = []\n    def add(self, item: int):\n"
    right += "        self._items.append(item)\n    def __iter__(self):\n        return iter(self._items)\n"
    folder = derive(tmp_path, {"bag.py": right})
    wrong = right.replace("append(item)", "insert(2, item)")
    repro = grade({"bag.py": wrong}, folder).to_mend()[0].failures[0].repro
    assert repro.count("bag.add(") >= 4 and "next(" not in repro, repro


ROLL = """
class Roll:
    def __init__(self):
        self._numbers = []
    def add(self, number: int) -> bool:
        self._numbers.append(number)
        return True
    def drop(self, number: int) -> bool:
        if number not in self._numbers:
            return False
        self._numbers.remove(number)
        return number not in self._numbers
    def clear(self) -> None:
        self._numbers.clear()
    def has(self, number: int) -> bool:
        return number in self._numbers
    def place(self, number: int) -> int:
        return self._numbers.index(number) if number in self._numbers else -1
    def serve(self) -> int:
        return self._numbers.pop(0)
"""


@pytest.fixture(scope="module")
def roll(tmp_path_factory):
    return derive(tmp_path_factory.mktemp("roll"), {"lab.py": ROLL})


@pytest.mark.parametrize(
    "old, new, loses",
    [
        ("        return True\n", "", "add"),
        ("append(number)", "insert(0, number)", "add"),
        (".remove(number)", ".pop(number)", "drop"),
    ],
)
def test_a_class_without_queries_loses_one_item_in_public_and_hidden_checks(old, new, loses, roll):
    assert lost(grade(edit({"lab.py": ROLL}, old, new), roll)) == {loses}


def test_a_member_that_answers_yes_or_no_can_show_that_it_works(tmp_path):
    right = "class Seats:\n    def __init__(self):\n        self._taken = set()\n"
    right += "    def book(self, seat: int) -> None:\n        self._taken.add(seat)\n"
    right += "    def cancel(self, seat: int) -> None:\n        self._taken.discard(seat)\n"
    right += "    def is_free(self, seat: int) -> bool:\n        return seat not in self._taken\n"
    folder = derive(tmp_path, {"lab.py": right})
    assert lost(grade(edit({"lab.py": right}, "self._taken.discard(seat)", "return"), folder)) == {"cancel"}
