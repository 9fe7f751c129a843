import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import shop, toolbox
from courseapp.engine.runtime.config import ToolConfig
from courseapp.engine.runtime.history import exchanges
from courseapp.engine.runtime.loop import Loop
from courseapp.engine.runtime.providers import received
from courseapp.engine.runtime.state import MoveError, cut_at, state_of
from courseapp.engine.wire import rules
from tests.engine.runtime.driving import CHAT, answer, ask, begin, calling, of, results
from tests.live import ROOT, free_port


def replace_tool(monkeypatch, name, **changes):
    monkeypatch.setitem(toolbox.SHOP_TOOLS, name, replace(toolbox.SHOP_TOOLS[name], **changes))


def test_a_round_trip_takes_four_steps_and_meets_every_gate():
    loop = begin("Is A7 in stock?")
    phases = []
    while loop.state.phase != "idle":
        phases.append(loop.state.phase)
        loop.step()
    assert phases == ["send", "check", "execute", "send"]
    assert [(gate.helper, gate.returned) for gate in of(ev.Checked, loop.events)] == [
        ("has_tool_calling", "True"),
        ("parse_tool_calling", "('get_stock', {'sku': 'A7'})"),
        ("model_validate", "valid"),
        ("authorize", "allowed"),
        ("has_tool_calling", "False"),
    ]
    assert "4 units" in answer(loop.events)


def test_a_call_that_does_not_parse_is_answered_and_its_siblings_keep_their_ids():
    calls = ("get_stock", '{"sku":"A7"}'), ("get_stock", '{"sku":'), ("get_stock", '{"sku":"C9"}')
    loop = ask("Go", provider=calling(*calls))
    by_id = {event.call_id: event.text for event in of(ev.ResultAdded, loop.events)}
    assert (by_id["c0"], by_id["c2"]) == ('{"units": 4}', '{"units": 27}')
    assert "not valid JSON" in by_id["c1"]


@pytest.mark.parametrize(
    ("name", "arguments", "user", "gate"),
    [
        ("get_stock", "[]", "customer", "parse"),
        ("refund_order", '{"order_id":"1043","amount":NaN}', "customer", "parse"),
        ("refund_order", '{"order_id":"1043","amount":1e999}', "customer", "parse"),
        ("refund_order", '{"order_id":"1043","amount":-1}', "customer", "validate"),
        ("refund_order", f'{{"order_id":"1043","amount":{"9" * 400}}}', "customer", "validate"),
        ("get_stock", '{"sku":"A7","user":"staff"}', "customer", "validate"),
        ("drop_tables", "{}", "customer", "validate"),
        ("get_order", '{"order_id":"2001"}', "customer", "authorize"),
        ("track_shipment", '{"tracking_number":"TRK-51960"}', "customer", "authorize"),
        ("get_order", '{"order_id":"1042"}', "guest", "authorize"),
    ],
)
def test_a_call_that_fails_a_gate_gets_an_error_and_never_runs(name, arguments, user, gate):
    loop = ask("Go", provider=calling((name, arguments)), user=user)
    assert [e.gate for e in of(ev.Checked, loop.events) if e.call_id and not e.passed] == [gate]
    assert [event.is_error for event in of(ev.ResultAdded, loop.events)] == [True]
    assert not of(ev.Started, loop.events)


def test_staff_may_read_any_order():
    assert "320" in answer(ask("What is the status of order 2001?", user="staff").events)


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
@pytest.mark.parametrize("stream", [False, True])
def test_a_truncated_call_neither_runs_nor_stays_in_the_transcript(dialect, stream):
    loop = ask("Refund 18 on order 1043.", dialect, max_tokens=12, stream=stream, review="never")
    assert loop.state.phase == "truncated"
    assert not of(ev.Started, loop.events)
    assert [message.role for message in loop.state.transcript.messages] == ["user"]


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
def test_streaming_changes_neither_the_answer_nor_the_bill(dialect):
    runs = (ask("Are A7 and B2 in stock?", dialect, stream=stream) for stream in (False, True))
    plain, streamed = (of(ev.Replied, loop.events)[-1].reply for loop in runs)
    assert (streamed.message.text, streamed.usage) == (plain.message.text, plain.usage)


