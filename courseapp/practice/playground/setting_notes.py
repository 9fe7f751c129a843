"""What to say about a run's settings: which are unusual, and which the dialect cannot send."""

from dataclasses import dataclass
from functools import cache

from courseapp.engine.runtime.config import Config
from courseapp.engine.runtime.providers import received
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Request, Tool, ToolChoice


@dataclass(frozen=True)
class Badge:
    label: str
    # Why the setting has no effect, if it has none.
    ignored: str = ""


@cache
def missing_from(dialect: Dialect) -> dict[str, str]:
    """By setting, a sentence for each one that does not survive being sent in this dialect."""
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


def badges(config: Config, dialect: Dialect) -> list[Badge]:
    """A badge for each setting that is not the usual one."""
    missing, tools = missing_from(dialect), config.offered.values()
    barred = missing.get("tool_choice", "") if config.tool_choice == "none" else ""
    choice = f"tool_choice: {config.forced_tool or config.tool_choice}"
    applies = {
        Badge(f"model: {config.model}"): config.real or config.model != "mock",
        Badge(choice, barred): config.tool_choice != "auto",
        Badge("streaming"): config.stream,
        Badge("no parallel calls", missing.get("parallel", "")): not config.parallel,
        Badge("strict", missing.get("strict", "")): any(tool.strict for tool in tools),
        Badge(f"limit: {config.max_tokens} tokens"): config.max_tokens is not None,
        Badge(f"user: {config.user}"): config.user != "customer",
        Badge(f"review: {config.review}"): config.review != "always",
        Badge("you are the runtime"): config.manual,
        **{Badge(f"{tool.name}: {tool.fault}"): tool.fault != "none" for tool in tools},
    }
    return [badge for badge, is_unusual in applies.items() if is_unusual]
