"""Try one input on the solution, and take its footprint."""

from grader.assignment.cases import TYPED, Case
from grader.authoring.generation.layouts import Inputs
from grader.authoring.search.candidates import Candidate
from grader.authoring.search.footprints import take_footprint
from grader.authoring.solution.answering import Answerer
from grader.checks.declarations import Check
from grader.checks.session.session import Session
from grader.sandbox.protocol.codec import encode_inputs

MAX_REFUSALS = 2
"""Of the calls in one sequence that raise an exception. More would only make it longer."""


def attempt_on(answerer: Answerer, session: Session, check: Check, inputs: Inputs) -> Candidate:
    """A sequence does without each call that the solution does not answer, and a call without unread lines."""

    def attempt(values: Inputs) -> Candidate:
        case: Case = encode_inputs(values)
        return Candidate(values, answerer.attempt(session, check, case), take_footprint(session))

    candidate = attempt(inputs)
    while check.about and check.about.is_sequence and not candidate.had_an_accident:
        steps, answers = candidate.values[name := check.parameters[0]], candidate.tried.answers
        refused = [at for at, answer in enumerate(answers) if answer.raised]
        # The last refusal stays, since it may be the very thing that is being tried.
        dropped = [len(answers) - 1] if candidate.tried.obstacle else refused[MAX_REFUSALS - 1 : -1]
        rest = [step for at, step in enumerate(steps) if at not in dropped]
        if (
            min(dropped, default=0) < 1
            or len(rest) == len(steps)
            or not any(step[0] == check.subject_name for step in rest)
        ):
            break
        candidate = attempt(candidate.values | {name: rest})
        candidate.is_pruned = True
    if TYPED in inputs and candidate.is_usable and candidate.tried.answers:
        count = sum(len(each.effects.pieces) - 1 for each in candidate.tried.answers if each.effects)
        if count < len(inputs[TYPED]):
            return attempt(candidate.values | {TYPED: inputs[TYPED][:count]})
    return candidate
