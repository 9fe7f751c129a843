"""Native structured output, output tools and hand-offs."""

import json

import pytest
from hypothesis import given, settings
from jsonschema import Draft202012Validator

from courseapp.engine.mock.model import respond
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Message, OutputFormat, Text, Tool, ToolChoice
from tests.engine.mock.test_properties import JSON, PROMPTS, SCHEMAS
from tests.engine.mock.toolbox import (
    CHAT,
    FLAG,
    INT,
    SHOP,
    N,
    S,
    ask,
    called,
    converse,
    many,
    obj,
    one_of,
    result,
    send,
    tool,
    user,
)

every_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=list(DIALECTS))
REQUIRED = ToolChoice(mode="required")
STOCK = {**obj(sku=S, units=INT), "additionalProperties": False}
QUESTION = "How many of B2 are in stock?"


def typed(schema, value, prompt=QUESTION, dialect=CHAT):
    request = ask(prompt, SHOP[:1], output_format=OutputFormat(schema=schema, name="answer"))
    return json.loads(converse(request, {"get_stock": lambda **_: value}, dialect)[1])


def after_stock(output, **options):
    request = ask(QUESTION, [SHOP[0], output], **options)
    message = send(request).message
    assert [call.name for call in message.calls] == ["get_stock"]
    request.messages += [message, result(message.calls[0], {"units": 17})]
    return request


@every_dialect
def test_native_output_follows_the_calls_and_says_what_the_tool_said(dialect):
    assert typed(STOCK, {"units": 17}, dialect=dialect) == {"sku": "B2", "units": 17}


@pytest.mark.parametrize(
    "value", [17, "17", "17 units", "B2: 17 in stock", {"stock": 17}, {"data": {"quantity": 17}}]
)
@pytest.mark.parametrize("name", ["units", "quantity", "stock_level", "unitsInStock"])
def test_a_number_is_found_however_the_result_and_the_schema_spell_it(name, value):
    assert typed(obj(sku=S, **{name: INT}), value) == {"sku": "B2", name: 17}


@pytest.mark.parametrize(
    ("schema", "value", "answer"),
    [
        (obj(in_stock=FLAG), {"units": 17}, {"in_stock": True}),
        (obj(in_stock=FLAG), {"units": 0}, {"in_stock": False}),
        (obj(summary=S), {"units": 17}, {"summary": "B2 has 17 units in stock."}),
        (obj(level=one_of("low", "high")), {"level": "High"}, {"level": "high"}),
        (obj(item=obj(sku=S, units=N)), {"units": 17}, {"item": {"sku": "B2", "units": 17}}),
        (obj(depots=many(S)), {"depots": ["Hull", "Ely"]}, {"depots": ["Hull", "Ely"]}),
        (obj(price=N), {"price": "4.95"}, {"price": 4.95}),
    ],
)
def test_each_shape_of_answer_is_filled_from_the_result(schema, value, answer):
    assert typed(schema, value) == answer


def maybe(schema):
    return {"anyOf": [schema, {"type": "null"}]}


LINES = {"lines": [{"name": "mug", "price": 4}, {"name": "pot", "price": 30}]}
PERSON, PLACE = obj(id=INT, name=S), obj(city=S)
ANA = {"id": 9, "name": "Ana"}
PAYMENT = {"anyOf": [obj(kind={"const": "cash"}), obj(kind={"const": "card"}, last4=S)]}


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (obj(buyer=maybe(PERSON), seller=PERSON), {"buyer": None, "seller": ANA}),
        (obj(name=S, seller=PERSON), {"seller": ANA, "name": "Kettle"}),
        (obj(sold=many(PERSON), held=many(PERSON)), {"sold": [ANA], "held": []}),
        (obj(bins={"additionalProperties": INT, "type": "object"}), {"bins": {"a": 2, "b": 1}}),
        (obj(grid=many(many(INT))), {"grid": [[1, 2], [3, 4]]}),
        (obj(payment=PAYMENT), {"payment": {"kind": "card", "last4": "4242"}}),
        (obj(ref={"anyOf": [S, INT]}), {"ref": 12}),
    ],
)
def test_a_result_in_the_answers_shape_comes_back_unchanged(schema, value):
    assert typed(schema, value) == value


