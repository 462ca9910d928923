"""Everything that `checks.py` needs. docs/authoring.md describes each name."""

from hypothesis import example, given
from hypothesis import strategies as st

from grader.checks.answers import any_order, same_type
from grader.checks.declarations import calls_for, check, inputs_for, made, mistake, probe
from grader.checks.verdicts import Attempt, assume, attempt, expect, fail, raises, review, skip
from grader.model.values import Constant, Value
from grader.proxies.rules import forbid, require
from grader.proxies.run import Called, Printed, Run, Typed
from grader.proxies.student import Field, Student, Watched

__all__ = [
    "Attempt",
    "Called",
    "Constant",
    "Field",
    "Printed",
    "Run",
    "Student",
    "Typed",
    "Value",
    "Watched",
    "any_order",
    "assume",
    "attempt",
    "calls_for",
    "check",
    "example",
    "expect",
    "fail",
    "forbid",
    "given",
    "inputs_for",
    "made",
    "mistake",
    "probe",
    "raises",
    "require",
    "review",
    "same_type",
    "skip",
    "st",
]
