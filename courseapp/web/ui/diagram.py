"""The sequence diagram that lessons, playground, labs and inspector share.

Across, the SVG is measured in percent; down, in pixels. So it fits any width, and its text
never shrinks.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

from django.utils.html import format_html
from django.utils.safestring import SafeString

from courseapp.engine.wire.transcript import Message
from courseapp.web.ui.chips import chip, printable
from courseapp.web.ui.player import Frame, Payload, render_player
from courseapp.web.ui.tiles import tiles_over_time

Lane = Literal["model", "app", "tool", "human"]
# The app sits between model and tool, because those two never touch.
LANES: dict[Lane, str] = {"model": "Model", "app": "Your app", "tool": "Tool", "human": "Human"}
_ROW = 54
_CHIPS_SHOWN = 3


@dataclass(frozen=True, kw_only=True)
class Step:
    source: Lane
    # The same as `source` for work done in one lane.
    target: Lane
    label: str
    caption: str
    call_ids: tuple[str, ...] = ()
    failed: bool = False
    # Simulated milliseconds that pass before the next step.
    wait_ms: int = 0
    # Called only if the step's payload is shown.
    payload: Payload | None = None
    # The transcript once the step is over.
    transcript: Sequence[Message] = ()
    # Positions of the events (or messages) that it stands for.
    events: range = range(0)


def render_diagram(
    steps: Sequence[Step],
    *,
    id: str,
    label: str = "Sequence diagram",
    current: int = 0,
    wire_only: bool = False,
) -> SafeString:
    """Render the chart with its controls, captions, payloads and transcript."""
    if not steps:
        return SafeString("")
    current %= len(steps)
    return render_player(
        render_chart(steps, label=label, current=current, wire_only=wire_only),
        [Frame(step.source, step.caption, step.payload) for step in steps],
        id=id,
        label=label,
        current=current,
        tiles=tiles_over_time([step.transcript for step in steps]),
    )


def render_chart(
    steps: Sequence[Step],
    *,
    label: str = "Sequence diagram",
    current: int | None = None,
    links: Sequence[Mapping[str, str]] = (),
    wire_only: bool = False,
) -> SafeString:
    """Render the chart alone. `links` gives the attributes of an `<a>` for each step."""
    # A run's tool lane is there from the start, so that the lanes hold still as it grows.
    used = {"model", "app", *(() if wire_only else ("tool",))}
    used.update(lane for step in steps for lane in (step.source, step.target))
    lanes = [lane for lane in LANES if lane in used]
    x = {lane: round(100 * (index + 0.5) / len(lanes), 2) for index, lane in enumerate(lanes)}
    rows = []
    for index, step in enumerate(steps):
        row = _row(step, index, x)
        if links:
            pairs = (f' {name}="{escape(value)}"' for name, value in links[index].items())
            row = f"<a{''.join(pairs)}>{row}</a>"
        classes = f"seq-row role-{step.source}{' failed' if step.failed else ''}"
        selected = ' aria-current="step"' if index == current else ""
        rows.append(
            f'<g class="{classes}" transform="translate(0 {index * _ROW})"{selected}>{row}</g>'
        )
    heads = (f'<span class="role-{lane}"><b>{LANES[lane]}</b></span>' for lane in lanes)
    lifelines = (
        f'<line class="seq-life role-{lane}" x1="{x[lane]}%" x2="{x[lane]}%" y2="100%"/>'
        for lane in lanes
    )
    return format_html(
        '<div class="seq-chart seq-stage" role="group" aria-label="{}, chart" tabindex="0">'
        '<div class="seq-lanes">{}</div><svg width="100%" height="{}">{}</svg></div>',
        label,
        SafeString("".join(heads)),
        len(steps) * _ROW + 4,
        SafeString("".join((*lifelines, *rows))),
    )


def _row(step: Step, index: int, x: Mapping[Lane, float]) -> str:
    start, end = x[step.source], x[step.target]
    label = f"<i>{index + 1}</i>{escape(printable(step.label))}"
    ids = "".join(
        chip(call_id, short=len(step.call_ids) > 1) for call_id in step.call_ids[:_CHIPS_SHOWN]
    )
    if (more := len(step.call_ids) - _CHIPS_SHOWN) > 0:
        ids += f" +{more}"
    band = f'<rect class="seq-band" width="100%" y="2" height="{_ROW}" rx="6"/>'
    # A label may spread past its lanes as far as it can while staying centred on them.
    middle = (start + end) / 2
    reach = min(middle, 100 - middle)
    box = f'x="{middle - reach:g}%" width="{2 * reach:g}%" y="4" height="{_ROW - 2}"'
    if start == end:
        return f'{band}<foreignObject {box}><p class="seq-work"><b>{label}</b></p></foreignObject>'
    head = "M0 0l-9-4.5v9z" if end > start else "M0 0l9-4.5v9z"
    return (
        f'{band}<line class="seq-arrow" x1="{start}%" x2="{end}%" y1="29" y2="29"/>'
        f'<svg x="{end}%" y="29"><path class="seq-head" d="{head}"/></svg>'
        f'<foreignObject {box}><p class="seq-label"><b>{label}</b></p>'
        f'<p class="seq-ids">{ids}</p></foreignObject>'
    )
