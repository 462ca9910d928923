"""Put an outcome into words: what ran, what happened, and what to try."""

import re
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from grader.assignment.declarations import Check
from grader.assignment.verdicts import UNSTATED, Failed, Undecided, attempt
from grader.judge.cases import Case
from grader.judge.proxies import Student
from grader.judge.runner import Outcome, Runner
from grader.judge.session import COSTLY, Session
from grader.judge.smallest import smallest
from grader.languages.repro import Dialect, essential
from grader.model.calls import Call, Opaque, Thrown
from grader.model.mistakes import COMMON, UNUSABLE_MEMBER
from grader.model.result import Failure, Mistake
from grader.model.spec import Member

_NOTHING_TO_DIAGNOSE = COSTLY | UNUSABLE_MEMBER


def explain(runner: Runner, check: Check, cases: Sequence[Case], outcome: Outcome) -> Failure:
    reason = outcome.reason
    if isinstance(reason, Undecided):
        message = "The evidence does not settle this check."
        return Failure(
            check=check.name, title=check.title, message=message, question=reason.question, transcript=reason.transcript
        )
    if outcome.status == "skipped":
        message = "This check could not be set up, because something that it needs does not work."
        if reason is None:
            return Failure(check=check.name, title=check.title, message=message)
        cause = _failure(runner, check, replace(outcome, calls=essential(outcome.calls)))
        return msgspec.structs.replace(cause, message=f"{message} {cause.message}")
    return _failure(runner, check, smallest(runner, check, cases, outcome))


def _failure(runner: Runner, check: Check, outcome: Outcome) -> Failure:
    reason, calls, worker = outcome.reason, outcome.calls, runner.worker
    assert isinstance(reason, Failed)
    dialect = worker.language.dialect(worker.language, worker.bindings, worker.program)
    actual = reason.actual
    if actual is UNSTATED and isinstance(reason.expected, Thrown) and calls:
        actual = calls[-1].result if calls[-1].member and calls[-1].member.type != "void" else UNSTATED
    expected_text = None if reason.expected is UNSTATED else dialect.show(reason.expected)
    actual_text = _actual_text(dialect, actual, reason)
    message, remark = _sentences(reason, expected_text, actual_text)

    tested = _tested(check, reason, calls)
    binding = worker.bindings.get(reason.cause or (tested.key if tested else ""))
    defined = binding.location if binding and not reason.transcript else None
    if defined:
        defined = msgspec.structs.replace(defined, file=worker.path(defined.file))
    mistakes = _mistakes(runner, check, reason, outcome)
    hint = check.hint if outcome.status == "failed" else ""
    return Failure(
        check=check.name,
        title=check.title,
        message=message,
        expected=expected_text,
        actual=actual_text,
        repro=dialect.program(calls, remark) if calls and not reason.transcript else None,
        hint=" ".join(f"{mistake.title}. {mistake.hint}" for mistake in mistakes) or hint or None,
        mistakes=mistakes,
        member=binding.name if binding else None,
        location=reason.trace[0] if reason.trace else defined,
        trace=reason.trace,
        transcript=reason.transcript,
    )


def _tested(check: Check, reason: Failed, calls: Sequence[Call]) -> Member | None:
    """A wrong value often shows in a getter that is right, so the method that the title names comes first."""
    members = [call.member for call in reversed(calls) if call.member and not call.quiet]
    wrong_value = not reason.mistake and not isinstance(reason.actual, Thrown)
    words = re.findall(r"\w+", check.title)[:1] if wrong_value else []
    return next((member for member in members if member.name in words), members[0] if members else None)


def _actual_text(dialect: Dialect, actual: object, reason: Failed) -> str | None:
    if isinstance(actual, Thrown):
        return actual.name
    if actual is UNSTATED:
        return "no exception" if isinstance(reason.expected, Thrown) else None
    return dialect.show(actual)


def _sentences(reason: Failed, expected: str | None, actual: str | None) -> tuple[str, str]:
    """The message, and the comment on the repro's last line."""
    if expected is None:
        if isinstance(reason.actual, Thrown):
            return reason.message, f"expected no exception, got {actual}"
        return reason.message + (f" It returned {actual}." if actual else ""), reason.message
    comparison = f"expected {expected}, got {actual}"
    if reason.mistake == "not-started":
        return reason.message, comparison
    if isinstance(reason.actual, Thrown):
        return f"Expected {expected}, but {reason.message}", comparison
    remark = f"{reason.message}: {comparison}" if reason.message else comparison
    return remark[0].upper() + remark[1:] + ".", remark


def _common_mistakes(reason: Failed) -> tuple[Mistake, ...]:
    if reason.actual == Thrown("NameError"):
        return (COMMON["unknown-name"],)
    if isinstance(reason.actual, Opaque) and reason.actual.type_name.endswith(("Error", "Exception")):
        return (COMMON["returns-exception"],)
    return (COMMON[reason.mistake],) if reason.mistake else ()


def _mistakes(runner: Runner, check: Check, reason: Failed, outcome: Outcome) -> tuple[Mistake, ...]:
    common = _common_mistakes(reason)
    if reason.mistake == "does-not-compile":
        repairs = runner.worker.program.repairs
        return tuple(r.mistake for r in repairs if r.mistake and r.method in reason.message.split())[:1] or common
    suspects = [mistake for mistake in runner.plan.suite.mistakes if check.item in mistake.items]
    never_assigned = reason.mistake == "missing-member" and any(call.action == "get" for call in outcome.calls[-1:])
    if (reason.mistake in _NOTHING_TO_DIAGNOSE and not never_assigned) or not suspects or outcome.status == "skipped":
        return common

    def diagnose(session: Session) -> tuple[Mistake, ...]:
        present = []
        for suspect in suspects:
            session.begin_case()
            if attempt(suspect.function, Student(session)).value:
                present.append(Mistake(suspect.id, suspect.doc.partition("\n")[0], suspect.hint))
        return tuple(present)

    if check.item not in runner.diagnoses:
        runner.diagnoses[check.item] = runner.in_session(diagnose)
    return runner.diagnoses[check.item] or common
