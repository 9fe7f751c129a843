from collections import Counter
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire import repair as repairing
from courseapp.engine.wire.repair import Change, repair
from courseapp.engine.wire.repair.slots import NOT_COMPLETED, RESULT_MISSING
from courseapp.engine.wire.transcript import Result, ToolChoice
from tests.engine.wire.stories import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    EVERY,
    GEMINI,
    OPENAI,
    RESPONSES,
    WITH_IDS,
    body_of,
    call,
    findings_in,
    model,
    named,
    result,
    schema,
    tool,
    user,
)

every = pytest.mark.parametrize("dialect", EVERY)
A, B, DONE = call("a"), call("b"), result("a", name="read_gauge")


def repaired(dialect, *messages, **fields):
    return repair(body_of(dialect, *messages, **fields), DIALECTS[dialect])


def results_in(dialect, body):
    return [p for p in DIALECTS[dialect].decode_request(body).parts() if isinstance(p, Result)]


@every
def test_an_unanswered_call_gets_an_error_and_no_invented_output(dialect):
    done = repaired(dialect, user(), model(A, B), user(DONE), model("So far."))
    kept, added = results_in(dialect, done.body)
    assert (kept.text, added.call_id, added.text) == ("18 degrees", "b", NOT_COMPLETED)
    assert added.is_error == (dialect not in OPENAI)
    assert done.left == []


@every
@pytest.mark.parametrize(
    ("broken", "sound"),
    [
        ([user(DONE), model(A)], [model(A), user(DONE)]),
        ([model(A, A), user(DONE)], [model(A), user(DONE)]),
        ([model(A), user(DONE, DONE)], [model(A), user(DONE)]),
        ([model("Hm."), user(result("gone")), user("So?")], [model("Hm."), user("So?")]),
        ([model(call("a", mistyped=True)), user(DONE)], [model(A), user(DONE)]),
    ],
)
def test_a_repair_is_the_request_that_should_have_been_sent(dialect, broken, sound):
    assert repaired(dialect, user(), *broken).body == body_of(dialect, user(), *sound)


@pytest.mark.parametrize("dialect", [CHAT, ANTHROPIC, GEMINI, BEDROCK])
def test_a_displaced_result_moves_up_and_unknown_fields_stay(dialect):
    key = DIALECTS[dialect].history_key
    body = body_of(dialect, user(), model(A), user("Hurry."), user(DONE)) | {"x-trace": [1]}
    if dialect != ANTHROPIC:
        body[key][2]["x-note"] = None
    first, calls, words, results = body[key]
    assert repair(body, DIALECTS[dialect]).body == body | {key: [first, calls, results, words]}


@pytest.mark.parametrize("dialect", [ANTHROPIC, GEMINI, BEDROCK])
def test_split_results_are_gathered(dialect):
    done = repaired(dialect, user(), model(A, B), user(DONE), user(result("b")))
    assert done.body == body_of(dialect, user(), model(A, B), user(DONE, result("b")))


def test_gemini_responses_without_ids_keep_the_order_of_their_calls():
    calls = model(call(None, "stir"), call(None))
    done = repaired(GEMINI, user(), calls, user(result(None, name="read_gauge")))
    assert [r.name for r in results_in(GEMINI, done.body)] == ["stir", "read_gauge"]


@pytest.mark.parametrize("dialect", WITH_IDS)
def test_a_lone_result_without_an_id_takes_its_calls(dialect):
    done = repaired(dialect, user(), model(A, B), user(result("b"), result(None)))
    assert [r.call_id for r in results_in(dialect, done.body)] == ["b", "a"]


@pytest.mark.parametrize("dialect", WITH_IDS)
def test_an_illegal_id_changes_in_call_and_result_alike(dialect):
    illegal = "vat|" * 20
    done = repaired(dialect, user(), model(call(illegal)), user(result(illegal)))
    (new,) = (r.call_id for r in results_in(dialect, done.body))
    assert done.body == body_of(dialect, user(), model(call(new)), user(result(new)))
    assert done.left == []


@pytest.mark.parametrize(("arguments", "meant"), [("", "{}"), ('"{\\"vat\\":2}"', '{"vat":2}')])
def test_arguments_are_mended_when_their_meaning_is_plain(arguments, meant):
    done = repaired(RESPONSES, user(), model(call("a", arguments=arguments)), user(DONE))
    assert done.body["input"][1]["arguments"] == meant


