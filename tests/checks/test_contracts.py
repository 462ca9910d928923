"""What equality, hashes, orders, iterators, copies, nulls and counters must do, with no check written for them."""

import pytest
from support import edit, grade, item, java_behaviours, lab, lost

from grader.assignment.load import load_assignment
from grader.authoring.cases.update import CasesOptions, update_cases
from grader.report.progress import progress

PYTHON = {
    "lab.py": """
class Name:
    made = 0
    def __init__(self, word, rank):
        if word is None:
            raise ValueError
        Name.made += 1
        self._word, self._rank = word, rank
    def __eq__(self, other):
        return isinstance(other, Name) and (self._word.lower(), self._rank) == (other._word.lower(), other._rank)
    def __hash__(self):
        return hash((self._word.lower(), self._rank))
    @staticmethod
    def count():
        return Name.made

class Bag:
    def __init__(self):
        self._items = []
    def add(self, word):
        if not word:
            raise ValueError
        self._items.append(word)
    def copy(self):
        other = Bag()
        other._items = list(self._items)
        return other
    def pour(self, other):
        other._items += self._items
        return len(self._items)
    def size(self):
        return len(self._items)
"""
}
PYTHON_DECLARES = """
[classes.Name]
constructor = "Name(word: str, rank: int)"
methods = ["__eq__(other)", "__hash__() -> int", "@staticmethod count() -> int"]
[classes.Bag]
constructor = "Bag()"
methods = ["add(word: str) -> None", "copy() -> Bag", "pour(other: Bag) -> int", "size() -> int"]
"""
JAVA = {
    "Span.java": """
import java.util.*;
public class Span implements Iterable<Integer>, Comparable<Span> {
    private final String name;
    private final int length;
    public Span(String name, int length) {
        assert length < 9;
        this.name = Objects.requireNonNull(name);
        this.length = length;
    }
    public int compareTo(Span other) {
        return name.equals(other.name) ? length - other.length : name.compareTo(other.name);
    }
    public Iterator<Integer> iterator() {
        return new Iterator<>() {
            int at;
            public boolean hasNext() { return at < length; }
            public Integer next() {
                if (at >= length) throw new NoSuchElementException();
                return at++;
            }
        };
    }
}
"""
}
JAVA_DECLARES = """
[classes.Span]
constructor = "Span(String name, int length)"
methods = ["int compareTo(Span other)", "Iterator<Integer> iterator()"]
"""
CHECK = '''
@check("{item}", cases=20, fresh_state={counts})
@calls_for("{member}")
def check_{item}(student, calls):
    """It does what the solution does"""
    with student.comparing():
        student.play(calls)
'''


def built(folder, declares, members, files):
    items = {member.partition(".")[2].strip("_").lower(): member for member in members.split()}
    checks = "".join(CHECK.format(item=item, member=member, counts=item == "count") for item, member in items.items())
    lab(folder, declares, checks, files, items)
    update_cases(load_assignment(folder), CasesOptions(), progress)
    return folder


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    members = "Name.Name Name.__eq__ Name.__hash__ Name.count Bag.add Bag.copy Bag.pour"
    return built(tmp_path_factory.mktemp("python"), PYTHON_DECLARES, members, {"python/lab.py": PYTHON["lab.py"]})


@pytest.fixture(scope="module")
def java(tmp_path_factory):
    members = "Span.Span Span.compareTo Span.iterator"
    return built(tmp_path_factory.mktemp("java"), JAVA_DECLARES, members, {"java/Span.java": JAVA["Span.java"]})


def test_right_code_may_hash_and_refuse_in_its_own_way(python):
    other = edit(PYTHON, "hash((self._word.lower(), self._rank))", "7", "if not word:", "if len(word) == 0:")
    assert lost(grade(other, python)) == set()


@pytest.mark.parametrize(
    "edits, loses",
    [
        (("other._rank)", "self._rank)", "list(self._items)", "self._items"), "eq copy"),
        (("isinstance(other, Name) and ", "", "other._items += self._items", "pass"), "eq pour"),
        (("word is None", "False", "Name.made += 1", "Name.made = 1"), "name count"),
    ],
)
def test_a_broken_contract_costs_its_member(edits, loses, python):
    assert lost(grade(edit(PYTHON, *edits), python)) == set(loses.split())


def test_equal_objects_must_hash_alike(python):
    result = grade(edit(PYTHON, "hash((self._word.lower(),", "hash((self._word,"), python)
    assert lost(result) == {"hash"}
    assert item(result, "hash").repro.splitlines()[-1].startswith("print(hash(name) == hash(name2))")


def test_java_orders_by_sign_and_ties_refuses_null_and_ends_its_iterator(java, tmp_path):
    assert lost(grade(edit(JAVA, "length - other.length", "Integer.compare(length, other.length)"), java)) == set()
    edits = "length - other.length", "0", "Objects.requireNonNull(name)", "name", "at >= length", "false"
    result = grade(wrong := edit(JAVA, *edits), java)
    assert lost(result) == {"span", "compareto", "iterator"}
    assert item(result, "iterator").failures[0].expected == "NoSuchElementException"
    assert java_behaviours([item(result, "compareto").repro], wrong, tmp_path) == ["0\n"]
