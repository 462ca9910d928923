"""Arrays, series and data frames as parameters and results."""

from contextlib import closing
from itertools import islice
from random import Random

import pytest
from support import grade, item, lost, run, write

from grader.authoring.draft.assignment import DraftOptions, draft_assignment
from grader.authoring.generation.cases import draws
from grader.authoring.generation.constants import Constants
from grader.authoring.generation.draw import Position
from grader.authoring.generation.tables import tabular
from grader.checks.equality import same
from grader.languages.base import Languages
from grader.languages.notation.python import parse_type
from grader.model.arrays import Array, DataFrame, Series, is_missing
from grader.sandbox.launcher import Launcher
from grader.sandbox.protocol.codec import Decoder, Malformed

NAN = float("nan")
BY_SHOP = Series([7, 5], ["north", "south"], ["shop"], "sold")
RANKED = Series([7, 5, 5], ["south", "north", "west"])


@pytest.mark.parametrize(
    ("actual", "expected", "is_same"),
    [
        (Series([5.0, 7.0], ["south", "north"]), BY_SHOP, True),
        ({"north": 7, "south": 5}, BY_SHOP, True),
        (Series([7, 5]), BY_SHOP, False),
        (Series([5, 7], ["north", "south"]), BY_SHOP, False),
        (Series([7, 5, 5], ["south", "west", "north"]), RANKED, True),
        (Series([5, 7, 5], ["north", "south", "west"]), RANKED, False),
        (Series([1, 2], ["a", "b"]), Series([2, 1], ["b", "a"], name="count"), True),
        (DataFrame({"b": [None, 0.3], "a": [1, 2]}), DataFrame({"a": [1, 2], "b": [NAN, 0.1 + 0.2]}, [4, 9]), True),
        (DataFrame({"a": [2, 1]}, [9, 4]), DataFrame({"a": [1, 2]}, [4, 9]), False),
        (DataFrame({"a": [1], "b": [1]}), DataFrame({"a": [1]}), False),
        (DataFrame({"a": [0]}), DataFrame({"a": [NAN]}), False),
        ([[1, 2]], Array([[1.0, 2.0]]), True),
        (Array([1, 2]), Array([[1, 2]]), False),
        (Array([1, 0]), Array([True, False]), False),
        (BY_SHOP, {"north": 7, "south": 5}, True),  # As an earlier release saved it.
    ],
)
def test_tables_are_compared_by_what_they_say(actual, expected, is_same):
    assert same(actual, expected, 1e-6) == is_same


@pytest.mark.parametrize(
    "form", [{"ndarray": [1, ""]}, {"series": [[1], [1, 2]]}, {"dataframe": [[1]]}, {"series": []}]
)
def test_a_form_that_is_no_table_is_refused(form):
    with pytest.raises(Malformed):
        Decoder({}).decode(form)


def made_like(*examples):
    for draw in islice(draws(Random(0), Constants(), 0), 200):
        yield [tabular(Position(parse_type("Any", ()), "value", (each,)), draw) for each in examples]


def test_arrays_keep_their_dtype_and_the_sizes_that_they_share():
    made = list(
        made_like(
            Array([[1, 2, 3, 4, 5], [6, 7, 8, 9, 200]], "uint8"), Array([1.5, 2, 3, 4, 5]), Array([[1, 2], [3, 4]])
        )
    )
    for wide, row, square in made:
        assert len(wide.values[0]) == len(row.values) > 1 and len(wide.values) == len(square.values) == len(
            square.values[0]
        )
        assert wide.dtype == "uint8" and all(
            type(cell) is int and 0 <= cell <= 255 for cells in wide.values for cell in cells
        )
    assert len({len(row.values) for _, row, _ in made}) > 2


def test_a_data_frame_keeps_its_keys_categories_and_gaps():
    columns = {
        "name": ["Ada", "Bo", "Cy"],
        "shop": ["north", "south", "north"],
        "sold": [3, 5, 4],
        "tip": [0.5, NAN, 2.25],
    }
    made = [each.columns for (each,) in made_like(DataFrame(columns))]
    for each in made:
        assert list(each) == list(columns) and len(set(each["name"])) == len(each["name"])
        assert each["shop"].count("north") != each["shop"].count("south") and set(each["shop"]) <= {"north", "south"}
        assert all(type(cell) is int and cell > 0 for cell in each["sold"])
    assert {any(map(is_missing, each["tip"])) for each in made} == {True, False}


