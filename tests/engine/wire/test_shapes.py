"""Calls and results in the wrong shape, and the repairs that must not be made."""

from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseapp.engine.providers import DIALECTS, recognise
from courseapp.engine.wire.convert import convert
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.repair import repair
from courseapp.engine.wire.repair.slots import NOT_COMPLETED
from courseapp.engine.wire.transcript import Result
from tests.engine.wire.generated import damaged
from tests.engine.wire.stories import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    EVERY,
    GEMINI,
    RESPONSES,
    body_of,
    call,
    findings_in,
    model,
    named,
    result,
    user,
)

every = pytest.mark.parametrize("dialect", EVERY)
ASKED, CALLED, DONE = user(), model(call("call_1")), user(result("call_1", "refunded"))


def history(dialect, body):
    return body[DIALECTS[dialect].history_key]


def results_in(dialect, body):
    return [p for p in DIALECTS[dialect].decode_request(body).parts() if isinstance(p, Result)]


def transplanted(dialect, other, index):
    """A sound round trip, but that one turn holds what another dialect would have there."""
    body = body_of(dialect, ASKED, CALLED, DONE)
    turn, own = history(other, body_of(other, ASKED, CALLED, DONE))[index], history(dialect, body)
    blocks = turn.get("parts") or turn.get("content")
    if other == CHAT and (index == 2 or dialect != GEMINI):
        own[index] = turn
    else:
        blocks = turn.get("tool_calls") or blocks or [turn]
        role = own[index].get("role", "assistant") if index == 1 else "user"
        own[index] = {"role": role, "parts" if dialect == GEMINI else "content": blocks}
    return body


@pytest.mark.parametrize(("dialect", "other"), list(permutations(EVERY, 2)))
@pytest.mark.parametrize(("index", "rule"), [(1, "wrong-call-shape"), (2, "wrong-result-shape")])
def test_another_apis_call_or_result_is_named_and_reshaped(dialect, other, index, rule):
    body = transplanted(dialect, other, index)
    assert named(findings_in(dialect, body)) == {(rule, "call_1")}
    done = repair(body, DIALECTS[dialect])
    assert done.left == []
    assert ["refunded" in output.text for output in results_in(dialect, done.body)] == [True]
    assert history(dialect, done.body)[1] == history(dialect, body_of(dialect, ASKED, CALLED))[1]


@pytest.mark.parametrize(("dialect", "other"), list(permutations(EVERY, 2)))
def test_one_result_in_the_wrong_shape_does_not_change_the_dialect(dialect, other):
    assert recognise(transplanted(dialect, other, 2)) == [DIALECTS[dialect]]


@pytest.mark.parametrize(
    "message",
    [
        {"role": "function", "name": "read_gauge", "content": "refunded"},
        {"role": "function", "tool_call_id": "call_1", "content": "refunded"},
        {"role": "user", "tool_call_id": "call_1", "content": "refunded"},
        {"role": "tool", "tool_call_id": "call_1", "output": "refunded"},
        {"role": "tool", "tool_use_id": "call_1", "content": "refunded"},
        {"type": "function_call_output", "call_id": "call_1", "output": "refunded"},
        {
            "role": "tool",
            "content": [
                {
                    "type": "tool-result",
                    "toolCallId": "call_1",
                    "output": {"type": "text", "value": "refunded"},
                }
            ],
        },
    ],
)
def test_a_result_written_any_old_way_becomes_a_tool_message(message):
    body = body_of(CHAT, ASKED, CALLED)
    body["messages"].append(message)
    assert repair(body, DIALECTS[CHAT]).body == body_of(CHAT, ASKED, CALLED, DONE)


def test_the_old_function_call_and_its_result_are_left_alone():
    body = body_of(CHAT, ASKED)
    body["messages"] += [
        {"role": "assistant", "function_call": {"name": "read_gauge", "arguments": "{}"}},
        {"role": "function", "name": "read_gauge", "content": "18"},
    ]
    assert findings_in(CHAT, body) == []


def test_reshaping_a_call_keeps_the_rest_of_its_message():
    body = body_of(CHAT, ASKED, CALLED, DONE)
    body["messages"][1] |= {"reasoning_content": "Hm.", "name": "brewer"}
    sound = dict(body["messages"][1])
    body["messages"][1]["tool_calls"] = [{"id": "call_1", "name": "read_gauge", "args": {"vat": 1}}]
    assert repair(body, DIALECTS[CHAT]).body["messages"][1] == sound


