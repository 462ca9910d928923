"""An invented course, whose students have handed in one assignment and can still hand in the others."""

import io
import json
import random
import zipfile
from datetime import timedelta
from pathlib import Path

from grader.assignment.load import built_in
from grader.classroom.demo import invented_download
from grader.course.records import Records
from grader.course.settings import FORMAT, NAME, is_a_course, load_course
from grader.course.standing import now
from grader.course.uploads import packed
from grader.model.errors import NotOurFile
from grader.model.spec import Assignment
from grader.model.storage import write_folder

TITLE = "An invented course"
_SETTINGS = """\
format = {format}
title = "{title}"
late_days = 1
instructors = ["Pat Example"]
"""
_ASSIGNMENT = """
[[assignments]]
path = {path}
due = "{due:%Y-%m-%d %H:%M} UTC"
late_penalty = 10
tries_per_hour = 6
"""


def invent_course(folder: Path, assignment: Assignment, size: int) -> None:
    """One that is there already is left as it is, with whatever was tried on it."""
    if is_a_course(folder):
        if load_course(folder).title != TITLE:
            raise NotOurFile(folder / NAME, "give another folder")
        return
    uploads: dict[tuple[str, str], list[tuple[str, bytes]]] = {}
    with zipfile.ZipFile(io.BytesIO(invented_download(assignment, size))) as download:
        for path in download.namelist():
            owner, _, inside = path.partition("/")
            name, student, *_ = owner.split("_")
            uploads.setdefault((student, name), []).append((inside, download.read(path)))
    due = now() - timedelta(days=2)
    dues = {str(assignment.folder): due} | {
        name: due + timedelta(days=9) for name in built_in() if name != assignment.id
    }
    settings = _SETTINGS.format(format=FORMAT, title=TITLE)
    settings += "".join(_ASSIGNMENT.format(path=json.dumps(path), due=time) for path, time in dues.items())
    roster = "id,name\n" + "".join(f"{student},{name}\n" for student, name in uploads)
    write_folder(folder, {NAME: settings.encode(), "roster.csv": roster.encode()})
    records, chance = Records(folder), random.Random(0)
    for (student, _), files in uploads.items():
        records.add_try(assignment.id, student, due + timedelta(hours=chance.triangular(-96, 46, -2)), packed(files))
