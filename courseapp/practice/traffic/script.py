"""A learner's queue of scripted replies."""

import json

from django.db import transaction
from django.db.models import QuerySet

from courseapp.engine.mock.serving.scripts import Cue, next_cue
from courseapp.practice.traffic.models import ScriptStep, TrafficEndpoint

MAX_STEPS = 20
MAX_CALLS = 8


class FullError(Exception):
    """Its message is for the learner."""


def steps(learner_id: int) -> QuerySet[ScriptStep]:
    return ScriptStep.objects.filter(endpoint__learner=learner_id)


def take(learner_id: int) -> Cue:
    """Use up the next step. With none queued, the cue is empty."""
    if not steps(learner_id).exists():
        return Cue()
    with transaction.atomic():
        # Locked, so that two requests at once get a step each.
        queue = list(steps(learner_id).select_for_update(of=["self"]))
        cue, used = next_cue([step.cue for step in queue])
        ScriptStep.objects.filter(pk__in=[step.pk for step in queue[:used]]).delete()
    return cue


@transaction.atomic
def add(endpoint: TrafficEndpoint, step: ScriptStep, *, parallel: bool = False) -> None:
    """Queue a step. `parallel` joins its calls to the last step's instead, if both have calls."""
    endpoint.touch()
    queue = list(steps(endpoint.learner_id).select_for_update(of=["self"]))
    if parallel and step.call_list and queue and (calls := json.loads(queue[-1].calls)):
        if len(calls) >= MAX_CALLS:
            raise FullError(f"A scripted reply makes up to {MAX_CALLS} calls.")
        queue[-1].calls = json.dumps(calls + json.loads(step.calls))
        queue[-1].save()
    elif len(queue) >= MAX_STEPS:
        raise FullError(f"The script holds up to {MAX_STEPS} replies.")
    else:
        step.endpoint = endpoint
        step.save()
