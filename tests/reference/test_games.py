import re
import subprocess
import sys

import pytest
from support import ROOT, edit, files_in, grade, item, lost, one_in, run, thorough, variant, variants

from grader.assignment.load import load_assignment
from grader.checks.cases import out_of_date
from grader.checks.checks_file import load_checks

GAMES = variants("games")
REFERENCE = files_in("reference/games", "python")
# These two wait out a limit in every run, so they are left to the full audit.
SLOW = ("full-house-search-spins", "shuffle-keeps-position")


@pytest.mark.parametrize("language", ["python", "java"])
def test_the_reference_earns_everything_and_the_template_nothing(language):
    result = grade(files_in("reference/games", language), "games", cache=False)
    assert (result.score, result.total, len(result.items)) == (100, 130, 17)
    assert all(item.not_started for item in grade(files_in("student_template/games", language), "games").items)


def test_the_saved_cases_are_current():
    games = load_assignment("games")
    assert out_of_date(load_checks(games), games) == []


@pytest.mark.parametrize(
    "key", one_in(6, [key for key in GAMES if not GAMES[key].loses | GAMES[key].reviews]), ids="-".join
)
def test_right_programs_earn_everything_in_any_wording(key):
    result = grade(variant(key[1], key[0], "games"), "games")
    assert (result.total, result.notes) == (130, ())


@pytest.mark.parametrize(
    "key",
    one_in(6, [key for key in GAMES if GAMES[key].loses | GAMES[key].reviews and key[1] not in SLOW]),
    ids="-".join,
)
def test_other_programs_lose_their_items_or_go_to_a_person(key):
    result = grade(variant(key[1], key[0], "games"), "games", only=GAMES[key].loses | GAMES[key].reviews)
    assert GAMES[key].differences(result) == []


@pytest.mark.parametrize(
    "name",
    [
        thorough("card-text-has-a-dash"),
        "suit-comes-first",
        thorough("no-pair-game"),
        thorough("never-a-flush"),
        "crashes-on-a-win",
        thorough("flush-search-tests-one-hand"),
    ],
)
def test_one_fault_leaves_the_other_items_alone(name):
    assert lost(grade(variant(name, "python", "games"), "games")) == GAMES["python", name].loses


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("first-setter-sets-its-parameter", r'print\(card.get_face\(\)\)  # expected "(\w+)", got "(?!\1)\w+"'),
        ("deck-prints", r'print\("returned:", deck_of_cards\)  # .*'),
        ("same-seed", r"(deck_of_cards2.shuffle\(\)\n)(print\(deck_of_cards2.deal_card\(\)\).*\n?){3}"),
    ],
)
def test_a_repro_prints_what_is_wrong(name, ending):
    result = grade(variant(name, "python", "games"), "games", only=GAMES["python", name].loses)
    assert re.search(ending + "$", result.items[0].repro), result.items[0].repro


def test_a_mistake_is_named_only_for_the_method_that_has_it():
    files = edit(variant("suits-by-identity", "java", "games"), "size() < firstEmpty", "size() + 1 < firstEmpty")
    result = grade(files, "games", only=["has-pair", "is-flush"])
    assert [[mistake.id for mistake in item.mistakes] for item in result.items] == [
        [],
        ["strings-compared-by-identity"],
    ]


def test_a_failure_shows_the_smallest_game_and_where_it_goes_wrong():
    result = grade(variant("finishes-the-round", "python", "games"), "games", only=["pair-game"])
    lines = result.items[0].failures[0].transcript
    assert [line.text for line in lines if line.kind == "input"] == ["2"]
    assert [line.wrong for line in lines if line.kind == "note"] == [False, False, False, True]


@pytest.mark.parametrize(
    ("old", "new", "item_id"),
    [
        ('f"Player {seat + 1}"', '"Ann Bo Cy Di Ed Flo Gus".split()[seat]', "pair-game"),
        ("Congratulations, that is you!", "Huzzah!", "hit-or-stand"),
    ],
)
def test_what_the_evidence_does_not_settle_goes_to_a_person(old, new, item_id):
    undecided = item(grade(edit(REFERENCE, old, new), "games", only=[item_id]), item_id)
    assert (undecided.status, undecided.points) == ("review", 0)
    assert undecided.failures[0].question.endswith("?")
    assert any(line.kind == "input" for line in undecided.failures[0].transcript)


