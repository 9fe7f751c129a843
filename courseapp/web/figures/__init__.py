"""The lessons' figures. Each is drawn from a scenario that the engine has played."""

from collections.abc import Callable

from django.utils.safestring import SafeString

from courseapp.engine.wire.dialect import Dialect
from courseapp.web.figures.billing import cost, growth
from courseapp.web.figures.chat_template import template
from courseapp.web.figures.declarations import choice, morph
from courseapp.web.figures.fragments import fragments
from courseapp.web.figures.pairing import race, swap, trim
from courseapp.web.figures.review import review
from courseapp.web.figures.sequence import sequence
from courseapp.web.figures.spec import FigureSpec

__all__ = ["FIGURES", "FigureSpec"]

_DRAWERS = (sequence, growth, swap, morph, choice, race, fragments, cost, trim, template, review)
FIGURES: dict[str, Callable[[FigureSpec, Dialect], SafeString]] = {
    draw.__name__: draw for draw in _DRAWERS
}
