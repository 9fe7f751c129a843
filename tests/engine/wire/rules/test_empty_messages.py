"""A turn with nothing in it, which each server judges in its own way."""

import json

import pytest

from courseapp.engine.inspection.inspection import inspect
from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.servers import SERVERS
from courseapp.engine.wire.repair import repair
from tests.engine.wire.stories import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    GEMINI,
    RESPONSES,
    body_of,
    call,
    findings,
    findings_in,
    graded,
    model,
    result,
    user,
)

ROUND = user(), model(call("vat000001")), user(result("vat000001"))
REFUSED, DOUBTED = {("empty-message", "error")}, {("empty-message", "warning")}


def on_chat(server, **reply):
    body = body_of(CHAT, *ROUND)
    body["messages"] += [{"role": "assistant", **reply}, {"role": "user", "content": "And now?"}]
    return inspect(json.dumps(body), DIALECTS[CHAT], SERVERS[server])


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [(ANTHROPIC, REFUSED), (BEDROCK, REFUSED), (GEMINI, DOUBTED), (RESPONSES, set())],
)
def test_an_empty_reply_is_a_fault_unless_it_comes_last(dialect, expected):
    assert graded(findings(dialect, *ROUND, model(), user())) == expected
    assert not findings(dialect, *ROUND, model())


def test_an_empty_string_is_an_empty_message_and_no_blank_block():
    assert graded(findings(ANTHROPIC, *ROUND, model(""), user())) == REFUSED


@pytest.mark.parametrize("dialect", [ANTHROPIC, GEMINI])
def test_an_empty_reply_is_removed_where_turns_merge(dialect):
    done = repair(body_of(dialect, *ROUND, model(), user()), DIALECTS[dialect])
    assert (done.body, done.left) == (body_of(dialect, *ROUND, user()), [])


@pytest.mark.parametrize(
    ("dialect", "turns"), [(BEDROCK, (model(), user())), (ANTHROPIC, (model("Warm."), user("")))]
)
def test_any_other_empty_turn_is_left(dialect, turns):
    done = repair(body_of(dialect, *ROUND, *turns), DIALECTS[dialect])
    assert (done.changes, graded(done.left)) == ([], REFUSED)


@pytest.mark.parametrize(
    ("server", "null", "blank"),
    [
        ("openai", REFUSED, set()),
        ("deepseek", REFUSED, set()),
        ("mistral", REFUSED, REFUSED),
        ("kimi", REFUSED, REFUSED),
        ("compatible", DOUBTED, set()),
    ],
)
def test_some_chat_servers_take_an_empty_string(server, null, blank):
    assert graded(on_chat(server, content="").findings) == blank
    inspection = on_chat(server, content=None)
    assert graded(inspection.findings) == null
    done = inspection.repair()
    assert (graded(done.left), bool(done.changes)) == (blank, not blank)


@pytest.mark.parametrize(
    ("server", "reply"),
    [
        ("openai", {"refusal": "No."}),
        ("openai", {"audio": {"id": "audio_1"}}),
        ("kimi", {"content": "", "reasoning_content": "Nothing to add."}),
        ("mistral", {"content": "", "prefix": True}),
    ],
)
def test_another_field_may_stand_in_for_content(server, reply):
    assert not on_chat(server, **reply).findings


def test_gemini_takes_an_empty_text_but_no_part_without_fields():
    body = body_of(GEMINI, user(), model("", call("a")), user(result("a")))
    assert not findings_in(GEMINI, body)
    body["contents"][1]["parts"][0] = {}
    assert graded(findings_in(GEMINI, body)) == {("empty-text-block", "error")}
    mended = body_of(GEMINI, user(), model(call("a")), user(result("a")))
    assert repair(body, DIALECTS[GEMINI]).body == mended


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("messages.3: user messages must have non-empty content", []),
        ("the message at position 7 with role 'assistant' must not be empty", []),
        ("Invalid assistant message: content or tool_calls must be set", []),
        ("Assistant message must have either content or tool_calls, but not none.", []),
        (
            "Assistant message must have either content or tool_calls, but not both.",
            ["template-refused"],
        ),
        ("Invalid value for 'content': expected a string, got null.", ["result-wrong-type"]),
    ],
)
def test_its_errors_lead_to_it_after_any_likelier_cause(message, expected):
    assert [match.rule.id for match in inspect(message).matches] == [*expected, "empty-message"]


@pytest.mark.parametrize("dialect", [ANTHROPIC, BEDROCK])
def test_a_space_between_the_pieces_of_a_reply_is_no_fault(dialect):
    assert findings(dialect, user(), model("High at six.", " ", "Low at noon."), user()) == []
    (finding,) = findings(dialect, user(), model(" ", call("a")), user(result("a")))
    assert finding.rule == "empty-text-block"
