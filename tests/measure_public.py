"""Measure grades, feedback and speed on public data. docs/figures.md says where to get it.

    measure_public.py refactory | pydex | cpack | exercism FOLDER

Each task is derived from its solution and three examples, and a seeded sample of its programs is graded as a class.
Where our verdict differs from the course's label, the program is run again without the grader, to see who is right.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import public_data
from support import GRADER, write

from grader.api import Result
from grader.sandbox.cores import cores

SANITIZED = [
    "gcc",
    "-g",
    "-w",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-ftrivial-auto-var-init=pattern",
]
RULE = '''

@check("{item}")
def no_sort(student):
    """{name} does not use the built-in sort"""
    forbid(student.{name}, "sort", "sorted")
'''


def command(*words, cwd, **options):
    return subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True, errors="replace", **options)


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def plain_run(task, source, typed=""):
    """What it prints without the grader, or None if it crashes or does not end."""
    with tempfile.TemporaryDirectory() as name:
        write(Path(name), {task.file: source})
        words = [sys.executable, "-I", task.file]
        if task.file.endswith(".c"):
            words = [f"{name}/a.out"]
            if command(*SANITIZED, task.file, "-lm", cwd=name).returncode:
                return None
        try:
            done = command(*words, cwd=name, input=typed, timeout=2, env={"ASAN_OPTIONS": "detect_leaks=0"})
        except subprocess.TimeoutExpired:
            return None
    return None if done.returncode and done.stderr else done.stdout


def prints_other_numbers(task, source, typed):
    """Or crashes. Words do not count, since prompts are free."""
    own, right = (plain_run(task, text, typed) for text in (source, task.solution))
    return right is not None and (own is None or re.findall(r"-?\d[\d.]*", own) != re.findall(r"-?\d[\d.]*", right))


def is_confirmed(task, source, failure):
    if failure.check == "no_sort":
        return bool(re.search(r"\.sort\(|\bsorted\(", source))
    if failure.repro:
        own, right = (plain_run(task, f"{text}\n{failure.repro}") for text in (source, task.solution))
        return right is not None and (own or "").splitlines()[-1:] != right.splitlines()[-1:]
    typed = "".join(f"{event.text}\n" for event in failure.transcript or () if event.kind == "input")
    own, right = ("".join((plain_run(task, text, typed) or "").lower().split()) for text in (source, task.solution))
    return prints_other_numbers(task, source, typed) if re.search(r"\d", right) else not own.endswith(right)


def peer_seconds(task, sources):
    """On every core: the course's tests in a bare unittest process, or in C one sanitized compile."""
    tests = "".join(f"    def test_{n}(self): {line}\n" for n, line in enumerate(task.assertions))

    def one(source):
        if task.assertions:
            return plain_run(
                task, f"{source}\nimport unittest\nclass Tests(unittest.TestCase):\n{tests}unittest.main()"
            )
        with tempfile.TemporaryDirectory() as name:
            return command(*SANITIZED, task.file, "-lm", cwd=write(Path(name), {task.file: source}))

    with ThreadPoolExecutor(cores()) as pool:
        return timed(lambda: list(pool.map(one, sources)))


def is_made(task, folder):
    write(folder, {task.file: task.solution, "examples.txt": "\n".join(task.examples) + "\n"})
    if command(*GRADER, "new", "lab", "--from", task.file, "--examples", "examples.txt", cwd=folder).returncode:
        return False
    for name in task.without_sort:
        checks = folder / "lab/checks.py"
        rule = RULE.format(name=name, item=name.replace("_", "-"))
        checks.write_text(f"{checks.read_text()}\nfrom grader.author import forbid\n{rule}")
        command(*GRADER, "cases", "lab", cwd=folder, check=True)
    return True


def class_seconds(folder, out, *options):
    """From an empty cache."""
    env = os.environ | {"PROPGRADE_CACHE": tempfile.mkdtemp(dir=folder)}
    words = [*GRADER, "class", "class", "--assignment", "lab", "--out", out, *options]
    return timed(lambda: command(*words, cwd=folder, env=env, check=True))


