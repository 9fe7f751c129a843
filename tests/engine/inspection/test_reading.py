import html
import json
import pprint
import re
import shlex
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, messages_to_dict
from openai.types.chat import ChatCompletionMessage

from courseapp.engine.inspection.inspection import inspect
from courseapp.engine.inspection.reading import UnreadableInput, as_text, read
from courseapp.engine.inspection.requests import Ambiguous
from courseapp.engine.providers import DIALECTS
from tests.engine.wire.stories import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    EVERY,
    GEMINI,
    body_of,
    call,
    model,
    named,
    result,
    tool,
    user,
)

AWKWARD = 'What\'s "crème" in C:\\new, $HOME, `x` ```, {[,]} // True 🍺?\n'


def broken(dialect=CHAT, **fields):
    turns = [model(call("a", arguments='{"vat":[true,null,-1.5e-07]}')), user(result("a", AWKWARD))]
    fields.setdefault("tools", [tool(schema={"type": "object", "properties": {}})])
    return body_of(dialect, user(AWKWARD), *turns, model(call("b")), user("Stop."), **fields)


def indented(body):
    return json.dumps(body, indent=2, ensure_ascii=False)


def double_quoted(body):
    return '"' + re.sub(r'([\\"$`])', r"\\\1", json.dumps(body)) + '"'


def chrome_quoted(body):
    return "$'" + json.dumps(body).replace("\\", "\\\\").replace("'", "\\'") + "'"


