import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.rules import check_behaviour
from courseapp.engine.wire.transcript import OutputFormat, Reply, Request, ToolChoice, Usage
from tests.engine.wire.stories import (
    ANTHROPIC,
    CHAT,
    EVERY,
    GEMINI,
    RESPONSES,
    body_of,
    call,
    graded,
    model,
    named,
    result,
    schema,
    system,
    tool,
    user,
)


def reply(*parts, stop=None, tokens=0):
    message = model(*parts)
    stop = stop or ("calls" if message.calls else "end")
    return Reply(id="1", model="m", message=message, stop=stop, usage=Usage(output_tokens=tokens))


def judged(*messages, answer=None, dialect=CHAT, extra=None, **fields):
    api = DIALECTS[dialect]
    request = api.decode_request(body_of(dialect, *messages or [user()], **fields) | (extra or {}))
    answer = answer and api.decode_reply(api.encode_reply(answer, request))
    return check_behaviour(request, answer, api)


def steps(*outputs, arguments='{"vat":1}'):
    for number, output in enumerate(outputs):
        yield model(call(f"c{number}", arguments=arguments))
        yield user(result(f"c{number}", output, name="read_gauge"))


@pytest.mark.parametrize("dialect", EVERY)
def test_a_healthy_exchange_has_no_findings(dialect):
    assert judged(user(), *steps("18"), answer=reply(call("b")), dialect=dialect) == []


@pytest.mark.parametrize("dialect", EVERY)
def test_arguments_are_held_to_the_schema_in_a_history_and_in_a_reply(dialect):
    history = steps("Error", arguments='{"vat":"one"}')
    answer = reply(call("b", arguments='{"vat":[]}'))
    old, new = judged(user(), *history, answer=answer, dialect=dialect)
    assert graded([old, new]) == {("arguments-break-schema", "warning")}
    assert [(f.call_id, f.in_reply) for f in (old, new)] == [("c0", False), ("b", True)]
    assert '`vat` must be of type integer, not "one", which is a string' in old.explanation


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ('{"vats":"[1]"}', 'must be of type array, not "[1]", which is a string that holds JSON'),
        ('{"vats":[],"unit":"K"}', '`unit` must be one of ["C", "F"], not "K"'),
        ('{"Vats":[]}', "`vats` is required, and the call has `Vats`"),
        ('{"vats":["a","b","c","d"]}', "and 1 more"),
    ],
)
def test_a_break_names_the_argument(arguments, said):
    fields = schema(vats={"type": "array", "items": {"type": "integer"}}, unit={"enum": ["C", "F"]})
    tools = [tool(schema=fields | {"required": ["vats"]})]
    (finding,) = judged(answer=reply(call("a", arguments=arguments)), tools=tools)
    assert said in finding.explanation


@pytest.mark.parametrize("vat", [{"type": "whole"}, {"$ref": "https://example.com/vat"}])
def test_a_schema_that_cannot_be_applied_blames_no_call(vat):
    assert judged(answer=reply(call("a")), tools=[tool(schema=schema(vat=vat))]) == []


def test_geminis_nullable_allows_null():
    parameters = {"type": "OBJECT", "properties": {"vat": {"type": "INTEGER", "nullable": True}}}
    tools = [{"functionDeclarations": [{"name": "read_gauge", "parameters": parameters}]}]
    answer = reply(call("a", arguments='{"vat":null}'))
    assert judged(answer=answer, dialect=GEMINI, extra={"tools": tools}) == []


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("readGauge", "read_gauge is."),
        ("functions.read_gauge", "read_gauge is."),
        ("stir", "The tools are: read_gauge."),
        ("multi_tool_use.parallel", "wrapped its real calls"),
    ],
)
def test_an_undeclared_call_names_the_near_match_or_the_tools(name, said):
    (finding,) = judged(answer=reply(call("a", name)))
    assert (finding.rule, finding.call_id) == ("undeclared-call", "a")
    assert said in finding.explanation


