"""Examples as course material writes them: built up over several lines, on a board, or without naming an object."""

from textwrap import dedent

import pytest
from support import derive, edit, grade, lost, run, write


def derived(folder, files, examples):
    return derive(folder, files, examples, "--hidden", "0")


FERRY = {
    "ferry.py": dedent("""
        class Bus:
            def __init__(self):
                self._riders = 0

            def board(self, people: int) -> None:
                self._riders += people

            def riders(self) -> int:
                return self._riders

        class Ferry:
            def __init__(self):
                self._aboard = 0

            def load(self, bus: Bus) -> None:
                self._aboard += bus.riders()

            def aboard(self) -> int:
                return self._aboard

        def busiest(buses: list[Bus]) -> int:
            return max(bus.riders() for bus in buses)

        def stones(board, column):
            return sum(row[column] == 2 for row in board)

        def total(prices):
            return sum(prices.values())
    """)
}
BOARD = [[0] * 7 for _ in range(4)] + [[0, 0, 1, 0, 0, 0, 0], [0, 1, 2, 2, 0, 0, 0]]
FERRY_EXAMPLES = f"""
    bus = Bus(); bus.board(4); bus.board(9)
    ferry = Ferry(); ferry.load(bus); ferry.aboard()
    busiest([Bus(), bus])
    stones({BOARD}, 3)
    prices = {{}}
    prices["tea"] = 3
    total(prices)
    prices.update({{"jam": 5}})
    total(prices)
"""


@pytest.fixture(scope="module")
def ferry(tmp_path_factory):
    return derived(tmp_path_factory.mktemp("ferry"), FERRY, FERRY_EXAMPLES)


def test_an_example_keeps_what_was_put_into_its_arguments(ferry):
    checks = (ferry / "checks.py").read_text()
    assert 'made("Bus", calls=[["board", 4], ["board", 9]])' in checks
    assert '@example({"tea": 3})' in checks and '@example({"tea": 3, "jam": 5})' in checks


def test_made_up_objects_are_filled_as_the_examples_are(ferry):
    wrong = edit(FERRY, "_aboard += bus", "_aboard = bus", "max(bus.riders() for bus in buses)", "buses[-1].riders()")
    result = grade(wrong, ferry)
    assert lost(result) == {"load", "busiest"}
    assert all(".board(" in item.repro for item in result.items if item.id in lost(result))


def test_a_fault_in_filling_an_argument_costs_nothing_in_the_class_that_takes_it(ferry):
    assert lost(grade(edit(FERRY, "_riders += people", "_riders = people"), ferry)) - {"busiest"} == {"board"}


def test_a_board_keeps_its_size_and_its_pieces(ferry):
    old = "row[column] == 2 for row in board"
    assert not lost(grade(edit(FERRY, old, "board[y][column] > 1 for y in range(6)"), ferry))
    assert lost(grade(edit(FERRY, old, "board[y][column] > 1 for y in range(1, 6)"), ferry)) == {"stones"}


@pytest.mark.thorough
def test_a_java_example_may_fill_a_map_and_leave_out_the_object(tmp_path):
    solution = {
        "Shop.java": dedent("""
            import java.util.*;

            public class Shop {
                public boolean sells(Map<String, Integer> stock, String name) {
                    return stock.getOrDefault(name, 0) > 0;
                }
            }
        """)
    }
    examples = """
        Map<String, Integer> stock = new HashMap<>();
        stock.put("tea", 3);
        sells(stock, "tea");
    """
    lab = derived(tmp_path, solution, examples)
    assert '@example([["Shop"], ["sells", {"tea": 3}, "tea"]])' in (lab / "checks.py").read_text()
    assert lost(grade(edit(solution, "> 0", ">= 0"), lab)) == {"sells"}


def test_a_check_that_the_author_adds_weighs_as_much_as_the_derived_ones(tmp_path):
    files = {"big.py": "def larger(a: int, b: int) -> int:\n    return a if a > b else b\n"}
    derive(tmp_path, files)
    ban = """
        from grader.author import forbid

        @check("larger")
        def by_hand(student):
            "larger does not use max"
            forbid(student.larger, "max")
    """
    write(tmp_path / "lab", {"checks.py": (tmp_path / "lab/checks.py").read_text() + dedent(ban)})
    assert run("cases", tmp_path / "lab").returncode == 0
    assert grade(edit(files, "a if a > b else b", "max(a, b)"), tmp_path / "lab").total == 50