@pytest.mark.parametrize(
    ("schema", "value", "answer"),
    [
        (obj(count=INT, line_count=INT), LINES, {"count": 2, "line_count": 2}),
        (obj(lines=many(S)), LINES, {"lines": ["mug", "pot"]}),
        (obj(names=many(S)), LINES, {"names": ["mug", "pot"]}),
        (
            obj(lines=many(obj(name=S))),
            {"a": {"b": LINES}},
            {"lines": [{"name": "mug"}, {"name": "pot"}]},
        ),
        (obj(items=many(STOCK)), [], {"items": []}),
        (obj(items=many(STOCK)), "Nothing matches.", {"items": []}),
        (obj(depots=many(obj(name=S))), ["Ely"], {"depots": [{"name": "Ely"}]}),
        (obj(seller=S), {"seller": ANA}, {"seller": "Ana"}),
        (obj(to=PLACE), {"from_city": "Ely", "to_city": "Rye"}, {"to": {"city": "Rye"}}),
    ],
)
def test_a_result_in_another_shape_is_rearranged(schema, value, answer):
    assert typed(schema, value) == answer


@pytest.mark.parametrize(
    ("name", "schema", "value"),
    [
        ("total", N, LINES),
        ("max_price", N, LINES),
        ("cheapest", obj(name=S, price=N), LINES),
        ("buyer", PERSON, {"seller": ANA}),
        ("quantity", INT, {"year": 2020}),
        ("shipping_city", S, {"billing": {"city": "Hull"}}),
    ],
)
def test_a_value_is_not_borrowed_from_something_else(name, schema, value):
    assert typed(obj(**{f"{name}_": maybe(schema)}), value) == {name: None}


def test_json_mode_follows_a_schema_in_the_system_prompt():
    request = ask(QUESTION, SHOP[:1], output_format=OutputFormat())
    told = f'Reply in JSON, not like {{"a": 1}}, but to this schema: {json.dumps(STOCK)} No fences.'
    request.messages.insert(0, Message(role="system", parts=[Text(text=told)]))
    _, text = converse(request, {"get_stock": lambda **_: {"units": 17}})
    assert json.loads(text) == {"sku": "B2", "units": 17}


def test_a_list_has_an_item_for_each_call():
    answer = typed(obj(items=many(STOCK)), {"units": 3}, "Are A7 and B2 in stock?")
    assert answer == {"items": [{"sku": "A7", "units": 3}, {"sku": "B2", "units": 3}]}


@pytest.mark.parametrize("value", [{"units": 17}, 17])
def test_what_no_result_gives_is_blank_and_not_plausible(value):
    nullable, date = {"type": ["integer", "null"]}, {"type": "string", "format": "date"}
    schema = obj(unit_price=N, city=S, weight=nullable, colour_=S, tags=many(S), due=date)
    blanks = {"unit_price": 0, "city": "unknown", "weight": None, "tags": [], "due": "1970-01-01"}
    assert typed(schema, value) == blanks


def test_json_mode_holds_the_results():
    assert typed(None, {"units": 17})["results"][0]["result"] == {"units": 17}


@pytest.mark.parametrize(
    ("name", "description", "choice"),
    [
        ("final_result", "The final response which ends this conversation", REQUIRED),
        ("StockReport", "", REQUIRED),
        ("Stock", "Should only be invoked as the last and final tool.", None),
        ("submit_answer", "", None),
        ("stock_summary", "", REQUIRED),
        ("json_tool_call", "", REQUIRED),
    ],
)
def test_an_output_tool_is_called_last_with_the_answer(name, description, choice):
    output = Tool(name=name, description=description, schema=STOCK)
    reply = send(after_stock(output, tool_choice=choice))
    assert called(reply) == [(name, {"sku": "B2", "units": 17})]


