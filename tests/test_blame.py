"""Only the student's own fault costs points: not the author's, not a limit of ours, and not the way code is loaded."""

import pytest
from support import COUNT, RIGHT, grade, lab, named, refusal, run, write

from grader import api


def one_check(body, decorators='@check("all")', parameters=""):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f'{decorators}\ndef it(student{parameters}):\n    """It works"""\n{lines}'


def status(folder, files):
    return grade(files, folder).items[0].status


SAME = {"python/lab.py": "def f(n): return n", "java/Lab.java": "class Lab { static int f(int n) { return n; } }"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "expect(student.g(1), 1)",
            'checks.py, line 5: AttributeError: assignment.toml declares no function or class "g"',
        ),
        ("expect(student.f(1, 2), 1)", "checks.py, line 5: TypeError: f is declared with 1 parameters, not 2"),
        ("expect(student.f(m=1), 1)", 'checks.py, line 5: TypeError: f is declared with no parameter "m"'),
        ("expect(student.f(object()), 1)", "checks.py, line 5: TypeError: a object cannot be saved or passed"),
        (
            "expect(student.f(2**40), 2**40)",
            "checks.py, line 5: f cannot be given this argument: 1099511627776 does not",
        ),
    ],
)
def test_a_check_that_cannot_work_is_refused_by_cases_and_is_never_a_zero(body, message, tmp_path):
    lab(tmp_path, 'functions = ["int f(int n)"]', one_check(body), SAME)
    assert message in refusal("cases", tmp_path)
    assert status(tmp_path, {"Lab.java": SAME["java/Lab.java"]}) == "error"


def test_an_input_that_cannot_be_saved_is_refused(tmp_path):
    checks = one_check("expect(student.f(n), n)", '@check("all")\n@given(n=st.uuids())', ", n")
    assert "checks.py, line 2: The inputs of it cannot be drawn: a UUID" in refusal(
        "cases", lab(tmp_path, 'functions = ["f(n)"]', checks, SAME)
    )


def test_cases_says_when_the_solution_fails_and_when_fresh_state_would_mend_it(tmp_path):
    counter = {"python/lab.py": "count = 0\ndef f(n):\n    global count\n    count += n\n    return count"}
    checks = one_check("expect(student.f(n), n)", '@check("all", cases=4)\n@given(n=st.integers(1, 9))', ", n")
    said = run("cases", lab(tmp_path / "leaks", 'functions = ["f(n: int) -> int"]', checks, counter)).stderr
    assert "checks.py, line 2: The Python solution fails it." in said
    assert "add fresh_state=True" in said
    apart = checks.replace("cases=4", "cases=4, fresh_state=True")
    assert run("cases", lab(tmp_path / "apart", 'functions = ["f(n: int) -> int"]', apart, counter)).stderr == ""
    said = run(
        "cases", lab(tmp_path / "wrong", 'functions = ["f(n: int) -> int"]', checks.replace("), n)", "), 0)"), counter)
    ).stderr
    assert ("solution fails it" in said, "fresh_state" in said) == (True, False)


NEST = "def f(n):\n    deep = []\n    for _ in range(n): deep = [deep]\n    return deep"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("expect(student.f(300), [[]])", "failed"),
        ("expect(student.f(300), [[0] * 20_000, 1])", "failed"),
        ("deep = []\nfor _ in range(300): deep = [deep]\nexpect(student.f(300), deep)", "review"),
        ("expect(student.f(300)[0], [])", "review"),
        ("assert isinstance(student.f(300), list)", "review"),
    ],
)
def test_an_answer_past_our_limit_fails_only_if_it_is_plainly_wrong(body, verdict, tmp_path):
    lab(tmp_path, 'functions = ["f(n: int) -> list"]', one_check(body), {"python/lab.py": NEST})
    assert status(tmp_path, {"lab.py": NEST}) == verdict
    if verdict == "review":
        assert "checks.py, line 2: it is past a limit" in refusal("cases", tmp_path)


