"""Gather what the author is shown of each item: an ordinary case, the edges, and if they ask, all the cases."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from grader.assignment.cases import ANSWERS, Case, inputs_of
from grader.authoring.cases.edges import edges_of
from grader.authoring.cases.preview import shown
from grader.authoring.solution.solution import Solution
from grader.checks.declarations import Check
from grader.checks.inputs import examples_of
from grader.model.overview import ItemOverview, ShownCase
from grader.model.spec import Assignment
from grader.model.wording import cut
from grader.sandbox.protocol.codec import compact

MOST_CALLS = 4
"""In a sequence that is shown as an ordinary case."""
ORDINARY_PLACE = 0.6
"""Among a check's cases, which come smallest first."""
LONG_NUMBER = re.compile(r"\d{5}")
"""Nobody checks an answer to that at a glance."""
MOST_SHOWN = 300
"""Of one check's cases."""


def answered_items(
    solution: Solution, solved: Mapping[str, Sequence[Case]], changed: Collection[str], in_full: bool
) -> list[ItemOverview]:
    """Run the solution for the items that compare with it: those with a `changed` check, or else all."""
    described = []
    for item in solution.runner.plan.assignment.items:
        checks = [solution.checks[name] for name in solved if solution.checks[name].item == item.id]
        if in_full or any(check.name in changed for check in checks):
            described.append(ItemOverview(item.id, item.title, item.points))
            comparing = [check for check in checks if any(ANSWERS in case for case in solved[check.name])]
            _add_answers(described[-1], solution, comparing, solved, in_full)
    return described


def every_item(
    assignment: Assignment,
    checks: Collection[Check],
    cases: Mapping[str, Sequence[Case]],
    answered: Sequence[ItemOverview],
    in_full: bool,
) -> list[ItemOverview]:
    """With their checks counted. A case without answers is shown as its inputs are saved."""
    items = {item.id: ItemOverview(item.id, item.title, item.points) for item in assignment.items}
    items |= {item.id: item for item in answered}
    for check in checks:
        item, own = items[check.item], cases[check.name]
        item.checks.append(check.name)
        item.count += len(own)
        item.hidden += len(own) * check.hidden
        if in_full and not any(ANSWERS in case for case in own):
            item.cases += [ShownCase(_as_saved(check, case), "", hidden=check.hidden) for case in own[:MOST_SHOWN]]
    return list(items.values())


def _add_answers(
    item: ItemOverview, solution: Solution, checks: Sequence[Check], cases: Mapping[str, Sequence[Case]], in_full: bool
) -> None:
    for check in checks:
        own = list(map(inputs_of, cases[check.name]))
        if in_full:
            found = (shown(each, solution.runner) for each in solution.answerer.try_all(check, own[:MOST_SHOWN]))
            item.cases += [replace(case, hidden=check.hidden) for case in found if case]
        if check.hidden:
            continue
        ordinary = _ordinary(check, cases[check.name])
        item.ordinary += filter(
            None, (shown(each, solution.runner) for each in solution.answerer.try_all(check, [ordinary]))
        )
        if not _only_tries_defaults(check, checks):
            alike = [
                other for other in checks if (other.parameters, _subject(other)) == (check.parameters, _subject(check))
            ]
            item.edges += edges_of(solution, check, ordinary, [case for other in alike for case in cases[other.name]])


def _as_saved(check: Check, case: Case) -> str:
    return cut(f"{check.name}({', '.join(f'{name}={compact(form)}' for name, form in case.items())})", 300)


def _subject(check: Check) -> str:
    return check.about.key if check.about else ""


def _only_tries_defaults(check: Check, checks: Sequence[Check]) -> bool:
    return any(_subject(other) == _subject(check) != "" and other.parameters > check.parameters for other in checks)


def _ordinary(check: Check, cases: Sequence[Case]) -> Case:
    """An example of the author's, or else a case of middling size. Better one that raises nothing, and is short."""

    def is_plain(case: Case) -> bool:
        answers = case.get(ANSWERS, [])
        return len(answers) <= MOST_CALLS and not any("raised" in answer for answer in answers)

    plain = [inputs_of(case) for case in cases if is_plain(case)] or list(map(inputs_of, cases))
    modest = [each for each in plain if not LONG_NUMBER.search(compact(each))] or plain
    return next((each for each in examples_of(check) if each in plain), modest[int(ORDINARY_PLACE * len(modest))])
