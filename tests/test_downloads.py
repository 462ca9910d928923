import io
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write, write_zip

from grader.classroom.folder import file_names
from grader.classroom.lateness import late_penalty
from grader.intake.download import read_download, split
from grader.intake.entries import Entry, zip_entries
from grader.intake.upload import read_entries
from grader.model.classroom import Enrolled
from grader.model.errors import InputError
from grader.model.result import Student
from grader.model.spec import Policy
from grader.model.times import parse_time


def read(files):
    return split(zip_entries(write_zip(io.BytesIO(), files), "download.zip"), "download")


def students(download):
    return {
        (upload.enrolled.student.id, upload.enrolled.student.name): {
            file.path: file.text for file in read_entries(upload.entries).sources
        }
        for upload in download.uploads
    }


RECEIPT = (
    "Name: Ada Example (a_ex)\n\nComments:\nName: Someone Else (other)\n\nFiles:\n"
    "\tOriginal filename: my work.py\n\tFilename: Lab_3_a_ex_attempt_2031-02-14-21-07-33_my20work.py\n"
)
METADATA = """---
submission_1:
  :submitters:
  - :name: Ada Example
    :sid: 007
  - :name: Bao Sample
    :email: bao@example.edu
  :created_at: 2031-02-14 21:07:33.120000000 -08:00
  :results:
    output: |
      ...
...
submission_2:
  :submitters:
  - :name: Cleo Madeup
    :sid: '9'
  :created_at: 2031-02-14 21:07:33.000000000 Z
"""
LAYOUTS = {
    "Canvas": (
        {
            "example_11_900_unit_2_3_a.py": "a",
            "example_LATE_12_901_a-1.py": "b",
            "example_LATE_12_902_b.py": "c",
            "LATE_anon_12345_903_a.py": "d",
            "sample_13_link.html": "",
            "notes.txt": "",
        },
        {
            ("11", "example"): {"unit_2_3_a.py": "a"},
            ("12", "example"): {"a-1.py": "b", "b.py": "c"},
            ("13", "sample"): {},
            ("anon_12345", "anon_12345"): {"a.py": "d"},
        },
        ["notes.txt"],
    ),
    "Moodle": (
        {
            "CS1/Zoe\u0308 Example_5_assignsubmission_file_/src/a.py": "a",
            "CS1/Zoe\u0308 Example_5_assignsubmission_onlinetext/onlinetext.html": "",
            "CS1/Participant_6_assignsubmission_file_my_a.py": "b",
            "CS1/Default team_assignsubmission_file/a.py": "c",
        },
        {
            ("5", "Zoë Example"): {"src/a.py": "a"},
            ("6", "Participant"): {"my_a.py": "b"},
            ("Default team", "Default team"): {"a.py": "c"},
        },
        [],
    ),
    "Blackboard": (
        {
            "Lab_3_a_ex_attempt_2031-02-14-21-07-33.txt": RECEIPT,
            "Lab_3_a_ex_attempt_2031-02-14-21-07-33_my20work.py": "new",
            "Lab_3_a_ex_attempt_2031-02-13-23-00-00_a.py": "old",
            "Lab_3_b_sa_attempt_2031-02-13-23-00-00_a.py": "b",
        },
        {("a_ex", "Ada Example"): {"my work.py": "new"}, ("b_sa", "b_sa"): {"a.py": "b"}},
        [],
    ),
    "Brightspace": (
        {
            "70-3 - Ada - Example - Feb 14, 2031 105 PM/a.py": "old",
            "70-3 - Ada - Example - Feb 14, 2031 105 PM/helper.py": "kept",
            "70-3 - Ada - Example - Feb 14, 2031 907 PM/a.py": "new",
            "71-3 - bsam01 Bao Sample - Mar 1, 2031 1204 AM - a - b.py": "old",
            "71-3 - bsam01 Bao Sample - 1 mars 2031 0120 - a - b.py": "new",
            "index.html": "",
        },
        {("70", "Ada - Example"): {"a.py": "new", "helper.py": "kept"}, ("71", "Bao Sample"): {"a - b.py": "new"}},
        [],
    ),
    "Gradescope": (
        {
            "export/submission_metadata.yml": METADATA,
            "export/submission_1/a.py": "a",
            "export/submission_3/a.py": "c",
        },
        {
            ("007", "Ada Example"): {"a.py": "a"},
            ("9", "Cleo Madeup"): {},
            ("bao@example.edu", "Bao Sample"): {"a.py": "a"},
        },
        ["submission_3/a.py"],
    ),
    "student folders or zips": (
        {
            "lab/ada/src/a.py": "a",
            "lab/bao.zip": write_zip(io.BytesIO(), {"a.py": "b"}).getvalue(),
            "lab/cleo/": "",
            "lab/dev/.DS_Store": "",
            "lab/a.py": "",
            "readme.txt": "",
        },
        {
            ("ada", "ada"): {"src/a.py": "a"},
            ("bao", "bao"): {"bao.zip/a.py": "b"},
            ("cleo", "cleo"): {},
            ("dev", "dev"): {},
        },
        ["readme.txt", "a.py"],
    ),
    "cloned repositories": (
        {"lab-3-submissions/lab-3-ada-ex/a.py": "a", "lab-3-submissions/lab-3-ada-sa/a.py": "b"},
        {("ada-ex", "ada-ex"): {"a.py": "a"}, ("ada-sa", "ada-sa"): {"a.py": "b"}},
        [],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_zipped_and_unpacked(layout, tmp_path):
    files, expected, strays = LAYOUTS[layout]
    for name in [name for name in files if name.endswith("/")]:
        (tmp_path / name).mkdir(parents=True)
    write(tmp_path, {name: text for name, text in files.items() if not name.endswith("/")})
    for download in (read(files), read_download(tmp_path)):
        assert (download.layout, students(download), download.strays) == (layout, expected, strays)


def test_a_class_of_one_is_not_taken_for_a_wrapper():
    assert (
        list(students(read({"ada/src/a.py": "a"}))) == list(students(read({"lab/ada/a.py": "a"}))) == [("ada", "ada")]
    )


def test_attempts_that_cannot_be_ordered_are_not_guessed_at():
    (upload,) = read({"7-3 - Ada - 1 lutego 2031 905/a.py": "", "7-3 - Ada - 2 stycznia 2031 905/a.py": ""}).uploads
    assert "not known which attempt" in upload.doubt


PIECES = ["_", "/", " - ", "12", "7-3", "LATE", "anon", "_attempt_", "2031-02-30-25-00-00", ".txt", ".zip", "Ada", ".."]
PIECES += ["_assignsubmission_file", "Feb 31, 2031 1375 PM", "submission_metadata.yml", "é", "\n", "-submissions"]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map("".join), max_size=6, unique=True),
    st.binary(),
)
def test_any_names_give_students_or_strays_and_nothing_is_dropped(names, content):
    entries = [Entry(name, 1, lambda: content) for name in names]
    try:
        download = split(entries, "lab")
    except InputError:
        return
    files = [entry for entry in entries if not entry.is_folder]
    assert download.uploads or len(download.strays) >= len(files) - 1
    safe = file_names([upload.enrolled.student.id for upload in download.uploads]).values()
    assert len({name.casefold() for name in safe}) == len(download.uploads)
    assert not any("/" in name or name.startswith(".") for name in safe)


