"""Show on a terminal that long work is going on. A pipe gets nothing."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from grader.report.terminal import console

if TYPE_CHECKING:
    import rich.progress

Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
"""The type of `progress`, for long work that leaves to its caller how progress is shown."""

_shown: "list[rich.progress.Progress]" = []
"""The display that is on the screen, if any. A bar that begins inside another gets a row in it."""


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """A bar, which without a `total` only shows the time so far. It gives the function that advances it."""
    if (out := console(stderr=True).rich) is None:
        yield lambda: None
        return
    from rich.progress import BarColumn, TaskProgressColumn, TimeElapsedColumn
    from rich.progress import Progress as Display

    with ExitStack() as stack:
        if not _shown:
            count = TaskProgressColumn("{task.completed}/{task.total}")
            columns = ("{task.description}", BarColumn(), count, TimeElapsedColumn())
            _shown.append(stack.enter_context(Display(*columns, console=out, transient=True, refresh_per_second=4)))
            stack.callback(_shown.clear)
        task = _shown[0].add_task(label, total=total)
        stack.callback(_shown[0].remove_task, task)
        yield partial(_shown[0].advance, task)
