"""What students must write, and what they are given: functions, classes and their members."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from grader.model.types import ARRAY, ARRAY_MAKERS, Type


@lru_cache(maxsize=4096)  # Each declared name meets each of a file's.
def loose(name: str) -> str:
    """A name without case or punctuation, so that two spellings of it compare equal."""
    return re.sub(r"[\W_]", "", name).lower()


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


class Parameter(Struct, frozen=True):
    name: str
    type: Type
    default: str | None = None
    """The source text of its default value."""
    takes: Literal["position", "keyword", "other positions", "other keywords"] = "position"
    """`keyword` is keyword-only. The last two are `*args` (Java's `int... values`) and `**kwargs`."""


MemberKind = Literal["constructor", "method", "field", "function", "variable"]
"""A variable at the top level is taken for a function of the stated variables that it is computed from."""


class Member(Struct, frozen=True, dict=True):
    """A constructor, method, field or plain function, in the spelling of the assignment."""

    owner: str
    """Its class. A plain function can lie anywhere in the upload, so it is its own owner."""
    name: str
    kind: MemberKind
    type: Type
    parameters: tuple[Parameter, ...] = ()
    static: bool = False
    type_parameters: str = ""
    """As written before a generic Java method, such as `<E>`."""
    name_contains: str = ""
    """Any method whose name contains this text serves as well."""
    attribute: str = ""
    """In Python, a public attribute of this name serves in place of this getter or setter."""
    overload: bool | Literal["by type"] = False
    """An earlier member has this name too. Only `by type` has one that also takes as many parameters."""

    @cached_property
    def key(self) -> str:
        """What it is called in messages to a worker, and in a check's `record` and `script`."""
        plain = self.name if self.kind in ("function", "variable") else f"{self.owner}.{self.name}"
        if self.overload == "by type":
            return f"{plain}({', '.join(self.erased_types)})"
        return f"{plain}/{len(self.parameters)}" if self.overload else plain

    @property
    def erased_types(self) -> list[str]:
        """Of its parameters, as far as they can tell two overloads apart: `List<String>` is only a `List`."""
        return [_erased(parameter.type) for parameter in self.parameters]

    @property
    def is_about_its_class(self) -> bool:
        """A static method that takes nothing and is no factory, such as `count`. Only static state can matter to it."""
        return self.kind == "method" and self.static and not self.parameters and self.type.name != self.owner

    def after(self, earlier: Iterable["Member"]) -> "Member":
        """The member as it is when these are declared before it in its class."""
        counts = [len(other.parameters) for other in earlier if other.name == self.name]
        return replace(self, overload="by type" if len(self.parameters) in counts else bool(counts))

    def clashes_with(self, other: "Member") -> bool:
        """Whether one class cannot have both."""
        return self.name == other.name and (
            self.kind != other.kind or self.kind == "variable" or self.erased_types == other.erased_types
        )

    @property
    def pythonic(self) -> bool:
        return self.type.pythonic

    @cached_property
    def takes_arrays(self) -> bool:
        return any(each.type.name in ARRAY_MAKERS and each.type.kind in ("list", "dict") for each in self.parameters)

    @cached_property
    def takes_files(self) -> bool:
        return any(each.type.kind == "file" for each in self.parameters)

    @cached_property
    def takes_only_positions(self) -> bool:
        return all(parameter.takes == "position" for parameter in self.parameters)


def _erased(declared: Type) -> str:
    return f"{_erased(declared.arguments[0])}[]" if declared.name == ARRAY else declared.name


class ClassSpec(Struct, frozen=True):
    """A declared class."""

    name: str
    members: tuple[Member, ...] = ()
    """Its own, and those that it inherits."""
    provided: bool = False
    bases: tuple[str, ...] = ()
    constants: tuple[str, ...] = ()
    implements: tuple[Type, ...] | UnsetType = UNSET
    """Interfaces of the JDK. Unset if there are none, since saved answers carry a digest of this struct."""

    @property
    def library_interfaces(self) -> tuple[Type, ...]:
        return () if self.implements is UNSET else self.implements

    @property
    def only_functions(self) -> bool:
        """In Python, such a class may be a module of plain functions."""
        return bool(self.members) and all(member.static and member.kind == "method" for member in self.members)


class Interface(Struct, frozen=True, dict=True):
    """The declared classes and functions of an assignment."""

    classes: tuple[ClassSpec, ...] = ()
    functions: tuple[Member, ...] = ()
    """With the variables, which a check calls in the same way."""

    @property
    def variables(self) -> tuple[Member, ...]:
        return tuple(each for each in self.functions if each.kind == "variable")

    @property
    def written(self) -> tuple[ClassSpec, ...]:
        """The classes that students write."""
        return tuple(spec for spec in self.classes if not spec.provided)

    @property
    def provided(self) -> tuple[ClassSpec, ...]:
        return tuple(spec for spec in self.classes if spec.provided)

    @cached_property
    def members(self) -> dict[str, Member]:
        """Every member and function, by its key."""
        of_classes = [member for spec in self.classes for member in spec.members]
        return {member.key: member for member in (*of_classes, *self.functions)}

    @cached_property
    def class_named(self) -> dict[str, ClassSpec]:
        return {spec.name: spec for spec in self.classes}

    @cached_property
    def overloads(self) -> dict[str, list[Member]]:
        """By the key of the first: all the members of a class that share a name, as they are declared."""
        by_name: dict[tuple[str, str], list[Member]] = {}
        for member in self.members.values():
            by_name.setdefault((member.owner, member.name), []).append(member)
        return {namesakes[0].key: namesakes for namesakes in by_name.values() if len(namesakes) > 1}

    def lineage(self, name: str) -> list[str]:
        """The class, then its declared ancestors, the nearest first."""
        lineage = [name]
        for each in lineage:  # It grows.
            lineage += [base for base in self.class_named[each].bases if base not in lineage]
        return lineage

    def family_name(self, key: str) -> str:
        """One name for a member, its overloads and its copies in subclasses, since an heir inherits a fault too."""
        member = self.members[key]
        root = member.owner
        while (spec := self.class_named.get(root)) and spec.bases:
            root = spec.bases[0]
        return f"{root}.{member.name}"
