"""Breaking text into the fragments of a stream, and making sense of them again."""

import random
from collections.abc import Iterable

from courseapp.engine.wire.transcript import Reply

# Longer text gets longer fragments, so that a stream's size stays in proportion to its content.
_MAX_FRAGMENTS = 200


class Fragmenter:
    """Breaks text anywhere, even inside a word or an escape, and the same way for one seed."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def __call__(self, text: str) -> list[str]:
        scale = 1 + len(text) // (_MAX_FRAGMENTS * 5)
        fragments = []
        start = 0
        while start < len(text):
            end = start + self._random.randint(2, 8) * scale
            fragments.append(text[start:end])
            start = end
        return fragments


def keep_broken_arguments(reply: Reply, buffers: Iterable[str]) -> Reply:
    """Put cut-off arguments back as they streamed, where the finished object would hide it."""
    for call, buffer in zip(reply.message.calls, buffers, strict=False):
        whole, call.arguments = call.arguments, buffer
        if not buffer or call.args is not None:
            call.arguments = whole
    return reply