FORMS = {
    "clean": json.dumps,
    "repr": repr,
    "pprint": lambda b: pprint.pformat(b, width=50),
    "sdk log": lambda b: (
        "[2026-03-01 02:00:00 - sdk:482 - DEBUG] Request options: {'method': 'post', 'timeout': "
        f"Timeout(connect=5.0, read=600), 'headers': {{'X': <sdk.Omit object at 0x7f>}}, "
        f"'post_parser': NOT_GIVEN, 'json_data': {b!r}}}\nHTTP Response: 400 Headers([('a', 'b')])"
    ),
    "botocore log": lambda b: (
        f"with params: { ({'method': 'POST', 'body': indented(b).encode()})!r}"
    ),
    "python call": lambda b: f"client.create({', '.join(f'{k}={v!r}' for k, v in b.items())})",
    "javascript": lambda b: re.sub(r'(?m)^( *)"(\w+)":', r"\1\2:", indented(b)),
    "curl": lambda b: f"curl https://api.test \\\n -H 'a: b' \\\n -d {shlex.quote(indented(b))}",
    "curl, double quotes": lambda b: f"$ curl --data={double_quoted(b)} https://api.test",
    "curl from a browser": lambda b: f"curl 'https://api.test' --data-raw {chrome_quoted(b)}",
    "curl for cmd": lambda b: (
        'curl --data-raw ^"'
        + re.sub(r'(["\\{}^])', r"^\\^\1", json.dumps(b))
        .replace("^\\^{", "^{")
        .replace("^\\^}", "^}")
        + '^"'
    ),
    "heredoc": lambda b: f"curl https://api.test -d @- <<'EOF'\n{indented(b)}\nEOF",
    "fence": lambda b: f"It's [this](x) {{again}}, see [1]:\n```json\n{indented(b)}\n```\nWhy?",
    "fence and error": lambda b: f"{ ({'error': {'param': 'messages'}}) }\n```\n{indented(b)}\n```",
    "log prefix": lambda b: f"2026-03-01T02:00:00Z [INFO] [main] {{pid: 7}} sent: {json.dumps(b)}",
    "prefix on each line": lambda b: "\n".join(
        f"app-1 | 02:00:{n % 60:02} {line}" for n, line in enumerate(indented(b).split("\n"))
    ),
    "quoted reply": lambda b: textwrap.indent(indented(b), "> "),
    "coloured": lambda b: f"\x1b[32mINFO\x1b[0m \x1b[1m{json.dumps(b)}\x1b[0m",
    "encoded twice": lambda b: json.dumps(indented(b)),
    "encoded twice, in a log": lambda b: f"level=error body={json.dumps(json.dumps(b))} n=1",
    "encoded twice, no quotes": lambda b: json.dumps(json.dumps(b))[1:-1],
    "structured log": lambda b: json.dumps({"level": "error", "request": json.dumps(b)}),
    "structured log, after words": lambda b: json.dumps({"msg": f"failed: {json.dumps(b)} (400)"}),
    "csv export": lambda b: 'time,body\n02:00,"' + json.dumps(b).replace('"', '""') + '"',
    "html": lambda b: f"<pre>{html.escape(indented(b))}</pre>",
    "trailing commas": lambda b: re.sub(r"(?<![{\[])\n( *[}\]])", r",\n\1", indented(b)),
    "comments": lambda b: indented(b).replace("{\n", "{ // a note\n /* another */\n", 1),
    "bom and crlf": lambda b: indented(b).replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda b: indented(b).encode("utf-16"),
    "utf-16, no mark": lambda b: indented(b).encode("utf-16-be"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_json_does(form):
    for dialect in EVERY:
        body = broken(dialect)
        inspection = inspect(as_text(FORMS[form](body)))
        assert (inspection.dialect.id, inspection.body) == (dialect, body)
        assert named(inspection.findings) == {("unanswered-call", "b")}


@pytest.mark.parametrize(
    "written",
    [
        json.dumps,
        lambda items: "\n".join(map(json.dumps, items)),
        lambda items: ",\n".join(map(indented, items)),
        lambda items: "\n".join(f"[02:00] [INFO] {item!r}" for item in items),
        lambda items: f'"history": {indented(items)},',
    ],
    ids=["list", "json lines", "no brackets", "logged one by one", "one field"],
)
@pytest.mark.parametrize("dialect", EVERY)
def test_bare_messages_are_judged_without_the_rules_on_tools(dialect, written):
    history = broken(dialect)[DIALECTS[dialect].history_key]
    inspection = inspect(written(history))
    assert (inspection.dialect.id, inspection.as_given(inspection.body)) == (dialect, history)
    assert named(inspection.findings) == {("unanswered-call", "b")}


THREAD = [
    HumanMessage(AWKWARD),
    AIMessage(
        [{"type": "text", "text": "Looking."}, {"type": "tool_use", "id": "a"}],
        tool_calls=[{"name": "read_gauge", "args": {"vat": 1}, "id": call_id} for call_id in "ab"],
        invalid_tool_calls=[{"name": "stir", "args": "{", "id": "c", "error": None}],
    ),
    ToolMessage("warm", tool_call_id="a"),
    ToolMessage("Bad JSON.", tool_call_id="c", status="error"),
]


@pytest.mark.parametrize(
    "text",
    [
        repr(THREAD),
        repr({"messages": THREAD, "steps": 3}),
        json.dumps([dumpd(THREAD)]),
        json.dumps(messages_to_dict(THREAD)),
        "\n".join(message.model_dump_json() for message in THREAD),
    ],
    ids=["repr", "graph state", "dumpd", "messages_to_dict", "model_dump"],
)
def test_langchain_dumps_are_judged_as_they_would_be_sent(text):
    inspection = inspect(text)
    assert named(inspection.findings) == {("unanswered-call", "b"), ("malformed-arguments", "c")}
    assert inspection.body["messages"][0] == {"role": "user", "content": AWKWARD}
    assert named(inspect(text, DIALECTS[ANTHROPIC]).findings) == {("unanswered-call", "b")}


def test_an_sdks_own_objects_may_be_in_the_list():
    history = broken()["messages"]
    history[3] = ChatCompletionMessage.model_validate(history[3])
    assert named(inspect(repr(history)).findings) == {("unanswered-call", "b")}


def test_the_model_is_taken_from_a_url():
    body = body_of(GEMINI, user(), model(call(None)), user(result(None)), model=None)
    url = "https://api.test/v1beta/models/gemini-3-pro:generateContent?key=x"
    assert inspect(json.dumps(body)).findings == []
    found = inspect(f"curl '{url}' -d '{json.dumps(body)}'").findings
    assert named(found) == {("missing-reasoning", None)}


def test_a_url_outweighs_a_resemblance():
    body = json.dumps(
        {"model": "claude-sonnet-4-5", "messages": [{"role": "user", "content": "Hi"}]}
    )
    assert inspect(body).dialect.id == ANTHROPIC
    assert inspect(f"POST https://gateway.test/v1/chat/completions {body}").dialect.id == CHAT


def test_of_several_requests_the_last_with_an_error_is_shown():
    sound = json.dumps(body_of(CHAT, user()))
    inspection = inspect("\n".join([sound, json.dumps(broken()), sound]))
    assert inspection.body == broken()
    assert "3 requests. This is number 2" in inspection.notes[0]


def test_nothing_is_evaluated(tmp_path):
    mark = tmp_path / "mark"
    with pytest.raises(UnreadableInput):
        inspect(f"{{'model': 'm', 'messages': [open({str(mark)!r}, 'w').close()]}}")
    assert not mark.exists()


@pytest.mark.parametrize(
    "written", [json.dumps, indented, repr, FORMS["encoded twice"], FORMS["curl"]]
)
def test_a_paste_cut_off_anywhere_says_so(written):
    text = written(broken(ANTHROPIC))
    for end in range(text.index("messages") + 20, len(text) - 2, 7):
        with pytest.raises(UnreadableInput, match="cut off"):
            inspect(text[:end])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("Dear diary", "no request"),
        ('{"temperature": 1}', "no request"),
        (indented(broken()).partition("[")[2], "cut off at its start"),
        ('{"role": "user", "content": "Hi"}\n{"type": "function_call", "na', "cut off at line 2"),
        ("{ model: 'm', messages: [ { role: 'user', content: [Array] } ] }", "was left out"),
        ('{"messages": [{"role": "user", "content": "Hi"}, // ... 9 more\n]}', "was left out"),
        ('9:{"toolCallId": "a", "toolName": "f", "args": {}}', "format that is not read"),
        (
            '[{"role": "assistant", "content": [{"type": "toolCall", "id": "a", "name": "f"}]}]',
            "format that is not read",
        ),
        ('{"model": "m",\n "messages": [{"role": "user" "content": ""}]}', "line 2, column 31"),
        ('{"model": "m", "messages": [{"role": "user", "content": "\\ud83c"}]}', "surrogate"),
        ('{"model": "m", "messages": [], "top_p": NaN}', "NaN"),
        ('{"model": "m", "messages": [{"role": "robot"}]}', r"messages\[0\].role"),
        (
            "[{'role': 'user', 'content': 'Hi'}, <app.Message object at 0x7f>]",
            "without its contents",
        ),
        ("curl https://api.test -d @body.json", "from a file"),
        pytest.param("[" * 5000, "nested", id="deep"),
        (b"\x1f\x8b\x08\x00" + bytes(range(1, 90)), "not a text file"),
    ],
)
def test_what_cannot_be_judged_gets_its_cause_named(text, cause):
    with pytest.raises(UnreadableInput, match=cause):
        inspect(as_text(text))


