#!/usr/bin/env python3
"""Week 4: functions."""
import functools
import heapq
import re
from datetime import date
from pathlib import Path
from typing import Callable, Dict, Iterable, List, Literal, Optional, TypeVar

Item = TypeVar("Item")
Grid = List[List[int]]
TAX = 0.25
PRICES = {"tea": 3, "bun": 2}
_WORD = re.compile(r"[a-z]+")
calls = 0


def _words(text):
    if not isinstance(text, str):
        raise TypeError("secret")
    return _WORD.findall(text.lower())


# How many words the text has.
# Capitals do not matter.
def wordCount(text):
    return len(_words(text))


def price(name: str, count: int = 1, *, rate: float = TAX) -> float:
    """The price of `count` things, with tax.

    >>> price("tea")
    3.75
    >>> price("bun", 2)
    5.0
    >>> price("bun", count=3, rate=0.5)
    9.0
    """
    assert name in PRICES, "unknown"
    assert count >= 0
    return PRICES[name] * count * (1 + rate)


@functools.lru_cache(maxsize=None)
def fib(n):  # the slow way
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def first(items: List[Item]) -> Item:
    for item in items:
        return item


def index_of(values: list,  # any order
             wanted) -> int:
    for place, value in enumerate(values):
        if value == wanted:
            return place


def half(n: int) -> int:
    return n / 2


def transpose(grid: Grid) -> "Grid":
    return [list(row) for row in zip(*grid)]


def keep(test, values):
    return [value for value in values if test(value)]


def fold(join: Callable[[str, str], str], words: Iterable[str], start: Optional[str] = None) -> str:
    return functools.reduce(join, words, start or "")


def total(*amounts: int, **unused):
    return heapq.nsmallest(1, [sum(amounts)])[0]


def distance(p, q):
    return abs(p[0] - q[0]) + abs(p[1] - q[1])


def convert(amount: float, unit: Literal["km", "mile"]) -> float:
    return amount * 1.6 if unit == "mile" else amount


def evens(limit):
    yield from range(0, limit, 2)


def weekday(day):
    return day.weekday()


def check(student, example, check):
    return student + example + check


def sum_(pairs):
    return sum(pairs.values())


def play(unknown):
    global calls
    calls += 1
    return unknown, calls


square = lambda n: n * n


def size_of(path: Path) -> int:
    return path.stat().st_size


async def later(n: int):
    return n


def ask():
    return int(input("How many? "))


def main():
    numbers = [3, 1, 2]
    print(index_of(numbers, 2), keep(lambda n: n > 1, numbers), wordCount('say "hi"'))
    for n in range(3):
        print(f"{fib(n)} {square(n + 1)}")
    print(distance((0, 0), (3, 4.5)), list(evens(7)), weekday(date(2031, 2, 14)), square(-2))
    print(check(1, 2, 3), sum_({"a": 1, "b": 2}))
    try:
        wordCount(5)
    except TypeError:
        pass


if __name__ == "__main__":
    main()