@pytest.mark.parametrize("name", SAME)
def test_moving_a_large_argument_is_not_the_students_time_nor_memory(name, tmp_path):
    code = {
        "python/lab.py": "def f(rows): return len(rows)",
        "java/Lab.java": "class Lab { static int f(int[][] rows) { return rows.length; } }",
    }
    declares = 'functions = ["int f(int[][] rows)"]\n[limits]\ncall_seconds = 0.05\nmemory_mb = '
    checks = one_check("expect(student.f([[n, n] for n in range(400_000)]), 400_000)")
    files = {name.partition("/")[2]: code[name]}
    assert status(lab(tmp_path / "roomy", declares + "512", checks, code), files) == "passed"
    (cramped,) = grade(files, lab(tmp_path / "cramped", declares + "64", checks, code)).items
    assert (cramped.status, "Raise memory_mb" in cramped.failures[0].message) == ("error", True)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("expect(list(student.f()), [1])", "def f():\n    while True: yield 1"),
        (
            "node = student.f()\nwhile node: node = node.rest\nfail('x')",
            "class Node: pass\ndef f():\n    Node.rest = Node()\n    return Node.rest",
        ),
    ],
)
def test_an_iterator_or_a_chain_without_end_is_an_endless_loop(body, code, tmp_path, monkeypatch):
    monkeypatch.setattr("grader.proxies.caller.MAX_ITEMS", 2000)
    lab(tmp_path, 'functions = ["f()"]\n[classes.Node]\nfields = ["rest"]', one_check(body), {"python/lab.py": ""})
    result = grade({"lab.py": code}, tmp_path)
    assert named(result) == {"endless-loop"}
    assert len(result.items[0].repro or "") < 400


@pytest.mark.parametrize(
    "body",
    [
        "items = student.f()\nexpect([next(items), next(items)], [1, 2])",
        "items = student.f()\nexpect(sum(next(items) for _ in 'ab'), 3)",
    ],
)
def test_an_iterator_that_ends_too_soon_fails(body, tmp_path):
    lab(tmp_path, 'functions = ["f() -> Iterator[int]"]', one_check(body), {"python/lab.py": ""})
    assert [status(tmp_path, {"lab.py": f"def f(): yield from {items}"}) for items in ([1, 2], [1])] == [
        "passed",
        "failed",
    ]


@pytest.mark.parametrize(
    ("times", "verdict"), [("range(50)", "passed"), ("range(900)", "review"), ("iter(int, 1)", "failed")]
)
def test_more_calls_than_a_dialogue_records_are_not_called_a_loop_unless_they_are(
    times, verdict, tmp_path, monkeypatch
):
    monkeypatch.setattr("grader.proxies.dialogue.MAX_CALLS", 300)
    body = (
        "run = student.run_main(record=['roll'])\n"
        "if not run.ended or (run.stdout, run.stderr) != ('done\\n', 'psst\\n'):\n    run.fail('No.')"
    )
    lab(tmp_path, 'program = true\nfunctions = ["roll() -> int"]', one_check(body), {"python/lab.py": ""})
    code = f"import sys\ndef roll(): return 4\nfor _ in {times}: roll()\nprint('psst', file=sys.stderr)\nprint('done')"
    assert status(tmp_path, {"lab.py": code}) == verdict


PRICE = "import random\nPRICES = {}\ndef price(): return PRICES['tea']\n"
COUNTER = "made = []\ndef price():\n    made.append(1)\n    return 2 + len(made)\n"


