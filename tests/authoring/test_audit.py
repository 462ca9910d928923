import json
import shutil

import pytest
from support import ROOT, change, lab, run, write


def audit(assignment, folder, *options):
    done = run("audit", assignment, "--json", folder / "audit.json", *options)
    assert done.returncode in (0, 1), done.stderr
    found = json.loads((folder / "audit.json").read_text())
    assert found["passed"] == (done.returncode == 0)
    return found, done.stdout


@pytest.mark.parametrize("assignment", ["hand", "games"])
@pytest.mark.thorough
def test_a_seeded_sample_of_mutants_dies(assignment, tmp_path):
    found, _ = audit(assignment, tmp_path, "--sample", "10", "--seed", "1", "--no-variants", "-j", "1")
    assert (found["survived"], found["branch_coverage"], found["stale_waivers"]) == ([], 100, [])
    assert found["killed"] + found["waived"] == found["mutants"] >= 8


def test_a_variant_may_be_expected_to_need_a_review(tmp_path):
    checks = '@check("all")\ndef it(student):\n    """f"""\n    if student.f() != 1:\n        review("Is it one?")\n'
    variants = 'format = 1\n[[variants]]\nname = "doubtful"\nedits = [["1", "2"]]\nreviews = ["all"]\n'
    files = {"python/lab.py": "def f():\n    return 1\n", "variants/python.toml": variants}
    files["template/python/lab.py"] = "def f():\n    raise NotImplementedError\n"
    found, _ = audit(lab(tmp_path / "lab", 'functions = ["f() -> int"]', checks, files), tmp_path, "--sample", "0")
    assert [each["differences"] for each in found["solutions"] if each["name"] == "doubtful"] == [[]]


@pytest.mark.thorough
def test_removing_a_check_from_hand_fails_the_audit(tmp_path):
    for folder in ("reference", "student_template"):
        shutil.copytree(ROOT / folder / "hand", tmp_path / folder / "hand")
    hand = tmp_path / "reference/hand"
    # Only add_card is left to mutate, to keep this quick.
    reference = (hand / "python/hand.py").read_text()
    (hand / "python/hand.py").write_text(
        "\n".join(
            line + "  # grader: ungraded" * (" def " in line and "add_card" not in line)
            for line in reference.split("\n")
        )
    )
    change(
        hand / "checks.py",
        '@check("add-card-errors", cases=120, hint="Test for a full hand before changing anything.")\n',
        "",
    )
    found, _ = audit(hand, tmp_path, "--language", "python", "--no-variants", "-j", "1")
    assert not found["passed"]
    assert "exception kind" in {mutant["kind"] for mutant in found["survived"]}
    assert found["stale_cases"] == ["refuses_when_full"]


def test_survivors_waivers_misjudged_variants_and_idle_checks(basket, tmp_path, page):
    change(
        basket / "python/basket.py",
        "        self._total += price\n",
        "        self._total += price\n        self._seen = True\n\n    def _unused(self):\n        return 7\n",
    )
    change(
        basket / "python/basket.py",
        "        return self",
        "        if self._total < 0:  # Never.\n            return -1.0\n        return self",
    )
    change(basket / "variants/python.toml", 'loses = ["total"]', 'loses = ["bad-price"]')
    with (basket / "checks.py").open("a") as checks:
        checks.write('\n\n@check("bad-price")\ndef idle(student):\n    """Idle"""\n    attempt(student.Basket)\n')
    change(basket / "template/python/basket.py", "class", "# Unused.\nclass")
    found, said = audit(basket, tmp_path, "--language", "python", "--html", tmp_path / "audit.html")
    harmless = [mutant["after"] for mutant in found["harmless"] if mutant["method"] == "add"]
    assert harmless == ["pass", "self._seen = False"] and "students are not asked to write it" in said
    assert found["never_failed"] == ["idle"]
    assert (found["branch_coverage"] < 100, "basket.py, line 16" in found["uncovered"]) == (True, True)
    assert "No input was found that runs this line" in said
    assert "keeps-last-price: should lose, but keeps bad-price" in said
    assert "template" in {solution["name"] for solution in found["solutions"] if solution["differences"]}
    page.goto((tmp_path / "audit.html").as_uri())
    waivers = page.locator("details pre:last-child", has_text="[[waivers]]").all_inner_texts()
    waivers.append(waivers[0].replace("total", "gone"))
    write(
        basket, {"waivers.toml": "format = 1\n" + "\n".join(waivers).replace('reason = ""', 'reason = "Never read."')}
    )
    change(basket / "python/basket.py", "class", "# Every line moves.\nclass")
    found, _ = audit(basket, tmp_path, "--language", "python", "--no-variants")
    assert (found["survived"], found["waived"], len(found["stale_waivers"])) == ([], len(waivers) - 1, 1)


def test_a_gap_comes_with_the_example_that_closes_it(basket, tmp_path):
    checks = basket / "checks.py"
    change(checks, "st.integers(1, 500))\n@example([], 1)", "st.integers(200, 500))")
    assert run("cases", basket).returncode == 0
    found, said = audit(basket, tmp_path, "--language", "python", "--no-variants")
    (mutant,) = found["survived"]
    assert (mutant["checks"], "[[waivers]]" in said) == (["refuses_a_negative_price"], False)
    change(checks, "def refuses", f"{mutant['example']}\ndef refuses")
    assert run("cases", basket).returncode == 0
    assert audit(basket, tmp_path, "--language", "python", "--no-variants")[0]["passed"]


@pytest.mark.thorough
def test_a_gap_that_no_check_could_take_comes_with_a_new_check(basket, tmp_path):
    checks = basket / "checks.py"
    change(checks, 'raises("IllegalArgumentException")', 'raises("Exception")')
    (mutant,) = audit(basket, tmp_path, "--language", "python", "--no-variants")[0]["survived"]
    change(checks, "import Student,", "import Student, calls_for,")
    checks.write_text(f"{checks.read_text()}\n\n{mutant['example'].replace('ITEM', 'bad-price')}\n")
    assert run("cases", basket).returncode == 0
    assert audit(basket, tmp_path, "--language", "python", "--no-variants")[0]["passed"]
