"""Each kind of value and object, in each language: right code passes, and a fault gives a repro that shows it."""

import re
import sys

import pytest
from support import ROOT, edit, files_in, grade, item, java_behaviours, lost, run, thorough, write

PYTHON, JAVA = ROOT / "tests/samples/python-values", ROOT / "tests/samples/java-values"
REFLECTION = re.compile(r"getDeclared|setAccessible|reflect|getattr|vars\(|__dict__|__new__")

PYTHON_FAULTS = {
    "tuple": ("return min(values), max(values)", "return [min(values), max(values)]"),
    "nested-tuple": ("(value, 1)", "[value, 1]"),
    "bytes": ("data[::-1]", "data[:1]"),
    "keys": ("frozenset(point)", "frozenset(point[:1])"),
    "big": ("math.factorial(n)", "math.factorial(n) + 1"),
    "dates": ("days=14", "days=7"),
    "million": ("len(values) - 1 - values[::-1].index(wanted)", "values.index(wanted)"),
    "long-text": ('text.count("a")', 'text.lower().count("a")'),
    "million-out": ("list(range(n))", "[*range(n - 1), 0]"),
    "generator": ("start += 2", "start += 1"),
    "function-out": ("x + amount", "x - amount"),
    "function-in function-table": ("if test(value)", "if not test(value)"),
    "function-of-objects": ("key=key)[-1]", "key=key)[0]"),
    "iterator-in": ("sum(numbers)", "max(numbers)"),
    "keywords": ("{mark}", "!"),
    "message": ("{x} is negative", "it is negative"),
    "streams": ("print(text.upper())", "print(text.upper(), file=sys.stderr)"),
    "arithmetic": ("times * self.cents", "times + self.cents"),
    "in-place": ("self.cents += other.cents\n        return self", "return self + other"),
    "order": ("self.cents < other", "self.cents <= other"),
    "objects-in-maps": ("Money(len(name))", "Money(len(names))"),
    "objects-as-keys": ("amounts.count(cents)", "1"),
    "container": ("self._books[index] = book", "self._books.insert(index, book)"),
    "length": ("len(self._books)", "len(self._books) + 1"),
    "iterable": ("yield from self._books", "yield from self._books[::-1]"),
    "counter": ("Shelf.made += 1", "self.made = Shelf.made + 1"),
    "linked": ("Node(value, head)", "Node(value)"),
    "identity": ("return head if", "return Node(head.value) if"),
    "inheritance": ("self.noise() * 2", "self.noise()"),
    "abstract": ("    @abstractmethod\n", ""),
    "enum": ("size is Size.SMALL", "size is Size.LARGE"),
    "named-tuple": ("Point(point[1], point[0])", "Point(*point)"),
}
JAVA_FAULTS = {
    "bytes": ("data[1], data[0]", "data[0], data[1]"),
    "big": ("n.multiply(n)", "n.add(n)"),
    "dates": ("plusDays(14)", "plusDays(7)"),
    "decimals": ("price.add(price)", "price"),
    "optional-out": ("return words.stream().findFirst()", "return words.isEmpty() ? null : Optional.of(words.get(0))"),
    "optional-in": ("orElse(0)", "orElse(1)"),
    "keys": ("point.get(0)", "point.get(1)"),
    "million": (".asLongStream()", ""),
    "million-boxed": ("Collections.max(values)", "values.get(values.size() - 1)"),
    "million-out": ("range(0, n)", "range(1, n)"),
    "varargs": ("return values.length", "return values[0]"),
    "iterator": ("n + 2", "n + 1"),
    "function-out": ("x + amount", "x - amount"),
    "function-in": ("f.andThen(f)", "f"),
    "function-table": ("filter(test)", "filter(test.negate())"),
    "function-of-objects": ("Collections.max(all,", "Collections.min(all,"),
    "own-interface": ("return source.noise()", 'return "woof"'),
    "message": ('x + " is negative"', '"no"'),
    "streams": ("System.out.println(text", "System.err.println(text"),
    "order": ("cents - other.cents", "other.cents - cents"),
    "text": ('cents + "c"', '"c" + cents'),
    "objects-in-maps": ("name.length()", "0"),
    "generic": ("items.get(index)", "items.get(items.size() - 1 - index)"),
    "length": ("int size() { return items.size()", "int size() { return 1 + items.size()"),
    "iterable": ("items.iterator()", "items.descendingIterator()"),
    "linked": ("new Node(value, head)", "new Node(value, null)"),
    "inheritance": ("noise() + noise()", "noise()"),
    "abstract": (
        "abstract class Animal implements Noisy {}",
        'class Animal implements Noisy { public String noise() { return ""; } }',
    ),
    "enum": ("size == Size.SMALL", "size == Size.LARGE"),
    "enum-method": ("ordinal() + 2", "ordinal()"),
    "record": ("point.y(), point.x()", "point.x(), point.y()"),
}


