import re
import sys

import damage
import pytest
from support import edit, files_in, grade, item, lost, run, variant, write

from grader import api

JAVA, PYTHON = variant("plain", "java"), variant("plain")
DOCUMENTED = {"hand.py": re.sub(r"def (\w+).*", r'\g<0>\n        """This is \1."""', PYTHON["hand.py"])}
SOME = ["get-num-cards", "high-card", "num-cards-of-rank", "has-flush", "poker-groups", "hand-type"]
LAST = "? 2 : 1;\n    }\n}\n"


@pytest.mark.parametrize(
    ("files", "loses"),
    [
        (edit(JAVA, LAST, "? 2 : 1;\n"), ""),
        (edit(JAVA, LAST, "? 2 : 1;\n}\n"), ""),
        (edit(JAVA, LAST, LAST + "}\n"), ""),
        (edit(JAVA, "best = i;\n        }", "best = i;"), ""),
        (edit(JAVA, "cards[best];\n    }", "cards[best];"), ""),
        (edit(JAVA, "highCard() {", "highCard()"), ""),
        (edit(JAVA, "highCard() {", "highCard(); {"), "high-card"),
        (edit(JAVA, "Card highCard", "Crad highCard"), "high-card"),
        (edit(JAVA, "int best = 0;", 'int best = 0; String s = "🂡{;'), ""),
        (edit(JAVA, "if (most >= 4) return 5;", "if (most >= 4) { return 5;"), ""),
        (edit(JAVA, "int[] tally()", "int[] tally(Unknown)"), "poker-groups hand-type"),
        (edit(JAVA, "public class", "import java.utl.List;\npublic class"), ""),
        (edit(JAVA, LAST, LAST[:-2] + "    public static void main(String[] a) { new Hand(1) }\n}"), ""),
        (edit(JAVA, LAST, LAST + "public static void main(String[] a) {\n    new Hand(1);\n}\n"), ""),
        (edit(JAVA, LAST, LAST + "Output:\n[2C, 3H]\n"), ""),
        (edit(JAVA, "    public Card highCard", "    # The best one.\n    public Card highCard"), ""),
        (edit(JAVA, "return cards[best];\n    }", "}\n    return cards[best];"), "high-card"),
        (edit(PYTHON, "    def high_card", "    // The best one.\n    def high_card"), ""),
        (edit(PYTHON, "from card", "/* Lab 3\n * by Robin's group\n */\nfrom card"), ""),
        (edit(DOCUMENTED, 'high_card."""', 'high_card.""'), ""),
        (edit(DOCUMENTED, 'high_card."""', "high_card."), ""),
        (edit(DOCUMENTED, 'hand_type."""', "hand_type."), ""),
        ({"hand.py": PYTHON["hand.py"] + "\nprint 'hello'\n\ndef demo():\n    pass\n"}, ""),
        (edit(PYTHON, "def high_card(self):", "def high_card(self)"), ""),
        (edit(PYTHON, "        best = 0\n", "        best = (0\n"), ""),
        (edit(PYTHON, "        best = 0\n", '        """Unclosed\n        best = 0\n'), ""),
        (edit(PYTHON, "        best = 0\n", "\tbest = 0\n"), ""),
        ({"hand.py": PYTHON["hand.py"] + "\nif __name__ == '__main__':\n    print 'hello'\n"}, ""),
    ],
    ids=lambda value: value if isinstance(value, str) else next(iter(value)),
)
def test_one_cause_is_one_repair_and_one_penalty(files, loses):
    result = grade(files, only=SOME)
    assert (lost(result), len(result.repairs)) == (set(loses.split()), 1)
    assert result.total == result.score + result.extra_credit - 5


JUNK = [
    "\xa0",
    "  \u200b\ufeff",
    "```",
    "```java",
    "Robin Reed",
    "robin reed",
    "Robin O'Reed, class of 2031 (lab 3)",
    "Name: Robin Reed\n\nDate: 14 February",
    "!pip install cards",
    "%%writefile hand.py",
    "$ javac Hand.java",
    "----------",
]
PLACES = {
    "python": (PYTHON, ["from card", "    def __init__", "    def high_card"]),
    "java": (
        edit(JAVA, "public class", "package lab;\nimport java.util.List;\npublic class"),
        ["package lab", "public class", "    private int numCards", "    public Card highCard"],
    ),
}


