import gzip
import json

import pytest
import yaml

from courseapp.engine.inspection.inspection import inspect
from courseapp.engine.inspection.reading import UnreadableInput
from courseapp.engine.providers import DIALECTS
from tests.engine.inspection.test_histories import HI, lines, vercel
from tests.engine.inspection.test_replies import reply, whole
from tests.engine.wire.stories import CHAT, EVERY, body_of, call, model, named, result, user

SOUND = body_of(CHAT, user(), model(call("a")), user(result("a")))
BROKEN = body_of(CHAT, user(), model(call("a"), call("b")), user(result("a")))
SCHEMA = {"type": "object", "properties": {"vat": {"type": "integer"}}, "required": ["vat"]}
STIR = {"name": "stir", "parameters": SCHEMA}


def otel_attributes(answered, vat=None):
    calls = [{"type": "tool_call", "id": i, "name": "stir", "arguments": {"vat": 1}} for i in "ab"]
    results = [{"type": "tool_call_response", "id": i, "response": 3} for i in answered]
    messages = [
        {"role": "user", "parts": [{"type": "text", "content": "Stir."}]},
        {"role": "assistant", "parts": calls},
        {"role": "tool", "parts": results},
    ]
    found = {"gen_ai.input.messages": messages, "gen_ai.tool.definitions": [STIR]}
    if vat:
        parts = [{"type": "tool_call", "id": "c", "name": "stir", "arguments": {"vat": vat}}]
        found["gen_ai.output.messages"] = [{"role": "assistant", "parts": parts}]
    return {key: json.dumps(value) for key, value in found.items()}


def otlp(*arguments):
    listed = [
        {"key": k, "value": {"stringValue": v}} for k, v in otel_attributes(*arguments).items()
    ]
    return {"resourceSpans": [{"scopeSpans": [{"spans": [{"attributes": listed}]}]}]}


def openinference(answered, vat=None):
    found = {"llm.tools.0.tool.json_schema": json.dumps({"type": "function", "function": STIR})}

    def add(prefix, role, *calls, **fields):
        found.update({f"{prefix}.message.{k}": v for k, v in (fields | {"role": role}).items()})
        for at, (call_id, value) in enumerate(calls):
            key = f"{prefix}.message.tool_calls.{at}.tool_call"
            found[f"{key}.id"], found[f"{key}.function.name"] = call_id, "stir"
            found[f"{key}.function.arguments"] = json.dumps({"vat": value})

    add("llm.input_messages.0", "user", content="Stir.")
    add("llm.input_messages.1", "assistant", ("a", 1), ("b", 1))
    for at, call_id in enumerate(answered, start=9):
        add(f"llm.input_messages.{at}", "tool", tool_call_id=call_id, content="3")
    if vat:
        add("llm.output_messages.0", "assistant", ("c", vat))
    return {"attributes": dict(sorted(found.items()))}


def openllmetry(*arguments):
    found = {
        "llm.request.functions.0.name": "stir",
        "llm.request.functions.0.parameters": json.dumps(SCHEMA),
    }
    for key, value in openinference(*arguments)["attributes"].items():
        key = key.replace("llm.input_messages", "gen_ai.prompt")
        key = key.replace("llm.output_messages", "gen_ai.completion").replace(".message.", ".")
        found[key.replace(".tool_call.", ".").replace(".function.", ".")] = value
    return found


SPANS = [
    (otlp, "OpenTelemetry"),
    (lambda *both: {"attributes": otel_attributes(*both)}, "OpenTelemetry"),
    (openllmetry, "OpenTelemetry"),
    (openinference, "OpenInference"),
]


@pytest.mark.parametrize(("span", "name"), SPANS)
def test_a_span_is_named_and_judged_with_its_reply(span, name):
    healthy = inspect(json.dumps(span("ab", 2)))
    assert (healthy.verdict, healthy.calls, healthy.results) == ("sound", 2, 2)
    assert name in healthy.understood
    assert named(inspect(json.dumps(span("a"))).errors) == {("unanswered-call", "b")}
    assert named(inspect(repr(span("ab", "two"))).findings) == {("arguments-break-schema", "c")}


@pytest.mark.parametrize(("span", "name"), SPANS)
def test_a_span_that_the_provider_answered_has_no_error(span, name):
    assert inspect(json.dumps(span("a", 2))).verdict == "warnings"


def test_a_span_needs_no_ids_and_no_earlier_history():
    messages = json.loads(otel_attributes("ab")["gen_ai.input.messages"])
    assert inspect(json.dumps({"gen_ai.input.messages": messages[2:]})).findings == []
    for part in (part for message in messages for part in message["parts"]):
        part.pop("id", None)
    assert inspect(json.dumps({"gen_ai.input.messages": messages})).verdict == "sound"
    assert "OpenTelemetry" in inspect(json.dumps(messages)).understood


