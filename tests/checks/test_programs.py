"""Programs, files and chance, in both languages and with real workers."""

import json
import sys
from textwrap import dedent

import pytest
from support import ROOT, edit, files_in, grade, item, lab, lost, one_in, refusal, run, write

from grader.report.html import student_page
from grader.report.text import describe_failure

EXAMPLES = ROOT / "docs/examples"
SET, FILES, DICE = EXAMPLES / "problem-set", EXAMPLES / "files", EXAMPLES / "dice"


def java(body, head=""):
    return {"Go.java": f"{head} class Go {{ public static void main(String[] args) throws Exception {{\n{body}\n}} }}"}


def python(text):
    return {"go.py": text}


def one_check(*lines):
    return '@check("all")\ndef works(student):\n    "It works"\n' + "".join(f"    {line}\n" for line in lines)


@pytest.fixture
def seen(tmp_path):
    """The value of an expression in a check, for some code. It travels as the question of a review."""

    def seen(files, expression, declares='programs = ["go"]', beside=None):
        checks = "import json\n" + one_check(f"review(json.dumps({expression}))")
        lab(tmp_path, f'languages = ["python", "java"]\n{declares}', checks, beside or {})
        (failure,) = grade(files, tmp_path).items[0].failures
        assert failure.question, failure.message
        return json.loads(failure.question)

    return seen


ALL_OF_A_RUN = '[(r := student.run("go", args=["a b", 2], typed=["hé"])).stdout, r.stderr, r.exit_code, r.files]'


@pytest.mark.parametrize(
    "files",
    [
        python("import sys\nprint(sys.argv[1:])\nprint(input(), file=sys.stderr)\nopen('o','w').write('x')\nexit(259)"),
        java(
            """System.out.println("['" + String.join("', '", args) + "']");
            System.err.println(new java.util.Scanner(System.in).nextLine());
            java.nio.file.Files.writeString(java.nio.file.Path.of("o"), "x"); exit(259);""",
            head="import static java.lang.System.exit;",
        ),
    ],
)
def test_a_run_has_both_streams_the_status_and_the_files(seen, files):
    assert seen(files, ALL_OF_A_RUN) == ["['a b', '2']\n", "hé\n", 3, {"o": "x"}]


@pytest.mark.parametrize(
    "code",
    [
        "f = open('o', 'w'); f.write('x'); loop = [f]; loop.append(loop)",
        "import atexit, sys; atexit.register(print, 'bye'); sys.exit('no')",
        "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.05), print('late'))).start()",
        "class A:\n    def __del__(self): print('gone')\na = A()",
        "import os; f = open('o', 'w'); f.write('lost'); os._exit(4)",
        "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print('kept')",
        "import csv; csv.writer(open('o', 'w')).writerow([1, 2]); raise SystemExit(None)",
    ],
)
def test_a_python_program_ends_as_the_real_interpreter_ends_it(seen, tmp_path_factory, code):
    folder = write(tmp_path_factory.mktemp("real"), python(code))
    real = run("go.py", command=[sys.executable], cwd=folder)
    written = {path.name: path.read_text() for path in folder.glob("o")}
    assert seen(python(code), ALL_OF_A_RUN) == [real.stdout, real.stderr, real.returncode, written]


def test_a_java_program_ends_after_its_threads_and_hooks_and_loses_an_unclosed_writer(seen):
    files = java(
        """Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print("hook")));
        new java.io.PrintWriter("o").print("lost");
        new Thread(() -> { try { Thread.sleep(50); } catch (Exception e) {} System.out.print("late "); }).start();"""
    )
    assert seen(files, ALL_OF_A_RUN) == ["late hook", "", 0, {"o": ""}]


