from datetime import UTC, datetime, timedelta

import pytest
from courseapp.school.accounts.session_store import SessionStore
from django.utils import timezone

from courseapp.learn.quizzes.models import Sitting
from courseapp.school.accounts.models import Account
from courseapp.web.learners.models import Learner
from courseapp.web.learners.quick_reads import QuickRead, columns_of

pytestmark = pytest.mark.django_db


def test_rows_are_what_the_orm_gives_in_value_type_and_order():
    mine, other = (Learner.objects.create(key=key) for key in "ab")
    other.sittings.create(token="theirs")
    texts = ['["a", 1]', "null", "7", 'Zoë "😀" \\ \n\t%s', ""]
    for index, (text, micro) in enumerate(zip(texts, (0, 120_000, 123, 999_999, 5), strict=True)):
        when = datetime(2026, 3, 9 - index, 1, 2, 3, micro, UTC)
        mine.sittings.create(
            token=str(index),
            questions=text,
            started_at=when,
            finished_at=when if index % 2 else None,
            passed=index < 2,
        )
    names = columns_of(Sitting)
    read = QuickRead(Sitting.objects.filter(learner_id=0).order_by("started_at"), names)
    expected = list(mine.sittings.order_by("started_at").values_list(*names))
    assert len(expected) == len(texts)
    assert repr(read(mine.pk)) == repr(expected)
    assert read(-1) == []


def test_a_value_is_never_read_as_sql():
    Account.objects.create_user("Ada")
    read = QuickRead(Account.objects.filter(username=""), ["username"])
    assert (read("Ada"), read("' OR ''='")) == ([("Ada",)], [])


def test_an_expired_session_is_empty_and_its_key_is_not_used_again():
    stored = SessionStore()
    stored["name"] = "Ada"
    stored.create()
    assert SessionStore(stored.session_key)["name"] == "Ada"
    stored.model.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    expired = SessionStore(stored.session_key)
    assert (dict(expired), expired.session_key) == ({}, None)
