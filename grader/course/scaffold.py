"""Write a first `course.toml` and roster, from what lies in and beside a folder."""

import json
import os
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from grader.assignment.load import load_assignment
from grader.course.roster import read_students
from grader.course.settings import FORMAT, NAME
from grader.model.errors import InputError
from grader.model.storage import write_atomically
from grader.model.wording import listed
from grader.report.text import counted

_SETTINGS = """\
format = {format}
title = {title}
roster = {roster}  # The headings id and name, or a gradebook export of your platform.
late_days = 0  # For each student, over the whole course.
instructors = ["Instructor"]
markers = []
# url = "https://cs1.example.edu"  # Where students reach the course. Set it before you send out their links.
"""
_ASSIGNMENT = """
[[assignments]]
path = {path}
# opens = "{opens} 09:00 Europe/Oslo"
# due = "{due} 23:59 Europe/Oslo"
# closes = "{closes} 23:59 Europe/Oslo"
# late_penalty = 10  # Points for each day or part of one.
# tries_per_hour = 6
counts = "last"  # Or "best".
"""


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def make_course(folder: Path) -> list[str]:
    """Returns what to tell the instructor."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give the course's folder.")
    if (folder / "assignment.toml").is_file():
        raise InputError(f"{folder} is an assignment. Give a new folder beside it, such as course, to make a course.")
    roster, on_the_roster = _roster(folder)
    paths = _assignments_near(folder.resolve())
    days = {name: date.today() + timedelta(days=n) for name, n in (("opens", 0), ("due", 7), ("closes", 14))}
    text = _SETTINGS.format(format=FORMAT, title=_quoted(folder.resolve().name), roster=_quoted(roster))
    text += "".join(_ASSIGNMENT.format(path=_quoted(path), **days) for path in paths or ["hand"])
    write_atomically(folder / NAME, text)
    offered = listed(paths) if paths else "the built-in assignment hand, since none lies in or beside that folder"
    return [f"Wrote {folder / NAME}. It offers {offered}. Give it a title, and due times.", on_the_roster]


def _roster(folder: Path) -> tuple[str, str]:
    """Its name, and a sentence on it."""
    if (usual := folder / "roster.csv").is_file():
        return usual.name, f"The roster is {usual}, with {counted(len(read_students(usual)), 'student')}."
    for path in sorted([*folder.glob("*.csv"), *folder.glob("*.xlsx")]):
        with suppress(InputError):
            return path.name, f"The roster is {path}, with {counted(len(read_students(path)), 'student')}."
    write_atomically(usual, "id,name\ntest,Test Student\n")
    return usual.name, f"Wrote {usual}, with a test student. Add yours, or put your platform's export in its place."


def _assignments_near(folder: Path) -> list[str]:
    """Of two with one id, such as an assignment and its copy, only the first."""
    found: dict[str, str] = {}
    for place in (folder, folder.parent):
        for file in sorted(place.glob("*/assignment.toml")):
            with suppress(InputError, OSError):
                if not (assignment := load_assignment(file.parent)).is_handout:
                    found.setdefault(assignment.id, Path(os.path.relpath(file.parent, folder)).as_posix())
    return list(found.values())
