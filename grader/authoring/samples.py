"""A few of the chosen cases in the solution's own language, so that the author can see whether they make sense."""

from collections.abc import Mapping, Sequence

from grader.explain.failure import spelling_of
from grader.judge.answering import Tried
from grader.judge.runner import Runner
from grader.languages.repro import Spelling
from grader.model.calls import Call, essential
from grader.model.values import Thrown
from grader.model.wording import cut

MOST_SAMPLES = 12
MOST_CALLS = 3
_PLACES = (0.6, 0.3, 0.85)
"""Among a check's cases, which come smallest first."""


def samples(runner: Runner, answered: Mapping[str, Sequence[Tried]]) -> list[str]:
    places = _PLACES[: max(1, MOST_SAMPLES // max(len(answered), 1))]
    short = [[each for each in tried if len(each.answers) <= MOST_CALLS] or tried for tried in answered.values()]
    chosen = [tried[int(place * len(tried))] for tried in short for place in places]
    spelling = spelling_of(runner.connection)
    lines = (_line(each, spelling) for each in chosen if each.answers)
    return list(dict.fromkeys(lines))[:MOST_SAMPLES]


def _line(tried: Tried, spelling: Spelling) -> str:
    dialect = spelling.language.dialect(spelling)
    calls = essential(_up_to_an_answer(tried))
    last, printed = calls[-1], tried.answers[-1].printed
    ran = dialect.on_one_line([call for call in calls if call is last or not isinstance(call.result, Thrown)])
    if isinstance(last.result, Thrown):
        return f"{ran} throws {dialect.show(last.result)}"
    if last.result is None and printed is not None:
        return f"{ran} prints {cut(dialect.show(printed), 80)}"
    if last.result is None and (arguments := tried.answers[-1].arguments) and not tried.answers[-1].objects:
        return f"{ran} leaves {', '.join(dialect.show(form) for form in arguments if isinstance(form, list))}"
    return ran if dialect.is_statement(last) else f"{ran} gives {cut(dialect.show(last.result), 80)}"


def _up_to_an_answer(tried: Tried) -> list[Call]:
    """The check's own calls, and if the last of them gives nothing, the first look at the object after it."""
    own = [index for index, call in enumerate(tried.calls) if not call.quiet and call.member] or [0]
    says_nothing = tried.calls[own[-1]].result is None or tried.calls[own[-1]].action == "new"
    return tried.calls[: own[-1] + 1 + bool(says_nothing and tried.answers[-1].then)]
