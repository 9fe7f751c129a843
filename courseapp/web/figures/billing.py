"""Figures of what a loop costs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from django.utils.safestring import SafeString

from courseapp.engine.mock.serving import tokens
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Request
from courseapp.web.figures.spec import FigureSpec
from courseapp.web.ui import tiles
from courseapp.web.ui.player import Frame, render_player

# Typical prices of a cache write and a cache read, as multiples of the plain input price.
CACHE_WRITE, CACHE_READ = 1.25, 0.1


@dataclass(frozen=True)
class Segment:
    role: str
    # In percent of the largest request.
    start: float
    width: float
    resent: bool


def growth(spec: FigureSpec, dialect: Dialect) -> SafeString:
    """Draw a bar for each request, made of the messages that it carries."""
    # As the provider reads them, so that the sizes are the ones that its replies report.
    requests = [
        dialect.decode_request(exchange.request_json) for exchange in spec.exchanges(dialect)
    ]
    sizes = [tokens.request_tokens(request) for request in requests]
    if len(sizes) < 2 or sizes != sorted(sizes):
        raise spec.needs("a transcript that only grows")
    rows, frames = [], []
    for request, size, before, billed in zip(
        requests, sizes, [0, *sizes], accumulate(sizes), strict=False
    ):
        segments = list(_segments(request, before, max(sizes)))
        rows.append({"segments": segments, "size": size, "billed": billed})
        caption = f"Request 1 is {size:,} tokens: the declarations and the first message."
        if before:
            caption = (
                f"Request {len(rows)} adds {size - before:,} tokens and resends {before:,}. "
                f"The total billed is {billed:,}, or {billed / size:.1f} times this request."
            )
        frames.append(Frame("app", caption))
    return render_player(
        spec.render("growth", rows=rows),
        frames,
        id=f"{spec.id}-player",
        label="The transcript and the bill, request by request",
        current=len(frames) - 1,
        variant="captions-only",
    )


def cost(spec: FigureSpec, dialect: Dialect) -> SafeString:
    """Draw the running bill against steps. figures.js redraws it as the sliders move."""
    prefix, added, steps = 2000, 500, 10
    totals = [bill(prefix, added, step) for step in range(1, steps + 1)]
    plain, cached = totals[-1]
    bars = [(100 * total / plain, 100 * saved / plain) for total, saved in totals]
    return spec.render(
        "cost",
        sliders=[
            ("prefix", "First request, in tokens", prefix, 500, 20_000, 500),
            ("growth", "Tokens added by each step", added, 100, 5000, 100),
            ("steps", "Requests", steps, 2, 40, 1),
        ],
        bars=[(100 * index / steps, 80 / steps, heights) for index, heights in enumerate(bars)],
        steps=steps,
        last=prefix + added * (steps - 1),
        plain=plain,
        cached=round(cached),
        write=CACHE_WRITE,
        read=CACHE_READ,
    )


def bill(prefix: int, added: int, steps: int) -> tuple[int, float]:
    """Input tokens read by `steps` requests, and their cost in tokens with a perfect cache."""
    total = steps * prefix + added * steps * (steps - 1) // 2
    written = prefix + added * (steps - 1)
    return total, written * CACHE_WRITE + (total - written) * CACHE_READ


def _segments(request: Request, resent: int, scale: int) -> Iterator[Segment]:
    pieces = [("app", sum(map(tokens.tool_tokens, request.tools)))]
    pieces += [
        (tiles.lane_of(message), tokens.message_tokens(message)) for message in request.messages
    ]
    start = 0
    for role, size in pieces:
        yield Segment(role, 100 * start / scale, 100 * size / scale, start < resent)
        start += size
