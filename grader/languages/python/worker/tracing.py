"""Measure with coverage.py which of the student's lines run. Imported only when a report needs it."""

import os
import re

import coverage


class Tracer:
    def __init__(self, filenames: list[str], branches: bool) -> None:
        self._branches = branches
        # coverage.py reports a file under its real path, which on Windows differs in its slashes and its case.
        self._filenames = {os.path.normcase(os.path.realpath(name)): name for name in filenames}
        patterns = [re.sub(r"[][*]", "?", name) for name in filenames]  # It has no way to escape a wildcard.
        self._coverage = coverage.Coverage(data_file=None, config_file=False, branch=branches, include=patterns)
        self._coverage.set_option("run:disable_warnings", ["no-data-collected", "no-ctracer", "no-sysmon"])
        self._coverage.start()
        for filename in filenames:  # Deciding to trace a file is slow, so it is done once, before the forks.
            exec(compile("", filename, "exec"))

    def finish(self) -> dict[str, list[tuple[int, int]]]:
        """For each file, the pairs of lines between which control passed; a line pairs with itself."""
        traced = {os.path.normcase(path): pairs for path, pairs in self._traced().items()}
        return {name: traced.get(path, []) for path, name in self._filenames.items()}

    def _traced(self) -> dict[str, list[tuple[int, int]]]:
        collected = getattr(self._coverage._collector, "data", None)
        if isinstance(collected, dict) and not self._branches:
            # The public way builds a database, which takes longer than the check did.
            return {path: [(line, line) for line in list(lines)] for path, lines in list(collected.items())}
        self._coverage.stop()
        data = self._coverage.get_data()
        return {
            path: (data.arcs(path) or []) if data.has_arcs() else [(line, line) for line in data.lines(path) or []]
            for path in data.measured_files()
        }


# coverage.py imports much of itself on first use, which a confined worker could no longer do.
Tracer([__file__], branches=True).finish()
