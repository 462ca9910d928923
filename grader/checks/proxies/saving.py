"""A comparing block as the solution runs it: each call's outcome is saved."""

from collections import deque
from typing import Any

from msgspec.structs import replace

from grader.assignment.cases import ObjectState, SavedAnswer
from grader.checks.answers import Behaviour
from grader.checks.proxies.blocks import ITEMS_COMPARED, Block, Object, kind_of
from grader.checks.proxies.dialogue import Start
from grader.checks.proxies.effects import changes, effects_of, says_more_than_prompts
from grader.checks.proxies.files import folder_before
from grader.checks.proxies.program_blame import calls_of_the_solution
from grader.checks.run import Run
from grader.checks.verdicts import Failed, NoMoreItems, OverLimit
from grader.model.arrays import Tabular
from grader.model.authoring import RequiredAssert
from grader.model.calls import Call
from grader.model.contracts import HASHES, ITERATION
from grader.model.values import Lent, Ref, Thrown, TooLarge, found_in, mapped
from grader.sandbox.protocol import messages
from grader.sandbox.protocol.codec import encode

MAX_OBJECTS = 40
"""That one answer describes. Of any more, only the class is compared."""
_CHANGEABLE = (list, dict, set, deque, bytearray, Ref, Tabular)
_TRIAL_ARGUMENTS: list[list[list[Any]]] = [
    [[2], [0], [1], [5], [-3]],
    [[2, 3], [3, 2], [0, 0], [4, 4]],
    [[], [], []],
    [["ab"], [""], ["Hello"]],
]
"""For a function that the solution returns. It gets the first kind that it takes."""


class Unanswered(Exception):
    """The solution refused the input with an `assert`, ran into an error, or did not finish."""

    def __init__(self, failure: Failed) -> None:
        super().__init__(failure.message)
        self.failure = failure


