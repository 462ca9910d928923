import json
import os
import shutil

from support import COUNT, edit, files_in, grade, grader_for, run, variant, write

from grader.assignment.load import load_assignment
from grader.cache import cache_folder, read_cached
from grader.judge.plan import Plan
from grader.session.connection import Worker

TWO_FAULTS = edit(variant("last-of-a-tie"), "        self.num_cards += 1\n", "", "index < 0 or ", "")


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


def test_a_warm_cache_replaces_round_trips_with_one_batch_a_check(monkeypatch):
    grade(variant("plain"))
    requests = []
    ask = Worker.ask_raw
    monkeypatch.setattr(Worker, "ask_raw", lambda self, *arguments: requests.append(1) or ask(self, *arguments))
    assert grade(files_in("reference/hand", "python")).total == 115
    assert len(requests) < 5 * len(grader_for("hand").plan.checks)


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
    write(tmp_path, {f"entries/{unused}": "", f"entries/{used}": "", f"java/{unused}.jsa": "", "java/Mine.java": ""})
    for path in tmp_path.glob("*/*"):
        os.utime(path, (0, 0))
    read_cached(used)
    Plan(load_assignment(COUNT), cache=True)
    old = {path.name for path in tmp_path.glob("*/*") if path.stat().st_mtime == 0}
    assert old == {used, "Mine.java"}
