"""Open the languages with the launcher that they share, and keep them for the next step of a long command.

Making an assignment takes many steps, and each would otherwise start a fork server and a Java compiler of its own.
Neither of those runs the code that it serves, so using one again changes no result.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from grader.languages.base import Languages
from grader.sandbox.launcher import open_launcher

_idle: dict[bool, list[Languages]] | None = None
"""Those that are kept and not in use, by whether they are portable. None while nothing is kept."""


@contextmanager
def open_languages(portable: bool, warm_modules: Sequence[str] = ()) -> Iterator[Languages]:
    """The caller has them to itself until it leaves the block. `warm_modules` are as for a `Launcher`."""
    languages = _idle[portable].pop() if _idle and _idle[portable] else Languages(open_launcher(portable, warm_modules))
    try:
        yield languages
    finally:
        if _idle:
            languages.launcher.start_over()
            _idle[portable].append(languages)
        else:
            languages.launcher.close()


@contextmanager
def keeping_languages() -> Iterator[None]:
    """Within it, those that are done with stay warm."""
    global _idle
    kept: dict[bool, list[Languages]] = {False: [], True: []}
    outer, _idle = _idle, kept
    try:
        yield
    finally:
        _idle = outer
        for languages in (*kept[False], *kept[True]):
            languages.launcher.close()
