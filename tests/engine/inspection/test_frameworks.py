"""What the installed frameworks really print, in runs against the mock API."""

import asyncio
import json
import pprint
import traceback

import boto3
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from openai import AsyncOpenAI, BadRequestError

from courseapp.engine.inspection.inspection import inspect
from courseapp.engine.inspection.thread_repair import update_state_call
from courseapp.engine.providers import DIALECTS

QUESTION = "How many of A7 and B2 are in stock?"
ASKED = {"messages": [("user", QUESTION)]}


def get_stock(sku: str) -> int:
    """Units in stock for one product."""
    return 17


def thread(name):
    return {"configurable": {"thread_id": name}}


def graph(url, *middleware):
    model = ChatOpenAI(model="mock", base_url=f"{url}/v1", api_key="any", max_retries=0)
    return create_agent(model, [get_stock], middleware=middleware, checkpointer=InMemorySaver())


def langgraph(url, paused):
    agent = graph(url, *([HumanInTheLoopMiddleware({"get_stock": True})] if paused else []))
    done = agent.invoke(ASKED, thread("whole"))
    yield from (repr(done), pprint.pformat(done), repr(done["messages"]))
    yield repr(list(agent.get_state_history(thread("whole"))))
    for mode in ("updates", "values", "messages"):
        yield "\n".join(map(repr, agent.stream(ASKED, thread(mode), stream_mode=mode)))


def run_agents_sdk(url, api="OpenAIChatCompletionsModel", needs_approval=False, **options):
    import agents

    model = getattr(agents, api)("mock", AsyncOpenAI(base_url=f"{url}/v1", api_key="any"))
    tool = agents.function_tool(get_stock, needs_approval=needs_approval)
    agent, config = (
        agents.Agent("Shop", model=model, tools=[tool]),
        agents.RunConfig(tracing_disabled=True),
    )
    return asyncio.run(agents.Runner.run(agent, QUESTION, run_config=config, **options))


def openai_agents(url, paused):
    for api in ("OpenAIChatCompletionsModel", "OpenAIResponsesModel"):
        done = run_agents_sdk(url, api, paused)
        yield from (json.dumps(done.to_input_list()), repr(done), done.to_state().to_string())


def run_pydantic_ai(url, requires_approval=False):
    from pydantic_ai import Agent, DeferredToolRequests, Tool
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    model = OpenAIChatModel("mock", provider=OpenAIProvider(base_url=f"{url}/v1", api_key="any"))
    tools, outputs = (
        [Tool(get_stock, requires_approval=requires_approval)],
        [str, DeferredToolRequests],
    )
    return asyncio.run(
        Agent(model, instructions="Be brief.", tools=tools, output_type=outputs).run(QUESTION)
    )


def pydantic_ai(url, paused):
    done = run_pydantic_ai(url, paused)
    yield from (done.all_messages_json().decode(), repr(done.all_messages()))


def strands(url, paused):
    from strands import Agent, tool
    from strands.hooks import BeforeToolCallEvent
    from strands.models import BedrockModel

    session = boto3.Session("any", "any", region_name="us-east-1")
    model = BedrockModel(model_id="mock", endpoint_url=url, boto_session=session)
    agent = Agent(model, tools=[tool(get_stock)], callback_handler=None)
    if paused:
        agent.hooks.add_callback(BeforeToolCallEvent, lambda event: event.interrupt("approve"))
    agent(QUESTION)
    yield from (repr(agent.messages), json.dumps(agent.take_snapshot(preset="session").to_dict()))


@pytest.mark.parametrize("paused", [False, True])
@pytest.mark.parametrize(
    ("framework", "resume"),
    [
        (langgraph, "Command(resume="),
        (openai_agents, "result.interruptions"),
        (pydantic_ai, "DeferredToolResults"),
        (strands, "interruptResponse"),
    ],
)
def test_a_healthy_run_has_no_finding_and_a_paused_one_says_how_to_resume(
    mock_llm, framework, resume, paused
):
    for printed in framework(mock_llm.url, paused):
        inspection = inspect(printed)
        assert (inspection.findings, inspection.calls) == ([], 2), printed
        assert inspection.results == (0 if paused else 2)
        assert inspection.repair().changes == []
        assert ("paused" in inspection.summary) == paused
        assert not paused or resume in inspection.waiting.advice


def test_pydantic_ais_instructions_are_converted(mock_llm):
    inspection = inspect(run_pydantic_ai(mock_llm.url).all_messages_json().decode())
    converted = inspection.convert(inspection.body, DIALECTS["anthropic"])
    assert "Be brief." in json.dumps(converted.body["system"])


def made(*ids):
    calls = [{"name": "get_stock", "args": {"sku": "A7"}, "id": call_id} for call_id in ids]
    return AIMessage("", tool_calls=calls, additional_kwargs={"kept": True})


def answer(call_id):
    return ToolMessage("17", tool_call_id=call_id)


@pytest.mark.parametrize(
    ("damaged", "results"),
    [
        ([made("a", "b"), answer("a"), HumanMessage("Well?")], ["success", "error"]),
        ([made("a"), HumanMessage("Well?"), answer("a")], ["success"]),
        ([answer("gone"), HumanMessage("And?"), made("a"), answer("a")], ["success"]),
    ],
)
def test_the_update_state_call_mends_a_stored_thread(mock_llm, damaged, results):
    agent, config = graph(mock_llm.url), thread("broken")
    with pytest.raises(BadRequestError):
        agent.invoke({"messages": [HumanMessage("Hi"), *damaged]}, config)
    before = agent.get_state(config).values
    inspection = inspect(repr(before))
    program = update_state_call(inspection, inspection.repair())
    for _ in range(2):
        exec(program, {"graph": agent, "config": config})
    after = agent.get_state(config).values["messages"]
    assert [message.status for message in after if message.type == "tool"] == results
    assert [m for m in after if m.type != "tool"] == [
        m for m in before["messages"] if m.type != "tool"
    ]
    assert "17" in agent.invoke(ASKED, config)["messages"][-1].text


def raised(run):
    with pytest.raises(Exception) as caught:  # noqa: PT011
        run()
    return inspect("".join(traceback.format_exception(caught.value)))


def test_the_frameworks_own_exceptions_give_a_likely_cause(mock_llm):
    url = mock_llm.url
    limit = thread("short") | {"recursion_limit": 2}
    found = [raised(lambda: graph(url).invoke(ASKED, limit))]
    found.append(raised(lambda: run_agents_sdk(url, max_turns=1)))
    mock_llm.will_call("get_wind")
    found.append(raised(lambda: run_agents_sdk(url)))
    for _ in range(2):
        mock_llm.will_call("get_stock", sku=7)
    found.append(raised(lambda: run_pydantic_ai(url)))
    assert [diagnosis.matches[0].rule.id for diagnosis in found] == [
        "repeated-call",
        "repeated-call",
        "undeclared-call",
        "arguments-break-schema",
    ]
    assert not any(diagnosis.certain for diagnosis in found)
