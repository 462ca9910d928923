"""`grader new --from` requires the names that the exercise is about, and no others."""

import pytest
from support import derived, edit, grade, lost, refusal, write

EVEN = {
    "python": {"lab.py": "def half(n: int):\n    assert n >= 0\n    assert n % 2 == 0\n    return n // 2\n"},
    "java": {
        "Lab.java": "class Lab {\n  static int half(int n) {\n    assert n >= 0;\n    assert n % 2 == 0;\n"
        "    return n / 2;\n  }\n}\n"
    },
}


@pytest.mark.parametrize("language", EVEN)
def test_only_the_assert_that_an_example_trips_is_required(tmp_path, language):
    files = EVEN[language]
    assignment, _ = derived(tmp_path, files, "half(8)\nhalf(3)\n")
    instructions = (assignment / "template/README.md").read_text()
    assert "assume that `n >= 0`," in instructions
    assert "raise `AssertionError` unless `n % 2 == 0`" in instructions
    assert not lost(grade(edit(files, "assert n >= 0", ""), assignment))
    assert lost(grade(edit(files, "assert n % 2 == 0", ""), assignment)) == {"half"}


def test_a_parameter_that_cannot_be_made_is_named(tmp_path):
    solution = (
        "def zigzag(steps, brush):\n    for _ in range(steps):\n        brush.move(4)\n    return steps\n"
        "def cost(orders):\n    return sum(order['price'] for order in orders)\n"
        "SEEN = []\ndef remember(n: int):\n    SEEN.append(n)\n"
    )
    write(tmp_path, {"lab.py": solution})
    said = refusal("new", "lab", "--from", "lab.py", cwd=tmp_path)
    assert "what zigzag needs as brush:" in said
    assert "what cost needs as orders:" in said
    assert "remember is left out. No call of it returns" in said
