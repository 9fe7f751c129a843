"""The operator's model, if there is one, and each learner's daily share of it."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from courseapp.engine.runtime.events import Failed
from courseapp.engine.runtime.providers import ProviderEvent
from courseapp.engine.runtime.real_model import RealModel
from courseapp.engine.wire.transcript import Request
from courseapp.practice.playground.models import RealModelCall
from courseapp.web.waiting import waiting


def configured() -> RealModel | None:
    if not (settings.MODEL_URL and settings.MODEL_NAME):
        return None
    return RealModel(
        url=settings.MODEL_URL,
        name=settings.MODEL_NAME,
        key=settings.MODEL_KEY,
        timeout=float(settings.MODEL_TIMEOUT),
        reasoning_effort=settings.MODEL_REASONING_EFFORT,
    )


def ask(learner_id: int, request: Request) -> ProviderEvent:
    model = configured()
    if model is None:
        return Failed(
            problem="This site no longer has a real model. Choose a mock in the settings."
        )
    calls = RealModelCall.objects.filter(learner_id=learner_id)
    calls.filter(made_at__lt=timezone.now() - timedelta(days=1)).delete()
    # Counted after it is written, so that requests racing for the last call cannot all get it.
    call = RealModelCall.objects.create(learner_id=learner_id)
    cap = int(settings.MODEL_DAILY_CALLS)
    if calls.count() > cap:
        call.delete()
        return Failed(problem=f"You have used your {cap} real-model calls for the last 24 hours.")
    with waiting():
        return model.ask(request)
