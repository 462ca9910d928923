"""What the judge knows of the checks without importing them, so that a passing run need not load Hypothesis."""

from functools import cached_property
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from grader.cache import read_cached, sweep, write_cached
from grader.checks.outside import outside_reads
from grader.model.spec import Assignment, Item
from grader.storage import digest, engine_digest

if TYPE_CHECKING:
    from grader.checks.cases import Case
    from grader.checks.suite import Suite


class Planned(Struct, frozen=True):
    name: str
    item: str
    title: str
    share: float
    cases: int
    hidden: bool
    gate: bool = False


class _Summary(Struct):
    checks: list[Planned]
    twins: dict[str, list[str]]


class Plan:
    def __init__(self, assignment: Assignment, cache: bool, cases: "dict[str, list[Case]] | None" = None) -> None:
        """`cases` stand in for the saved ones while those are being chosen."""
        self.assignment = assignment
        if cases is not None:
            self.cases = cases
        key = digest([engine_digest(), assignment.digest, "plan"])
        if stored := cache and read_cached(key):
            summary = msgspec.json.decode(stored, type=_Summary)
        else:
            summary = self._summarise()
            if cache and not outside_reads(assignment.folder):
                write_cached(key, msgspec.json.encode(summary))
                sweep()
        self.checks, self.twins = summary.checks, summary.twins

    def checks_of(self, item: Item) -> list[Planned]:
        return [check for check in self.checks if check.item == item.id]

    @cached_property
    def suite(self) -> "Suite":
        from grader.checks.suite import load_suite

        return load_suite(self.assignment)

    @cached_property
    def cases(self) -> "dict[str, list[Case]]":
        from grader.checks.cases import cases_for

        return cases_for(self.suite, self.assignment)

    def _summarise(self) -> _Summary:
        checks = [
            Planned(name, check.item, check.title, check.share, len(self.cases[name]), check.hidden, check.gate)
            for name, check in self.suite.checks.items()
        ]
        return _Summary(checks, {name: cls.field_names() for name, cls in self.suite.twins.items()})
