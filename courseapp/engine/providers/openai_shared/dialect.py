"""What OpenAI's two APIs have in common."""

from collections.abc import Callable

from courseapp.engine.wire.codec.codec import present
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.codec.sse import SSEDialect
from courseapp.engine.wire.dialect import BaseURLSetting
from courseapp.engine.wire.findings import DecodeError, Refusal
from courseapp.engine.wire.transcript import JSONObject, Mode, OutputFormat, Role, ToolChoice, Usage

# Replies are deterministic, so they all bear one date: the first second of 2026.
CREATED = 1767225600
MODEL_PREFIXES = ("gpt-", "chatgpt-", "o1", "o3", "o4")
ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
}
OTHER_FIELDS: dict[str, type] = {
    "temperature": float,
    "top_p": float,
    "n": int,
    "seed": int,
    "user": str,
    "metadata": dict,
    "response_format": dict,
    "text": dict,
    "include": list,
    "logit_bias": dict,
    "frequency_penalty": float,
    "presence_penalty": float,
}
_MODES: dict[str, Mode] = {"auto": "auto", "required": "required", "none": "none"}
# Any other unknown type may be a built-in tool's. These are Anthropic's, or a mode in an object.
_NOT_CHOICE_TYPES = ("any", "tool", *_MODES)


class OpenAIDialect(SSEDialect):
    call_id_prefix = "call_"
    string_arguments = True
    required_fields = ("model",)
    base_url_setting = BaseURLSetting("OPENAI_BASE_URL", "/v1")

    def encode_refusal(self, refusal: Refusal) -> tuple[JSONObject, dict[str, str]]:
        limited = refusal.status == 429
        kind = "server_error" if refusal.status >= 500 else "invalid_request_error"
        limited_by = "tokens" if "(TPM)" in refusal.message else "requests"
        error = {
            "message": refusal.message,
            "type": limited_by if limited else kind,
            "param": refusal.param,
            "code": refusal.code or ("rate_limit_exceeded" if limited else None),
        }
        return {"error": error}, refusal.headers


def read_tool_choice(body: Fields, inside: Callable[[Fields, str], Fields]) -> ToolChoice | None:
    """Read a tool choice. `inside` opens an object that Chat nests and Responses keeps flat."""
    value = body.value("tool_choice")
    if value is None:
        return None
    if isinstance(value, str):
        return ToolChoice(mode=_choice_mode(body), path=("tool_choice",))
    at = body.child("tool_choice")
    mode: Mode = "required"
    chosen = [at]
    if at.value("type") is None and "function" in at.raw:
        return ToolChoice(mode=mode, names=[at.child("function").need("name", str)], path=at.path)
    if (kind := at.need("type", str)) in _NOT_CHOICE_TYPES:
        forms = "send 'auto', 'required' or 'none' as a string, or name a function"
        raise DecodeError(at.path_to("type"), f"{kind!r} is not a type of choice: {forms}")
    if kind == "allowed_tools":
        allowed = inside(at, "allowed_tools")
        mode, chosen = allowed.choice("mode", _MODES), list(allowed.each("tools"))
    functions = (inside(tool, "function") for tool in chosen if tool.value("type") == "function")
    return ToolChoice(mode=mode, names=[f.need("name", str) for f in functions], path=at.path)


def _choice_mode(body: Fields) -> Mode:
    """Read the tool choice's mode, Mistral's "any" too, which is left for the rules to judge."""
    return "required" if body.value("tool_choice") == "any" else body.choice("tool_choice", _MODES)


def write_tool_choice(
    choice: ToolChoice | None, typed: Callable[[str, JSONObject], JSONObject]
) -> str | JSONObject | None:
    if choice is None:
        return None
    if not choice.names or choice.mode == "none":
        return choice.mode
    tools = [typed("function", {"name": name}) for name in choice.names]
    if choice.forced:
        return tools[0]
    return typed("allowed_tools", {"mode": choice.mode, "tools": tools})


def read_output_format(at: Fields, inside: Callable[[Fields, str], Fields]) -> OutputFormat | None:
    """Read a demand for JSON. `inside` is as for `read_tool_choice`."""
    kind = at.get("type", str)
    if kind != "json_schema":
        return OutputFormat(path=at.path) if kind == "json_object" else None
    about = inside(at, "json_schema")
    return OutputFormat(
        schema=about.value("schema"),
        name=about.get("name", str),
        description=about.get("description", str),
        strict=about.get("strict", bool),
        path=at.path,
    )


def write_output_format(
    output: OutputFormat | None, typed: Callable[[str, JSONObject], JSONObject]
) -> JSONObject | None:
    if output is None or output.schema is None:
        return {"type": "json_object"} if output else None
    about = present(name=output.name or "response", description=output.description)
    return typed("json_schema", about | present(strict=output.strict, schema=output.schema))


def read_usage(at: Fields, read: str, written: str) -> Usage:
    return Usage(
        input_tokens=at.count(read),
        output_tokens=at.count(written),
        cached_tokens=at.child(f"{read}_details").count("cached_tokens"),
        reasoning_tokens=at.child(f"{written}_details").count("reasoning_tokens"),
    )
