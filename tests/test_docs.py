"""Follow each page as a reader would: run its `sh` blocks, apply those that name a file, and find what is `shown`."""

import os
import re
import shutil

import pytest
from support import ROOT, run, variant, write, write_zip

DOCS = ROOT / "docs"
MANUAL = sorted(page for page in DOCS.rglob("*.md") if DOCS / "examples" not in page.parents)
PAGES = [ROOT / "README.md", *MANUAL]
BLOCK = re.compile(r"^```(sh\b|\w+ (?=file=|run|shown))(.*)\n((?s:.*?))^```", re.MULTILINE)
EXPORT = "Student,ID,Section,Lab 3 (77)\nPoints Possible,,,20\nAda,40117,A,\nBao,40152,A,\n"
SHOP = "def shipping(total):\n    return 0 if total >= 50 else 5\n"


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def links_of(page):
    """Each link to a file of ours, as the file and the heading in it, if one is named."""
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        yield (page.parent / target).resolve() if target else page, anchor


def apply(path, kind, text):
    if kind != "diff":
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a") as file:
            file.write(text)
        return
    old, new = ("".join(line[1:] for line in text.splitlines(True) if line[0] == sign) for sign in "-+")
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=name_of)
def test_the_commands_of_a_page_work_with_the_installed_package(page, installed, tmp_path):
    shutil.copytree(DOCS / "examples", tmp_path / "docs/examples")
    uploads = {
        "ada_40117_1_hand.py": variant("last-of-a-tie")["hand.py"],
        "bao_40152_2_hand.py": variant("plain")["hand.py"],
    }
    write_zip(tmp_path / "submissions.zip", uploads)
    write_zip(tmp_path / "lab1.zip", {"ada_40117_1_shop.py": SHOP, "bao_40152_2_shop.py": SHOP.replace(">=", ">")})
    write(tmp_path, {"export.csv": EXPORT})
    env = {"PATH": f"{installed}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for kind, details, text in BLOCK.findall(page.read_text()):
        if details == "shown":
            assert [line for line in text.splitlines() if line not in printed.splitlines()] == [], printed
            continue
        if details.startswith("file="):
            apply(tmp_path / details.removeprefix("file="), kind.strip(), text)
            continue
        script = 'pytest() { python -m pytest "$@"; }; set -e\n' + text
        done = run(
            "-c",
            text if details == "run" else script,
            command=["python" if details == "run" else "bash"],
            cwd=tmp_path,
            env=env,
        )
        assert done.returncode == int("exit=1" in details), text + done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        printed = done.stdout


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for linked, anchor in links_of(page):
        assert linked.exists()
        if anchor:
            assert anchor in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
                for title in re.findall(r"(?m)^#+ (.*)", linked.read_text())
            ]


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    assert set(MANUAL) - {linked for linked, _ in links_of(index)} == {index}


def test_every_example_is_offered_to_someone_with_a_like_assignment():
    examples = {path.parent for path in DOCS.glob("examples/*/assignment.toml")}
    assert examples <= {linked for linked, _ in links_of(DOCS / "can-it-grade.md")}
