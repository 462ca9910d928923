"""`grader new --from` for code that uses files or the keyboard."""

import csv
import json
import subprocess
import sys
from random import Random

import pytest
from support import derived, edit, grade, item, lab, lost, named, refusal, run, write

from grader.authoring.generation.contents import ContentsMaker
from grader.authoring.generation.varying import Varier

FILES = """\
import csv

def stock_of(path, wanted):
    with open(path) as file:
        for row in csv.DictReader(file):
            if row["item"] == wanted:
                return int(row["stock"])
    return -1

def log(path: str, line: str):
    with open(path, "a") as file:
        file.write(line + "\\n")

def highest():
    try:
        with open("heights.txt") as file:
            return max(map(int, file), default=0)
    except FileNotFoundError:
        return None

def report(names: list[str]):
    with open("report.txt", "w") as file:
        print(len(names), "names", file=file)
"""
KEYBOARD = """\
def ask_month():
    while True:
        try:
            month = int(input("Month: "))
        except:
            print("That is no number.")
            continue
        if 1 <= month <= 12:
            return month
"""
STREAMS = """\
import java.io.*;
import java.util.*;
public class Streams {
    static final Scanner KEYS = new Scanner(System.in);

    public static void doubled(Scanner in, PrintWriter out) {
        while (in.hasNextInt()) out.println(2 * in.nextInt());
    }

    public static int positive(Scanner console) {
        int n;
        do {
            System.out.println("A positive number, please");
            n = console.nextInt();
        } while (n <= 0);
        return n;
    }

    public static String greeting() {
        System.out.print("Name? ");
        String name = KEYS.nextLine();
        System.out.print("Age? ");
        return name + " is " + KEYS.nextInt();
    }
}
"""


def first_failure(files, assignment, item_id):
    result = grade(files, assignment)
    assert lost(result) == {item_id}
    return item(result, item_id).failures[0]


def test_functions_that_read_and_write_files(tmp_path):
    files = {"lab.py": FILES}
    beside = {"heights.txt": "170\n152\n", "report.txt": "left over"}
    examples = 'stock_of("shop.csv", "tea")\nlog("log.txt", "hello")\nreport(["Ada"])\nhighest()\n'
    folder, said = derived(
        tmp_path, files | beside, examples, beside={"shop.csv": "item,stock\nbun,7\ntea,12\njam,3\n"}
    )
    assert "missing file, so highest must" in said
    assert "[there is no heights.txt]\nhighest()\n[it gives None]" in (folder / "template/README.md").read_text()
    assert not (folder / "report.txt").exists()

    read_once = 'import os\nH = open("heights.txt").readlines() if os.path.exists("heights.txt") else None\n'
    read_once += "def highest():\n    return None if H is None else max(map(int, H), default=0)\n"
    assert not lost(grade({"lab.py": FILES + read_once}, folder))
    bugs = {
        "stock-of": ("open(path) as file:\n        for", 'open("shop.csv") as file:\n        for'),
        "log": ('line + "\\n"', "line"),
        "highest": ("except FileNotFoundError", "except ValueError"),
        "report": ('"w"', '"a"'),
    }
    wrong = edit(files, *(text for bug in bugs.values() for text in bug))
    result = grade(wrong, folder)
    assert lost(result) == set(bugs)

    failure = item(result, "stock-of").failures[0]
    shown = {file.name: file.text for file in failure.files} | {"shop.csv": (folder / "shop.csv").read_text()}
    home = write(tmp_path / "home", shown | {"repro.py": f"{wrong['lab.py']}\n{failure.repro}"})
    again = subprocess.run([sys.executable, "repro.py"], cwd=home, capture_output=True, text=True, check=True)
    assert again.stdout.strip() == failure.actual != failure.expected

    assert run("handout", folder, "--out", tmp_path / "out").returncode == 0
    handed_out = {path.name for path in (tmp_path / "out").rglob("*") if ".propgrade" not in path.parts}
    assert {"shop.csv", "heights.txt"} <= handed_out
    (saved,) = (tmp_path / "out").rglob("cases.json")
    assert not [name for name in json.loads(saved.read_text())["checks"] if "hidden" in name]


def test_a_function_that_asks_again(tmp_path):
    files = {"lab.py": KEYBOARD}
    folder, _ = derived(tmp_path, files, "$ ask_month()\nMay\n13\n5\n")
    assert "> May\nThat is no number.\n" in (folder / "template/README.md").read_text()
    assert not lost(grade(edit(files, 'int(input("Month: "))', 'int(print("Welke maand") or input())'), folder))
    assert first_failure(edit(files, "1 <= month", "0 <= month"), folder, "ask-month").actual == "0"
    assert lost(grade(edit(files, 'print("That is no number.")', "pass"), folder))

    result = grade(edit(files, "<= 12", "< 12"), folder)
    assert "asks-too-much" in named(result)
    repro = item(result, "ask-month").failures[0].repro
    assert repro.startswith("# When it asks, type:\n") and "#   12\nprint(ask_month())" in repro


