import pytest
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from courseapp.tool_calling import has_tool_calling, human_in_the_loop, parse_tool_calling
from tests.practice.mock_api.calling import QUESTION

THREAD = {"configurable": {"thread_id": "1"}}


@pytest.mark.parametrize("streaming", [False, True], ids=["plain", "streamed"])
@pytest.mark.parametrize("responses", [False, True], ids=["chat", "responses"])
def test_an_agent_pauses_for_review_and_answers_from_the_edited_call(server, responses, streaming):
    ran = []

    @human_in_the_loop
    def get_tide(harbour: str) -> str:
        """Time of high tide at a harbour."""
        ran.append(harbour)
        return f"06:10 at {harbour}"

    model = ChatOpenAI(
        model="mock-reasoning",
        base_url=f"{server.url}/mock/v1",
        api_key="x",
        use_responses_api=responses,
        streaming=streaming,
    )
    agent = create_agent(model, [get_tide], checkpointer=InMemorySaver())

    paused = agent.invoke({"messages": [{"role": "user", "content": QUESTION}]}, THREAD)
    assert parse_tool_calling(paused["messages"][-1]) == [("get_tide", {"harbour": "Falmouth"})]
    assert ran == []

    done = agent.invoke(Command(resume={"type": "edit", "args": {"harbour": "Fowey"}}), THREAD)
    assert ran == ["Fowey"]
    assert not has_tool_calling(done["messages"][-1])
    assert "06:10 at Fowey" in done["messages"][-1].text