@pytest.mark.parametrize(
    "files",
    [
        python("import os\nprint(sorted(os.listdir()), open('d').read())\nopen('d', 'a').write('!')\nos.mkdir('n')"),
        java(
            """var names = new java.io.File(".").list(); java.util.Arrays.sort(names);
            var data = java.nio.file.Path.of("d");
            System.out.println("['" + String.join("', '", names) + "'] " + java.nio.file.Files.readString(data));
            java.nio.file.Files.writeString(data, "ours!"); new java.io.File("n").mkdir();"""
        ),
    ],
)
def test_each_run_has_a_clean_folder_with_a_fresh_copy_of_the_data(seen, files):
    twice = '[[(r := student.run("go", files={name: ""})).stdout, r.files["d"]] for name in "ab"]'
    found = seen(files | {"d": "theirs"}, twice, 'programs = ["go"]\ndata = ["d"]', {"d": "ours"})
    assert found == [["['a', 'd'] ours\n", "ours!"], ["['b', 'd'] ours\n", "ours!"]]


def test_data_lies_beside_the_students_file_and_is_renewed_for_each_case(tmp_path):
    checks = """
        @check("all", cases=5)
        @given(n=st.integers())
        def takes(student, n):
            "take empties the file"
            expect([student.take(), student.take()], ["full", ""])
        """
    code = """
        from pathlib import Path
        def take():
            path = Path(__file__).parent / "in" / "d.txt"
            text = path.read_text()
            path.write_text("")
            return text
        """
    lab(tmp_path, 'functions = ["take() -> str"]\ndata = ["in"]', checks, {"in/d.txt": "full", "python/a.py": code})
    assert "passes every check" in run("cases", tmp_path).stdout
    assert not lost(grade({"deep/b.py": dedent(code)}, tmp_path))
    assert not lost(grade({"deep/b.py": dedent(code)}, tmp_path, portable=True))
    assert (tmp_path / "in/d.txt").read_text() == "full"


def test_a_link_that_a_program_leaves_is_not_followed(seen):
    code = f"import os\ntry: os.symlink({str(ROOT / 'LICENSE')!r}, 'o')\nexcept OSError: pass"
    assert seen(python(code), 'student.run("go").files') == {}


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("python", {"tip.py": "TIP (1).py", "shout.py": "week 1/robin_shout_v2.py", "stairs.py": "stairs/main.py"}),
        ("java", {"Tip.java": "src/tip.java", "Shout.java": "Shout-2.java", "Stairs.java": "x.java"}),
    ],
)
def test_programs_are_found_however_their_files_are_named(language, names):
    files = {names[path]: text for path, text in files_in(SET, language).items()}
    assert not lost(grade(files, SET))


def test_java_programs_may_all_be_called_main():
    files = {
        f"{path[:-5].lower()}/Main.java": text.replace(f"class {path[:-5]}", "class Main")
        for path, text in files_in(SET, "java").items()
    }
    result = grade(files, SET)
    assert not lost(result) and not result.repairs


def test_the_only_program_may_have_any_name():
    assert not lost(grade({"hw3.py": files_in(DICE, "python")["doubles.py"]}, DICE))


@pytest.mark.parametrize("language", ["python", "java"])
def test_a_missing_or_broken_program_costs_only_its_item(language):
    files = files_in(SET, language)
    shout, _, tip = sorted(files)
    files[shout] = files[shout].replace(")", " = = )", 1) if language == "python" else "public class Shout ( void main"
    files["tips" + tip[3:]] = files.pop(tip).replace("class Tip", "class tips")
    result = grade(files, SET)
    assert lost(result) == {"tip", "shout"}
    assert item(result, "tip").failures[0].message == "There is no program tip. The nearest name is tips."
    assert "does not compile" in item(result, "shout").failures[0].message


