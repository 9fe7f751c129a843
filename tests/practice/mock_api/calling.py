"""Posting neutral requests to the mock API, in any dialect."""

from courseapp.engine.wire.transcript import Request, Tool
from tests.engine.wire.generated import SCHEMA, said

QUESTION = "When is high tide in Falmouth?"
TIDE = Tool(name="get_tide", description="Time of high tide at a harbour", schema=SCHEMA)


def asking(*history, **fields):
    defaults = {"model": "mock", "messages": [said("user", QUESTION), *history], "tools": [TIDE]}
    return Request(**defaults | fields)


def post_body(client, dialect, body, *, model="mock", stream=False, **options):
    url = "/mock" + dialect.url_path(model, stream=stream)
    return client.post(url, body, content_type="application/json", **options)


def post(client, dialect, request, **options):
    body = dialect.encode_request(request)
    return post_body(client, dialect, body, model=request.model, stream=request.stream, **options)


def reply_to(client, dialect, request):
    response = post(client, dialect, request)
    assert response.status_code == 200, response.content
    return dialect.decode_reply(response.json())


def refusal_in(response, dialect):
    """The message of an error, which must be in the dialect's envelope."""
    body = response.json()
    if dialect.id == "bedrock":
        assert response["x-amzn-ErrorType"].endswith("Exception")
        return body["message"]
    keys = {"anthropic": {"type"}, "gemini": {"code", "status"}}
    assert body["error"].keys() - {"message", "details"} == keys.get(
        dialect.id, {"type", "param", "code"}
    )
    return body["error"]["message"]
