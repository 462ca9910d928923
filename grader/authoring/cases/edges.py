"""Try the solution where its own slips are likeliest: on inputs that are empty, zero, one or negative.

Each edge is an ordinary case with one value changed. They are only shown to the author, and are never saved.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from grader.assignment.cases import Case, files_of_case
from grader.authoring.cases.preview import shown
from grader.authoring.draft.layout import call, one_line
from grader.authoring.draft.values import code_of
from grader.authoring.solution.answering import Tried
from grader.authoring.solution.solution import Solution
from grader.checks.declarations import Check
from grader.checks.verdicts import Failed
from grader.languages.capabilities.fairness import FairInputs
from grader.model.conditions import Condition, Kind
from grader.model.interface import Member
from grader.model.overview import Edge
from grader.model.values import EnumConstant, New, Thrown, Value, found_in
from grader.sandbox.protocol.codec import Decoder, compact, encode_inputs

TICKS = 2_000_000
"""For one edge. A negative number often makes a loop endless, and nobody should wait for that."""
MOST_TYPED_LINES = 3
Inputs = dict[str, Any]


class _Kind(NamedTuple):
    """One kind of edge, for a value that is of the right type for it."""

    value: Any
    is_like: Callable[[Any], bool]
    ruled_out_by: tuple[Kind, int] | None = None


@dataclass(frozen=True)
class _Place:
    """One value of the ordinary case."""

    value: Any
    put: Callable[[Any], Inputs]
    """Gives the case with another value there."""
    seen: Callable[[Inputs], list[Any]]
    """Gives the values that a case has there."""
    member: Member | None = None
    parameter: str = ""


def edges_of(solution: Solution, check: Check, ordinary: Case, saved: Sequence[Case]) -> list[Edge]:
    """`saved` are the inputs of all the item's cases that are like this check's."""
    interface = solution.runner.plan.assignment.interface
    decode = Decoder({}, frozenset(interface.class_named)).decode_saved
    base, *cases = ({name: decode(case[name]) for name in check.parameters} for case in (ordinary, *saved))
    examples = list(check.examples)
    trials: dict[str, tuple[Inputs, bool, str, str]] = {}
    if check.about and check.about.is_sequence:
        sequences = (other for other in solution.checks.values() if other.about and other.about.is_sequence)
        examples = [each for other in sequences if other.parameters == check.parameters for each in other.examples]
        base = _on_a_new_object(base, interface.members[check.about.key])
        is_asked = (
            any(_starts_alike(case, base) for case in cases) or check.about.key in solution.answerer.behaviour.queries
        )
        trials[compact(encode_inputs(base))] = base, is_asked, "", ""
    file_names = list(files_of_case(ordinary))
    for place in (each for each in _places(solution, check, base) if each.value not in file_names):
        for kind in _kinds(place):
            is_asked = any(map(kind.is_like, (value for case in cases for value in place.seen(case))))
            # An assert that an example trips would be required, and rule nothing out.
            is_an_example = any(map(kind.is_like, (value for each in examples for value in place.seen(each))))
            assertion = "" if is_an_example else _assertion(solution, place, kind)
            inputs = place.put(kind.value)
            trials.setdefault(
                compact(encode_inputs(inputs)), (inputs, is_asked, assertion, place.member.name if place.member else "")
            )
    with solution.runner.connection.allowance.capped(TICKS):
        tried = solution.answerer.try_all(check, [ordinary | encode_inputs(inputs) for inputs, *_ in trials.values()])
    edges = (_edge(solution, check, each, *trial) for each, trial in zip(tried, trials.values(), strict=True))
    return list(filter(None, edges))


def _edge(
    solution: Solution, check: Check, tried: Tried, inputs: Inputs, is_asked: bool, assertion: str, member: str
) -> Edge | None:
    """None if the value is not one that can be passed, as an empty text is no `char`."""
    case = shown(tried, solution.runner) if isinstance(tried.obstacle, Failed | None) else None
    if case is None:
        return None
    if isinstance(tried.obstacle, Failed):
        return Edge(case, "ruled out" if tried.obstacle.actual == Thrown("AssertionError") else "unanswered")
    if is_asked:
        return Edge(case, "asked", assertion, f"at the start of {member}")
    has_objects = any(True for _ in found_in(list(inputs.values()), (New, EnumConstant, Value)))
    has_more = tried.inputs.keys() != inputs.keys()  # Such as files, which the line would lack.
    example = "" if has_objects or has_more else one_line(call("@example", list(map(code_of, inputs.values()))))
    return Edge(case, "not asked", example, f"above def {check.name} in checks.py")


def _assertion(solution: Solution, place: _Place, kind: _Kind) -> str:
    fairness = solution.selection.language.get(FairInputs)
    if not (fairness and place.member and kind.ruled_out_by):
        return ""
    condition = Condition(place.member.key, kind.ruled_out_by[0], place.parameter, kind.ruled_out_by[1])
    return fairness.assertion(condition, {each.name: each.type for each in place.member.parameters})


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _kinds(place: _Place) -> Iterator[_Kind]:
    value = place.value
    if _is_number(value):
        number = type(value)
        yield _Kind(number(0), lambda each: _is_number(each) and each == 0, ("not zero", 0))
        yield _Kind(number(-1), lambda each: _is_number(each) and each < 0, ("at least", 0))
        yield _Kind(number(1), lambda each: _is_number(each) and each == 1)
    elif isinstance(value, str | list | set | dict):
        kind = type(value)
        yield _Kind(kind(), lambda each: type(each) is kind and not each, ("shortest", 1))
        if isinstance(value, list) and value and all(map(_is_number, value)):
            negative = [-abs(each) or each - 1 for each in value]
            yield _Kind(negative, _has_a_negative, ("elements at least", 0))
        if isinstance(value, str | list) and value:
            yield _Kind(value[:1], lambda each: type(each) is kind and len(each) == 1)


def _has_a_negative(value: Any) -> bool:
    return isinstance(value, list) and any(_is_number(each) and each < 0 for each in value)


def _places(solution: Solution, check: Check, base: Inputs) -> Iterator[_Place]:
    members = solution.runner.plan.assignment.interface.members
    if check.about is None:
        for name, run in base.items():
            if isinstance(run, dict) and run.keys() <= {"args", "typed", "files"}:
                yield from _places_in_a_run(base, name)
    elif check.about.is_sequence:
        yield from _places_in_the_last_call(base, members[check.about.key])
    else:
        member = members[check.about.key]
        for name, parameter in zip(check.parameters, member.parameters, strict=False):
            if name not in check.about.strategies:  # The author has said what it holds.
                put, seen = partial(_with, base, name), partial(_argument, name)
                yield _Place(base[name], put, seen, member, parameter.name)


def _with(inputs: Inputs, name: str, value: Any) -> Inputs:
    return inputs | {name: value}


def _argument(name: str, inputs: Inputs) -> list[Any]:
    return [inputs[name]]


def _on_a_new_object(inputs: Inputs, member: Member) -> Inputs:
    """The sequence with only its first step, and one call of the member."""
    ((name, steps),) = inputs.items()
    return {name: [steps[0], *[step for step in steps[1:] if step[0] == member.name][-1:]]}


def _starts_alike(one: Inputs, other: Inputs) -> bool:
    (steps,), (start,) = one.values(), other.values()
    return [step[0] for step in steps[: len(start)]] == [step[0] for step in start]


def _places_in_the_last_call(base: Inputs, member: Member) -> Iterator[_Place]:
    ((name, (*earlier, last)),) = base.items()

    def put(at: int, value: Any) -> Inputs:
        return {name: [*earlier, [*last[:at], value, *last[at + 1 :]]]}

    def seen(at: int, inputs: Inputs) -> list[Any]:
        return [step[at] for step in inputs[name] if step[0] == last[0] and len(step) > at]

    for at, parameter in zip(range(1, len(last)), member.parameters, strict=False):
        yield _Place(last[at], partial(put, at), partial(seen, at), member, parameter.name)


def _places_in_a_run(base: Inputs, name: str) -> Iterator[_Place]:
    """Its first lines and arguments, and its files. What looks like a number is varied as one."""
    run = base[name]

    def put(part: str, at: Any, value: Any) -> Inputs:
        changed = dict(run[part]) if part == "files" else list(run[part])
        changed[at] = str(value)
        return base | {name: run | {part: changed}}

    def seen(part: str, at: Any, inputs: Inputs) -> list[Any]:
        given = inputs[name].get(part, {})
        return [_read(text) for text in (given.values() if part == "files" else given[at : at + 1] if given else ())]

    for part in ("typed", "args"):
        for at, text in enumerate(run.get(part, [])[:MOST_TYPED_LINES]):
            if text not in run.get("files", ()):
                yield _Place(_read(text), partial(put, part, at), partial(seen, part, at))
    for path, text in run.get("files", {}).items():
        yield _Place(text, partial(put, "files", path), partial(seen, "files", path))


def _read(text: Any) -> Any:
    is_a_number = isinstance(text, str) and re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text)
    return (float(text) if "." in text else int(text)) if is_a_number else text
