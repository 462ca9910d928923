import io
import json
import os
import re
import shutil
import sys
import zipfile
from xml.etree import ElementTree

import msgspec
import pytest
import yaml
from support import (
    COUNT,
    RIGHT,
    ROOT,
    WITHOUT_LANDLOCK,
    edit,
    files_in,
    grade,
    grade_class,
    new_environment,
    refusal,
    run,
    thorough,
    variant,
    write,
)

from grader import FOR_INSTRUCTORS
from grader.assignment.load import load_assignment
from grader.assignment.variants import load_variants, reference_files
from grader.authoring.handout.bundles import classroom50_files, gradescope_zip, repository
from grader.cli import on_gradescope
from grader.report import github
from grader.report.classroom50 import classroom50_json

TOOLBOX = ROOT / "docs/examples/toolbox"
QUICK_PIP = {"PIP_COMPILE": "0"}  # Most of what pip would compile is never imported.
FORGED = "x\\n::error::forged\\r ::add-mask::a ##[error]b ``` \\x1b\\x00 ]]></failure> [[ATTACHMENT|x]]"
FORGER = edit(variant("last-of-a-tie"), 'return "[" + text + "]"', f'raise ValueError("{FORGED}")')
GAMES = [thorough("games", "python"), thorough("games", "java")]


def unpacked(files):
    for name, content in files.items():
        if zipfile.is_zipfile(io.BytesIO(content)):
            archive = zipfile.ZipFile(io.BytesIO(content))
            yield from unpacked({f"{name}/{inner}": archive.read(inner) for inner in archive.namelist()})
        else:
            yield name, content


def handout(assignment, language, folder):
    return write(folder, repository(load_assignment(assignment), language))


@pytest.fixture(scope="module")
def student_programs(tmp_path_factory):
    """A new environment, set up from a handout's requirements. Every handout carries the same wheel."""
    folder = tmp_path_factory.mktemp("student")
    work = handout("hand", "python", folder / "work")
    return new_environment(folder / "env", "-r", "requirements.txt", cwd=work, without=FOR_INSTRUCTORS)


@pytest.mark.parametrize(("assignment", "language"), [("hand", "python"), thorough("hand", "java"), *GAMES])
def test_no_byte_of_a_handout_gives_a_solution_away(assignment, language):
    loaded = load_assignment(assignment)
    everything = dict(unpacked(repository(loaded, language) | {"gradescope.zip": gradescope_zip(loaded, [language])}))
    text = " ".join(b" ".join(everything.values()).decode(errors="replace").split())
    given = " ".join(" ".join(files_in(f"student_template/{assignment}", language).values()).split())
    solutions = [*reference_files(loaded, language), *(file for v in load_variants(loaded) for file in v.files)]
    lines = [[" ".join(line.split()) for line in file.text.split("\n") if line.strip()] for file in solutions]
    passages = {" ".join(file[n : n + 3]) for file in lines for n in range(len(file) - 2)}
    secret = {passage for passage in passages if len(passage) > 60 and passage not in given and "import" not in passage}
    assert len(secret) > 100
    assert [passage for passage in secret if passage in text] == []
    assert not [name for name in everything if re.search(r"variants/|grader/data/|\.pyc$|waivers\.toml", name)]


@pytest.mark.parametrize(("assignment", "language"), [thorough("hand", "python"), ("hand", "java"), *GAMES])
def test_the_template_fails_and_a_solution_passes(student_programs, assignment, language, tmp_path):
    work = handout(assignment, language, tmp_path)
    (work / "deep/inside").mkdir(parents=True)
    for status in (1, 0):
        checked = run("check", command=[student_programs / "grader"], cwd=work / "deep/inside")
        tested = run("-m", "pytest", "-q", command=[student_programs / "python"], cwd=work)
        assert (checked.returncode, tested.returncode) == (status, status), checked.stderr + tested.stdout
        assert ("not started" in checked.stdout, "Traceback" in checked.stdout + tested.stdout) == (bool(status), False)
        write(work, files_in(f"reference/{assignment}", language))
    assert "no assignment" in refusal("grade", work, "-a", "hand", command=[student_programs / "grader"])
    assert "Run: pip install" in refusal("review", work, command=[student_programs / "grader"])


