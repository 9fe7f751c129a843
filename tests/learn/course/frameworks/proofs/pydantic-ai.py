# %% round-trip
assert len(mock.requests[-1].calls) == 2
agent.run_sync(A7)
assert len(mock.requests[-1].calls) == 1


def system_prompts():
    return [
        message["content"]
        for message in mock.requests[-1].body["messages"]
        if message["role"] == "system"
    ]


Agent(model, tools=[get_stock], system_prompt="New.").run_sync(A7, message_history=history)
assert "New." not in system_prompts()
stored = Agent(model, tools=[get_stock], system_prompt="Old.").run_sync(A7).all_messages()
Agent(model, tools=[get_stock], system_prompt="New.").run_sync(A7, message_history=stored)
assert system_prompts() == ["Old."]
Agent(model, tools=[get_stock], instructions="New.").run_sync(A7, message_history=history)
assert system_prompts() == ["New."]

# %% declaring-tools
from pydantic_ai import UserError

first, second = (request.body for request in mock.requests)
assert first["tool_choice"] != "auto" and second["tool_choice"] == "auto"


def search(words: str, limit: int = 5) -> str:
    """Search the catalogue."""


Agent(model, tools=[get_stock, search, Tool(search, name="find", strict=True)]).run_sync(A7)
declared = {tool["function"]["name"]: tool["function"] for tool in mock.requests[-1].body["tools"]}
assert {name: bool(tool.get("strict")) for name, tool in declared.items()} == {
    "get_stock": True,
    "search": False,
    "find": True,
}
assert declared["find"]["parameters"]["required"] == ["words", "limit"]

with raises(UserError, match="required"):
    Agent(model, tools=[get_stock], model_settings={"tool_choice": "required"}).run_sync(A7)

# %% reading-the-reply
import asyncio

assert all(request.body["stream"] for request in mock.requests)
for options, expected in [({}, 2), ({"sequential": True}, 1)]:
    overlap = Overlap(expected)

    def get_stock(sku: str) -> str:
        """Units in stock for one product."""
        return overlap.work()

    Agent(model, tools=[Tool(get_stock, **options)]).run_sync(BOTH)
    assert overlap.peak == expected


async def first_text():
    async with Agent(connect("mock"), tools=[get_stock]).run_stream(A7) as stream:
        return await stream.get_output()


mock.requests.clear()
mock.will_say("Let me check.", ("get_stock", {"sku": "A7"}))
assert asyncio.run(first_text()) == "Let me check."
assert len(mock.requests) == 1

# %% your-runtime
from pydantic_ai import ModelRetry, ToolFailed, UnexpectedModelBehavior, UserError

with raises(KeyError):
    Agent(model, tools=[get_stock]).run_sync("How many of Z9 are in stock?")
with raises(UserError, match="DeferredToolRequests"):
    Agent(model, tools=tools).run_sync("Refund £64 on order 1042.")


def look(sku: str) -> str:
    """Look a product up."""
    raise {"failed": ToolFailed, "retry": ModelRetry}[sku]("No such product.")


for _ in range(3):
    mock.will_call("look", sku="failed")
mock.will_say("Sorry.")
assert Agent(model, tools=[look]).run_sync(A7).output == "Sorry."
assert "No such product." in str(mock.requests[-1].results[0].content)

mock.will_call("look", sku="retry")
mock.will_call("look", wrong="name")
with raises(UnexpectedModelBehavior, match="1"):
    Agent(model, tools=[look]).run_sync(A7)
assert "No such product." in str(mock.requests[-1].results[0].content)

# %% the-loop-in-production
import pytest
from pydantic_ai import RequestLimitApproachingWarning, UsageLimitExceeded

mock.requests.clear()
with raises(UsageLimitExceeded), pytest.warns(RequestLimitApproachingWarning):
    Agent(connect("mock-loop"), tools=[get_stock]).run_sync(A7)
assert (len(mock.requests), len(mock.requests[-1].results)) == (50, 49)
defaults = UsageLimits()
assert (
    defaults.total_tokens_limit
    is defaults.input_tokens_limit
    is defaults.output_tokens_limit
    is None
)

agent = Agent(
    model, tools=[get_stock], capabilities=[trim], system_prompt="Old.", instructions="New."
)
history = []
for sku in ["A7", "B2"] * 3:
    history = agent.run_sync(
        f"How many of {sku} are in stock?", message_history=history
    ).all_messages()
assert [part.part_kind for message in history for part in message.parts].count("user-prompt") == 3
assert [
    message["content"]
    for message in mock.requests[-1].body["messages"]
    if message["role"] == "system"
] == ["New."]
