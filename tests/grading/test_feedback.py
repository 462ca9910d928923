"""Lines, steps, groups and fixes, for assignments whose author wrote no hints."""

import json
import shutil

import pytest
from msgspec.structs import replace
from support import ROOT, derive, edit, files_in, first_failure, grade, item, lost, run, variant, variants, write

from grader.model.hidden import for_student
from grader.report.html import student_page
from grader.report.text import describe_item

SOLUTIONS = {
    "python": {
        "lab.py": """\
def search(x: int, items: list[int]) -> int:
    for index in range(len(items)):
        if x <= items[index]:
            return index
    return len(items)


def total(items: list[int]) -> int:
    result = 0
    for each in items:
        result += abs(each)
    return result
"""
    },
    "java": {
        "Lab.java": """\
public class Lab {
    public static int search(int x, int[] items) {
        for (int index = 0; index < items.length; index++) {
            if (x <= items[index]) {
                return index;
            }
        }
        return items.length;
    }

    public static int total(int[] items) {
        int result = 0;
        for (int each : items) {
            result += Math.abs(each);
        }
        return result;
    }
}
"""
    },
}
PYTHON, JAVA = SOLUTIONS.values()
WORDS = {
    "words.py": """\
def dashes(count: int) -> str:
    if count < 0:
        raise ValueError("negative")
    return "-" * count


def initials(name: str) -> str:
    return "".join(word[0] for word in name.split())
"""
}
both_languages = pytest.mark.parametrize("language", SOLUTIONS)


@pytest.fixture(scope="module")
def labs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labs")
    for language, files in SOLUTIONS.items():
        done = run("new", folder / language, "--from", write(folder / f"{language}-solution", files))
        assert done.returncode == 0, done.stderr
    return {language: folder / language for language in SOLUTIONS}


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    return derive(tmp_path_factory.mktemp("words"), WORDS)


def with_fixes(files, assignment):
    return grade(files, assignment, fixes=True)


def verdicts(result):
    return result.total, result.notes, [replace(each, failures=()) for each in result.items]


def mended(files, fixes):
    files = dict(files)
    for fix in sorted(fixes, key=lambda fix: -fix.line):
        lines = files[fix.file].splitlines(keepends=True)
        place = slice(fix.line - 1, fix.line - 1 + len(fix.old.splitlines()))
        assert "".join(lines[place]).rstrip("\n") == fix.old.rstrip("\n")
        lines[place] = [fix.new]
        files[fix.file] = "".join(lines)
    return files


@both_languages
def test_a_wrong_answer_points_to_its_condition_and_unfolds_into_steps(labs, language):
    failure = first_failure(edit(SOLUTIONS[language], "x <=", "x <"), labs[language])
    (line,) = failure.lines
    assert failure.sure and "x < items[index]" in line.code and failure.location == line.location
    assert [mistake.id for mistake in failure.mistakes] == ["boundary"]
    assert failure.steps[-1].code.startswith("return")
    assert any("index = 0" in step.values and "items = [" in step.values for step in failure.steps)


@pytest.mark.parametrize(
    ("language", "change"),
    [
        ("python", ("    result = 0\n", "    result = 0\n    while items:\n        result += 1\n")),
        ("java", ("int result = 0;", "int result = 0;\nwhile (items.length > 0) { }")),
    ],
)
def test_an_endless_loop_is_located(labs, language, change):
    failure = first_failure(edit(SOLUTIONS[language], *change), labs[language], ["total"])
    assert failure.sure and failure.lines[0].code.startswith("while")


def test_a_step_table_runs_no_repr_of_the_students():
    files = edit(variant("plain"), "        best = 0\n", "        best, same = self.num_cards - 1, self\n")
    files = {name: text + "\n    def __repr__(self):\n        return 'made up'\n" for name, text in files.items()}
    steps = [
        step
        for failure in item(
            grade(edit(files, "return self.cards[best]", "return self.cards[0]"), only=["high-card"]), "high-card"
        ).failures
        for step in failure.steps
    ]
    assert "same = <Hand>" in steps[-1].values and "self.num_cards = " in steps[-1].values


def test_a_method_that_spoils_the_object_is_named_before_the_one_that_throws():
    (failure, *_) = item(grade(variant("play-shrinks-the-list"), only=["play-card"]), "play-card").failures
    assert failure.location.function == "play_card"


def test_a_missing_exception_points_to_the_test_that_should_have_raised_it():
    failure = first_failure(variant("get-negative", "java"), "hand", ["get-card-errors"])
    assert failure.sure and failure.lines[0].code.startswith("if (")


