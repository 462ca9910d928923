"""Where a session's replies come from: a batch that was fetched ahead, or the worker itself, one step at a time.

A round trip for each step is slow, so the steps that a check is likely to take can be sent ahead in one batch. That is
only a guess, and never decides anything. A fetched reply is used only while the check asks for the steps of the batch,
in their order. At the first other step, a fresh worker is taken through the steps so far and the rest runs live.

A check may give up a case early, as it does when a set-up method is wrong, and then goes on at the batch's next case.
The steps that it left out may have had a part in later replies. So before anything is concluded, a fresh worker must
give the same replies to just the steps that were taken. The check sees what it would have seen with no guess at all.
"""

from functools import cached_property

import msgspec
from msgspec import Struct

from grader.protocol import messages
from grader.protocol.codec import Malformed
from grader.protocol.forms import LARGE_WEIGHT
from grader.sandbox.process import Stopped
from grader.session.connection import Connection, OnCallBack, Reached

BEGIN = msgspec.json.encode(messages.Begin())
LARGE_BYTES = 8 * LARGE_WEIGHT
_REPLIES: "msgspec.json.Decoder[list[messages.Reply]]" = msgspec.json.Decoder(list[messages.Reply])
_RAW_REPLIES = msgspec.json.Decoder(list[msgspec.Raw])
_RAISED = b'{"is":"Raised"'


class Diverged(BaseException):
    """The same steps got other replies the second time, so whatever used the first ones must start again."""


def as_batch(steps: list[bytes]) -> bytes:
    """An encoded `Run` of these steps."""
    numbers: dict[bytes, int] = {}
    order = [numbers.setdefault(step, len(numbers)) for step in steps]
    return msgspec.json.encode(messages.Run(list(map(msgspec.Raw, numbers)), order))


def decode_replies(raw: bytes) -> list[messages.Reply]:
    try:
        return _REPLIES.decode(raw)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Malformed from None


def split_replies(raw: bytes) -> list[bytes]:
    """Each of a list of replies, still encoded."""
    return list(map(bytes, _RAW_REPLIES.decode(raw)))


def gist(reply: messages.Reply | None) -> bytes:
    """A reply without what differs between students who share a fault: the wording and the line of an exception."""
    return msgspec.json.encode(messages.Raised(reply.lineage, "", []) if isinstance(reply, messages.Raised) else reply)


def without_wording(raw_replies: bytes) -> bytes:
    """The replies, with only the `gist` of each exception."""
    if _RAISED not in raw_replies:
        return raw_replies
    try:
        replies = split_replies(raw_replies)
        raised = [reply for reply in set(replies) if reply.startswith(_RAISED)]
        gists = {reply: gist(msgspec.json.decode(reply, type=messages.Raised)) for reply in raised}
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return raw_replies
    return b"\n".join(map(gists.get, replies, replies))


class Fetched(Struct, dict=True):
    """A batch, and what a fresh worker made of it."""

    request: bytes
    raw_replies: bytes
    reached: Reached

    @staticmethod
    def from_worker(connection: Connection, request: bytes) -> "Fetched | None":
        try:
            connection.fresh()
            return Fetched(request, connection.run_batch(request), connection.end())
        except Stopped:
            return None

    @cached_property
    def steps(self) -> list[bytes]:
        run = msgspec.json.decode(self.request, type=messages.Run)
        distinct = list(map(bytes, run.steps))
        return [distinct[index] for index in run.order]

    def next_case(self, position: int) -> int:
        """Where the first case at or after that step begins, or else the end."""
        try:
            return self.steps.index(BEGIN, position)
        except ValueError:
            return len(self.steps)

    @cached_property
    def unworded_replies(self) -> bytes:
        return without_wording(self.raw_replies)

    @cached_property
    def replies(self) -> list[messages.Reply]:
        """Up to any mishap. Running out of memory, for one, could be the doing of the batch."""
        try:
            replies = decode_replies(self.raw_replies)
        except Malformed:
            return []
        return replies[:-1] if replies and isinstance(replies[-1], messages.Mishap) else replies


class Excerpt(Struct, frozen=True):
    """Some steps, and their replies with commas between them."""

    steps: list[bytes]
    replies: bytes


class Tape:
    def __init__(self, connection: Connection, fetched: Fetched | None) -> None:
        self._connection, self._fetched = connection, fetched
        self._live = False
        self._position = 0
        """In the fetched batch."""
        self._left_out: list[slice] = []
        """The steps of the batch, before that position, which the check did not take."""
        self._raw_parts: list[bytes] = []
        self.steps: list[bytes] = []
        self.reached: Reached = set()
        self.repeatable = True
        """One batch of `steps` would do just what was done, and `raw_replies` is its answer."""
        self.moved_much = False
        self.chance: messages.Chance | None = None
        """For the next state that is begun."""

    @property
    def raw_replies(self) -> bytes:
        return b"[" + b",".join(self._raw_parts) + b"]"

    @property
    def is_unconfirmed(self) -> bool:
        """Some of the replies so far came after steps that the check did not take."""
        return bool(self._fetched and self._left_out)

    def take(self, steps: list[bytes], on_call_back: OnCallBack) -> messages.Reply:
        """The reply to the last of the steps. Raises Stopped or Malformed if there is none."""
        if fetched := self._fetched:
            start = fetched.next_case(self._position) if steps[0] == BEGIN else self._position
            stop = start + len(steps)
            if stop <= len(fetched.replies) and fetched.steps[start:stop] == steps:
                if start > self._position:
                    self._left_out.append(slice(self._position, start))
                self._position = stop
                self.steps += steps
                return fetched.replies[stop - 1]
        if not self._live:
            self._go_live()
        self.steps += steps
        large = len(steps[-1]) > LARGE_BYTES
        run = messages.Run(list(map(msgspec.Raw, steps)), list(range(len(steps))), large)
        raw = self._connection.run_live(run, on_call_back)
        if large or len(raw) > LARGE_BYTES:
            self.moved_much, self.repeatable = True, False
        if self.repeatable:
            self._raw_parts.append(raw[1:-1])
        if len(replies := decode_replies(raw)) != len(steps):
            raise Malformed
        return replies[-1]

    def cut(self) -> Excerpt | None:
        """Take off what is on a live tape, and start anew. None if no batch could repeat it."""
        excerpt = Excerpt(self.steps, b",".join(self._raw_parts)) if self.repeatable else None
        self.steps, self._raw_parts, self.repeatable = [], [], True
        return excerpt

    def end_state(self, exactly: bool) -> None:
        """`exactly` asks for the replies and the coverage of these steps alone, even if the batch went further."""
        fetched = self._fetched
        if fetched and len(self.steps) == len(fetched.steps):
            self._raw_parts = [fetched.raw_replies[1:-1]]
            self.reached |= fetched.reached
        elif fetched and self.steps and (exactly or self.is_unconfirmed or self._connection.coverage):
            self._go_live()
        elif fetched:
            self.repeatable = False
        self.reached |= self._connection.end()
        self._fetched, self._live = None, False

    def _go_live(self) -> None:
        fetched, self._fetched = self._fetched, None
        if not (fetched and self.steps):
            self._connection.fresh(chance=self.chance)
        else:
            try:
                self._connection.fresh()
                raw = self._connection.run_batch(as_batch(self.steps))
            except Stopped:
                raise Diverged from None
            used = split_replies(fetched.raw_replies)[: self._position]
            for steps in reversed(self._left_out):
                del used[steps]
            if raw[1:-1] != b",".join(used):
                raise Diverged
            self._raw_parts = [raw[1:-1]]
        self._live = True