def with_every_fault(folder, language, faults):
    return edit(files_in(folder, language), *(text for pair in faults.values() for text in pair))


@pytest.fixture(scope="module")
def python_result():
    return grade(with_every_fault(PYTHON, "python", PYTHON_FAULTS), PYTHON)


@pytest.fixture(scope="module")
def java_result():
    return grade(with_every_fault(JAVA, "java", JAVA_FAULTS), JAVA)


@pytest.mark.parametrize(("folder", "language"), [(PYTHON, "python"), (JAVA, "java")])
@pytest.mark.parametrize("portable", [False, thorough(True)])
def test_right_code_passes(folder, language, portable):
    result = grade(files_in(folder, language), folder, portable=portable)
    assert [failure.message for each in result.items for failure in each.failures] == []
    assert result.total == result.max_score


def readable_repros(result):
    assert {each.status for each in result.items} == {"failed"}
    repros = {each.id: each.repro for each in result.items if each.id != "abstract"}
    for repro in repros.values():
        code = re.sub(r"  (#|//) .*", "", repro)
        assert not REFLECTION.search(code)
        assert len(code) < 320, code
    return repros


def test_each_python_fault_has_a_repro_that_shows_it(python_result, tmp_path):
    def behaviour(files, repro):
        write(tmp_path, files | {"repro.py": f"from zoo import *\n{repro}"})
        done = run("-S", "-B", "repro.py", command=[sys.executable], cwd=tmp_path)
        return done.stdout, done.stderr.strip().rpartition("\n")[2]

    wrong, right = with_every_fault(PYTHON, "python", PYTHON_FAULTS), files_in(PYTHON, "python")
    for name, repro in readable_repros(python_result).items():
        as_it_should = behaviour(right, repro)
        assert "Error" not in as_it_should[1] or name == "message", repro
        assert behaviour(wrong, repro) != as_it_should, repro


def test_each_java_fault_has_a_repro_that_shows_it(java_result, tmp_path):
    repros = readable_repros(java_result)
    wrong = java_behaviours(repros.values(), with_every_fault(JAVA, "java", JAVA_FAULTS), tmp_path / "wrong")
    right = java_behaviours(repros.values(), files_in(JAVA, "java"), tmp_path / "right")
    assert [name for name, a, b in zip(repros, wrong, right, strict=True) if a == b] == []
    assert [name for name, text in zip(repros, right, strict=True) if "Exception" in text] == ["message"]


@pytest.mark.parametrize(
    ("name", "repro"),
    [
        ("tuple", "print(bounds([0]))  # bounds must return tuple[int, int]."),
        ("million", "print(last_index(list(range(1_000_000)) + [7], 7))  # expected 1000000, got 7"),
        ("function-in", "print(keep(lambda n: n > 2, [1, 2, 3]))  # expected [3], got [1, 2]"),
        ("generator", "iterator = evens(2)\nprint([next(iterator) for _ in range(3)])"
                      "  # expected [2, 4, 6], got [2, 3, 4]"),
        ("order", "money = Money(5)\nmoney2 = Money(5)\nprint(money2 < money)  # expected False, got True"),
        ("enum", "print(other(Size.SMALL))  # expected Size.LARGE, got Size.SMALL"),
    ],
)  # fmt: skip
def test_a_python_repro_reads_as_a_beginner_would_write_it(python_result, name, repro):
    assert item(python_result, name).repro == repro


def test_long_values_are_told_apart_and_structure_is_told_in_a_sentence(python_result, java_result):
    assert (
        "They first differ at index 999999: expected 999999, got 0."
        in item(python_result, "million-out").failures[0].message
    )
    assert item(python_result, "big").failures[0].message.endswith("The difference is 1.")
    assert "Zoo.twice(x -> Math.floorMod(x * 3, 7), 2)" in item(java_result, "function-in").repro
    assert "Pile<String> pile = new Pile<>();" in item(java_result, "iterable").repro
    for result in (python_result, java_result):
        (failure,) = item(result, "abstract").failures
        assert (failure.repro, failure.message) == (
            None,
            "In the class Animal: It must be abstract, and the base of Dog.",
        )


@pytest.mark.parametrize(
    ("folder", "language", "faults"), [(PYTHON, "python", PYTHON_FAULTS), (JAVA, "java", JAVA_FAULTS)]
)
def test_a_wrong_length_does_not_fail_the_iterator(folder, language, faults):
    assert lost(grade(edit(files_in(folder, language), *faults["length"]), folder, only=["length", "iterable"])) == {
        "length"
    }
