"""A drawing that is stepped through, with a caption and a payload for each step.

On the stage, an element with `data-since` (and perhaps `data-until`) is `absent` outside those
steps, which count from 0.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.web.ui.tiles import Tile

Payload = Callable[[], SafeString]


@dataclass(frozen=True)
class Frame:
    role: str
    caption: str
    # Called only if it is shown.
    payload: Payload | None = None


def render_player(
    stage: SafeString,
    frames: Sequence[Frame],
    *,
    id: str,
    label: str,
    current: int = 0,
    tiles: Sequence[Tile] = (),
    variant: str = "",
) -> SafeString:
    context = {
        "id": id,
        "label": label,
        "variant": variant,
        "stage": stage,
        "frames": frames,
        "current": current,
        "tiles": tiles,
    }
    return SafeString(render_to_string("ui/player.html", context))