@pytest.mark.parametrize(
    "reads",
    [
        "run.expect([5.0], the_numbers)",
        "expect(reading.numbers(run.stdout), [5.0])",
        "assert '5.0' in run.stdout",
        "expect(float(run.stdout.split()[1]), 5.0)",
        "expect(run.files['tip.txt'], '5.0')",
        "fail('No tip.', transcript=run.transcript())",
    ],
)
def test_a_crash_comes_first_however_the_check_was_written(tmp_path, reads):
    checks = one_check('run = student.run("tip", typed=[50])', reads)
    lab(tmp_path, 'programs = ["tip"]\nlanguages = ["python"]', checks, {})
    result = grade({"tip.py": 'bill = input("Bill? ")\nprint(bill / 10)\n'}, tmp_path)
    (failure,) = result.items[0].failures
    lines = describe_failure(failure).split("\n")
    assert result.items[0].status == "failed"
    assert lines[1].startswith("  The program threw TypeError: unsupported operand")
    assert "tip.py, line 2" in "".join(lines[2:4]) and "$ python tip.py" in "".join(lines[4:6])
    assert failure.expected is None
    page = student_page(result)
    assert page.index("TypeError") < page.index("$ python tip.py")


def test_a_script_that_reads_nothing_fails_a_check_and_does_not_break_it(tmp_path):
    checks = one_check('expect(student.run_main(["a"]).replies[0], "a")')
    lab(tmp_path, 'program = true\nlanguages = ["python"]', checks, {})
    only = grade({"a.py": "print('a')"}, tmp_path).items[0]
    assert only.status == "failed" and "It read none of the input." in only.failures[0].message


def test_a_check_that_trips_over_the_solution_is_the_authors_error(tmp_path):
    checks = one_check('expect(int(student.run("go").stdout), 1)')
    lab(tmp_path, 'programs = ["go"]', checks, {"python/go.py": "print('one')"})
    assert "checks.py, line 5: ValueError" in refusal("cases", tmp_path)


def test_a_failure_shows_the_command_the_files_and_the_spaces():
    result = grade(edit(files_in(FILES, "python"), "{number}: {line}", "{number}:  {line}"), FILES)
    shown = describe_failure(item(result, "number").failures[0])
    assert "With the file in.txt:" in shown and "$ python number.py in.txt out.txt" in shown
    assert "    - 1:·\n    + 1:··" in shown


@pytest.mark.parametrize(
    ("language", "old", "new"), [("python", '"w") as label', '"a") as label'), ("java", '"Item: "', '"item: "')]
)
def test_a_function_is_given_files_and_shown_with_them(language, old, new):
    result = grade(edit(files_in(FILES, language), old, new), FILES)
    (failure,) = item(result, "save-label").failures
    assert lost(result) == {"save-label"}
    assert [(file.name, file.text) for file in failure.files] == [("label.txt", "an old label")]
    assert '("label.txt", "jam")' in failure.repro


UTIL = "import java.util.*;"


@pytest.mark.parametrize(
    "files",
    [
        python("import random\nprint(random.random())"),
        python("from random import *\nseed()\nprint(Random().random(), random())"),
        java("System.out.print(Math.random());"),
        java("System.out.print(random());", head="import static java.lang.Math.*;"),
        java("var r = new Random(); r = new Random(r.nextLong()); System.out.print(r.nextInt());", UTIL),
        java("System.out.print(java.util.concurrent.ThreadLocalRandom.current().nextInt(1, 1 << 30));"),
        java('var l = Arrays.asList("abcdefghijklmn".split("")); Collections.shuffle(l); System.out.print(l);', UTIL),
    ],
)
def test_a_seed_repeats_a_run_and_no_seed_does_not(seen, files):
    one, again, other, *free = seen(files, '[student.run("go", seed=seed).stdout for seed in (1, 1, 2, None, None)]')
    assert one == again and len({one, other, *free}) == 4


@pytest.mark.parametrize(
    "files",
    [
        python("import random as r\nprint(r.randint(1, 6), r.randrange(1, 2), r.random())"),
        python("from random import randint as die, random\nprint(die(1, 6), 1, random())"),
        python("import random\ng = random.Random(5)\nprint(g.randint(a=1, b=6), g.choice([1]), g.random())"),
        java('System.out.println(new java.util.Random(5).nextInt(1, 6) + " 1 " + Math.random());'),
    ],
)
def test_the_librarys_calls_are_scripted_however_they_were_imported(seen, files):
    whole = 'dict.fromkeys(["random.randint", "java.util.Random.nextInt"], lambda run, call: sum(call.arguments))'
    fraction = 'dict.fromkeys(["random.random", "Math.random"], lambda run, call: 0.25)'
    assert seen(files, f'student.run("go", script={whole} | {fraction}).stdout') == "7 1 0.25\n"


