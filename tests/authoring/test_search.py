"""Which inputs a solution's checks are given: the domain that is assumed, and the search through it."""

import json
from contextlib import closing
from textwrap import dedent

import pytest
from support import derive, edit, grade, lost, run

from grader.assignment.load import load_assignment
from grader.authoring.cases.update import CasesOptions, update_cases
from grader.authoring.generation.constants import constants_of
from grader.authoring.generation.layouts import ArgumentLayout, RunLayout
from grader.authoring.generation.shapes import shared_shapes
from grader.authoring.search.challenger import challenging
from grader.grading.grader import Grader
from grader.grading.uploads.upload import submission_of
from grader.model.submission import SourceFile
from grader.report.progress import progress

SOLUTION = {
    "lab.py": dedent('''
        def letter(score):
            """The letter, and never a raise in marks."""
            return "A" if score >= 88 else "B" if score >= 61 else "C"

        def rabbits(months):
            young, old = 1, 0
            for _ in range(months):
                young, old = old, young + old
            return old

        def find(values, wanted):
            low, high = 0, len(values) - 1
            while low <= high:
                middle = (low + high) // 2
                if values[middle] == wanted:
                    return middle
                low, high = (middle + 1, high) if values[middle] < wanted else (low, middle - 1)
            return -1

        def ends(values):
            return min(values), max(values)

        def postage(grams, parcels):
            return 0 if 7 * grams + parcels > 23456 else 5
    ''')
}
EXAMPLES = """\
letter(95)
letter(40)
rabbits(6)
find([1, 3, 5, 8], 5)
ends([1, 2, 3])
postage(200, 2)
"""


def derived(folder, files, examples=""):
    return derive(folder, files, examples, "--hidden", "0")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return derived(tmp_path_factory.mktemp("lab"), SOLUTION, EXAMPLES)


def test_right_code_may_rely_on_what_the_examples_share(lab):
    right = edit(
        SOLUTION,
        *("score >= 88", "88 <= score <= 100"),
        *("young, old = 1, 0", "return months if months < 2 else rabbits(months - 1) + rabbits(months - 2)"),
        *("low, high = 0, len(values) - 1", "return values.index(wanted) if wanted in values else -1"),
    )
    assert lost(grade(right, lab)) == set()


@pytest.mark.parametrize(
    ("old", "new", "loses"),
    [
        ("min(values)", "min(999999, *values)", "ends"),
        ("max(values)", "max(0, *values)", "ends"),
        ("max(values)", "values[-1]", "ends"),
        ("> 23456", ">= 23456", "postage"),
        (">= 88", "> 88", "letter"),
    ],
)
def test_wrong_code_is_caught_far_from_the_examples(old, new, loses, lab):
    assert lost(grade(edit(SOLUTION, old, new), lab)) == {loses}


def test_there_are_a_hundred_cases_where_the_domain_has_them(lab):
    checks = json.loads((lab / "cases.json").read_text())["checks"]
    assert min(len(checks[name]["cases"]) for name in ("find", "ends", "postage")) >= 100


def test_a_fresh_assignment_passes_its_audit(lab, tmp_path):
    assert run("audit", lab, "--json", tmp_path / "audit.json").returncode == 0
    harmless = json.loads((tmp_path / "audit.json").read_text())["harmless"]
    assert harmless and all(mutant["inputs_tried"] for mutant in harmless)


def test_other_code_is_searched_by_its_own_constants_within_the_domain(lab):
    def failing(new):
        upload = [SourceFile("lab.py", edit(SOLUTION, "score >= 88", new)["lab.py"])]
        return [case["score"] for case in challenger.failing_cases(submission_of(upload), 60).get("letter", ())]

    grader = Grader(load_assignment(lab))
    with closing(grader), challenging(grader, checks=[grader.plan.checks_file.checks["letter"]]) as challenger:
        assert (failing("score >= 88 and score != 7391"), failing("88 <= score <= 100")) == ([7391], [])


def test_each_assumption_is_stated_with_the_example_that_ends_it(tmp_path):
    solution = {"lab.py": "def dot(left, right):\n    return sum(a * b for a, b in zip(left, right))\n"}
    folder = derived(tmp_path, solution, "dot([4, 1], [2, 2])")

    def assumed():
        update = update_cases(load_assignment(folder), CasesOptions(everything=True), progress)
        return {each.text: each.mend for summary in update.inputs for each in summary.assumptions}

    mend, checks = assumed()["is as long as right"], folder / "checks.py"
    checks.write_text(checks.read_text().replace("def dot", f"{mend}\ndef dot"))
    assert "is as long as right" not in assumed()


def test_a_range_goes_past_the_turns_that_no_constant_names(tmp_path):
    solution = {
        "lab.py": dedent("""
            def hour(seconds: int) -> int:
                assert seconds >= 0
                return seconds // 3600 % 24

            def megabytes(count: int) -> int:
                assert count >= 0
                return count // 1024 // 1024

            def size(count: int) -> str:
                assert count >= 0
                for unit in ("B", "KB", "MB"):
                    if count < 1024:
                        return f"{count} {unit}"
                    count //= 1024
                return f"{count} GB"

            def is_cube(n: int) -> bool:
                assert n >= 0
                return round(n ** (1 / 3)) ** 3 == n

            def scramble(n: int) -> int:
                return (n + 10) % 1_000_000_007 % 7
        """)
    }
    folder = derived(tmp_path, solution)
    wrong = edit(solution, " % 24", "", "// 1024 // 1024", "// 1024 // 1023", "GB", "MB", "== n", "== n < 20")
    assert lost(grade(wrong, folder)) == {"hour", "megabytes", "size", "is-cube"}
    cases = json.loads((folder / "cases.json").read_text())["checks"]["scramble"]["cases"]
    assert max(case["n"] for case in cases) < 2_000_000  # A large modulus is no boundary.


