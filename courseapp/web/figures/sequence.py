from dataclasses import replace

from django.utils.safestring import SafeString

from courseapp.engine.runtime.scenarios import load_scenarios
from courseapp.engine.wire.dialect import Dialect
from courseapp.web.figures.spec import FigureSpec
from courseapp.web.ui.diagram import render_diagram
from courseapp.web.ui.steps import steps_from_events


def sequence(spec: FigureSpec, dialect: Dialect) -> SafeString:
    steps = steps_from_events(spec.events(dialect), dialect)
    if spec.captions and len(spec.captions) != len(steps):
        labels = "; ".join(step.label for step in steps)
        raise ValueError(f"{len(spec.captions)} captions for {len(steps)} steps: {labels}")
    for index, caption in enumerate(spec.captions):
        steps[index] = replace(steps[index], caption=caption)
    return render_diagram(
        steps, id=f"{spec.id}-player", label=load_scenarios()[spec.scenario].title
    )
