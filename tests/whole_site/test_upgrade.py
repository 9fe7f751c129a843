"""Today's server, started on what each release stored."""

import json
import re
import sqlite3
from contextlib import closing, contextmanager
from io import BytesIO
from typing import get_args

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore

from courseapp.engine.runtime.events import Stored
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds import KINDS
from courseapp.learn.quizzes.models import Attempt
from courseapp.practice.playground.models import RunEvent
from courseapp.school.accounts.models import Account
from courseapp.web.learners.identity import COOKIE
from courseapp.web.learners.models import Achievement
from tests.live import Server
from tests.practice.playground.browsing import fields
from tests.reliability.visitor import Visitor
from tests.whole_site.freezing import RELEASES

FOLDERS = sorted(
    RELEASES.iterdir(), key=lambda folder: [*map(int, re.findall(r"\d+", folder.name))]
)
every_release = pytest.mark.parametrize("release", FOLDERS, ids=lambda folder: folder.name)


def restore(release, path):
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript((release / "database.sql").read_text("utf-8"))
    return closing(database)


def holds(new, old):
    """All of `old` is in `new`, which may have gained fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def progress_in(text):
    return {key: value for key, value in json.loads(text).items() if key != "version"}


@contextmanager
def visiting(server, person, expected):
    with Visitor(server) as browser:
        if person == "guest":
            browser.cookies.delete(COOKIE)
            browser.cookies[COOKIE] = expected["guest_cookie"]
        elif person != "anonymous":
            credentials = {"username": person, "password": expected["password"]}
            assert browser.submit("/account/sign-in/", credentials).status_code == 302
        yield browser


@every_release
def test_an_old_database_is_whole_after_an_upgrade(release, tmp_path):
    expected = json.loads((release / "expected.json").read_text("utf-8"))
    with restore(release, tmp_path / "course.sqlite3") as database:
        # It lives for an hour, and the dump is older than that.
        database.execute("UPDATE mock_api_storedresponse SET expires_at = '2999-01-01 00:00:00'")

    with Server(tmp_path) as server:
        for person, pages in expected["pages"].items():
            with visiting(server, person, expected) as browser:
                for url, texts in pages.items():
                    page = browser.get(url).raise_for_status().text
                    assert [text for text in texts if text not in page] == [], url

        with visiting(server, "Ada", expected) as ada:
            exported = progress_in(ada.get("/account/export/").text)
            assert holds(exported, progress_in((release / "progress.json").read_text("utf-8")))
            for url, messages in expected["transcripts"].items():
                assert holds(ada.get(url).json()["messages"], messages), url

            url = expected["pending_review"]
            page = ada.get(url)
            assert "refunded £18" not in page.text
            decided = ada.submit(url, fields(page) | {"decision": "accept"}, follow_redirects=True)
            assert "refunded £18" in decided.text

            body = {"model": "mock", "input": "Hi", "previous_response_id": expected["response_id"]}
            assert ada.post("/mock/v1/responses", json=body).status_code == 200


def test_a_lab_url_and_an_attempt_under_way_carry_on_after_an_upgrade(tmp_path):
    with restore(FOLDERS[0], tmp_path / "course.sqlite3") as database:
        [(token,)] = database.execute("SELECT token FROM labs_bench")
        # Back to just before the attempt's last request.
        [(last,)] = database.execute(
            "DELETE FROM labs_exchange WHERE id = (SELECT max(id) FROM labs_exchange) "
            "RETURNING request"
        )
        database.execute("UPDATE labs_bench SET state = 'running', ticked = ''")

    with Server(tmp_path) as server, Visitor(server) as program:
        assert (
            "passed this lab" in program.post(f"/labs/api/{token}/v1/messages", content=last).text
        )


def test_people_signed_in_before_an_upgrade_stay_signed_in(tmp_path):
    """The dump's sessions are signed with a key that was not kept, so its own are made here."""
    with restore(FOLDERS[0], tmp_path / "course.sqlite3") as database:
        [(id, password)] = database.execute(
            "SELECT id, password FROM accounts_account WHERE username = 'Ada'"
        )
        session = {
            "_auth_user_id": str(id),
            "_auth_user_backend": "courseapp.accounts.signing_in.Backend",
            "_auth_user_hash": Account(password=password).get_session_auth_hash(),
        }
        row = ["k" * 32, SessionStore().encode(session), "2999-01-01 00:00:00"]
        database.execute("INSERT INTO django_session VALUES (?, ?, ?)", row)

    with (
        Server(tmp_path, COURSEAPP_SECRET_KEY=settings.SECRET_KEY) as server,
        Visitor(server) as ada,
    ):
        ada.cookies["course_session"] = row[0]
        assert "Signed in as Ada" in ada.get("/progress/").text


@every_release
def test_an_old_progress_file_imports_whole(release, learner):
    old = (release / "progress.json").read_bytes()

    assert learner.post("/account/import/", {"file": BytesIO(old)}).status_code == 302

    again = progress_in(learner.get("/account/export/").text)
    assert holds(again, progress_in(old.replace(b'"imported": false', b'"imported": true')))


def test_the_newest_dump_has_a_row_of_every_model():
    advice = "Use it in tests/whole_site/tour.py, then run scripts/freeze-release."
    ours = [model for model in apps.get_models() if model.__module__.startswith("courseapp.")]
    with restore(FOLDERS[-1], ":memory:") as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        filled = {
            name for (name,) in tables if database.execute(f"SELECT 1 FROM {name}").fetchone()
        }
    assert {model._meta.db_table for model in ours} - filled == set(), advice


def test_the_next_dump_will_hold_every_kind_of_row(tour):
    """A new kind needs no migration, so it waits for the next release to be frozen."""
    advice = "Use it in tests/whole_site/tour.py."

    def values(model, field):
        return set(model.objects.values_list(field, flat=True))

    events = {json.loads(data)["kind"] for data in values(RunEvent, "data")}
    kinds = {event.__dataclass_fields__["kind"].default for event in get_args(Stored)}
    assert events == kinds, advice
    assert values(Attempt, "source") == set(Attempt.Source.values), advice
    assert values(Achievement, "kind") == set(Achievement.Kind.values), advice
    answered = values(Attempt, "question") & catalogue().questions.keys()
    assert {type(catalogue().questions[id]) for id in answered} == set(KINDS.values()), advice
