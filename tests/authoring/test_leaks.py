"""What goes to students holds no solution and nothing of hidden checks, and still grades as the original does."""

import io
import json
import zipfile
from textwrap import dedent

import pytest
from support import grade, lab, refusal, run, write

from grader.assignment.load import load_assignment
from grader.authoring.handout.bundles import classroom50_files, gradescope_zip, repository
from grader.authoring.handout.hiding import without
from grader.cli.selfcheck import find_work, self_check
from grader.grading.judge.saved_scripts import SavedScripts
from grader.model.errors import InputError
from grader.model.hidden import public_only

DECLARES = '[classes.Lab]\nmethods = ["static int twice(int n)"]\n'
SOLUTION = "def twice(n):\n    doubled = n + n\n    return doubled\n"
FILES = {
    "python/lab.py": SOLUTION,
    "template/python/lab.py": "def twice(n):\n    raise NotImplementedError\n",
    "template/README.md": "Double it.\n",
}
HERE = "from pathlib import Path\nHERE = Path(__file__).parent\n"


def check(name, argument, expected, options=""):
    body = f"expect(student.Lab.twice({argument}), {expected})"
    return f'@check("all"{options})\ndef {name}(student):\n    "It"\n    {body}\n'


def hidden(argument, expected):
    return check("unseen", argument, expected, ", hidden=True")


PUBLIC = check("seen", 2, 4)


def make(folder, checks=PUBLIC, files=None, declares=DECLARES):
    return load_assignment(lab(folder / "lab", declares, checks, FILES | (files or {})))


def for_gradescope(assignment):
    archive = zipfile.ZipFile(io.BytesIO(gradescope_zip(assignment, ["python"])))
    return {name: archive.read(name) for name in archive.namelist()}


def test_a_solution_that_fails_even_a_hidden_check_is_refused_and_nothing_is_written(tmp_path):
    folder = make(tmp_path, PUBLIC + hidden(3, 7)).folder
    for command in ("handout", "classroom50", "gradescope"):
        message = refusal(command, folder, "--language", "python", "--out", tmp_path / "out")
        assert "The Python solution fails unseen" in message
        assert not (tmp_path / "out").exists()
    assert not (folder / "calls.bin").exists()


def test_a_solution_that_does_not_load_is_refused_but_one_that_is_absent_is_a_warning(tmp_path, capsys):
    with pytest.raises(InputError, match="could not be run"):
        for_gradescope(make(tmp_path, files={"python/lab.py": "def other(): pass\n"}))
    both = make(tmp_path, declares='languages = ["python", "java"]\n' + DECLARES)
    assert "autograder.py" in classroom50_files(both, ["python", "java"])
    assert "not tried in Java" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("checks", "files"),
    [
        ("from .python import lab\n" + PUBLIC, {}),
        ("from .python.lab import twice\n" + check("seen", 2, "twice(2)") + hidden(3, 6), {}),
        ("def model():\n    from .python.lab import twice\n    return twice(2)\n" + check("seen", 2, "model()"), {}),
        (HERE + 'exec((HERE / "python/lab.py").read_text())\n' + check("seen", 2, "twice(2)"), {}),
        ("from .model import twice\n" + check("seen", 2, "twice(2)"), {"model.py": "# Mine.\n" + SOLUTION}),
        ("from .variants.python.short import lab\n" + PUBLIC, {"variants/python/short/lab.py": "twice = (2).__mul__"}),
    ],
)
def test_public_checks_that_hold_the_solution_are_refused(checks, files, tmp_path):
    assignment = make(tmp_path, checks, files)
    with pytest.raises(InputError, match="students would get the solution"):
        repository(assignment, "python")
    with pytest.raises(InputError, match="students would get the solution"):
        classroom50_files(assignment, ["python"])


def test_hidden_checks_may_use_the_solution(tmp_path):
    assignment = make(tmp_path, "from .python import lab as model\n" + PUBLIC + hidden(3, "model.twice(3)"))
    assert not [name for name, content in repository(assignment, "python").items() if b"doubled" in content]
    assert for_gradescope(assignment)["assignment/python/lab.py"] == SOLUTION.encode()


def zipped_solution():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("lab.py", SOLUTION)
    return content.getvalue()