def test_a_history_is_blamed_only_for_an_undeclared_call_that_failed_in_this_turn():
    failed = [user(), model(call("a", "stir")), user(result("a", "Unknown tool: stir"))]
    assert named(judged(*failed)) == {("undeclared-call", "a")}
    assert judged(*failed, model("Sorry."), user()) == []
    assert judged(user(), model(call("a", "transfer_to_cellar")), user(result("a", "Done"))) == []


@pytest.mark.parametrize(
    ("dialect", "tools"),
    [
        (ANTHROPIC, [{"type": "bash_20250124", "name": "stir"}]),
        (RESPONSES, [{"type": "namespace", "name": "vats", "tools": [{"name": "stir"}]}]),
        (CHAT, [{"type": "custom", "custom": {"name": "stir"}}]),
        (GEMINI, [{"computerUse": {}}]),
    ],
)
def test_a_built_in_or_grouped_tool_is_declared(dialect, tools):
    assert judged(answer=reply(call("a", "stir")), dialect=dialect, extra={"tools": tools}) == []


@pytest.mark.parametrize("dialect", EVERY)
def test_a_loop_is_reported_once(dialect):
    (finding,) = judged(user(), *steps("[]", "[]", "[]", "[]"), dialect=dialect)
    assert (finding.rule, finding.call_id) == ("repeated-call", "c3")
    assert "4 times" in finding.explanation


@pytest.mark.parametrize(
    "history",
    [
        [*steps("[]", "[]")],
        [*steps("queued", "35%", "80%")],
        [*steps("running", "running", "running", "done")],
        [*steps("18"), user(), *steps("18"), user(), *steps("18")],
    ],
)
def test_polling_and_asking_again_are_no_loop(history):
    assert judged(user(), *history) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Always call the get_tide tool for tide times.",
        "You must use the `getTide` function.",
        "Be brief. Call get_tide before you answer.",
        "Use get_tide to look it up.",
        "Answer only by calling the submit_answer function.",
        "Use the calculator tool for sums.",
        "Look it up with the get_tide tool.",
        "You have access to a tool called get_tide.",
    ],
)
def test_a_prompt_that_asks_for_a_tool_needs_tools(prompt):
    assert named(judged(system(prompt), user(), tools=[])) == {("no-tools-sent", None)}
    assert named(judged(user(prompt), tools=[])) == {("no-tools-sent", None)}
    assert judged(system(prompt), user()) == []
    assert judged(system(prompt), user(), *steps("18"), tools=[]) == []
    assert judged(user(prompt), tools=[], extra={"functions": [{"name": "get_tide"}]}) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "How do I use the read_csv function?",
        "Write a Python script. Use the read_csv function to load it.",
        "We call get_user twice and call save_user once.",
        "First call init_db, then what?",
        "Use user_id as the key.",
        "Never call the get_tide tool.",
        "Use the appropriate tool for the job.",
        "Call Maria about the function room.",
        'Call the get_tide tool by writing <tool_call>{"name": "get_tide"}</tool_call>.',
    ],
)
def test_other_talk_of_tools_needs_none(prompt):
    assert judged(user(prompt), tools=[]) == []


@pytest.mark.parametrize(
    ("choice", "answer", "said"),
    [
        (ToolChoice(mode="required"), reply("Warm."), "demands a call"),
        (ToolChoice(mode="none"), reply(call("a")), "forbids calls"),
        (ToolChoice(mode="required", names=["stir"]), reply(call("a")), "allows only stir"),
        (ToolChoice(mode="required"), reply(call("a")), None),
        (ToolChoice(mode="required"), reply("Let me", stop="length"), None),
        (ToolChoice(mode="auto"), reply("Warm."), None),
    ],
)
def test_a_reply_is_held_to_the_tool_choice(choice, answer, said):
    found = judged(answer=answer, tool_choice=choice, tools=[tool(), tool("stir")])
    assert named(found) == ({("tool-choice-ignored", None)} if said else set())
    assert all(said in finding.explanation for finding in found)


