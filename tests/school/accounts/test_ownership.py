from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone

from courseapp.school.accounts.models import Account
from courseapp.school.accounts.ownership import RULES, merge
from courseapp.school.accounts.progress_file import ProgressFile
from courseapp.web.learners.models import Learner
from tests.school.accounts.people import (
    PASSWORD,
    counts,
    give_one_of_everything,
    sign_in,
    sign_up,
    signed_in_as,
    start_anonymously,
    who,
)

# Rows that belong to no learner. `prune` removes them when they expire.
NOBODYS = {"hosting.Tally", "mock_api.StoredResponse"}


def our_models():
    return [model for model in apps.get_models() if model.__module__.startswith("courseapp.")]


def follows_a_rule(model):
    """It has one, or it is part of a row that has one, and goes wherever that row goes."""
    links = [field for field in model._meta.fields if field.is_relation]
    if any(field.related_model is Learner for field in links):
        return model in RULES
    return any(
        not field.null
        and field.remote_field.on_delete is models.CASCADE
        and follows_a_rule(field.related_model)
        for field in links
    )


@pytest.fixture
def ada(learner):
    return give_one_of_everything(start_anonymously(learner))


@pytest.fixture
def other(stranger):
    return give_one_of_everything(start_anonymously(stranger))


def test_every_model_has_a_stated_rule():
    without = {model._meta.label for model in our_models() if not follows_a_rule(model)}

    assert without - {"learners.Learner", "accounts.Account"} == NOBODYS, (
        "Say in accounts/ownership.py what a merge, an export and a reset do with it."
    )


@pytest.mark.parametrize("model", RULES)
def test_a_row_hangs_from_one_learner_by_cascade(model):
    [link] = [field for field in model._meta.fields if field.related_model is Learner]

    assert (link.name, link.remote_field.on_delete) == ("learner", models.CASCADE)


def test_the_progress_file_has_a_list_for_each_exported_model():
    lists = set(ProgressFile.model_fields) - {"format", "version"}

    assert lists == {rule.exported_as for rule in RULES.values()} - {None}


def test_these_tests_cover_every_kind_of_row(ada):
    assert [name for name, count in counts(ada).items() if not count] == []


def test_a_merge_keeps_every_attempt_and_one_of_each_twin(ada, other):
    before = counts(ada)
    singles = {"CodeDraft", "Draft", "KeptFirstTry", "Reading", "Achievement"}

    merge(other, into=ada)

    assert counts(ada) == {name: n if name in singles else 2 * n for name, n in before.items()}
    assert list(Learner.objects.all()) == [ada]


def test_a_merge_keeps_real_attempts_made_in_the_same_instant(ada, other):
    for person in (ada, other):
        person.attempts.update(created_at=ada.created_at)

    merge(other, into=ada)

    assert ada.attempts.count() == 4


def test_a_merge_keeps_the_better_twin(ada, other):
    ada.achievements.update(imported=True)
    other.readings.update(finished=True, updated_at=timezone.now() - timedelta(days=9))
    ada.drafts.update(answer='["newer"]', saved_at=timezone.now())

    merge(other, into=ada)

    assert not ada.achievements.get().imported
    assert ada.readings.get().finished
    assert ada.drafts.get().answer == '["newer"]'


def test_merging_twice_is_harmless(ada, other):
    merge(other, into=ada)
    once = counts(ada)

    merge(other, into=ada)

    assert counts(ada) == once


def test_a_reset_clears_progress_and_nothing_else(learner, ada, other):
    sign_up(learner)
    before = counts(ada)

    learner.get("/account/reset/")
    assert counts(ada) == before
    learner.post("/account/reset/")

    kept = {name for name, count in counts(ada).items() if count}
    assert kept == {
        "Certificate",
        "Classroom",
        "CodeDraft",
        "CoInstructor",
        "KeptCredit",
        "KeptFirstTry",
        "Membership",
        "Run",
        "RealModelCall",
        "TrafficEndpoint",
    }
    assert counts(other) == before
    assert signed_in_as(learner) == "Ada"


def test_an_anonymous_learner_deletes_everything_of_theirs(learner, ada, other):
    before = counts(other)

    learner.post("/account/delete/")

    assert list(Learner.objects.all()) == [other]
    assert counts(other) == before


def test_deleting_an_account_takes_its_password_and_leaves_no_row(learner, stranger, ada):
    sign_up(learner)
    sign_in(stranger, password="a mistyped one")

    refused = learner.post("/account/delete/", {"password": "wrong"})
    assert "That is not your password." in refused.text
    assert who(learner) == ada

    learner.post("/account/delete/", {"password": PASSWORD})

    assert [model for model in (*our_models(), Session) if model.objects.exists()] == []
    assert not apps.get_model("axes.AccessAttempt").objects.exists()
    assert not Account.objects.exists()
