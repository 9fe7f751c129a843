# %% round-trip
forgetful = create_agent(model, [get_stock], system_prompt="Be brief.")
forgetful.invoke({"messages": A7})
state = forgetful.invoke({"messages": A7})
assert [message.type for message in state["messages"]] == ["human", "ai", "tool", "ai"]
for request in mock.requests[-2:]:
    assert request.body["messages"][0] == {"role": "system", "content": "Be brief."}

agent.invoke(
    {"messages": [{"role": "user", "content": A7}, {"role": "user", "content": "Hi"}]}, thread
)
assert [message["content"] for message in mock.requests[-1].body["messages"]].count(A7) == 2

# %% declaring-tools
from langgraph.errors import GraphRecursionError

first, second = (request.body for request in mock.requests)
assert first["tools"][0]["function"]["strict"] is True
assert (first["tool_choice"]["function"]["name"], second["tool_choice"]) == ("get_stock", "auto")

create_agent(model, [get_stock]).invoke({"messages": A7})
assert "tool_choice" not in mock.requests[-2].body
assert "strict" not in mock.requests[-2].body["tools"][0]["function"]

always = wrap_model_call(
    lambda request, handler: handler(request.override(tool_choice="get_stock"))
)
with raises(GraphRecursionError):
    create_agent(model, [get_stock], middleware=[always]).invoke(
        {"messages": A7}, {"recursion_limit": 8}
    )

# %% reading-the-reply
for config, expected in [({}, 2), ({"max_concurrency": 1}, 1)]:
    overlap = Overlap(expected)

    def get_stock(sku: str) -> str:
        """Units in stock for one product."""
        return overlap.work()

    create_agent(model, [get_stock]).invoke({"messages": BOTH}, config)
    assert overlap.peak == expected

last = create_agent(connect("mock-broken-json"), [get_stock]).invoke({"messages": A7})["messages"][
    -1
]
assert last.invalid_tool_calls and not last.tool_calls

ran = []


def cancel(order_id: str) -> str:
    """Cancel an order."""
    ran.append(order_id)
    return "Cancelled."


mock.will_call_cut_off("cancel", order_id="10425678")
mock.will_call_cut_off("cancel", order_id="10425678")
mock.will_improvise()
with raises(RuntimeError, match="cut off"):
    list(
        create_agent(model, [cancel], middleware=[refuse_cut_off]).stream(
            ask, stream_mode="messages"
        )
    )
assert not ran
list(create_agent(model, [cancel]).stream(ask, stream_mode="messages"))
assert ran[0] != "10425678" and "10425678".startswith(ran[0]), ran

# %% your-runtime
messages = create_agent(connect("mock-bad-arguments"), [get_stock]).invoke({"messages": A7})[
    "messages"
]
assert [message.status for message in messages if message.type == "tool"] == ["error", "success"]

unknown = {"messages": "How many of Z9 are in stock?"}
with raises(KeyError):
    create_agent(model, [get_stock]).invoke(unknown)
assert agent.invoke(unknown, thread)["messages"][-2].text == "It failed. Do not retry."

call = ("refund", {"order_id": "1", "amount": 5})
mock.will_call_together(call, ("get_stock", {"sku": "A7"}), call, call)
mock.will_say("Done.")
paused = agent.invoke({"messages": "Go on."}, thread)
assert paused["messages"][-1].type == "ai"
(pause,) = paused["__interrupt__"]
assert len(pause.value["action_requests"]) == 3
decisions = [
    {"type": "edit", "edited_action": {"name": "refund", "args": {"order_id": "1", "amount": 2}}},
    {"type": "reject", "message": "Rejected."},
    {"type": "respond", "message": "Declined."},
]
results = agent.invoke(Command(resume={"decisions": decisions}), thread)["messages"][-5:-1]
statuses = {
    word: result.status
    for result in results
    for word in ("Refunded 2", "Rejected", "Declined")
    if word in result.text
}
assert statuses == {"Refunded 2": "success", "Rejected": "error", "Declined": "success"}

# %% the-loop-in-production
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langgraph.errors import GraphRecursionError

endless = create_agent(connect("mock-loop"), [get_stock])
assert endless.config["recursion_limit"] == 9_999
mock.requests.clear()
with raises(GraphRecursionError):
    endless.invoke({"messages": A7}, {"recursion_limit": 9})
assert len(mock.requests) == 5

mock.requests.clear()
with raises(ModelCallLimitExceededError):
    create_agent(connect("mock-loop"), [get_stock], middleware=[limit]).invoke({"messages": A7})
assert len(mock.requests) == 8
quiet = create_agent(
    connect("mock-loop"), [get_stock], middleware=[ModelCallLimitMiddleware(run_limit=1)]
)
notice = quiet.invoke({"messages": A7})["messages"][-1]
assert notice.type == "ai" and "limit" in notice.text

long = [(role, "word " * 100) for role in ["user", "assistant"] * 50] + [("user", A7)]
turn = create_agent(model, [get_stock]).invoke({"messages": long})["messages"][-4:]
assert len(mock.requests[-1].body["messages"]) == 103
agent.invoke({"messages": long})
assert 3 < len(mock.requests[-1].body["messages"]) < 40 and mock.requests[-1].status == 200
assert trim_messages(turn, max_tokens=2, token_counter=len)[0].type == "tool"
assert trim_messages(turn, max_tokens=2, token_counter=len, start_on="human") == []
