import pytest
from support import COUNT, RIGHT, edit, grade, in_high_card, item, lost, named, thorough, variant

ACCIDENTS = {
    "endless-loop": "while True:\n    pass",
    "endless-output": "while True:\n    print('x' * 500)",
    "out-of-memory": "hoard = []\nwhile True:\n    hoard.append([0] * 10**6)",
    "endless-recursion": "self.high_card()",
    "exit": "exit()",
    "waits-forever": "import time\ntime.sleep(3)\ntime.sleep(3600)",
    "process-died": "import os\nos._exit(0)",
    "waits-for-input": "input('Which? ')",
    "equals-everything": "class Any:\n    def __eq__(self, other):\n        return True\nreturn Any()",
    "thread-left-running": "import threading\nthreading.Thread(target=threading.Event().wait).start()",
}


@pytest.mark.parametrize("mistake", ACCIDENTS)
def test_an_accident_costs_its_item_and_is_named(mistake):
    result = grade(in_high_card(ACCIDENTS[mistake]))
    assert (lost(result), named(result), result.total) == ({"high-card"}, {mistake}, 107)
    assert "high_card()" in item(result, "high-card").repro


def test_many_threads_that_soon_end_cost_nothing():
    poem = """    import select, threading
    threading.stack_size(1 << 18)  # So that they fit in the limit on memory.
    for n in range(40):
        threading.Thread(target=select.select, args=([], [], [], 0.05 + n / 100)).start()
    return "one"""
    assert lost(grade(edit({"count.py": RIGHT}, '    return "one', poem), COUNT)) == set()


@pytest.mark.parametrize("mistake", ["endless-loop", "process-died", "out-of-memory"])
def test_the_portable_path_names_it_too(mistake):
    result = grade(in_high_card(ACCIDENTS[mistake]), only=["high-card", "has-flush"], portable=True)
    assert (lost(result), named(result)) == ({"high-card"}, {mistake})
    assert "cpu-time" in result.protections
    assert not {"landlock", "seccomp"} & set(result.protections)


@pytest.mark.parametrize(
    "code",
    [
        "import sys\nsys.stdout.close()\nreturn None",
        "import builtins\nbuiltins.sorted = None\nCard.get_suit = None\nreturn None",
        thorough("while True:\n    try:\n        input()\n    except BaseException:\n        pass"),
        "loop = []\nloop.append(loop)\nreturn loop",
        "return 'x' * 10**7",
        "return 10**10000",
        "raise KeyboardInterrupt",
        "self.cards[0].rank = 'ace'\nreturn self.cards[0]",
    ],
)
def test_damage_stays_in_its_item(code):
    result = grade(in_high_card(code))
    assert (lost(result), item(result, "high-card").status) == ({"high-card"}, "failed")


def test_forged_replies_earn_nothing_and_break_nothing():
    result = grade(in_high_card("import os\nos.write(4, b'[true]\\n')"))
    assert {"high-card"} <= lost(result) <= {"high-card", "no-extra-fields"}
    assert not result.undecided


@pytest.mark.thorough
def test_a_loop_in_a_method_that_prepares_other_checks_costs_only_its_own_items():
    files = edit(variant("plain"), "        self.num_cards -= 1\n", "        while True:\n            pass\n")
    assert lost(grade(files, only=["play-card", "play-card-errors", "has-flush"])) == {"play-card"}


@pytest.mark.parametrize(
    "demo",
    [
        "print(Hand(int(input('Size? '))))",
        "hand = Hand(1)\nwhile hand.get_num_cards() == 0:\n    pass",
        "import sys\nsys.exit(1)",
        "import os\nos._exit(1)",
        "import numpy\nprint(undefined)",
    ],
)
def test_a_demo_that_runs_on_import_costs_nothing(demo):
    assert grade({"hand.py": variant("plain")["hand.py"] + "\n" + demo + "\n"}).total == 115


def test_a_table_built_at_the_top_level_is_kept():
    files = edit(variant("plain"), "[0] * (Card.KING + 1)", "list(ZEROS)")
    assert (
        grade({"hand.py": files["hand.py"] + "\nZEROS = []\nfor _ in range(14):\n    ZEROS.append(0)\n"}).total == 115
    )


def test_the_students_own_card_is_replaced_wherever_it_is():
    own = "class Card:\n    pass\n"
    assert grade(edit(variant("plain"), "from card import Card\n", own)).total == 115
    assert grade(variant("plain") | {"card.py": "this does not compile"}).total == 115
    assert grade(edit(variant("plain"), "from card import", "from lab3.playing_card import")).total == 115
