"""Keep a wrong method from costing a second item: that of the program which uses its class.

With each run of the solution's program, the answers that its classes gave are saved. If a student's run differs, and a
member that is known to be wrong had a part in it, the program is run again with those answers in place of its own
classes'. If it then does as the solution did, the case passes. If not, the case shows nothing about the program.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from grader.assignment.cases import MadeCall, Ran
from grader.checks.observations import Culprit
from grader.checks.proxies.dialogue import Dialogue, Start
from grader.checks.run import Run
from grader.checks.session.session import Session
from grader.checks.transcript import Called, Typed
from grader.checks.verdicts import Failed, OverLimit, Skipped
from grader.model.interface import Interface
from grader.model.storage import digest
from grader.model.values import Ref, mapped
from grader.sandbox.protocol.codec import encode

MAX_SAVED_CALLS, LONGEST_SAVED_ANSWER = 100, 1000


def methods_to_write(interface: Interface) -> list[str]:
    """The keys of those that need an object."""
    members = (member for spec in interface.written for member in spec.members)
    return [member.key for member in members if member.kind == "method" and not member.static]


def calls_of_the_solution(session: Session, start: Start) -> list[MadeCall]:
    """It runs the program once more, so that the check's own run is as a student's will be."""
    run = _run_aside(session, start, {})
    return _calls_in(run)[:MAX_SAVED_CALLS] if run else []


def excuse(
    failure: Failed,
    session: Session,
    start: Start,
    expected: Ran,
    culprits: Sequence[Culprit],
    match: Callable[[Run], None],
) -> None:
    """Return if the program is right, given right answers. Raises `failure` if no culprit can have caused it."""
    if not culprits:
        raise failure
    interface = session.interface

    def answer(run: Run, call: Called) -> Any:
        *earlier, now = _calls_in(run)
        saved = [each.gave for each in expected.calls if each.question == now.question]
        if not saved or len(earlier) >= MAX_SAVED_CALLS:
            return call.result
        gave = saved[min(sum(each.question == now.question for each in earlier), len(saved) - 1)]
        return call.result if gave is None else session.decoder.decode_saved(gave)

    gives_values = {each.to for each in expected.calls if each.gave is not None} & set(methods_to_write(interface))
    again = _run_aside(session, start, dict.fromkeys(sorted(gives_values), answer))
    # A call that throws is not recorded. If only one member is wrong, that the solution calls it is evidence enough.
    calls = [*(_calls_in(again) if again else ()), *(expected.calls if len(culprits) == 1 else ())]
    called = {interface.family_name(each.to): each.to for each in calls if each.to in interface.members}
    constructors = [key for key, member in interface.members.items() if member.kind == "constructor"]
    used = {name.partition(".")[0] for name in called}
    called |= {name: key for key in constructors if (name := interface.family_name(key)).partition(".")[0] in used}
    cause = next((called[each.member] for each in culprits if each.member in called), None)
    if cause is None:
        raise failure
    with suppress(Failed):
        if again:
            return match(again)
    failure.cause = cause
    raise Skipped(failure)


def _run_aside(session: Session, start: Start, script: dict[str, Callable[[Run, Called], Any]]) -> Run | None:
    """With the calls of all methods recorded. No report shows it. None if it cannot be repeated, or is too long."""
    if callable(start.typed) or start.script:
        return None
    try:
        return Dialogue(session, replace(start, record=methods_to_write(session.interface), script=script)).play()
    except OverLimit:
        return None
    finally:
        session.runs.pop()


def _calls_in(run: Run) -> list[MadeCall]:
    calls, typed = list[MadeCall](), 0
    for event in run.events:
        typed += isinstance(event, Typed)
        if isinstance(event, Called) and len(calls) <= MAX_SAVED_CALLS:
            given = repr(mapped(event.arguments, lambda part: None if isinstance(part, Ref) else part))
            is_short = type(event.result) in (bool, int, float, str) and len(repr(event.result)) < LONGEST_SAVED_ANSWER
            calls.append(MadeCall(event.method, typed, digest([given])[:6], encode(event.result) if is_short else None))
    return calls