def cassette(*exchanges):
    interactions = [
        {
            "request": {"uri": "https://api.test", "body": json.dumps(body)},
            "response": {"body": {"string": got}},
        }
        for body, got in exchanges
    ]
    return yaml.safe_dump({"interactions": interactions, "version": 1})


def test_every_exchange_of_a_cassette_is_listed_with_its_verdict():
    stray = gzip.compress(whole(CHAT, reply(call("x", "brew"))).encode())
    text = cassette((SOUND, stray), (BROKEN, ""), (SOUND, whole(CHAT, reply("Hi", stop="end"))))
    inspection = inspect(text)
    assert "a VCR cassette" in inspection.understood
    assert inspect(f"```yaml\n{text}```").exchanges == inspection.exchanges
    assert [(listed.verdict, listed.rules, listed.is_shown) for listed in inspection.exchanges] == [
        ("warnings", ("undeclared-call",), False),
        ("errors", ("unanswered-call",), True),
        ("sound", (), False),
    ]
    assert named(inspect(text, number=1).findings) == {("undeclared-call", "x")}
    with pytest.raises(UnreadableInput, match="no exchange 4"):
        inspect(text, number=4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (cassette((SOUND, ""))[:150], "cassette is cut off"),
        (cassette(({}, "")), "No request in it"),
        ("interactions: " + "[" * 100_000, "nest"),
        ("interactions: [&a [1], *a]", "alias"),
        ("interactions: !!python/name:os.getcwd ''", "damaged"),
    ],
    ids=range(5),
)
def test_a_cassette_that_is_of_no_use_says_why(text, cause):
    with pytest.raises(UnreadableInput, match=cause):
        inspect(text)


def test_each_reply_in_a_log_is_judged_with_its_own_request():
    asked = body_of(CHAT, user())
    said, called = whole(CHAT, reply("Hi", stop="end")), whole(CHAT, reply(call("a")))
    forced = json.dumps(asked | {"tool_choice": "required"})
    assert inspect("\n".join([forced, called, json.dumps(asked), said])).verdict == "sound"
    inspection = inspect("\n".join([forced, said, json.dumps(asked), called]))
    assert [listed.rules for listed in inspection.exchanges] == [("tool-choice-ignored",), ()]


def test_a_training_example_may_end_on_its_call_and_nowhere_else():
    def example(*turns):
        return {key: value for key, value in body_of(CHAT, *turns).items() if key != "model"}

    taught = example(user(), model(call("a")))
    healthy = inspect(lines([taught, taught]))
    assert (healthy.verdict, healthy.source) == ("sound", "a fine-tuning example")
    broken = inspect(lines([example(user(), model(call("z")), user(), model(call("a"))), taught]))
    assert named(broken.findings) == {("unanswered-call", "z")}
    assert broken.repair().body["messages"][-1] == taught["messages"][-1]


def test_ollamas_own_request_and_reply_are_read():
    made = {
        "role": "assistant",
        "tool_calls": [{"function": {"name": "stir", "arguments": {"vat": 1}}}],
    }
    done = {"role": "tool", "tool_name": "stir", "content": "3"}
    asked = {"model": "qwen3:8b", "tools": [{"type": "function", "function": STIR}]}
    assert inspect(json.dumps(asked | {"messages": [HI, made, done]})).verdict == "sound"
    assert inspect(json.dumps(asked | {"messages": [HI, made, HI]})).verdict == "warnings"
    made["tool_calls"][0]["function"]["arguments"] = {"vat": "one"}
    exchange = lines([asked | {"messages": [HI]}, {"message": made, "done": True}])
    assert [finding.rule for finding in inspect(exchange).findings] == ["arguments-break-schema"]


def refusers(inspection):
    return [{d.id for d, found in tool.refusals.items() if found} for tool in inspection.support]


def test_mcp_tools_are_judged_for_every_provider():
    tools = [{"name": name, "inputSchema": SCHEMA} for name in ("stir", "vats.stir")]
    listing = json.dumps({"jsonrpc": "2.0", "id": 1, "result": {"tools": tools}})
    inspection = inspect(listing)
    assert refusers(inspection) == [set(), set(EVERY) - {"gemini"}]
    assert (inspection.verdict, inspection.source) == ("warnings", "an MCP server's list")
    assert inspect(listing, DIALECTS["anthropic"]).verdict == "errors"
    assert inspect(listing, DIALECTS["gemini"]).verdict == "sound"


