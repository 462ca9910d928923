"""A comparing block as a submission runs it: each call must come out as the solution's did."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import convert

from grader.assignment.cases import ObjectState, SavedAnswer
from grader.checks.answers import Loosely, Manner
from grader.checks.equality import same
from grader.checks.observations import Culprit
from grader.checks.proxies.blocks import Block, Object, kind_of
from grader.checks.proxies.dialogue import Start
from grader.checks.proxies.effects import has_prompts, match_dialogue, match_folder, match_reads
from grader.checks.proxies.program_blame import excuse
from grader.checks.proxies.run_comparison import match_run
from grader.checks.run import Run
from grader.checks.styles import OutOfOrder, Style, without_last_digits
from grader.checks.tables import rows_of
from grader.checks.verdicts import UNSTATED, Failed, NoMoreItems, Skipped, expect
from grader.model.arrays import Tabular, plain
from grader.model.calls import Call, refs_in
from grader.model.contracts import HASHES, ORDERINGS
from grader.model.errors import GraderError
from grader.model.values import CONTAINERS, Constant, Ref, Thrown, mapped, parts
from grader.model.wording import with_article
from grader.sandbox.protocol import messages


class Comparison(Block):
    """Takes each call of a student's, and fails unless it matches the next saved answer."""

    def result_of(self, call: Call, step: messages.Step) -> Any:
        answer = self._answer_to(self.identify(call))
        printed, afterwards = "", list[Any]()
        try:
            if isinstance(step, messages.Invoke) and (answer.printed is not None or answer.arguments is not None):
                result, afterwards, reply = self.caller.watched(call, step)
                printed, call.watched = reply.stdout, False
            else:
                result = self.caller.result_of(call, step)
        except Failed as failure:
            self._match_exception(failure, answer, call.gives.kind != "none")
            if isinstance(failure, NoMoreItems):
                raise
            match_reads(self.caller, None)
            return self.after_an_exception(call)
        if answer.raised:
            raise Failed(expected=Thrown(answer.raised))
        pieces, typed = match_reads(self.caller, answer.effects, printed)
        self._match_result(call, answer)
        if answer.printed is not None and answer.effects and typed and has_prompts(self.manners.output):
            self._end_the_repro_with(call)
            match_dialogue(pieces, typed, answer.effects, self.manners.output)
        elif answer.printed is not None:
            self._match_output(call, printed.replace("\r\n", "\n"), answer)
        if answer.effects:
            self._end_the_repro_with(call)
            match_folder(self.caller, answer.effects, self.manners.output)
        if answer.arguments is not None:
            self._match_arguments(call, afterwards, answer)
        return result

    def ran(self, start: Start, run: Run) -> None:
        expected = self._answer_to(self.identify_run(start)).ran
        assert expected
        match = partial(match_run, expected=expected, manners=self.manners)
        try:
            match(run)
        except Failed as failure:
            excuse(failure, self.session, start, expected, self.culprits() if expected.calls else [], match)

    def match_query(self, target: Object, query: SavedAnswer) -> None:
        with self.session.observing_if_all_is_well():
            self._match_call(partial(self.ask, target, query.to), query, self._manner_of_queries)

    def culprits(self) -> list[Culprit]:
        """The members that are at fault in this submission, the surest first."""
        probe = self.sheet.blame_probe
        return convert(self.session.probed(probe), list[Culprit]) if probe else []

    def _answer_to(self, asked: tuple[str, str]) -> SavedAnswer:
        sheet = self.sheet
        sheet.position += 1
        if sheet.position <= len(sheet.answers):
            answer = sheet.answers[sheet.position - 1]
            if (answer.to, answer.given) == asked:
                return answer
        earlier = [each for each in self.session.calls if not each.quiet and each.action != "new"]
        if any(each.result is not None and each not in sheet.matched for each in earlier):
            raise Skipped  # Another answer, which may be right too, has led the check another way.
        raise GraderError("The check makes a call to which no answer of the solution is saved. Run grader cases.")

    def _match_exception(self, failure: Failed, answer: SavedAnswer, gives_something: bool = True) -> None:
        if answer.raised and failure.is_kind(answer.raised):
            return
        if answer.raised and failure.mistake == "wrong-return-type":  # No type would have been right.
            raise Failed(expected=Thrown(answer.raised), actual=failure.actual)
        if isinstance(failure.actual, Thrown) and failure.expected is UNSTATED:
            if answer.raised:
                failure.expected = Thrown(answer.raised)
            elif gives_something and answer.gave is not None:
                failure.expected = _shown(self._decoded(answer.gave), answer)
        raise failure

    def _match_result(self, call: Call, answer: SavedAnswer) -> None:
        manner, name = self.manners.result, call.member.name if call.member else ""
        actual, expected = call.result, self._decoded(answer.gave)
        if manner is True and name in HASHES:
            manner = Loosely.SAME_TYPE
        if manner is True and self._orders(call) and type(expected) is int is type(actual):
            if (actual > 0, actual < 0) != (expected > 0, expected < 0):
                wanted = "a positive number" if expected > 0 else "a negative number" if expected else "0"
                raise Failed(expected=Constant(wanted), actual=actual)
        else:
            if call.gives.kind == "iterable" and isinstance(actual, Ref) and isinstance(expected, CONTAINERS):
                actual = type(expected)(self.first_items(actual, len(expected) + 1))
            self._match(actual, expected, answer, manner)
        if manner is True:
            self.sheet.matched.add(call)

    def _orders(self, call: Call) -> bool:
        """Whether only the sign of its result counts."""
        spec = call.member and self.session.interface.class_named.get(call.member.owner)
        is_a_comparator = spec and any(each.name == "Comparator" for each in spec.library_interfaces)
        return bool(call.member and call.member.name in (*ORDERINGS, "compare" if is_a_comparator else ""))

    def _match_output(self, call: Call, actual: str, answer: SavedAnswer) -> None:
        manner, expected = True if self.manners.output is None else self.manners.output, answer.printed or ""
        if isinstance(manner, Style):
            if difference := manner.difference([actual], [expected], "the output"):
                self._end_the_repro_with(call)
                raise difference
            return
        # Nobody can see a space at the end of a line, or whether the last line was ended.
        lines, wanted = ([line.rstrip() for line in text.splitlines()] for text in (actual, expected))
        if answer.decimals:
            lines, wanted = _to_ten_digits(lines), _to_ten_digits(wanted)
        if manner is Loosely.ANY_ORDER:
            lines, wanted = sorted(lines), sorted(wanted)
        if manner is Loosely.SAME_TYPE:
            is_right = bool(lines) == bool(wanted)
        else:
            is_right = _accepts(manner, actual, expected) if callable(manner) else lines == wanted
        if not is_right:
            self._end_the_repro_with(call)
            kind = OutOfOrder if sorted(lines) == sorted(wanted) else Failed
            raise kind(_about("the output", manner), expected=expected, actual=actual)

    def _match_arguments(self, call: Call, afterwards: list[Any], answer: SavedAnswer) -> None:
        manner = True if self.manners.arguments is None else self.manners.arguments
        assert call.member and answer.arguments is not None
        names = [*(parameter.name for parameter in call.member.parameters[: len(call.arguments)]), *call.keywords]
        self._end_the_repro_with(call)
        call.watched = True
        for name, actual, form in zip(names, afterwards, answer.arguments, strict=False):
            self._match(actual, self._decoded(form), answer, manner, f"{name} afterwards")
        call.watched = False

    def _end_the_repro_with(self, call: Call) -> None:
        del self.session.calls[self.session.calls.index(call) + 1 :]

    @property
    def _manner_of_queries(self) -> Manner:
        return self.manners.result if isinstance(self.manners.result, Loosely) else True

    def _match_call(self, make_it: Callable[[], Any], answer: SavedAnswer, manner: Manner) -> None:
        try:
            actual = make_it()
        except Failed as failure:
            return self._match_exception(failure, answer)
        if answer.raised:
            raise Failed(expected=Thrown(answer.raised))
        self._match(actual, self._decoded(answer.gave), answer, manner)

    def _match(self, actual: Any, expected: Any, answer: SavedAnswer, manner: Manner, about: str = "") -> None:
        """`answer` describes the objects in `expected`."""
        shown = _shown(expected, answer)
        if manner is Loosely.ANY_ORDER and isinstance(expected, Tabular):
            actual, expected = rows_of(actual), rows_of(expected)
        elif manner is not True or any(refs_in(expected)):
            actual, expected = plain(actual), plain(expected)
        if manner is Loosely.SAME_TYPE:
            name = answer.objects[expected.number].name if isinstance(expected, Ref) else _type_name(expected)
            if _type_name(actual) != name:
                raise Failed(about, expected=Constant(with_article(name)) if name else None, actual=actual)
        elif callable(manner):
            if not _accepts(manner, actual, expected):
                raise Failed(_about(about, manner), expected=shown, actual=actual)
        elif manner is Loosely.ANY_ORDER and isinstance(expected, list | tuple):
            if not self._pair_off(actual, expected, answer):
                raise Failed(_about(about, manner), expected=shown, actual=actual)
        elif manner is False:
            return
        elif not any(refs_in(expected)):
            self._match_value(actual, expected, answer, about)
        elif not self._match_objects(actual, expected, answer):
            raise Failed(about, expected=shown, actual=actual)

    def _match_value(self, actual: Any, expected: Any, answer: SavedAnswer, about: str) -> None:
        tolerance = self.manners.tolerance
        try:
            expect(actual, expected, tolerance=tolerance, about=about)
        except Failed:
            if not (answer.decimals and same(_to_ten_digits(actual), _to_ten_digits(expected), tolerance)):
                raise
        if answer.whole and _has_a_float(actual):
            raise Failed(", ".join(filter(None, [about, "an int and not a float"])), expected=expected, actual=actual)

    def _match_objects(self, actual: Any, expected: Any, answer: SavedAnswer) -> bool:
        """False if the two have different shapes. Raises Failed if an object in them answers differently."""
        if isinstance(expected, Ref):
            return self._match_object(actual, answer.objects[expected.number])
        if not any(refs_in(expected)):
            return same(actual, expected, self.manners.tolerance)
        if type(actual) is not type(expected) or len(actual) != len(expected):
            return False
        if isinstance(expected, dict) and not any(refs_in(list(expected))):
            return all(key in actual and self._match_objects(actual[key], expected[key], answer) for key in expected)
        if isinstance(expected, dict):
            return self._pair_off(list(actual.items()), list(expected.items()), answer)
        if isinstance(expected, set | frozenset):
            return self._pair_off(actual, expected, answer)
        return all(self._match_objects(part, wanted, answer) for part, wanted in zip(actual, expected, strict=True))

    def _pair_off(self, actual: Any, expected: Any, answer: SavedAnswer) -> bool:
        if type(actual) is not type(expected) or len(actual) != len(expected):
            return False

        def is_like(wanted: Any, part: Any) -> bool:
            try:
                return self._match_objects(part, wanted, answer)
            except Failed:
                return False

        unpaired = list(actual)
        with self.session.unlisted():
            for wanted in expected:
                index = next((index for index, part in enumerate(unpaired) if is_like(wanted, part)), None)
                if index is None:
                    return False
                del unpaired[index]
        return True

    def _match_object(self, actual: Any, state: ObjectState) -> bool:
        if state.name == "iterable" and isinstance(actual, CONTAINERS) and state.items:
            self._match_items(list(actual), state, state.items)
            return True
        if not isinstance(actual, Ref):
            return state.name in ("object", "iterable") and not state.items and actual is not None
        abilities = {*actual.abilities, "iterable"} if "iterator" in actual.abilities else actual.abilities
        if state.name not in (*actual.classes, *abilities, "object"):
            return False
        excused = [failure for query in state.queries if (failure := self._excused_difference(actual, query))]
        if excused and len(excused) == len(state.queries):
            raise Skipped(excused[0])
        if state.items:
            self._match_items(self.first_items(actual, len(state.items.gave) + (not state.goes_on)), state, state.items)
        for arguments, use in state.uses:
            self._match_call(partial(self.apply, actual, arguments), use, self._manner_of_queries)
        return True

    def _match_items(self, items: list[Any], state: ObjectState, answer: SavedAnswer) -> None:
        expected = self._decoded(answer.gave)
        self._match(items[: len(expected)] if state.goes_on else items, expected, answer, self._manner_of_queries)

    def _excused_difference(self, target: Object, query: SavedAnswer) -> Failed | None:
        """A query that is wrong in itself says nothing against the call that gave the object."""
        try:
            self.match_query(target, query)
        except Failed as failure:
            interface = self.session.interface
            name = interface.family_name(query.to)
            is_the_subject = self.sheet.subject and name == interface.family_name(self.sheet.subject)
            if is_the_subject or Culprit(name, changes_state=False) not in self.culprits():
                raise
            return failure
        return None

    def _decoded(self, form: messages.Form) -> Any:
        return self.session.decoder.decode_saved(form)


