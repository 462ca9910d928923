"""Changing an override loses nothing, and one that may no longer be meant is flagged."""

import shutil

import msgspec
import pytest
from support import COUNT, WRONG, edit, grade_class, refusal, results_in, run, write, write_zip

from grader.classroom.override_file import write_override
from grader.storage import read_checked, write_checked

EXPORT = "Student,ID,Section,Lab (1)\nPoints Possible,,,10\nAda,11,A,\nBao,12,A,\nCy,13,A,\n"
FILE = """\
# Lab 3
format = 1

# Asked on Monday.
[[overrides]]  # first
student = 11
item = 'after'
points = 4  # half

# Asked on Tuesday.
[[overrides]]
student = "12"
item = "after"
points = 2  # a quarter
"""


@pytest.fixture
def out(tmp_path):
    write_zip(tmp_path / "d.zip", {"ada_11_90_count.py": WRONG, "bao_12_91_count.py": WRONG})
    write(tmp_path, {"export.csv": EXPORT})
    grade_class(tmp_path / "d.zip", tmp_path / "out", "--gradebook", tmp_path / "export.csv", "--column", "Lab")
    return tmp_path / "out"


def override(out, *arguments):
    done = run("override", out, *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def as_the_first_release_left_it(out):
    state = out / ".propgrade"
    stored = msgspec.json.decode(read_checked(state / "run"))
    del stored["first_worth"], stored["gradebooks"]
    write_checked(state / "run", msgspec.json.encode(stored))
    for copy in state.glob("copy-*"):
        copy.unlink()


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "Windows"])
def test_a_change_keeps_every_comment_in_its_place(tmp_path, saved):
    path = write(tmp_path, {"o.toml": saved(FILE)}) / "o.toml"
    write_override(path, 0, {"points": 5, "comment": 'A "b"'})
    write_override(path, None, {"student": "13"})
    changed = FILE.replace("4  # half\n", '5  # half\ncomment = "A \\"b\\""\n') + '\n[[overrides]]\nstudent = "13"\n'
    assert path.read_bytes().decode() == saved(changed)


def test_a_removal_keeps_every_comment(tmp_path):
    path = write(tmp_path, {"o.toml": FILE}) / "o.toml"
    write_override(path, 0, None)
    assert path.read_text().endswith("# Asked on Monday.\n# first\n# half\n" + FILE[FILE.index("# Asked on Tu") :])
    write_override(path, 0, None)
    comments = [line[line.index("#") :] for line in FILE.splitlines() if "#" in line]
    assert [line for line in path.read_text().splitlines() if line] == [comments[0], "format = 1", *comments[1:]]


def test_overrides_in_an_inline_list(out):
    write(out, {"overrides.toml": 'format = 1\noverrides = [\n {student = 11, item = "after", points = 1}, # A\n]\n'})
    override(out, "11", "after", "2")
    override(out, "12", "after", "3")
    assert [result["total"] for result in results_in(out).values()] == [8, 9]
    assert "# A" in (out / "overrides.toml").read_text()


def test_a_change_keeps_its_comment_and_needs_no_export(out):
    assert "Before you import the gradebook\n  In the gradebook with no upload" in override(
        out, "11", "after", "1", "--comment", "Seen."
    )
    assert "Before you import the gradebook" in (out / "index.html").read_text()
    (out.parent / "export.csv").unlink()
    override(out, "11", "after", "2")
    assert results_in(out)["11"]["items"][0]["override"]["comment"] == "Seen."
    assert "Ada,11,A,8.00" in (out / "gradebook.csv").read_text()
    override(out, "11", "after", "2", "--comment", "")
    assert "Seen." not in (out / "reports/11.html").read_text()


def test_a_folder_of_the_first_release_whose_export_has_moved(out):
    as_the_first_release_left_it(out)
    override(out, "11", "after", "1")
    assert "Ada,11,A,7.00" in (out / "gradebook.csv").read_text()
    (out.parent / "export.csv").unlink()
    assert "gradebook.csv is from an earlier run" in override(out, "11", "after", "2")
    assert results_in(out)["11"]["total"] == 8


@pytest.mark.parametrize("is_old", [False, True])
def test_an_override_is_flagged_when_its_item_is_worth_something_else(out, tmp_path, is_old):
    def worth(points):
        changes = ("points = 10", f"points = {points + 2}", "points = 8", f"points = {points}")
        toml = edit({"assignment.toml": (COUNT / "assignment.toml").read_text()}, *changes)
        return write(shutil.copytree(COUNT, tmp_path / "count", dirs_exist_ok=True), toml)

    write(out, {"overrides.toml": FILE})
    assert "points changed" not in override(out, "11", "after", "6")
    if is_old:
        as_the_first_release_left_it(out)
    assert "It was worth 8" in refusal("class", tmp_path / "d.zip", "-a", worth(5), "--out", out)
    for _ in range(2):
        assert "points changed: 11, 12" in grade_class(tmp_path / "d.zip", out, assignment=worth(16))
    assert "after: 2 was set out of 8, and now counts out of 16." in (out / "index.html").read_text()
    assert "when the item was worth 8" in (out / "reports/11.html").read_text()
    assert "points changed: 12\n" in override(out, "11", "after", "6")


def test_a_file_of_overrides_that_is_gone_is_pointed_out(out, tmp_path):
    grade_class(tmp_path / "d.zip", out, "--overrides", write(tmp_path, {"mine.toml": FILE}) / "mine.toml")
    (tmp_path / "mine.toml").unlink()
    assert "mine.toml is gone" in grade_class(tmp_path / "d.zip", out)
