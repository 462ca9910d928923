"""Whole cases for a check that has `@inputs_for` or `@calls_for`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from grader.authoring.generation.constants import Constants
from grader.authoring.generation.draw import MAX_SIZE, Draw, Position
from grader.authoring.generation.guessing import Slot, is_open
from grader.authoring.generation.layouts import Inputs
from grader.authoring.generation.stated import varied
from grader.authoring.generation.values import OPEN_KINDS, CannotMake, Maker
from grader.checks.checks_file import ChecksFile
from grader.checks.declarations import Check
from grader.checks.inputs import draw as draw_with_hypothesis
from grader.checks.proxies.overloads import overload_for
from grader.model.arrays import DataFrame
from grader.model.contracts import COMPARISONS, EQUALITY, HASHES
from grader.model.interface import Interface, Member, Parameter
from grader.model.types import Type
from grader.model.values import Value, mapped, objects_in
from grader.sandbox.protocol.codec import Decoder

MOST_FILLING = 3
"""Calls on one object that is to be passed."""
_TURNS = {"str": 1, "int": 2, "float": 2}
"""Collections are made first, so that the other arguments can be related to them."""


class Inventor:
    """Makes up the inputs of all the checks of one assignment, which share their examples and guesses."""

    def __init__(self, checks_file: ChecksFile, interface: Interface, seed: int) -> None:
        self.interface, self.maker = interface, Maker(interface)
        self.guesses: dict[Slot, str] = {}
        self.left_out: set[str] = set()
        """The members that sequences call only where they are the subject."""
        self._examples: dict[Slot, list[Any]] = {}
        self._drawn: dict[Slot, list[Any]] = {}
        self.fillers: dict[str, list[Member]] = {}
        """For each class, the members that the examples use on an object before they pass it, such as `add`."""
        decoder = Decoder({}, frozenset(interface.class_named))
        for check in checks_file.checks.values():
            self._note_fillers(check)
            for member, arguments in self._example_calls(check):
                for parameter, value in zip(member.parameters, arguments, strict=False):
                    self._examples.setdefault((member.key, parameter.name), []).append(mapped(value, _as_made))
            for name, strategy in check.about.strategies.items() if check.about else ():
                cases = draw_with_hypothesis(replace(check, strategies={name: strategy}), seed, 200)
                parameter = self.subject(check).parameters[check.parameters.index(name)]
                self._drawn[self.subject(check).key, parameter.name] = [decoder.decode_saved(c[name]) for c in cases]
            for argument, names in check.surroundings.arguments.items():
                self.pin(check.slot_of(argument), names)

    def pin(self, slot: Slot, values: Sequence[Any]) -> None:
        """The parameter is to be given only these."""
        self._drawn[slot] = list(values)

    def subject(self, check: Check) -> Member:
        assert check.about
        return self.interface.members[check.about.key]

    def unsettled(self, member: Member) -> list[Slot]:
        """The parameters of which neither a type nor an example says what they hold."""
        slots = [((member.key, parameter.name), parameter.type) for parameter in _positional(member)]
        return [
            slot
            for slot, declared in slots
            if member.name not in EQUALITY
            if is_open(declared) and slot not in self._drawn and not any(map(_is_telling, self._examples.get(slot, ())))
        ]

    def inputs(self, check: Check, draw: Draw) -> Inputs:
        """One case for the check. Raises CannotMake."""
        assert check.about
        subject = self.subject(check)
        if check.about.is_sequence:
            return {check.parameters[0]: self._sequence(subject, draw)}
        if stated := self._stated(subject):
            return dict(zip(check.parameters, varied(stated, draw.constants, draw.random).values(), strict=False))
        return dict(zip(check.parameters, self.arguments(subject, draw, len(check.parameters)), strict=True))

    def _stated(self, member: Member) -> Inputs:
        """For a variable, the first example of each of its inputs, if each has one."""
        examples = {each.name: self._examples.get((member.key, each.name), []) for each in member.parameters}
        has_all = member.kind == "variable" and all(examples.values())
        return {name: values[0] for name, values in examples.items()} if has_all else {}

    def near(self, check: Check, inputs: Inputs, draw: Draw) -> Inputs:
        """One small change to inputs that the solution took. That gets past a precondition which few inputs meet."""
        subject, name = self.subject(check), draw.random.choice(list(inputs))
        if subject.takes_arrays or self._stated(subject):  # Their shapes go together.
            return self.inputs(check, draw)
        parameter, value = subject.parameters[check.parameters.index(name)], inputs[name]
        draw.earlier += [part for each in inputs.values() for part in (each, *_sequence_parts(each))]
        fresh = self._argument(subject, parameter.name, parameter.type, draw)
        is_collection = isinstance(value, list | tuple) and type(fresh) is type(value) and value
        if not is_collection or (subject.key, parameter.name) in self._drawn or _has_fixed_length(parameter.type):
            return inputs | {name: fresh}
        parts, at = list(value), draw.random.randrange(len(value))
        changes = [parts[:at] + parts[at + 1 :], parts[:at], parts[at:], draw.random.sample(parts, len(parts))]
        changes += [[*parts[:at], new, *parts[at + skip :]] for new in fresh[:1] for skip in (0, 1)]
        return inputs | {name: type(value)(draw.random.choice(changes))}

    def arguments(self, member: Member, draw: Draw, count: int | None = None) -> list[Any]:
        parameters = _positional(member) if count is None else member.parameters[:count]
        values = {}
        for parameter in sorted(parameters, key=lambda each: _TURNS.get(each.type.kind, 0)):
            values[parameter.name] = self._argument(member, parameter.name, parameter.type, draw)
        return [values[parameter.name] for parameter in parameters]

    def _argument(self, member: Member, name: str, declared: Type, draw: Draw) -> Any:
        slot = member.key, name
        if drawn := self._drawn.get(slot):
            draw.earlier.append(draw.random.choice(drawn[: max(8, len(drawn) * (draw.size + 1) // MAX_SIZE)]))
            return draw.earlier[-1]
        examples = self._examples.get(slot) or (self._data_frames() if declared.name == "DataFrame" else ())
        if member.name in EQUALITY and member.kind == "method" and declared.kind in OPEN_KINDS:
            return self.maker.value(Position(Type("class", member.owner), name), draw)
        position = Position(declared, name, tuple(examples), guess=self.guesses.get(slot, "int"))
        return self.maker.value(position, draw)

    def _data_frames(self) -> list[DataFrame]:
        """Those in any member's examples. The functions of one exercise most often work on the same data."""
        return [each for examples in self._examples.values() for each in examples if isinstance(each, DataFrame)]

    def members_around(self, subject: Member) -> list[Member]:
        """All that a sequence for this member may call."""
        owner = self.interface.class_named[self._class_for(subject)]
        methods = [member for member in owner.members if member.kind == "method" and not member.static]
        return [*self._beginnings(owner.name), *methods]

    def _class_for(self, subject: Member) -> str:
        """An abstract class is tried through an heir."""
        heirs = [name for name in self.maker.heirs(subject.owner) if self.maker.stock.get(name)]
        return heirs[0] if heirs and subject.kind != "constructor" else subject.owner

    def _beginnings(self, owner: str) -> list[Member]:
        spec = self.interface.class_named[owner]
        constructors = [member for member in spec.members if member.kind == "constructor"]
        is_a_source = (m for m in spec.members if m.static and (m.type.name == owner or m.name in spec.constants))
        return constructors or list(is_a_source)

    def _sequence(self, subject: Member, draw: Draw) -> list[list[Any]]:
        random, around = draw.random, self.members_around(subject)
        beginnings = [subject] if subject.kind == "constructor" else self._beginnings(self._class_for(subject))
        if not beginnings:
            raise CannotMake(subject.owner)
        methods = [m for m in around if m.kind == "method" and not m.static and m.key not in self.left_out]
        methods = [member for member in methods if member.name not in (*HASHES, *COMPARISONS)]
        # Each case favours some methods and does without others, so that objects fill up and run empty.
        weights = [random.choice((0.01, 1, 1, 4)) + (member.name == subject.name) for member in methods]
        count = 0
        if methods:
            count, longer = draw.length(), 2 * draw.length()
            if draw.chance(0.3):
                count = max(count, longer)
        steps = random.choices(methods, weights, k=count) if count else []
        if subject.kind == "constructor":
            steps = steps[: count // 3]
        else:
            steps.insert(random.choice((len(steps), random.randint(0, len(steps)))), subject)
        first = random.choice(beginnings)
        sequence = [self._first_step(first, subject, draw)]
        for member in steps:
            draw.calls = len(sequence)
            try:
                sequence.append([member.name, *self.arguments(member, draw, self._count(member, draw))])
            except CannotMake:
                if member is subject:
                    raise
        return sequence

    def _first_step(self, first: Member, subject: Member, draw: Draw) -> list[Any]:
        if first.kind != "constructor":
            return [f"{first.owner}.{first.name}", *self.arguments(first, draw)]
        stock = [each for each in self.maker.stock.get(first.owner, ()) if not each.calls]
        if not stock or (first is subject and draw.chance(0.7)):
            return [first.name, *self.arguments(first, draw, self._count(first, draw))]
        if first is subject:
            stock = [each for each in stock if len(each.arguments) == len(first.parameters)] or stock
        arguments = draw.random.choice(stock[: max(4, len(stock) * (draw.size + 1) // 6)]).arguments
        if any(parameter.default is not None for parameter in first.parameters):
            arguments = arguments[: self._count(first, draw)]
        draw.earlier += arguments
        return [first.name, *arguments]

    def _count(self, member: Member, draw: Draw) -> int:
        """How many arguments to give. Those with defaults are sometimes left out."""
        parameters = _positional(member)
        needed = sum(parameter.default is None for parameter in parameters)
        return len(parameters) if draw.chance(0.7) else draw.random.randint(needed, len(parameters))

    def filling(self, owner: str, draw: Draw) -> tuple[tuple[Any, ...], ...]:
        """Calls for a new object of the class, if the examples show any. Raises CannotMake."""
        fillers = self.fillers.get(owner)
        members = draw.random.choices(fillers, k=draw.random.randint(0, MOST_FILLING)) if fillers else []
        return tuple(
            (member.name, self._argument(member, "value", member.type, draw))
            if member.kind == "field"
            else (member.name, *self.arguments(member, draw))
            for member in members
        )

    def _note_fillers(self, check: Check) -> None:
        for new in objects_in(list(check.examples)):
            for name, *given in new.calls:
                member = self.interface.members.get(f"{new.class_name}.{name}")
                if member and (given or member.type.kind in ("none", "any")):  # Any other only tells something.
                    member = overload_for(member, given, self.interface)
                    self.fillers.setdefault(new.class_name, []).append(member)
                    names = ["value"] if member.kind == "field" else [each.name for each in member.parameters]
                    for parameter, value in zip(names, given, strict=False):
                        self._examples.setdefault((member.key, parameter), []).append(value)

    def _example_calls(self, check: Check) -> Iterator[tuple[Member, Sequence[Any]]]:
        if check.about is None:
            return
        subject = self.subject(check)
        for example in check.examples:
            if not check.about.is_sequence:
                yield subject, list(example.values())
                continue
            (first, *arguments), *steps = example[check.parameters[0]]
            owner = first.partition(".")[0]
            for name, *given in [[first.rpartition(".")[2], *arguments], *steps]:
                if member := self.interface.members.get(f"{owner}.{name}"):
                    yield overload_for(member, given, self.interface), given


def draws(random: Random, constants: Constants, extreme_share: float) -> Iterator[Draw]:
    """Without end, and in every size by turns."""
    while True:
        for size in range(MAX_SIZE + 1):
            yield Draw(random, constants, size, random.random() < extreme_share)


def _positional(member: Member) -> list[Parameter]:
    return [parameter for parameter in member.parameters if parameter.takes == "position"]


def _is_telling(example: Any) -> bool:
    return example not in ([], (), {}, set())


def _has_fixed_length(declared: Type) -> bool:
    return declared.kind in OPEN_KINDS or any(
        part.is_fixed_tuple for part in (declared.arguments if declared.kind == "union" else [declared])
    )


def _sequence_parts(value: Any) -> Iterable[Any]:
    inside = value if isinstance(value, list | tuple) else ()
    return [piece for part in inside for piece in (part, *_sequence_parts(part))]


def _as_made(value: Any) -> Any:
    return value.as_constructed() if isinstance(value, Value) else value
