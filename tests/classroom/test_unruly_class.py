"""A tenth of a hundred students loop, flood or hoard. Nobody else's result changes."""

import json

import pytest
from support import ROOT, files_in, grade, run, thorough, write

UNRULY = (
    "while True: pass",
    "while True: print('x' * 999)",
    "hoard = [[0] * 10**6 for _ in range(10**6)]",
)


@pytest.mark.parametrize(
    ("assignment", "header"),
    [("tests/samples/count", "def after(n):\n"), thorough("docs/examples/suite", "def size(text):\n")],
)
def test_the_others_get_what_they_get_alone(tmp_path, assignment, header):
    ((name, right),) = files_in(assignment, "python").items()
    assert header in right

    def starting_with(line):
        return right.replace(header, f"{header}    {line}\n")

    orderly = [right, starting_with("return 0")]
    texts = [starting_with(UNRULY[n // 10 % 3]) if n % 10 == 5 else orderly[n % 10 == 1] for n in range(100)]
    download = write(tmp_path / "class", {f"s{n}/{name}": f"{text}# {n}\n" for n, text in enumerate(texts)})
    assert run("class", download, "-a", ROOT / assignment, "--out", tmp_path / "out", "--jobs", 2).returncode == 0
    alone = {text: json.loads(grade({name: text}, ROOT / assignment, fixes=None).to_json()) for text in orderly}
    for n, text in enumerate(texts):
        result = json.loads((tmp_path / f"out/results/s{n}.json").read_text())
        if text in alone:
            assert result["items"] == alone[text]["items"]
        else:
            assert 0 < result["total"] < result["max_score"]
