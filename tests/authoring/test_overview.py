"""What an author is shown of a new assignment, and that the lines which they are offered work."""

import ast
import json
import re

from support import refusal, run
from test_names import derived

SOLUTION = {
    "lab.py": "def tidy(text):\n    return text.strip()\n"
    "def tag(text: str, times: int):\n    return '<i>' + tidy(text)[0] * times\n"
}


def test_the_author_sees_the_edges_and_can_change_them_with_one_line(tmp_path):
    assignment, said = derived(tmp_path, SOLUTION, 'tag("ab", 2)', "--hidden", "0")
    assert 'tag("", 2) throws IndexError at line 4 (never asked)' in said
    assert 'tag("ab", 0) gives "<i>"\n' in said
    assert "tidy is left out. Only your solution calls it" in said

    assertion = re.search("at the start of tag, such as: (.*)", said)[1]
    solution = assignment / "python/lab.py"
    solution.write_text(solution.read_text().replace("int):\n", f"int):\n    {assertion}\n"))
    example = re.search("not negative.* above def tag: (.*)", said)[1]
    checks = assignment / "checks.py"
    checks.write_text(checks.read_text().replace("def tag(", f"{example}\ndef tag("))
    assert re.search(r'tag\("ab", (0|-1)\) trips the assert at line 4', run("cases", assignment).stdout)

    text, times = ast.literal_eval(example.removeprefix("@example"))
    assert f'"text":{json.dumps(text)},"times":{times},' in (assignment / "cases.json").read_text()

    page = tmp_path / "cases.html"
    page.write_text("mine")
    assert "another name" in refusal("cases", assignment, "--html", page)
    assert "a part of the assignment" in refusal("cases", assignment, "--html", assignment / "template/cases.html")
    page.unlink()
    cases = (assignment / "cases.json").read_bytes()
    assert [run("cases", assignment, "--html", page).returncode for _ in range(2)] == [0, 0]
    assert (assignment / "cases.json").read_bytes() == cases
    text = page.read_text()
    assert all(
        words in text for words in ("Staff only", "--graded tidy", "&lt;i&gt;", "throws IndexError", "characters")
    )
    assert "<i>" not in text


def test_the_ordinary_case_has_numbers_that_can_be_checked_at_a_glance(tmp_path):
    solution = "def weeks(seconds: int, spare: int) -> int:\n    return seconds // 604800 + spare // 86400\n"
    _, said = derived(tmp_path, {"lab.py": solution}, "")
    seconds, spare = ast.literal_eval(re.search(r"weeks(\(.*\)) gives", said)[1])
    assert max(abs(seconds), abs(spare)) < 10_000
