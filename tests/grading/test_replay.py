import json
import os
import shutil
import sys

import pytest
from msgspec.structs import replace
from support import COUNT, ROOT, edit, grade, grader_for, lab, lost, run, thorough, variant, variants, write

from grader import api
from grader.assignment.load import built_in, load_assignment
from grader.authoring.cases import alternatives
from grader.authoring.cases.rehearsal import rehearse
from grader.grading.judge.plan import Plan
from grader.grading.judge.saved_scripts import SavedScripts
from grader.model.cache import cache_folder, read_cached, sweep
from grader.sandbox.process import Process

TWO_FAULTS = edit(variant("last-of-a-tie"), "        self.num_cards += 1\n", "", "index < 0 or ", "")


@pytest.mark.thorough
def test_results_are_the_same_with_the_cache_on_or_off_and_in_ci(tmp_path):
    folder = write(tmp_path / "work", TWO_FAULTS)
    grade(TWO_FAULTS)
    results = []
    for options, ci in (([], ""), (["--no-cache"], "true")):
        run("grade", folder, "-a", "hand", "--json", tmp_path / "r.json", *options, env={"CI": ci}, cwd=tmp_path)
        results.append(json.loads((tmp_path / "r.json").read_text()))
    assert results[0] == results[1]
    assert [item["repro"] for item in results[0]["items"]] == [item.repro for item in grade(TWO_FAULTS).items]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["hand.py", "r.json", "work"]


SAMPLED = [
    ("python", "get-off-by-one"),
    ("java", "last-of-a-tie"),
]


@pytest.mark.parametrize(("language", "name"), [key if key in SAMPLED else thorough(*key) for key in variants("hand")])
def test_lost_items_are_the_same_without_the_cache(language, name):
    """With one that was not lost. `make parity` compares whole results."""
    files = variant(name, language)
    only = {"constructor", *lost(grade(files))}
    assert grade(files, only=only) == grade(files, only=only, cache=False)


def round_trips(monkeypatch, files, assignment="hand"):
    requests, send = [], Process.send
    with monkeypatch.context() as patch:
        patch.setattr(Process, "send", lambda self, line: requests.append(1) or send(self, line))
        return grade(files, assignment).total, len(requests)


@pytest.mark.parametrize("language", ["python", "java"])
def test_the_solutions_calls_make_one_batch_a_check_even_with_an_empty_cache(language, monkeypatch, tmp_path):
    grade(variant("plain", language), only=["constructor"])  # The compiler is now running, whatever the cache.
    monkeypatch.setenv("PROPGRADE_CACHE", str(tmp_path))
    total, requests = round_trips(monkeypatch, variant("plain", language))
    assert (total, requests < 5 * len(grader_for("hand").plan.checks)) == (115, True)


def test_right_code_passes_without_loading_the_checks_even_with_an_empty_cache(tmp_path):
    work = write(tmp_path / "work", variant("plain"))  # Its exceptions are not worded as the solution's are.
    script = f"import sys, grader.api as a; print(a.grade({str(work)!r}, 'hand').total, 'hypothesis' in sys.modules)"
    done = run("-c", script, command=[sys.executable], env={"PROPGRADE_CACHE": str(tmp_path / "cache")})
    assert done.stdout.split() == ["115", "False"], "After any change in reference/hand, run: grader cases hand"


@pytest.mark.parametrize(("name", "with_variants"), [*((name, False) for name in built_in()), thorough("hand", True)])
def test_the_scripts_that_come_with_a_built_in_assignment_are_those_of_this_grader(name, with_variants, tmp_path):
    folder = shutil.copytree(ROOT / "reference" / name, tmp_path / name)
    shipped = SavedScripts.of(load_assignment(folder))
    if not with_variants:  # Then the solution is run only under its own results of the probes.
        shutil.rmtree(folder / "variants")
    rehearse(load_assignment(folder), portable=False)
    now = SavedScripts.read(folder)
    for check, scripts in now.scripts.items():
        assert all(script in shipped.scripts[check] for script in scripts), f"Run: grader cases {name}"
    assert (shipped.plan, shipped.scripts.keys()) == (now.plan, now.scripts.keys()), f"Run: grader cases {name}"


def test_a_variant_shows_which_other_results_of_a_probe_to_record(monkeypatch, tmp_path):
    checks = """
        @probe
        def doubles(student):
            return student.double(2) == 4

        @check("all", cases=200)
        @given(n=st.integers(0, 999))
        def halves(student, n):
            "It halves"
            expect(student.half(student.double(n) if doubles(student) else 2 * n), n)
        """
    right = "def double(n): return 2 * n\ndef half(n): return n // 2\n"
    wrong = 'format = 1\nvariants = [{ name = "triple", edits = [["2 * n", "3 * n"]], loses = ["all"] }]'
    declared = 'functions = ["double(n: int) -> int", "half(n: int) -> int"]'
    folder = lab(tmp_path / "lab", declared, checks, {"python/lab.py": right, "variants/python.toml": wrong})
    run("cases", folder)
    assert len(SavedScripts.read(folder).scripts["halves"]) == 1  # So few calls are not worth it.
    monkeypatch.setattr(alternatives, "FEWEST_STEPS", 100)
    rehearse(load_assignment(folder), portable=False)
    total, requests = round_trips(monkeypatch, {"lab.py": right.replace("2 * n", "n")}, folder)
    assert (total, requests < 20) == (1, True)


