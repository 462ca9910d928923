"""While names are hidden, no screen of the marking page shows one."""

import re

import pytest
from anyascii import anyascii
from marking_support import keys, serving, with_style
from support import RIGHT, WRONG, grade_class, one_in, write, write_zip

from grader.classroom.review.hiding.names import BLOT, NameMask

PEOPLE = [
    ("Núñez-Ortiz, José", "jno42", "00731902"),
    ("Sam Price", "sp@example.edu"),
    ("Lena Müller", "Chen Li", "Will O'Brien", "Анна Иванова", "王伟"),
    ("johnsonalice",),
    ("ngan",),
]
ORDINARY = {"price", "will", "lab", "total", "unit", "a", "max"}


@pytest.mark.parametrize(
    "name",
    [
        *("José", "jose", "JOSE NUNEZ", "Jose\u0301", "nunezortizjose", "NunezOrtiz", "jnunez", "jno42", "731902"),
        *("Sam Price", "sam_price", "sprice", "SPrice", "S. Price", "Price", "Will", "obrien", "O'Brien"),
        *("mueller", "lenamuller", "chenlab", "LiChen", "ivanova", "Иванова", "wangwei", "王伟"),
        *("Alice", "alice johnson", "JohnsonAlice", "ajohnson", "An Ng", "Ng, An"),
    ],
)
def test_a_name_is_blotted_however_it_is_written(name):
    mask = NameMask(PEOPLE, ORDINARY, lambda _: False)
    assert mask(f"total = ({name})").replace(f"{BLOT}. ", "").replace(f"{BLOT}, ", "") == f"total = ({BLOT})"


def test_other_words_stay():
    text = "a price will be unit_price, unitPrice or PRICE; the kitchen lists 1731902 lines for Samples"
    assert NameMask(PEOPLE, ORDINARY, lambda _: False)(text) == text
    assert NameMask([["Max Long"]], set(), {"max"}.__contains__)("max(1, 2), Max") == f"max(1, 2), {BLOT}"


# The first name, the last, the login, and the student number. Zippy is a nickname, which no table has.
CLASS = [
    ("José", "Núñez", "jnq77", "00731902"),
    ("Alice", "Johnson", "ajohn5", "00731955"),
    ("Sam", "Price", "sp9", ""),
]
SECRETS = re.compile(r"jose|nunez|jnq77|731902|alice|johnson|ajohn5|731955|\bsam\b|sprice|\bsp9|zippy", re.IGNORECASE)
PRICED = "\n\ndef cost(price):\n    return price\n"
FILES = [
    {
        "zippy lab.py": '"""\nZippy, section 2\n"""\n__author__ = "Zippy"\n'
        + WRONG.replace("return n\n", "raise ValueError('JoseNunez 731902')  # Name: Zippy\n")
        + PRICED
        + "# Ask zippy@example.edu or jnq77, with Alice\nopen('/home/zippy/data.txt')\n",
        "Zippy's old/count.py": "# Zippy\n",
    },
    {
        "ajohnson_count.py": "# Zippy J.\n" + WRONG.replace(":\n", "\n", 1) + PRICED + "alicejohnson = 1\n",
        "Zippy.txt": "Hi",
    },
    {"count.py": "# Price\n" + WRONG + PRICED + "sprice = 1\n"},
]


def canvas(number, first, last, login, sid, path):
    return f"{(last + first).lower()}_4011{number}_9900{len(path)}{number}_{path.replace('/', '_')}"


def moodle(number, first, last, login, sid, path):
    return f"{first} {last}_553{number}_assignsubmission_file/{path}"


def blackboard(number, first, last, login, sid, path):
    return f"Lab_{login}_attempt_2031-02-14-21-07-33_{path.replace('/', '_')}"


def brightspace(number, first, last, login, sid, path):
    return f"7041{number}-31877 - {first} {last} - Feb 14, 2031 907 PM/{path}"


