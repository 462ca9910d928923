"""Everything that `checks.py` needs. docs/authoring.md describes each name."""

from hypothesis import example, given
from hypothesis import strategies as st

from grader.assignment.declarations import Value, check, mistake, probe
from grader.assignment.verdicts import Attempt, assume, attempt, expect, fail, raises, review, skip
from grader.judge.dialogue import Called, Printed, Run, Typed
from grader.judge.proxies import Field, Student, Watched
from grader.model.calls import Constant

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
    "assume",
    "attempt",
    "check",
    "example",
    "expect",
    "fail",
    "given",
    "mistake",
    "probe",
    "raises",
    "review",
    "skip",
    "st",
]
