"""A course's file, and what follows from it and the times of the tries. No server runs."""

from datetime import UTC, datetime, timedelta

import pytest
from course_support import make_course
from support import refusal, run, write

from grader.course.limits import Rate
from grader.course.records import Records, Try
from grader.course.settings import load_course
from grader.course.standing import Standings, late_days_left
from grader.course.turns import Turns
from grader.course.uploads import entries_of, packed
from grader.model.errors import InputError

DUE = datetime(2031, 2, 14, 12, 0, 59, tzinfo=UTC)
TERMS = 'due = "2031-02-14 12:00 UTC"\nlate_penalty = 2\n'


def standings_after(folder, *tries):
    """Each try is an assignment and how many minutes after the due time it came."""
    course, records = load_course(folder), Records(folder)
    for assignment, minutes in tries:
        records.add_try(assignment, "ada", DUE + timedelta(minutes=minutes), b"")
    return course, Standings(records).of(course, "ada")


def test_late_days_are_spent_as_tries_come_and_only_where_they_save_points(tmp_path):
    folder = make_course(tmp_path, ["ada"], "late_days = 2", one=TERMS, two=TERMS, free='due = "2031-02-14 12:00 UTC"')
    course, standings = standings_after(
        folder, ("one", 0), ("free", 5), ("two", 10), ("two", 20), ("one", 2 * 1440 + 1)
    )
    assert {name: each.late_days for name, each in standings.items()} == {"one": 1, "two": 1, "free": 0}
    assert late_days_left(course, standings.values()) == 0
    assert [standings["one"].cost(each.arrived) for each in standings["one"].tries] == [0, 4]


def test_feedback_waits_for_the_hour_and_goes_to_the_latest_try(tmp_path):
    folder = make_course(tmp_path, ["ada"], one="tries_per_hour = 2")
    standing = standings_after(folder, *(("one", minutes) for minutes in (0, 10, 20, 30, 65, 200)))[1]["one"]
    times = [standing.feedback_times.get(each.id) for each in standing.tries]
    assert [time and (time - DUE) / timedelta(minutes=1) for time in times] == [0, 10, None, 60, 70, 200]


def test_an_extension_moves_the_closing_time_and_puts_the_release_off(tmp_path):
    terms = TERMS + 'opens = "2031-02-01 09:00 UTC"\ncloses = "2031-02-15 12:00 UTC"\n'
    folder = make_course(tmp_path, ["ada"], one=terms + 'extensions = { ADA = "2031-02-20 12:00 UTC" }')
    standing = standings_after(folder)[1]["one"]
    opens = datetime(2031, 2, 1, 9, tzinfo=UTC)
    times = [opens - timedelta(seconds=1), opens, DUE + timedelta(days=7), DUE + timedelta(days=7, seconds=1)]
    assert [bool(standing.why_closed(time)) for time in times] == [True, False, False, True]
    standing.has_release = True
    assert [standing.is_released(DUE + timedelta(days=days)) for days in (5.9, 6.1)] == [False, True]


def test_students_take_turns_and_regrades_wait():
    turns = Turns()
    waiting = [("old", "cy", "v1"), ("a1", "ada", ""), ("a2", "ada", ""), ("a3", "ada", ""), ("b1", "bao", "")]
    for number, (name, student, version) in enumerate(waiting):
        turns.add(Try(name, "one", student, DUE + timedelta(seconds=number), 0, version))
    order = []
    while not turns.is_idle():
        order.append(turns.take())
        turns.finish(order[-1])
    assert [each.id for each in order] == ["a3", "b1", "a2", "a1", "old"]


def test_a_rate_is_each_persons_own():
    rate = Rate(3, 3000)
    assert [rate.wait_for("ada") for _ in range(4)] == [0, 0, 0, pytest.approx(1000, abs=30)]
    assert rate.wait_for("bao") == 0


def test_the_names_of_uploaded_files_cannot_leave_the_upload_or_hide_each_other():
    files = [("../../a.py", b"1"), ("C:\\work\\b.py", b"2"), ("/a.py", b"3"), ("", b"4")]
    stored = {entry.path: entry.read() for entry in entries_of(packed(files))}
    assert stored == {"a.py": b"1", "C:/work/b.py": b"2", "3/a.py": b"3", "unnamed": b"4"}


@pytest.mark.parametrize(
    ("top", "own", "said"),
    [
        ("", 'due = "2031-02-14 23:59"', r"line 9.*no time zone"),
        ("", TERMS + 'closes = "2030-01-01 12:00 UTC"', '"closes" is before "due"'),
        ("", 'counts = "first"', "first"),
        ("", "tries_per_hour = 0", "tries_per_hour"),
        ("", "try_per_hour = 2", "try_per_hour"),
        ("", '[[assignments]]\npath = "../one"', 'Two assignments have the id "one"'),
        ("", '[[assignments]]\npath = "../gone"', "gone"),
        ('roster = "class.csv"', "", "There is no roster"),
        ('url = "https://example.edu/cs1"', "", "no path"),
    ],
)
def test_a_fault_in_the_file_is_named(tmp_path, top, own, said):
    with pytest.raises(InputError, match=said):
        load_course(make_course(tmp_path, ["ada"], top, one=own))


@pytest.mark.parametrize(
    "roster",
    [
        "\ufeffName;ID\r\nZoë Example;11\r\n;\r\n".encode(),
        "id\tname\n11\tZoë  Example\n".encode("utf-16"),
        "Student,ID,Section,Lab (1)\nPoints Possible,,,10\nZoë Example,11,A,\n".encode("cp1252"),
    ],
)
def test_a_roster_as_people_save_it(tmp_path, roster):
    folder = write(make_course(tmp_path, []), {"roster.csv": roster})
    assert {key: each.student.name for key, each in load_course(folder).students.items()} == {"11": "Zoë Example"}


def test_a_new_folder_gets_a_course_of_what_lies_beside_it(tmp_path):
    make_course(tmp_path, ["ada"], one="", two="")
    write(tmp_path / "new", {"export.csv": "Student,ID,Section,Lab (1)\nPoints Possible,,,10\n=Ada,11,A,\n"})
    assert "../one, ../two" in run("serve", tmp_path / "new").stdout
    assert list(load_course(tmp_path / "new").offerings) == ["one", "two"]
    assert run("links", tmp_path / "new").stdout.splitlines()[1].startswith("11,'=Ada,http://127.0.0.1:8000/enter#")
    assert "is an assignment" in refusal("serve", tmp_path / "one")