class Saving(Block):
    """Takes each call of the solution's, and adds its outcome to the case's answers."""

    _visited: set[object]
    """The objects that the latest answer has described."""

    @property
    def behaviour(self) -> Behaviour:
        assert self.sheet.behaviour
        return self.sheet.behaviour

    def result_of(self, call: Call, step: messages.Step) -> Any:
        try:
            return self._saved(call, step)
        except NoMoreItems:
            raise
        except Failed as failure:
            raise Unanswered(failure) from None

    def ran(self, start: Start, run: Run) -> None:
        if run.failure:
            raise Unanswered(run.failure)
        ran = changes(folder_before(start.files, self.session.assignment), run.files)
        ran.pieces, ran.status, ran.complaint = run.pieces, run.exit_code or 0, run.stderr if run.exit_code else ""
        if self.behaviour.saves_calls_of_runs:
            ran.calls = calls_of_the_solution(self.session, start)
        self.sheet.answers.append(SavedAnswer(*self.identify_run(start), ran=ran))

    def save_the_state(self, target: Object) -> None:
        self.sheet.answers[-1].then = self.queries_of(target)

    def queries_of(self, target: Object) -> list[SavedAnswer]:
        """What the object's fields hold and its queries answer now."""
        self._visited = {target.identity}
        try:
            return self._queries_of(target)
        except Failed as failure:
            raise Unanswered(failure) from None

    def _saved(self, call: Call, step: messages.Step) -> Any:
        answer = SavedAnswer(*self.identify(call))
        self.sheet.answers.append(answer)
        self._visited = set()
        try:
            if isinstance(step, messages.Invoke):
                result, afterwards, reply = self.caller.watched(call, step)
                answer.effects = effects_of(self.caller, reply.stdout)
                self._save_effects(answer, call, afterwards, reply.stdout)
            else:
                result = self.caller.result_of(call, step)
                answer.effects = effects_of(self.caller)
        except NoMoreItems:
            answer.raised = "StopIteration"
            raise
        except Failed as failure:
            answer.raised = self.raised_on_purpose(failure, answer.to)
            answer.effects = effects_of(self.caller)
            return self.after_an_exception(call)
        # A new object is not queried: a wrong query would then fail every check that needs an object.
        is_queried = call.action != "new" and self.manners.result is not False
        if _is_one_of(HASHES, answer) and self.manners.result is True and type(call.result) is int:
            answer.gave = 0  # Only its type is compared, and the number may differ from run to run.
        else:
            answer.gave = self._form(call.result, answer, is_queried, call.target)
        return result

    def _save_effects(self, answer: SavedAnswer, call: Call, afterwards: list[Any], printed: str) -> None:
        behaviour, output, arguments = self.behaviour, self.manners.output, self.manners.arguments
        if says_more_than_prompts(printed, answer.effects):
            behaviour.printers.add(answer.to)
        if call.result is not None:
            behaviour.givers.add(answer.to)
        if output or (output is None and answer.to in behaviour.printers):
            answer.printed = printed.replace("\r\n", "\n")
        lends_a_function = any(True for _ in found_in(call.inputs(), Lent))
        can_change = not lends_a_function and any(isinstance(value, _CHANGEABLE) for value in afterwards)
        if can_change and (arguments or (arguments is None and answer.to not in behaviour.givers)):
            answer.arguments = [self._form(value, answer, True) for value in afterwards]

    def raised_on_purpose(self, failure: Failed, member: str) -> str:
        """The name of the exception. A broken precondition, or an error that the solution ran into, is raised again."""
        if failure.mistake or not isinstance(failure.actual, Thrown) or not failure.trace:
            raise failure
        place = RequiredAssert(member, failure.trace[0].file, failure.trace[0].line)
        if failure.actual.name == "AssertionError" and place in self.behaviour.required_asserts:
            return failure.actual.name
        if not self.behaviour.raises_itself(failure.actual.name, failure.trace[0]):
            raise failure
        return failure.actual.name

    def _form(self, value: Any, answer: SavedAnswer, is_queried: bool, giver: Object | None = None) -> messages.Form:
        """Each object in the value becomes a reference to its description, which is added to the answer."""
        if any(True for _ in found_in(value, TooLarge)):
            raise OverLimit.of_a_value()

        def described(part: Any) -> Any:
            if not isinstance(part, Ref):
                return part
            if _is_one_of(ITERATION, answer) and "iterator" in part.abilities and part != giver:
                part = replace(part, classes=())  # Its items count, and not the class that gives them.
            answer.objects = [*answer.objects, self._state_of(part, is_queried)]
            return Ref(len(answer.objects) - 1, "", (), (), 0)

        try:
            return encode(mapped(value, described))
        except TypeError:
            raise Failed("The answer is not a value that can be saved.") from None

    def _state_of(self, ref: Ref, is_queried: bool) -> ObjectState:
        state = ObjectState(kind_of(ref))
        if not is_queried or ref.identity in self._visited or len(self._visited) >= MAX_OBJECTS:
            return state
        self._visited.add(ref.identity)
        if ref.classes:
            state.queries = self._queries_of(ref)
        elif state.name == "iterable":
            items, state.items = self.first_items(ref, ITEMS_COMPARED + 1), SavedAnswer("next")
            state.items.gave = self._form(items[:ITEMS_COMPARED], state.items, True)
            state.goes_on = len(items) > ITEMS_COMPARED
        elif state.name == "function":
            state.uses = next(filter(None, (self._uses(ref, trials) for trials in _TRIAL_ARGUMENTS)), [])
        return state

    def _queries_of(self, target: Object) -> list[SavedAnswer]:
        owner = self.session.interface.class_named[target.classes[0]]
        fields = [member.key for member in owner.members if member.kind == "field" and not member.static]
        queries = [key for key in self.behaviour.queries if self.caller.members[key].owner == owner.name]
        return list(filter(None, (self._asked(target, key) for key in (*fields, *queries))))

    def _asked(self, target: Object, key: str) -> SavedAnswer | None:
        answer = SavedAnswer(key)
        try:
            value = self.ask(target, key)
            # A query such as `copy` gives a new object each time, and so does the same query of that object.
            is_an_object = isinstance(value, Ref) and value.classes and not _is_one_of(ITERATION, answer)
            leads_on_forever = is_an_object and self.ask(target, key) != value
            with self.session.observing_if_all_is_well():
                answer.gave = self._form(value, answer, not leads_on_forever, target)
        except Failed as failure:
            if failure.mistake:
                raise
            try:
                answer.raised = self.raised_on_purpose(failure, answer.to)
            except Failed:
                return None  # It cannot be asked in this state, as the mean of nothing cannot.
        return answer

    def _uses(self, function: Ref, trials: list[list[Any]]) -> list[tuple[list[messages.Form], SavedAnswer]]:
        uses: list[tuple[list[messages.Form], SavedAnswer]] = []
        for arguments in trials:
            answer = SavedAnswer("apply")
            try:
                answer.gave = self._form(self.apply(function, arguments), answer, False)
            except Failed:
                break
            uses.append((arguments, answer))
        return uses


def _is_one_of(names: tuple[str, ...], answer: SavedAnswer) -> bool:
    owner, _, name = answer.to.rpartition(".")
    return bool(owner) and name in names
