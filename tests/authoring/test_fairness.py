"""Assignments made from a solution pass right code that is written differently, and still fail wrong code."""

import json
from textwrap import dedent

import pytest
from support import derive, edit, grade, item, lab, lost, run, write

FUNCTIONS = {
    "lab.py": dedent("""
        import datetime

        def celsius(f: float) -> float:
            return round((f - 32) * 5 / 9, 2)

        def show_area(radius: float) -> None:
            assert radius >= 0
            print("Area:", 3.14159 * radius * radius)

        def pairs(n: int):
            return n * (n - 1) // 2

        def mean(values: list[int]):
            return sum(values) / len(values) if values else 0

        def ways(steps: int) -> int:
            assert 0 <= steps <= 45
            a, b = 1, 1
            for _ in range(steps):
                a, b = b, a + b
            return a

        def list_words(words: list[str]) -> None:
            for word in set(words):
                print(word)

        def age(born: int) -> int:
            return datetime.date.today().year - born
    """)
}
WAYS = "    a, b = 1, 1\n"


@pytest.fixture(scope="module")
def functions(tmp_path_factory):
    """The assignment, and what its author was told."""
    folder = tmp_path_factory.mktemp("functions")
    done = run("new", folder / "lab", "--from", write(folder / "solution", FUNCTIONS), "--hidden", "0")
    assert done.returncode == 0, done.stderr
    settings = folder / "lab/assignment.toml"
    settings.write_text(settings.read_text() + "\n[limits]\ncall_seconds = 0.1\n")
    return folder / "lab", " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("old", "new", "loses"),
    [
        ("* 5 / 9", "* (5 / 9)", set()),
        ("3.14159 * radius * radius", "radius**2 * 3.14159", set()),
        ("3.14159", "3.14", {"show-area"}),
        (") // 2", ") / 2", {"pairs"}),
        ("else 0", "else 0.0", set()),
        ("in set(words)", "in sorted(set(words))", set()),
        ("in set(words)", "in words", {"list-words"}),
        (WAYS, "    a, b = 1, 1\n    while steps > 20:\n        a += 1\n", {"ways"}),
        (WAYS, "    return 1 if steps < 2 else ways(steps - 1) + ways(steps - 2) + (steps == 9)\n", {"ways"}),
    ],
)
def test_what_an_edit_of_a_function_costs(functions, old, new, loses):
    assert lost(grade(edit(FUNCTIONS, old, new), functions[0])) == loses


def test_code_that_is_only_slow_passes_and_is_told_so(functions):
    naive = edit(FUNCTIONS, WAYS, "    return 1 if steps < 2 else ways(steps - 1) + ways(steps - 2)\n")
    ways = item(grade(naive, functions[0]), "ways")
    assert ways.status == "passed" and "too slow" in ways.details[0]


def test_what_hangs_on_the_clock_is_left_out_by_name(functions):
    assert "age is left out. The solution's answer hangs on the clock" in functions[1]


def test_a_program_may_read_all_its_input_at_once(tmp_path):
    checks = '''
        @check("all", cases=6)
        @given(numbers=st.lists(st.integers(1, 3), min_size=2, max_size=3))
        def adds(student, numbers):
            """add adds two numbers"""
            with student.comparing():
                student.run("add", typed=numbers)
        '''
    folder = lab(tmp_path, 'programs = ["add"]', checks, {"python/add.py": "print(int(input()) + int(input()))\n"})
    assert run("cases", folder).returncode == 0
    for lines in ("open(0)", "sys.stdin.read().split()", "open(sys.stdin.fileno(), 'rb')", "os.fdopen(0)"):
        assert not lost(grade({"add.py": f"import os, sys\nprint(sum(map(int, {lines})))\n"}, folder))


def test_what_one_run_leaves_in_the_library_makes_no_other_unfair(tmp_path):
    script = 'import math\nmath.runs = getattr(math, "runs", 0) + 1\nprint(f"{float(input()) * 0.15:.2f}", math.runs)\n'
    folder = derive(tmp_path, {"tip.py": script}, "$ tip\n18\n", "--hidden", "0")
    assert len(json.loads((folder / "cases.json").read_text())["checks"]["tip"]["cases"]) >= 40
    assert not lost(grade(edit({"tip.py": script}, "* 0.15", "* 15 / 100"), folder))
