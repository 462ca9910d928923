"""The checks. After changing a @given or an @example, run `grader cases` on this folder."""

from grader.author import Student, attempt, check, example, expect, given, mistake, raises, st

NAMES = st.sampled_from(["tea", "jam", "rice", "soap"])
PRICES = st.integers(0, 5000).map(lambda cents: cents / 100)
GOODS = st.lists(st.tuples(NAMES, PRICES), max_size=6)


def filled(student: Student, goods: list[tuple[str, float]]):
    # If add itself fails, the item that tests add pays for it, and this case is skipped.
    with student.preparing():
        basket = student.Basket()
        for name, price in goods:
            basket.add(name, price)
    return basket


@check("total", hint="Add each price to the total, even if the same thing is in the basket already.")
@given(goods=GOODS)
@example([])
@example([("tea", 0.0), ("tea", 0.5)])
def total_is_the_sum(student: Student, goods: list[tuple[str, float]]) -> None:
    """total gives the sum of the prices that were added"""
    basket = student.Basket()
    for name, price in goods:
        basket.add(name, price)
    expect(basket.total(), float(sum(price for _, price in goods)), tolerance=1e-9)


@check("bad-price", hint="Test the price before changing anything.")
@given(goods=GOODS, cents=st.integers(1, 500))
@example([], 1)
def refuses_a_negative_price(student: Student, goods: list[tuple[str, float]], cents: int) -> None:
    """add refuses a negative price as an illegal argument"""
    basket = filled(student, goods)
    with raises("IllegalArgumentException"):
        basket.add("tea", -cents / 100)


@mistake("keeps-last-price", "total", hint="= replaces the total. Use += to add to it.")
def keeps_last_price(student: Student) -> bool:
    """The total is only the last price"""
    return attempt(filled(student, [("tea", 2.0), ("jam", 3.0)]).total).gave(3.0)
