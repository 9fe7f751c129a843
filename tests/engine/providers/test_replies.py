import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.findings import DecodeError, Refusal
from courseapp.engine.wire.transcript import Call, Message, Reply, Request, Usage
from tests.engine.wire.generated import damaged, meaning, replies, value_at

ASKED = Request(model="mock", stream_usage=True)


def calling(arguments, stop="calls"):
    message = Message(role="assistant", parts=[Call(id="c1", name="tide", arguments=arguments)])
    usage = Usage(input_tokens=9, output_tokens=4)
    return Reply(id="r1", model="mock", message=message, stop=stop, usage=usage)


def wire_bytes(dialect, reply, seed=0):
    return b"".join(dialect.frame(dialect.stream(reply, ASKED, seed=seed)))


@settings(max_examples=25)
@given(replies())
def test_encoding_then_decoding_a_reply_loses_nothing(dialect, reply):
    back = dialect.decode_reply(json.loads(json.dumps(dialect.encode_reply(reply, ASKED))))
    assert meaning([back.message]) == meaning([reply.message])
    assert (back.stop, back.usage) == (reply.stop, reply.usage)


@settings(max_examples=25)
@given(replies(), st.integers(0, 999), st.data())
def test_any_fragmenting_of_a_stream_accumulates_to_the_plain_reply(dialect, reply, seed, data):
    sent = wire_bytes(dialect, reply, seed)
    cuts = sorted(data.draw(st.lists(st.integers(0, len(sent)), max_size=20)))
    chunks = [sent[start:end] for start, end in pairwise([0, *cuts, len(sent)])]

    rebuilt = dialect.accumulate(dialect.unframe(chunks))

    assert rebuilt == dialect.decode_reply(dialect.encode_reply(reply, ASKED))


def test_arguments_break_mid_token_except_in_gemini(dialect):
    reply = calling('{"harbour":"Llanfairfechan"}')
    events = [json.dumps(event.data) for event in dialect.stream(reply, ASKED)]
    pieces = [event for event in events if ".done" not in event and ".completed" not in event]
    assert any("Llanfairfechan" in piece for piece in pieces) == (dialect.id == "gemini")


def test_the_seed_decides_where_fragments_break():
    chat, reply = DIALECTS["openai-chat"], calling('{"harbour":"Llanfairfechan"}')
    assert wire_bytes(chat, reply, 1) == wire_bytes(chat, reply, 1) != wire_bytes(chat, reply, 2)


def test_a_cut_off_call_looks_whole_only_where_arguments_are_an_object(dialect):
    cut = '{"harbour":"Fowey","days":12'
    reply = calling(cut, stop="length")

    plain = dialect.decode_reply(dialect.encode_reply(reply, ASKED))
    streamed = dialect.accumulate(dialect.stream(reply, ASKED))

    assert plain.stop == streamed.stop == "length"
    assert plain.message.calls[0].arguments == (cut if dialect.string_arguments else cut + "}")
    assert streamed.message.calls[0].arguments == (cut + "}" if dialect.id == "gemini" else cut)


def test_unknown_fields_in_a_reply_survive(dialect):
    body = {"vendor": [1], **dialect.encode_reply(calling("{}"), ASKED)}
    reply = dialect.decode_reply(body)
    reply.stop = "length"

    edited = dialect.encode_reply(reply, ASKED)

    assert edited["vendor"] == [1]
    assert value_at(edited, dialect.stop_path) != value_at(body, dialect.stop_path)


def test_a_damaged_reply_raises_only_decode_errors(dialect):
    refused = 0
    for _, body in damaged(dialect.encode_reply(calling("{}"), ASKED)):
        try:
            dialect.decode_reply(body)
        except DecodeError:
            refused += 1
    assert refused > 50


def test_only_chat_ends_with_done_and_reports_usage_only_when_asked(dialect):
    sent = b"".join(dialect.frame(dialect.stream(calling("{}"), Request())))
    is_chat = dialect.id == "openai-chat"
    assert sent.endswith(b"data: [DONE]\n\n") == is_chat
    assert dialect.accumulate(dialect.unframe([sent])).usage.input_tokens == (0 if is_chat else 9)


def test_events_are_read_with_comments_and_any_line_ending():
    sent = b': hello\r\nevent: ping\r\ndata: {"a":\r\ndata: 1}\r\n\r\ndata:{"b":2}\r\r'
    events = DIALECTS["anthropic"].unframe(bytes([byte]) for byte in sent)
    assert [(e.name, e.data) for e in events] == [("ping", {"a": 1}), (None, {"b": 2})]


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [(lambda sent: sent.replace(b"role", b"roll"), "checksum"), (lambda sent: sent[:-1], "middle")],
)
def test_a_damaged_bedrock_frame_is_noticed(damage, complaint):
    bedrock = DIALECTS["bedrock"]
    with pytest.raises(DecodeError, match=complaint):
        list(bedrock.unframe([damage(wire_bytes(bedrock, calling("{}")))]))


@pytest.mark.parametrize(
    ("dialect_id", "kind"),
    [
        ("openai-chat", "rate_limit_exceeded"),
        ("openai-responses", "rate_limit_exceeded"),
        ("anthropic", "rate_limit_error"),
        ("gemini", "RESOURCE_EXHAUSTED"),
        ("bedrock", "ThrottlingException"),
    ],
)
def test_a_rate_limit_has_its_providers_name_and_says_when_to_retry(dialect_id, kind):
    refusal = Refusal(status=429, message="Slow down.", retry_after=2)
    envelope, headers = DIALECTS[dialect_id].encode_refusal(refusal)
    assert kind in json.dumps([envelope, headers])
    assert headers["Retry-After"] == "2"


def streamed(dialect, *events):
    return DIALECTS[dialect].accumulate(StreamEvent(name, data) for name, data in events)


def test_a_chat_stream_may_hold_lists_of_parts_and_calls_without_an_index():
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Looking."}]
    calls = [{"id": name, "function": {"name": name, "arguments": "{}"}} for name in "ab"]
    deltas = {"content": parts}, {"tool_calls": calls}
    message = streamed(
        "openai-chat", *((None, {"choices": [{"delta": d}]}) for d in deltas)
    ).message
    assert (message.text, [call.name for call in message.calls]) == ("Looking.", ["a", "b"])


def test_a_bedrock_stream_may_hold_the_result_of_a_tool_that_it_ran_itself():
    start = {"toolResult": {"toolUseId": "t1", "type": "code_result"}}
    reply = streamed(
        "bedrock",
        ("contentBlockStart", {"contentBlockIndex": 0, "start": start}),
        ("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"toolResult": [{"text": "7"}]}}),
    )
    assert reply.message.parts[0].value["toolResult"]["content"] == [{"text": "7"}]


def test_a_gemini_reply_may_have_no_candidate():
    reply = DIALECTS["gemini"].decode_reply({"usageMetadata": {"promptTokenCount": 9}})
    assert (reply.message.parts, reply.usage.input_tokens) == ([], 9)
