import json
from itertools import islice

import pytest
from langchain_core.messages import AIMessage

from courseapp.engine.inspection.inspection import inspect
from courseapp.engine.inspection.reading import UnreadableInput
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Reply, Request
from tests.engine.wire.generated import damaged
from tests.engine.wire.stories import (
    BEDROCK,
    CHAT,
    EVERY,
    GEMINI,
    OPENAI,
    body_of,
    call,
    model,
    named,
    user,
)


def reply(*parts, stop="calls"):
    return Reply(id="r", model="m", message=model(*(parts or [call("a"), call("b")])), stop=stop)


def whole(dialect, answer):
    return json.dumps(DIALECTS[dialect].encode_reply(answer, Request()))


def events(dialect, answer):
    made = list(DIALECTS[dialect].stream(answer, Request()))
    if dialect == BEDROCK:
        return [f"{ {event.name: event.data}!r}\n" for event in made]
    return [chunk.decode() for chunk in DIALECTS[dialect].frame(made)]


def chunk(finish=None, **delta):
    return f"data: {json.dumps({'choices': [{'delta': delta, 'finish_reason': finish}]})}\n\n"


@pytest.mark.parametrize("written", [whole, lambda *both: "".join(events(*both))])
@pytest.mark.parametrize("dialect", EVERY)
def test_a_replys_calls_need_no_results(dialect, written):
    inspection = inspect(written(dialect, reply("Looking.", call("a"), call("b"))))
    assert (inspection.dialect.id, inspection.verdict, inspection.calls) == (dialect, "sound", 2)