def test_the_step_budget_stops_a_loop_and_a_bigger_one_lets_it_go_on():
    loop = ask("Is A7 in stock?", model="mock-loop", step_budget=2)
    assert (loop.state.phase, loop.state.requests) == ("budget", 2)
    loop.configure(replace(loop.config, step_budget=3))
    loop.run()
    assert (loop.state.phase, loop.state.requests) == ("budget", 3)


def test_a_run_that_is_out_of_time_pauses_and_can_be_stepped():
    loop = Loop(begin("Is A7 in stock?").events, CHAT, max_seconds=0)
    loop.step()
    loop.run()
    assert loop.state.phase == "check"


def sent_results(events, dialect=CHAT):
    request = exchanges(events, dialect)[-1].request
    return [result.text for message in request.messages for result in message.results]


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
def test_results_are_listed_as_they_finish_and_sent_in_the_order_of_their_calls(dialect):
    loop = ask("Are A7, B2 and C9 in stock?", dialect)
    assert [json.loads(text)["units"] for text in results(loop)] == [0, 27, 4]
    assert [json.loads(text)["units"] for text in sent_results(loop.events, dialect)] == [4, 0, 27]


def test_a_refused_call_and_a_reviewed_one_keep_their_places_among_the_results():
    calls = ("refund_order", '{"order_id":"1043"}'), ("get_stock", '{"sku":"A7"}'), ("nope", "{}")
    loop = ask("Go", provider=calling(*calls))
    loop.decide("c0", "accept")
    loop.run()
    assert sent_results(loop.events) == results(loop)[::-1]


def test_a_run_stored_with_results_as_they_finished_keeps_them_so_and_goes_on_in_call_order():
    stored = map(ev.dump, ask("Are A7 and B2 in stock?").events)
    loop = Loop(ev.load_all(text.replace(',"in_call_order":true', "") for text in stored), CHAT)
    loop.say("Are A7 and C9 in stock?")
    loop.run()
    assert [json.loads(text)["units"] for text in sent_results(loop.events)] == [0, 4, 4, 27]


def test_a_timeout_passes_on_the_simulated_clock_alone(monkeypatch):
    replace_tool(monkeypatch, "get_order", timeout_ms=86_400_000)
    provider = calling(("get_order", '{"order_id":"1042"}'))
    loop = ask("Go", provider=provider, faults={"get_order": "timeout"})
    assert results(loop) == ["Error: get_order timed out after 86400000 ms."]
    assert of(ev.Executed, loop.events)[0].ms == 86_400_000


@pytest.mark.parametrize("fault", ["timeout", "error"])
def test_a_refund_that_fails_changes_no_order(fault):
    loop = ask("Refund 18 on order 1043.", faults={"refund_order": fault}, review="never")
    assert of(ev.Executed, loop.events)[0].outcome == fault
    assert shop.orders_after(loop.events)["1043"].refunded == 0


def test_two_refunds_of_one_order_in_one_reply_pay_once():
    refund = ("refund_order", '{"order_id":"1043"}')
    loop = ask("Go", provider=calling(refund, refund), review="never")
    assert [event.outcome for event in of(ev.Executed, loop.events)] == ["ok", "error"]
    assert "already been refunded" in results(loop)[1]


def test_a_learners_tool_is_validated_by_its_schema_whatever_its_arguments_are_called():
    schema = '{"type":"object","properties":{"self":{"type":"integer"}}}'
    tool = ToolConfig(name="mine", description="", parameters=schema, sample="fine")
    provider = calling(("mine", '{"self":"x"}'), ("mine", '{"self":1,"config":2}'))
    refused, ran = results(ask("Go", provider=provider, tools=(tool,)))
    assert "self: must be of type integer" in refused
    assert ran == "fine"


def test_switching_a_tool_off_after_its_call_passed_the_gates_checks_it_again():
    loop = begin("Is A7 in stock?")
    loop.step()
    loop.step()
    loop.configure(replace(loop.config, tools=()))
    loop.step()
    assert results(loop)[0].startswith("Error: unknown tool get_stock")


def test_a_call_left_by_a_dead_process_is_reported_and_not_run_again():
    events = ask("Refund 18 on order 1043.", review="never").events
    loop = Loop(events[: events.index(of(ev.Started, events)[0]) + 1], CHAT)
    loop.step()
    assert [event.outcome for event in of(ev.Executed, loop.events)] == ["lost"]
    assert shop.orders_after(loop.events)["1043"].refunded == 0


