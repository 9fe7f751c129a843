"""Output tools: declarations whose arguments are the answer, and which nothing executes."""

from courseapp.engine.mock.reading import ToolSketch, Turn, words

_VERBS = (words.FETCHING | words.DESTRUCTIVE) - {"change", "charge", "refund", "transfer"}
_VERBS |= words.vocabulary("add calculate convert create run search send set track write")


def output_tools(tools: list[ToolSketch], turn: Turn, *, is_required: bool) -> list[ToolSketch]:
    """Returns those that say that they are, or that are named and offered as only those are."""
    return [
        tool
        for tool in tools
        if tool.is_declared_output or (is_required and _is_used_as_one(tool, tools, turn))
    ]


def _is_used_as_one(tool: ToolSketch, tools: list[ToolSketch], turn: Turn) -> bool:
    """Whether, where a call is required, it names a thing and not something to do."""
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
        return tool is tools[-1] or not all(each.name[0].isupper() for each in tools if each.name)
    steps = [step for step in turn.steps if step.call.name != tool.name]
    keys = {keys[-1] for step in steps for keys, _ in step.facts if keys}
    takes_results = any(each.path[-1] in keys and each.kind != "id" for each in tool.fields)
    return takes_results and not tool.action and len(steps) == len(turn.steps)
