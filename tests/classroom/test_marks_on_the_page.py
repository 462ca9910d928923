"""Marks that could be lost or wrong, in a real browser: the rubric, undo, totals, groups, new uploads and merging."""

import shutil

import pytest
from marking_support import keys, serving, succeed, with_style
from support import RIGHT, WRONG, grade_class, totals_in, write_zip

# Ada and Bao are a group, with 6 points before style. Cy has 14, less two penalties.
UPLOADS = {("ada", 14): WRONG, ("bao", 14): WRONG, ("cy", 16): RIGHT.replace("def after(n):", "def after(n)")}


def regrade(graded, out, first_lines=""):
    files = {f"Lab_{who}_attempt_2031-02-{day}-12-00-00_count.py": code for (who, day), code in UPLOADS.items()}
    download = write_zip(out.parent / "d.zip", {name: first_lines + code for name, code in files.items()})
    options = ("--due", "2031-02-14 23:59 UTC", "--late-penalty", "1", "--repair-penalty", "2")
    grade_class(download, out, *options, assignment=graded / "count")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    with_style(folder / "count")
    regrade(folder, folder / "out")
    return folder


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded / "out", tmp_path / "out")


def visit(page, address, student, item, *presses):
    """Open one item of a student's, press some keys, and give what the item or the whole then has."""
    page.goto(address + "students")
    link = page.get_by_role("link", name=student, exact=True).evaluate("link => link.href")
    page.goto(f"{link}&item={item}")
    return press(page, *presses)


def press(page, *presses):
    keys(page, *presses)
    return page.inner_text("#current h2 .points")


def click(page, name):
    page.get_by_role("button", name=name).first.click()
    keys(page)


def edit_the_rubric(page, field, value):
    page.locator(f".row [name={field}]").first.fill(value)
    keys(page, "Enter")


def test_the_rubric_and_undo(out, page):
    with serving(out) as (address, _):
        visit(page, address, "ada", "style", "cToo long.", "Tab", "2", "Enter")
        visit(page, address, "bao", "style", "1", "u")
        keys(page, "h")
        click(page, "Redo")
        assert "style: Nothing \u2192 Too long. (-2)" in page.inner_text("main")
        keys(page, "u")
        assert 'for bao. Undid: Gave "Too long." (-2)' in page.inner_text("#said")
        assert visit(page, address, "ada", "style") == "3/5"

        visit(page, address, "bao", "style", "1")
        keys(page, "h")
        page.locator("tr", has_text="Wrote").get_by_role("button").click()
        keys(page, "r")
        assert page.input_value(".row [name=text]") == "Too long."  # Bao still has it.
        edit_the_rubric(page, "points", "0")
        assert visit(page, address, "bao", "style") == "5/5"
        keys(page, "ur")
        click(page, "Withdraw")
        assert (visit(page, address, "bao", "style"), page.locator(".offer").count()) == ("5/5", 0)
        keys(page, "r")
        click(page, "Restore")

        other = page.context.new_page()
        other.goto(address + "rubric")
        edit_the_rubric(page, "text", "First tab.")
        edit_the_rubric(other, "text", "Second tab.")
        assert all(words in other.inner_text(".conflict") for words in ("First tab.", "Second tab."))
        other.locator(".conflict p", has_text="First tab.").get_by_role("button").click()
        keys(other)
        assert (visit(page, address, "bao", "style"), "First tab." in page.inner_text(".offer")) == ("3/5", True)


@pytest.mark.thorough
def test_totals_waivers_groups_and_a_new_upload(graded, out, page):
    with serving(out) as (address, _):
        assert [visit(page, address, "cy", ""), press(page, "v"), press(page, "v")] == ["10", "12", "10"]
        assert press(page, "cBefore.", "Tab", "1", "Enter", "m15", "Enter") == "15"
        assert press(page, "cAfter.", "Tab", "2", "Enter") == "13"
        keys(page, "b")
        page.goto((out / "reports/cy.html").as_uri())
        assert "set the total to 15" in page.inner_text("body")
        assert page.locator("p", has_text="Penalty").all_inner_texts() == ["Penalty: \u22122. After."]

        visit(page, address, "bao", "after", "cOnly Bao.", "Tab", "1", "Enter")
        assert (visit(page, address, "ada", "after", "gf"), visit(page, address, "bao", "after")) == ("8/8", "7/8")
        assert (press(page, "g1"), visit(page, address, "ada", "after")) == ("7/8", "7/8")
        assert (press(page, "g1"), visit(page, address, "bao", "after")) == ("8/8", "7/8")

        visit(page, address, "ada", "style", "l2", "Enter", "cWhy n?", "Tab", "1", "Enter")
        regrade(graded, out, "# Every line has moved.\n")
        assert visit(page, address, "ada", "style", "l3", "Enter", "1", "s") == "4/5"
        assert "Marks for an older upload: after\n" in page.inner_text("#waits")
        assert (press(page, "ss"), page.inner_text("#waits")) == ("8/8", "Settled.")


@pytest.mark.thorough
def test_a_merge_has_conflicts_only_where_markers_disagree(out, page, tmp_path):
    with serving(out, "--marker", "Pat") as (address, _):
        visit(page, address, "ada", "before", "cNobody has this.", "Enter", "/nobody", "Enter")
        theirs = shutil.copytree(out, tmp_path / "theirs")
        visit(page, address, "ada", "style", "m3", "Enter", "cFrom Pat.", "Enter")
        visit(page, address, "ada", "after", "m1", "Enter", "u")
        visit(page, address, "bao", "style", "cToo long.", "Tab", "1", "Enter")
        visit(page, address, "cy", "", "m9", "Enter")
        keys(page, "r")
        edit_the_rubric(page, "text", "Pat's words.")
        with serving(theirs, "--marker", "Sam") as (elsewhere, _):
            visit(page, elsewhere, "ada", "style", "cToo terse.", "Tab", "2", "Enter", "cFrom Sam.", "Enter")
            visit(page, elsewhere, "ada", "after", "m4", "Enter")
            visit(page, elsewhere, "bao", "style", "1")
            visit(page, elsewhere, "cy", "style", "f")
            keys(page, "r")
            edit_the_rubric(page, "text", "Sam's words.")
        said = succeed("merge", out, theirs / "marks.jsonl")
        assert ("Marks in conflict: bao, cy\n" in said, "disagree on 1 comment" in said) == (True, True)

        assert (visit(page, address, "ada", "style"), totals_in(out)["ada"]) == ("3/5", 13)
        assert all(words in (out / "reports/ada.html").read_text() for words in ("From Pat.", "From Sam.", "terse"))
        assert (visit(page, address, "bao", "style", "="), page.locator(".conflict").count()) == ("2/5", 0)
        keys(page, "u")
        click(page, "Keep Sam's")
        assert press(page) == "3/5"
        assert visit(page, address, "cy", "") == "9"
        assert all(words in page.inner_text(".conflict") for words in ("A total of 9", "style: 5 points"))
        assert (press(page, ">"), press(page, "u<"), page.locator(".conflict").count()) == ("15", "9", 0)
        keys(page, "q")
        assert "two versions of a comment" in page.inner_text("main")
        keys(page, "r")
        click(page, "Keep Sam's")
        assert page.locator(".row [name=text]").first.input_value() == "Sam's words."
