"""Cases in the solution's own language: for the author to judge, and as sample runs for the instructions."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from grader.assignment.cases import TYPED, Ran, SavedAnswer, files_of_case
from grader.authoring.solution.answering import Tried
from grader.checks.declarations import Check
from grader.checks.inputs import examples_of
from grader.checks.proxies.blocks import kind_of
from grader.checks.run import Run
from grader.checks.session.failures import FATAL_ACCIDENTS
from grader.checks.transcript import Typed
from grader.checks.verdicts import Failed
from grader.grading.explain.failure import spelling_of
from grader.grading.judge.runner import Runner
from grader.languages.capabilities.calls import repro_writer, value_writer
from grader.languages.repro import Spelling
from grader.model.calls import Call, essential
from grader.model.overview import ShownCase
from grader.model.values import Ref, Thrown
from grader.model.wording import cut
from grader.report.text import transcript_line
from grader.sandbox.protocol.codec import Decoder

MOST_SCREENS = 8
LONGEST_ANSWER = 80


def shown(tried: Tried, runner: Runner) -> ShownCase | None:
    """None if the case made no call."""
    spelling = spelling_of(runner.connection)
    if tried.runs and not tried.calls:
        return _shown_run(tried, spelling)
    if not (tried.calls and tried.answers):
        return None
    calls, writer = essential(_up_to_an_answer(tried)), repro_writer(spelling)
    last, answer = calls[-1], tried.answers[-1]
    ran = writer.on_one_line([call for call in calls if call is last or not isinstance(call.result, Thrown)])
    ran = ", ".join([ran, *_given(tried.inputs.get(TYPED, []), files_of_case(tried.inputs), writer.show)])
    if isinstance(tried.obstacle, Failed):
        return ShownCase(ran, _failure(tried.obstacle))
    if isinstance(last.result, Thrown):
        return ShownCase(ran, f"throws {writer.show(last.result)}")
    if last.result is None and answer.printed is not None:
        return ShownCase(ran, f"prints {cut(writer.show(answer.printed), LONGEST_ANSWER)}")
    if last.result is None and answer.arguments and not answer.objects:
        changed = ", ".join(writer.show(form) for form in answer.arguments if isinstance(form, list))
        return ShownCase(ran, f"leaves {cut(changed, LONGEST_ANSWER)}" if changed else "is accepted")
    if isinstance(last.result, Ref) and not last.result.classes and kind_of(last.result) == "iterable":
        items = _items(last, answer, runner)  # Its class is the library's affair.
        over = "" if items is None else f" over {cut(writer.show(items), LONGEST_ANSWER)}"
        return ShownCase(ran, f"gives an iterator{over}")
    if writer.is_statement(last) or last.action == "new":
        return ShownCase(ran, "is accepted")
    return ShownCase(ran, f"gives {cut(writer.show(last.result), LONGEST_ANSWER)}")


def _items(call: Call, answer: SavedAnswer, runner: Runner) -> list[Any] | None:
    """Of the iterator that the call gave, if they are plain values and come to an end."""
    own = (each for each in (answer, *answer.then) if call.member and each.to == call.member.key and each.objects)
    state = next((each.objects[0] for each in own), None)
    if state is None or state.items is None or state.items.objects or state.goes_on:
        return None
    return list(Decoder(runner.plan.checks_file.value_classes, frozenset()).decode_saved(state.items.gave))


def _shown_run(tried: Tried, spelling: Spelling) -> ShownCase:
    run, show = tried.runs[-1], value_writer(spelling).show
    typed = [event.line for event in run.events if isinstance(event, Typed) and event.line is not None]
    files = {name: None if it is None else it.decode(errors="replace") for name, it in run.setting.files.items()}
    call = ", ".join([run.setting.command or "The program", *_given(typed, files, show)])
    screen = _screen(run, tried.answers[-1].ran if tried.answers else None)
    if isinstance(tried.obstacle, Failed):
        return ShownCase(call, _failure(tried.obstacle), screen)
    last = next((piece for piece in reversed(run.pieces) if piece.strip()), "").strip()
    return ShownCase(call, f"prints {cut(show(last), LONGEST_ANSWER)}" if last else "prints nothing", screen)


def _given(typed: Sequence[str], files: Mapping[str, str | None], show: Callable[[Any], str]) -> Iterator[str]:
    if typed:
        yield f"typing {cut(', '.join(map(show, typed)), LONGEST_ANSWER)}"
    for name, text in files.items():
        yield f"without {name}" if text is None else f"with {name} holding {cut(show(text), LONGEST_ANSWER)}"


def _failure(failure: Failed) -> str:
    where = f" at line {failure.trace[0].line}" if failure.trace else ""
    if isinstance(failure.actual, Thrown):
        return (
            f"trips the assert{where}"
            if failure.actual.name == "AssertionError"
            else f"throws {failure.actual.name}{where}"
        )
    return "does not finish" if failure.mistake in FATAL_ACCIDENTS else f"fails{where}"


def _up_to_an_answer(tried: Tried) -> list[Call]:
    """The check's own calls, and if the last of them gives nothing, the first query after it."""
    own = [index for index, call in enumerate(tried.calls) if not call.quiet and call.member] or [0]
    if tried.answers[-1].walk:  # Two more iterators were made for that.
        own = own[:-2] or own
    call = tried.calls[own[-1]]
    says_nothing = call.action == "new" or (call.result is None and (call.gives.pythonic or call.gives.kind == "none"))
    last = own[-1] + 1 if says_nothing and tried.answers[-1].then else own[-1]
    return [each for each in tried.calls[:last] if each.action != "next"] + tried.calls[last : last + 1]


def screens(check: Check, answered: Sequence[Tried]) -> list[str]:
    """The author's examples, and the first run to print each other kind of line. Students need every wording."""
    examples = examples_of(check)
    chosen, seen = [], set[str]()
    for tried in sorted(answered, key=lambda each: each.inputs not in examples):
        for run in tried.runs:
            if tried.inputs in examples or _wordings(run) - seen:
                chosen.append(_screen(run, tried.answers[-1].ran))
                seen |= _wordings(run)
    return chosen[: max(MOST_SCREENS, len(examples))]


def _wordings(run: Run) -> set[str]:
    """The words of its output that did not come from its input."""
    typed = [event.line or "" for event in run.events if isinstance(event, Typed)]
    files = [content.decode(errors="replace") for content in run.setting.files.values() if content]
    words = re.compile(r"[^\W\d]+")
    given = set(words.findall(" ".join([run.setting.command, *typed, *files]).lower()))
    return {*words.findall(run.printed().lower()), f"ends with {run.exit_code}"} - given


def _screen(run: Run, ran: Ran | None) -> str:
    lines = []
    for name, content in run.setting.files.items():
        if content is None:
            lines.append(f"[there is no {name}]")
        else:
            lines += [f"$ cat {shlex.quote(name)}", content.decode(errors="replace").removesuffix("\n")]
    lines.append(f"$ {run.setting.command}")
    lines += map(transcript_line, run.transcript(keep_empty=True))
    if run.exit_code:
        complaint = ", with the message on standard error" if run.stderr else ""
        lines.append(f"[exit status {run.exit_code}{complaint}]")
    for name, text in ran.files.items() if ran else ():
        lines += [f"$ cat {shlex.quote(name)}", "[not text]" if text is None else text.removesuffix("\n")]
    return "\n".join(lines)
