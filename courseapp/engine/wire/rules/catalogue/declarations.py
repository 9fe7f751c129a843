"""Rules on declaring tools and choosing among them."""

from courseapp.engine.wire.rules.rule import Rule, Variant

_USE_JSON_SCHEMA = "Send the schema as `parametersJsonSchema`, which takes plain JSON Schema."

RULES = (
    Rule(
        id="wrong-tool-shape",
        title="A tool is declared in another API's shape",
        cause="The declaration was copied from another provider, or between OpenAI's two APIs: "
        "Chat nests it under `function`, and Responses keeps it flat.",
        fix="Move the name, description and schema to where this API expects them.",
        lesson="declaring-tools",
        variants={"": Variant("The tool {name} is declared in the shape of a different API.")},
    ),
    Rule(
        id="invalid-tool-name",
        title="A tool's name is not allowed",
        cause="The name came from an MCP server or a qualified function name, and has a dot, a "
        "slash or a space in it.",
        fix="Declare it under a name of letters, digits, `_` and `-`, up to 64 long and starting "
        "with a letter, and map that back when it is called.",
        lesson="declaring-tools",
        variants={
            "": Variant("The name '{name}' is not allowed. This API takes {limits}."),
            "length": Variant("The name is {length} characters long. This API takes {limits}."),
        },
    ),
    Rule(
        id="duplicate-tool-name",
        title="Two tools share a name",
        cause="Tools from several servers were merged into one list, or the list is extended on "
        "every turn.",
        fix="Declare each tool once, and prefix names that clash.",
        lesson="declaring-tools",
        variants={"": Variant("An earlier tool is already named {name}.")},
    ),
    Rule(
        id="invalid-schema",
        title="The provider refuses a schema",
        cause="Each provider takes a subset of JSON Schema, and generators and MCP servers write "
        "all of it.",
        fix="Make the root a plain object, and keep to the keywords that the provider supports.",
        lesson="declaring-tools",
        variants={
            "": Variant(
                "The schema of {name} is not valid JSON Schema: {problem}",
                "Correct the schema, and validate it in your tests.",
            ),
            "root": Variant(
                'The schema of {name} must have `"type": "object"` at its root.',
                "Make the root an object, with each parameter as one of its properties.",
            ),
            "absent": Variant(
                "The tool {name} has no schema, and this API requires one.",
                'For a tool without parameters, send `{"type": "object", "properties": {}}`.',
                special=True,
            ),
            "root-union": Variant(
                "The schema of {name} has `{keyword}` at its root.",
                "Move the alternatives into a property, or declare one tool for each.",
                special=True,
            ),
            "no-items": Variant(
                "An array in the schema of {name} has no `items`.",
                "Say what the array holds, with `items`.",
                special=True,
            ),
            "openapi-no-items": Variant(
                "An array in the schema of {name} has no `items`, which `parameters` requires.",
                "Say what the array holds, with `items`.",
            ),
            "keyword": Variant(
                "The schema of {name} uses `{keyword}`, which `parameters` does not have.",
                _USE_JSON_SCHEMA,
            ),
            "doubtful-keyword": Variant(
                "The schema of {name} uses `{keyword}`, which `parameters` has been known to "
                "refuse.",
                _USE_JSON_SCHEMA,
            ),
            "type-list": Variant(
                "The schema of {name} has a list of types, and `parameters` takes only one.",
                _USE_JSON_SCHEMA,
            ),
            "strict-bounds": Variant(
                "The strict schema of {name} uses `{keyword}`, which this API cannot enforce.",
                "State the limit in the description, and check it in your runtime.",
                special=True,
            ),
        },
    ),
    Rule(
        id="strict-schema",
        title="A schema does not meet strict mode's terms",
        cause="`strict` was switched on over an ordinary schema. It needs every object closed, and "
        "on OpenAI every property required.",
        fix="Set `additionalProperties` to false on every object, however deep. On OpenAI, also "
        "require every property, and let an optional one be null.",
        lesson="declaring-tools",
        default="warning",
        variants={
            "": Variant(
                "The tool {name} is strict, but an object in its schema lacks "
                "`additionalProperties: false`."
            ),
            "optional": Variant(
                "The tool {name} is strict, but its property {key} is not in `required`.",
                'List every property in `required`, and add "null" to the type of an optional one.',
            ),
            "keyword": Variant(
                "The tool {name} is strict, but its schema uses `{keyword}`.",
                "Write the schema without it, or switch `strict` off.",
            ),
        },
    ),
    Rule(
        id="tool-choice-undeclared",
        title="The tool choice names an undeclared tool",
        cause="The tools were renamed, prefixed or filtered, and the choice was not.",
        fix="Name a tool from this request's own list.",
        lesson="declaring-tools",
        variants={"": Variant("The tool choice names {name}, which is not among the tools.")},
    ),
    Rule(
        id="forced-choice-unsupported",
        title="This model cannot be forced to call a tool",
        cause="Claude Opus 5.5, Sonnet 5.5, Fable 5.1 and Mythos 5.1 refuse a forced call, and so "
        "does any Claude model with manual thinking enabled.",
        fix="Let the model choose, ask for the tool in the prompt, and check that it was called.",
        lesson="declaring-tools",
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
        lesson="declaring-tools",
        default=None,
        variants={
            "": Variant("The history holds calls or results, but the request declares no tools."),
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
        fix='Use the Responses API, or set `reasoning_effort` to "none".',
        lesson="declaring-tools",
        default=None,
        checked=False,
        variants={"": Variant("The model {model} cannot reason and use tools on this API.")},
    ),
)