@pytest.mark.parametrize("language", PLACES)
@pytest.mark.parametrize("junk", JUNK, ids=ascii)
def test_junk_outside_methods_costs_only_the_penalty(language, junk):
    files, places = PLACES[language]
    for place in places:
        files = edit(files, place, f"{junk}\n{place}")
    result = grade({path: f"{text}{junk}\n" for path, text in files.items()}, only=["has-flush", "high-card"])
    assert (lost(result), result.total) == (set(), result.score + result.extra_credit - 5)
    removed = {line[1:] for repair in result.repairs for line in repair.diff.split("\n") if line.startswith("-")}
    assert removed == set(filter(None, junk.split("\n")))


@pytest.mark.parametrize(
    "files",
    [
        edit(PYTHON, "class Hand:", "class\xa0Hand:\u200b"),
        edit(PYTHON, "    def high_card", "Robin\n    def high_card"),
        edit(PYTHON, "from card", "  Robin\nAuthor(s): Robin Reed\nwith help from Sam\nfrom card"),
        edit(JAVA, "private int numCards;", "private\xa0int numCards;"),
        edit(JAVA, "cards[best];\n    }", "cards[best];\n    }\xa0"),
        edit(JAVA, "public class", "# Lab 3 {\npackage lab;\npublic class"),
        edit(JAVA, "public class", "Robin /* and\nfriends */\npublic class"),
        edit(
            JAVA, "public class", "import java.util.List\npublic class", "int best = 0;", "int best = 0; List<Card> l;"
        ),
        edit(JAVA, "private int numCards;", "private int numCards"),
        edit(JAVA, "private int numCards;", "int numCards // how many"),
        edit(JAVA, "private Card[] cards;", "Card[] cards"),
        edit(JAVA, "numCards;\n\n    public Hand", "numCards = 0\n\n    Hand"),
        edit(
            JAVA,
            "private int numCards;",
            "int numCards;\n Card top\n int n;",
            "int best = 0;",
            "int best = 0; top = null;",
        ),
        edit(JAVA, "private int numCards;", 'static String NAME = "a;" +\n "b"\n int numCards;'),
        edit(JAVA, "private int numCards;", "static final int[] ODD = {\n 1,\n 3\n }\n int numCards;"),
    ],
)
def test_a_slip_between_members_is_one_repair_and_costs_no_item(files):
    result = grade(files, only=SOME)
    assert (lost(result), len(result.repairs)) == (set(), 1)


@pytest.mark.parametrize(
    "files",
    [
        edit(PYTHON, "        best = 0\n", "        best = 0\nRobin Reed\n"),
        edit(PYTHON, "        return self.cards[best]\n", "        return self.cards[best]\n        what about ties\n"),
        edit(JAVA, "int best = 0;", "int best = 0;\nRobin Reed\n"),
    ],
)
def test_junk_inside_a_method_costs_that_method(files):
    assert lost(grade(files, only=SOME)) == {"high-card"}


def test_code_that_looks_like_junk_is_left_alone_beside_a_real_error():
    members = """
        enum Size {
            BIG, SMALL
        }
        static int one =
            2
            - 1;
        static
        Card
        none() { return null; }
        String text = \"""
            ```\xa0
            \""";
    """
    in_java = edit(JAVA, "private int numCards;", f"private int numCards;{members}", "int best = 0;", "int best = ;")
    lines = '    ODD = (\n        1 if Card\n        else 3,\n    )\n    """\n    Robin Reed\xa0\n    """\n'
    in_python = edit(PYTHON, "    def __init__", f"{lines}    def __init__", "best = 0\n", "best = = 0\n")
    for files in (in_java, in_python):
        result = grade(files, only=SOME)
        assert (lost(result), len(result.repairs)) == ({"high-card"}, 1)


def test_junk_is_not_dropped_where_repair_is_turned_off(tmp_path):
    for name, text in (JAVA | PYTHON).items():
        result = api.grade(write(tmp_path / name, {name: f"Robin Reed\n{text}"}), "hand", repair=False)
        assert (result.total, "line 1, does not compile" in result.problem.text) == (0, True)


