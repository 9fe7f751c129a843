import datetime
from typing import Annotated, Any

import pytest
from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import (
    BaseTool,
    InjectedToolCallId,
    StructuredTool,
    Tool,
    ToolException,
    tool,
)
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.prebuilt import InjectedState, InjectedStore, ToolRuntime
from langgraph.types import Command
from pydantic import BaseModel, Field, field_validator

ACCEPT = {"type": "accept"}


def edit(**args):
    return {"type": "edit", "args": args}


def accept_all(params):
    return params["tool"].invoke(params["tool_call_args"])


@tool
def injected(
    sku: str,
    call_id: Annotated[str, InjectedToolCallId],
    customer: Annotated[str, InjectedState("customer")],
    store: Annotated[Any, InjectedStore()],
    runtime: ToolRuntime,
    config: RunnableConfig,
) -> str:
    """Report what was injected."""
    shop = config["configurable"]["shop"]
    return f"{sku} {call_id} {customer} {type(store).__name__} {runtime.tool_call_id} {shop}"


class Sku(BaseModel):
    sku: str


@tool(args_schema=Sku)
def runtime_outside_schema(sku: str, runtime: ToolRuntime) -> str:
    """Take a runtime that the schema does not mention."""
    return f"{sku} {runtime.state['customer']}"


@tool(response_format="content_and_artifact", return_direct=True, extras={"defer_loading": True})
def receipt(sku: str) -> tuple[str, dict]:
    """Print a receipt."""
    return f"receipt for {sku}", {"pdf": sku}


class Subclass(BaseTool):
    name: str = "subclass"
    description: str = "Infer the schema from _run."

    def _run(self, sku: str, run_manager=None) -> str:
        return f"subclass {sku}"


@tool
def no_arguments() -> str:
    """Take nothing."""
    return "done"


json_schema = StructuredTool(
    name="json_schema",
    description="Declare a JSON Schema.",
    args_schema={"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]},
    func=lambda sku: f"json {sku}",
)
single_string = Tool("single_string", lambda text: f"string {text}", "Take one string.")

KINDS = [
    (injected, "sku", "{} call_1 ada InMemoryStore call_1 north"),
    (runtime_outside_schema, "sku", "{} ada"),
    (receipt, "sku", "receipt for {}"),
    (Subclass(), "sku", "subclass {}"),
    (json_schema, "sku", "json {}"),
    (single_string, "__arg1", "string {}"),
]


@pytest.mark.parametrize(("original", "key", "says"), KINDS, ids=[kind[0].name for kind in KINDS])
class TestEveryKindOfTool:
    def test_is_declared_to_the_model_as_before(self, harness, original, key, says):
        reviewed = harness.decorate(original)
        assert convert_to_openai_tool(reviewed) == convert_to_openai_tool(original)
        for name in ("args", "return_direct", "response_format", "extras"):
            assert getattr(reviewed, name) == getattr(original, name)

    def test_shows_only_the_models_arguments_and_runs_on_accept(self, harness, original, key, says):
        request = harness.pause(harness.decorate(original), {key: "A7"})
        assert request["action_request"]["args"] == {key: "A7"}
        assert harness.resume(ACCEPT).content == says.format("A7")

    def test_can_be_edited(self, harness, original, key, says):
        result = harness.decide(original, {key: "A7"}, edit(**{key: "B2"}))
        assert result.content == says.format("B2")

    def test_validates_an_edit(self, harness, original, key, says):
        result = harness.decide(original, {key: "A7"}, edit(**{key: ["B2"]}))
        assert (result.status, "edit is not valid" in result.content) == ("error", True)

    def test_can_be_rejected(self, harness, original, key, says):
        assert harness.decide(original, {key: "A7"}, {"type": "reject"}).status == "error"

    def test_can_be_run_by_a_custom_handler(self, harness, original, key, says):
        assert harness.handle(original, {key: "A7"}, accept_all).content == says.format("A7")

    def test_is_itself_left_unreviewed(self, harness, original, key, says):
        harness.decorate(original)
        assert harness.start(original, {key: "A7"})["messages"][-1].content == says.format("A7")


FORGED = {"sku": "B2", "call_id": "x", "customer": "eve", "runtime": None, "config": {}}


def test_an_edit_cannot_set_injected_arguments(harness):
    result = harness.decide(injected, {"sku": "A7"}, edit(**FORGED))
    assert result.content == "B2 call_1 ada InMemoryStore call_1 north"


def test_a_handler_cannot_set_injected_arguments(harness):
    result = harness.handle(injected, {"sku": "A7"}, lambda params: params["tool"].invoke(FORGED))
    assert result.content == "B2 call_1 ada InMemoryStore call_1 north"


def test_an_invalid_edit_does_not_reveal_injected_values(harness):
    assert "ada" not in harness.decide(injected, {"sku": "A7"}, edit()).content


def test_artifacts_survive_every_way_of_running_the_tool(harness):
    args = {"sku": "A7"}
    assert harness.decide(receipt, args, ACCEPT).artifact == {"pdf": "A7"}
    assert harness.decide(receipt, args, edit(sku="B2")).artifact == {"pdf": "B2"}
    assert harness.handle(receipt, args, accept_all).artifact == {"pdf": "A7"}
    assert harness.handle(receipt, args, lambda params: ("mine", 7)).artifact == 7


def test_a_response_to_a_tool_with_artifacts_needs_none(harness):
    result = harness.decide(receipt, {"sku": "A7"}, {"type": "response", "args": "No paper."})
    assert (result.content, result.artifact) == ("No paper.", None)


def test_a_tool_without_arguments_is_reviewed(harness):
    assert harness.pause(harness.decorate(no_arguments), {})["action_request"]["args"] == {}
    assert harness.resume(ACCEPT).content == "done"


def test_a_bare_string_is_shown_under_its_parameters_name(harness):
    reviewed = harness.decorate(single_string, handler=lambda params: params["tool_call_args"])
    assert harness.invoke(reviewed, "A7") == {"tool_input": "A7"}


def test_a_tool_may_return_a_command(harness):
    def rename(name: str, call_id: Annotated[str, InjectedToolCallId]) -> Command:
        """Rename the customer."""
        done = ToolMessage("renamed", tool_call_id=call_id)
        return Command(update={"customer": name, "messages": [done]})

    assert harness.decide(rename, {"name": "grace"}, ACCEPT).content == "renamed"
    assert harness.graph.get_state(harness.config).values["customer"] == "grace"


def test_a_handled_tool_error_keeps_its_status(harness):
    def fail() -> str:
        """Fail."""
        raise ToolException("warehouse offline")

    failing = StructuredTool.from_function(fail, handle_tool_error=True)
    for result in (harness.decide(failing, {}, ACCEPT), harness.handle(failing, {}, accept_all)):
        assert (result.content, result.status) == ("warehouse offline", "error")


class Delivery(BaseModel):
    day: datetime.date = Field(alias="deliveryDay")
    item: Sku
    pence: int

    @field_validator("pence")
    @classmethod
    def from_pounds(cls, pounds):
        return pounds * 100


def test_rich_arguments_are_shown_as_plain_data_and_converted_only_once(harness):
    @tool(args_schema=Delivery)
    def deliver(day, item, pence) -> str:
        """Book a delivery."""
        return f"{day:%A} {item.sku} {pence}"

    args = {"deliveryDay": "2026-01-05", "item": {"sku": "A7"}, "pence": 3}
    request = harness.pause(harness.decorate(deliver), args)
    assert request["action_request"]["args"] == args | {"pence": 300}
    assert harness.resume(ACCEPT).content == "Monday A7 300"