def test_lengths_reach_the_limits_in_the_solution(tmp_path):
    solution = {
        "lab.py": dedent("""
            def shorten(text: str) -> str:
                return text if len(text) <= 40 else text[:37] + "..."

            def top(scores: list[int]) -> list[int]:
                return sorted(scores, reverse=True)[:25]

            def is_strong(word: str) -> bool:
                return len(word) >= 12 and any(map(str.isdigit, word)) and not (word.isalnum() or word.islower())

            def is_pass(marks: list[int]) -> bool:
                return sum(marks) >= 50

            class Watch:
                def __init__(self):
                    self._seconds = 0

                def tick(self) -> None:
                    self._seconds = (self._seconds + 1) % 60

                def shown(self) -> int:
                    return self._seconds
        """)
    }
    folder = derived(tmp_path, solution, 'is_strong("abc")')
    wrong = edit(solution, "<= 40", "< 40", "[:25]", "", " or word.islower()", "", " % 60", "")
    assert lost(grade(wrong, folder)) == {"shorten", "top", "is-strong", "tick"}
    cases = json.loads((folder / "cases.json").read_text())["checks"]["is_pass"]["cases"]
    assert max(len(case["marks"]) for case in cases) < 20  # No fault needs more.


def test_the_size_of_the_solutions_own_array_is_no_limit(tmp_path):
    solution = {
        "lab.py": dedent("""
            def flipped(values: list[int]) -> list[int]:
                slots = [0] * 90
                for at, value in enumerate(values):
                    slots[at] = value
                return slots[: len(values)][::-1]

            class Pile:
                def __init__(self):
                    self._slots, self._count = [0] * 80, 0

                def push(self, value: int) -> None:
                    self._slots[self._count] = value
                    self._count += 1

                def total(self) -> int:
                    return sum(self._slots)
        """)
    }
    assert not lost(grade(edit(solution, "90", "40", "80", "40"), derived(tmp_path, solution)))


def test_a_function_that_a_constant_would_pass_is_left_out(tmp_path):
    solution = {"lab.py": "def twice(n: int):\n    return 2 * n\n\ndef opens(key: str):\n    return chr(7) in key\n"}
    folder = derived(tmp_path, solution)
    assert [item.id for item in load_assignment(folder).items] == ["twice"]
    assert 'opens = "It gave the same answer to every input' in (folder / "assumed.toml").read_text()


def test_calls_go_on_until_an_eviction_is_seen(tmp_path):
    solution = {
        "cache.py": dedent("""
            class Cache:
                def __init__(self):
                    self._items = {}

                def put(self, key: int, value: int) -> None:
                    self._items[key] = value
                    if len(self._items) > 6:
                        del self._items[next(iter(self._items))]

                def get(self, key: int) -> int:
                    return self._items.get(key, -1)
        """)
    }
    assert lost(grade(edit(solution, "> 6", "> 7"), derived(tmp_path, solution)))


@pytest.mark.thorough
def test_typed_numbers_range_widely_and_a_count_stays_true(tmp_path):
    solution = {"least.py": "count = int(input())\nprint(min(map(int, input().split())))\n"}
    folder = derived(tmp_path, solution, "$ least\n3\n5 2 9\n$ least\n4\n7 7 1 30\n")
    assert lost(grade(edit(solution, "min(map", "min(99999, *map"), folder))
    assert not lost(grade(edit(solution, ".split()", ".split()[:count]"), folder))


@pytest.mark.parametrize(
    ("examples", "shapes"),
    [
        ([{"rows": [[1, 2], [3, 4]]}], ["has rows of one length", "is square"]),
        ([{"rows": [[1, 2], [3]]}], []),
        ([{"items": [2, 2, 7, 9], "at": 3}], ["is sorted", "is an index of items"]),
        ([{"items": [7, 9]}], []),
        ([{"low": 1, "high": 4}, {"low": 0, "high": 9}], ["is at least low"]),
        ([{"text": "Hi, you"}], ["has no digits", "has no spare spaces"]),
    ],
)
def test_the_shapes_that_examples_suggest(examples, shapes):
    assert [shape.text for shape in shared_shapes(ArgumentLayout("f", ()), examples, [])] == shapes


def test_only_the_numbers_that_stand_alone_in_a_run_are_changed():
    sample = {"typed": ["Ada, 1.50 at 09:30", "007 12"], "args": ["in2.txt"]}
    changed = RunLayout([sample]).with_numbers({"run": sample}, lambda place, number: 2 * number)
    assert changed["run"] == {"typed": ["Ada, 3.00 at 09:30", "007 24"], "args": ["in2.txt"]}


def test_a_message_is_no_constant_and_a_docstring_hides_none(lab):
    text = 'def f(n):\n    """Or raise if small."""\n    if n < 3:\n        raise ValueError("small")\n    return 47\n'
    with closing(Grader(load_assignment(lab))) as grader:
        found = constants_of([SourceFile("lab.py", text)], grader.languages["python"], {"f"})
    assert (found.numbers, found.texts) == ((3, 47), ())


def test_a_name_may_be_a_full_one(tmp_path):
    source = "def initials(name: str) -> str:\n    return ''.join(word[0] for word in name.split())\n"
    folder = derived(tmp_path, {"lab.py": source})
    assert lost(grade({"lab.py": "def initials(name):\n    return name[:1]\n"}, folder)) == {"initials"}
