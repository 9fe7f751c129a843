import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.convert import convert
from courseapp.engine.wire.transcript import Message, OutputFormat, Reply, Request, Text

SCHEMA = {"type": "object", "properties": {"depth": {"type": "number"}}}
CHAT, RESPONSES = DIALECTS["openai-chat"], DIALECTS["openai-responses"]


def asking(output):
    question = Message(role="user", parts=[Text(text="How deep?")])
    return Request(model="mock", messages=[question], output_format=output)


@pytest.mark.parametrize("target", DIALECTS.values(), ids=DIALECTS)
def test_an_output_schema_is_carried_between_any_two_dialects(dialect, target):
    body = dialect.encode_request(asking(OutputFormat(schema=SCHEMA, name="sounding")))
    converted = convert(body, dialect, target)
    assert target.decode_request(converted.body).output_format.schema == SCHEMA
    assert not any("was not converted" in loss.message for loss in converted.losses)


def test_json_mode_is_kept_or_listed_as_lost(dialect):
    converted = convert(CHAT.encode_request(asking(OutputFormat())), CHAT, dialect)
    kept = dialect.decode_request(converted.body).output_format == OutputFormat()
    assert kept == (dialect.id not in ("anthropic", "bedrock"))
    assert kept != any("no JSON mode" in loss.message for loss in converted.losses)


def test_an_openapi_output_schema_is_read_as_json_schema():
    schema = {"type": "OBJECT", "properties": {"depth": {"type": "NUMBER"}}}
    config = {"response_mime_type": "application/json", "response_schema": schema}
    request = DIALECTS["gemini"].decode_request({"contents": [], "generation_config": config})
    assert request.output_format.schema == SCHEMA


def test_a_refusal_keeps_its_words_plain_and_streamed(dialect):
    message = Message(role="assistant", parts=[Text(text="I cannot help with that.")])
    reply, request = Reply(id="1", model="mock", message=message, stop="refusal"), asking(None)
    body = dialect.encode_reply(reply, request)
    for read in (dialect.decode_reply(body), dialect.accumulate(dialect.stream(reply, request))):
        assert (read.stop, read.message.text) == ("refusal", message.text)
    if dialect is CHAT:
        choice = body["choices"][0]
        assert (choice["finish_reason"], choice["message"]["content"]) == ("stop", None)
    if dialect is RESPONSES:
        assert (body["status"], body["output"][0]["content"][0]["type"]) == ("completed", "refusal")
