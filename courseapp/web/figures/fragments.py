"""A streamed reply, event by event, with each call's arguments growing."""

from functools import partial

from django.utils.html import format_html
from django.utils.safestring import SafeString

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Call, Path
from courseapp.web.figures.locate import paths_to
from courseapp.web.figures.spec import FigureSpec
from courseapp.web.ui.payload import render_payload
from courseapp.web.ui.player import Frame, render_player


class _Buffer:
    def __init__(self, call: Call, opened: int) -> None:
        self.call = call
        self.opened = opened
        self.text = ""
        # Each with the step at which it arrives.
        self.pieces: list[tuple[int, str]] = []

    @property
    def whole_at(self) -> int:
        return self.pieces[-1][0]

    def take(self, so_far: str, step: int) -> str:
        """Return the new fragment, if any."""
        # An accumulator reads an empty buffer as {}, which is no fragment.
        if so_far == self.text or not self.call.arguments.startswith(so_far):
            return ""
        piece, self.text = so_far[len(self.text) :], so_far
        self.pieces.append((step, piece))
        return piece


def fragments(spec: FigureSpec, dialect: Dialect) -> SafeString:
    exchange = spec.exchanges(dialect)[0]
    events = exchange.fragments
    if not (events and exchange.reply and exchange.reply.message.calls):
        raise spec.needs("a streamed call in its first reply")
    finished = exchange.reply.message.calls
    buffers: list[_Buffer] = []
    frames = []
    stopped = False
    for step, event in enumerate(events):
        reply = dialect.accumulate(events[: step + 1])
        caption: str = "This event adds nothing to any call’s arguments."
        focus: list[Path] = []
        if step == 0:
            caption = "The stream opens. There is no call yet."
        if reply.stop != "other" and not stopped:
            stopped = True
            focus = [dialect.stop_path] if dialect.stop_path[0] in event.data else []
            caption = "The reply ends normally. Now parse each buffer, once, and run the calls."
        opened_before = len(buffers)
        for index, call in enumerate(reply.message.calls):
            if index == len(buffers):
                buffers.append(_Buffer(finished[index], step))
                caption = f"Call {index + 1} opens with its id and name. Its buffer is empty."
                focus = list(paths_to(call.id, event.data))
            if piece := buffers[index].take(call.arguments, step):
                caption = _arrival(index + 1, piece, buffers[index])
                focus = list(paths_to(piece, event.data)) or focus
        if len(arrived := buffers[opened_before:]) > 1:
            caption = f"{len(arrived)} calls arrive whole, in one event."
            focus = [path for buffer in arrived for path in paths_to(buffer.call.id, event.data)]
        title = f"event: {event.name}" if event.name else "data:"
        payload = partial(render_payload, event.data, title=title, focus=focus)
        frames.append(Frame("model", caption, payload))
    return render_player(
        spec.render("fragments", buffers=buffers),
        frames,
        id=f"{spec.id}-player",
        label="Fragments of a streamed call",
        variant="short",
    )


def _arrival(number: int, piece: str, buffer: _Buffer) -> str:
    if piece == buffer.call.arguments:
        return f"Call {number} arrives whole, in one event."
    whole = buffer.text == buffer.call.arguments
    verdict = "It would parse now, but the reply is not over." if whole else "It is not JSON yet."
    return format_html("Append <code>{}</code> to call {}’s buffer. {}", piece, number, verdict)
