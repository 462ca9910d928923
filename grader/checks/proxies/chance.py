"""Seeds, and the results that a check puts in place of those of the library's own functions."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from grader.checks.proxies.caller import Caller
from grader.checks.run import Run
from grader.checks.transcript import Called
from grader.languages import LANGUAGES
from grader.languages.base import Language, capability_class
from grader.languages.capabilities.chance import ScriptedChance
from grader.model.errors import CannotPass
from grader.sandbox.protocol import messages

Script = Callable[[Run, Called], Any]


def library_names(names: list[str], language: Language) -> dict[str, str]:
    """For the worker's name of each, the check's. A check serves every language, so another's names are left out."""
    return {known: name for name in names if (known := language.need(ScriptedChance).library_call(name))}


def is_of_a_library(name: str) -> bool:
    kinds = (capability_class(language, ScriptedChance) for language in LANGUAGES)
    return any(kind and kind.library_call(name) for kind in kinds)


def checked_seed(seed: int | None, language: Language) -> int | None:
    if seed is None:
        return None
    language.need(ScriptedChance)
    if not isinstance(seed, int):
        raise CannotPass(f"A seed must be a whole number, not {seed!r}.")
    return int(seed) % 2**63  # A worker may hold it in 64 bits.


def take_over_chance(caller: Caller, seed: int | None, script: Mapping[str, Script]) -> None:
    """For the calls of functions in the rest of this case."""
    session, run = caller.session, Run()
    for name in script:
        if not is_of_a_library(name):
            raise CannotPass(f'"{name}" is not a function of the library that can be scripted, as "random.randint" is.')

    def replaced(name: str, result: Any, *arguments: Any) -> Any:
        call = Called(name, None, list(arguments), result)
        run.events.append(call)
        call.result = script[name](run, call)
        session.setting.scripted.append((name, call.arguments, call.result))
        return call.result

    names = library_names(list(script), session.language)
    numbers = {known: caller.lend(partial(replaced, name)).number for known, name in names.items()}
    session.start_afresh()
    session.setting.seed = seed
    session.tape.chance = messages.Chance(checked_seed(seed, session.language), numbers)
