import csv
import io
import os
import resource
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from support import (
    COUNT,
    DOUBTFUL,
    GRADER,
    RIGHT,
    WRONG,
    grade_class,
    refusal,
    results_in,
    run,
    totals_in,
    wait_for,
    write,
    write_zip,
)

from grader.classroom.folder import ClassFolder

LOOP = RIGHT.replace("return n + 1", "while True: pass")
CLASS = {f"s{n:02}/count.py": [RIGHT, WRONG, DOUBTFUL][n % 3] + f"# {n}\n" for n in range(18)}


def differences(out, other):
    """The lines that are not in both folders, each with the name of its file."""

    def lines(folder):
        paths = [path for path in folder.rglob("*.*") if path.is_file() and ".propgrade" not in path.parts]
        return {(str(p.relative_to(folder)), *line) for p in paths for line in enumerate(p.read_bytes().split(b"\n"))}

    return sorted(lines(out) ^ lines(other), reverse=True)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    grade_class(write(folder / "class", CLASS), folder / "out", "--jobs", 2)
    return folder


def count_graded(out):
    return len(list(out.glob(".propgrade/" + "[0-9a-f]" * 64)))


def start(download, out, *options, assignment=COUNT):
    command = [*GRADER, "class", download, "-a", assignment, "--out", out, *options]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, start_new_session=True)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_leaves_nothing_behind_and_resumes(unbroken, tmp_path, stop):
    first = start(unbroken / "class", tmp_path, "-j", "1")
    wait_for(lambda: count_graded(tmp_path) >= 2)
    os.kill(first.pid, signal.SIGSTOP)  # Or a busy machine could let it finish while its family is listed.
    family = psutil.Process(first.pid).children(recursive=True)
    (os.kill if stop == signal.SIGKILL else os.killpg)(first.pid, stop)
    os.kill(first.pid, signal.SIGCONT)
    assert b"Traceback" not in first.communicate()[1]
    assert wait_for(lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in family), seconds=20)
    assert count_graded(tmp_path) < len(CLASS)
    assert [path.name for path in tmp_path.iterdir()] == [".propgrade"]
    assert "Graded 18" not in grade_class(unbroken / "class", tmp_path)
    assert not differences(tmp_path, unbroken / "out")


def test_nothing_is_published_from_a_regrade_that_was_killed(unbroken, tmp_path):
    out, loose = shutil.copytree(unbroken / "out", tmp_path / "out"), shutil.copytree(COUNT, tmp_path / "count")
    write(loose, {"checks.py": (COUNT / "checks.py").read_text() + "\n# Changed.\n"})
    download = write(tmp_path / "class", {name: RIGHT + f"# {name}\n" for name in CLASS})
    before = ClassFolder(out).graded("s01")
    running = start(download, out, "-j", "1", assignment=loose)
    wait_for(lambda: ClassFolder(out).graded("s01") != before)
    running.kill()
    running.communicate()
    for command in (["override", out, "s00", "poem", "1"], ["review", out], ["copying", out, tmp_path / "code"]):
        assert "is not finished" in refusal(*command)
    assert not differences(out, unbroken / "out")
    assert "s01 (s01): 6 -> 14" in grade_class(download, out, assignment=loose)


def test_a_grading_process_that_dies_costs_nobody(unbroken, tmp_path):
    running = start(unbroken / "class", tmp_path, "-j", "1")
    wait_for(lambda: count_graded(tmp_path))
    next(child for child in psutil.Process(running.pid).children() if "spawn_main" in " ".join(child.cmdline())).kill()
    assert (running.communicate()[1], running.returncode) == (b"", 0)
    assert not differences(tmp_path, unbroken / "out")


def test_two_runs_at_once(unbroken, tmp_path):
    both = [start(unbroken / "class", tmp_path) for _ in range(2)]
    assert [process.communicate() and process.returncode for process in both] == [0, 0]
    assert not differences(tmp_path, unbroken / "out")