def verdict_on(task, source, label, result):
    if any(item.status == "review" for item in result.items):
        return "waits"
    if label == "broken":
        return "earns points" if result.total else "earns nothing"
    if result.total == result.max_score:
        is_wrong = label == "rejected" and (
            task.assertions or any(prints_other_numbers(task, source, t) for t in task.inputs)
        )
        return "full marks, but wrong" if is_wrong else "full marks"
    failures = [failure for item in result.items for failure in item.failures]
    is_shown = label == "rejected" or any(is_confirmed(task, source, failure) for failure in failures)
    return "loses points" if is_shown else "loses points, unconfirmed"


def measure(task, folder, size, seed):
    if not is_made(task, folder):
        return Counter({"tasks that were refused": 1})
    sample = {
        f"{label}-{number}": source
        for label, sources in task.programs.items()
        for number, source in enumerate(random.Random(seed).sample(sources, min(size, len(sources))))
    }
    write(folder / "class", {f"{student}/{task.file}": source for student, source in sample.items()})
    counts = Counter({"tasks": 1, "seconds": class_seconds(folder, "out")})
    if task.assertions or task.file.endswith(".c"):
        counts["seconds with --no-fixes"] = class_seconds(folder, "bare", "--no-fixes")
        counts["seconds of the peer"] = peer_seconds(task, sample.values())
    groups = json.loads((folder / "out/class.json").read_text())["groups"]
    grouped = {student for group in groups[:10] for student in group["students"]}
    for student in sample:
        result = Result.from_json((folder / f"out/results/{student}.json").read_text())
        label, failing = student.partition("-")[0], {item.id for item in result.items if item.fails_a_check}
        counts[f"{label}: {verdict_on(task, sample[student], label, result)}"] += 1
        if failing and label != "broken":
            counts["failing"] += 1
            counts["failing, in one of the task's ten largest groups"] += student in grouped
            counts["failing, wholly mended"] += failing <= {item for fix in result.fixes for item in fix.items}
    return counts


def measure_a_suite(exercise, folder):
    """We agree with pytest if the example solution gets full marks from the exercise's tests, and the stub does not."""
    files = json.loads((exercise / ".meta/config.json").read_text())["files"]
    solved, solution = (
        shutil.copytree(exercise, folder / "solved", ignore=shutil.ignore_patterns(".*")),
        files["solution"][0],
    )
    shutil.copy(exercise / files["example"][0], solved / solution)
    plain = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider"]
    if command(*plain, cwd=solved).returncode or not command(*plain, cwd=exercise).returncode:
        return Counter({"left out, as pytest does not tell the two apart": 1})
    command(*GRADER, "new", "lab", "--from", solved / solution, "--tests", solved / files["test"][0], cwd=folder)
    statuses = [
        command(*GRADER, "check", each / solution, "--assignment", "lab", cwd=folder).returncode
        for each in (solved, exercise)
    ]
    return Counter({"agree" if statuses == [0, 1] else f"disagree on {exercise.name}": 1})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", choices=("refactory", "pydex", "cpack", "exercism"))
    parser.add_argument("folder", type=lambda name: Path(name).resolve(), help="A clone of the data's repository.")
    parser.add_argument("--size", type=int, default=12, help="Programs of each label for a task; or exercises.")
    parser.add_argument("--seed", type=int, default=0)
    options, total = parser.parse_args(), Counter()
    if options.data == "exercism":
        exercises = sorted(options.folder.glob("exercises/practice/*"))
        jobs, job = random.Random(options.seed).sample(exercises, options.size), measure_a_suite
    else:
        jobs = getattr(public_data, options.data)(options.folder)
        job = lambda task, folder: measure(task, folder, options.size, options.seed)  # noqa: E731
    for each in jobs:
        with tempfile.TemporaryDirectory() as name:
            total.update(job(each, Path(name)))
    for what, count in sorted(total.items()):
        print(f"{what}: {round(count, 1)}")


if __name__ == "__main__":
    main()
