from dataclasses import dataclass, field
from enum import Enum, auto


class Size(Enum):
    SMALL = auto()
    LARGE = auto()


class TooBig(ValueError):
    """Raised for a shape that does not fit."""


@dataclass(frozen=True)
class Label:
    text: str
    tags: list[str] = field(default_factory=list)