def test_a_question_between_the_games_is_answered():
    asking = '        if input("Go on? ") != "y":\n            return\n        run_searches()\n'
    result = grade(edit(REFERENCE, "        run_searches()\n", asking), "games", only=["flush-search", "hit-or-stand"])
    assert lost(result) == set()


def test_a_renamed_method_is_given_as_the_reason_for_a_review():
    result = grade(variant("deal-has-another-name", "python", "games"), "games", only=["pair-game"])
    assert result.items[0].failures[0].question.startswith("DeckOfCards has no method deal_card.")
    assert GAMES["python", "menu-of-numbers"].differences(result) == ["has no verdict on pair-game"]
    assert "should be left for review on flush-search, full-house-search, hit-or-stand" in GAMES[
        "python", "deal-has-another-name"
    ].differences(result)


def test_an_upload_that_stops_after_the_deck_has_no_games():
    files = {name: REFERENCE[name] for name in ("card.py", "deck_of_cards.py")}
    files["main.py"] = "from deck_of_cards import DeckOfCards\nprint(DeckOfCards())\n"
    result = grade(files, "games", only=["pair-game", "flush-search", "hit-or-stand"])
    assert [item.status for item in result.items] == ["failed"] * 3


def test_cards_that_bypass_deal_card_are_no_evidence_of_a_missing_game():
    files = edit(REFERENCE, "    def deal_card", "    def deal_card(self):\n        return self.top()\n\n    def top")
    files["main.py"] = files["main.py"].replace("deal_card", "top").replace("        run_searches()\n", "")
    assert "do not come from dealCard" in grade(files, "games", only=["pair-game"]).items[0].failures[0].question


def test_a_menu_that_cannot_be_read_goes_to_a_person():
    asking = '        {"uno": play_pair_game}.get(input("Was darf es sein? "), print)()\n'
    files = edit(REFERENCE, "        play_pair_game()\n        run_searches()\n        play_hit_or_stand()\n", asking)
    assert grade(files, "games", only=["pair-game"]).items[0].status == "review"


def test_a_main_that_swallows_the_end_of_input_is_stopped():
    stubborn = "while True:\n    try:\n        input()\n    except BaseException:\n        pass\n"
    result = grade(REFERENCE | {"main.py": stubborn}, "games", only=["pair-game", "has-pair"])
    assert lost(result) == {"pair-game"}


@pytest.mark.parametrize("language", ["python", "java"])
def test_the_reference_asks_again_and_ends_cleanly(language, tmp_path):
    folder = ROOT / "reference/games" / language
    command = [sys.executable, "-B", "main.py"]
    if language == "java":
        assert run("-d", tmp_path, *folder.glob("*.java"), command=["javac"]).returncode == 0
        command = ["java", "-cp", tmp_path, "Main"]
    done = subprocess.run(
        command, cwd=folder, input="many\n9\n3\n2\nmaybe\n", capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert re.findall(r"Please type \w|Goodbye", done.stdout) == ["Please type a"] * 2 + ["Please type h", "Goodbye"]


def test_a_class_that_cannot_be_used_gets_its_real_cause_and_no_penalty():
    java = files_in("reference/games", "java")
    broken = grade(
        edit(java, "private int firstEmpty;", "private int = firstEmpty;"), "games", only=["deck-deal", "has-pair"]
    )
    assert (lost(broken), broken.penalties) == ({"has-pair"}, ())
    assert "HandOfCards.java, line 9, does not compile" in item(broken, "has-pair").failures[0].message
    misnamed = java | {"HandOfCards.java": java["HandOfCards.java"].replace("HandOfCards", "HandOfCard")}
    assert "The nearest name is HandOfCard." in grade(misnamed, "games", only=["has-pair"]).items[0].failures[0].message


def test_a_game_that_got_a_wrong_answer_names_its_cause():
    result = grade(variant("ace-is-eleven", "python", "games"), "games", only=["sum-faces", "hit-or-stand"])
    assert [(item.id, item.caused_by) for item in result.to_mend()] == [
        ("sum-faces", None),
        ("hit-or-stand", "sum-faces"),
    ]


def test_a_search_that_runs_out_of_cards_points_to_the_shuffle():
    files = variant("shuffle-keeps-position", "python", "games")
    files = edit(files, "hit-or-stand)\n            return False", "hit-or-stand)\n            raise TypeError")
    result = grade(files, "games", only=["deck-shuffle", "full-house-search"])
    assert item(result, "full-house-search").caused_by == "deck-shuffle"
