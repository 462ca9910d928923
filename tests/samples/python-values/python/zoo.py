"""One small piece of ordinary code for each kind of value."""

import math
import sys
from abc import ABC, abstractmethod
from collections import namedtuple
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum


def bounds(values):
    return min(values), max(values)


def pairs(values):
    return [(value, 1) for value in values]


def flipped(data):
    return data[::-1]


def by_corner(points):
    return {point: frozenset(point) for point in points}


def factorial(n):
    return math.factorial(n)


def due(day, price):
    return day + timedelta(days=14), price * 2


def last_index(values, wanted):
    return len(values) - 1 - values[::-1].index(wanted)


def count_a(text):
    return text.count("a")


def upto(n):
    return list(range(n))


def evens(start):
    while True:
        yield start
        start += 2


def adder(amount):
    return lambda x: x + amount


def keep(test, values):
    return [value for value in values if test(value)]


def dearest(wallets, key):
    return sorted(wallets, key=key)[-1]


def total(numbers):
    return sum(numbers)


def greet(name, *others, mark="!"):
    return f"Hi {' and '.join([name, *others])}{mark}"


def root(x):
    if x < 0:
        raise ValueError(f"{x} is negative")
    return math.isqrt(x)


def shout(text):
    print("working", file=sys.stderr)
    print(text.upper())


class Money:
    def __init__(self, cents=0):
        self.cents = cents

    def __add__(self, other):
        return Money(self.cents + other.cents)

    def __rmul__(self, times):
        return Money(times * self.cents)

    def __iadd__(self, other):
        self.cents += other.cents
        return self

    def __lt__(self, other):
        return self.cents < other.cents

    def __eq__(self, other):
        return self.cents == other.cents

    def __hash__(self):
        return hash(self.cents)

    def __str__(self):
        return f"{self.cents}c"


def wallets(names):
    return {name: [Money(len(name))] for name in names}


def tally(amounts):
    return {Money(cents): amounts.count(cents) for cents in amounts}


class Shelf:
    made = 0

    def __init__(self):
        self._books = []
        Shelf.made += 1

    def put(self, book):
        self._books.append(book)

    def __len__(self):
        return len(self._books)

    def __getitem__(self, index):
        return self._books[index]

    def __setitem__(self, index, book):
        self._books[index] = book

    def __contains__(self, book):
        return book in self._books

    def __iter__(self):
        yield from self._books


@dataclass
class Node:
    value: int
    rest: "Node | None" = None


def push(head, value):
    return Node(value, head)


def last(head):
    return head if head.rest is None else last(head.rest)


class Animal(ABC):
    @abstractmethod
    def noise(self): ...

    def twice(self):
        return self.noise() * 2


class Dog(Animal):
    def noise(self):
        return "woof"


def adopt():
    return Dog()


class Size(Enum):
    SMALL = 1
    LARGE = 2


def other(size):
    return Size.LARGE if size is Size.SMALL else Size.SMALL


Point = namedtuple("Point", "x y")


def mirror(point):
    return Point(point[1], point[0])
