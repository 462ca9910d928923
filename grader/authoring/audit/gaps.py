"""For each mutant that survives an audit, find an input that shows it and a check that could take that input.

Every member is searched as `grader cases` would, under a check that compares it with the solution. Where the author has
written no such check, one is made up for the search. It is offered to paste only if none of the author's own will do.
"""

import dataclasses
import inspect
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property, partial
from itertools import islice
from typing import Any

from msgspec.structs import replace

from grader.assignment.cases import ANSWERS, Case, inputs_of
from grader.authoring.audit.bench import DoesNotRun, MutantBench
from grader.authoring.audit.mutants import Planted
from grader.authoring.audit.survivors import Inquiry, inquire
from grader.authoring.generation.constants import constants_of
from grader.authoring.generation.layouts import ArgumentLayout, Inputs
from grader.authoring.search.candidates import size_of
from grader.authoring.search.challenger import Challenger, challenging, searchable_checks
from grader.authoring.search.pasting import example_line
from grader.checks.declarations import About, Check
from grader.checks.inputs import draw
from grader.grading.grader import Grader
from grader.grading.judge.live import run_cases
from grader.grading.judge.runner import Runner
from grader.grading.pool import Setup
from grader.model.audit import Mutant
from grader.model.interface import Member, snake_case
from grader.sandbox.protocol.codec import compact, encode_inputs

SEED = 1_000_003
"""Not one that the cases were drawn with."""
FIRST_LOOK = 80
TIMES_THE_CASES = 5
"""How many inputs are then searched for the survivors that none of the first has shown."""
MORE_DRAWN, CASES_CHANGED, MOST_CONFIRMED = 200, 6, 20


@dataclasses.dataclass
class _Written:
    """A check that states its own answers."""

    check: Check

    @cached_property
    def drawn(self) -> list[Case]:
        """More from its strategies, which serve for every survivor."""
        return draw(self.check, SEED, MORE_DRAWN)


def sort_out(setup: Setup, language: str, survivors: Sequence[Planted]) -> Iterator[tuple[Mutant, bool]]:
    """Each with an example where one was found, and whether it is harmless."""
    yield from ((each.mutant, True) for each in survivors if each.mutant.reason)
    if not (survivors := [each for each in survivors if not each.mutant.reason]):
        return
    assignment = replace(setup.assignment, provided={language: setup.assignment.provided[language]})
    with closing(dataclasses.replace(setup, assignment=assignment).grader()) as grader:
        own = [*searchable_checks(grader), *_programs_without_input(grader)]
        made_up = {check.name: check for check in _made_up_checks(grader, own)}
        checks = grader.plan.checks_file.checks
        written = [_Written(check) for check in checks.values() if check.strategies and check not in own]
        checks.update(made_up)
        with challenging(grader, SEED, [*own, *made_up.values()]) as challenger:
            for check in challenger.checks:
                challenger.gatherer.gather(check, FIRST_LOOK)
            bench = MutantBench(grader, challenger.solution.runner, is_patient=True)
            doubtful = []
            for inquiry in inquire(survivors, challenger, bench, 0, has_tried_the_earlier=False):
                if inquiry.is_a_gap:
                    yield _verdict(inquiry, made_up, written, challenger, bench)
                else:
                    doubtful.append(inquiry.planted)
            for inquiry in inquire(doubtful, challenger, bench, TIMES_THE_CASES, has_tried_the_earlier=False):
                yield _verdict(inquiry, made_up, written, challenger, bench)


def _verdict(
    inquiry: Inquiry, made_up: Collection[str], written: Sequence[_Written], challenger: Challenger, bench: MutantBench
) -> tuple[Mutant, bool]:
    # Where no check compares, nothing says that the author shares what the search assumes.
    is_made_up = inquiry.check is not None and inquiry.check.name in made_up
    if (inquiry.is_harmless or inquiry.telling) and not is_made_up:
        return inquiry.mutant, inquiry.is_harmless
    return _for_a_written_check(inquiry, written, challenger, bench) or _with_a_check(inquiry), False


def _programs_without_input(grader: Grader) -> Iterator[Check]:
    """Their one case is all that there is."""
    for name, check in grader.plan.checks_file.checks.items():
        answers = [] if check.parameters else grader.plan.cases[name][0].get(ANSWERS, [])
        if len(answers) == 1 and len(answers[0].get("ran", {}).get("pieces", ())) == 1:
            yield check


