"""Values that cross between judge and worker, and the record of a call."""

from dataclasses import dataclass
from typing import Any, Literal

from grader.model.spec import Member

Json = Any


@dataclass(frozen=True)
class Ref:
    """One of the student's objects, which stays in the worker."""

    number: int
    class_name: str
    epoch: int
    """Numbers start again with each case; the epoch tells them apart."""


@dataclass(frozen=True)
class Opaque:
    """A value that is not plain data. It equals nothing that a check expects."""

    type_name: str
    equals_everything: bool = False


@dataclass(frozen=True)
class New:
    """An object for the worker to construct at the place where it is used."""

    class_name: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Constant:
    """Source text that stands for a value in a repro, such as `Colour.RED`."""

    source: str


@dataclass(frozen=True)
class Thrown:
    """An exception as an outcome, by its Java name if expected and by its real name if seen."""

    name: str


@dataclass
class Call:
    """One step of a case, with what a repro needs to print it."""

    action: Literal["new", "blank", "call", "get", "set", "fields"]
    class_name: str
    member: Member | None = None
    target: Ref | None = None
    arguments: tuple[Any, ...] = ()
    result: Any = None
    watched: bool = False
    quiet: bool = False
    """It only observes, so a repro can do without it unless it is the call that fails."""
    step: Json = None
    reply: Json = None