@pytest.mark.parametrize(
    "files",
    [
        {"template/python/lab.py": SOLUTION},
        {"template/python/lab.py": "def twice(number):\n    return 2 * number\n"},
        {"template/python/lab.py.bak": SOLUTION.replace("n + n", "n+n  # Add.").replace("\n", "\r\n")},
        {"template/python/old.zip": zipped_solution()},
        {"template/README.md": f"Here's how:\n```python\n{SOLUTION}```\n"},
    ],
)
def test_a_template_that_holds_a_solution_is_refused(files, tmp_path):
    folder = write(make(tmp_path).folder, files)
    with pytest.raises(InputError, match=r"template.* so students would get (a|the) solution"):
        repository(load_assignment(folder), "python")


def test_a_template_may_be_the_solution_with_a_bug_and_share_its_helpers(tmp_path):
    helper = "def show(n):\n    return str(n)\n"
    files = {"template/python/lab.py": SOLUTION.replace("n + n", "n + n + 1")}
    files |= {"python/helper.py": helper, "template/python/helper.py": helper}
    assert repository(make(tmp_path, files=files), "python")["helper.py"] == helper.encode()


def test_a_provided_class_in_the_solutions_file_is_refused(tmp_path):
    files = {"python/lab.py": "class Unit:\n    pass\n" + SOLUTION}
    with pytest.raises(InputError, match="Move the provided class"):
        classroom50_files(make(tmp_path, PUBLIC, files, DECLARES + "[classes.Unit]\nprovided = true\n"), ["python"])


def test_a_data_file_goes_where_its_check_goes(tmp_path):
    checks = HERE + 'def read(kind):\n    return int((HERE / "data" / kind / "want.txt").read_text())\n'
    checks += check("seen", 2, 'read("op" + "en")') + hidden(3, 'read("shut")')
    files = {"data/open/want.txt": "4", "data/shut/want.txt": "6", "notes.txt": "For staff."}
    assignment = make(tmp_path, checks, files)
    given = repository(assignment, "python")
    assert [name for name in given if "data/" in name or "notes" in name] == [
        ".propgrade/assignment/data/open/want.txt"
    ]
    assert self_check(find_work(write(tmp_path / "work", given | {"lab.py": SOLUTION}))).total == 0.5
    assert [
        name for name in for_gradescope(assignment) if name.startswith("assignment/") and name.endswith(".txt")
    ] == [
        "assignment/data/open/want.txt",
        "assignment/data/shut/want.txt",
    ]


def test_saved_cases_and_recorded_calls_hold_nothing_hidden_even_if_they_are_old(tmp_path):
    drawn = '@check("all", hidden=True, cases=1)\n@given(n=st.just(70707))\ndef drawn(student, n):\n    "It"\n'
    drawn += "    expect(student.Lab.twice(n), 2 * n)\n"
    assert run("cases", make(tmp_path, check("seen", 60606, 121212) + drawn).folder).returncode == 0
    given = classroom50_files(make(tmp_path, check("seen", 50505, 101010) + hidden(60606, 121212) + drawn), ["python"])
    calls = SavedScripts.read(write(tmp_path / "out", given) / "assignment")
    steps = b"".join(script.request() for scripts in calls.scripts.values() for script in scripts)
    assert (b"50505" in steps, b"60606" in steps, b"70707" in steps) == (True, False, False)
    assert json.loads(given["assignment/cases.json"])["checks"] == {}


def test_a_handout_that_would_not_work_without_its_hidden_part_is_refused(tmp_path):
    assignment = make(tmp_path, "WANT = 4\n" + check("seen", 2, 'globals()["WANT"]') + hidden(2, "WANT"))
    with pytest.raises(InputError, match="only once the hidden checks are taken out"):
        repository(assignment, "python")


def test_a_partly_hidden_item_shows_the_numbers_of_the_instructors_result(tmp_path):
    checks = PUBLIC + check("also", 1, 2) + hidden(3, 6)
    folder = make(tmp_path, checks).folder
    write(folder, {"assignment.toml": (folder / "assignment.toml").read_text().replace("points = 1", "points = 10")})
    given = repository(load_assignment(folder), "python")
    for code, earned in ((SOLUTION, 6.67), ("def twice(n):\n    return n * n\n", 3.33)):
        heard = []
        own = self_check(find_work(write(tmp_path / "work", given | {"lab.py": code})), on_item=heard.append)
        for result in (own, public_only(grade({"lab.py": code}, folder))):
            assert [(item.points, item.max_points) for item in (*result.items, *heard)] == [(earned, 6.67)] * 2
            assert (result.total, result.max_score, result.hidden_points) == (earned, 6.67, 3.33)


