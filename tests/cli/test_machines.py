"""What differs from one machine to the next. `make newest` and `make lowest` run these with other versions."""

import json
import os
import re
import sys
from contextlib import closing

import psutil
import pytest
from support import COUNT, RIGHT, ROOT, WRONG, grade_class, refusal, run, thorough, totals_in, wait_for, write

from grader import __version__
from grader.cli.app import COMMANDS
from grader.languages.java.tools import jdk
from grader.sandbox import process
from grader.sandbox.launcher import Launch, Launcher


@pytest.mark.parametrize("language", ["python", "java"])
@pytest.mark.parametrize("assignment", ["hand", thorough("games")])
def test_a_solution_passes_and_its_lines_are_reached(assignment, language, tmp_path):
    outputs = ("--json", tmp_path / "r.json", "--html", tmp_path / "r.html")
    done = run("grade", ROOT / "reference" / assignment / language, "-a", assignment, *outputs)
    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads((tmp_path / "r.json").read_text())
    assert {item["status"] for item in result["items"]} == {"passed"}
    assert max(len(source["unreached"] or ()) for source in result["sources"]) < 10


def test_a_class_is_graded(tmp_path):
    write(tmp_path / "uploads", {"ada_40117_1_count.py": RIGHT, "bao_40152_2_count.py": WRONG})
    grade_class(tmp_path / "uploads", tmp_path / "out")
    totals = totals_in(tmp_path / "out")
    assert totals["40117"] > totals["40152"]


def test_the_command_line_explains_itself():
    listing = run("--help").stdout
    assert all(name in listing and heading in listing for name, _, heading in COMMANDS)
    assert "Missing argument" in refusal("grade", "-a", COUNT)
    assert "Missing option" in refusal("grade", COUNT)


def test_the_doctor_says_which_versions_are_running():
    rows = [line.split()[:3] for line in run("doctor").stdout.splitlines()]
    assert rows[:2] == [["ok", "propgrade", __version__], ["ok", "Python", f"{sys.version.split()[0]},"]]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines workers")
def test_a_python_without_memfd_create_confines_workers():
    script = """
import os
import re
vars(os).pop("memfd_create", None)
from grader.sandbox.syscalls import filters
assert filters()
"""
    done = run("-c", script, command=[sys.executable])
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_a_jvm_gets_the_flag_for_containers_only_on_linux(system, monkeypatch):
    toolchain = jdk.Toolchain(portable=True)
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", system)
        command = toolchain.launch("Worker", 64, 1).command
    assert ("-XX:-UseContainerSupport" in command) == (system == "linux")


@pytest.mark.parametrize("folder", ["plain/../plain", "link", "lab [1]"])
def test_branches_are_traced_however_their_path_is_spelled(folder, tmp_path):
    (tmp_path / "plain").mkdir()
    os.symlink(tmp_path / "plain", tmp_path / "link")
    script = """
import sys
from grader.languages.python.worker.branches import BranchTracer
tracer = BranchTracer([sys.argv[1]])
exec(compile("one = 1\\nif not one:\\n    one = 2\\nlast = 4", sys.argv[1], "exec"), {})
print(sorted({line for pair in tracer.finish()[sys.argv[1]] for line in pair if line > 0}))
"""
    done = run("-c", script, f"{tmp_path}/{folder}/work.py", command=[sys.executable])
    assert done.stdout.strip() == "[1, 2, 4]", done.stderr


@pytest.mark.parametrize(
    ("code", "machine_load", "held_up"),
    [("input()", 100, False), ("while True: pass", 100, True), ("while True: pass", 50, False)],
)
def test_where_every_process_is_called_running_only_one_that_lacks_a_core_gets_more_time(
    code, machine_load, held_up, monkeypatch
):
    monkeypatch.setattr(process, "STATUS_TELLS_WAITING", False)
    monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_RUNNING)
    monkeypatch.setattr(psutil, "cpu_percent", lambda: machine_load)
    with closing(Launcher(portable=True)) as launcher:
        command = [sys.executable, "-c", f"print(flush=True)\n{code}"]
        worker = launcher.start(Launch(command, [], 1 << 30, 1 << 20))
        worker.receive(60)
        wait_for(lambda: worker.usage()[2] == held_up, seconds=30)
        worker.stop()


def test_no_pattern_repeats_a_group_possessively():
    """Before 3.11.5, as in Debian 12, `re` matches those wrongly. An atomic group says the same."""
    texts = {path: path.read_text("utf-8") for top in ("grader", "reference") for path in (ROOT / top).rglob("*.py")}
    assert texts
    assert not [path for path, text in texts.items() if re.search(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+", text)]
