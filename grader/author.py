"""Everything that `checks.py` needs. docs/reference/authoring.md describes each name."""

from hypothesis import example, given
from hypothesis import strategies as st

from grader.authoring.generation.runs import runs_like
from grader.checks import reading
from grader.checks.answers import any_order, same_type
from grader.checks.declarations import calls_for, check, inputs_for, made, mistake, probe
from grader.checks.proxies.rules import forbid, require
from grader.checks.proxies.student import Field, Student, Watched
from grader.checks.run import Run
from grader.checks.styles import exactly, ignoring, loosely, the_facts, the_numbers
from grader.checks.surroundings import with_file, with_typing
from grader.checks.transcript import Called, Printed, Typed
from grader.checks.verdicts import Attempt, assume, attempt, expect, fail, raises, review, skip
from grader.model.arrays import Array, DataFrame, Series
from grader.model.values import Constant, Value

__all__ = [
    "Array",
    "Attempt",
    "Called",
    "Constant",
    "DataFrame",
    "Field",
    "Printed",
    "Run",
    "Series",
    "Student",
    "Typed",
    "Value",
    "Watched",
    "any_order",
    "assume",
    "attempt",
    "calls_for",
    "check",
    "exactly",
    "example",
    "expect",
    "fail",
    "forbid",
    "given",
    "ignoring",
    "inputs_for",
    "loosely",
    "made",
    "mistake",
    "probe",
    "raises",
    "reading",
    "require",
    "review",
    "runs_like",
    "same_type",
    "skip",
    "st",
    "the_facts",
    "the_numbers",
    "with_file",
    "with_typing",
]
