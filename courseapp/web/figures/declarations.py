"""Figures of how tools are offered."""

from dataclasses import replace

from django.utils.safestring import SafeString

from courseapp.engine.mock.model import respond
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Message, Request, Text, Tool, ToolChoice
from courseapp.web.figures.locate import paths_to, pruned_to
from courseapp.web.figures.spec import FigureSpec
from courseapp.web.ui.payload import render_payload

SMALL_TALK = "Thanks, that is all."


def morph(spec: FigureSpec, dialect: Dialect) -> SafeString:
    """Draw one declaration in every dialect, highlighting its name, description and schema."""
    tools = spec.exchanges(dialect)[0].request.functions
    tool = next((tool for tool in tools if spec.tool in (None, tool.name)), None)
    if tool is None:
        raise spec.needs(f"the tool '{spec.tool}'" if spec.tool else "a tool")
    tabs = [
        {"label": other.short_label, "open": other is dialect, "html": _declaration(tool, other)}
        for other in DIALECTS.values()
    ]
    return spec.render("morph", tabs=tabs, legend="Show the declaration for")


def choice(spec: FigureSpec, dialect: Dialect) -> SafeString:
    """Draw the replies to a question and to small talk under each tool choice."""
    request = spec.exchanges(dialect)[0].request
    if not request.functions:
        raise spec.needs("a tool")
    forced = request.functions[-1].name
    settings = {
        "Model decides": ToolChoice(mode="auto"),
        "Must call": ToolChoice(mode="required"),
        "Named tool": ToolChoice(mode="required", names=[forced]),
        "No calls": ToolChoice(mode="none"),
    }
    tabs = [
        {"label": label, "open": setting.mode == "auto"}
        | _outcomes(replace(request, tool_choice=setting), dialect)
        for label, setting in settings.items()
    ]
    return spec.render("choice", tabs=tabs, legend="Tool choice", dialect=dialect)


def _declaration(tool: Tool, dialect: Dialect) -> SafeString:
    body = dialect.encode_request(Request(tools=[tool]))
    [decoded] = dialect.decode_request(body).functions
    key = decoded.path[0]
    owner = next(paths_to(tool.name, body))[:-1]
    shared = [(*owner, "name"), (*owner, "description"), decoded.schema_path]
    return render_payload({key: body[str(key)]}, title=dialect.label, focus=shared)


def _outcomes(request: Request, dialect: Dialect) -> dict[str, object]:
    body = dialect.encode_request(request)
    if dialect.decode_request(body).tool_choice != request.tool_choice:
        return {"unsupported": True}
    remark = Message(role="user", parts=[Text(text=SMALL_TALK)])
    turns = [request, replace(request, messages=[*request.messages[:-1], remark])]
    setting = pruned_to(body, dialect.tool_choice_path)
    return {
        "setting": render_payload(setting, title="In the request"),
        "turns": [(turn.messages[-1].text, respond(turn, dialect).message) for turn in turns],
    }