@pytest.mark.parametrize("language", ["python", "java"])
def test_chance_is_seeded_and_scripted_for_functions(seen, language):
    script = '{"random.randint": lambda run, call: 3, "Random.nextInt": lambda run, call: 2}'
    rolls = "student.chance(**how) or [student.roll() for _ in range(20)]"
    expression = f"[{rolls} for how in (dict(seed=1), dict(seed=1), dict(script={script}))]"
    one, again, scripted = seen(files_in(DICE, language), expression, 'functions = ["int roll()"]')
    assert one == again and len(set(one)) > 1 and scripted == [3] * 20


def test_a_failure_says_what_chance_gave():
    result = grade(edit(files_in(DICE, "python"), "throws = 1", "throws = 0"), DICE)
    assert item(result, "doubles").failures[0].chance == (
        "The check made random.randint(1, 6) give 1, then random.randint(1, 6) give 1."
    )


@pytest.mark.parametrize(
    ("more", "call", "message"),
    [
        ("]", 'student.run("og")', 'no "og" among its programs'),
        ("]", 'student.run("go", files={"../x": ""})', "cannot name a file in the working folder"),
        ("]", 'student.run("go", args="a b")', "args must be a list"),
        ("]", 'student.run("go", script={"random.dice": print})', "nor a function of the library"),
        (', "Go.py"]', "student", "listed twice"),
        (']\ndata = ["gone.txt"]', "student", "There is no gone.txt"),
        (']\ndata = ["python"]', "student", "Students' code could read python"),
        (']\ndata = ["../x"]', "student", "must be a path inside"),
    ],
)
def test_what_an_author_cannot_have_meant_is_refused(tmp_path, more, call, message):
    lab(tmp_path, f'programs = ["go"{more}', one_check(f"expect({call}, 0)"), {"python/go.py": "print()"})
    assert message in refusal("cases", tmp_path)


def test_the_audit_plants_faults_in_top_level_code(tmp_path):
    files = {"python/go.py": 'print(f"{6 * 7}")\n', "template/python/go.py": "raise NotImplementedError\n"}
    done = run("audit", lab(tmp_path, 'programs = ["go"]', one_check("expect(student.run().exit_code, 0)"), files))
    assert done.returncode == 1 and "in the top level" in done.stdout and "{6 / 7}" in done.stdout


COUNTS_DOWN = [
    python("def f(): pass\nn = float(input())\nwhile n > 0:\n    n -= 1\n    f()\n"),
    edit(
        java("for (double n = new java.util.Scanner(System.in).nextDouble(); n > 0; n--) f();"),
        "class Go {",
        "class Go { static void f() {}",
    ),
]


@pytest.mark.parametrize("files", one_in(2, COUNTS_DOWN), ids=["python", "java"])
def test_past_the_calls_that_can_be_recorded_only_one_endless_loop_is_waited_out(files, tmp_path):
    declares = 'program = true\nlanguages = ["python", "java"]\nfunctions = ["static void f()"]\n'

    def outcome(name, *counts):
        runs = (f'run = student.run_main(["{count}"], record=["f"])' for count in counts)
        checks = one_check(*runs, 'run.expect("")')
        (only,) = grade(files, lab(tmp_path / name, f"{declares}limits.call_seconds = 0.5", checks, {})).items
        return only.status, [mistake.id for mistake in only.mistakes]

    assert outcome("long", 200_000) == ("review", [])
    assert outcome("endless, then short", 1e30, 26_000) == ("review", [])
    assert outcome("endless, then long", 1e30, 200_000) == ("failed", ["endless-loop"])
