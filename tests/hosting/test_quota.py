import pytest
from django.test import Client
from django.urls import reverse

from courseapp.hosting import limits, quota
from courseapp.hosting.models import Tally
from courseapp.learn.course.lessons import load_lessons
from courseapp.school.accounts.ownership import RULES
from courseapp.web.learners.models import Learner
from courseapp.web.learners.stored_rows import ROW_BYTES, measure
from tests.reliability.visitor import number_question
from tests.school.accounts.people import counts, give_one_of_everything, start_anonymously


@pytest.fixture(autouse=True)
def public(settings, monkeypatch, db):
    settings.PUBLIC_URL = "http://testserver"
    monkeypatch.setattr(quota, "QUOTA", quota.MB)


def visitor(address="203.0.113.7"):
    return Client(HTTP_X_FORWARDED_FOR=address)


def read(browser):
    lesson = load_lessons()[0]
    url = reverse("progress:reading", args=[lesson.slug])
    return browser.post(url, {"place": lesson.sections[0].anchor})


def answer(browser, number=-1):
    sheet, question = number_question()
    return browser.post(sheet.action, {question.field: number})


def store_a_run(browser, size):
    """Return a new learner's run of this size, once a request has had it measured."""
    run = start_anonymously(browser).runs.create(title="Long")
    run.events.create(position=0, data="x" * size)
    read(browser)
    return run


def test_every_row_of_a_learner_counts_once_and_text_counts_in_bytes(learner, stranger):
    ada = give_one_of_everything(start_anonymously(learner))
    before = measure(ada)
    give_one_of_everything(start_anonymously(stranger))
    assert measure(ada) == before >= ROW_BYTES * len(RULES)

    ada.runs.get().events.create(position=1, data="é" * 1000)
    ada.attempts.filter(question="first").delete()

    assert measure(ada) == before + 2000 - len('["caf\\u00e9 \\u0000"]') - len("a b")


def test_a_full_learner_is_told_how_to_make_room_and_loses_nothing_typed():
    browser = visitor()
    run = store_a_run(browser, quota.QUOTA)

    refused = answer(browser, 987654)
    assert refused.status_code == 413
    assert "delete some playground runs" in refused.text
    assert "987654" in refused.text
    assert counts(run.learner)["Attempt"] == 0

    browser.post(reverse("playground:delete", args=[run.pk]))
    assert answer(browser).status_code == 302
    assert counts(run.learner)["Attempt"] == 1


def test_a_full_learner_can_still_read_export_and_reset():
    browser = visitor()
    store_a_run(browser, quota.QUOTA)

    assert browser.get(load_lessons()[0].url).status_code == 200
    assert browser.get("/account/export/").status_code == 200
    assert browser.post("/account/reset/").status_code == 302


@pytest.mark.parametrize("url", ["/playground/", "/account/import/", "/exam/"])
def test_the_quota_covers_each_way_to_store(url):
    browser = visitor()
    store_a_run(browser, quota.QUOTA)

    assert browser.post(url).status_code == 413


def test_a_program_is_told_of_the_quota_in_its_providers_envelope(learner):
    ada = give_one_of_everything(start_anonymously(learner))
    ada.runs.get().events.create(position=1, data="x" * quota.QUOTA)
    read(learner)

    refused = visitor().post(f"/labs/api/{ada.lab_endpoints.get().token}/v1/messages")

    assert refused.status_code == 413
    assert "1 MB" in refused.json()["error"]["message"]


def test_an_address_has_only_so_many_new_learners_and_the_old_carry_on(monkeypatch):
    monkeypatch.setattr(quota, "NEW_LEARNERS_AN_HOUR", 2)
    first = visitor()
    visitor().post("/answers/nothing-to-save/")

    statuses = [
        read(browser).status_code for browser in (first, first, visitor(), visitor(), first)
    ]

    assert statuses == [204, 204, 204, 429, 204]
    assert Learner.objects.count() == 2
    assert "If you have an account, sign in" in read(visitor()).text
    assert read(visitor("203.0.113.8")).status_code == 204


def test_an_address_grows_only_so_fast_but_never_stops_a_learner_who_stores_little(monkeypatch):
    monkeypatch.setattr(quota, "GROWTH_AN_HOUR", quota.MB)
    first, second = visitor(), visitor()
    store_a_run(first, 600_000)
    assert answer(first).status_code == 302

    store_a_run(second, 600_000)

    assert [answer(browser, -2).status_code for browser in (first, second, visitor())] == [
        429,
        429,
        302,
    ]
    Tally.objects.update(window_ends=0)
    assert answer(first, -2).status_code == 302


def test_there_is_no_quota_in_local_use(settings):
    settings.PUBLIC_URL = ""
    browser = visitor()
    store_a_run(browser, quota.QUOTA)

    assert answer(browser).status_code == 302


def test_every_app_whose_rows_a_learner_owns_is_under_the_quota():
    saving = {name.partition(":")[0] for name, limit in limits.LIMITS.items() if limit.saves_for}

    assert {model._meta.app_label for model in RULES} - saving == {"learners"}
