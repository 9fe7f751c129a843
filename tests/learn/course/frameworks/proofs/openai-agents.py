# %% round-trip
from agents import SQLiteSession


def times_asked():
    return [item.get("content") for item in mock.requests[-1].body["input"]].count(A7)


assert mock.requests[-1].path == "/v1/responses" and times_asked() == 1
Runner.run_sync(agent, [question])
assert times_asked() == 0

session = SQLiteSession("ada")
history = Runner.run_sync(agent, A7, session=session).to_input_list()
Runner.run_sync(agent, question["content"], session=session)
assert times_asked() == 1
Runner.run_sync(agent, [*history, question], session=session)
assert times_asked() == 2
session.close()

# %% declaring-tools
from agents import MaxTurnsExceeded, UserError

first, second = (request.body for request in mock.requests)
assert first["tools"][0]["strict"] is True
assert first["tool_choice"]["name"] == "get_stock" and "tool_choice" not in second


def search(words: str, limit: int = 5): ...
def tag(labels: dict): ...


assert function_tool(search).params_json_schema["required"] == ["words", "limit"]
with raises(UserError):
    function_tool(tag)
assert not function_tool(tag, strict_mode=False).strict_json_schema
with raises(MaxTurnsExceeded):
    Runner.run_sync(forced.clone(reset_tool_choice=False), A7)

# %% reading-the-reply
from agents import ModelSettings

asks_for_one = RunConfig(model_settings=ModelSettings(parallel_tool_calls=False))
for config, expected in [(None, 2), (in_turn, 1), (asks_for_one, 2)]:
    overlap = Overlap(expected)

    @function_tool
    def get_stock(sku: str) -> str:
        return overlap.work()

    mock.will_call_together(("get_stock", {"sku": "A7"}), ("get_stock", {"sku": "B2"}))
    mock.will_say("Done.")
    Runner.run_sync(
        Agent(name="Shop", model=connect("mock"), tools=[get_stock]), BOTH, run_config=config
    )
    assert overlap.peak == expected
assert mock.requests[-1].body["parallel_tool_calls"] is False
mock.will_improvise()


async def fragments():
    events = Runner.run_streamed(agent.clone(model=connect("mock")), A7).stream_events()
    raw = [event.data async for event in events if event.type == "raw_response_event"]
    return [event.delta for event in raw if event.type == "response.function_call_arguments.delta"]


pieces = asyncio.run(fragments())
assert len(pieces) > 1 and "".join(pieces) == '{"sku":"A7"}'

# %% your-runtime
from agents import ModelBehaviorError

assert paused.final_output is None and len(paused.interruptions) == 1
Runner.run_sync(agent, "How many of Z9 are in stock?")
assert mock.requests[-1].results[0].content == "An error occurred while running the tool."

inventive = agent.clone(model=connect("mock-unknown-tool"))
with raises(ModelBehaviorError):
    Runner.run_sync(inventive, A7)
lenient = RunConfig(tool_not_found_behavior="return_error_to_model")
assert "4" in Runner.run_sync(inventive, A7, run_config=lenient).final_output

paused = Runner.run_sync(clerk, "Refund £64 on order 1042.")
state = paused.to_state()
state.reject(paused.interruptions[0])
Runner.run_sync(clerk, state)
assert "Refunded" not in mock.requests[-1].results[0].content


@function_tool(failure_error_function=explain)
def refund(order_id: str, amount: int) -> str:
    """Refund an amount on an order."""
    raise OSError


Runner.run_sync(agent.clone(tools=[refund]), "Refund £64 on order 1042.")
assert mock.requests[-1].results[0].content == "The refund failed. Do not retry."

# %% the-loop-in-production
from agents import MaxTurnsExceeded
from openai import BadRequestError

mock.requests.clear()
with raises(MaxTurnsExceeded):
    Runner.run_sync(agent.clone(model=connect("mock-loop")), A7)
assert (len(mock.requests), len(mock.requests[-1].results)) == (10, 9)

long = [{"role": role, "content": "Hello."} for role in ["user", "assistant"] * 50] + [
    {"role": "user", "content": A7}
]
Runner.run_sync(agent, long)
assert len(mock.requests[-1].body["input"]) == 103
assert len(Runner.run_sync(agent, long, run_config=trim).to_input_list()) == 104
assert len(mock.requests[-1].body["input"]) == 7

careless = RunConfig(
    call_model_input_filter=lambda data: ModelInputData(data.model_data.input[-1:], None)
)
with raises(BadRequestError):
    Runner.run_sync(agent, A7, run_config=careless)
assert mock.requests[-1].rule == "orphan-result"
