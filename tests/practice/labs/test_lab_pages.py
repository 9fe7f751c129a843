import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from courseapp import paths
from courseapp.engine.content.cache import forget
from courseapp.engine.providers import DIALECTS
from courseapp.practice.labs import traffic
from courseapp.practice.labs.checks import check_labs
from courseapp.practice.labs.models import LabEndpoint, LabRequest
from courseapp.web.learners.models import Achievement, Learner
from tests.engine.mock.toolbox import CHAT, S, ask, tool
from tests.practice.labs.programs import Program, RefusedError, round_trip

PAGE = "/labs/round-trip/"
OPENING = CHAT.encode_request(ask("Hello", [tool("get_stock", "Stock.", sku=S)]))


@pytest.fixture
def endpoint(learner):
    learner.post(f"{PAGE}start/")
    return LabEndpoint.objects.get()


def send(endpoint, body=OPENING, path="/v1/chat/completions", **headers):
    stranger = Client(enforce_csrf_checks=True)
    url = f"/labs/api/{endpoint.token}{path}"
    return stranger.post(url, json.dumps(body), "application/json", headers=headers)


def run(endpoint, flaw=None):
    def post(path, body):
        response = send(endpoint, body, path)
        if response.status_code != 200:
            raise RefusedError(response.status_code, response.headers, response.text)
        return response.content

    return round_trip(Program("", CHAT, flaw, post))


@pytest.mark.parametrize("path", ["/labs/", PAGE, f"{PAGE}solution/", f"{PAGE}starter.py"])
def test_looking_stores_nothing(learner, path):
    assert learner.get(path).status_code == 200
    assert not Learner.objects.exists()


def test_an_unknown_lab_is_not_found(learner):
    assert learner.get("/labs/nope/").status_code == 404
    assert learner.post("/labs/nope/start/").status_code == 404


def test_asking_twice_gives_the_same_url(learner, endpoint):
    learner.post(f"{PAGE}start/")
    assert LabEndpoint.objects.get().token == endpoint.token


def test_the_url_and_path_suit_the_chosen_dialect(learner, endpoint):
    page = learner.get(f"{PAGE}?dialect=bedrock").text
    assert f'value="http://testserver/labs/api/{endpoint.token}"' in page
    assert f"{endpoint.token}/model/mock/converse" in page
    assert "AWS_ENDPOINT_URL_BEDROCK_RUNTIME" in page


def test_the_solution_is_not_on_the_page_until_asked_for(learner):
    assert "remembers nothing, so" not in learner.get(PAGE).text
    fragment = learner.get(f"{PAGE}solution/", headers={"HX-Request": "true"}).text
    assert "remembers nothing, so" in fragment
    assert "<html" not in fragment


def test_a_stranger_sees_neither_the_url_nor_the_traffic_and_cannot_replace_it(stranger, endpoint):
    send(endpoint)
    for path in (PAGE, f"{PAGE}live/", f"{PAGE}starter.py"):
        text = stranger.get(path).text
        assert endpoint.token not in text
        assert "Request 1" not in text
    stranger.post(f"{PAGE}replace/", {"token": endpoint.token})
    assert LabEndpoint.objects.get().token == endpoint.token


def test_replacing_retires_the_old_url_once(learner, endpoint):
    learner.post(f"{PAGE}replace/", {"token": endpoint.token})
    replaced = LabEndpoint.objects.get()
    learner.post(f"{PAGE}replace/", {"token": endpoint.token})
    assert LabEndpoint.objects.get().token == replaced.token != endpoint.token
    assert "replaced" in send(endpoint).json()["error"]["message"]
    assert send(replaced).status_code == 200


def test_the_token_reads_nothing_and_signs_nobody_in(stranger, endpoint):
    assert not send(endpoint).cookies
    assert stranger.get(f"/labs/api/{endpoint.token}/").status_code == 404
    assert stranger.get(f"/labs/api/{endpoint.token}/v1/chat/completions").status_code == 405


def test_headers_are_never_stored(endpoint):
    send(endpoint, path="/v1/chat/completions?key=sk-secret", Authorization="Bearer sk-secret")
    assert LabRequest.objects.count() == 1
    assert "sk-secret" not in str([*LabRequest.objects.values(), *LabEndpoint.objects.values()])


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
def test_the_response_on_the_page_is_the_one_that_was_sent(endpoint, dialect):
    body = dialect.encode_request(CHAT.decode_request(OPENING))
    sent = send(endpoint, body, dialect.url_path("mock")).json()
    assert json.loads(LabRequest.objects.get().response) == sent


