"""Overloads that differ only in their types, and the JDK's interfaces that a class must implement."""

import pytest
from support import edit, grade, item, java_behaviours, lab, lost

from grader.assignment.load import load_assignment
from grader.authoring.cases.update import CasesOptions, update_cases
from grader.model.errors import InputError
from grader.report.progress import progress

JAVA = {
    "Tag.java": """
import java.util.*;
public class Tag implements Comparable<Tag> {
    private final String text;
    public Tag(double size) { text = "size " + size; }
    public Tag(int number) { text = "number " + number; }
    public Tag(String word) { text = word; }
    public int compareTo(Tag other) { return text.compareTo(other.text); }
    public static String all(List<Tag> tags) { return tags.get(0).text + ", " + tags.get(1).text; }
    public static String kind(int n) { return "int"; }
    public static String kind(long n) { return "long"; }
    public static String kind(String s) { return "text"; }
    public static String kind(Object o) { return "other"; }
}
"""
}
PYTHON = {
    "tag.py": """
class Tag:
    def __init__(self, what):
        self.text = {float: "size ", int: "number ", str: ""}[type(what)] + str(what)
    def __lt__(self, other):
        return self.text < other.text
    @staticmethod
    def all(tags):
        return tags[0].text + ", " + tags[1].text
    @staticmethod
    def kind(what):
        if isinstance(what, int):
            return "int" if abs(what) < 2**31 else "long"
        return "text" if isinstance(what, str) else "other"
"""
}
DECLARES = """
[classes.Tag]
implements = "Comparable<Tag>"
constructor = ["Tag(double size)", "Tag(int number)", "Tag(String word)"]
methods = [
    "int compareTo(Tag other)",
    "static String all(List<Tag> tags)",
    "static String kind(int n)",
    "static String kind(long n)",
    "static String kind(String s)",
    "static String kind(Object o)",
]
"""
CHECKS = '''
@check("kind")
def by_value(student):
    """kind is chosen by what it is given"""
    for value, kind in [(3, "int"), (2**40, "long"), ("a", "text"), ([1], "other")]:
        expect(student.Tag.kind(value), kind)

@check("make")
def constructors(student):
    """A tag is made of anything"""
    expect(student.Tag.all([student.Tag(1.5), student.Tag(2)]), "size 1.5, number 2")
    expect(student.Tag.all([student.later(student.Tag, 2), student.later(student.Tag, "a")]), "number 2, a")

@check("order")
def order(student):
    """Tags are in order"""
    assert student.Tag("a") < student.Tag("b")
'''
ONE_OVERLOAD = '''
@check("kind", cases=5)
@inputs_for("Tag.kind(Object)")
def as_an_object(student, value):
    """kind takes an Object"""
    with student.comparing():
        student.Tag.kind(value)
'''
ITEMS = ("kind", "make", "order")


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    files = {"java/Tag.java": JAVA["Tag.java"]}
    folder = lab(tmp_path_factory.mktemp("overloads"), DECLARES, CHECKS + ONE_OVERLOAD, files, ITEMS)
    update_cases(load_assignment(folder), CasesOptions(), progress)
    return folder


def test_each_value_reaches_its_overload(assignment):
    assert lost(grade(JAVA, assignment)) == set()
    assert lost(grade(edit(JAVA, 'return "long"', 'return "int"'), assignment)) == {"kind"}


def test_one_python_function_serves_for_all_overloads(tmp_path):
    folder = lab(tmp_path, DECLARES, CHECKS, {"python/tag.py": PYTHON["tag.py"]}, ITEMS)
    assert lost(grade(PYTHON, folder)) == set()


def test_a_repro_calls_the_overload_that_was_checked(assignment, tmp_path):
    wrong = edit(JAVA, 'return "other"', 'return o instanceof Integer ? "boxed" : "other"')
    repro = item(grade(wrong, assignment), "kind").repro
    assert java_behaviours([repro], wrong, tmp_path) == ["boxed\n"]


def test_a_missing_interface_costs_its_method_and_is_named(assignment):
    result = grade(edit(JAVA, " implements Comparable<Tag>", ""), assignment)
    assert lost(result) == {"order"}
    assert item(result, "order").failures[0].message.startswith("Tag does not implement Comparable<Tag>.")


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("kind(long n)", "kind(int other)", "Overloads must differ in the types"),
        ("Comparable<Tag>", "Comperable<Tag>", 'Did you mean "Comparable"'),
        ("Comparable<Tag>", "Comparable<", "is not an interface"),
        ("Comparable<Tag>", "Tag", "List it under extends"),
    ],
)
def test_what_cannot_be_declared(old, new, message, tmp_path):
    with pytest.raises(InputError, match=message):
        load_assignment(lab(tmp_path, DECLARES.replace(old, new), CHECKS, {"java/Tag.java": JAVA["Tag.java"]}, ITEMS))