def test_errors_of_every_phase_are_found_and_charged_once():
    files = edit(
        JAVA, "int best = 0;", "int best = ;", "return numCards;", "return size;", "        return true;\n", ""
    )
    result = grade(files, only=SOME)
    assert [repair.method for repair in result.repairs] == ["getNumCards", "highCard", "hasFlush"]
    assert (lost(result), len(result.penalties)) == ({"get-num-cards", "high-card", "has-flush"}, 1)


@pytest.mark.parametrize(
    ("files", "line"),
    [
        (edit(JAVA, "private int numCards;", "private int numCards ="), 5),
        (edit(JAVA, "private int numCards;", "private numCards"), 3),
        (edit(PYTHON, "class Hand:", "class Hand::"), 4),
        (edit(PYTHON, "from card import Card", "form card import Card"), 1),
        (edit(PYTHON, "class Hand:", "<<<<<<< HEAD\nN = 1\n=======\nN = 2\n>>>>>>> main\nclass Hand:"), 4),
        (edit(PYTHON, "= range(6)", "= range 6"), 5),
    ],
)
def test_damage_outside_methods_is_a_zero_with_the_first_error(files, line):
    result = grade(files)
    assert (result.total, result.problem.id) == (0, "does-not-compile")
    assert f"line {line}, does not compile" in result.problem.text
    assert "without guessing" in result.problem.text


def test_the_instructor_sets_the_policy_and_the_report_opens_with_the_repair(tmp_path):
    folder = write(tmp_path, variant("last-brace-missing", "java"))
    assert api.grade(folder, "hand", repair=False).total == 0
    shown = run("grade", folder, "-a", "hand", "--repair-penalty", "2.5").stdout
    assert (
        shown.index("reached end of file") < shown.index("+}") < shown.index("Penalty      -2.5") < shown.index("112.5")
    )


@pytest.mark.parametrize("language", ["python", "java"])
@pytest.mark.thorough
def test_damaged_tokens_never_break_the_grader(language):
    original = files_in("reference/hand", language)[damage.FILES[language]]
    results = [
        grade({damage.FILES[language]: text}, only=["get-num-cards"])
        for text, _ in damage.damaged_files(language, 40)
        if text != original
    ]
    assert not any(result.undecided for result in results)
    assert sum(result.score > 0 for result in results) >= 30


@pytest.mark.parametrize(
    "files",
    [
        edit(JAVA, "int best = 0;", "int best = ;", LAST, LAST[:-2] + "    private Crad spare;\n}\n"),
        {
            "hand.py": edit(PYTHON, "        best = 0\n", "        best = = 0\n")["hand.py"]
            + "class Spare::\n    pass\ndef f(): pass\nclass B(:\n  def g(self): pass"
        },
    ],
    ids=["java", "python"],
)
def test_a_zero_names_the_error_that_could_not_be_set_aside(files):
    first, _, blocker = grade(files).problem.text.partition("Another error (line ")
    assert ("best = " in first, "not confined" in blocker) == (True, True)


@pytest.mark.parametrize(
    ("old", "new", "loses", "cause"),
    [
        ("has_flush(self):", "has_flush(self) -> boolean:", "", "'boolean'"),
        ("high_card(self):", "high_card(self: Hand) -> Optional[Card]:", "", "'Hand'"),
        ("    def high_card", "    @Override\n    def high_card", "high-card", "'Override'"),
        ("high_card(self):", "high_card(self, n=self.num_cards):", "high-card", "'self'"),
        ("    def high_card", "    demo = Hand(3)\n    print(demo)\n\n    def high_card", "", "'Hand'"),
    ],
)
def test_an_error_while_a_python_class_is_made_costs_one_method_at_most(old, new, loses, cause):
    result = grade(edit(PYTHON, old, new), only=SOME)
    assert (lost(result), result.repairs) == (set(loses.split()), ())
    assert (sys.version_info >= (3, 14) and not result.notes) or cause in result.notes[0].text
    assert not loses or cause in item(result, loses).failures[0].message


def test_an_f_string_of_a_newer_python_costs_nothing():
    new = """return f"[{", ".join(c.get_abbrev() for c in self.cards[: self.num_cards])}]" """
    result = grade(edit(PYTHON, 'return "[" + text + "]"', new), only=["to-string"])
    assert (lost(result), result.repairs) == (set(), ())
