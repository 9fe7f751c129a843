"""A learner's queue of scripted replies."""

from django.db import transaction
from django.db.models import QuerySet

from courseapp.engine.mock.serving.scripts import Cue, next_cue
from courseapp.practice.traffic.models import ScriptStep, TrafficEndpoint

# Room for the longest conversation that a journal holds.
MAX_STEPS = 200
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
def add(endpoint: TrafficEndpoint, cue: Cue, *, parallel: bool = False) -> None:
    """Queue a step. `parallel` joins its calls to the last step's instead, if both have calls."""
    endpoint.touch()
    queue = list(steps(endpoint.learner_id).select_for_update(of=["self"]))
    joined_id = None
    if parallel and cue.calls and queue and (last := queue[-1].cue).calls:
        if len(last.calls) >= MAX_CALLS:
            raise FullError(f"A scripted reply makes up to {MAX_CALLS} calls.")
        cue = Cue.reply(last.text, last.calls + cue.calls, cue.stop or last.stop)
        joined_id = queue[-1].pk
    elif len(queue) >= MAX_STEPS:
        raise FullError(f"The script holds up to {MAX_STEPS} replies.")
    ScriptStep.from_cue(cue, endpoint=endpoint, pk=joined_id).save()


@transaction.atomic
def replace(endpoint: TrafficEndpoint, cues: list[Cue]) -> None:
    endpoint.touch()
    steps(endpoint.learner_id).delete()
    ScriptStep.objects.bulk_create(ScriptStep.from_cue(cue, endpoint=endpoint) for cue in cues)