def test_a_tie_between_dialects_matters_only_if_their_findings_differ():
    body = {"messages": [{"role": "user", "content": "Hi"}]}
    assert "also fits" in inspect(json.dumps(body)).notes[0]
    tools = [*body_of(CHAT, user())["tools"], {"name": "a.b", "input_schema": {}}]
    mixed = json.dumps(body | {"tools": tools})
    with pytest.raises(Ambiguous, match="Chat Completions and Anthropic"):
        inspect(mixed)
    assert inspect(mixed, DIALECTS[CHAT]).dialect.id == CHAT


def test_tools_in_the_wrong_shape_do_not_disguise_the_dialect():
    body = broken(BEDROCK, tools=[tool(misshapen=True)])
    assert ("wrong-tool-shape", None) in named(inspect(json.dumps(body)).findings)


_json = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(_json, st.sampled_from([repr, json.dumps]))
def test_any_value_survives_being_logged(value, written):
    body = {"model": "m", "messages": [], "metadata": value}
    assert read(f"sent {written(body)}")[0].request.value == body


@settings(max_examples=200)
@given(
    st.sampled_from(EVERY),
    st.integers(0, 600),
    st.integers(0, 30),
    st.text("{}[]()'\"\\,:<b.=\n", max_size=4),
)
def test_damaged_text_is_judged_or_refused_and_never_crashes(dialect, at, lost, noise):
    text = json.dumps(broken(dialect))
    try:
        outcome = inspect(text[:at] + noise + text[at + lost :])
    except UnreadableInput as error:
        outcome = str(error)
    assert outcome


