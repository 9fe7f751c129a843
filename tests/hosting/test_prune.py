from datetime import timedelta

from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone

from courseapp.hosting.models import Tally
from courseapp.hosting.rate_counters import Allowance, spend
from courseapp.practice.labs.models import Bench, Exchange
from courseapp.practice.mock_api.models import StoredResponse
from courseapp.practice.playground.models import RealModelCall
from tests.school.accounts.people import (
    counts,
    give_one_of_everything,
    sign_in,
    sign_up,
    start_anonymously,
)

EXPIRING = (Session, AccessAttempt, Tally, StoredResponse, RealModelCall, Exchange)


def test_pruning_deletes_what_has_expired_and_nothing_else(learner, stranger):
    ada = give_one_of_everything(start_anonymously(learner))
    sign_up(learner)
    sign_in(stranger, password="wrong")
    spend([Allowance("anything", 5, 600)])
    hour = timedelta(hours=1)
    StoredResponse.objects.create(id="a", history="", size=0, expires_at=timezone.now() + hour)
    before = counts(ada)

    call_command("prune")
    assert [model.objects.count() for model in EXPIRING] == [1] * len(EXPIRING)

    past = timezone.now() - hour
    Session.objects.update(expire_date=past)
    AccessAttempt.objects.update(attempt_time=past)
    Tally.objects.update(window_ends=past.timestamp())
    StoredResponse.objects.update(expires_at=past)
    Bench.objects.update(updated_at=past - timedelta(days=30))
    Exchange.objects.update(received_at=past - timedelta(days=30))
    RealModelCall.objects.update(made_at=past - timedelta(days=1))
    call_command("prune")

    assert [model.objects.count() for model in EXPIRING] == [0] * len(EXPIRING)
    assert counts(ada) == before | {"RealModelCall": 0}