def test_a_full_disk_gets_one_message_and_the_run_carries_on_afterwards(unbroken, tmp_path):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4000, resource.RLIM_INFINITY))

    assert "reports" in refusal(
        "class",
        unbroken / "class",
        "-a",
        COUNT,
        "--out",
        tmp_path,
        preexec_fn=no_room,
        env={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    grade_class(unbroken / "class", tmp_path)
    assert not differences(tmp_path, unbroken / "out")


def test_a_rerun_grades_only_what_changed_and_rebuilds_what_is_damaged(unbroken, tmp_path):
    download, out = (shutil.copytree(unbroken / name, tmp_path / name) for name in ("class", "out"))
    write(download, {"s01/count.py": RIGHT})
    (out / "results/s03.json").write_text((out / "results/s03.json").read_text()[:200])
    (out / "reports/s06.html").write_text("<html>")
    said = grade_class(download, out)
    assert "Graded 1; 17" in said
    assert "s01 (s01): 6 -> 14" in said
    for name in ("results/s03.json", "reports/s06.html"):
        assert (out / name).read_bytes() == (unbroken / "out" / name).read_bytes()
    assignment = shutil.copytree(COUNT, tmp_path / "count")
    (assignment / "checks.py").write_text((COUNT / "checks.py").read_text().replace("takes one away", "subtracts one"))
    assert "Graded 18" in grade_class(download, out, assignment=assignment)
    assert "holds the results of count" in refusal("class", download, "-a", "hand", "--out", out)


def test_a_stopped_regrade_hides_no_move(unbroken, tmp_path):
    download, out = (shutil.copytree(unbroken / name, tmp_path / name) for name in ("class", "out"))
    write(download, {"s01/count.py": RIGHT})
    (out / "index.html").unlink()
    (out / "index.html").mkdir()
    assert "index.html" in refusal("class", download, "-a", COUNT, "--out", out)
    (out / "index.html").rmdir()
    assert "s01 (s01): 6 -> 14" in grade_class(download, out)


def test_an_override_of_a_refused_upload_is_flagged_after_a_new_one(tmp_path):
    download, out = write(tmp_path / "class", {"ada/lab.7z": "?", "bao/lab.7z": "?"}), tmp_path / "out"
    grade_class(download, out)
    assert run("override", out, "ada", "poem", "0").returncode == 0
    assert "older upload: ada" in grade_class(write(download, {"ada/count.py": RIGHT}), out)


def test_a_stored_due_time_that_the_clocks_repeat_still_opens_and_a_typed_one_is_refused(tmp_path):
    due, folder = "2031-11-02 01:30 America/New_York", shutil.copytree(COUNT, tmp_path / "count")
    download = write(tmp_path / "class", {"ada/count.py": RIGHT})
    assert "clocks change" in refusal("class", download, "-a", folder, "--out", tmp_path / "out", "--due", due)
    settings = (folder / "assignment.toml").read_text()
    write(folder, {"assignment.toml": f'{settings}\n[policy]\ndue = "{due}"\n'})
    said = " ".join(grade_class(download, tmp_path / "out", assignment=folder).split())
    assert "It was read as 2031-11-02 01:30-05:00" in said


def test_the_wrong_assignment_is_pointed_out_and_makes_way(tmp_path, page):
    download, out = write(tmp_path / "class", {"ada/count.py": RIGHT, "bao/count.py": WRONG}), tmp_path / "out"
    warning = "2 of 2 uploads have little or nothing to grade for hand. Is it the wrong assignment"
    assert f"WARNING: {warning}" in grade_class(download, out, assignment="hand")
    page.goto((out / "index.html").as_uri())
    assert warning in page.get_by_role("alert").inner_text()
    assert run("override", out, "ada", "high-card", "1").returncode == 0
    assert "with marks" in refusal("class", download, "-a", COUNT, "--out", out)
    assert run("override", out, "ada", "high-card", "--remove").returncode == 0
    said = grade_class(download, out)
    assert ("WARNING" in said, "moved" in said, totals_in(out)) == (False, False, {"ada": 14, "bao": 6})
    # One wrong download does not give away the results of the right one.
    assert "WARNING" in grade_class(write(tmp_path / "other", {"cy/a.py": "x = 1", "di/a.py": "x = 2"}), out)
    assert "holds the results of count" in refusal("class", download, "-a", "hand", "--out", out)


def test_the_wrong_year_is_pointed_out(tmp_path):
    days = {"ada": 13, "bao": 14, "cy": 15}
    uploads = {f"Lab_{name}_attempt_2031-02-{day}-23-59-30_count.py": RIGHT for name, day in days.items()}
    download, out = write_zip(tmp_path / "d.zip", uploads), tmp_path / "out"
    said = grade_class(download, out, "--late-penalty", "1", "--due", "2030-02-14 11:59 PM UTC")
    for view in (said, (out / "index.html").read_text()):
        assert "Most students are late: 3 of 3" in view
        assert "2030-02-14 23:59 UTC, and the first late upload is of 2031-02-13" in view
    assert "WARNING" not in grade_class(download, out, "--late-penalty", "1", "--due", "2031-02-14 11:59 PM UTC")
    assert totals_in(out) == {"ada": 14, "bao": 14, "cy": 13}


def test_no_upload_stops_the_run_and_each_has_a_row(tmp_path):
    files = {
        "right/count.py": RIGHT,
        "loops/count.py": LOOP,
        "floods/count.py": LOOP.replace("pass", "print('x' * 999)"),
        "hoards/count.py": RIGHT.replace("return n + 1", "return [0] * 10**9"),
        "bomb.zip": write_zip(io.BytesIO(), {"zeros": bytes(20 << 20)}).getvalue(),
        "=cmd|' calc'!A0 é/essay.pdf": b"%PDF",
        "stray.txt": "?",
    }
    download = write(tmp_path / "Klasse für März", files)
    said = grade_class(
        download, download / "out", env={"HOME": os.devnull, "PROPGRADE_CACHE": "", "XDG_CACHE_HOME": ""}
    )
    rows = list(csv.DictReader(io.StringIO((download / "out/grades.csv").read_text("utf-8-sig"))))
    assert {row["id"]: row["total"] for row in rows} == {
        "'=cmd|' calc'!A0 é": "", "bomb": "", "floods": "6", "hoards": "6", "loops": "6", "right": "14",
    }  # fmt: skip
    assert (rows[-1]["after"], "stray.txt" in said) == ("8", True)
    assert "Graded 0" in grade_class(download, download / "out")
    assert "loops" not in (download / "out/reports/right.html").read_text()


def test_overrides_and_policy_survive_regrades_and_reach_the_gradebook(tmp_path):
    uploads = {"ada_LATE_11_90_count.py": DOUBTFUL, "bao_12_91_count.py": WRONG}
    out, download = tmp_path / "out", write_zip(tmp_path / "d.zip", uploads)
    export = "Student,ID,Section,Lab (1)\nPoints Possible,,,100.00\nAda,11,A,55.00\nBao,12,A,\n"
    write(tmp_path, {"export.csv": export})
    options = [
        "--late-penalty",
        "1.5",
        "--extra-credit-cap",
        "1",
        "--gradebook",
        tmp_path / "export.csv",
        "--column",
        "Lab",
    ]
    assert "counted as one day" in grade_class(download, out, *options)
    assert (out / "gradebook.csv").read_text().endswith("\nBao,12,A,30.00\n")

    assert "would overwrite" in refusal(
        "class", download, "-a", COUNT, "--out", out, "--gradebook", out / "gradebook.csv", "--column", "Lab"
    )
    assert "Give 0 to 2" in refusal("override", out, "11", "poem", "3")
    assert "undecided -> 8.5" in run("override", out, "11", "poem", "1", "--comment", "<b>Half</b> a poem.").stdout
    assert "Ada,11,A,85.00" in (out / "gradebook.csv").read_text()
    assert "The instructor set this item to 1/2. &lt;b&gt;Half" in (out / "reports/11.html").read_text()
    with (out / "overrides.toml").open("w") as file:
        file.write('\n# Agreed in class.\n[[overrides]]\nstudent = 12\nitem = "after"\npoints = 4\n')
    assert "older upload" not in grade_class(download, out, *options)
    write_zip(download, {name: text + "# again\n" for name, text in uploads.items()})
    assert "Marks for an older upload: 11, 12" in grade_class(download, out)
    assert totals_in(out) == {"11": 8.5, "12": 7}
    assert run("override", out, "11", "poem", "--remove").returncode == 0
    assert results_in(out)["11"]["items"][1]["status"] == "review"
    assert "# Agreed in class." in (out / "overrides.toml").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="the PATH that hides Java also hides Windows")
def test_the_demo_works_installed_and_without_a_jdk(installed, tmp_path):
    done = run(
        "demo", "--students", "8", command=[installed / "grader"], cwd=tmp_path, env={"PATH": "", "JAVA_HOME": ""}
    )
    assert str(tmp_path / "propgrade-demo/index.html") in done.stdout
    results = results_in(tmp_path / "propgrade-demo").values()
    assert len({result["total"] for result in results}) >= 4
    assert not any(item["status"] == "error" for result in results for item in result["items"])
