import json
import pprint

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_ai import messages as pai

from courseapp.engine.inspection.inspection import inspect
from courseapp.engine.inspection.reading import UnreadableInput
from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.servers import SERVERS
from tests.engine.wire.stories import CHAT, EVERY, body_of, call, model, named, result, user

HI = {"role": "user", "content": "Stir both vats."}


def lines(records):
    return "\n".join(map(json.dumps, records))


def pydantic_ai(answered):
    calls = [pai.ToolCallPart("stir", {"vat": 1}, "a"), pai.ToolCallPart("stir", None, "b")]
    hosted = [pai.NativeToolCallPart("search", {}, "s"), pai.NativeToolReturnPart("search", 1, "s")]
    return [
        pai.ModelRequest([pai.SystemPromptPart("Be brief."), pai.UserPromptPart("Stir.")]),
        pai.ModelResponse([pai.ThinkingPart("Hm."), *hosted, *calls], provider_name="anthropic"),
        pai.ModelRequest([pai.ToolReturnPart("stir", {"turns": 3}, i) for i in answered]),
        pai.ModelResponse([pai.TextPart("Done.")]),
    ]


def vercel(answered):
    def part(kind, call_id, **fields):
        return {"type": kind, "toolCallId": call_id, "toolName": "stir", **fields}

    output = {"type": "json", "value": {"turns": 3}}
    hosted = part("tool-call", "s", input={}, providerExecuted=True)
    return [
        HI,
        {"role": "assistant", "content": [hosted, *(part("tool-call", i, input={}) for i in "ab")]},
        {"role": "tool", "content": [part("tool-result", i, output=output) for i in answered]},
    ]


def vercel_ui(answered):
    def part(call_id):
        done = {"state": "output-available", "output": 3} if call_id in answered else {}
        return {"type": "tool-stir", "toolCallId": call_id, "state": "input-available", **done}

    steps = [part("a"), part("b"), {"type": "step-start"}, {"type": "text", "text": "Done."}]
    prompt = {"role": "user", "parts": [{"type": "text", "text": "Stir."}]}
    return [prompt, {"role": "assistant", "parts": steps}]


def vercel_4(answered):
    def invocation(call_id):
        done = {"state": "result", "result": 3} if call_id in answered else {}
        return {"toolCallId": call_id, "toolName": "stir", "args": {}, "state": "call", **done}

    return [HI, {"role": "assistant", "content": "", "toolInvocations": [*map(invocation, "ab")]}]


def responses_items(answered):
    calls = [
        {"type": "function_call", "call_id": i, "name": "stir", "arguments": "{}"} for i in "ab"
    ]
    return calls + [{"type": "function_call_output", "call_id": i, "output": "3"} for i in answered]


def agents_state(answered):
    items = [{"type": "run_item", "raw_item": item} for item in responses_items(answered)]
    return {"original_input": "Stir.", "generated_items": items, "session_items": items}


def agents_js(answered):
    calls = [
        {"type": "function_call", "callId": i, "name": "stir", "arguments": "{}"} for i in "ab"
    ]
    done = {"type": "function_call_result", "name": "stir", "output": {"type": "text", "text": "3"}}
    return [HI, *calls, *(done | {"callId": i} for i in answered)]


def strands(answered):
    turns = user(), model(call("a"), call("b")), user(*map(result, answered))
    return [turn | {"tracking_id": "t"} for turn in body_of("bedrock", *turns)["messages"]]


def strands_files(answered):
    stored = enumerate(strands(answered))
    files = [{"message": turn, "message_id": n, "redact_message": None} for n, turn in stored]
    return "".join(json.dumps(file, indent=2) for file in reversed(files))


def line(uuid, parent, role, *blocks, reply=None, **fields):
    message = {"role": role, "content": list(blocks), "id": reply}
    return {"type": role, "uuid": uuid, "parentUuid": parent, "message": message, **fields}


def says(text):
    return {"type": "text", "text": text}


def use(call_id):
    return {"type": "tool_use", "id": call_id, "name": "stir", "input": {}}


def answer(call_id):
    return {"type": "tool_result", "tool_use_id": call_id, "content": "3"}


def claude_code(answered):
    """Each result hangs off its own call's line, so only one of them is on the last branch."""
    queued = json.dumps(body_of(CHAT, user()))
    return [
        {"type": "queue-operation", "operation": "enqueue", "content": queued},
        line("old", None, "assistant", use("compacted"), reply="m0"),
        {"type": "system", "subtype": "compact_boundary", "uuid": "cut", "parentUuid": None},
        line("u", "cut", "user", says("Stir.")),
        line("rewound", "u", "assistant", use("abandoned"), reply="m1"),
        line("call-a", "u", "assistant", use("a"), reply="m2"),
        line("call-b", "call-a", "assistant", use("b"), reply="m2"),
        line("side", None, "assistant", use("subagent"), reply="m3", isSidechain=True),
        *(line(f"result-{i}", f"call-{i}", "user", answer(i)) for i in reversed(answered)),
        {"type": "system", "content": "/cost", "uuid": "note", "parentUuid": "result-a"},
        line("end", "note", "assistant", says("Done."), reply="m4"),
    ]


