"""The parts of a page that depend on who is reading it."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from django.template import Context
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

# Gives HTML.
Personal = Callable[[HttpRequest], str]
# Escaped text cannot contain it.
HOLE = SafeString("<!--personal-->")
_FILLERS = "_personal_parts"


def personal(context: Context, render: Personal) -> SafeString:
    """What a template tag returns for such a part. With no request, it is a stranger's."""
    if (fillers := context.get(_FILLERS)) is not None:
        fillers.append(render)
        return HOLE
    return SafeString(render(context.get("request") or HttpRequest()))


def render_for_everyone(template: str, context: dict[str, Any]) -> tuple[str, list[Personal]]:
    """The page with a `HOLE` for each personal part, and what fills them, in order.

    The template gets no request, so nothing of one reader's can end up in another's page.
    """
    fillers: list[Personal] = []
    return render_to_string(template, {**context, _FILLERS: fillers}), fillers
