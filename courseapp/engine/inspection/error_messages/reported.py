"""Messages from frameworks, coding agents and further servers, which no profile sends.

Each row is a rule, the dialect that the message is met in if there is just one, and its words.
"""

_CHAT = "openai-chat"
_COUNT = "Not the same number of function calls and responses"
_MISMATCH = "tool call and result not match"
_CONCURRENCY = "due to tool use concurrency issues"
_NOT_BOTH = "Assistant message must have either content or tool_calls, but not both."
_THINKING_FIRST = "If an assistant message contains any thinking blocks, the first block must be"

REPORTED = (
    # LangGraph, the Vercel AI SDK, Pydantic AI and Claude Code.
    ("unanswered-call", "", "Found AIMessages with tool_calls that do not have a corresponding"),
    ("unanswered-call", "", "Tool result is missing for tool call {ids}"),
    ("unanswered-call", "", "Tool results are missing for tool calls {ids}"),
    ("unanswered-call", "", "ToolInvocation must have a result"),
    ("unanswered-call", "", "when the message history contains unprocessed tool calls"),
    ("unanswered-call", "anthropic", _CONCURRENCY),
    ("result-not-adjacent", "anthropic", _CONCURRENCY),
    ("duplicate-call-id", "", "Model reused a tool call ID for a different invocation"),
    # Anthropic's earlier words.
    ("unanswered-call", "anthropic", "Did not find {n} `tool_result` block(s) at the beginning"),
    ("orphan-result", "anthropic", "block(s) provided when previous message does not contain any"),
    # Servers that speak Chat.
    ("unanswered-call", _CHAT, _COUNT),
    ("orphan-result", _CHAT, _COUNT),
    ("orphan-result", _CHAT, "Messages with role 'tool' must be a response to a preceding message"),
    ("orphan-result", _CHAT, "Unexpected role 'tool' after role"),
    ("orphan-result", _CHAT, "Unexpected tool call id {id} in tool results"),
    ("orphan-result", _CHAT, "Message has tool role, but there was no previous assistant message"),
    ("orphan-result", "", "tool result's tool id({id}) not found"),
    ("orphan-result", _CHAT, "tool_call_id is not found"),
    ("missing-call-id", _CHAT, "tool_call_id is not found"),
    ("missing-reasoning", _CHAT, "Missing `reasoning_content` field in the assistant message"),
    ("result-not-adjacent", "", "tool call result does not follow tool call"),
    ("unanswered-call", "openai-responses", "No tool output found for tool call {id}"),
    ("wrong-call-shape", _CHAT, "function/name/arguments cannot be empty"),
    ("malformed-arguments", _CHAT, "parameter of the code model must be in JSON format"),
    ("malformed-arguments", _CHAT, "invalid tool call arguments"),
    ("malformed-arguments", "", "invalid function arguments json string"),
    ("unanswered-call", "", _MISMATCH),
    ("orphan-result", "", _MISMATCH),
    ("invalid-call-id", "", "invalid params, tool call id is invalid"),
    ("strict-schema", _CHAT, "Tools with mixed values for 'strict' are not allowed"),
    ("empty-text-block", _CHAT, "Each message must have at least one content element"),
    ("empty-message", _CHAT, "the message at position {n} with role 'user' must not be empty"),
    # Mistral's older models take no text beside a call, and say the same of a turn with neither.
    ("template-refused", _CHAT, _NOT_BOTH),
    ("empty-message", _CHAT, _NOT_BOTH),
    ("roles-not-alternating", "", "roles must alternate"),
    ("roles-not-alternating", "bedrock", "A conversation must alternate between user and"),
    ("roles-not-alternating", _CHAT, "Expected last role User or Tool"),
    ("template-refused", _CHAT, "Cannot pass both content and thinking in an assistant message"),
    ("template-refused", _CHAT, "Can only get item pairs from a mapping"),
    # Reasoning state from another account, model or provider.
    ("altered-reasoning", "gemini", "Corrupted thought signature"),
    ("altered-reasoning", "gemini", "Invalid thought signature"),
    ("altered-reasoning", "openai-responses", "Encrypted content could not be decrypted"),
    # A thinking block that is out of its place.
    ("altered-reasoning", "anthropic", _THINKING_FIRST),
    ("missing-reasoning", "anthropic", _THINKING_FIRST),
    # Chat's result, sent to another API.
    ("wrong-result-shape", "anthropic", 'Unexpected role "tool". Allowed roles are'),
    ("wrong-result-shape", "openai-responses", "Invalid value: 'tool'. Supported values are"),
    # Whatever reason follows.
    ("invalid-schema", "", "Invalid schema for function"),
    ("invalid-schema", _CHAT, "is not a valid moonshot flavored json schema"),
    # The model's own call was unusable.
    ("failed-generation", _CHAT, "tool_use_failed"),
    ("failed-generation", _CHAT, "Failed to call a function. Please adjust your prompt."),
    ("failed-generation", _CHAT, "Tool call validation failed"),
    ("undeclared-call", _CHAT, "attempted to call tool '{id}' which was not in request.tools"),
    ("arguments-break-schema", _CHAT, "parameters for tool {id} did not match schema: errors:"),
    ("failed-generation", _CHAT, "Tool choice is required, but model did not call a tool"),
    ("failed-generation", _CHAT, "error parsing tool call"),
    ("failed-generation", _CHAT, "Failed to parse tool call arguments as JSON"),
    ("failed-generation", _CHAT, "Model response did not respect the required format"),
    ("stream-index-clash", _CHAT, "InvalidResponseDataError: Expected 'id' to be a string"),
    ("failed-generation", "gemini", "MALFORMED_FUNCTION_CALL"),
    ("failed-generation", "bedrock", "Model produced invalid sequence as part of ToolUse"),
    # Built-in tools beside functions.
    ("incompatible-with-tools", "gemini", "Tool use with function calling is unsupported"),
    ("incompatible-with-tools", "gemini", "Calling) cannot be combined in the same request"),
    # The model takes tools, but cannot be made to call one.
    ("forced-choice-unsupported", "bedrock", "doesn't support the toolConfig.toolChoice"),
    ("forced-choice-unsupported", _CHAT, "Tool choice must be 'auto' when tools are provided"),
    # The model or its server takes no tools.
    ("tools-unsupported", _CHAT, "does not support tools"),
    ("tools-unsupported", _CHAT, "No endpoints found that support tool use"),
    ("tools-unsupported", _CHAT, "tool choice requires --enable-auto-tool-choice"),
    ("tools-unsupported", _CHAT, "tools param requires --jinja flag"),
    ("tools-unsupported", _CHAT, "does not support Function Calling"),
    ("tools-unsupported", _CHAT, "`tool calling` is not supported with this model"),
    ("tools-unsupported", "gemini", "Function calling is not enabled for"),
    ("tools-unsupported", "bedrock", "This model doesn't support tool use"),
    ("tools-unsupported", "bedrock", "extraneous key [toolResult] is not permitted"),
)
