"""Run a solution as its twin, which differs from it only as another right program might. `messages.Twin` says how.

`writer.py` puts hooks into the code, and the other modules are what those call. Only an author's solution is run so.
"""

import builtins
import sys
from collections.abc import Callable
from typing import Any

from grader.languages.python.worker.twin import chance, clock, floats, order
from grader.languages.python.worker.twin.writer import HOOKS, write_hooks
from grader.sandbox.protocol import messages

__all__ = ["Hooks", "write_hooks"]


class Hooks:
    """What the rewritten code calls. Make it before any of that code is loaded."""

    def __init__(self) -> None:
        self.floats, self.order, self._clock = floats.Floats(), order.Order(), clock.Clock()
        self._chance, self._had_leaned = chance.LeaningChance(), False
        setattr(builtins, HOOKS, self)

    @property
    def has_leaned(self) -> bool:
        return self._had_leaned or bool(self.floats.moves or self._chance.draws or self._clock.readings)

    def become(self, twin: messages.Twin) -> None:
        """A process that is used again starts its draws and its clock anew."""
        self._had_leaned, self._chance.draws, self._clock.readings = self.has_leaned, 0, 0
        self.floats.lean, self.order.is_reversed, self._clock.lean = twin.floats, bool(twin.order), twin.clock
        if twin.chance:
            self._chance.take_over(twin.chance)

    def callee(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """What to call in place of a function. It goes by what the function is, whatever the code calls it."""
        home = getattr(function, "__module__", None) or "builtins"
        if not callable(function) or home.partition(".")[0] not in sys.stdlib_module_names:
            return function
        name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
        stand_in = self._clock.stand_in(function, name, owner) or self.floats.stand_in(function, name, owner)
        return self.order.stand_in(stand_in or function, name, owner)
