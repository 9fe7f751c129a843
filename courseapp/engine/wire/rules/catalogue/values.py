"""Rules on the ids, arguments and payloads inside calls and results."""

from courseapp.engine.wire.rules.rule import Rule, Variant

RULES = (
    Rule(
        id="missing-call-id",
        title="A call or result has no id",
        cause="Messages were saved as role and content alone, or a stream handler overwrote the "
        "id with the empty one from a later fragment.",
        fix="Keep the id that came with the call, and quote it in the result.",
        lesson="round-trip",
        passage="call-id",
        why_left="It could belong to more than one call, or to none.",
        details="name",
        variants={
            "": Variant("This result does not say which call it answers."),
            "call": Variant("The call to {name} has no id for a result to quote."),
        },
    ),
    Rule(
        id="invalid-call-id",
        title="An id is too long or has illegal characters",
        cause="The history was made by another provider, or a gateway packed its own data into "
        "the id.",
        fix="Map the id to a legal one, in the call and in its result alike.",
        lesson="the-loop-in-production",
        passage="switching",
        why_left="This id has another fault, which has to be settled first.",
        details="length limits",
        default=None,
        variants={
            "": Variant("The id {id} has a character that this API refuses. It takes {limits}."),
            "length": Variant("The id is {length} characters long. This API takes {limits}."),
            "result": Variant("This result quotes an id that the API refuses. It takes {limits}."),
        },
    ),
    Rule(
        id="malformed-arguments",
        title="Arguments are not one JSON object",
        cause="The reply was cut off, the fragments of two calls were joined, the text was encoded "
        "twice, or a call without parameters was stored as an empty string. OpenAI itself may "
        "accept this; clients and stricter compatible servers do not.",
        fix="Never run such a call. Ask again with a higher token limit, or answer it with an "
        "error result.",
        lesson="reading-the-reply",
        passage="truncation",
        why_left="What the model meant to write is not in the request.",
        details="name",
        variants={
            "": Variant("The arguments of {name} do not parse as exactly one JSON object."),
            "empty": Variant(
                "The arguments of {name} are an empty string, which is not JSON.",
                'Send "{}" for a call without arguments.',
            ),
            "twice": Variant(
                "The arguments of {name} were encoded as JSON twice.",
                "The arguments arrive as JSON text already: replay them without encoding again.",
            ),
        },
    ),
    Rule(
        id="arguments-wrong-type",
        title="Arguments have the wrong type",
        cause="OpenAI's APIs carry arguments as JSON text and the others as an object. They were "
        "parsed in place to run the tool, or copied from another provider's history.",
        fix="Replay arguments in the form in which they arrived, and parse a copy.",
        lesson="reading-the-reply",
        passage="arguments",
        why_left="The value does not hold an object of arguments.",
        details="name",
        variants={
            "": Variant("The arguments of {name} must be a string of JSON, but are an object."),
            "string": Variant("The arguments of {name} must be a string of JSON text."),
            "object": Variant("The arguments of {name} must be a JSON object."),
        },
    ),
    Rule(
        id="result-wrong-type",
        title="A result has the wrong type",
        cause="The tool's return value went into the result as it was, without being serialised "
        "or wrapped.",
        fix="Send a string on OpenAI and Anthropic, an object on Gemini and a list of blocks on "
        "Bedrock.",
        lesson="round-trip",
        passage="four-messages",
        why_left="There is no output to send, and none will be invented.",
        details="kind ref value",
        variants={
            "": Variant("The payload of this result is not of a type that the API takes."),
            "records": Variant(
                "This result is a list of the tool's own objects. The API reads a list as content "
                "parts, and has none of the type `{kind}`.",
                "Serialise the list, and send it as a string.",
            ),
            "media": Variant(
                "This result holds a block of the type `{kind}`, in a form that this API does not "
                "take in a result.",
                "Convert an MCP block to this API's own part. On Chat Completions a result is text "
                "alone, so send the file in a user message after the results.",
            ),
            "two-flags": Variant(
                "This result has both `is_error` and `status`.",
                'Send one of them: `is_error: true` and `status: "failed"` mean the same.',
                special=True,
            ),
            "text-part": Variant(
                "A result's text is input to the model, so its type cannot be `{value}`.",
                "Give the part the type `input_text`, or send the output as a string.",
                special=True,
            ),
            "reference": Variant(
                "This response holds the `$ref` {ref}, which the API takes for the name of an "
                "attached part. No part has that name.",
                "Send a schema or an OpenAPI document as text. For a file, attach a part with "
                "that `displayName`.",
                special=True,
            ),
            "empty-error": Variant(
                "This result is marked as an error but has no content.",
                "Say what went wrong, in words that the model can act on.",
                special=True,
            ),
        },
    ),
    Rule(
        id="over-size-limit",
        title="A value is larger than the API takes",
        cause="A tool returned too much, a description grew too long, or the model repeated "
        "itself. The API lets out a reply that it then refuses in every later request.",
        fix="Shorten the value that is named, in the stored history too.",
        lesson="the-loop-in-production",
        passage="big-results",
        why_left="Only you know what can be cut or split.",
        is_mendable=False,
        details="count length most",
        default=None,
        variants={
            "": Variant("This value is {length} characters long, and this API takes {most}."),
            "calls": Variant(
                "This message makes {count} calls, and this API takes {most}.",
                "Split the calls over several messages, each followed by its own results.",
            ),
        },
    ),
    Rule(
        id="empty-tool-calls",
        title="The list of calls is empty",
        cause="A reply without calls was stored with a default of an empty list.",
        fix="Leave `tool_calls` out when there are no calls.",
        lesson="reading-the-reply",
        passage="find-calls",
        default=None,
        variants={"": Variant("This message has a `tool_calls` list with nothing in it.")},
    ),
)