@pytest.mark.parametrize("dialect", EVERY)
def test_bare_declarations_are_read_in_their_own_dialect(dialect):
    body = body_of(dialect, user())
    inspection = inspect(json.dumps(body.get("tools") or body["toolConfig"]))
    assert (inspection.dialect.id, refusers(inspection)) == (dialect, [set()])
    assert inspection.summary == "every provider should accept these tools"


def test_tools_beside_a_reply_are_what_its_calls_must_fit():
    text = f"tools = {[STIR]}\n{whole(CHAT, reply(call('a', 'stir', '{}')))}"
    assert named(inspect(text).findings) == {("arguments-break-schema", "a")}


def test_a_result_of_a_tool_that_the_provider_ran_is_kept_out_of_the_pairing():
    history = vercel("ab")
    history[1]["content"].insert(1, {"type": "tool-result", "toolCallId": "s", "output": {}})
    inspection = inspect(json.dumps(history))
    assert (inspection.verdict, inspection.repair().changes) == ("sound", [])


def test_a_vercel_run_is_paused_only_until_somebody_speaks():
    history = vercel("a")
    history[1]["content"] += [
        {"type": "tool-approval-request", "approvalId": "p", "toolCallId": "b"}
    ]
    inspection = inspect(json.dumps(history))
    assert (inspection.findings, inspection.summary) == ([], "this run is paused for approval")
    assert "tool-approval-response" in inspection.waiting.advice
    assert named(inspect(json.dumps([*history, HI])).errors) == {("unanswered-call", "b")}


def test_a_history_that_was_refused_is_not_taken_for_a_paused_one():
    history = json.dumps(vercel("")[:2])
    assert inspect(history).waiting.is_certain is False
    assert inspect(f"{history}\nTool results are missing for tool calls a, b").verdict == "errors"


def test_an_error_result_tells_what_the_missing_tools_cannot():
    refused = result("a", "Error: read_gauge is not a valid tool, try one of [stir].")
    history = body_of(CHAT, user(), model(call("a")), user(refused))["messages"]
    assert named(inspect(json.dumps(history)).findings) == {("undeclared-call", "a")}


def test_what_a_reader_leaves_out_is_a_loss_in_conversion():
    history = vercel("ab")
    history[1]["content"].append({"type": "file", "data": "…"})
    inspection = inspect(json.dumps(history))
    assert "`file`" in str(inspection.convert(inspection.body, DIALECTS["gemini"]).losses[0])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('{"resourceSpans": [{"spans": [{"name": "chat"}]}]}', "trace that holds no"),
        ('{"jsonrpc": "2.0", "method": "tools/call", "params": {}}', "JSON-RPC"),
        ('{"type": "TOOL_CALL_START", "toolCallId": "a"}', "AG-UI"),
        ('{"conversations": [{"from": "human", "value": "Hi"}]}', "ShareGPT"),
        (json.dumps(SCHEMA, indent=1), "a schema"),
        ("from openai import OpenAI\nclient = OpenAI()", "source code"),
    ],
)
def test_a_format_that_is_not_read_is_declined_by_name(text, name):
    with pytest.raises(UnreadableInput, match=name):
        inspect(text)


@pytest.mark.parametrize("dialect", EVERY)
def test_a_repair_leaves_a_waiting_call_alone(dialect):
    history = vercel("a")
    history[1]["content"] += [
        {"type": "tool-approval-request", "approvalId": "p", "toolCallId": "b"}
    ]
    assert inspect(json.dumps(history), DIALECTS[dialect]).findings == []
    lost = {"type": "tool-call", "toolCallId": "lost", "toolName": "stir", "input": {}}
    text = json.dumps([HI, {"role": "assistant", "content": [lost]}, *history])
    inspection = inspect(text, DIALECTS[dialect])
    done, key = inspection.repair(), inspection.dialect.history_key
    assert [change.call_id for change in done.changes] == ["lost"]
    assert done.body[key][-2:] == inspection.body[key][-2:]


def test_a_request_that_a_recording_shows_answered_has_no_error():
    inspection = inspect(cassette((BROKEN, whole(CHAT, reply("Hi", stop="end")))))
    assert (inspection.verdict, inspection.findings[0].rule) == ("warnings", "unanswered-call")


def test_a_recorded_request_whose_input_is_a_string_is_listed():
    asked = {"model": "m", "input": "Stir.", "tools": [{"type": "function", **STIR}]}
    assert len(inspect(cassette((asked, ""), ({"tools": 3}, ""), (SOUND, ""))).exchanges) == 2