def test_a_cause_is_something_that_ran(labs):
    wrong_total = edit(PYTHON, "abs(each)", "each")
    alike = edit(wrong_total, "    return len(items)", "    total = len(items) + 1\n    return total")
    calling = edit(wrong_total, "    return len(items)", "    return total([-1] * len(items))")
    assert [item(grade(files, labs["python"]), "search").caused_by for files in (alike, calling)] == [None, "total"]


def test_the_missing_constructor_is_named_as_the_cause():
    result = grade(edit(variant("plain"), "__init__", "make"), only=["constructor", "no-extra-fields"])
    assert item(result, "no-extra-fields").caused_by == "constructor"
    assert "needs a working constructor" in describe_item(item(result, "no-extra-fields"))


def test_a_hint_fits_its_repro():
    files = edit(variant("get-negative"), "if index >= self.num_cards", "if index >= len(self.cards)")
    (failure,) = item(grade(files, only=["get-card-errors"]), "get-card-errors").failures
    assert "get-card-negative-index" not in [mistake.id for mistake in failure.mistakes]
    assert "past the last card" in failure.hint


def test_a_required_name_is_not_suggested_for_another():
    files = files_in("reference/games", "java")
    files["Card.java"] = files["Card.java"].replace("boolean equals", "boolean same").replace("@Override", "")
    assert "no method equals of its own" in describe_item(
        item(grade(files, "games", only=["card-equals"]), "card-equals")
    )
    result = grade(edit(variant("plain"), "def get_card(", "def zzz("), only=["get-card"])
    assert "nearest" not in item(result, "get-card").failures[0].message


@pytest.mark.parametrize(
    ("instead", "mistakes"),
    [("return -1", []), ('print("no"); return', []), ("return ValueError()", ["returns-exception"])],
)
def test_a_value_in_place_of_an_exception_is_not_blamed_on_its_type(words, instead, mistakes):
    (failure,) = item(grade(edit(WORDS, 'raise ValueError("negative")', instead), words), "dashes").failures
    assert failure.expected == "ValueError" and "must return" not in failure.message
    assert [mistake.id for mistake in failure.mistakes] == mistakes


def test_printing_an_empty_result_is_named(words):
    files = edit(WORDS, 'return "".join(word[0] for word in name.split())', "print(name[:1])")
    assert [mistake.id for mistake in item(grade(files, words), "initials").mistakes] == ["prints-result"]


def test_an_exception_in_a_comprehension_shows_its_line_once(words):
    (failure,) = item(grade(edit(WORDS, "name.split()", 'name.split(" ")'), words), "initials").failures
    assert [place.function for place in failure.trace] == ["initials"]


def test_the_page_marks_the_line_that_does_not_compile(words):
    page = student_page(grade(edit(WORDS, "count < 0:", "count < :"), words))
    assert "if count &lt; :   &lt;-- the error" in page


def test_printing_instead_of_returning_is_named(labs):
    printing, silent = (edit(PYTHON, "return result", last) for last in ("print(result)", "pass"))
    named = [
        [mistake.id for mistake in item(grade(files, labs["python"]), "total").mistakes] for files in (printing, silent)
    ]
    assert named[0] == ["prints-result"] != named[1]


@pytest.mark.parametrize(
    ("language", "changes", "size"),
    [
        ("python", ("x <=", "x <"), 1),
        ("python", ("    return len(items)\n", ""), 1),
        ("python", ("    return result\n", "        return result"), 1),
        ("python", ("x <=", "x <", "return len(items)", "return len(items) - 1"), 2),
        ("python", ("for each in items:\n        result += abs(each)", "for n in items:\n        result += n"), 1),
        ("python", ("x <=", "x <", "result = 0", "result = 1"), 2),
        ("java", ("x <=", "x <"), 1),
        ("java", ("each : items", "n : items", "Math.abs(each)", "n"), 1),
    ],
)
def test_a_fix_is_small_and_true_and_earns_nothing(labs, language, changes, size):
    files = edit(SOLUTIONS[language], *changes)
    result = with_fixes(files, labs[language])
    assert result.lines_from_right == size
    assert not lost(grade(mended(files, result.fixes), labs[language]))
    assert verdicts(result) == verdicts(grade(files, labs[language]))
    assert all(fix.line and not fix.diff for fix in for_student(result).fixes)


def test_fixes_that_insert_before_a_line_and_change_it_can_be_applied_in_turn(labs):
    body = """\
    if x >= max(items):
        return len(items)
    else:
        return [x <= each for each in items].index(True)"""
    files = edit(PYTHON, PYTHON["lab.py"].split("\n\n\n")[0].partition("\n")[2], body)
    fixes = with_fixes(files, labs["python"]).fixes
    assert [(fix.line, bool(fix.old)) for fix in fixes] == [(2, True), (2, False)]
    assert not lost(grade(mended(files, fixes), labs["python"]))


