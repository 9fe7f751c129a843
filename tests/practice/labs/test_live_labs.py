"""Real programs against a real server, read off the page as a learner would."""

from itertools import product

import anthropic
import openai
import pytest
from google import genai

from courseapp.engine.providers import DIALECTS
from courseapp.practice.labs.content import LANGUAGES, load_labs
from tests.engine.mock.toolbox import S, obj
from tests.practice.labs.programs import RefusedError, stock

LABS = load_labs()
CHECKS = [(lab.slug, check.id) for lab in LABS.values() for check in lab.checks]
every_lab = pytest.mark.parametrize("slug", LABS)
every_version = pytest.mark.parametrize(("dialect", "suffix"), list(product(DIALECTS, LANGUAGES)))


@every_lab
@every_version
def test_the_solution_passes(visit, slug, dialect, suffix, tmp_path):
    visitor = visit(slug)
    run = visitor.run_download(f"solution.{suffix}", tmp_path, dialect)
    assert (run.returncode, run.stderr) == (0, "")
    assert "You have passed" in run.stdout
    assert visitor.has_passed()
    path = DIALECTS[dialect].url_path("mock", stream=LABS[slug].streamed).removesuffix("?alt=sse")
    traffic = visitor.client.get(f"{visitor.page}live/").text
    assert path.rpartition("/")[2] in traffic
    assert f"{LABS[slug].requests or ''} requests in your latest attempt" in traffic


@every_lab
@every_version
def test_the_starter_runs_and_stops_at_the_first_check(visit, slug, dialect, suffix, tmp_path):
    visitor, first = visit(slug), LABS[slug].checks[0].id
    run = visitor.run_download(f"starter.{suffix}", tmp_path, dialect)
    if applies(first, dialect):
        assert run.stderr.startswith("HTTP 400: ")
        assert visitor.failed() == [first]
    else:
        assert (run.stderr, visitor.states()[first]) == ("", "waiting")


@every_lab
@pytest.mark.parametrize("dialect", DIALECTS)
def test_it_can_be_passed_in_every_dialect(visit, slug, dialect):
    visitor = visit(slug)
    assert "You have passed" in visitor.run(dialect).message.text
    assert visitor.has_passed()


def applies(check, dialect):
    """Gemini has no strict mode; it and Bedrock withhold a malformed one."""
    lacking = {"strict": ["gemini"], "parse": ["gemini", "bedrock"]}
    return dialect not in lacking.get(check, [])


@pytest.mark.parametrize(
    ("slug", "check", "dialect"),
    [
        (slug, check, dialect)
        for slug, check in CHECKS
        for dialect in DIALECTS
        # This one sits through the 429 first, so once is enough.
        if applies(check, dialect) and (check != "budget" or dialect == "openai-chat")
    ],
)
def test_a_typical_mistake_fails_at_its_check(visit, slug, check, dialect):
    visitor = visit(slug)
    with pytest.raises(RefusedError):
        visitor.run(dialect, flaw=check)
    assert visitor.failed() == [check]
    assert not visitor.has_passed()


def test_a_providers_own_refusal_is_passed_on_and_fails_the_check_that_it_concerns(visit):
    visitor = visit("declaring-tools")
    with pytest.raises(RefusedError, match="'required' is required to be supplied"):
        visitor.run("openai-chat", flaw="optional")
    assert list(visitor.states().values())[:4] == ["passed", "passed", "failed", "pending"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_discarding_a_cut_off_reply_passes_too(visit, dialect):
    visitor = visit("reading-the-reply")
    visitor.run(dialect, flaw="discards")
    assert visitor.has_passed()


def test_an_official_sdk_can_pass_with_history_held_by_the_server(visit):
    visitor = visit("round-trip")
    tools = [{"type": "function", "name": "get_stock", "parameters": obj(sku=S), "strict": False}]
    with openai.OpenAI(base_url=f"{visitor.base_url}/v1", api_key="dummy") as client:
        first = client.responses.create(model="gpt-5-mini", input="In stock?", tools=tools)
        call = first.output[-1]
        output = {"call_id": call.call_id, "output": str(stock(call.arguments))}
        client.responses.create(
            model="gpt-5-mini",
            previous_response_id=first.id,
            input=[{"type": "function_call_output", **output}],
            tools=tools,
        )
    assert visitor.has_passed()


def test_anthropics_sdk_can_pass_the_streaming_lab(visit):
    visitor = visit("reading-the-reply")
    tools = [{"name": name, "input_schema": obj(sku=S)} for name in ("get_stock", "reorder")]
    messages = [{"role": "user", "content": "Restock."}]
    with anthropic.Anthropic(base_url=visitor.base_url, api_key="dummy") as client:
        for _ in range(5):
            options = {"model": "mock", "max_tokens": 99, "tools": tools, "messages": messages}
            with client.messages.stream(**options) as stream:
                reply = stream.get_final_message()
            if reply.stop_reason == "tool_use":
                results = [
                    {
                        "type": "tool_result",
                        "tool_use_id": call.id,
                        "content": str(call.input.get("quantity") or stock(**call.input)),
                    }
                    for call in reply.content
                ]
                messages.append({"role": "assistant", "content": reply.content})
                messages.append({"role": "user", "content": results})
    assert visitor.has_passed()


def test_googles_sdk_can_pass_with_a_model_that_signs_its_calls(visit):
    visitor = visit("round-trip")
    declaration = {"name": "get_stock", "parameters": obj(sku=S)}
    config = {"tools": [{"function_declarations": [declaration]}]}
    with genai.Client(api_key="dummy", http_options={"base_url": visitor.base_url}) as client:
        chat = client.chats.create(model="gemini-3-flash", config=config)
        (call,) = chat.send_message("In stock?").function_calls
        response = {"id": call.id, "name": call.name, "response": stock(**call.args)}
        chat.send_message(genai.types.Part(function_response=response))
    assert visitor.has_passed()


@every_lab
def test_a_starter_takes_the_url_as_the_page_shows_it(visit, slug, tmp_path):
    visitor = visit(slug)
    run = visitor.run_download("starter.py", tmp_path, LAB_URL=f"{visitor.base_url}/v1")
    assert "HTTP 400: " in run.stderr


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_traffic_draws_each_message_once(visit, dialect):
    visitor = visit("round-trip")
    visitor.run(dialect)
    assert visitor.client.get(visitor.page).text.count('<li class="tile ') == 4


def test_the_models_own_broken_call_is_not_marked_as_the_learners_fault(visit, tmp_path):
    visitor = visit("your-runtime")
    visitor.run_download("starter.py", tmp_path)
    page = visitor.client.get(visitor.page).text
    assert "has no result anywhere" in page
    assert "do not parse as exactly" not in page
