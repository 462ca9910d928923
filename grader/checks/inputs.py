"""All use of Hypothesis's engine: draw a check's inputs, and shrink one that fails."""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.database import ExampleDatabase, InMemoryExampleDatabase
from hypothesis.errors import HypothesisException

from grader.assignment.cases import Case
from grader.checks.checks_file import describe_error
from grader.checks.declarations import Check
from grader.model.cache import cache_folder
from grader.model.errors import InputError
from grader.sandbox.protocol.codec import compact, encode_inputs, encode_plain

SEARCH_TRIES = 300
_ENTROPY_BYTES = 2048


class OutOfBudget(BaseException):
    """Ends a search at once. Hypothesis would take an ordinary exception for a failing case."""


class _Fails(Exception):
    pass


@contextmanager
def _own_home() -> Iterator[None]:
    """Hypothesis writes a folder even without a database, by default into the working directory."""
    set_hypothesis_home_dir(cache_folder() / "hypothesis")
    try:
        yield
    finally:
        if threading.current_thread() is threading.main_thread():  # On a cluster, other threads still need it.
            set_hypothesis_home_dir(None)


def _test(
    check: Check,
    body: Callable[[Case], None],
    phases: list[Phase],
    count: int,
    seed_value: int,
    database: ExampleDatabase | None = None,
) -> Any:
    # Every setting is stated, because any value of CI in the environment changes the defaults.
    @settings(
        max_examples=count,
        phases=phases,
        database=database,
        derandomize=False,
        deadline=None,
        verbosity=Verbosity.quiet,
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        backend="hypothesis",
    )
    @seed(seed_value)
    @given(st.tuples(*check.strategies.values()))
    def test(arguments: tuple[Any, ...]) -> None:
        body(dict(zip(check.strategies, map(encode_plain, arguments), strict=True)))

    return test


def draw(check: Check, seed_value: int, count: int) -> list[Case]:
    """Up to `count` distinct inputs from the check's strategies, the smallest first."""
    drawn: dict[str, Case] = {}

    def keep(case: Case) -> None:
        if len(drawn) >= count:
            raise OutOfBudget
        drawn[compact(case)] = case

    with _own_home(), suppress(OutOfBudget):
        _test(check, keep, [Phase.generate], 4 * count + 1, seed_value)()
    return [drawn[text] for text in sorted(drawn, key=len)]


def examples_of(check: Check) -> list[Case]:
    examples = ({},) if check.surroundings and not check.parameters else check.examples
    return check.surroundings.around([encode_inputs(each) for each in examples])


@contextmanager
def drawing(check: Check, folder: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a check's strategies or examples into a message for its author."""
    try:
        yield
    except (HypothesisException, TypeError) as error:
        raise InputError(f"{check.where}: The inputs of {check.name} cannot be drawn: {error}") from None
    except Exception as error:
        raise InputError(describe_error(error, folder)) from None


def shrink(check: Check, fails: Callable[[Case], bool]) -> None:
    """Find an input that `fails` and make it as small as possible. The caller keeps the best that it was offered.

    Hypothesis shrinks only what it drew itself, and its own generator mixes in literals from whatever modules are
    loaded. So the search feeds it seeded bytes, which give the same inputs in every run, and the failure reaches
    the shrinker through a database. The shrinker itself may still try such a literal, which no score depends on.
    """

    def body(case: Case) -> None:
        if fails(case):
            raise _Fails

    test = _test(check, body, [Phase.reuse, Phase.shrink], 1, 0, InMemoryExampleDatabase())
    entropy = random.Random(0)
    with _own_home(), suppress(OutOfBudget, _Fails, HypothesisException):
        for _ in range(SEARCH_TRIES):
            try:
                test.hypothesis.fuzz_one_input(entropy.randbytes(_ENTROPY_BYTES))
            except _Fails:
                break
        else:
            return
        test()
