"""Figures of how calls and results stay together, or fail to."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from django.utils.html import format_html
from django.utils.safestring import SafeString

from courseapp.engine.mock.serving import provider
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Reply, Request
from courseapp.web.figures.locate import paths_to
from courseapp.web.figures.spec import FigureSpec
from courseapp.web.ui.chips import chip
from courseapp.web.ui.messages import message_payload
from courseapp.web.ui.payload import render_payload
from courseapp.web.ui.player import Frame, render_player
from courseapp.web.ui.tiles import Tile


def swap(spec: FigureSpec, dialect: Dialect) -> SafeString:
    """Draw the same results under right and swapped ids, with the answer to each."""
    events = spec.events(dialect)
    at = _position_of("swap-ids", events, spec)
    sound, swapped = (history.transcript(events[:end]).request() for end in (at, at + 1))
    calls = next(message.calls for message in reversed(sound.messages) if message.calls)
    ids = [call.id for call in calls]
    # Both tabs list the results in the order of the calls that really produced them.
    before, after = (
        [r for m in request.messages for r in m.results] for request in (sound, swapped)
    )
    origins = {old.call_id: (old, new) for old, new in zip(before, after, strict=True)}
    tabs = []
    for side, (label, request) in enumerate((("Ids intact", sound), ("Two ids swapped", swapped))):
        results = [origins[call_id][side] for call_id in ids]
        rows = [
            {
                "call": call,
                "result": result,
                "wrong": call.id != result.call_id,
                "ends": [100 * (end + 0.5) / len(ids) for end in (ids.index(result.call_id), row)],
            }
            for row, (call, result) in enumerate(zip(calls, results, strict=True))
        ]
        reply = provider.answer(request, dialect)
        if not isinstance(reply, Reply):
            raise spec.needs("a swap that the provider accepts")
        tabs.append({"label": label, "open": not side, "rows": rows, "answer": reply.message.text})
    return spec.render("swap", tabs=tabs, legend="Ids on the results")


def race(spec: FigureSpec, dialect: Dialect) -> SafeString:
    """Parallel calls on a timeline, with each result taking its call's place as it finishes."""
    events = spec.events(dialect)
    first, *later = history.exchanges(events, dialect)
    if not (first.reply and len(first.reply.message.calls) > 1 and later and later[0].reply):
        raise spec.needs("parallel calls in its first reply, and an answer")
    turn = first.reply.message
    runs = [e for e in events[: later[0].position] if isinstance(e, ev.Executed)]
    results = {r.call_id: m for m in later[0].request.messages for r in m.results}
    caption = f"One reply holds {len(runs)} calls. Your app starts them all at once."
    frames = [Frame("model", caption, message_payload([turn], dialect, "The model’s message"))]
    for count, run in enumerate(runs, start=1):
        finished = {run.call_id for run in runs[:count]}
        done = [results[call.id] for call in turn.calls if call.id in finished]
        held = _results_only(Request(messages=[turn, *done]), dialect)
        waiting = f"Wait for {len(runs) - count} more." if count < len(runs) else "It is the last."
        caption = format_html(
            "{} finishes after {}&nbsp;ms. {}", chip(run.call_id), run.ms, waiting
        )
        newest = [path[:-1] for path in paths_to(run.call_id, held)]
        payload = partial(render_payload, held, title="Results so far", focus=newest)
        frames.append(Frame("tool", caption, payload))
    answer = later[0].reply.message
    caption = "The results go back together, in the order of their calls and each under its id."
    frames.append(Frame("model", caption, message_payload([answer], dialect, "The answer")))
    stops = [100 * ms / (runs[-1].ms or 1) for ms in (0, *(run.ms for run in runs))]
    legs = [(start, end - start) for start, end in pairwise(stops)]
    places = {run.call_id: (place, run.ms) for place, run in enumerate(runs, start=1)}
    lanes = [
        (call, legs[: places[call.id or ""][0]], places[call.id or ""][1]) for call in turn.calls
    ]
    return render_player(
        spec.render("race", lanes=lanes),
        frames,
        id=f"{spec.id}-player",
        label="Parallel calls finishing out of order",
        variant="short",
    )


def trim(spec: FigureSpec, dialect: Dialect) -> SafeString:
    """Draw every cut of a history, with the provider's answer to it."""
    events = spec.events(dialect)
    at = _position_of("trim", events, spec)
    whole = history.transcript(events[:at]).request()
    system = [message for message in whole.messages if message.role == "system"]
    messages = whole.messages[len(system) :]
    frames = [
        _verdict(replace(whole, messages=[*system, *messages[cut:]]), cut, dialect)
        for cut in range(len(messages))
    ]
    rows = [Tile(message, 0, index) for index, message in enumerate(messages)]
    return render_player(
        spec.render("trim", tiles=rows),
        frames,
        id=f"{spec.id}-player",
        label="Trimming a history from the front",
        variant="short",
    )


def _position_of(action: ev.Tamper, events: list[ev.Event], spec: FigureSpec) -> int:
    for position, event in enumerate(events):
        if isinstance(event, ev.Tampered) and event.action == action:
            return position
    raise spec.needs(f"a {action} move")


def _results_only(request: Request, dialect: Dialect) -> dict[str, object]:
    key = dialect.history_key
    turn = dialect.encode_request(replace(request, messages=request.messages[:1]))[key]
    return {key: dialect.encode_request(request)[key][len(turn) :]}


def _verdict(request: Request, cut: int, dialect: Dialect) -> Frame:
    body = dialect.encode_request(request)
    opening = f"Drop the first {cut} messages." if cut > 1 else "Drop the first message."
    if refused := provider.judge(dialect.decode_request(body), dialect):
        envelope, _ = dialect.encode_refusal(refused.refusal)
        caption = format_html("{} <b>Refused.</b> {}", opening, refused.findings[0].explanation)
        return Frame("fault", caption, partial(render_payload, envelope, title="HTTP 400"))
    first = next(message for message in request.messages if message.role != "system")
    if not cut:
        verdict = "The whole history. Step forward to drop messages from the front."
    elif first.role == "user":
        verdict = f"{opening} This cut is safe: what is left starts with a user’s turn."
    else:
        verdict = (
            f"{opening} No result is orphaned, but the history now opens with the model’s turn. "
            "The mock allows that, and a real provider may not."
        )
    kept = {dialect.history_key: body[dialect.history_key]}
    return Frame("app", verdict, partial(render_payload, kept, title="What is sent"))