def _made_up_checks(grader: Grader, own: Sequence[Check]) -> Iterator[Check]:
    interface, covered = grader.assignment.interface, {check.about.key for check in own if check.about}
    provided = {spec.name for spec in interface.provided}
    for number, member in enumerate(interface.members.values()):
        if member.key not in covered and member.kind != "field" and member.owner not in provided:
            yield _comparing_check(member, f"{snake_case(member.name).strip('_')}_like_the_solution_{number}")


def _is_played(member: Member) -> bool:
    return member.kind == "constructor" or not (member.static or member.kind == "function")


def _comparing_check(member: Member, name: str) -> Check:
    def function(student: Any, **given: Any) -> None:
        with student.comparing():
            if _is_played(member):
                student.play(given["calls"])
            else:
                getattr(student if member.kind == "function" else getattr(student, member.owner), member.name)(
                    *given.values()
                )

    names = (
        ["calls"] if _is_played(member) else [f"{each.name}_" for each in member.parameters if each.takes == "position"]
    )
    parameters = [inspect.Parameter(each, inspect.Parameter.POSITIONAL_OR_KEYWORD) for each in ("student", *names)]
    function.__name__, function.__signature__ = name, inspect.Signature(parameters)  # type: ignore[attr-defined]
    return Check(function, "", "", 1, 100, False, False, False, {}, (), About(member.key, _is_played(member), {}))


def _with_a_check(inquiry: Inquiry) -> Mutant:
    """With the source of the check that was made up, if that showed it."""
    if not (check := inquiry.check) or not check.about:
        return inquiry.planted.mutant
    names, key = [name.removesuffix("_") for name in check.parameters], check.about.key
    use = "play" if check.about.is_sequence else key.partition("/")[0]
    lines = [
        '@check("ITEM")',
        f'@{"calls_for" if check.about.is_sequence else "inputs_for"}("{key}")',
        example_line(inquiry.telling[0].values),
        f"def {check.name.rpartition('_')[0]}({', '.join(['student', *names])}):",
        f'    """{check.subject_name} does what the solution does"""',
        "    with student.comparing():",
        f"        student.{use}({', '.join(names)})",
    ]
    return replace(inquiry.planted.mutant, checks=(), example="\n".join(lines))


def _for_a_written_check(
    inquiry: Inquiry, written: Sequence[_Written], challenger: Challenger, bench: MutantBench
) -> Mutant | None:
    """With an input on which the solution passes one of these checks, and the mutant does not."""
    planted, runner = inquiry.planted, challenger.solution.runner
    decoded = challenger.gatherer.decoded
    numbers = constants_of(planted.files, runner.connection.language, {planted.mutant.method}).numbers
    for each in (each for each in written if each.check.name in planted.mutant.checks or not planted.mutant.checks):
        check = each.check
        cases = _more_cases(each.drawn, runner.plan.cases[check.name], decoded, numbers)
        for _ in range(MOST_CONFIRMED):
            with suppress(DoesNotRun), bench.running(planted) as mutant:
                cases = cases[_first_failure(mutant, check, cases) :]
            if cases and _outcome(runner, check, cases[0]) == "passed":
                return replace(planted.mutant, checks=(check.name,), example=example_line(decoded(cases[0])))
            if not (cases := cases[1:]):
                break
    return None


def _more_cases(
    drawn: Sequence[Case], saved: Sequence[Case], decoded: Callable[[Case], Inputs], constants: Sequence[float]
) -> list[Case]:
    """Those that were drawn, and the smallest saved ones with other numbers, which strategies may never give."""
    layout, cases = ArgumentLayout("", ()), list(drawn)
    others = dict.fromkeys(each + step for each in (0, *constants[:8]) for step in (0, 1, -1, 0.5, -0.5))
    for case in islice(sorted(map(inputs_of, saved), key=size_of), CASES_CHANGED):
        inputs = decoded(case)
        for at in range(min(len(layout.numbers(inputs)), 4)):
            changed = (layout.with_number(inputs, at, number) for number in others)
            cases += [encode_inputs(each) for each in changed]
    return sorted({compact(case): case for case in cases}.values(), key=size_of)


def _first_failure(runner: Runner, check: Check, cases: Sequence[Case]) -> int:
    """Its index, or the number of cases."""
    try:
        outcome = runner.in_session(partial(run_cases, check=check, cases=cases))
    except Exception:  # The check was not written for one of these inputs, so each is run alone.
        runner.connection.close()
        return next((at for at, case in enumerate(cases) if _outcome(runner, check, case) == "failed"), len(cases))
    return outcome.index if outcome.status == "failed" else len(cases)


def _outcome(runner: Runner, check: Check, case: Case) -> str:
    try:
        return runner.in_session(partial(run_cases, check=check, cases=[case])).status
    except Exception:
        return "error"
