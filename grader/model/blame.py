"""Which member is at fault when a sequence of calls goes wrong."""

from msgspec import Struct

from grader.model.interface import Interface


class Culprit(Struct, frozen=True, array_like=True):
    member: str
    """Its `family_name`."""
    changes_state: bool
    """It leaves the object in a wrong state. Otherwise it only answers wrongly."""

    def explains(self, member: str, steps: tuple[str, ...]) -> bool:
        """Whether it accounts for a wrong answer of `member` after these steps."""
        return self.member in steps if self.changes_state else self.member == member


def family_name(interface: Interface, key: str) -> str:
    """One name for a member, its overloads and its copies in subclasses, since an heir inherits a fault too."""
    member = interface.members[key]
    root = member.owner
    while (spec := interface.class_named.get(root)) and spec.bases:
        root = spec.bases[0]
    return f"{root}.{member.name}"
