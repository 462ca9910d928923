"""Saved cases are redrawn after any change to what they are drawn from, and after no other."""

import pytest
from support import edit, lab, write

from grader.assignment.load import load_assignment
from grader.authoring.cases.update import CasesOptions, update_cases
from grader.checks.cases import out_of_date
from grader.checks.checks_file import load_checks
from grader.report.progress import progress

FILES = {
    "checks.py": '''from pathlib import Path
from grader.author import *
from . import sizes
from .sizes import SMALL as LENGTH

WORDS = Path(__file__).with_name("words.txt").read_text().split()
for extra in ("x", "y"):
    WORDS.append(extra)

def lists(inner, least=0):
    """Lists."""
    return st.lists(inner, max_size=6).filter(lambda found: len(found) >= least)

@check("all", cases=3, hint="Try.")
@given(words=lists(st.sampled_from(WORDS)), n=st.integers(sizes.LOW, LENGTH))
@example(words=[], n=1)
def it(student, words, n):
    """It works"""
    expect(student.f(words, n), n)
''',
    "sizes.py": "LOW, SMALL = 0, 5\nLARGE = 50\n",
    "words.txt": "one two\n",
    "answers.txt": "yes\n",
}


@pytest.mark.parametrize(
    ("old", "new", "is_stale"),
    [
        ("max_size=6", "min_size=6", True),
        (">= least", "<= least", True),
        ("least=0", "least=1", True),
        ("(sizes.LOW, LENGTH)", "(min_value=sizes.LOW, max_value=LENGTH)", True),
        ("SMALL as", "LARGE as", True),
        ("= 0, 5", "= 1, 5", True),
        ('"x", "y"', '"x", "z"', True),
        ("one two", "one three", True),
        ("n=1)", "n=2)", True),
        ("cases=3", "cases=4", True),
        ("Try.", "Try again.", False),
        ('"""Lists."""', '"""Some lists."""  # Short ones.', False),
        ("n), n)", "n), n + 1)", False),
        ("LARGE = 50", "LARGE = 60", False),
        ("SMALL as LENGTH", "LARGE, SMALL as LENGTH", False),
        ("yes", "no", False),
        ("one two\n", "one two\r\n", False),
    ],
)
def test_a_change(old, new, is_stale, tmp_path):
    write(lab(tmp_path, 'functions = ["f(words, n)"]', "", {"python/lab.py": ""}), FILES)
    before = load_assignment(tmp_path)
    update_cases(before, CasesOptions(), progress)
    after = load_assignment(write(tmp_path, edit(FILES, old, new)))
    assert out_of_date(load_checks(after), after) == (["it"] if is_stale else [])
