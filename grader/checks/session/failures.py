"""Say in a sentence what went wrong with a call that gave no result."""

from collections.abc import Iterable
from functools import partial
from itertools import zip_longest

from grader.checks.verdicts import Failed, Threw
from grader.languages.base import Language
from grader.model.result import Location
from grader.model.values import Thrown
from grader.model.wording import cut
from grader.sandbox.protocol.codec import Malformed
from grader.sandbox.protocol.messages import Accident, Frame, Raised

FATAL_ACCIDENTS = {
    "endless-loop",
    "too-slow",
    "waits-forever",
    "endless-output",
    "out-of-memory",
    "process-died",
    "thread-left-running",
}
"""Accidents that take long or leave the state unfit for use. They are never provoked twice."""
ENDLESS = {"endless-loop", "endless-output"}
"""A worker that has stopped one of these by itself can go on with another state."""
MAX_QUOTED = 300
_VERBS = {
    "endless-loop": "ran until its time was up",
    "too-slow": "was still being checked when the time for the whole check was up",
    "waits-forever": "never came back",
    "endless-output": "printed more than the limit allows",
    "out-of-memory": "used more memory than the limit allows",
    "endless-recursion": "recursed until the stack was full",
    "exit": "ended the program",
    "crash": "crashed: {message}",
    "memory-leak": "ended without freeing {message}",
    "process-died": "ended or broke the process",
    "waits-for-input": "waited for keyboard input",
    "thread-left-running": "left a thread running",
    "static-initialiser": "could not run, because a static initialiser threw {message}",
    "does-not-compile": "could not run, because {message} does not compile",
    "missing-member": "does not fit your code: {message}",
}


def _locations(frames: Iterable[Frame]) -> list[Location]:
    """The innermost first. A frame such as Python's <genexpr> is left out if its caller names the same line."""
    places = [Location(frame.file, frame.line, frame.function) for frame in frames]
    return [
        place
        for place, caller in zip_longest(places, places[1:])
        if not (caller and place.function.startswith("<") and (place.file, place.line) == (caller.file, caller.line))
    ]


def stopped(who: str, reason: str) -> Failed:
    """The worker gave no reply at all."""
    failure = Failed(f"{who} {_VERBS[reason]}.", mistake=reason)
    failure.had_no_reply = True
    return failure


def from_reply(who: str, reply: Raised | Accident, language: Language) -> Failed:
    failure = _exception(who, reply, language) if isinstance(reply, Raised) else _accident(who, reply)
    failure.exception_message = reply.message
    return failure


def _exception(who: str, reply: Raised, language: Language) -> Failed:
    if not reply.lineage:
        raise Malformed
    name, is_stub = reply.lineage[0], language.is_stub(reply.lineage)
    detail = f"{name}: {cut(reply.message, MAX_QUOTED)}" if reply.message else name
    failure = Threw(
        f"{who} is not written yet." if is_stub else f"{who} threw {detail}",
        actual=Thrown(name),
        mistake="not-started" if is_stub else "unavailable-import" if name == "ModuleNotFoundError" else "",
        trace=_locations(reply.trace),
    )
    failure.is_kind = partial(language.is_kind, reply.lineage)
    return failure


def _accident(who: str, reply: Accident) -> Failed:
    verb = _VERBS[reply.kind].format(message=cut(reply.message, MAX_QUOTED))
    if reply.kind == "does-not-compile" and reply.message == who:
        verb = "was set aside, because it does not compile"
    if reply.kind == "endless-loop" and reply.trace:
        verb = "is stuck in a loop that never ends"
    # Where memory runs out is a matter of luck, and a result must not vary.
    trace = [] if reply.kind == "out-of-memory" else _locations(reply.trace)
    failure = Failed(f"{who} {verb}.", mistake=reply.kind, trace=trace)
    if reply.kind == "does-not-compile":
        failure.set_aside = reply.message
    elif reply.kind == "exit":
        failure.is_kind = lambda kind: kind == "SystemExit"
    return failure
