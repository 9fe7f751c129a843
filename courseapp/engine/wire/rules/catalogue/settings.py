"""Rules on the choice of tool, and on what else a request asks for."""

from courseapp.engine.wire.rules.rule import Rule, Variant

RULES = (
    Rule(
        id="tool-choice-undeclared",
        title="The tool choice names an undeclared tool",
        cause="The tools were renamed, prefixed or filtered, and the choice was not.",
        fix="Name a tool from this request's own list.",
        lesson="declaring-tools",
        passage="tool-choice",
        why_left="Nothing shows which tool was meant.",
        is_mendable=False,
        details="name",
        variants={"": Variant("The tool choice names {name}, which is not among the tools.")},
    ),
    Rule(
        id="forced-choice-unsupported",
        title="This model cannot be forced to call a tool",
        cause="Several recent Claude models refuse a forced call, and so does any Claude model "
        "with manual thinking enabled. On Bedrock, some other families do too.",
        fix="Let the model choose, ask for the tool in the prompt, and check that it was called.",
        lesson="declaring-tools",
        passage="tool-choice",
        why_left="Changing the choice or the model is your decision.",
        is_mendable=False,
        details="model",
        default=None,
        variants={
            "": Variant("The tool choice forces a call, which {model} does not allow."),
            "thinking": Variant("The tool choice forces a call while thinking is enabled."),
        },
    ),
    Rule(
        id="missing-tools",
        title="No tools are declared",
        cause="The tools were left off a follow-up request, often the one that asks for a summary "
        "or a final answer.",
        fix="Send the declarations with every request of the conversation.",
        lesson="round-trip",
        passage="stateless",
        why_left="The declarations are not in the request.",
        default=None,
        variants={
            "": Variant("The history holds calls or results, but the request declares no tools."),
            "config": Variant(
                "The request has a function calling config, but its only tools are built in.",
                "Leave the config out, or declare a function.",
                special=True,
            ),
            "choice": Variant(
                "The request has a tool choice but declares no tools.",
                "Send the tools too, or leave the tool choice out.",
            ),
        },
    ),
    Rule(
        id="tools-need-responses",
        title="This model takes tools only on the Responses API",
        cause="Recent OpenAI reasoning models refuse function tools on Chat Completions while "
        "they are reasoning.",
        fix='Use the Responses API. Some of these models also take `reasoning_effort: "none"`.',
        lesson="declaring-tools",
        passage="five-wires",
        why_left="Changing the API or the model is your decision.",
        is_mendable=False,
        details="model",
        default=None,
        variants={
            "": Variant("The model {model} cannot reason and use tools on this API."),
            "always": Variant(
                "The model {model} always reasons, so it cannot use tools on this API.",
                "Use the Responses API.",
            ),
        },
    ),
    Rule(
        id="incompatible-with-tools",
        title="A setting cannot be combined with these tools",
        cause="Each setting is legal by itself, but this model cannot honour both at once.",
        fix="Give up one of the two, or use a model that takes both.",
        lesson="declaring-tools",
        passage="tool-choice",
        why_left="Only you know which of the two can go.",
        is_mendable=False,
        details="model",
        default=None,
        variants={
            "json-output": Variant(
                "The request asks for JSON output beside its tools, which {model} does not allow.",
                "Take the answer from an output tool, or ask for JSON in a last request without "
                "tools.",
                special=True,
            ),
            "forced-thinking": Variant(
                "The tool choice forces a call while the model is thinking.",
                'Let the model choose, or send `"thinking": {"type": "disabled"}`.',
                special=True,
            ),
            "search": Variant(
                "The request offers the built-in search beside its own functions.",
                "From Gemini 3, set `toolConfig.includeServerSideToolInvocations`, which Vertex "
                "does not need. On an older model, search in a request of its own.",
                special=True,
            ),
            "deferred": Variant(
                "Tools are deferred, but nothing is left that could load them.",
                "Declare a search tool, and do not defer that one.",
                special=True,
            ),
        },
    ),
    Rule(
        id="too-many-tools",
        title="There are too many tools",
        cause="Every tool of every connected MCP server goes out with every request.",
        fix="Send only the tools that the task needs, or let the model search for them.",
        lesson="declaring-tools",
        passage="mcp",
        why_left="Only you know which tools can go.",
        is_mendable=False,
        details="count most",
        default=None,
        variants={"": Variant("The request declares {count} tools, and this API takes {most}.")},
    ),
    Rule(
        id="empty-tools",
        title="The list of tools is empty",
        cause="An agent without tools sends its default, an empty list. OpenAI overlooks that; "
        "vLLM and Bedrock do not.",
        fix="Leave the field out when there are no tools.",
        lesson="declaring-tools",
        passage="five-wires",
        default=None,
        variants={"": Variant("The request has a `tools` list with nothing in it.")},
    ),
    Rule(
        id="tools-unsupported",
        title="This model takes no tools",
        cause="The model's chat template has no place for tools, or the server was started without "
        "a parser for its calls. The request itself may be sound.",
        fix="Choose a model that was trained for tools. On vLLM, also pass "
        "`--enable-auto-tool-choice` and `--tool-call-parser`.",
        lesson="round-trip",
        passage="contract",
        details="model",
        default=None,
        variants={"": Variant("The server says that this model cannot be given tools.")},
    ),
    Rule(
        id="template-refused",
        title="The model's chat template refused the conversation",
        cause="An open model's server renders the messages through a template, which may have no "
        "place for parallel calls, for text beside a call, or for arguments as a string. It often "
        "answers 500, but sending the request again will not help.",
        fix="Read the template's own words in the error. Reshape the messages to suit it, or give "
        "the server a template that was written for tools.",
        lesson="round-trip",
        passage="contract",
        default=None,
        variants={"": Variant("The server could not render these messages for this model.")},
    ),
)