@pytest.mark.parametrize("printed", [str, lambda message: message.pretty_repr()])
def test_langchain_messages_printed_for_people_are_not_passed_as_sound(printed):
    with pytest.raises(UnreadableInput, match=r"repr\(messages\)"):
        inspect("\n".join(map(printed, THREAD)))


def test_a_langchain_call_that_is_only_in_the_content_counts():
    block = {"type": "tool_use", "id": "a", "name": "stir", "input": {"vat": 1}}
    inspection = inspect(repr([HumanMessage("Stir."), AIMessage([block])]))
    assert inspection.request.messages[1].calls == [call("a", "stir")]


def test_the_arguments_of_googles_sdk_are_judged_as_the_body_that_they_become():
    inspection = inspect("""client.models.generate_content(
        model="gemini-2.5-flash", contents="Stir.",
        config=types.GenerateContentConfig(temperature=0, tools=[
            types.Tool(function_declarations=[{"name": "stir vat"}])]))""")
    assert named(inspection.findings) == {("invalid-tool-name", None)}
    assert inspection.body["generationConfig"] == {"temperature": 0}


def test_a_call_in_another_apis_shape_is_named_as_the_cause():
    body = body_of(ANTHROPIC, user(), model(call("a")), user(result("a")), tools=[])
    found = inspect(json.dumps(body), DIALECTS[CHAT]).findings
    assert named(found) == {("wrong-call-shape", "a"), ("wrong-result-shape", "a")}


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_legacy_encoding_is_refused_and_not_guessed(mark):
    with pytest.raises(UnreadableInput, match="Line 3 has a byte that is not UTF-8"):
        as_text(mark + "a\nb\n£4".encode("cp1252"))


def test_damaged_utf16_is_refused_with_its_line():
    with pytest.raises(UnreadableInput, match="Line 2 has a byte that is not UTF-16"):
        as_text("a\nb".encode("utf-16")[:-1])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Error: £40 €5", '{"content": "£40 €5"}', "Error: │ ⎿ ✕ ╭──╮"])
def test_unicode_full_of_symbols_is_read_exactly(text, encoding):
    assert as_text(text.encode(encoding)) == text


@pytest.mark.parametrize("stray", [b"\xe9", b"\x81", b"\xe2\x82"])
def test_a_stray_byte_never_changes_the_rest_of_a_file(stray):
    with pytest.raises(UnreadableInput, match="Line 2 has a byte that is not UTF-8"):
        as_text("café \ufffd\nx".encode() + stray + b" y")


def test_ollamas_own_format_is_faulted_only_where_it_goes_to_another_api():
    made = {"function": {"name": "brew", "arguments": {"cups": 2}}}
    messages = [
        {"role": "assistant", "content": "", "tool_calls": [made]},
        {"role": "tool", "tool_name": "brew", "content": "done"},
    ]
    local = json.dumps({"model": "qwen3:8b", "messages": messages})
    assert "Ollama's own API" in inspect(local).understood
    assert inspect(local).verdict == "sound"
    assert inspect(local, DIALECTS[CHAT]).verdict == "errors"
    assert inspect(f"POST http://localhost:11434/v1/chat/completions {local}").verdict == "errors"
    assert inspect(json.dumps({"model": "gpt-4o", "messages": messages})).verdict == "errors"


def test_a_thinking_setting_does_not_make_a_chat_request_anthropics():
    body = body_of(CHAT, user()) | {"model": "deepseek-v4-pro", "thinking": {"type": "disabled"}}
    inspection = inspect(json.dumps(body | {"tool_choice": "auto", "max_tokens": 9}))
    assert (inspection.dialect.id, inspection.findings) == (CHAT, [])


@pytest.mark.parametrize(
    ("said", "is_answered"),
    [
        ('{"refunded": 40}', False),
        ("Tool refund returned 40.", False),
        ("<tool_response>40</tool_response>", False),
        ("Observation: refunded", False),
        ("Here is the result of the refund: done", False),
        ("Stop, I do not want to return it after all.", True),
        ("[Request interrupted by user]", True),
    ],
)
def test_a_result_sent_as_a_users_message_is_not_called_a_failure(said, is_answered):
    body = body_of(CHAT, user(), model(call("a")), user(said))
    assert bool(inspect(json.dumps(body)).repair().changes) == is_answered
