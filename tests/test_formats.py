"""What users stored with a release opens, whole, in every later one. Never edit the samples; add a folder."""

import io
import json
import shutil
import zipfile

import pytest
from course_support import served
from support import ROOT, edit, files_in, grade, lost, run, write

from grader import api
from grader.assignment.cases import read_cases
from grader.assignment.load import load_assignment
from grader.assignment.variants import load_variants
from grader.authoring.audit.waivers import read_waivers
from grader.classroom.marks.history import Marks
from grader.classroom.marks.marked import with_item_marks
from grader.classroom.marks.overrides import changes_for, new_entries
from grader.cli.selfcheck import find_work
from grader.grading.judge.saved_scripts import SavedScripts

SAMPLES = ROOT / "tests/samples/format-1"


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], old[key]) for key in old)
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def test_a_result():
    text = (SAMPLES / "result.json").read_text()
    result = api.Result.from_json(text)
    assert holds(json.loads(result.to_json()), json.loads(text))
    assert "A sample." in api.render_html(result)


def test_an_assignment_with_its_cases_variants_and_waivers():
    assignment = load_assignment(SAMPLES / "assignment")
    result = grade(files_in(assignment.folder, "python"), assignment.folder)
    assert (result.total, [item.cases for item in result.items]) == (10, [6, 6])
    assert (assignment.policy.late_penalty, assignment.limits.call_seconds) == (1, 2)
    assert (len(load_variants(assignment)), len(read_waivers(assignment.folder))) == (2, 1)


def test_overrides():
    assignment = load_assignment(SAMPLES / "assignment")
    result = api.Result.from_json((SAMPLES / "result.json").read_text())
    entries = new_entries(SAMPLES / "overrides.toml", assignment.items, Marks())
    marks = Marks(changes_for(entries, {result.student.id: result}, assignment.items, Marks()))
    settled = with_item_marks(result, marks).items[1]
    assert (settled.points, settled.override.comment, settled.override.older_upload) == (3, "A sample.", False)


def test_a_handouts_marker(tmp_path):
    shutil.copytree(SAMPLES / "assignment", tmp_path / "assignment")
    shutil.copy(SAMPLES / "propgrade.toml.sample", tmp_path / "propgrade.toml")
    assert find_work(tmp_path).assignment.id == "basket"


def test_a_newer_format_is_refused_with_advice(tmp_path):
    folder = shutil.copytree(SAMPLES / "assignment", tmp_path / "assignment")
    assignment = load_assignment(folder)
    write(folder, {"assignment.toml": "format = 2", "cases.json": '{"format": 4, "checks": {}}'})
    newer = (SAMPLES / "result.json").read_text().replace('"format": 1', '"format": 2')
    for read in (lambda: load_assignment(folder), lambda: read_cases(assignment), lambda: api.Result.from_json(newer)):
        with pytest.raises(api.InputError, match=r"[Uu]pgrade propgrade"):
            read()


def test_cases_of_the_first_release_are_kept_and_then_guarded_better(tmp_path):
    folder = shutil.copytree(SAMPLES / "toolbox", tmp_path / "toolbox")

    def saved():
        return {name: each.cases for name, each in read_cases(load_assignment(folder)).items()}

    before = saved()
    assert grade(files_in(folder, "python"), folder).total == 12
    assert "is up to date" in run("cases", folder).stdout
    assert saved() == before
    write(folder, edit({"checks.py": (folder / "checks.py").read_text()}, '"é"]), max_size=6', '"é"]), min_size=6'))
    run("cases", folder)
    assert [name for name in before if saved()[name] != before[name]] == ["counts_each_word"]


def test_cases_of_the_first_release_are_redrawn_if_they_no_longer_fit(tmp_path):
    folder = shutil.copytree(ROOT / "tests/samples/count", tmp_path / "count")
    write(folder, {"cases.json": (folder / "cases.json").read_text().replace('{"n":', '{"m":', 1)})
    assert run("cases", folder).returncode == 0
    assert grade(files_in(folder, "python"), folder).items[0].status == "passed"
    assert json.loads((folder / "cases.json").read_text())["format"] == 3


def test_cases_with_answers_grade_without_their_solution():
    folder = ROOT / "tests/samples/format-2/tally"
    work = {"tally.py": (ROOT / "tests/samples/format-2/tally.py").read_text()}
    assert grade(work, folder).total == 100
    assert lost(grade(edit(work, "raise ValueError", "raise KeyError"), folder)) == {"add"}


def test_cases_with_peers_files_and_typed_lines():
    folder = ROOT / "tests/samples/format-3/shelf"
    work = {"shelf.py": (ROOT / "tests/samples/format-3/shelf.py").read_text()}
    assert grade(work, folder).total == 100
    for slip, item in [(("== other._", "!= other._"), "eq"), (("readlines", "read"), "count-lines")]:
        assert lost(grade(edit(work, *slip), folder)) == {item}
    assert lost(grade(edit(work, "int(input", "str(input"), folder)) == {"ask-age"}


@pytest.mark.parametrize("release", ["format-2", "format-3"])
@pytest.mark.parametrize("language", ["python", "java"])
def test_an_assignment_with_a_suite(language, release):
    folder = ROOT / "tests/samples" / release / "slug"
    result = grade(files_in(folder, language), folder)
    assert result.total == result.max_score > 0


def test_calls_of_an_earlier_format_are_passed_over(tmp_path):
    folder = shutil.copytree(ROOT / "docs/examples/basket", tmp_path / "basket")
    shutil.copy(SAMPLES / "calls/calls.bin", folder)
    assert not SavedScripts.read(folder).scripts
    assert grade(files_in(folder, "python"), folder).total == 10


def test_a_course_with_its_links_tries_release_and_question(tmp_path):
    shutil.copytree(SAMPLES / "assignment", tmp_path / "assignment")
    folder = shutil.copytree(SAMPLES / "course", tmp_path / "course")
    write(folder, {".propgrade/course.db": (folder / "course.db").read_bytes()})
    with served(folder) as server:
        assert server.tokens["ada"] == "pg" + "1" * 32
        first, last = server.ask("ada", "/api/assignments").json()["assignments"][0]["submissions"]
        assert server.graded("ada", first)["result"]["total"] < server.released("ada", last)["result"]["total"] == 10
        assert "Is that all?" in server.ask("ada", f"/tries/{last}").text
        upload = zipfile.ZipFile(io.BytesIO(server.ask("ada", f"/tries/{first}/upload").content))
        assert upload.namelist() == ["basket.py"]
