"""Measure with coverage.py which of the student's lines run. Imported only when a report needs it."""

import coverage


class Tracer:
    def __init__(self, filenames: list[str], branches: bool) -> None:
        self._filenames, self._branches = filenames, branches
        self._coverage = coverage.Coverage(data_file=None, config_file=False, branch=branches, include=filenames)
        self._coverage.set_option("run:disable_warnings", ["no-data-collected", "no-ctracer", "no-sysmon"])
        self._coverage.start()
        for filename in filenames:  # Deciding to trace a file is slow, so it is done once, before the forks.
            exec(compile("", filename, "exec"))

    def finish(self) -> dict[str, list[tuple[int, int]]]:
        """For each file, the pairs of lines between which control passed; a line pairs with itself."""
        collected = getattr(self._coverage._collector, "data", None)
        if isinstance(collected, dict) and not self._branches:
            # The public way builds a database, which takes longer than the check did.
            return {name: [(line, line) for line in collected.get(name, ())] for name in self._filenames}
        self._coverage.stop()
        data = self._coverage.get_data()
        return {
            name: (data.arcs(name) or []) if data.has_arcs() else [(line, line) for line in data.lines(name) or []]
            for name in self._filenames
        }


# coverage.py imports much of itself on first use, which a confined worker could no longer do.
Tracer([__file__], branches=True).finish()
