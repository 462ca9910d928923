import itertools
import json
import zipfile

from support import ROOT, run


def test_the_wheel_holds_one_top_level_name(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"grader"}
    assert not [name for name in names if name.endswith((".class", ".jar", ".pyc"))]


def test_the_installed_package_grades_outside_the_checkout(installed, tmp_path):
    assert (
        "site-packages"
        in run("-c", "import grader; print(grader.__file__)", command=[installed / "python"], cwd=tmp_path).stdout
    )
    for (folder, total), language in itertools.product(
        (("reference", 115), ("student_template", 0)), ("python", "java")
    ):
        submission = ROOT / folder / "hand" / language
        run("grade", submission, "-a", "hand", "--json", "r.json", command=[installed / "grader"], cwd=tmp_path)
        assert json.loads((tmp_path / "r.json").read_text())["total"] == total
