import re

from grader.author import Student, check, example, expect, fail, given, raises, st

NUMBERS = st.lists(st.integers(-99, 99), min_size=1, max_size=6)


@check("mean", share=2, cases=30)
@given(values=NUMBERS)
def mean_is_sum_over_count(student: Student, values: list[int]) -> None:
    """mean gives the average"""
    expect(student.Tools.mean(values), sum(values) / len(values), tolerance=1e-9)


@check("mean", hidden=True)
def mean_of_nothing(student: Student) -> None:
    """mean refuses an empty array"""
    with raises("IllegalArgumentException"):
        student.Tools.mean([])


@check("double-all", cases=30)
@given(values=NUMBERS)
def doubles_in_place(student: Student, values: list[int]) -> None:
    """doubleAll changes the array that it is given"""
    watched = student.watch(student.Tools.doubleAll, values)
    expect(watched.arguments[0], [2 * value for value in values], about="the array afterwards")


@check("tally", cases=30)
@given(words=st.lists(st.sampled_from(["a", "b", "é"]), max_size=6))
def counts_each_word(student: Student, words: list[str]) -> None:
    """tally says how often each word occurs"""
    expect(student.Tools.tally(words), {word: words.count(word) for word in words})


@check("count-down", cases=5)
@given(start=st.integers(0, 9))
@example(2)
def prints_each_number(student: Student, start: int) -> None:
    """countDown prints the numbers down to 1, one on each line"""
    printed = student.watch(student.Tools.countDown, start).printed
    expect(printed.split(), [str(n) for n in range(start, 0, -1)], about="the lines printed")


# A fair die misses a side in 200 rolls with a chance of at most 6 * (5/6)^200, about one in 10^15.
@check("die", chance=True)
def rolls_every_side(student: Student) -> None:
    """roll gives 1 to 6, and a die has no public field"""
    die = student.Die()
    if {die.roll() for _ in range(200)} != set(range(1, 7)):
        fail("200 rolls did not give exactly the numbers 1 to 6.")
    for field in student.fields(die):
        if not field.private:
            fail(f"The field {field.name} is not private.")


@check("game", cases=10)
@given(rolls=st.lists(st.integers(1, 6), min_size=1, max_size=5))
def adds_up_the_rolls(student: Student, rolls: list[int]) -> None:
    """The program asks how many dice to roll, and ends by printing their sum"""
    left = iter(rolls)
    run = student.run_main([str(len(rolls))], script={"Die.roll": lambda run, call: next(left, 1)})
    if not (run.ended and run.replies) or re.findall(r"-?\d+", run.replies[-1])[-1:] != [str(sum(rolls))]:
        run.fail(f"The dice show {rolls}, so the last number printed must be {sum(rolls)}.")
