"""A misbehaving worker, a busy machine, a damaged cache."""

import json
import os
import random
import shutil
import subprocess
import sys
import time

import psutil
import pytest
from support import COUNT, GRADER, RIGHT, ROOT, edit, files_in, grade, in_high_card, lost, run, variant, wait_for, write

from grader.api import Result, render_html
from grader.model.cache import cache_folder
from grader.sandbox.cores import cores
from grader.sandbox.process import WALL_FACTOR, Process

TOOLBOX = ROOT / "docs/examples/toolbox"
KEYS = "is value object number type classes abilities dict set tuple float int constant too_large opaque lineage kind"
KEYS += " message trace file line stdout arguments exposed fields events want ending replies owners errors reached name"
KINDS = "Returned Observed Raised Accident Missing Unfit Exhausted FieldList Replies Packing CallBack Recorded Scripted"
WORDS = [*KEYS.split(), *KINDS.split(), "Die", "Die.roll", "exit", "end", "nan"]


def any_data(chance, depth=3):
    kind = chance.randrange(5 if depth else 2)
    parts = [any_data(chance, depth - 1) for _ in range(chance.randrange(4) if kind > 1 else 0)]
    simple = [chance.choice([None, True, -1, 0, 2.5]), chance.choice(WORDS), parts]
    return simple[kind] if kind < 3 else {chance.choice(WORDS): part for part in parts}


def spoiled(chance, reply):
    """The reply with one part, at any depth, replaced."""
    if not isinstance(reply, list | dict) or chance.random() < 0.25:
        return any_data(chance)
    if isinstance(reply, dict):
        key = chance.choice([*reply, *reply, chance.choice(WORDS)])
        return reply | {key: spoiled(chance, reply.get(key))}
    place = chance.randrange(len(reply) or 1)
    return [*reply[:place], spoiled(chance, reply[place] if reply else None), *reply[place + 1 :]]


def test_any_reply_of_a_worker_gives_a_verdict(monkeypatch):
    """A real worker runs; one of its replies is changed, as student code that wrote to the pipe could do."""
    chance, real, countdown = random.Random(0), Process.receive, [0]

    def receive(self, *limits):
        line = real(self, *limits)
        is_before_student_code = line.startswith(b"[") or b"Loaded" in line
        countdown[0] -= not is_before_student_code
        if countdown[0] or is_before_student_code:
            return line
        return json.dumps(spoiled(chance, json.loads(line))).encode()

    monkeypatch.setattr(Process, "receive", receive)
    files = edit(files_in(TOOLBOX, "python"), "    values[:] =", "    1 / 0\n    values[:] =")
    for _ in range(int(os.environ.get("FORGED_REPLIES", "100"))):
        countdown[0], item = chance.randint(1, 9), chance.choice(["mean", "double-all", "count-down", "die", "game"])
        result = grade(files, TOOLBOX, only=[item], coverage="lines", cache=False)
        assert not result.undecided, result.items
        assert "</html>" in render_html(Result.from_json(result.to_json()))


@pytest.mark.thorough
def test_no_grade_changes_while_every_core_is_busy():
    submissions = [variant("last-of-a-tie"), variant("no-space", "java"), in_high_card("while True: pass")]
    only = ["high-card", "to-string"]
    quiet = [grade(files, only=only) for files in submissions]
    spin = [sys.executable, "-c", "import time\nend = time.time() + 120\nwhile time.time() < end: pass"]
    hogs = [subprocess.Popen(spin) for _ in range(2 * cores())]
    try:
        assert [grade(files, only=only) for files in submissions] == quiet
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


def test_no_grade_changes_when_the_grader_is_suspended_past_the_limit_on_waiting(tmp_path):
    """As after Ctrl-Z, or on a virtual machine that its host has paused."""
    assignment = shutil.copytree(COUNT, tmp_path / "count")
    write(assignment, edit({"assignment.toml": (COUNT / "assignment.toml").read_text()}, "0.5", "0.3"))
    waits = "open('held', 'w').close()\n    while os.listdir(): select.select([], [], [], 0.05)\n    return"
    work = write(tmp_path / "work", edit({"count.py": "import os, select\n" + RIGHT}, 'return "one', waits + ' "one'))
    command = [*GRADER, "grade", work, "-a", assignment]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        held = wait_for(lambda: next(tmp_path.glob("propgrade-*/worker*/held"), None))
        psutil.Process(grader.pid).suspend()
        time.sleep(0.3 * WALL_FACTOR + 0.5)
        psutil.Process(grader.pid).resume()
        time.sleep(0.3)
        held.unlink(missing_ok=True)
        assert b"10/10" in grader.communicate()[0]


def test_a_damaged_jar_or_archive_is_rebuilt(tmp_path):
    assert lost(grade(variant("plain", "java"), only=["constructor"])) == set()
    cache = shutil.copytree(cache_folder(), tmp_path / "cache", ignore=shutil.ignore_patterns(".*"))
    env = {"PROPGRADE_CACHE": str(cache)}
    for path in (cache / "java").iterdir():
        path.write_bytes(path.read_bytes()[:1000])
    assert "100/100" in run("grade", ROOT / "reference/hand/java", "-a", "hand", env=env).stdout


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can hand workers to another user")
def test_root_can_hand_workers_to_another_user(tmp_path):
    work = write(tmp_path, in_high_card("import os\nraise KeyError(os.getuid())"))
    assert "KeyError: 65534" in run("grade", work, "-a", "hand", env={"PROPGRADE_WORKER_USER": "nobody"}).stdout


def test_java_is_graded_from_paths_with_spaces_and_accents(tmp_path):
    work = write(tmp_path / "Zoë's lab 3", {"my src/Händ (2).java": variant("plain", "java")["Hand.java"]})
    (tmp_path / "tëmp dir").mkdir()
    env = {"TMPDIR": str(tmp_path / "tëmp dir"), "LC_ALL": "C", "PROPGRADE_CACHE": str(tmp_path / "an empty cäche")}
    assert "100/100" in run("grade", work, "-a", "hand", env=env).stdout
