import base64
import json

import pytest

from courseapp.engine.inspection.inspection import inspect
from courseapp.engine.inspection.reading import UnreadableInput
from tests.engine.inspection.test_replies import chunk
from tests.engine.wire.stories import CHAT, body_of, call, model, named, result, user

SOUND = body_of(CHAT, user(), model(call("a")), user(result("a")))
BROKEN = body_of(CHAT, user(), model(call("a")), user("Stop."))
NO_OUTPUT = "No tool output found for function call call_7."


def har(*exchanges):
    entries = [
        {
            "request": {"url": url, "postData": {"text": json.dumps(body)}},
            "response": {"content": got},
        }
        for url, body, got in exchanges
    ]
    return json.dumps({"log": {"version": "1.2", "entries": entries}}, indent=2)


def node_dump(messages):
    return (
        f"APICallError: {NO_OUTPUT}\n    at async post (file:///a.mjs:7:2) {{\n"
        f"  requestBodyValues: {{\n    model: 'm',\n    messages: {messages},\n    n: undefined\n"
        "  },\n  statusCode: 400,\n  [Symbol(vercel.ai.error)]: true\n}"
    )


def test_each_exchange_of_a_har_file_has_its_own_url():
    inspection = inspect(
        har(
            ("https://stats.test/collect", {"event": "click"}, {}),
            ("https://api.deepseek.com/chat/completions", BROKEN, {}),
            ("https://api.openai.com/v1/chat/completions", SOUND, {}),
        )
    )
    assert (inspection.body, inspection.dialect.server.id) == (BROKEN, "deepseek")
    assert "2 requests. This is number 1" in inspection.notes[-1]


def test_a_har_files_responses_are_read_too():
    refusal = base64.b64encode(b'{"error": {"code": "context_length_exceeded"}}').decode()
    failed = ("/", SOUND, {"text": refusal, "encoding": "base64"})
    assert inspect(har(failed, ("/", SOUND, {}))).diagnosis.failure.id == "context-overflow"
    cut = inspect(har(("/", SOUND, {"text": chunk(content="Let me")})))
    assert (cut.reply.source, cut.findings[0].rule) == ("a stream", "failed-generation")


@pytest.mark.parametrize(
    ("text", "cause"),
    [(har(("/", {}, {})), "No request in"), (har(("/", SOUND, {}))[:-9], "cut off")],
)
def test_a_har_file_that_is_of_no_use_says_why(text, cause):
    with pytest.raises(UnreadableInput, match=cause):
        inspect(text)


def test_a_collapsed_node_dump_is_diagnosed_from_its_error():
    diagnosis = inspect(node_dump("[ [Object], [Object] ]"))
    match = diagnosis.matches[0]
    assert (match.rule.id, match.call_ids) == ("unanswered-call", ("call_7",))
    assert "JSON.stringify" in diagnosis.notes[0]


def test_a_whole_node_dump_gives_its_request():
    inspection = inspect(node_dump(json.dumps(BROKEN["messages"])))
    assert named(inspection.findings) == {("unanswered-call", "a")}


SOURCE = 'client.create(model="m", messages=[{"role": "user", "content": "Hi"}])'


@pytest.mark.parametrize(
    "frames",
    [
        f'Traceback (most recent call last):\n  File "a.py", line 3, in ask\n    {SOURCE}',
        f'  |   File "a.py", line 3, in ask\n  |     {SOURCE}',
        f"BadRequestError   Traceback (most recent call last)\nCell In[2]\n----> 3 {SOURCE}",
    ],
)
def test_source_code_in_a_traceback_is_not_taken_for_the_request(frames):
    assert inspect(f"{frames}\nBadRequestError: {NO_OUTPUT}").title == "A call has no result"
    with pytest.raises(UnreadableInput, match="no request"):
        inspect(f"{frames}\nKeyError: 0")


def test_the_error_beside_a_cut_off_request_is_diagnosed():
    diagnosis = inspect(f"{NO_OUTPUT}\n{json.dumps(BROKEN)[:-40]}")
    assert diagnosis.matches[0].rule.id == "unanswered-call"
    assert "cut off" in diagnosis.notes[0]


@pytest.mark.parametrize(
    "written", [json.dumps, lambda b: f"curl https://a.test -d '{json.dumps(b)}'"]
)
def test_an_error_that_the_conversation_only_quotes_is_not_diagnosed(written):
    text = written(body_of(CHAT, user(NO_OUTPUT), model(call("a")), user(result("a", NO_OUTPUT))))
    assert inspect(text).verdict == "sound"
    with pytest.raises(UnreadableInput, match="cut off"):
        inspect(text[:-40])


def test_a_warning_becomes_an_error_when_the_provider_refused_it():
    body = body_of(CHAT, user(), model(call("a", arguments="")), user(result("a")))
    assert inspect(json.dumps(body)).verdict == "warnings"
    logged = json.dumps({"request": body, "error": "`arguments` must be valid JSON"})
    assert inspect(logged).verdict == "errors"
