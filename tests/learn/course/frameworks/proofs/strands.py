# %% round-trip
agent("How many of B2 are in stock?")
assert len(agent.messages) == 8
assert mock.requests[-1].body["messages"][0]["content"] == [{"text": A7}]

# %% declaring-tools
import inspect

first, second = (request.body["toolConfig"] for request in mock.requests)
assert (first["toolChoice"], second["toolChoice"]) == (
    {"tool": {"name": "get_stock"}},
    {"auto": {}},
)
Agent(connect("mock", strict_tools=True), tools=[get_stock, refund], **quiet)(A7)
assert [tool["toolSpec"]["strict"] for tool in mock.requests[-1].body["toolConfig"]["tools"]] == [
    True,
    True,
]

Agent(model, tools=[get_stock], **quiet)(A7)
default = mock.requests[-2].body["toolConfig"]
assert default["toolChoice"] == {"auto": {}} and "strict" not in default["tools"][0]["toolSpec"]
assert not [
    name
    for method in (Agent, Agent.__call__)
    for name in inspect.signature(method).parameters
    if "choice" in name
]

always = Agent(model, tools=[get_stock], **quiet)
always.add_middleware(
    InvokeModelStage.Input, lambda context: context.replace(tool_choice=first["toolChoice"])
)
assert always(A7, limits={"turns": 4}).stop_reason == "limit_turns"

# %% reading-the-reply
from strands.models.openai import OpenAIModel
from strands.types.exceptions import MaxTokensReachedException

assert mock.requests[0].path.endswith("/converse-stream")
for options, expected in [({}, 2), ({"tool_executor": in_turn}, 1)]:
    overlap = Overlap(expected)

    @tool
    def get_stock(sku: str) -> str:
        """Units in stock for one product."""
        return overlap.work()

    Agent(model, tools=[get_stock], **options, **quiet)(BOTH)
    assert overlap.peak == expected

ran = []


@tool
def cancel(order_id: str = "all") -> str:
    """Cancel an order."""
    ran.append(order_id)
    return "Cancelled."


mock.will_call_cut_off("cancel", order_id="1042")
with raises(MaxTokensReachedException):
    Agent(model, tools=[cancel], **quiet)("Cancel order 1042.")
mock.will_call_with_broken_json("cancel", order_id="1042")
result = Agent(model, tools=[cancel], **quiet)("Cancel order 1042.")
assert (result.stop_reason, str(result), ran) == ("malformed_tool_use", "", [])

mock.will_call_with_broken_json("cancel", order_id="1042")
mock.will_say("Done.")
chat = OpenAIModel(client_args={"base_url": f"{mock.url}/v1", "api_key": "unused"}, model_id="mock")
Agent(chat, tools=[cancel], **quiet)("Cancel order 1042.")
assert ran == ["all"], ran

# %% your-runtime
assert paused.stop_reason == "interrupt"
assert agent(A7).stop_reason == "end_turn"


@tool
def get_stock(sku: str) -> str:
    """Units in stock for one product."""
    raise OSError("password=hunter2")


Agent(model, tools=[get_stock], **quiet)(A7)
assert "password=hunter2" in mock.requests[-1].results[0].content

# %% the-loop-in-production
agent = Agent(model, tools=[get_stock], **quiet)
for _ in range(55):
    mock.will_call("get_stock", sku="A7")
mock.will_say("Done.")
mock.will_improvise()
assert agent(A7).stop_reason == "end_turn"
assert len(mock.requests[-1].results) == 55
assert 38 <= len(agent.messages) <= 41, len(agent.messages)
assert agent.messages[0]["content"] != [{"text": A7}]
agent("How many of B2 are in stock?")
assert len(mock.requests[-1].calls) == len(mock.requests[-1].results)

window = SlidingWindowConversationManager(20, per_turn=True, pin_first=1)
Agent(endless, tools=[get_stock], conversation_manager=window, **quiet)(A7, limits={"turns": 15})
sent = mock.requests[-1].body["messages"]
assert len(sent) <= 21 and sent[0]["content"] == [{"text": A7}]
assert {request.status for request in mock.requests} == {200}