def test_pytest_behaves_as_usual(tmp_path):
    work = handout("hand", "python", tmp_path)
    no_extra = re.sub(r"    def has_pair.*", "", FORGER["hand.py"], flags=re.DOTALL)
    write(work, {"hand.py": no_extra})

    def pytest_in(*arguments):
        return run("-m", "pytest", "-q", *arguments, command=[sys.executable], cwd=work)

    passing = pytest_in("-k", "poker or get-card")
    assert (passing.returncode, "2 passed, 1 skipped" in passing.stdout) == (0, True)
    shown = pytest_in("-x", "--junitxml", "out.xml").stdout
    assert "1 failed, 4 passed" in shown
    assert not re.search(r"^\s*::|##\[|grader/", shown, re.MULTILINE)
    assert "print(hand)" in ElementTree.parse(work / "out.xml").find(".//failure").text
    write(work, {"hand.py": variant("plain")["hand.py"] + "print('unclosed\n"})
    assert pytest_in("-k", "constructor").returncode == run("check", "--item", "constructor", cwd=work).returncode == 1


def test_the_plugin_loads_nothing_in_other_projects(tmp_path):
    light = {"grader.cli", "grader.cli.pytest_plugin", "grader.model", "grader.model.errors"}
    test = f"import sys\ndef test():\n    assert {{m for m in sys.modules if 'grader.' in m}} == {light}"
    write(tmp_path, {"test_own.py": test, "checks.py": "raise SystemExit"})
    assert "1 passed" in run("-m", "pytest", "-q", command=[sys.executable], cwd=tmp_path).stdout


def test_check_shows_one_failure_unless_asked_and_opens_the_report(tmp_path):
    work = write(handout("hand", "python", tmp_path / "work"), FORGER)
    assert "last of a tie" not in run("check", cwd=work).stdout
    opener = write(tmp_path, {"browser": f"#!/bin/sh\necho $1 > {tmp_path}/opened\n"}) / "browser"
    opener.chmod(0o755)
    assert (
        "last of a tie" in run("check", "--item", "high-card", "--open", cwd=work, env={"BROWSER": str(opener)}).stdout
    )
    assert (tmp_path / "opened").read_text().strip() == (work / "report.html").as_uri()
    assert 'Did you mean "high-card"' in refusal("check", "--item", "highcard", cwd=work)
    assert "propgrade.toml" in refusal("check", cwd=tmp_path)


@pytest.mark.parametrize("language", ["python", "java"])
def test_the_workflow_passes_actionlint(language, tmp_path):
    actionlint = shutil.which("actionlint") or ROOT / ".venv/bin/actionlint"
    done = run(handout("hand", language, tmp_path) / ".github/workflows/check.yml", command=[actionlint])
    assert done.returncode == 0, done.stdout