@pytest.mark.parametrize(
    ("index", "own", "other"),
    [(2, "tool_use_id", "id"), (2, "content", "output"), (1, "input", "arguments")],
)
def test_a_value_under_the_wrong_key_moves_and_leaves_nothing_behind(index, own, other):
    body = body_of(ANTHROPIC, ASKED, CALLED, DONE)
    block = body["messages"][index]["content"][0]
    block[other] = block.pop(own)
    assert repair(body, DIALECTS[ANTHROPIC]).body == body_of(ANTHROPIC, ASKED, CALLED, DONE)


def test_a_result_with_an_image_is_not_reshaped_without_it():
    body = body_of(ANTHROPIC, ASKED, CALLED)
    image = {"type": "image_url", "image_url": {"url": "data:,"}}
    body["messages"].append({"role": "tool", "tool_call_id": "call_1", "content": [image]})
    assert repair(body, DIALECTS[ANTHROPIC]).body == body


@pytest.mark.parametrize("dialect", [CHAT, ANTHROPIC, GEMINI, BEDROCK])
def test_the_user_cannot_make_a_call(dialect):
    assert ("wrong-call-shape", "a") in named(
        findings_in(dialect, body_of(dialect, user(call("a"))))
    )


def test_a_free_text_call_is_answered_with_its_own_type_of_item():
    body = body_of(RESPONSES, ASKED)
    body["input"].append({"type": "custom_tool_call", "call_id": "a", "name": "sql", "input": "x"})
    assert "custom tool call a" in findings_in(RESPONSES, body)[0].message
    assert repair(body, DIALECTS[RESPONSES]).body["input"][2]["type"] == "custom_tool_call_output"


def test_equal_results_under_one_id_may_be_those_of_two_calls():
    body = body_of(CHAT, ASKED, model(call("a"), call("b")), user(result("a"), result("a")))
    assert repair(body, DIALECTS[CHAT]).changes == []


def test_a_call_answered_in_prose_is_not_called_incomplete():
    body = body_of(CHAT, ASKED, CALLED, user("Result of call_1: refunded."))
    assert repair(body, DIALECTS[CHAT]).changes == []


MISHAPS = ("none", "none", "lost", "call lost", "no id", "wrong id", "other's id", "late", "shape")


@every
@settings(max_examples=120)
@given(
    turns=st.lists(
        st.lists(st.sampled_from(MISHAPS), min_size=1, max_size=3), min_size=1, max_size=3
    )
)
def test_no_repair_loses_a_payload_unlisted_or_fails_an_answered_call(dialect, turns):
    messages, late, answered, misshapen = [ASKED, CALLED, DONE], [], set(), {}
    for step, mishaps in enumerate(turns):
        calls, results = [], []
        for number, mishap in enumerate(mishaps):
            own = f"call_{step}{number}"
            if mishap != "call lost":
                calls.append(call(own))
            if mishap != "lost":
                answered.add(own)
                quoted = {"no id": None, "wrong id": f"{own}x", "other's id": "call_1"}.get(
                    mishap, own
                )
                made = result(quoted, f"output {step}{number}", name="read_gauge")
                (late if mishap == "late" else results).append(made)
            if mishap == "shape":
                results.pop()
                misshapen[own] = {"role": "function", "tool_call_id": own, "content": made.text}
        messages += [model(*calls or ["Hm."]), user(*results or ["Well?"])]
    body = body_of(dialect, *messages, *([user(*late)] if late else []))
    history(dialect, body).extend(misshapen.values())
    payloads = {f"output {own[-2:]}" for own in answered}

    done = repair(body, DIALECTS[dialect])
    kept = results_in(dialect, done.body)
    assert payloads <= {output.text for output in kept} | {
        change.removed for change in done.changes
    }
    assert answered.isdisjoint(output.call_id for output in kept if output.text == NOT_COMPLETED)


@every
def test_whatever_shape_a_turn_is_in_it_is_judged_and_repaired_or_else_refused(dialect):
    judged = 0
    other = BEDROCK if dialect == CHAT else CHAT
    bodies = [transplanted(dialect, other, 1), transplanted(dialect, other, 2)]
    for _, body in (variant for sound in bodies for variant in damaged(sound | {"tools": []})):
        try:
            DIALECTS[dialect].decode_request(body)
        except DecodeError:
            continue
        done = repair(body, DIALECTS[dialect])
        assert done.left == findings_in(dialect, done.body)
        convert(body, DIALECTS[dialect], DIALECTS[other])
        judged += 1
    assert judged > 100
