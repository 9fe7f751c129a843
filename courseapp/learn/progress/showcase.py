"""The diagram on the home page."""

from django.utils.safestring import SafeString

from courseapp.engine.content.cache import built_once
from courseapp.engine.runtime.scenarios import play
from courseapp.engine.wire.dialect import Dialect
from courseapp.web.ui.diagram import render_diagram
from courseapp.web.ui.steps import steps_from_events

# The step at which the call appears, which says most at a glance.
_CALL_STEP = 2


@built_once
def round_trip(dialect: Dialect) -> SafeString:
    steps = steps_from_events(play("round-trip", dialect), dialect)
    return render_diagram(steps, id="round-trip", label="One round trip", current=_CALL_STEP)