@pytest.mark.parametrize("dialect", EVERY)
def test_a_stream_that_ends_early_is_never_sound(dialect):
    text = "".join(events(dialect, reply("Let me look at that for you.", call("a"))))
    for end in (len(text) // 2, len(text) // 2 + 31):
        assert {finding.rule for finding in inspect(text[:end]).findings} == {"failed-generation"}


@pytest.mark.parametrize("dialect", EVERY)
def test_of_two_streams_the_last_is_read(dialect):
    text = "".join(events(dialect, reply()) + events(dialect, reply("Hm.", call("c"))))
    assert [made.id for made in inspect(text).request.messages[0].calls] == ["c"]


def test_a_stream_without_its_start_is_refused():
    with pytest.raises(UnreadableInput, match="cut off at its start"):
        inspect("".join(events(CHAT, reply())[2:]))


@pytest.mark.parametrize("dialect", OPENAI)
def test_broken_arguments_are_found(dialect):
    found = inspect(whole(dialect, reply(call("a", arguments="{}{}")))).findings
    assert named(found) == {("malformed-arguments", "a")}


@pytest.mark.parametrize(
    "text",
    [
        whole(GEMINI, reply("", stop="bad-call")),
        whole(CHAT, reply(call("a", arguments='{"vat'), stop="length")),
        whole(CHAT, reply('<tool_call>{"name": "stir"}</tool_call>', stop="end")),
        whole(CHAT, reply('{"name": "stir", "parameters": {}}', stop="end")),
        '{"choices": [{"native_finish_reason": "MALFORMED_FUNCTION_CALL", '
        '"message": {"role": "assistant", "content": null}}]}',
    ],
)
def test_a_call_that_the_model_failed_to_make_is_named(text):
    assert [finding.rule for finding in inspect(text).findings] == ["failed-generation"]


@pytest.mark.parametrize("place", [{"index": 0}, {}])
def test_two_calls_at_one_index_clash(place):
    opened = [chunk(tool_calls=[{"id": i, "function": {"name": "stir"}, **place}]) for i in "aab"]
    found = inspect("".join(opened) + chunk("tool_calls")).findings
    assert named(found) == {("stream-index-clash", "b")}


@pytest.mark.parametrize("dialect", EVERY)
def test_a_wrong_type_in_a_stream_gets_an_answer(dialect):
    made = DIALECTS[dialect].stream(reply("Hi", call("a", arguments="{}")), Request())
    items = [{event.name: event.data} if dialect == BEDROCK else event.data for event in made]
    # A stride that shares no factor with the number of wrong values meets each of them.
    for path, changed in islice(damaged({"events": items}), 0, None, 17):
        try:
            outcome = inspect(json.dumps(changed)).verdict
        except UnreadableInput as error:
            outcome = str(error)
        assert outcome, path


def test_an_error_in_the_middle_of_a_stream_is_diagnosed():
    error = 'event: error\ndata: {"type": "error", "error": {"type": "overloaded_error"}}\n\n'
    inspection = inspect("".join(events("anthropic", reply())[:4]) + error)
    assert inspection.further_cause.failure.id == "overload"


def opening(index, name, arguments="", call_id="a"):
    return [{"index": index, "id": call_id, "function": {"name": name, "arguments": arguments}}]


def test_arguments_at_another_index_than_their_call_are_found():
    text = chunk(tool_calls=opening(0, "brew")) + chunk(tool_calls=opening(1, "", "{}", None))
    assert named(inspect(text + chunk("tool_calls")).findings) == {("stream-index-clash", "a")}


@pytest.mark.parametrize(
    ("text", "explained"),
    [
        (chunk("tool_calls", content=""), "holds none"),
        (chunk("tool_calls", tool_calls=opening(0, "brew<|channel|>x", "{}")), "call's name"),
        (chunk("stop", reasoning_content="<tool_call>brew</tool_call>"), "did not parse"),
    ],
)
def test_a_call_that_the_servers_parser_spoilt_is_found(text, explained):
    (finding,) = inspect(text).findings
    assert finding.rule == "failed-generation"
    assert explained in finding.explanation


BEGUN = {"type": "tool-input-start", "toolCallId": "a", "toolName": "brew"}
MADE = BEGUN | {"type": "tool-input-available", "input": {"cups": 2}}
FAILED = [("failed-generation", "a")]


@pytest.mark.parametrize(
    ("middle", "calls", "found"),
    [
        ([BEGUN, MADE], 1, []),
        ([MADE | {"type": "tool-call"}], 1, []),
        ([MADE, {"type": "finish-step"}, {"type": "start-step"}, MADE], 2, []),
        ([BEGUN], 1, FAILED),
        ([MADE, {"type": "error", "errorText": "An error occurred."}], 1, FAILED),
        ([MADE | {"type": "tool-input-error"}], 1, [("failed-generation", None)]),
    ],
)
def test_the_vercel_ai_sdks_stream_is_read(middle, calls, found):
    sent = [{"type": "start"}, {"type": "start-step"}, *middle, {"type": "finish"}]
    printed = "".join(f"data: {json.dumps(event)}\n\n" for event in sent)
    inspection = inspect(f"{printed}data: [DONE]")
    assert (inspection.calls, named(inspection.findings)) == (calls, set(found))


def test_the_reply_after_a_curl_command_is_judged_with_its_request():
    command = f"curl https://a.test -d '{json.dumps(body_of(CHAT, user()))}'"
    found = inspect(f"{command}\n{whole(CHAT, reply(call('a', 'brew')))}").findings
    assert named(found) == {("undeclared-call", "a")}


AS_TEXT = '{"name": "stir", "parameters": {}}'


@pytest.mark.parametrize(
    "printed",
    [
        str(AIMessage(AS_TEXT, response_metadata={"model": "llama3.1"})),
        f"model='m' done=True message=Message(role='assistant', content={AS_TEXT!r})",
        "```tool_code\nprint(default_api.stir(vat = 1))\n```",
        "<tool_call>\n<function=stir>\n</function>\n</tool_call>",
    ],
)
def test_a_call_as_text_is_found_however_the_reply_was_printed(printed):
    assert [finding.rule for finding in inspect(printed).findings] == ["failed-generation"]


def test_calls_that_were_printed_without_their_reply_are_judged():
    fragments = opening(0, "brew", "{}")
    assert inspect(json.dumps({"tool_calls": fragments})).verdict == "sound"
    fragments += [{"index": 0, "function": {"arguments": "{}"}}]
    printed = "\n".join(f"Chunk: {fragment}" for fragment in fragments)
    assert named(inspect(printed).findings) == {("malformed-arguments", "a")}


def test_a_stream_that_closes_with_its_usage_alone_is_whole():
    usage = 'data: {"choices": [], "usage": {"total_tokens": 9}}'
    assert inspect(chunk(tool_calls=opening(0, "brew", "{}")) + usage).verdict == "sound"