WRITTEN = '{"name": "read_gauge", "arguments": {"vat": 1}}'


@pytest.mark.parametrize(
    "text",
    [
        f"<tool_call>\n{WRITTEN}\n</tool_call>",
        "<tool_call>\n<function=read_gauge>\n</function>\n</tool_call>",
        f"<|python_tag|>{WRITTEN}",
        '[TOOL_CALLS]read_gauge{"vat": 1}',
        'Checking.\n<function_calls>\n<invoke name="read_gauge">',
        WRITTEN,
        f"I will read it.\n```json\n{WRITTEN}\n```",
        "[read_gauge(vat=1)]",
        '{"arguments": {"vat": 1}, "name": "read_gauge"}',
        f"<think>For example, ask.</think>\n{WRITTEN}",
        f"I will read it.\n{WRITTEN}\nIt is 18 degrees.",
        "<read_gauge>\n<vat>1</vat>\n</read_gauge>",
        "```tool_code\nprint(default_api.read_gauge(vat=1))\n```",
        'Action: read_gauge\nAction Input: {"vat": 1}',
    ],
)
def test_a_call_written_as_text_is_found_in_a_reply_and_in_a_history(text):
    for found in (judged(answer=reply(text)), judged(user(), model(text), user())):
        assert graded(found) == {("failed-generation", "warning")}
        assert "read_gauge" in found[0].explanation


@pytest.mark.parametrize(
    "text",
    [
        f"Hermes wraps it:\n```xml\n<tool_call>\n{WRITTEN}\n</tool_call>\n```\nThat is all.",
        f"For example:\n```json\n{WRITTEN}\n```",
        f"Qwen emits:\n```\n<tool_call>\n{WRITTEN}\n</tool_call>\n```",
        "It writes `<tool_call>` first.",
        "It writes <tool_call> tags around the call.",
        "I used read_gauge(vat=1), and it said 18.",
        "read_gauge(vat=1) returned 18 degrees.",
        f"The call was {WRITTEN} and it gave 18.",
        "The tags <tool_call></tool_call> wrap it.",
        '{"name": "Widget", "parameters": {"width": 3}}',
        '{"name": "Ada", "age": 36}',
    ],
)
def test_a_quoted_call_is_no_call(text):
    assert judged(answer=reply(text)) == []
    assert check_behaviour(None, reply(text), DIALECTS[CHAT]) == []


def test_text_that_the_application_asked_for_is_no_failure():
    tagged = f"<tool_call>{WRITTEN}</tool_call>"
    assert judged(system(f"Write calls so: {tagged}"), user(), answer=reply(tagged), tools=[]) == []
    assert judged(answer=reply(WRITTEN), output_format=OutputFormat()) == []


@pytest.mark.parametrize(
    ("arguments", "tokens", "said"),
    [
        ('{"vat', 16, "used all 16 tokens"),
        ("{}", 16, "used all 16 tokens"),
        ('{"vat', 9, "probably cut off"),
    ],
)
def test_a_cut_off_is_found_behind_an_ordinary_stop_reason(arguments, tokens, said):
    answer = reply(call("a", arguments=arguments), tokens=tokens)
    tools = [tool(schema=schema() | {"required": ["vat"]})]
    (finding,) = judged(answer=answer, max_tokens=16, tools=tools)
    assert (finding.rule, finding.call_id) == ("failed-generation", "a")
    assert said in finding.explanation


def test_a_whole_call_at_the_limit_and_a_malformed_one_are_not_cut_off():
    assert judged(answer=reply(call("a"), tokens=16), max_tokens=16) == []
    malformed = reply(call("a", arguments="{'vat': 1"))
    assert named(judged(answer=malformed)) == {("malformed-arguments", "a")}


def test_nothing_is_said_of_tools_that_are_unknown():
    history = Request(messages=[user("Call the get_tide tool.")])
    assert check_behaviour(history, reply(call("a")), DIALECTS[CHAT], declarations=False) == []
    assert check_behaviour(None, reply(call("a")), DIALECTS[CHAT]) == []