def test_an_output_tools_blanks_are_named_beside_the_call():
    reply = send(after_stock(tool("final_result", "", units=INT, price=N)))
    assert called(reply) == [("final_result", {"units": 17, "price": 0})]
    assert "No tool result gives price" in reply.message.text


def test_of_two_output_tools_it_takes_the_one_that_the_results_fill():
    request = after_stock(tool("final_result_Stock", "", units=INT))
    request.tools.insert(1, tool("final_result_Failure", "", code=INT))
    assert called(send(request)) == [("final_result_Stock", {"units": 17})]


def test_prose_can_be_asked_for_again_as_data():
    request = ask(QUESTION, SHOP[:1])
    converse(request, {"get_stock": lambda **_: {"units": 17}})
    request.messages.append(user("You must format the previous response as structured output."))
    request.tools, request.tool_choice = [Tool(name="Stock", schema=STOCK)], REQUIRED
    assert called(send(request)) == [("Stock", {"sku": "B2", "units": 17})]


def test_with_no_tools_it_extracts_from_the_message():
    output = OutputFormat(schema=obj(name=S, age=INT))
    reply = send(ask("John Doe is 30 years old.", [], output_format=output))
    assert json.loads(reply.message.text) == {"name": "John Doe", "age": 30}


@settings(max_examples=100)
@given(SCHEMAS, PROMPTS, JSON)
def test_a_typed_answer_satisfies_its_schema(schema, prompt, value):
    request = ask("Is A7 in stock?", SHOP[:1])
    message = respond(request, CHAT).message
    request.messages = [user(prompt), message, result(message.calls[0], value)]
    request.tools, request.output_format = [], OutputFormat(schema=schema)
    validator = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    validator.validate(json.loads(respond(request, CHAT).message.text))


HAND_OFFS = [
    tool(f"transfer_to_{name}_agent", f"Handoff to the {name} agent to handle the request. {job}")
    for name, job in (("billing", "Invoices and payments."), ("inventory", "What is on hand."))
]


@pytest.mark.parametrize(
    ("prompt", "agents"),
    [
        ("I was charged twice", ["billing"]),
        ("Where is my invoice?", ["billing"]),
        ("Is A7 in stock?", ["inventory"]),
        ("Can you handle a request?", []),
        ("Hello", []),
    ],
)
def test_the_hand_off_that_fits_is_chosen(prompt, agents):
    assert called(send(ask(prompt, HAND_OFFS))) == [(f"transfer_to_{a}_agent", {}) for a in agents]


@pytest.mark.parametrize(
    ("prompt", "agents"),
    [
        ("What is 12 times 7?", ["math"]),
        ("what's 15% of 80", ["math"]),
        ("I have a question about algebra", ["math"]),
        ("Tell me about Roman times", ["history"]),
        ("I have a question", []),
        ("Can you help me?", []),
    ],
)
def test_a_hand_off_is_chosen_by_its_subject_and_not_by_a_stray_word(prompt, agents):
    tools = [
        tool("transfer_to_history_agent", "Helps with questions about past times."),
        tool("transfer_to_math_agent", "Specialist agent for math questions."),
    ]
    assert called(send(ask(prompt, tools))) == [(f"transfer_to_{a}_agent", {}) for a in agents]


def test_after_a_hand_off_the_new_agent_does_the_work():
    request = ask("Is A7 in stock?", HAND_OFFS)
    message = send(request).message
    request.messages += [message, result(message.calls[0], {"assistant": "inventory"})]
    request.tools = [SHOP[0], *HAND_OFFS]
    assert converse(request) == ([[("get_stock", {"sku": "A7"})]], "A7 has 4 units in stock.")
