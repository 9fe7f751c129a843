import gzip
import json
import re
from base64 import b64encode

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.hosting.middleware import POLICY
from courseapp.practice.runner import fetching, runtime
from tests.engine.mock.toolbox import CHAT, S, ask, tool
from tests.practice.runner.conftest import WASM

pytestmark = pytest.mark.django_db


def setup_of(client):
    return json.loads(re.search(r"^serve\((.*)\);", client.get("/runner/python.js").text, re.M)[1])


def recorded(client, path, body):
    sent = body if isinstance(body, bytes) else json.dumps(body).encode()
    reply = client.post(path, sent, "application/json")
    bodies = {"request": sent, "response": reply.getvalue()}
    encoded = {name: b64encode(content).decode() for name, content in bodies.items()}
    return {"path": path, "status": reply.status_code, **encoded}


def draw(client, exchanges):
    return client.post("/runner/exchanges/", exchanges, "application/json")


@pytest.mark.parametrize("language", ["python", "javascript"])
def test_a_worker_may_reach_only_the_runtime_and_the_apis(client, language):
    policy = client.get(f"/runner/{language}.js")["Content-Security-Policy"]
    sources = {source for rule in policy.split("; ") for source in rule.split()[1:]}
    paths = ["mock/model/", "mock/v1/", "mock/v1beta/", "labs/api/", "traffic/api/"]
    paths += ["static/js/runner/"]
    if language == "python":
        paths += ["runner/files/"]
    scripts = "'wasm-unsafe-eval'" if language == "python" else "blob:"
    assert sources == {"'none'", scripts, *(f"http://testserver/{path}" for path in paths)}
    assert "api/" not in policy.partition("worker-src")[2]
    assert client.get("/labs/round-trip/")["Content-Security-Policy"] == POLICY


def test_the_files_are_served_compressed_and_for_good_once_they_are_there(client, folder, files):
    url = setup_of(client)["folder"] + WASM
    assert setup_of(client)["groups"] == {"pyodide": None, "pydantic": None}
    absent = client.get(url)
    assert absent.status_code == 404
    assert "immutable" not in absent.get("Cache-Control", "")

    fetching.fetch(str(folder))
    assert setup_of(client)["groups"]["pyodide"] == {WASM: len(files[WASM])}
    assert client.get(url).getvalue() == files[WASM]
    response = client.get(url, headers={"Accept-Encoding": "gzip, br"})
    assert gzip.decompress(response.getvalue()) == files[WASM]
    assert response["Content-Type"] == "application/wasm"
    assert "immutable" in response["Cache-Control"]
    for other in (
        f"{url}.gz",
        url.replace(runtime.pins().version, "older"),
        f"{url}/../fetch.lock",
    ):
        assert client.get(other).status_code == 404


def test_the_worker_is_told_to_wait_while_a_fetch_is_under_way(client, folder, monkeypatch):
    during = []
    monkeypatch.setattr(fetching, "_keep", lambda *_: during.append(setup_of(client)))
    fetching.fetch(str(folder))
    assert {setup["isBeingFetched"] for setup in during} == {True}
    assert setup_of(client)["isBeingFetched"] is False


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
@pytest.mark.parametrize("stream", [False, True])
def test_a_runs_requests_are_drawn_in_every_dialect(client, dialect, stream):
    request = ask("Is <b>A7</b> in stock?", [tool("get_stock", "Units in stock.", sku=S)])
    request.model, request.stream, request.max_tokens = "mock", stream, 500
    path = "/mock" + dialect.url_path("mock", stream=stream).partition("?")[0]
    html = draw(client, [recorded(client, path, dialect.encode_request(request))]).text
    assert "The model asks for get_stock." in html
    assert "<b>A7" not in html


def test_a_request_is_numbered_by_its_place_in_the_conversation(client):
    said = [{"role": role, "content": "Hi"} for role in ("user", "assistant", "user")]
    exchange = recorded(
        client, f"/mock{CHAT.url_path('mock')}", {"model": "mock", "messages": said}
    )
    html = draw(client, [exchange]).text
    assert ("Request 1" in html, "Request 2" in html) == (False, True)


def test_a_refusal_is_explained(client):
    orphan = {"role": "tool", "tool_call_id": "call_1", "content": "4"}
    body = {"model": "mock", "messages": [{"role": "user", "content": "Hi"}, orphan]}
    html = draw(client, [recorded(client, f"/mock{CHAT.url_path('mock')}", body)]).text
    assert "/reference/#rule-orphan-result" in html


@pytest.mark.parametrize("path", ["/mock/v1/chat/completions", "/mock/v1/nowhere"])
@pytest.mark.parametrize("body", [b"", b"\xff\0", b"[" * 5000, b'{"messages": 7}'])
def test_a_request_that_the_mock_cannot_read_is_drawn_too(client, path, body):
    assert "The request is refused." in draw(client, [recorded(client, path, body)]).text


@pytest.mark.parametrize(
    "body",
    [
        "nonsense",
        [],
        [{"path": "/", "status": 200, "request": "", "response": ""}] * 26,
        [{"path": "/", "status": 200, "request": "A" * 1_000_000, "response": ""}],
        [{"path": "/", "status": 200, "request": "A", "response": ""}],
    ],
    ids=["text", "none", "many", "large", "not base64"],
)
def test_anything_else_is_refused(client, body):
    assert draw(client, body).status_code == 400