def test_a_reply_that_the_api_keeps_is_stored_once(endpoint):
    dialect = DIALECTS["openai-responses"]
    with CaptureQueriesContext(connection) as queries:
        send(
            endpoint, dialect.encode_request(CHAT.decode_request(OPENING)), dialect.url_path("mock")
        )
    assert sum('INTO "mock_api_storedresponse"' in query["sql"] for query in queries) == 1


def test_each_attempt_has_new_values_and_replaces_the_last(endpoint):
    replies = [send(endpoint).json()["choices"][0]["message"]["tool_calls"][0] for _ in range(4)]
    assert len({call["id"] for call in replies}) == 4
    assert len({call["function"]["arguments"] for call in replies}) > 1
    assert LabRequest.objects.count() == 1


def test_a_recording_of_a_pass_does_not_pass_again(endpoint):
    run(endpoint)
    first, second = (json.loads(exchange.request) for exchange in LabRequest.objects.all())
    assert send(endpoint, second).json()["error"]["code"] == "lab_not_started"
    send(endpoint, first)
    assert send(endpoint, second).json()["error"]["code"] == "lab_check_failed"


def test_a_pass_outlives_a_later_failure_and_old_traffic(learner, endpoint):
    run(endpoint)
    with pytest.raises(RefusedError):
        run(endpoint, flaw="id")
    traffic.sweep()
    assert LabRequest.objects.count() == 2
    LabEndpoint.objects.update(updated_at=timezone.now() - traffic.KEPT_FOR - timedelta(days=1))
    traffic.sweep()
    assert not LabRequest.objects.exists()
    assert Achievement.objects.get().slug == "round-trip"
    assert 'aria-label="Done"' in learner.get("/progress/").text


@pytest.mark.parametrize(
    ("body", "path", "status", "words"),
    [
        (OPENING, "/chat/completions", 404, "Did you mean /v1/chat/completions"),
        (OPENING, "/v1/%00", 404, "There is nothing at"),
        ({**OPENING, "messages": 7}, "/v1/chat/completions", 400, "Invalid request"),
        ({**OPENING, "user": "x" * 40_000}, "/v1/chat/completions", 413, "up to 32 kB"),
        ({"model": "mock", "conversation": "c", "input": []}, "/v1/responses", 400, "holds no"),
    ],
)
def test_a_request_that_cannot_be_graded_is_explained_and_not_kept(
    learner, endpoint, body, path, status, words
):
    assert send(endpoint, body, path).status_code == status
    assert words in learner.get(PAGE).text
    assert "\0" not in LabEndpoint.objects.get().turned_away
    assert not LabRequest.objects.exists()


def test_what_a_learner_sends_stays_text(learner, endpoint):
    hostile = "<script>alert(1)</script>\0"
    opening = {**OPENING, "model": hostile, "messages": [{"role": "user", "content": hostile}]}
    message = send(endpoint, opening).json()["choices"][0]["message"]
    answer = {"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": hostile}
    send(endpoint, {**opening, "messages": [*opening["messages"], message, answer]})
    page = learner.get(PAGE).text
    assert "&lt;script&gt;alert(1)" in page
    assert "<script>alert" not in page
    assert "\0" not in LabRequest.objects.first().model


def test_polling_is_cheap_until_something_changes(learner, endpoint, django_assert_num_queries):
    url = f"{PAGE}live/?seen={endpoint.version}"
    with django_assert_num_queries(2):
        assert learner.get(url).status_code == 204
    send(endpoint)
    with django_assert_num_queries(3):
        assert "1 of 4 passed" in learner.get(url).text


def test_a_mistake_in_a_lab_file_names_its_line(monkeypatch, tmp_path):
    assert check_labs() == []
    file = tmp_path / "labs" / "round-trip" / "lab.yaml"
    file.parent.mkdir(parents=True)
    original = (paths.LESSONS / "labs" / "round-trip" / "lab.yaml").read_text(encoding="utf-8")
    file.write_text(f"{original}  mistral: Soon.\n", encoding="utf-8")
    monkeypatch.setattr(paths, "LESSONS", tmp_path)
    forget()
    (error,) = check_labs()
    forget()
    assert error.msg == f"{file}:{len(original.splitlines()) + 1}: 'mistral' is unknown"