def public_source(checks, **others):
    sources = {f"{name}.py": dedent(text) for name, text in {"checks": checks, **others}.items()}
    return without(sources, hidden={("checks.py", "unseen")}, public={("checks.py", "seen")})


@pytest.mark.parametrize(
    "data",
    [
        "DATA = []\nDATA.append(41)\nfor n in (41, 42):\n    DATA.append(n)",
        "DATA = {}\nDATA['a'] = 41\nDATA.setdefault('b', []).append(41)",
        "DATA = [1]\nif DATA:\n    DATA += [41]\nassert DATA[1] == 41",
        "try:\n    DATA = 41\nexcept Exception:\n    DATA = 42",
        "with open('41.txt') as file:\n    DATA = file.read()",
        "DATA = []\ndef add(n):\n    DATA.append(n)\nadd(41)",
        "DATA = []\ndef enter(f):\n    DATA.append(f)\n@enter\ndef case():\n    return 41",
        "# 41 is the catch.\n\nDATA = 1  # Not 41.\n# OLD = 41\n",
        '"""Try 41."""\nDATA = 1\n"""It was 41."""\nOLD = 41',
        "values = [41]\nDATA = values",
        "def twice(n):\n    return 41\nDATA = twice(1)",
        "from fractions import Fraction as F41\nDATA = F41(1)",
    ],
)
def test_what_only_hidden_checks_use_is_left_out(data):
    seen = "def seen(student, values):\n    student.Lab.twice(values, '# kept')"
    source = f"{data}\ndef unseen(student):\n    DATA\n    # So 41.\n{seen}  # Unlike 41.\n"
    assert public_source(source) == {"checks.py": seen + "\n"}


def test_what_public_checks_use_is_kept_however_it_is_built():
    source = """
        import random
        random.seed(1)
        A = []; SECRET = [41]
        a, b = 0, 1
        for n in (1, 2):
            a, b = b, a + b
            A.append(b * n)
        for n in (41, 42):
            SECRET.append(n)
        def add(n):
            A.append(n)
        add(7)
        def enter(function):
            A.append(function())
        @enter
        def more():
            return 8
        def unseen(): return SECRET
        def seen(): return [n for n in A]
    """
    text, names = public_source(source)["checks.py"], {}
    exec(text, names)
    assert (names["seen"](), "41" in text, "random.seed(1)" in text) == ([1, 4, 7, 8], False, True)


def test_a_call_whose_result_is_hidden_does_not_go_with_its_public_receiver():
    text = public_source("MODEL = Model()\nWANT = MODEL.add(41)\ndef unseen(): WANT\ndef seen(): MODEL\n")
    assert text == {"checks.py": "MODEL = Model()\ndef seen(): MODEL\n"}


def test_each_file_has_its_own_names():
    public = public_source(
        """
        from . import extra, shared
        from .shared import LIMIT, SECRET as S
        from .starred import *
        CASES = [1]
        def unseen(): extra.CASES, shared.other, S, UNSEEN
        def seen(): CASES, shared.one, LIMIT, SEEN
        """,
        extra="CASES = [41]",
        shared="LIMIT = 2\nSECRET = 41\none = 3\nother = 41",
        starred="SEEN = 4\nUNSEEN = 41",
    )
    assert public == {
        "checks.py": "from . import shared\nfrom .shared import LIMIT\nfrom .starred import *\nCASES = [1]\n"
        "def seen(): CASES, shared.one, LIMIT, SEEN\n",
        "shared.py": "LIMIT = 2\none = 3\n",
        "starred.py": "SEEN = 4\n",
    }


@pytest.mark.parametrize(
    ("data", "public", "secret", "named"),
    [
        ("A, B = 1, 41", "A", "B", "use B"),
        ("A = []\nB = []\nfor n in (1, 2):\n    A.append(n)\n    B.append(41)", "A", "B", "use B"),
        ("T = {'a': 1, 'b': 41}", "T['a']", "T['b']", r"T\['b'\]"),
        ("class T:\n    a = 1\n    b = 41", "T.a", "T.b", r"T\.b"),
        ("A = []\nB = []\ndef fill(n):\n    A.append(1), B.append(n)\nfill(41)", "A", "B", "may fill both"),
        ("", "unseen", "41", "unseen is hidden"),
    ],
)
def test_hidden_data_that_cannot_be_parted_from_public_data_is_refused(data, public, secret, named):
    with pytest.raises(InputError, match=rf"checks.py, line \d+: .*{named}"):
        public_source(f"{data}\ndef unseen(): {secret}\ndef seen(): {public}\n")