def test_the_solutions_outcomes_do_not_outlive_a_change_to_the_checks(tmp_path):
    checks = '@check("all")\ndef is_one(student):\n    "It is one"\n    expect(student.f(), 1)\n'
    folder = lab(tmp_path / "lab", 'functions = ["f() -> int"]', checks, {"python/lab.py": "def f(): return 1"})
    run("cases", folder)
    assert SavedScripts.of(load_assignment(folder)).scripts["is_one"][0].takes("python")
    write(folder, {"checks.py": (folder / "checks.py").read_text().replace("1)", "2)")})
    write(folder, {"python/lab.py": "def f(): return 2"})
    assert api.grade(write(tmp_path / "work", {"lab.py": "def f(): return 1"}), folder).total == 0


@pytest.mark.parametrize("name", ["add-forgets-the-count", "array-never-allocated", "swap-instead-of-shift"])
def test_a_fault_in_a_method_that_sets_up_cases_needs_few_round_trips_with_an_empty_cache(name, monkeypatch, tmp_path):
    monkeypatch.setenv("PROPGRADE_CACHE", str(tmp_path))
    total, requests = round_trips(monkeypatch, variant(name))
    assert total < 115
    assert requests < 3000  # One for each call would be over 30,000.


def test_only_the_cases_whose_replies_differ_are_run_again(monkeypatch, tmp_path):
    checks = """
        RUN = []

        @check("all", cases=50)
        @given(n=st.integers(0, 999))
        @example(7)
        def is_large(student, n):
            "It gives something larger"
            RUN.append(n)
            assert student.larger(n) > n
        """
    folder = lab(
        tmp_path, 'functions = ["larger(n: int) -> int"]', checks, {"python/lab.py": "larger = lambda n: n + 1"}
    )
    run("cases", folder)
    ran = grader_for(folder).plan.checks_file.checks["is_large"].function.__globals__["RUN"]
    for _ in range(2):  # The second time, that case is known too.
        assert (grade({"lab.py": "def larger(n): return 99 if n == 7 else n + 1"}, folder).total, ran) == (1, [7])


def test_a_fault_that_no_recording_foresaw_is_run_live_only_once(monkeypatch, tmp_path):
    checks = """
        @check("all", cases=60)
        @given(n=st.integers(0, 999))
        def either_way(student, n):
            "It doubles"
            expect(student.double(n) if student.can() else student.add(n, n), 2 * n)
        """
    right = "def can(): return True\ndef double(n): return 2 * n\ndef add(a, b): return a + b\n"
    declared = 'functions = ["can() -> bool", "double(n: int) -> int", "add(a: int, b: int) -> int"]'
    folder = lab(tmp_path / "lab", declared, checks, {"python/lab.py": right})
    run("cases", folder)
    first, second = (round_trips(monkeypatch, {"lab.py": right.replace("True", "False")}, folder) for _ in range(2))
    assert (first[0], second[0]) == (1, 1)
    assert first[1] > 120 > 20 > second[1]


@pytest.mark.parametrize(("untouched", "touched", "total"), [(1, 0, 1), (0, 1, 0), (1, 7, 1)])
def test_steps_that_a_skipped_case_never_took_have_no_part_in_the_verdict(untouched, touched, total, tmp_path):
    checks = """
        @check("all", cases=0)
        @given(n=st.just(1))
        @example(0)
        @example(1)
        def stays_well(student, n):
            "It stays well"
            with student.preparing():
                expect(student.same(n), n)
            expect(["ill", "well"][student.state()], "well")
            student.touch()
        """
    code = "now = [{}]\ndef same(n): return {}\ndef state(): return now[0]\ndef touch(): now[0] = {}\n"
    declared = 'functions = ["same(n: int) -> int", "state() -> int", "touch() -> None"]'
    lab(tmp_path, declared, checks, {"python/lab.py": code.format(1, "n", 1)})
    assert run("cases", tmp_path).returncode == 0
    files = {"lab.py": code.format(untouched, 1, touched)}  # The first case is skipped before it touches anything.
    assert grade(files, tmp_path) == grade(files, tmp_path, cache=False)
    assert grade(files, tmp_path).total == total


@pytest.mark.parametrize(
    "reading",
    [
        'assert "negative" in attempt(student.root, -1).failure.message',
        'assert "negative" in attempt(student.root, -1).message',
        'assert "negative" in str(attempt(student.root, -1).failure)',
        'with raises(ValueError, match="negative"): student.root(-1)',
        'with raises(ValueError) as caught: student.root(-1)\n            assert "negative" in caught.message',
    ],
)
def test_a_remembered_pass_depends_on_the_message_of_an_exception_that_was_read(reading, tmp_path):
    checks = f"""
        @check("all")
        def says_why(student):
            "It says why"
            {reading}
        """
    right = "def root(x):\n    raise ValueError('negative')\n"
    lab(tmp_path, 'functions = ["root(x: int) -> int"]', checks, {"python/lab.py": right})
    assert run("cases", tmp_path).returncode == 0
    assert [grade({"lab.py": right.replace("negative", word)}, tmp_path).total for word in ("negative", "no")] == [1, 0]


