"""Rules on declaring tools."""

from courseapp.engine.wire.profile import INFERRED
from courseapp.engine.wire.rules.rule import Rule, Variant

_FEWER = "Keep `strict` for the tools where a malformed call would do harm."
_USE_JSON_SCHEMA = "Send the schema as `parametersJsonSchema`, which takes plain JSON Schema."

RULES = (
    Rule(
        id="wrong-tool-shape",
        title="A tool is declared in another API's shape",
        cause="The declaration was copied from another provider, or between OpenAI's two APIs: "
        "Chat nests it under `function`, and Responses keeps it flat.",
        fix="Move the name, description and schema to where this API expects them.",
        lesson="declaring-tools",
        passage="five-wires",
        why_left="It is not a declaration of one named tool.",
        details="name",
        variants={
            "": Variant("The tool {name} is declared in the shape of a different API."),
            "no-type": Variant("The tool {name} has no `type`.", 'Add `"type": "function"`.'),
            "choice": Variant(
                "The tool choice is written as another server would take it.",
                'Send "required" for "any", and give a named choice `"type": "function"`.',
            ),
            "foreign-choice": Variant(
                "The tool choice is written in the shape of a different API.",
                "Write it as this API does. Each has its own words and its own place for it.",
                param="{path}",
            ),
            "empty-description": Variant(
                "The tool {name} has an empty description.",
                "Describe the tool, or leave the field out.",
                special=True,
            ),
        },
    ),
    Rule(
        id="invalid-tool-name",
        title="A tool's name is not allowed",
        cause="The name came from an MCP server or a qualified function name, and has a dot, a "
        "slash or a space in it.",
        fix="Declare it under a name of letters, digits, `_` and `-`, up to 64 long and starting "
        "with a letter, and map that back when it is called.",
        lesson="declaring-tools",
        passage="mcp",
        why_left="No legal name follows plainly from this one.",
        details="length limits longest name",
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
        passage="mcp",
        why_left="The tools differ, so one needs a new name.",
        details="name",
        variants={"": Variant("An earlier tool is already named {name}.")},
    ),
    Rule(
        id="invalid-schema",
        title="The provider refuses a schema",
        cause="Each provider takes a subset of JSON Schema, and generators and MCP servers write "
        "all of it.",
        fix="Make the root a plain object, and keep to the keywords that the provider supports.",
        lesson="declaring-tools",
        passage="pydantic",
        why_left="Mending it would change what the tool accepts.",
        details="key keyword limits name place problem type",
        variants={
            "": Variant(
                "The schema of {name} is not valid JSON Schema: {problem}",
                "Correct the schema, and validate it in your tests.",
            ),
            "root": Variant(
                'The schema of {name} must have `"type": "object"` at its root.',
                "Make the root an object, with each parameter as one of its properties.",
            ),
            "root-untyped": Variant(
                'The schema of {name} has no `type` at its root, where it must say "object".',
                "Make the root an object, with each parameter as one of its properties.",
            ),
            "root-boolean": Variant(
                "The schema of {name} is a boolean, where it must describe an object.",
                "Make the root an object, with each parameter as one of its properties.",
            ),
            "doubtful": Variant(
                "The schema of {name} has a part that a provider may not follow: {problem}",
                "Keep references inside the schema, and patterns to plain regular expressions.",
                always=INFERRED,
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
            "enum-values": Variant(
                "An `enum` in the schema of {name} holds more than strings, which are all that "
                "`parameters` takes there.",
                _USE_JSON_SCHEMA,
                special=True,
            ),
            "properties-misplaced": Variant(
                "The schema of {name} gives `properties` to something that is not an object.",
                "Remove `properties` there, or make the type an object.",
                special=True,
            ),
            "required-undefined": Variant(
                "The schema of {name} requires {key}, which is not among its properties.",
                "Declare the property, or take it out of `required`.",
                special=True,
            ),
            "old-draft": Variant(
                "The schema of {name} is in an older draft, and is not valid in 2020-12: {problem}",
                "Generate the schema in draft 2020-12.",
                special=True,
            ),
            "property-name": Variant(
                "The schema of {name} has a property named '{key}'. This API takes {limits}.",
                "Declare the property under a plain name, and map that back when it is called.",
                special=True,
            ),
            "ref-outside-defs": Variant(
                "The schema of {name} has a `$ref` that does not point into `$defs`.",
                "Move the shared schema into `$defs`, or write it out in both places.",
                special=True,
            ),
            "typed-union": Variant(
                "The schema of {name} has `type` beside `anyOf`.",
                "Put the type in each of the alternatives.",
                special=True,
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
        passage="strict",
        why_left="Mending it would change what the tool accepts.",
        details="context count cycle key keyword most name schema",
        variants={
            "": Variant(
                "The tool {name} is strict, but an object in its schema lacks "
                "`additionalProperties: false`."
            ),
            "optional": Variant(
                "The tool {name} is strict, but its property {key} is not in `required`.",
                'List every property in `required`, and add "null" to the type of an optional one.',
            ),
            "one-of": Variant(
                "The tool {name} is strict, but its schema uses `oneOf`.",
                "Write `anyOf` instead, or switch `strict` off.",
            ),
            "unsupported": Variant(
                "The tool {name} is strict, but uses `{keyword}` in a way that cannot be enforced.",
                "Write `anyOf` for `oneOf`, keep references local and patterns plain, or switch "
                "`strict` off.",
                special=True,
            ),
            "recursive": Variant(
                "The tool {name} is strict, but its schema refers to itself: {cycle}.",
                "Write the schema out to a fixed depth, or switch `strict` off.",
                special=True,
            ),
            "any-value": Variant(
                "The tool {name} is strict, but its property {key} has a boolean for a schema.",
                "Give the property a type, or switch `strict` off.",
                special=True,
            ),
            "many-tools": Variant(
                "The request has {count} strict tools, and this API takes {most}.",
                _FEWER,
                special=True,
            ),
            "many-optional": Variant(
                "The strict tools have {count} optional parameters, and this API takes {most}.",
                _FEWER,
                special=True,
            ),
            "many-unions": Variant(
                "The strict tools have {count} parameters of several types, and this API takes "
                "{most}.",
                _FEWER,
                special=True,
            ),
            "too-complex": Variant(
                "The strict schema of {name} has too many optional or many-typed parameters to be "
                "compiled, although the request is within the stated limits.",
                "Split the tool, require more of its parameters, or switch `strict` off.",
                special=True,
            ),
            "keyword": Variant(
                "The tool {name} is strict, but its schema uses `{keyword}`.",
                "Write the schema without it, or switch `strict` off.",
            ),
        },
    ),
)
