"""Formats that are recognised and not read, each with the way to get something that is."""

import re

_FROM_THE_LOG = "Set `OPENAI_LOG` or `ANTHROPIC_LOG` to `debug`, and paste the logged request."
_MAX_SEARCHED_LENGTH = 200_000
# Each row is what gives the format away, its name, and what to do. The first that fits is taken.
_DECLINED = (
    (
        r"== (?:Human|Ai|Tool) Message ==| additional_kwargs=\{",
        "LangChain's messages, printed in a form that leaves out roles or ids",
        "Paste the output of `print(repr(messages))` instead.",
    ),
    (
        r"AgentRunResult\(|DeferredToolRequests\(",
        "the result of a Pydantic AI run, which prints no history",
        "Paste `result.all_messages_json()` instead.",
    ),
    (
        r'"(?:resourceSpans|traceId|span_id)"|gen_ai\.\w+\.|openinference\.span',
        "a trace that holds no model's messages in its attributes",
        "Export the model's span with its content, which "
        "`OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT` usually turns on.",
    ),
    (
        r"""["']jsonrpc["']|["']method["']: ?["']tools/|CallToolResult\(""",
        "JSON-RPC between a client and a server, such as MCP's, which no model sees",
        "Paste the answer to `tools/list`, or the request that your client sent to the model.",
    ),
    (r'"TOOL_CALL_(?:START|ARGS)"', "an AG-UI event stream", _FROM_THE_LOG),
    (
        "toolCallId",
        "parts of a Vercel AI SDK run, without their messages",
        "Paste `JSON.stringify([...messages, ...result.response.messages])` instead.",
    ),
    (
        r'"(?:conversation\.item\.|session\.(?:update|created))',
        "a Realtime API session",
        _FROM_THE_LOG,
    ),
    (
        r"""thread\.run|["']asst_\w|submit_tool_outputs""",
        "a run of the Assistants API",
        _FROM_THE_LOG,
    ),
    (r"ToolCallRequestEvent|FunctionExecutionResult", "an AutoGen history", _FROM_THE_LOG),
    (r"FunctionCallContent|ChatMessageContent", "a Semantic Kernel history", _FROM_THE_LOG),
    (r"MessageRole\.[A-Z]|block_type", "a LlamaIndex history", _FROM_THE_LOG),
    (r"ChatRole\.[A-Z]", "a Haystack history", _FROM_THE_LOG),
    (r"n8n-nodes-", "an n8n workflow", "Paste the input of its chat model node, from a run's log."),
    (
        r'"from": ?"(?:human|gpt)"',
        "training data in ShareGPT's format",
        "Convert it to Chat's `messages` and `tools`, one example a line.",
    ),
    (
        r'^[\s{"]*+(?:openapi|swagger|\$schema|\$defs|properties|type": ?"object)\b',
        "a schema or an OpenAPI document, and not a tool",
        'Paste it as a tool: `{"name": …, "description": …, "parameters": …}`.',
    ),
    (
        r"(?m)^(?:from [\w.]+ import |import [\w{*]|(?:async )?(?:def|function) \w|const \w+ =)",
        "source code, which is never run here",
        _FROM_THE_LOG,
    ),
)


def why_declined(text: str) -> str | None:
    """Return a message that names the text's format, if it is one of those that are not read."""
    for mark, name, advice in _DECLINED:
        if re.search(mark, text[:_MAX_SEARCHED_LENGTH]):
            return f"This looks like {name}. It is a format that is not read here. {advice}"
    return None
