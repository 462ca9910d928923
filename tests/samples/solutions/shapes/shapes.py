import math
from abc import ABC, abstractmethod
from collections import namedtuple
from dataclasses import dataclass
from enum import Enum

from kinds import Label, Size, TooBig

Pair = namedtuple("Pair", "left right")


class Turn(Enum):
    LEFT = -1
    RIGHT = 1

    def opposite(self):
        return Turn(-self.value)


class Shape(ABC):
    """Anything with an area."""

    @abstractmethod
    def area(self) -> float: ...

    def size(self) -> Size:
        return Size.LARGE if self.area() > 10 else Size.SMALL


class Circle(Shape):
    """
    >>> c = Circle(2)
    >>> c.radius = 3
    >>> c.grow(1.5)
    >>> c.area()
    63.6
    """

    made = 0

    def __init__(self, radius):
        self.radius = radius
        Circle.made += 1

    @property
    def radius(self):
        return self._radius

    @radius.setter
    def radius(self, value):
        if value > 100:
            raise TooBig(value)
        self._radius = value

    def grow(self, factor=2):
        self.radius = self._radius * factor

    def area(self):
        return math.pi * self._radius**2

    def each(self, action):
        return action(self._radius)


class Square(Shape):
    def __init__(self, side: int, name: str = "square"):
        self.side, self.name = side, name

    def area(self): return self.side * self.side

    @classmethod
    def unit(cls) -> "Square":
        return cls(1)


class Tile(Square):
    def __str__(self):
        return f"tile of {self.side}"


@dataclass(order=True)
class Vector:
    x: int
    y: int = 0

    def __post_init__(self):
        if abs(self.x) > 50:
            raise ValueError("too far")

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor)

    def __hash__(self):
        return 31 * self.x + self.y


class Node:
    def __init__(self, value, rest=None):
        self.value = value
        self.rest = rest


def length(node):
    return 0 if node is None else 1 + length(node.rest)


def largest(shapes, size):
    return max((shape for shape in shapes if shape.size() is size), key=lambda shape: shape.area())


def caption(label: Label) -> Pair:
    return Pair(label.text, len(label.tags))
