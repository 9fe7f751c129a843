"""Output tools: declarations whose arguments are the answer, and which nothing executes."""

from courseapp.engine.mock.reading import ToolSketch, Turn, words

_VERBS = (words.FETCHING | words.DESTRUCTIVE) - {"change", "charge", "refund", "transfer"}
_VERBS |= words.vocabulary("add calculate convert create run search send set track write")


def output_tools(tools: list[ToolSketch], turn: Turn, *, is_required: bool) -> list[ToolSketch]:
    """Return those that say that they are, or that are named and offered as only those are."""
    return [
        tool
        for tool in tools
        if tool.is_declared_output or (is_required and _is_used_as_one(tool, tools, turn))
    ]


def _is_used_as_one(tool: ToolSketch, tools: list[ToolSketch], turn: Turn) -> bool:
    """Tell whether, where a call is required, it names a thing and not something to do."""
    name = words.split(tool.name[:100])
    if not name or name[0] in _VERBS or tool.hands_off or not tool.fields:
        return False
    if name[0] == "json":
        # What an adapter, such as LiteLLM's, makes of a request for JSON.
        return name[1:2] in (["tool"], ["output"], ["schema"])
    if name[0] == "extract" or name == ["submit"]:
        return len(tools) == 1
    if tool.name[0].isupper() and "_" not in tool.name:
        # Frameworks name it after the answer's class, and add it after the real tools.
        return tool is tools[-1] or not all(other.name[:1].isupper() for other in tools)
    return not tool.action and _takes_results(tool, turn)


def _takes_results(tool: ToolSketch, turn: Turn) -> bool:
    keys = {keys[-1] for step in turn.steps for keys, _ in step.facts if keys}
    takes_results = any(field.path[-1] in keys and field.kind != "id" for field in tool.fields)
    return takes_results and all(step.call.name != tool.name for step in turn.steps)
