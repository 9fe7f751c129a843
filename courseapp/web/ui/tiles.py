"""A transcript as a row of small tiles, one for each message."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.html import format_html
from django.utils.safestring import SafeString

from courseapp.engine.wire.transcript import Message
from courseapp.web.ui.chips import chip


@dataclass
class Tile:
    message: Message
    # The first and last step at which the transcript holds it.
    since: int
    until: int

    @property
    def lane(self) -> str:
        return lane_of(self.message)

    @property
    def html(self) -> SafeString:
        chips = "".join(chip(call_id, short=True) for call_id in call_ids(self.message))
        return format_html("{}{}", kind_of(self.message), SafeString(chips))


def kind_of(message: Message) -> str:
    if calls := message.calls:
        return "call" if len(calls) == 1 else "calls"
    if results := message.results:
        return "error" if all(result.is_error for result in results) else "result"
    if message.role == "assistant":
        return "answer" if message.text else "reasoning"
    return message.role


def lane_of(message: Message) -> str:
    if message.results:
        return "tool"
    return {"assistant": "model", "user": "human"}.get(message.role, "app")


def call_ids(message: Message) -> tuple[str, ...]:
    ids = [*(call.id for call in message.calls), *(result.call_id for result in message.results)]
    return tuple(filter(None, ids))


def tiles_over_time(transcripts: Sequence[Sequence[Message]]) -> list[Tile]:
    """List every message that the transcript ever holds, with the steps where it is there."""
    tiles: list[Tile] = []
    for step, messages in enumerate(transcripts):
        alive = {id(tile.message): at for at, tile in enumerate(tiles) if tile.until == step - 1}
        # Backwards, so that an insertion never moves a tile that is still to be found.
        position = len(tiles)
        for message in reversed(messages):
            if id(message) in alive:
                position = alive[id(message)]
                tiles[position].until = step
            else:
                tiles.insert(position, Tile(message, step, step))
    return tiles
