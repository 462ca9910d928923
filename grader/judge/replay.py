"""The replay cache. A check is a function of its cases and the replies, so the same replies mean the same verdict."""

from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from grader.cache import read_cached, write_cached
from grader.languages.worker import Worker
from grader.model.calls import Json
from grader.model.spec import Assignment
from grader.sandbox.process import Stopped
from grader.storage import digest, engine_digest

MAX_RECORDINGS = 24
MAX_ANSWERS = 64
MAX_IN_MEMORY = 400


class _Recording(Struct):
    needs: dict[str, Json]
    """The results of the probes that the run consulted."""
    request: bytes
    troubles: int
    """Calls that threw and, weighing far more, cases that were skipped. A right solution has the fewest."""
    outcomes: dict[str, Json] = {}
    """By the digest of the replies. Right solutions may differ in what is left open, so there can be several."""
    follows: dict[str, None] = {}
    """The answers to the first recording after which this one has fitted."""


@dataclass
class Log:
    """What a live run asked and was told."""

    needs: dict[str, Json] = field(default_factory=dict)
    steps: list[Json] = field(default_factory=list)
    replies: list[Json] = field(default_factory=list)
    troubles: int = 0


class Recordings:
    """The recorded runs of one assignment, shared by all of its submissions."""

    def __init__(self, assignment: Assignment) -> None:
        self._prefix = engine_digest() + assignment.digest
        self._loaded: dict[str, list[_Recording]] = {}
        self._misfits: dict[str, str] = {}

    def replay(self, name: str, worker: Worker, probe: Callable[[str], Json], keep_coverage: bool) -> list[Json]:
        """The outcome of an earlier run in which the worker would have answered alike, in a list; or no outcome.

        A fault in one method changes which cases another check skips, so there is a recording for each such fault.
        """
        key, first_answer = self._key(name, worker), ""
        for recording in list(self._recordings(key)):
            if first_answer and first_answer not in recording.follows:
                continue
            if not all(probe(needed) == value for needed, value in recording.needs.items()):
                continue
            try:
                worker.fresh()
                answer = _answer(worker, recording)
            except Stopped:
                break
            worker.end(keep_coverage and answer in recording.outcomes)
            if answer in recording.outcomes:
                return [recording.outcomes[answer]]
            first_answer = first_answer or answer
        self._misfits[key] = first_answer
        return []

    def record(self, name: str, worker: Worker, log: Log, outcome: Json) -> None:
        key, request = self._key(name, worker), _request(log.steps)
        self._loaded.pop(key, None)  # Another process may have added to it.
        recordings = self._recordings(key)
        known = [old for old in recordings if old.needs == log.needs and old.request == request]
        recording = known[0] if known else _Recording(log.needs, request, log.troubles)
        recording.troubles = min(recording.troubles, log.troubles)
        recording.outcomes = _latest(recording.outcomes | {digest([msgspec.json.encode(log.replies)]): outcome})
        recording.follows = _latest(recording.follows | {self._misfits.pop(key, ""): None})
        others = [old for old in recordings if old is not recording][: MAX_RECORDINGS - 1]
        recordings[:] = sorted([*others, recording], key=lambda each: each.troubles)
        write_cached(key, msgspec.msgpack.encode(recordings))

    def _key(self, name: str, worker: Worker) -> str:
        return digest([self._prefix, worker.language.name, name])

    def _recordings(self, key: str) -> list[_Recording]:
        if not self._loaded.get(key):
            if len(self._loaded) > MAX_IN_MEMORY:
                self._loaded.clear()
                self._misfits.clear()
            stored = read_cached(key)
            self._loaded[key] = msgspec.msgpack.decode(stored, type=list[_Recording]) if stored else []
        return self._loaded[key]


def _answer(worker: Worker, recording: _Recording) -> str:
    """The digest of the replies. They are decoded only if the worker might have spelled known ones another way."""
    line = worker.ask_raw(recording.request)
    as_sent = digest([line])
    return as_sent if as_sent in recording.outcomes else digest([msgspec.json.encode(worker.decode(line))])


def _latest(entries: dict[str, Json]) -> dict[str, Json]:
    return dict(list(entries.items())[-MAX_ANSWERS:])


def _request(steps: list[Json]) -> bytes:
    """Each distinct step is sent once, with the order in which to take them."""
    numbers: dict[bytes, int] = {}
    order = [numbers.setdefault(msgspec.json.encode(step), len(numbers)) for step in steps]
    return msgspec.json.encode({"op": "run", "steps": list(map(msgspec.Raw, numbers)), "order": order, "brief": True})