@pytest.mark.thorough
def test_streams_and_the_keyboard_in_java(tmp_path):
    files = {"Streams.java": STREAMS}
    examples = 'doubled(new Scanner("3 4 10"), new PrintWriter("out.txt"))\npositive(new Scanner("-2\\n5"))\n'
    folder, said = derived(tmp_path, files, examples + "$ greeting()\nAda\n36\n")
    assert "guess" not in said
    assert not lost(grade(edit(files, 'println("A positive number, please")', 'print("> ")'), folder))
    wrong = edit(files, "out.println(2", "System.out.println(2", "n <= 0", "n < 0", '" is "', '" was "')
    result = grade(wrong, folder)
    assert lost(result) == {"doubled", "positive", "greeting"}
    failure = item(result, "doubled").failures[0]
    assert failure.files and "try (var out = new java.io.PrintWriter(" in failure.repro


@pytest.mark.thorough
def test_a_program_that_asks_for_a_file_until_there_is_one(tmp_path):
    source = (
        'import os\nwhile not os.path.exists(name := input("File: ")):\n    print("No such thing.")\n'
        "print(sum(map(int, open(name))))\n"
    )
    folder, _ = derived(tmp_path, {"add.py": source}, "$ add\nsums.txt\n", beside={"sums.txt": "4\n15\n6\n"})
    assert lost(grade(edit({"add.py": source}, "sum(map(int, open(name)))", "25"), folder))
    assert lost(grade(edit({"add.py": source}, "while not", "if not"), folder))


@pytest.mark.thorough
def test_contents_are_guessed_without_a_sample(tmp_path):
    source = (
        "class Prices:\n    def __init__(self, path):\n"
        "        self._rows = [line.split(';') for line in open(path)]\n"
        "    def total(self):\n        return sum(int(price) for _, price in self._rows)\n"
    )
    folder, said = derived(tmp_path, {"lab.py": source})
    assert "What sample.txt holds is a guess" in said
    assert lost(grade(edit({"lab.py": source}, "in self._rows)", "in self._rows[:3])"), folder)) == {"total"}


@pytest.mark.thorough
def test_a_class_saves_and_loads_json_in_any_layout(tmp_path):
    source = (
        "import json\nclass Book:\n    def __init__(self):\n        self._pages = {}\n"
        "    def add(self, name: str, page: int):\n        self._pages[name] = page\n"
        "    def find(self, name: str):\n        return self._pages.get(name)\n"
        "    def save(self, path: str):\n        json.dump(self._pages, open(path, 'w'))\n"
        "    def load(self, path: str):\n        self._pages = json.load(open(path))\n"
    )
    files = {"lab.py": source}
    examples = 'b = Book(); b.add("Ada", 5); b.save("book.json"); b.load("book.json"); b.find("Ada")\n'
    folder, _ = derived(tmp_path, files, examples)
    assert not lost(grade(edit(files, "'w'))", "'w'), indent=4)"), folder))
    assert "save" in lost(grade(edit(files, "'w'", "'a'"), folder))


def test_a_written_check_can_type_and_is_told_of_a_wrong_argument(tmp_path):
    checks = (
        '@check("all")\ndef adds(student):\n    """add adds"""\n'
        "    student.type_lines([3, 4], then_ends=True)\n    expect(student.add(0), 7)\n"
    )
    solution = {"python/lab.py": "import sys\ndef add(start):\n    return sum(map(int, sys.stdin), start)\n"}
    folder = lab(tmp_path / "lab", 'functions = ["add(start: int) -> int"]', checks, solution)
    assert run("cases", folder).returncode == 0
    assert "Ctrl+D" in first_failure({"lab.py": "def add(start):\n    return int(input())\n"}, folder, "all").repro

    with (folder / "checks.py").open("a") as file:
        file.write('@check("all")\n@inputs_for("add")\n@with_file("a.txt", argument="strat")\n')
        file.write('def more(student, start):\n    """add"""\n    expect(student.add(start), 0)\n')
    assert 'names the argument "strat"' in refusal("cases", folder)


def variations(sample, near=()):
    randoms = map(Random, range(60))
    return [ContentsMaker(each, Varier(each, [sample], near), near).like(sample) for each in randoms]


def test_a_table_keeps_its_heading_its_keys_and_its_categories():
    texts = variations('name,q1,team\n"Lee, Ada",85,red\nBo,72,blue\nEve,93,red\n')
    assert len(set(texts)) > 40
    for text in texts:
        heading, *rows = csv.reader(text.splitlines())
        assert heading == ["name", "q1", "team"]
        assert len({name for name, _, _ in rows}) == len(rows)
        assert all(0 <= int(mark) <= 93 and team in ("red", "blue") for _, mark, team in rows)


def test_counts_records_and_json_keep_their_form():
    for text in variations("2\nAda Lovelace\n36\nBo\n7\n"):
        count, *lines = text.splitlines()
        assert len(lines) == 2 * int(count) and all(map(str.isdigit, lines[1::2]))
    records = [json.loads(text) for text in variations('[{"name": "Ada", "marks": [7, 9]}]')]
    assert len(set(map(len, records))) > 2
    assert all(list(each) == ["name", "marks"] for own in records for each in own)
    assert {text.count("\n") for text in variations("120\n")} == {1}