def codex(answered):
    def items(*payloads):
        return [{"type": "response_item", "payload": payload} for payload in payloads]

    lost = {"type": "function_call", "call_id": "lost", "name": "stir", "arguments": "{}"}
    return [
        {"type": "session_meta", "payload": {"id": "s"}},
        *items(HI, lost),
        {"type": "compacted", "payload": {"message": "", "replacement_history": [HI]}},
        *items(*responses_items(answered), {"type": "ghost_snapshot"}, HI, lost),
        {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}},
    ]


def langchain_js(answered):
    calls = json.dumps([{"name": "stir", "args": {}, "id": i} for i in "ab"])
    results = [f'ToolMessage {{ "content": "3", "tool_call_id": "{i}" }}' for i in answered]
    first = [
        'HumanMessage { "content": "Stir." }',
        f'AIMessage {{ content: "", tool_calls: {calls} }}',
    ]
    return "[\n  " + ",\n  ".join(first + results) + "\n]"


HISTORIES = {
    "Pydantic AI, JSON": lambda a: pai.ModelMessagesTypeAdapter.dump_json(pydantic_ai(a)).decode(),
    "Pydantic AI, repr": lambda a: repr(pydantic_ai(a)),
    "Pydantic AI, pprint": lambda a: pprint.pformat(pydantic_ai(a)),
    "Vercel AI SDK, model messages": lambda a: json.dumps(vercel(a)),
    "Vercel AI SDK, UI messages": lambda a: json.dumps({"id": "chat", "messages": vercel_ui(a)}),
    "Vercel AI SDK, version 4": lambda a: json.dumps(vercel_4(a)),
    "OpenAI Agents, state": lambda a: json.dumps(agents_state(a)),
    "OpenAI Agents, JavaScript": lambda a: json.dumps(agents_js(a)),
    "Strands, messages": lambda a: repr(strands(a)),
    "Strands, files": strands_files,
    "Claude Code, session": lambda a: lines(claude_code(a)),
    "Claude Code, as an array": lambda a: json.dumps(claude_code(a), indent=2),
    "Codex, rollout": lambda a: lines(codex(a)),
    "LangChain, in Node": langchain_js,
}


@pytest.mark.parametrize("form", HISTORIES)
def test_a_healthy_history_is_sound_in_every_dialect(form):
    for dialect in (None, *DIALECTS.values()):
        inspection = inspect(HISTORIES[form]("ab"), dialect)
        assert (inspection.verdict, inspection.calls, inspection.results) == ("sound", 2, 2)
        assert form.partition(",")[0] in inspection.understood


@pytest.mark.parametrize("form", HISTORIES)
def test_a_deleted_result_is_found_and_the_repair_keeps_the_other(form):
    inspection = inspect(HISTORIES[form]("a"))
    assert named(inspection.findings) == {("unanswered-call", "b")}
    repaired = inspection.dialect.decode_request(inspection.repair().body)
    kept = [found for message in inspection.request.messages for found in message.results]
    assert kept[0] in [found for message in repaired.messages for found in message.results]


def test_pydantic_ai_is_judged_for_the_provider_that_answered():
    assert inspect(repr(pydantic_ai("ab"))).dialect.id == "anthropic"


def test_a_retry_that_names_a_tool_is_a_result():
    text = "[ModelRequest(parts=[RetryPromptPart(content='No.', tool_name='x', tool_call_id='a')])]"
    assert named(inspect(text).findings) == {("orphan-result", "a")}


def test_reasoning_that_a_framework_adds_as_it_sends_is_not_missed():
    inspection = inspect(json.dumps(vercel("ab")), server=SERVERS["deepseek"])
    assert inspection.findings == []


def test_a_call_that_was_just_approved_is_not_unanswered():
    history = vercel("a")
    history[1]["content"] += [
        {"type": "tool-approval-request", "approvalId": "p", "toolCallId": "b"}
    ]
    history[2]["content"] += [{"type": "tool-approval-response", "approvalId": "p"}]
    assert inspect(json.dumps(history)).verdict == "sound"


