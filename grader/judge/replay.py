"""The replay cache. A check is a function of its cases and the replies, so the same replies mean the same verdict."""

from collections.abc import Callable

import msgspec
from msgspec import Struct

from grader.languages.worker import Worker
from grader.model.calls import Json
from grader.model.spec import Assignment
from grader.sandbox.process import Stopped
from grader.storage import digest, engine_digest, read_cached, write_cached

MAX_RECORDINGS = 12
MAX_OUTCOMES = 64


class _Recording(Struct):
    needs: dict[str, Json]
    """The results of the probes that the run consulted."""
    request: bytes
    outcomes: dict[str, Json]
    """By the digest of the replies. Right solutions may differ in what is left open, so there can be several."""


class Recordings:
    """The recorded runs of one assignment, shared by all of its submissions."""

    def __init__(self, assignment: Assignment) -> None:
        self._prefix = engine_digest() + assignment.digest
        self._loaded: dict[str, list[_Recording]] = {}

    def replay(self, name: str, worker: Worker, probe: Callable[[str], Json]) -> list[Json]:
        """The outcome of an earlier run in which the worker would have answered alike, in a list; or no outcome."""
        for recording in list(self._recordings(self._key(name, worker))):
            if not all(probe(needed) == value for needed, value in recording.needs.items()):
                continue
            try:
                worker.fresh()
                answered = _digest(worker.ask(recording.request))
            except Stopped:
                return []
            worker.end(keep_coverage=answered in recording.outcomes)
            return [recording.outcomes[answered]] if answered in recording.outcomes else []
        return []

    def record(
        self, name: str, worker: Worker, needs: dict[str, Json], steps: list[Json], replies: list[Json], outcome: Json
    ) -> None:
        key = self._key(name, worker)
        self._loaded.pop(key, None)  # Another process may have added to it.
        recordings = self._recordings(key)
        request = _request(steps)
        known = next((old.outcomes for old in recordings if old.needs == needs and old.request == request), {})
        outcomes = dict(list(known.items())[1 - MAX_OUTCOMES :]) | {_digest(replies): outcome}
        others = [old for old in recordings if old.needs != needs]
        recordings[:] = [*others[1 - MAX_RECORDINGS :], _Recording(needs, request, outcomes)]
        write_cached(key, msgspec.msgpack.encode(recordings))

    def _key(self, name: str, worker: Worker) -> str:
        return digest([self._prefix, worker.language.name, name])

    def _recordings(self, key: str) -> list[_Recording]:
        if key not in self._loaded:
            stored = read_cached(key)
            self._loaded[key] = msgspec.msgpack.decode(stored, type=list[_Recording]) if stored else []
        return self._loaded[key]


def _request(steps: list[Json]) -> bytes:
    """Each distinct step is sent once, with the order in which to take them."""
    numbers: dict[bytes, int] = {}
    order = [numbers.setdefault(msgspec.json.encode(step), len(numbers)) for step in steps]
    return msgspec.json.encode({"op": "run", "steps": list(map(msgspec.Raw, numbers)), "order": order, "brief": True})


def _digest(replies: Json) -> str:
    return digest([msgspec.json.encode(replies)])
