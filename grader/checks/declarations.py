"""The decorators of `checks.py`. Each only describes a function; loading the module finds the descriptions."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Declared:
    function: Callable[..., Any]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def where(self) -> str:
        code = inspect.unwrap(self.function).__code__
        return f"{code.co_filename}, line {code.co_firstlineno}"


@dataclass(frozen=True)
class Check(Declared):
    item: str
    hint: str
    share: float
    cases: int
    chance: bool
    hidden: bool
    fresh_state: bool
    strategies: dict[str, Any]
    examples: tuple[dict[str, Any], ...]
    gate: bool = False

    @property
    def title(self) -> str:
        return self.doc.partition("\n")[0]


@dataclass(frozen=True)
class NamedMistake(Declared):
    id: str
    items: tuple[str, ...]
    hint: str


@dataclass(frozen=True)
class Probe(Declared, Generic[T]):
    def __call__(self, student: Any) -> T:
        value: T = student.probed(self.name)
        return value


def check(
    item: str,
    *,
    hint: str = "",
    share: float = 1,
    cases: int = 100,
    chance: bool = False,
    hidden: bool = False,
    fresh_state: bool = False,
    gate: bool = False,
) -> Callable[[Callable[..., None]], Check]:
    """Make a function, with or without `@given`, a check of `item`. Its docstring is the title that students see.

    `hint` is shown on a failure when no named mistake explains it. `share` is its weight among the item's checks.
    `cases` is how many inputs are drawn and saved. Set `chance` if right answers are random. A `hidden` check is
    left out of handouts, and students learn only what it is worth. The student's code is loaded anew for each check;
    with `fresh_state`, it is loaded anew for each case, which a global counter needs.
    If a `gate` fails, its whole item earns nothing.
    """
    if not isinstance(item, str):
        raise TypeError('@check needs the id of its item, as in @check("add-item")')
    if not share > 0 or cases < 0:
        raise ValueError("share must be above 0, and cases cannot be negative")

    def describe(test: Callable[..., None]) -> Check:
        function, strategies, examples = _unwrap_hypothesis(test)
        return Check(function, item, hint, share, cases, chance, hidden, fresh_state, strategies, examples, gate)

    return describe


def _unwrap_hypothesis(test: Any) -> tuple[Callable[..., None], dict[str, Any], tuple[dict[str, Any], ...]]:
    """The one place that reads what `@given` and `@example` store. Hypothesis has no public way to."""
    function = test.hypothesis.inner_test if hasattr(test, "hypothesis") else test
    strategies = dict(test.hypothesis._given_kwargs) if hasattr(test, "hypothesis") else {}
    parameters = list(inspect.signature(function).parameters)
    if not parameters or set(parameters[1:]) != set(strategies):
        raise TypeError(
            f"{function.__name__} must take the student first, then one parameter for each strategy in @given"
        )
    names = parameters[1:]
    examples = tuple(
        example.kwargs or dict(zip(names, example.args, strict=False))
        for example in reversed(getattr(test, "hypothesis_explicit_examples", ()))
    )
    if any(set(example) != set(names) for example in examples):
        raise TypeError(f"every @example of {function.__name__} must give {', '.join(names)}")
    return function, {name: strategies[name] for name in names}, tuple({n: e[n] for n in names} for e in examples)


def mistake(id: str, *items: str, hint: str) -> Callable[[Callable[..., bool]], NamedMistake]:
    """Name a misconception. The function's docstring is its title.

    When one of `items` fails, the function experiments with the student's code and returns whether this is the
    mistake. It never affects the score. `id` groups a class, so keep it stable.
    """
    return lambda function: NamedMistake(function, id, items, hint)


def probe(function: Callable[..., T]) -> Probe[T]:
    """Learn something about a submission once, for any check to use. It must return plain data."""
    return Probe(function)