@pytest.mark.parametrize(
    ("dialect", "messages"),
    [
        (CHAT, [model(A), user(result("z"))]),
        (CHAT, [model(call("a", arguments='{"vat": 1')), user(DONE)]),
        (CHAT, [model(A, B), user(result(None), result(None, "cold"))]),
        (ANTHROPIC, [model(A), user(DONE, result("a", "cold"))]),
        (BEDROCK, [model(A, call("a", "stir")), user(DONE, result("a", "Stirred."))]),
        (GEMINI, [model(call(None), call(None, arguments="{}")), user(result(None))]),
    ],
)
def test_what_needs_a_guess_is_left_and_listed(dialect, messages):
    body = body_of(dialect, user(), *messages)
    done = repair(body, DIALECTS[dialect])
    assert (done.body, done.changes) == (body, [])
    assert done.left == findings_in(dialect, body) != []


def test_a_mend_that_would_cause_a_new_finding_is_not_made():
    done = repaired(GEMINI, user(result("gone")), model(A), user(DONE))
    assert named(done.left) == {("orphan-result", "gone")}


def test_a_tool_is_renamed_everywhere():
    def request(name):
        choice = ToolChoice(mode="required", names=[name])
        return body_of(
            CHAT, user(), model(call("a", name)), user(DONE), tools=[tool(name)], tool_choice=choice
        )

    assert repair(request("cellar.read"), DIALECTS[CHAT]).body == request("cellar_read")


@every
def test_a_tool_is_reshaped_and_its_copy_dropped(dialect):
    done = repaired(dialect, user(), tools=[tool(misshapen=True), tool()])
    assert done.body == body_of(dialect, user())


def test_an_optional_property_becomes_required_and_nullable():
    loose = schema(vat={"type": "integer"}, unit={"enum": ["C", "F"]})
    done = repaired(RESPONSES, user(), tools=[tool(schema=loose, strict=True)])
    assert done.body["tools"][0]["parameters"] == schema(
        vat={"type": ["integer", "null"]}, unit={"anyOf": [{"enum": ["C", "F"]}, {"type": "null"}]}
    ) | {"additionalProperties": False, "required": ["vat", "unit"]}


def test_plain_json_schema_moves_to_geminis_field_for_it():
    fixed = schema(vat={"const": 1})
    body = body_of(GEMINI, user())
    body["tools"] = [{"functionDeclarations": [{"name": "read_gauge", "parameters": fixed}]}]
    assert repair(body, DIALECTS[GEMINI]).body == body_of(
        GEMINI, user(), tools=[tool(schema=fixed)]
    )


_ids = st.sampled_from(["a", "b", "c", "d", None, "e|" * 40])
_names = st.sampled_from(["read_gauge", "cellar.stir"])
_calls = st.builds(
    call,
    _ids,
    _names,
    st.sampled_from(["{}", "{}", '{"vat":2}', "", "{"]),
    mistyped=st.sampled_from([False, False, True]),
)
_results = st.builds(result, _ids, st.sampled_from(["warm", "[1]"]), mistyped=st.booleans())
_messages = st.one_of(
    st.lists(_calls | st.just("Looking."), min_size=1, max_size=3).map(lambda p: model(*p)),
    st.lists(_results | st.just("Well?"), min_size=1, max_size=3).map(lambda p: user(*p)),
)
_tools = st.builds(tool, _names, strict=st.booleans(), misshapen=st.booleans())


@every
@settings(max_examples=150)
@given(messages=st.lists(_messages, max_size=7), tools=st.lists(_tools, max_size=3))
def test_repair_adds_no_finding_invents_no_output_and_is_idempotent(dialect, messages, tools):
    body = body_of(dialect, *messages, tools=tools)
    original = deepcopy(body)
    done = repair(body, DIALECTS[dialect])
    assert body == original
    assert done.left == findings_in(dialect, done.body)

    before = findings_in(dialect, body)
    assert Counter(f.rule for f in done.left) <= Counter(f.rule for f in before)
    assert named(done.left) <= named(before)
    assert (len(done.left) < len(before)) == bool(done.changes) == (done.body != body)
    outputs = {r.text for r in results_in(dialect, body)} | {NOT_COMPLETED, RESULT_MISSING}
    assert {r.text for r in results_in(dialect, done.body)} <= outputs

    again = repair(done.body, DIALECTS[dialect])
    assert (again.body, again.changes) == (done.body, [])


