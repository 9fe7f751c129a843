from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db.models import DateTimeField
from django.utils import timezone

from courseapp.hosting.models import Tally
from courseapp.hosting.rate_counters import Allowance, spend
from courseapp.practice.labs.models import LabEndpoint, LabRequest
from courseapp.practice.mock_api.models import StoredResponse
from courseapp.practice.playground.models import RealModelCall
from courseapp.practice.traffic.models import JournalEntry
from courseapp.school.accounts.models import Account
from courseapp.web.learners.models import Learner
from tests.school.accounts.people import (
    counts,
    give_one_of_everything,
    sign_in,
    sign_up,
    start_anonymously,
)

EXPIRING = (Session, AccessAttempt, Tally, StoredResponse, RealModelCall, LabRequest, JournalEntry)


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
    LabEndpoint.objects.update(updated_at=past - timedelta(days=30))
    LabRequest.objects.update(received_at=past - timedelta(days=30))
    JournalEntry.objects.update(received_at=past - timedelta(days=7))
    RealModelCall.objects.update(made_at=past - timedelta(days=1))
    call_command("prune")

    assert [model.objects.count() for model in EXPIRING] == [0] * len(EXPIRING)
    assert counts(ada) == before | {"RealModelCall": 0}


@pytest.fixture
def ada(learner):
    """Anonymous, with one of everything that does not protect a learner, all 100 days old."""
    ada = give_one_of_everything(start_anonymously(learner))
    ada.certificates.all().delete()
    ada.classrooms.all().delete()
    backdate_everything()
    return ada


def backdate_everything():
    past = timezone.now() - timedelta(days=100)
    for model in apps.get_models():
        dates = [field.name for field in model._meta.fields if isinstance(field, DateTimeField)]
        if dates:
            model.objects.update(**dict.fromkeys(dates, past))


def test_abandoned_data_goes_only_when_the_operator_asks(ada, capsys):
    call_command("prune")
    call_command("prune", "--abandoned", "101")
    call_command("prune", "--abandoned", "99", "--dry-run")
    assert capsys.readouterr().out.endswith("idle for 99 days: 1 would be deleted.\n")
    assert ada.attempts.count() == 2

    call_command("prune", "--abandoned", "99")

    assert capsys.readouterr().out.endswith("idle for 99 days: 1 deleted.\n")
    assert not Learner.objects.exists()
    assert not any(counts(ada).values())


def join_a_class(ada):
    teacher = Learner.objects.create(key="teacher")
    ada.memberships.create(classroom=teacher.classrooms.create(name="Spring"), name="Ada")


@pytest.mark.parametrize(
    "protect",
    [
        lambda ada: ada.certificates.create(name="Ada", exam_right=1, exam_total=1),
        join_a_class,
        lambda ada: ada.classrooms.create(name="Spring"),
        lambda ada: ada.runs.update(share_token="shared"),
        lambda ada: Learner.objects.update(account=Account.objects.create_user("Ada")),
    ],
)
def test_what_others_rely_on_is_never_abandoned(ada, protect):
    protect(ada)
    backdate_everything()

    call_command("prune", "--abandoned", "30")

    assert ada.attempts.count() == 2


@pytest.mark.parametrize(("rows", "date"), [("readings", "updated_at"), ("runs", "updated_at")])
def test_any_recent_activity_keeps_a_learner(ada, rows, date):
    getattr(ada, rows).update(**{date: timezone.now()})

    call_command("prune", "--abandoned", "30")

    assert ada.attempts.count() == 2


@pytest.mark.parametrize("arguments", [["--abandoned=0"], ["--abandoned=9999999"], ["--dry-run"]])
def test_a_slip_deletes_nothing(ada, arguments):
    with pytest.raises(CommandError, match="--abandoned"):
        call_command("prune", *arguments)

    assert ada.real_model_calls.exists()