def _to_ten_digits(value: Any) -> Any:
    """For the numbers in a text, or in the texts of a list."""
    if type(value) in (list, tuple):
        return type(value)(map(_to_ten_digits, value))
    return without_last_digits(value) if isinstance(value, str) else value


def _has_a_float(value: Any) -> bool:
    return isinstance(value, float) or (isinstance(value, CONTAINERS) and any(map(_has_a_float, parts(value))))


def _accepts(test: Callable[[Any, Any], object], actual: Any, expected: Any) -> bool:
    try:
        return bool(test(actual, expected))
    except (LookupError, TypeError, ValueError, AttributeError):  # Such as over an index that is out of range.
        return False


def _about(what: str, manner: Manner) -> str:
    if manner is Loosely.ANY_ORDER:
        how = "in any order"
    elif callable(manner):
        how = "other answers are right too"
    else:
        return what
    return f"{what}, {how}" if what else how


def _shown(expected: Any, answer: SavedAnswer) -> Any:
    def in_words(part: Any) -> Any:
        return Constant(with_article(answer.objects[part.number].name)) if isinstance(part, Ref) else part

    return mapped(expected, in_words)


def _type_name(value: Any) -> str:
    if isinstance(value, Ref):
        return kind_of(value)
    return "" if value is None else "number" if type(value) in (int, float) else type(value).__name__
