"""What `assignment.toml` declares: the interface, the items, the limits and the policy."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from grader.model.submission import SourceFile

SUFFIXES = {"python": ".py", "java": ".java"}
Points = Annotated[float, Meta(ge=0, le=100_000)]
Identifier = Annotated[str, Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]
Seconds = Annotated[float, Meta(gt=0, le=3600)]


def loose(name: str) -> str:
    """A name without case or punctuation, so that two spellings of it compare equal."""
    return re.sub(r"[\W_]", "", name).lower()


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


class Parameter(Struct, frozen=True):
    type: str
    name: str


class Member(Struct, frozen=True):
    """A constructor, method or field, in the handout's spelling and with Java's names for types."""

    owner: str
    name: str
    kind: Literal["constructor", "method", "field"]
    type: str
    parameters: tuple[Parameter, ...] = ()
    static: bool = False
    name_contains: str = ""
    """Any method whose name contains this text serves as well."""
    attribute: str = ""
    """In Python, a public attribute of this name serves in place of this getter or setter."""
    overload: bool = False
    """An earlier member has this name too, and another number of parameters."""

    @property
    def key(self) -> str:
        return f"{self.owner}.{self.name}" + f"/{len(self.parameters)}" * self.overload


class ClassSpec(Struct, frozen=True):
    name: str
    members: tuple[Member, ...] = ()
    provided: bool = False

    @property
    def only_functions(self) -> bool:
        """In Python, such a class may be a module of plain functions."""
        return bool(self.members) and all(member.static for member in self.members)


class Item(Struct, frozen=True, forbid_unknown_fields=True):
    id: Identifier
    title: str
    points: Annotated[float, Meta(gt=0, le=100_000)]
    extra_credit: bool = False


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    call_seconds: Seconds = 1
    check_seconds: Seconds = 20
    memory_mb: Annotated[int, Meta(ge=64, le=65_536)] = 256
    output_kb: Annotated[int, Meta(ge=1, le=4096)] = 1024
    file_mb: Annotated[int, Meta(ge=1, le=4096)] = 8


class Policy(Struct, frozen=True, forbid_unknown_fields=True):
    repair: bool = True
    repair_penalty: Points = 5
    due: Any = None
    """A time with its zone: a TOML date-time with an offset, or text such as "2031-02-14 23:59 Europe/Oslo"."""
    late_penalty: Points = 0
    """Points for each day or part of a day."""
    max_late_penalty: Points | None = None
    extensions: dict[str, Any] = {}
    """By student id, that student's own due time."""
    extra_credit_cap: Points | None = None


class Assignment(Struct, frozen=True):
    folder: Path
    id: str
    title: str
    classes: tuple[ClassSpec, ...]
    items: tuple[Item, ...]
    hidden_points: float
    """In a handout: what the checks that were left out are worth."""
    limits: Limits
    policy: Policy
    program: bool
    """Students also write a main program."""
    provided: dict[str, tuple[SourceFile, ...]]
    """For each language that the assignment takes, its own copies of the provided classes."""
    digest: str
    cases_digest: str

    @property
    def written(self) -> tuple[ClassSpec, ...]:
        """The classes that students write."""
        return tuple(spec for spec in self.classes if not spec.provided)

    @property
    def members(self) -> dict[str, Member]:
        return {member.key: member for spec in self.written for member in spec.members}
