import asyncio
import os
import subprocess
import sys
import threading

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tools import BaseTool, StructuredTool, tool
from langgraph.types import interrupt

from courseapp.tool_calling import InterruptParams, human_in_the_loop, human_in_the_loop_async

ORDER = {"order_id": "A1", "amount": 40}


async def notify(text: str) -> str:
    """Send a message."""
    return f"sent {text}"


async def accept_later(params):
    return await params["tool"].ainvoke(params["tool_call_args"])


def test_bare_and_called_forms_both_give_a_tool(harness, refund):
    for made in (harness.decorate(refund), harness.decorate()(refund)):
        assert isinstance(made, BaseTool)
        assert (made.name, made.description) == ("refund", "Refund an order.")


def test_a_handler_gets_the_three_params_and_gives_the_result(harness, refund, refunds):
    original, seen = tool(refund), []
    reviewed = harness.decorate(handler=lambda params: seen.append(params) or {"ok": 0})(original)
    assert harness.invoke(reviewed, ORDER) == {"ok": 0}
    assert seen == [{"tool_call_name": "refund", "tool_call_args": ORDER, "tool": original}]
    assert seen[0].keys() == InterruptParams.__required_keys__
    assert refunds == []


def test_a_handler_may_call_interrupt_itself(harness, refund):
    def ask(params):
        return params["tool"].invoke(params["tool_call_args"]) if interrupt("Sure?") else "No."

    assert harness.pause(harness.decorate(refund, handler=ask), ORDER) == "Sure?"
    assert harness.resume("yes").content == "refunded 40 on A1"


def test_two_reviews_can_be_stacked(harness, refund):
    harness.pause(harness.decorate(harness.decorate(refund), report_edits=False), ORDER)
    harness.resume({"type": "edit", "args": ORDER | {"amount": 5}})
    assert harness.resume({"type": "accept"}).content == "refunded 5 on A1"


def test_the_tools_own_callbacks_fire_once(harness, refund):
    started = []

    class Listener(BaseCallbackHandler):
        def on_tool_start(self, serialized, input_str, **kwargs):
            started.append(kwargs["inputs"])

    original = StructuredTool.from_function(refund, callbacks=[Listener()])
    harness.decide(original, ORDER, {"type": "accept"})
    assert started == [ORDER]


def test_the_function_attribute_is_no_way_round_the_review(harness, refund, refunds):
    with pytest.raises(TypeError, match="under review"):
        harness.decorate(refund).func(**ORDER)
    assert refunds == []


@pytest.mark.parametrize("harness", ["async"], indirect=True)
def test_an_async_function_is_reviewed_in_a_graph(harness):
    assert harness.decide(notify, {"text": "hi"}, {"type": "accept"}).content == "sent hi"


@pytest.mark.parametrize("handler", [accept_later, lambda params: accept_later(params)])
def test_the_async_decorator_awaits_what_a_handler_returns(handler):
    reviewed = human_in_the_loop_async(notify, handler=handler)
    assert asyncio.run(reviewed.ainvoke({"text": "hi"})) == "sent hi"


def test_an_async_handler_keeps_the_artifact():
    @human_in_the_loop_async(handler=accept_later)
    @tool(response_format="content_and_artifact")
    async def receipt() -> tuple[str, int]:
        """Print a receipt."""
        return "printed", 7

    call = {"type": "tool_call", "name": "receipt", "args": {}, "id": "call_1"}
    assert asyncio.run(receipt.ainvoke(call)).artifact == 7


def test_a_plain_handler_does_not_block_the_event_loop():
    reviewed = human_in_the_loop_async(notify, handler=lambda params: threading.get_ident())
    assert asyncio.run(reviewed.ainvoke({"text": "hi"})) != threading.get_ident()


@pytest.mark.parametrize("target", [notify, tool(notify), human_in_the_loop_async(notify)])
def test_the_sync_decorator_refuses_async_tools_at_once(target):
    with pytest.raises(TypeError, match="notify is async: use human_in_the_loop_async"):
        human_in_the_loop(target)


def test_the_sync_decorator_refuses_an_async_handler_at_once():
    with pytest.raises(TypeError, match="handler is async"):
        human_in_the_loop(handler=accept_later)


def test_an_async_tool_says_how_to_call_it():
    with pytest.raises(NotImplementedError, match="ainvoke"):
        human_in_the_loop_async(notify).invoke({"text": "hi"})


def test_a_name_in_place_of_a_function_is_refused(harness):
    with pytest.raises(TypeError, match="function or a BaseTool, not str"):
        harness.decorate("refund")


def test_importing_the_helpers_loads_neither_django_nor_langgraph():
    script = "import sys, courseapp.tool_calling; print({'django', 'langgraph'} & {*sys.modules})"
    env = {key: value for key, value in os.environ.items() if key != "DJANGO_SETTINGS_MODULE"}
    assert subprocess.check_output([sys.executable, "-c", script], env=env).strip() == b"set()"