@pytest.mark.parametrize(("language", "broken"), [("python", "result = ((0"), ("java", "result = ")])
def test_a_method_that_does_not_compile_hides_no_fix_of_another(labs, language, broken):
    result = with_fixes(edit(SOLUTIONS[language], "x <=", "x <", "result = 0", broken), labs[language])
    assert [fix.items for fix in result.fixes] == [("search",)]


def test_no_fix_is_claimed_for_code_that_is_far_from_right(labs):
    files = edit(PYTHON, PYTHON["lab.py"].split("\n\n\n")[0].partition("\n")[2], "    return 7")
    assert with_fixes(files, labs["python"]).fixes == ()


def test_a_fix_for_a_class_breaks_no_other_item():
    files = variant("get-off-by-one")
    result = with_fixes(files, "hand")
    assert [fix.items for fix in result.fixes] == [("get-card-errors",)]
    assert not lost(grade(mended(files, result.fixes)))


def test_a_suite_gets_lines_and_fixes():
    assignment = ROOT / "docs/examples/suite"
    (path, text), *_ = files_in("docs/examples/suite", "python").items()
    result = with_fixes({path: text.replace(".lower()", ".upper()")}, assignment)
    assert result.lines_from_right == 1
    assert all(failure.lines for each in result.items for failure in each.failures)


def test_one_line_is_pointed_to_once_and_a_hidden_failure_is_marked(tmp_path):
    assignment = ROOT / "docs/examples/suite"
    files = edit(files_in("docs/examples/suite", "python"), ".lower()", ".upper()")
    write(tmp_path, files)
    screen = run("grade", tmp_path, "--assignment", assignment).stdout
    assert screen.count("Look first at") == 1 and screen.count("The same place as above.") == 2
    assert screen.count("(a hidden check)") == 1 and "test_leaves_out_marks (a hidden check)" in screen
    assert describe_item(item(grade(files, assignment, fixes=None), "slug")).count("Look first at") == 1


def test_a_class_is_grouped_by_behaviour_and_the_ids_survive_a_regrade(labs, tmp_path):
    none_for_empty = edit(PYTHON, "    return len(items)", "    if items:\n        return len(items)")["lab.py"]
    uploads = {
        "ann": none_for_empty,
        "bob": none_for_empty.replace("index", "i"),
        "cy": PYTHON["lab.py"].replace("<=", "<"),
    }
    write(tmp_path / "class", {f"{name}/lab.py": text for name, text in uploads.items()})

    def groups(*options):
        assert (
            run("class", tmp_path / "class", "-a", labs["python"], "--out", tmp_path / "out", *options).returncode == 0
        )
        return json.loads((tmp_path / "out/class.json").read_text())["groups"]

    first = groups()
    assert [group["students"] for group in first] == [["ann", "bob"], ["cy"]]
    assert first[0]["title"] == "search gives None for an empty list" and "def search" in first[0]["code"]
    assert [group["id"] for group in groups("--fixes")] == [group["id"] for group in first]
    assert "x &lt;= items[index]" in (tmp_path / "out/index.html").read_text()


def test_the_audit_offers_a_check_where_none_could_take_the_input(labs, tmp_path):
    weak = """
from grader.author import check, expect

@check("search")
def finds_the_end(student):
    "search gives the length for the largest"
    expect(student.search(9, [1]), 1)

@check("total")
def adds_up(student):
    "total adds"
    expect(student.total([1, -2]), 3)
"""
    lab = write(shutil.copytree(labs["python"], tmp_path / "lab"), {"checks.py": weak})
    assert run("cases", lab).returncode == 0
    done = run("audit", lab)
    assert done.returncode == 1 and '@inputs_for("search")\n' in done.stdout


@pytest.mark.parametrize(
    ("assignment", "name", "first"),
    [
        ("hand", "get-is-off-by-one-place", "return self.cards[index - 1]"),
        ("hand", "full-is-value-error", 'raise ValueError("no room")'),
        ("games", "exactly-one-pair", "return "),
        ("games", "names-the-next-player", "print("),
    ],
)
def test_the_first_line_is_the_edited_one_and_not_a_guard_or_a_getter(assignment, name, first):
    wrong = variants(assignment)["python", name]
    code = first_failure(variant(name, assignment=assignment), assignment, wrong.loses).lines[0].code
    assert code.startswith(first) and any(code in new or new.strip() in code for _, new in wrong.edits)
