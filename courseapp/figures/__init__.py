"""The lessons' figures. Each is drawn from a scenario that the engine has played."""

from collections.abc import Callable

from django.utils.safestring import SafeString

from courseapp.figures.billing import cost, growth
from courseapp.figures.declarations import choice, morph
from courseapp.figures.fragments import fragments
from courseapp.figures.pairing import race, swap, trim
from courseapp.figures.sequence import sequence
from courseapp.figures.spec import FigureSpec
from courseapp.wire.dialects.base import Dialect

__all__ = ["FIGURES", "FigureSpec"]

FIGURES: dict[str, Callable[[FigureSpec, Dialect], SafeString]] = {
    draw.__name__: draw
    for draw in (sequence, growth, swap, morph, choice, race, fragments, cost, trim)
}
