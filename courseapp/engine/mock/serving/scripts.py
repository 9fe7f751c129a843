"""Scripted replies: a queue of what the provider is to do next, in no dialect's terms."""

from collections.abc import Sequence
from dataclasses import dataclass

from courseapp.engine.mock.serving.failures import BROKEN_STREAMS
from courseapp.engine.wire.transcript import Call


@dataclass(frozen=True, slots=True)
class Cue:
    """What to do with one request. An empty cue is false, and leaves it all to the model."""

    # Prose, or calls without ids.
    said: str | list[Call] | None = None
    # One of `behaviours.FAILURES`.
    failure: str = ""

    def __bool__(self) -> bool:
        return self.said is not None or bool(self.failure)


def next_cue(queue: Sequence[Cue]) -> tuple[Cue, int]:
    """The cue for the next request, and how many entries that uses up.

    A stream's failure happens to the reply queued after it. A broken stream does not deliver that
    reply, which stays for the retry.
    """
    if not queue:
        return Cue(), 0
    failure = queue[0].failure
    if failure in BROKEN_STREAMS:
        return Cue(next((each.said for each in queue if not each.failure), None), failure), 1
    if failure == "slow-stream" and len(queue) > 1 and not queue[1].failure:
        return Cue(queue[1].said, failure), 2
    return queue[0], 1