def gradescope(number, first, last, login, sid, path):
    return f"submission_31055700{number}/{path}"


def github(number, first, last, login, sid, path):
    return f"lab-submissions/lab-{login}/{path}"


TABLES = {
    canvas: ("Student,ID,SIS User ID,SIS Login ID,Section,Grade (1)", '"{2}, {1}",4011{0},{4},{3},A,'),
    moodle: ("Identifier,Full name,Email address,ID number,Grade", "Participant 553{0},{1} {2},{3}@example.edu,{4},"),
    blackboard: ("Last Name,First Name,Username,Student ID,Grade [Total Pts: 15] |48", "{2},{1},{3},{4},"),
    brightspace: ("UserId,Username,OrgDefinedId", "7041{0},{3},{4}"),
    gradescope: (
        "",
        "submission_31055700{0}:\n  :submitters:\n  - :name: {1} {2}\n    :sid: '{4}'\n    :email: {3}@example.edu",
    ),
    github: ("github_username,name,student number", "{3},{1} {2},{4}"),
}


def graded_download(folder, platform):
    files = {platform(n, *CLASS[n], path): text for n, own in enumerate(FILES) for path, text in own.items()}
    heading, row = TABLES[platform]
    table = "\n".join([heading, *(row.format(n, *person) for n, person in enumerate(CLASS))]) + "\n"
    options = ["--roster" if platform in (brightspace, github) else "--gradebook", folder / "table.csv"]
    options += ["--column", "Grade"] if "--gradebook" in options else []
    if platform is gradescope:
        files, options = files | {"submission_metadata.yml": table}, []
    write(folder, {"table.csv": table})
    grade_class(write_zip(folder / "d.zip", files), folder / "out", *options, assignment=with_style(folder / "count"))
    return folder / "out"


@pytest.mark.parametrize("platform", one_in(3, TABLES))
def test_no_screen_title_or_address_shows_a_name(platform, tmp_path, page):
    out, seen = graded_download(tmp_path, platform), []

    def look(*presses):
        for press in presses:
            keys(page, press)
            seen.append(f"{page.content()} {page.url}".replace(address, "").replace(address.split("/")[3], ""))

    with serving(out) as (address, _):
        page.goto(address + "students")
        assert "Núñez" in page.inner_text("main")
        keys(page, "/", "jose", "Enter", "l1", "Enter", "cGood, José; ask ajohnson.", "Tab", "1", "Enter", "a")
        look("", "q", "1", *["1", "w", "j", "n"] * 3, "i", "o", "1", "r", "h", "b", "f", "q", "u")
        everything = anyascii("\n".join(seen))
        assert SECRETS.findall(everything) == []
        assert all(text in everything for text in ("ValueError", "file1.py", "Repaired", "Held back", "Good, "))
        for press in "2nn":  # Nothing sets the student called Price apart.
            keys(page, press)
            assert ("cost(price)" in page.inner_text("#code"), "Price" in page.inner_text("#code")) == (True, False)


def test_names_stay_hidden_after_a_restart_and_a_blot_is_never_saved(tmp_path, page):
    download = write(tmp_path / "in", {"Ada Example/count.py": RIGHT})
    grade_class(download, tmp_path / "out", assignment=with_style(tmp_path / "count"))
    with serving(tmp_path / "out", "--hide-names") as (address, _):
        page.goto(address)
        keys(page, "ncToo long, Ada.", "Tab", "1", "Enter")
    with serving(tmp_path / "out") as (address, _):
        page.goto(address + "rubric")
        assert "Ada" not in page.content().replace(address.split("/")[3], "")
        page.locator(".row .number").fill("2")
        keys(page, "Enter")
        page.locator(".row textarea").fill(f"Long, {BLOT}.")
        keys(page, "Enter")
        assert "Show names" in page.inner_text("#said")
        keys(page, "Escape", "q", "Delete", "ar")
        assert (page.input_value(".row textarea"), page.input_value(".row .number")) == ("Too long, Ada.", "2")
