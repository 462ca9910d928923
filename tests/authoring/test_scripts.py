"""`grader new --from` for scripts."""

from datetime import datetime
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import derived, edit, grade, lost, refusal, run, write

from grader.author import runs_like
from grader.authoring.draft.sample_runs import read_examples

GRADE = """\
score = int(input("Score? "))
if score >= 90:
    print("Excellent")
elif score >= 50:
    print("Pass by", score - 50)
else:
    print("Fail")
"""
TOTAL = """\
import java.util.Scanner;
public class Total {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int total = 0;
        while (true) {
            System.out.println("Give a number:");
            int n = Integer.parseInt(in.nextLine());
            if (n == 0) break;
            total += n;
        }
        System.out.println("Total: " + total);
    }
}
"""


@pytest.mark.thorough
def test_a_problem_set_is_derived_from_sample_runs(tmp_path):
    files = {"grade.py": GRADE, "shout.py": "print(input().upper())\n"}
    folder, _ = derived(tmp_path, files, "$ python grade.py\r\n70\r\n\r\n$ shout\r\nhello\r\n", "--hidden", "20")
    readme = (folder / "template/README.md").read_text()
    assert "> 70\nPass by 20" in readme and "Excellent" in readme and "Fail" in readme
    assert not lost(grade(edit(files, '"Score? "', '"Your score: "', "Pass by", "PASS  by"), folder))
    assert lost(grade(edit(files, ">= 90", "> 90"), folder)) == {"grade"}
    assert lost(grade(edit(files, ".upper()", ""), folder)) == {"shout"}
    assert run("audit", folder).returncode == 0
    assert run("handout", folder, "--out", tmp_path / "out").returncode == 0


@pytest.mark.thorough
def test_a_java_loop_is_derived_without_any_sample(tmp_path):
    files = {"Total.java": TOTAL}
    folder, said = derived(tmp_path, files)
    assert "guessed" in said
    assert not lost(grade(edit(files, 'println("Give a number:")', 'print("> ")'), folder))
    assert lost(grade(edit(files, "total += n", "total = n"), folder))


def test_arguments_files_and_data_are_derived(tmp_path):
    code = """\
        import sys
        if len(sys.argv) < 3:
            sys.exit("usage: clean IN OUT")
        banned = open("banned.txt").read().split()
        with open(sys.argv[2], "w") as out:
            for word in open(sys.argv[1]).read().split():
                if word not in banned:
                    print(word, file=out)
        """
    files = {"clean.py": dedent(code)}
    beside = {"banned.txt": "sun a\n", "in.txt": "a red sun\nrose\n"}
    folder, _ = derived(tmp_path, files | beside, "$ clean in.txt out.txt")
    assert (folder / "banned.txt").is_file() and (folder / "in.txt").is_file()
    assert not lost(grade(files, folder))
    for old, new in [("not in banned", "!= 'a'"), ('sys.exit("usage: clean IN OUT")', "sys.exit()")]:
        assert lost(grade(edit(files, old, new), folder))


def test_a_script_of_chance_is_left_out_with_the_reason(tmp_path):
    files = {"hello.py": "print('Hello')", "die.py": "import random\nprint(random.random())"}
    folder, said = derived(tmp_path, files)
    assert "die is left out" in said and "random numbers" in " ".join(said.split())
    assert [item.id for item in grade(files, folder).items] == ["hello"]


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ("$ grades\n1", 'no program "grades". Did you mean "grade"?'),
        ("$ grade < x", "line 1: Write the program"),
        ('run("grade", typed=1)', "Write a run as"),
    ],
)
def test_a_bad_sample_run_is_refused_with_its_line(tmp_path, examples, message):
    write(tmp_path, {"grade.py": GRADE, "runs.txt": examples})
    assert message in refusal("new", "lab", "--from", "grade.py", "--examples", "runs.txt", cwd=tmp_path)


@given(
    st.lists(st.lists(st.text("a1 #>(", min_size=1, max_size=5).map("a{}a".format), max_size=3), min_size=1, max_size=3)
)
def test_typed_lines_come_back_from_a_file_of_runs(tmp_path_factory, runs):
    text = "\n".join("$ go\n" + "".join(f"{line}\n" for line in lines) for lines in runs)
    folder = write(tmp_path_factory.mktemp("runs"), {"runs.txt": text})
    assert [run.typed for run in read_examples(folder / "runs.txt")[0]] == runs


@given(runs_like({"typed": ["Ada, 1.50"], "args": ["-v", "in.txt", "7"]}, near=[18]))
def test_varied_runs_keep_the_form_of_the_sample(run):
    name, height = run["typed"][0].split(", ")
    assert name.isalpha() and float(height) > 0 and len(height.partition(".")[2]) == 2
    assert run["args"][:2] == ["-v", "in.txt"] and all(int(number) > 0 for number in run["args"][2:])


@given(runs_like({"typed": ["192.168.0.1", "4929123456789012"]}, near=[255]))
def test_an_address_has_no_decimals_and_a_long_code_keeps_its_length(run):
    *others, last = run["typed"]
    assert all(part.isdecimal() for line in others for part in line.split(".")) and len(last) == 16


@given(runs_like({"typed": ["7:00 2031-02-14"]}, near=[18]))
def test_times_and_dates_stay_valid(run):
    assert datetime.strptime(run["typed"][0], "%H:%M %Y-%m-%d") and len(run["typed"][0].partition(":")[2]) == 13


@pytest.mark.thorough
def test_written_files_and_several_complaints_are_compared_closely(tmp_path):
    code = """\
        import sys
        if len(sys.argv) < 2:
            sys.exit("Too few")
        if len(sys.argv) > 2:
            sys.exit("Too many")
        print("a," + sys.argv[1], file=open("out.csv", "w"))
        """
    files = {"row.py": dedent(code)}
    folder, _ = derived(tmp_path, files, "$ row b\n$ row\n$ row b c")
    assert not lost(grade(edit(files, "Too few", "too few"), folder))
    assert lost(grade(edit(files, '"a,"', '"a, "'), folder)) and lost(grade(edit(files, "Too few", "Too many"), folder))