@pytest.mark.parametrize(
    ("index", "block"),
    [(1, {"type": "tool_use", "id": "a"}), (2, {"type": "outcome", "for": "a"})],
)
def test_nothing_is_removed_or_answered_if_its_other_half_may_be_in_an_unknown_shape(index, block):
    body = body_of(CHAT, user(), model(call("a")), user(result("a")))
    body["messages"][index] = {"role": ("assistant", "user")[index - 1], "content": [block]}
    repaired = repair(body, DIALECTS[CHAT])
    assert (repaired.body, repaired.changes, len(repaired.left)) == (body, [], 1)


def test_a_gemini_call_whose_response_follows_a_later_chunk_is_not_called_incomplete():
    calls = [model(call(None, name)) for name in ("stir", "taste")]
    responses = user(result(None, name="stir"), result(None, name="taste"))
    assert repair(body_of(GEMINI, user(), *calls, responses), DIALECTS[GEMINI]).changes == []


@every
@pytest.mark.parametrize(
    "after", [model("It is 18 degrees."), user("The vat is warm."), user("18, thanks. And now?")]
)
def test_a_call_whose_result_the_next_message_reports_is_not_called_a_failure(dialect, after):
    done = repaired(dialect, user(), model(A), after)
    (added,) = results_in(dialect, done.body)
    assert (added.text, added.is_error, done.left) == (RESULT_MISSING, False, [])


FORCING = ToolChoice(mode="required", names=["read_gauge"])


@every
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("auto", ToolChoice()),
        ("required", ToolChoice(mode="required")),
        ("any", ToolChoice(mode="required")),
        ({"type": "any"}, ToolChoice(mode="required")),
        ({"any": {}}, ToolChoice(mode="required")),
        ({"type": "function", "function": {"name": "read_gauge"}}, FORCING),
        ({"function": {"name": "read_gauge"}}, FORCING),
        ({"type": "function", "name": "read_gauge"}, FORCING),
        ({"type": "tool", "name": "read_gauge"}, FORCING),
        ({"tool": {"name": "read_gauge"}}, FORCING),
        ({"mode": "ANY", "allowedFunctionNames": ["read_gauge"]}, FORCING),
    ],
)
def test_a_tool_choice_in_any_shape_is_written_in_this_apis(dialect, written, meant):
    done = repair(body_of(dialect, user()) | {"tool_choice": written}, DIALECTS[dialect])
    assert (done.body, done.left) == (body_of(dialect, user(), tool_choice=meant), [])


@pytest.mark.parametrize(
    ("dialect", "written"),
    [(BEDROCK, "none"), (CHAT, {"type": "any", "disable_parallel_tool_use": True})],
)
def test_a_tool_choice_is_left_if_a_part_of_it_would_be_lost(dialect, written):
    done = repair(body_of(dialect, user()) | {"tool_choice": written}, DIALECTS[dialect])
    assert (done.changes, named(done.left)) == ([], {("wrong-tool-shape", None)})


def with_payload(dialect, payload):
    body = body_of(dialect, user(), model(A), user(DONE))
    last = body[DIALECTS[dialect].history_key][-1]
    holder = last["content"][0] if dialect == ANTHROPIC else last
    holder["output" if dialect == RESPONSES else "content"] = payload
    return body


@pytest.mark.parametrize("dialect", [*OPENAI, ANTHROPIC])
@pytest.mark.parametrize("kind", ["high", "file", "resource_link"])
def test_a_list_of_the_tools_own_records_becomes_text(dialect, kind):
    body = with_payload(dialect, [{"type": kind, "name": "a"}])
    assert named(findings_in(dialect, body)) == {("result-wrong-type", "a")}
    as_text = f'[{{"type":"{kind}","name":"a"}}]'
    assert repair(body, DIALECTS[dialect]).body == with_payload(dialect, as_text)


@pytest.mark.parametrize("dialect", [*OPENAI, ANTHROPIC])
def test_an_mcp_image_is_refused_and_never_made_into_text(dialect):
    body = with_payload(dialect, [{"type": "image", "data": "aGk=", "mimeType": "image/png"}])
    done = repair(body, DIALECTS[dialect])
    assert [(f.rule, f.severity) for f in done.left] == [("result-wrong-type", "error")]
    assert done.body == body


def test_a_mend_that_does_not_reach_the_body_is_not_reported(monkeypatch):
    def idle(draft):
        yield Change("unanswered-call", None, "Nothing.")

    monkeypatch.setattr(repairing, "_MENDERS", (idle, *repairing._MENDERS))
    done = repaired(CHAT, user(), model(A))
    assert [change.call_id for change in done.changes] == ["a"]