def test_no_tool_runs_if_the_claim_fails(monkeypatch):
    ran = []
    replace_tool(monkeypatch, "get_stock", run=lambda *_, **args: ran.append(args))

    def lose_the_race(events):
        raise LookupError

    with pytest.raises(LookupError):
        Loop(begin("Is A7 in stock?").events, CHAT, claim=lose_the_race).run()
    assert ran == []


@pytest.mark.parametrize("text", ['{"messages": [}', '{"messages": 7}', "[]", "[" * 500])
def test_an_unreadable_edit_changes_nothing(text):
    loop = begin("Is A7 in stock?")
    before = list(loop.events)
    with pytest.raises(MoveError):
        loop.edit(text)
    assert loop.events == before


def test_an_edit_keeps_its_messages_but_its_other_changes_last_one_request():
    loop = begin("Is A7 in stock?")
    body = CHAT.encode_request(loop.state.transcript.request())
    loop.edit(json.dumps({**body, "temperature": 0}).replace("Is A7", "Is C9"))
    loop.run()
    first, second = (exchange.request_json for exchange in exchanges(loop.events, CHAT))
    assert ("temperature" in first, "temperature" in second) == (True, False)
    assert second["messages"][0]["content"] == "Is C9 in stock?"


def test_nothing_is_traced_whatever_the_environment_says():
    script = """
import sys
sys.addaudithook(lambda name, args: name == "socket.connect" and print("CONNECTED", flush=True))
from langchain_core.tracers.langchain import wait_for_all_tracers
from courseapp.engine.runtime.scenarios import play
from courseapp.engine.providers import DIALECTS
for name in ("round-trip", "async-review", "custom-handler"):
    print(play(name, DIALECTS["openai-chat"])[-1].reason)
wait_for_all_tracers()
"""
    switches = ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING")
    env = os.environ | dict.fromkeys(switches, "true")
    env |= {"LANGSMITH_API_KEY": "dummy", "LANGSMITH_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    done = subprocess.run([sys.executable, "-c", script], env=env, cwd=ROOT, capture_output=True)
    assert (done.stdout.split(), done.stderr) == ([b"answered"] * 3, b"")


PROMPTS = [
    "Are A7, B2 and Z1 in stock?",
    "Track the shipment for order 1042.",
    "Refund orders 1042, 1043 and 2001.",
    "Cancel order 1044.",
    "Hello",
]
FAULTS = st.sampled_from(["none", "error", "timeout", "huge", "injection"])


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
@settings(max_examples=20)
@given(
    prompts=st.lists(
        st.sampled_from(PROMPTS) | st.text(min_size=1).map("{}?".format), min_size=1, max_size=3
    ),
    decision=st.sampled_from(["accept", "response", "reject"]),
    options=st.fixed_dictionaries(
        {
            "model": st.sampled_from(list(MODELS)),
            "faults": st.dictionaries(st.sampled_from(list(toolbox.SHOP_TOOLS)), FAULTS),
            "system": st.sampled_from(["", "Be brief."]),
            "tool_choice": st.sampled_from(["auto", "auto", "required", "none"]),
            "parallel": st.booleans(),
            "stream": st.booleans(),
            "max_tokens": st.sampled_from([None, None, 15]),
            "step_budget": st.integers(1, 4),
            "review": st.sampled_from(["always", "large", "never"]),
            "user": st.sampled_from(["customer", "guest", "staff"]),
        }
    ),
)
def test_whatever_the_runtime_sends_has_no_finding(dialect, prompts, decision, options):
    loop = begin(prompts[0], dialect, **options)
    for follow_up in [*prompts[1:], None]:
        loop.run()
        if loop.state.phase == "refused":
            loop.step()
            loop.run()
        while loop.state.reviews:
            loop.decide(
                next(iter(loop.state.reviews)), decision, "" if decision == "accept" else "No."
            )
            loop.run()
        if follow_up:
            loop.say(follow_up)
    for exchange in exchanges(loop.events, dialect):
        assert rules.check(received(exchange.request, dialect), dialect) == []
    assert [ev.load(ev.dump(event)) for event in loop.events] == loop.events
    for position in range(1, len(loop.events)):
        assert state_of(loop.events[: cut_at(loop.events, position)]).phase != "running"


def test_the_declaration_leads_the_model_from_a_products_name_to_its_code():
    loop = ask("Do you sell mugs?")
    assert len(results(loop)) == 1
    assert "C9 has 27 units" in answer(loop.events)
