"""What to say about a run's settings: which are unusual, and which the dialect cannot send."""

from functools import cache

from courseapp.engine.runtime.config import Config
from courseapp.engine.runtime.providers import received
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Request, Tool, ToolChoice

# By badge, the settings that some dialect cannot send.
_SETTING_OF = {
    "tool_choice: none": "tool_choice",
    "no parallel calls": "parallel",
    "strict": "strict",
}


@cache
def missing_from(dialect: Dialect) -> dict[str, str]:
    """Explain each setting that this dialect cannot send, by its name."""
    tools: list[Tool] = [Tool(name="probe", schema={"type": "object"}, strict=True)]
    serial = received(Request(tools=[*tools], parallel=False), dialect)
    barred = received(Request(tools=[*tools], tool_choice=ToolChoice(mode="none")), dialect)
    name = dialect.short_label
    lost = {
        "tool_choice": (barred.tool_choice or ToolChoice()).mode != "none"
        and f"{name} has no way to forbid calls, so “none” is not sent. Switch the tools off.",
        "parallel": serial.parallel is not False
        and f"{name} has no way to forbid parallel calls, so the model may still make them.",
        "strict": not serial.functions[0].strict
        and f"{name} has no strict flag for a tool, so it is not sent.",
        "max_tokens": serial.max_tokens
        and f"{name} insists on a limit, so without one {serial.max_tokens:,} is sent.",
    }
    return {setting: sentence for setting, sentence in lost.items() if isinstance(sentence, str)}


def badges(config: Config, dialect: Dialect) -> dict[str, str]:
    """Label each setting that is not the usual one, with the reason if it has no effect."""
    missing, tools = missing_from(dialect), config.offered.values()
    is_unusual = {
        f"model: {config.model}": config.real or config.model != "mock",
        f"tool_choice: {config.forced_tool or config.tool_choice}": config.tool_choice != "auto",
        "streaming": config.stream,
        "no parallel calls": not config.parallel,
        "strict": any(tool.strict for tool in tools),
        f"limit: {config.max_tokens} tokens": config.max_tokens is not None,
        f"user: {config.user}": config.user != "customer",
        f"review: {config.review}": config.review != "always",
        "you are the runtime": config.manual,
        **{f"{tool.name}: {tool.fault}": tool.fault != "none" for tool in tools},
    }
    return {
        label: missing.get(_SETTING_OF.get(label, ""), "")
        for label in is_unusual
        if is_unusual[label]
    }