DUE = "2031-03-08 23:59 America/New_York"


@pytest.mark.parametrize(
    ("submitted", "flagged", "policy", "points", "assumed"),
    [
        (datetime(2031, 3, 8, 23, 59), False, {}, 0, "read as America/New_York"),
        (datetime(2031, 3, 9, 5, 0, tzinfo=UTC), False, {}, 10, ""),
        (datetime(2031, 3, 10, 0, 30), False, {}, 10, "no zone"),  # The clocks went forward that night.
        (datetime(2031, 3, 20), False, {"max_late_penalty": 25}, 25, "no zone"),
        (datetime(2031, 3, 20), False, {"extensions": {"ada": "2031-03-21T00:00Z"}}, 0, "no zone"),
        (None, True, {}, 10, "counted as one day"),
        (None, True, {"extensions": {"ada": DUE}}, 0, "extension"),
        (None, False, {}, 0, "no times"),
    ],
)
def test_lateness_and_what_is_assumed(submitted, flagged, policy, points, assumed):
    enrolled = Enrolled(Student("ada", "Ada"), (), submitted, flagged)
    penalties, said = late_penalty(enrolled, Policy(due=DUE, late_penalty=10, **policy))
    assert (sum(penalty.points for penalty in penalties), assumed in said, bool(said)) == (points, True, bool(assumed))


@pytest.mark.parametrize("text", ["2031-03-08 23:59", "2031-03-08 UTC", "tomorrow", "2031-03-08 23:59 Mars/Olympus"])
def test_a_due_time_needs_a_time_and_a_zone(text):
    with pytest.raises(InputError, match="zone"):
        parse_time(text)


@pytest.mark.parametrize("stamp", ["2031_02_14", "14_2_2031", "20310214_2107_final"])
def test_folders_with_dates_in_their_names_are_not_taken_for_canvas(stamp):
    download = read({f"ada_{stamp}/a.py": "a", f"bao_{stamp}/a.py": "b"})
    assert [upload.enrolled.student.id for upload in download.uploads] == [f"ada_{stamp}", f"bao_{stamp}"]


def test_a_canvas_class_may_upload_only_zips():
    inner = write_zip(io.BytesIO(), {"a.py": "a"}).getvalue()
    download = read({"ada_2031_99001_lab_1_2_a.zip": inner, "bao_12_99002_lab.zip": inner})
    assert [upload.enrolled.student.id for upload in download.uploads] == ["12", "2031"]