@pytest.mark.parametrize("path", ["lab/want.txt", "lab/data/.want", "elsewhere/want.txt"])
def test_a_remembered_pass_depends_on_each_file_that_a_check_reads(path, tmp_path):
    checks = f"""
        @check("all")
        def agrees(student):
            "It agrees with the file"
            expect(student.f(), int(open({str(tmp_path / path)!r}).read()))
        """
    solution = "def f(): return 1"
    lab(tmp_path / "lab", 'functions = ["f() -> int"]', checks, {"python/lab.py": solution})
    totals = []
    for answer in "112":
        write(tmp_path, {path: answer, "lab/python/lab.py": f"def f(): return {answer}"})
        totals.append(api.grade(write(tmp_path / "work", {"lab.py": solution}), tmp_path / "lab").total)
    assert totals == [1, 1, 0]
    assert ("outside the assignment's folder" in run("cases", tmp_path / "lab").stderr) == path.startswith("elsewhere")


def test_what_hypothesis_reads_from_its_cache_is_no_outside_file(tmp_path):
    checks = """
        @st.composite
        def capitals(draw):
            return draw(st.text(st.characters(categories=["Lu"])))

        @check("all", cases=5)
        @given(text=capitals())
        def counts(student, text):
            "It counts the letters"
            expect(student.f(text), len(text))
        """
    lab(tmp_path, 'functions = ["f(text: str) -> int"]', checks, {"python/lab.py": "def f(text): return len(text)"})
    for _ in range(2):  # The first run may only write the cache.
        done = run("cases", tmp_path, "--all")
        assert (done.returncode, done.stderr) == (0, "")


def test_the_calls_of_another_assignment_or_a_damaged_file_change_nothing(tmp_path):
    folder = shutil.copytree(ROOT / "docs/examples/basket", tmp_path / "basket")
    work = write(tmp_path / "work", variant("keeps-last-price", assignment=folder))
    wanted = api.grade(work, folder, cache=False).items
    calls = SavedScripts.read(folder)
    (first,), (second,) = calls.scripts.values()
    first.packed_request, second.packed_request = second.packed_request, first.packed_request
    calls = calls.only_steps()
    calls.scripts[next(iter(calls.scripts))].insert(0, replace(second, needs={"gone": b"1"}))
    for content in (calls.to_bytes(), calls.to_bytes()[:-9], b"\xc1"):
        write(folder, {"calls.bin": content})
        assert api.grade(work, folder).items == wanted


def test_code_that_answers_differently_each_time_is_judged_on_one_run(tmp_path):
    checks = """
        @check("all")
        def follows(student):
            "The second call depends on the first"
            first = student.pick()
            student.pick()
            expect(student.is_last(first), False)
        """
    right = "def pick(seen=[]):\n    global last\n    seen.append(1)\n    last = len(seen)\n    return last\n"
    right += "def is_last(n): return n == last\n"
    lab(tmp_path, 'functions = ["pick() -> int", "is_last(n: int) -> bool"]', checks, {"python/lab.py": right})
    run("cases", tmp_path)
    by_chance = right.replace("len(seen)", "__import__('random').getrandbits(60)")
    assert grade({"lab.py": by_chance}, tmp_path).total == 1


def test_a_damaged_cache_is_rebuilt(tmp_path, monkeypatch):
    grade(variant("plain"))
    cache = shutil.copytree(cache_folder() / "entries", tmp_path / "entries", ignore=shutil.ignore_patterns(".*"))
    for number, entry in enumerate(sorted(cache.iterdir())):
        content = entry.read_bytes()
        entry.write_bytes([b"", content[: len(content) // 2], content[:-1] + b"?"][number % 3])
    monkeypatch.setenv("PROPGRADE_CACHE", str(tmp_path))
    result = grade(variant("no-space"), only=["to-string", "constructor"], cache=True)
    assert [item.points for item in result.items] == [10, 0]


def test_a_change_to_the_checks_sweeps_what_has_long_been_unused(tmp_path, monkeypatch):
    monkeypatch.setenv("PROPGRADE_CACHE", str(tmp_path))
    unused, used = "a" * 64, "b" * 64
    write(
        tmp_path, {f"entries/{unused}": "", f"entries/{used}": "", f"entries/{unused}.jsa": "", "entries/Mine.java": ""}
    )
    for path in tmp_path.glob("*/*"):
        os.utime(path, (0, 0))
    read_cached(used)
    Plan(load_assignment(COUNT), cache=True)
    old = {path.name for path in tmp_path.glob("*/*") if path.stat().st_mtime == 0}
    assert old == {used, "Mine.java"}
    os.utime(write(tmp_path, {f"entries/{unused}": ""}) / "entries" / unused, (0, 0))
    sweep()
    assert (tmp_path / "entries" / unused).exists(), "Once a day is enough."