def test_the_ci_steps_report_safely(student_programs, tmp_path):
    work = write(handout("hand", "python", tmp_path / "work"), FORGER)
    steps = yaml.safe_load((work / ".github/workflows/check.yml").read_text())["jobs"]["check"]["steps"]
    env = {"PATH": f"{student_programs}{os.pathsep}{os.environ['PATH']}", "PIP_NO_INDEX": "1"}
    on_github = env | {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    done = [run("-ec", step["run"], command=["bash"], cwd=work, env=on_github) for step in steps if "run" in step]
    assert [step.returncode for step in done] == [0, 1]
    commands = [line for line in re.split(r"[\r\n]", done[1].stdout) if line.lstrip().startswith("::") or "##[" in line]
    assert [re.sub(r"line=\d+|::\w+ (?!f).*|(?<=.)::.*", "", line) for line in commands] == [
        "::error file=hand.py,,title=to-string 0/12",
        "::error file=hand.py,,title=high-card 0/8",
    ]
    summary = (tmp_path / "summary.md").read_text()
    assert "| failed | `high-card` Find the high card | 0/8 |" in summary
    assert "````text" in summary
    assert (work / steps[-1]["with"]["path"]).is_file()

    job = yaml.safe_load((work / ".gitlab-ci.yml").read_text())["check"]
    assert run("-ec", job["script"][-1], command=["bash"], cwd=work, env=env).returncode == 1
    cases = ElementTree.parse(work / job["artifacts"]["reports"]["junit"]).findall(".//testcase")
    assert (len(cases), [case.get("name") for case in cases if len(case)]) == (15, ["to-string", "high-card"])


def test_github_limits_are_kept():
    result = grade(FORGER)
    failed = result.to_mend()[0]
    huge = msgspec.structs.replace(
        failed, failures=(msgspec.structs.replace(failed.failures[0], message="é" * 90_000),)
    )
    result = msgspec.structs.replace(result, items=(huge,) * 30)
    commands = github.annotations(result, github.PurePosixPath())
    assert len(github.summary(result).encode()) < 2**20
    assert len(commands) == 10
    assert all(len(command.split("::", 2)[2].replace("%0A", "\n")) <= 4096 for command in commands)


@pytest.fixture
def secretive(tmp_path):
    """The toolbox, in which tally is hidden too, with a helper and a mistake of its own."""
    folder = shutil.copytree(TOOLBOX, tmp_path / "toolbox")
    checks = (folder / "checks.py").read_text().replace('"tally", cases=30', '"tally", hidden=True, cases=30')
    checks = checks.replace("{word: words.count(word) for word in words}", "secret_count(words)")
    checks = checks.replace(
        "import re\n", "import re\nfrom .helper import secret_count\nfrom grader.author import mistake\n"
    )
    checks += '\n# A secret remark.\n@mistake("secret", "tally", hint="")\ndef named(student):\n    """Secret"""\n'
    helper = '"""A secret."""\ndef secret_count(words):\n    return {word: words.count(word) for word in words}\n'
    return write(folder, {"checks.py": checks, "helper.py": helper, "solution.py": "secret = 1"})


HIDDEN_WORDS = re.compile(
    r"secret|mean_of_nothing|refuses an empty|counts_each_word|Lists and maps|says how often", re.IGNORECASE
)
SLIPS = edit(files_in(TOOLBOX, "python"), "ValueError", "KeyError", "(words)\n", "(set(words))\n", "0, -1", "1, -1")


def test_hidden_checks_stay_with_the_instructor(secretive, tmp_path):
    loaded = load_assignment(secretive)
    for files in (repository(loaded, "python"), classroom50_files(loaded, ["python"])):
        texts = {name: content.decode(errors="replace") for name, content in files.items() if ".whl" not in name}
        assert not [name for name, text in texts.items() if HIDDEN_WORDS.search(text)]
    work = write(handout(secretive, "python", tmp_path / "class/ada"), SLIPS)
    shown = run("check", "--all", "--json", tmp_path / "own.json", cwd=work).stdout
    own = json.loads((tmp_path / "own.json").read_text())
    assert (own["score"], own["max_score"], own["hidden_points"], "Hidden       3 points" in shown) == (7, 9, 3, True)
    assert not HIDDEN_WORDS.search(shown + json.dumps(own))

    write(work, {".propgrade/assignment/checks.py": "raise SystemExit"})
    write(tmp_path / "class", {"bao.zip": "damaged"})
    grade_class(tmp_path / "class", tmp_path / "out", assignment=secretive)
    assert not HIDDEN_WORDS.search((tmp_path / "out/reports/bao.html").read_text())
    assert json.loads((tmp_path / "out/results/ada.json").read_text())["score"] == 7
    assert not HIDDEN_WORDS.search((tmp_path / "out/reports/ada.html").read_text())
    grade_class(tmp_path / "class", tmp_path / "out", "--reveal-hidden", assignment=secretive)
    assert "refuses an empty" in (tmp_path / "out/reports/ada.html").read_text()


@pytest.mark.thorough
def test_classroom50s_autograder_writes_its_result(secretive, tmp_path):
    assert run("classroom50", secretive, "--out", tmp_path / "autograder").returncode == 0
    work = write(tmp_path / "work", SLIPS | {"result.json": "{}", "venv.py": "raise SystemExit"})
    env = {"CLASSROOM": "cs1", "ASSIGNMENT": "lab", "SUBMISSION_TAG": "submit/1", "COMMIT_URL": "https://example.org/c"}
    done = run(tmp_path / "autograder/autograder.py", command=[sys.executable], cwd=work, env=env | QUICK_PIP)
    assert done.returncode == 0, done.stderr
    result = json.loads((work / "result.json").read_text())
    assert (result["classroom"], result["score"], result["max-score"], result["review"]) == (
        "cs1",
        7,
        9,
        env["COMMIT_URL"],
    )


def test_classroom50_gets_whole_numbers_within_each_maximum():
    result = json.loads(classroom50_json(grade(variant("unfinished-method")), {}))
    assert (
        (result["score"], result["max-score"])
        == (87, 100)
        == tuple(sum(t[key] for t in result["tests"]) for key in ("score", "max-score"))
    )
    assert all(type(test["score"]) is int and 0 <= test["score"] <= test["max-score"] for test in result["tests"])


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs on Linux")
@pytest.mark.thorough
def test_the_gradescope_zip_in_the_documented_layout(secretive, tmp_path):
    with (secretive / "assignment.toml").open("a") as toml:
        toml.write("\n[policy]\nlate_penalty = 1\n")
    assert run("gradescope", secretive, "--out", tmp_path / "a.zip").returncode == 0
    root = tmp_path / "autograder"
    zipfile.ZipFile(tmp_path / "a.zip").extractall(root / "source")
    env = {"AUTOGRADER_ROOT": str(root)}
    built = run(root / "source/setup.sh", command=["bash"], env=env | QUICK_PIP)
    assert built.returncode == 0, built.stderr
    about = {
        "created_at": "2031-02-15T01:00:00-08:00",
        "assignment": {"due_date": "2031-02-14T23:00:00-08:00"},
        "users": [],
    }
    write(root, {"submission_metadata.json": json.dumps(about)})
    uploads = [(SLIPS, 6), (files_in(TOOLBOX, "java"), 11), ({"essay.pdf": "%PDF"}, 0), ({"broken.zip": "PK"}, 0)]
    for files, score in uploads:
        shutil.rmtree(root / "submission", ignore_errors=True)
        write(root / "submission", files)
        assert run(root / "source/run_autograder", command=["bash"], cwd=root, env=env).returncode == 0
        results = json.loads((root / "results/results.json").read_text())
        visible = [test for test in results["tests"] if test.get("visibility") != "hidden"]
        assert (results["score"], results["output_format"]) == (score, "text"), results
        assert len(results["tests"]) - len(visible) == (0 if "broken.zip" in files else 2)
        assert not HIDDEN_WORDS.search(json.dumps([visible, results["output"]]))


def test_extra_credit_that_was_not_earned_does_not_fail_a_classroom50_run():
    no_extra = re.sub(r"    def has_pair.*", "", variant("plain")["hand.py"], flags=re.DOTALL)
    tests = json.loads(classroom50_json(grade({"hand.py": no_extra}), {}))["tests"]
    assert all(test["passed"] for test in tests)
    assert {(test["status"], test["points"]) for test in tests if test["extra-credit"]} == {("failed", 0)}
    tests = json.loads(classroom50_json(grade(variant("last-of-a-tie")), {}))["tests"]
    assert [test["test-name"] for test in tests if not test["passed"]] == ["high-card"]


def day(number):
    return f"2031-02-{number}T23:59:00.000000-08:00"


@pytest.mark.parametrize(
    ("own_days", "policy", "days_late"),
    [
        ([14], "", 3),
        ([None], "", 3),
        ([], "", 3),
        ([16], "", 1),
        ([17], "", 0),
        ([13], "", 4),
        ([14, 17], "", 0),
        ([14], f'due = "{day(12)}"', 5),
        ([16], f'due = "{day(12)}"', 1),
        ([15], f'due = "{day(16)}"', 1),
        ([14], f'extensions = {{ "S0@example.edu" = "{day(16)}" }}', 1),
        ([14], f'extensions = {{ "s0@example.edu" = "{day(10)}" }}', 3),
        ([17], f'extensions = {{ "s0@example.edu" = "{day(16)}" }}', 0),
    ],
)
def test_gradescope_counts_lateness_from_a_students_own_due_date(own_days, policy, days_late, tmp_path):
    folder = shutil.copytree(COUNT, tmp_path / "source/assignment")
    with (folder / "assignment.toml").open("a") as toml:
        toml.write(f"\n[policy]\nlate_penalty = 0.25\n{policy}\n")
    users = [
        {"email": f"s{n}@example.edu", "sid": None, "assignment": own and {"due_date": day(own)}}
        for n, own in enumerate(own_days)
    ]
    about = {"created_at": "2031-02-17T12:00:00.123-08:00", "assignment": {"due_date": day(14)}, "users": users}
    write(tmp_path, {"submission_metadata.json": json.dumps(about), "submission/count.py": RIGHT})
    on_gradescope.main(tmp_path)
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert sum(test["score"] for test in results["tests"]) - results["score"] == 0.25 * days_late
    assert results["tests"]


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs on Linux")
def test_without_landlock_gradescopes_metadata_is_locked_and_the_result_says_what_is_missing(tmp_path):
    zipfile.ZipFile(io.BytesIO(gradescope_zip(load_assignment(COUNT), ["python"]))).extractall(tmp_path / "source")
    (tmp_path / "venv").symlink_to(sys.prefix)
    write(tmp_path, {"submission_metadata.json": "{}", "submission/count.py": RIGHT})
    (tmp_path / "submission_metadata.json").chmod(0o644)
    script, env = tmp_path / "source/run_autograder", {"AUTOGRADER_ROOT": str(tmp_path)}
    assert run("bash", script, command=WITHOUT_LANDLOCK, env=env).returncode == 0
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert {test["status"] for test in results["tests"]} == {"passed"}
    assert "not fully confined. Without Landlock" in results["output"]
    assert (tmp_path / "submission_metadata.json").stat().st_mode & 0o077 == 0
