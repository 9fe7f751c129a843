import pytest

from courseapp.engine.mock.serving import provider
from courseapp.engine.providers import DIALECTS, recognise
from courseapp.engine.providers.servers import SERVERS, endpoints, guess_server
from courseapp.engine.wire.repair import repair
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.transcript import Reply, ToolChoice
from tests.engine.wire.stories import CHAT, body_of, call, graded, model, result, schema, tool, user

OPENAI = DIALECTS[CHAT]


def on(server):
    return OPENAI.on(SERVERS[server])


def judged(server, body):
    return graded(check(OPENAI.decode_request(body), on(server)))


def round_trip(call_id="Ab3dEf6h9", **fields):
    return body_of(CHAT, user(), model(call(call_id)), user(result(call_id)), **fields)


@pytest.mark.parametrize(
    ("name", "url", "expected"),
    [
        ("gpt-4o", "", None),
        ("mock-reasoning", "http://127.0.0.1:8000/mock/v1", None),
        ("ft:gpt-4o-mini:brewery::x1", "", None),
        ("codestral-2508", "", "mistral"),
        ("ministral-8b-latest", "", "mistral"),
        ("mistral-small-3-2-24b-instruct", "", "compatible"),
        ("mistralai/mistral-large-latest", "", "compatible"),
        ("deepseek-reasoner", "", "deepseek"),
        ("deepseek-r1:8b", "", "compatible"),
        ("kimi-k2.6", "", "kimi"),
        ("models/gemini-3-pro", "", "gemini"),
        ("deepseek-chat", "https://openrouter.ai/api/v1/chat/completions", "compatible"),
        ("brewer", "api.moonshot.cn/v1", "kimi"),
        ("brewer", "https://notmistral.ai/v1", None),
        ("brewer", "http://[broken", None),
    ],
)
def test_a_url_or_else_an_unmistakable_name_chooses_the_server(name, url, expected):
    guess = guess_server(OPENAI, model=name, urls=[url])
    assert (guess and guess.server.id) == expected


def test_a_server_changes_nothing_in_a_dialect_that_it_does_not_speak():
    assert guess_server(DIALECTS["anthropic"], model="kimi-k2.6") is None
    assert DIALECTS["anthropic"].on(SERVERS["kimi"]) is DIALECTS["anthropic"]


def test_no_error_rests_on_inference_and_no_profile_names_an_unknown_fault():
    keys = {rule.key(variant) for rule in RULES.values() for variant in rule.variants}
    for dialect in endpoints():
        profile = dialect.profile
        assert {*profile.verdicts, *profile.wordings, *dict(profile.also_seen)} <= keys
        verdicts = {r.verdict(dialect, variant) for r in RULES.values() for variant in r.variants}
        assert not [v for v in verdicts if v and (v.severity, v.evidence) == ("error", "inferred")]


def test_mistrals_spellings_are_refused_by_openai_and_only_doubted_elsewhere():
    body = round_trip() | {"tool_choice": "any"}
    del body["tools"][0]["type"], body["messages"][1]["tool_calls"][0]["type"]
    assert judged("mistral", body) == set()
    for server, severity in (("openai", "error"), ("compatible", "warning")):
        assert judged(server, body) == {
            ("wrong-tool-shape", severity),
            ("wrong-call-shape", severity),
        }
    assert repair(body, OPENAI).body == round_trip(tool_choice=ToolChoice(mode="required"))


@pytest.mark.parametrize("call_id", ["call_1234", "short", "tenletters"])
def test_mistral_takes_ids_of_nine_letters_or_digits(call_id):
    assert judged("mistral", round_trip(call_id)) == {("invalid-call-id", "error")}
    assert repair(round_trip(call_id), on("mistral")).left == []


def test_even_a_lenient_server_needs_a_call_to_be_answered():
    body = body_of(CHAT, user(), model(call("a")))
    assert judged("compatible", body) == {("unanswered-call", "error")}


@pytest.mark.parametrize(("thinking", "refused"), [("enabled", True), ("disabled", False)])
def test_deepseek_minds_forcing_and_dropped_reasoning_only_while_it_thinks(thinking, refused):
    body = round_trip(model="deepseek-v4-pro", tool_choice=ToolChoice(mode="required"))
    errors = {("incompatible-with-tools", "error"), ("missing-reasoning", "error")}
    assert judged("deepseek", body | {"thinking": {"type": thinking}}) == (
        errors if refused else set()
    )


def test_empty_reasoning_content_is_enough():
    body = round_trip(model="deepseek-reasoner")
    body["messages"][1]["reasoning_content"] = ""
    assert judged("deepseek", body) == set()


def test_kimi_follows_a_reference_only_into_defs():
    shared = schema(low={"type": "integer"}, high={"$ref": "#/properties/low"})
    body = body_of(CHAT, user(), tools=[tool(schema=shared)])
    assert (judged("kimi", body), judged("openai", body)) == ({("invalid-schema", "error")}, set())


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(
    ("server", "state"),
    [
        ("deepseek", "reasoning_content"),
        ("kimi", "reasoning_content"),
        ("gemini", "extra_content"),
        ("mistral", None),
    ],
)
def test_the_mocks_reply_passes_when_echoed_whole_and_not_without_its_state(
    server, state, streamed
):
    dialect = on(server)
    body = body_of(CHAT, user(), model="mock-reasoning", tool_choice=None)
    body["messages"][0]["content"] = "Read the gauge of vat 3."
    request = dialect.decode_request(body)
    reply = provider.answer(request, dialect)
    assert isinstance(reply, Reply)
    if streamed:
        reply = dialect.accumulate(dialect.stream(reply, request))
    turn = dialect.encode_reply(reply, request)["choices"][0]["message"]
    (made,) = turn["tool_calls"]
    body["messages"] += [turn, {"role": "tool", "tool_call_id": made["id"], "content": "18"}]
    assert provider.judge(dialect.decode_request(body), dialect) is None
    if state:
        del (turn if state in turn else made)[state]
        assert judged(server, body) == {("missing-reasoning", "error")}


def test_a_body_with_a_model_and_no_token_limit_is_not_anthropics():
    assert recognise(body_of(CHAT, user(), tools=[])) == [OPENAI]