@pytest.mark.parametrize(
    ("files", "verdict"),
    [
        ({"lab.py": PRICE + "def load():\n    PRICES['tea'] = 3\n    print('ready')\nload()"}, "passed"),
        ({"lab.py": PRICE + "def load(input):\n    PRICES['tea'] = input\nload(3)"}, "passed"),
        ({"lab.py": PRICE + "print(PRICES.setdefault('tea', 3))"}, "passed"),
        ({"lab.py": PRICE + "name = input()\nprint(name)\nPRICES['tea'] = 3"}, "passed"),
        (
            {
                "lab.py": PRICE
                + "def load(): PRICES['tea'] = 3\nload()\nwhile True:\n    try: input()\n    except: pass"
            },
            "passed",
        ),
        (
            {"lab.py": PRICE + "PRICES['tea'] = 3\ndef sale():\n    PRICES['tea'] = 2\n    print('Sale!')\nsale()"},
            "failed",
        ),
        ({"lab.py": PRICE + "PRICES['tea'] = random.choice([3])", "week1/random.py": "x = ("}, "passed"),
        ({"lab.py": PRICE + "PRICES['tea'] = random.three", "random.py": "three = 3"}, "passed"),
        ({"random.py": PRICE + "PRICES['tea'] = random.choice([3])"}, "passed"),
        ({"lab.py": COUNTER + "print(price())"}, "passed"),
        ({"lab.py": COUNTER + "def main():\n    print(price())\nmain()"}, "passed"),
        ({"lab.py": COUNTER + "price = price()"}, "passed"),
        ({"lab.py": COUNTER + "import sys\nsys.stdout.close()"}, "passed"),
        (
            {
                "Lab.java": "import java.util.*; class Lab {static int price() {return new Random().nextInt(3, 4);}}",
                "week1/Random.java": "public class Random {}",
            },
            "passed",
        ),
        (
            {
                "Lab.java": "class Lab { static int price() { return Math.abs(-3); } }",
                "old/Math.java": "class Math { oops",
            },
            "passed",
        ),
        (
            {
                "Lab.java": "import java.util.*; class Lab { static int price() { return Random.THREE; } }",
                "Random.java": "class Random { static int THREE = 3; }",
            },
            "passed",
        ),
        (
            {
                "a/Lab.java": "package a; import b.Random; class Lab { static int price() { return Random.THREE; } }",
                "b/Random.java": "package b; public class Random { public static int THREE = 3; }",
            },
            "passed",
        ),
    ],
)
def test_code_is_loaded_as_its_language_does_and_a_demo_costs_nothing(files, verdict, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "price"
    if not folder.exists():
        lab(folder, 'functions = ["int price()"]', one_check("expect(student.price(), 3)"), dict.fromkeys(SAME, ""))
    result = grade(files, folder)
    assert (result.items[0].status, result.penalties) == (verdict, ())


def test_recursion_goes_as_deep_as_in_plain_python(tmp_path):
    code = "def f(n): return 1 + f(n - 1) if n else 0"
    lab(tmp_path, 'functions = ["f(n: int) -> int"]', one_check("expect(student.f(995), 995)"), {"python/lab.py": code})
    assert status(tmp_path, {"lab.py": code}) == "passed"


def test_points_with_three_decimals_add_up(tmp_path):
    checks = "".join(
        one_check("expect(student.f(1), 1)", f'@check("{name}")').replace("def it", f"def {name}") for name in "abc"
    )
    lab(tmp_path, 'functions = ["int f(int n)"]', checks, SAME, "abc")
    text = (tmp_path / "assignment.toml").read_text().replace("points = 3\n", "points = 10\n")
    write(
        tmp_path,
        {
            "assignment.toml": text.replace("points = 1 ", "points = 3.333 ", 2).replace(
                "points = 1 ", "points = 3.334 "
            )
        },
    )
    result = api.grade(tmp_path / "python", tmp_path)
    assert (result.total, result.max_score, [each.points for each in result.items]) == (10, 10, [3.333, 3.333, 3.334])


def test_a_thread_that_a_demo_leaves_is_not_a_methods():
    demo = "import threading\nthreading.Thread(target=threading.Event().wait).start()\n"
    assert grade({"count.py": RIGHT + demo}, COUNT).total == 14