def test_two_data_frames_can_still_be_merged():
    orders, people = DataFrame({"id": [7, 3, 7], "paid": [5, 6, 9]}), DataFrame({"id": [3, 7, 12], "age": [20, 31, 44]})
    for one, other in (*made_like(orders, people), *(pair[::-1] for pair in made_like(people, orders))):
        assert set(one.columns["id"]) <= set(other.columns["id"])
        assert len(set(other.columns["id"])) == len(other.labels)


SHOPS = """
import numpy as np
import pandas as pd

def totals(sales: pd.DataFrame) -> pd.Series:
    return sales.groupby("shop")["sold"].sum()

def double(sales: pd.DataFrame) -> None:
    sales["sold"] *= 2

def mean_above(values, least):
    '>>> mean_above(np.arange(4, 20, 3), 5)'
    return values[values > least].mean()
"""


def test_functions_of_tables_need_no_written_check(tmp_path):
    rows = "".join(f"{shop},{3 + 2 * n}\n" for n, shop in enumerate(["north", "south", "north", "west"] * 9))
    write(tmp_path / "solution", {"shops.py": SHOPS, "sales.csv": f"shop,sold\n{rows}"})
    assert run("new", tmp_path / "lab", "--from", tmp_path / "solution", "--hidden", 0).returncode == 0
    assert "pandas" not in (tmp_path / "lab/checks.py").read_text()
    right = SHOPS.replace('"shop")', '"shop", sort=False)').replace("*= 2", "= sales.sold * 2.0")
    right = right.replace(
        "values[values > least].mean()", "float(sum(values[values > least])) / int(sum(values > least))"
    )
    assert not lost(grade({"shops.py": right}, tmp_path / "lab"))
    wrong = SHOPS.replace(".sum()", ".max()").replace('sales["sold"] *= 2', "sales = sales.assign(sold=sales.sold * 2)")
    result = grade({"shops.py": wrong.replace("> least", ">= least")}, tmp_path / "lab")
    assert lost(result) == {"totals", "double", "mean-above"}
    assert item(result, "totals").repro.startswith('import pandas as pd\nprint(totals(pd.DataFrame({"shop": ["')
    assert "They first differ in row" in item(result, "totals").failures[0].message
    assert item(result, "double").repro.split("\n")[2] == "double(sales)"


def test_a_function_may_take_an_array_and_write_a_file(tmp_path):
    source = """
import numpy as np

def save(values: np.ndarray, path: str) -> None:
    '>>> save(np.array([3, 4]), "out.txt")'
    with open(path, "w") as file:
        print(values.sum(), file=file)
"""
    write(tmp_path, {"saving.py": source})
    assert run("new", tmp_path / "lab", "--from", tmp_path / "saving.py", "--hidden", 0).returncode == 0
    assert lost(grade({"saving.py": source.replace("sum()", "size")}, tmp_path / "lab")) == {"save"}


def test_an_example_is_the_table_that_its_statements_leave(tmp_path):
    lines = ['t = pd.DataFrame({"day": ["2031-02-14"], "size": ["S"]})', 't["day"] = pd.to_datetime(t["day"])']
    lines += ['t.set_index("day", inplace=True)', 'sizes(t.astype({"size": "category"}))']
    write(tmp_path, {"lab.py": "import pandas\ndef sizes(t):\n    return t", "calls.txt": "\n".join(lines)})
    with closing(Launcher()) as launcher:
        draft = draft_assignment(tmp_path / "lab.py", "lab", DraftOptions(tmp_path / "calls.txt"), Languages(launcher))
    written = "".join(draft.files()["checks.py"].split())
    assert '{"size":["S"]},index=[datetime(2031,2,14,0,0)],index_names=["day"],dtypes={"size":"category"}' in written
