"""Two servers with nothing in common but the database and the secret key."""

import re
import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from courseapp.hosting.limits import LIMITS
from tests.live import Server
from tests.reliability.visitor import Visitor
from tests.school.accounts.people import PASSWORD


@pytest.fixture
def servers(tmp_path, database):
    env = {
        "COURSEAPP_SECRET_KEY": secrets.token_hex(32),
        "COURSEAPP_PUBLIC_URL": "http://127.0.0.1",
        **(database or {"DATABASE_URL": f"sqlite:///{tmp_path / 'shared.sqlite3'}"}),
    }
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
    with Server(tmp_path / "one", **env) as one, Server(tmp_path / "two", **env) as two:
        yield one, two


def review_form(page):
    form = next(markup for markup in page.split("<form") if 'value="accept"' in markup)
    fields = re.findall(r'name="([^"]+)" value="([^"]*)"', form.partition("</form>")[0])
    return dict(fields) | {"decision": "accept"}


def test_they_serve_one_learner_in_turn_through_a_review(servers):
    one, two = servers
    with Visitor(one) as learner:
        started = learner.submit("/playground/", {"prompt": "Refund 18 on order 1043.", "nonce": 1})
        run = started.headers["Location"]
        account = {"username": "Ada", "password": PASSWORD, "work": "mine"}
        learner.submit(f"{two.url}/account/sign-up/", account)
        decision = review_form(learner.get(run).text)

        assert learner.submit(two.url + run, decision).status_code == 302
        assert learner.submit(one.url + run, decision).status_code == 409

        assert 'value="accept"' not in learner.get(run).text
        transcript = learner.get(f"{run}export/transcript.json").json()
        [result] = [message for message in transcript["messages"] if message["role"] == "tool"]
        assert "refunded" in result["content"]


def test_a_rate_limit_is_one_count_between_them(servers):
    with Visitor(servers[0]) as learner:
        allowed = LIMITS["accounts:import"].per_person
        urls = [f"{server.url}/account/import/" for server in servers] * allowed
        with ThreadPoolExecutor(8) as pool:
            statuses = [response.status_code for response in pool.map(learner.submit, urls)]
        assert sorted(statuses) == [400] * allowed + [429] * allowed