def test_a_line_cut_out_of_a_session_does_not_hide_what_came_before():
    session = [record for record in claude_code("ab") if record.get("uuid") != "result-a"]
    assert named(inspect(lines(session)).findings) == {("unanswered-call", "a")}


def test_the_tail_of_a_session_has_no_orphans():
    inspection = inspect(lines(claude_code("a")[-3:]))
    assert inspection.findings == []
    assert any("mid-session" in note for note in inspection.notes)


def test_messages_that_a_compaction_kept_still_count():
    kept = {"preservedSegment": {"headUuid": "call", "tailUuid": "call"}}
    session = [
        line("old", None, "assistant", use("compacted"), reply="m0"),
        line("call", "old", "assistant", use("a"), reply="m1"),
        {"type": "system", "uuid": "cut", "parentUuid": None, "compactMetadata": kept},
        line("summary", "cut", "user", says("So far, nothing.")),
        line("result", "summary", "user", answer("a")),
    ]
    inspection = inspect(lines(session))
    assert (inspection.verdict, inspection.calls) == ("sound", 1)


def test_a_session_that_ends_on_an_error_is_not_sound_until_it_has_moved_on():
    failed = line("e", "end", "assistant", says("Prompt is too long"), isApiErrorMessage=True)
    session = [*claude_code("ab"), failed]
    assert inspect(lines(session)).diagnosis.failure.id == "context-overflow"
    session.append(line("later", "e", "assistant", says("Hello again."), reply="m5"))
    assert inspect(lines(session)).verdict == "sound"


UNKNOWN = [
    {"type": "tool", "callID": "z", "state": {"output": "Refunded"}},
    {"type": "toolCall", "id": "z", "name": "refund"},
    {"type": "tool_call_response", "id": "z", "response": "Refunded"},
    {"type": "block", "name": "refund", "arguments": {}},
    {"type": "block", "toolResults": [{"text": "Refunded"}]},
]


def _verdict(text):
    try:
        inspection = inspect(text)
    except UnreadableInput:
        return "unreadable"
    if inspection.unread:
        with pytest.raises(UnreadableInput, match="nothing is repaired"):
            inspection.repair()
    return inspection.verdict


@given(st.sampled_from(UNKNOWN), st.sampled_from(EVERY), st.integers(0, 3))
def test_a_request_with_an_unknown_kind_of_call_is_never_sound(part, dialect, at):
    body = body_of(dialect, user(), model(call("a")), user(result("a")), model("Done."))
    message = body[DIALECTS[dialect].history_key][at]
    holder = next(
        (message[k] for k in ("parts", "content") if isinstance(message.get(k), list)), None
    )
    if holder is None:
        body[DIALECTS[dialect].history_key].insert(at, {"role": "user", "content": [part]})
    else:
        holder.append(part)
    assert _verdict(json.dumps(body)) in ("partly-read", "unreadable", "errors")


@pytest.mark.parametrize("part", UNKNOWN)
def test_a_history_with_an_unknown_kind_of_call_is_never_sound(part):
    ui, typed = vercel_ui("ab"), json.loads(HISTORIES["Pydantic AI, JSON"]("ab"))
    ui[1]["parts"].append(part)
    typed[1]["parts"].append(part)
    chain = [{"type": "human", "content": "Hi"}, {"type": "ai", "content": [part]}]
    for text in (
        *map(json.dumps, (ui, typed, chain)),
        lines([HI, part]),
        lines([*codex("ab"), part]),
    ):
        assert _verdict(text) in ("partly-read", "unreadable"), text


def test_the_providers_own_tools_are_counted_apart():
    hosted = [
        {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}},
        {"type": "web_search_tool_result", "tool_use_id": "s", "content": []},
    ]
    body = body_of("anthropic", user(), model(call("a")), user(result("a")))
    body["messages"][1]["content"][:0] = hosted
    inspection = inspect(json.dumps(body))
    assert (inspection.verdict, inspection.calls, inspection.provider_run) == ("sound", 1, 2)


def test_a_conversation_without_tools_is_not_called_sound():
    assert inspect(json.dumps([HI])).verdict == "no-tool-use"


def test_a_field_that_codex_keeps_for_itself_is_no_fault():
    items = [
        {"type": "function_call", "name": "shell", "call_id": "a", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "a", "output": "done"},
    ]
    lines = ({"type": "response_item", "payload": item | {"turn": {"id": 1}}} for item in items)
    assert inspect("\n".join(map(json.dumps, lines))).verdict == "sound"


def test_an_empty_reply_is_no_fault_where_strands_fills_it_in():
    after = [{"role": "assistant", "content": []}, {"role": "user", "content": [{"text": "Well?"}]}]
    assert inspect(repr(strands("ab") + after)).verdict == "sound"
