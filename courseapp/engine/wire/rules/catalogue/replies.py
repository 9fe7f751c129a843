"""Rules on what the model did. A provider answers 200 to these, and the mock refuses none."""

from courseapp.engine.wire.profile import DOCUMENTED, INFERRED
from courseapp.engine.wire.rules.rule import Rule, Variant

_RAISE_THE_LIMIT = "Do not run the call. Discard the turn, and ask again with a higher token limit."
_ACCEPTED = "It is what the model did, and the provider accepts it."
_REPORTED = Variant("The result of the call to {name} says so: {error}")

RULES = (
    Rule(
        id="failed-generation",
        title="The model's call did not come out whole",
        cause="The model wrote a call that the server could not parse, or ran out of tokens while "
        "writing it. The fault is in this sample, and not in your history.",
        fix="Run nothing from this reply, and ask again. If it recurs, simplify the schema or "
        "raise the token limit.",
        lesson="reading-the-reply",
        passage="truncation",
        why_left=_ACCEPTED,
        is_mendable=False,
        details="name tokens",
        default=DOCUMENTED,
        variants={
            "": Variant("The server says that the model's call was malformed."),
            "as-text": Variant(
                "The model wrote a call to {name} as text, which the server did not parse. No "
                "call was made.",
                "Do not run it. Check that the server's tool parser matches the model.",
                always=INFERRED,
            ),
            "beside-calls": Variant(
                "Besides the calls that were parsed, the text holds a call to {name}.",
                "Run only the parsed calls. Check that the server's tool parser matches the model.",
                always=INFERRED,
            ),
            "as-text-cut-off": Variant(
                "The token limit cut off a call to {name}, so the server left it as text.",
                _RAISE_THE_LIMIT,
                always=INFERRED,
            ),
            "no-call": Variant("The reply says that it stopped for a call, but holds none."),
            "bad-name": Variant(
                "The call's name, `{name}`, is not one that a tool can have.",
                "Answer it with an error. Check that the server's tool parser matches the model.",
                always=INFERRED,
            ),
            "cut-off": Variant(
                "The reply ended before the call to {name} was whole.",
                "Run no call until a stop reason has arrived. Discard the turn and ask again.",
            ),
            "no-stop": Variant(
                "The stream ended before it said why the reply stopped, so a call may be missing.",
                "Run no call until a stop reason has arrived. Discard the turn and ask again.",
            ),
            "token-limit": Variant(
                "The reply reached its token limit before the call to {name} was whole.",
                _RAISE_THE_LIMIT,
            ),
            "hidden-limit": Variant(
                "The call to {name} is incomplete, and the reply used all {tokens} tokens that it "
                "was allowed. It was cut off, although its stop reason does not say so.",
                _RAISE_THE_LIMIT,
                always=INFERRED,
            ),
            "unfinished": Variant(
                "The arguments of {name} break off midway. The reply was probably cut off, "
                "although its stop reason does not say so.",
                _RAISE_THE_LIMIT,
                always=INFERRED,
            ),
        },
    ),
    Rule(
        id="arguments-break-schema",
        title="Arguments do not fit the tool's schema",
        cause="Without strict mode a schema is only advice to the model, and the provider does not "
        "check the arguments against it.",
        fix="Validate before you run the tool, and answer with an error that names the argument. "
        "Turn strict mode on where there is one.",
        lesson="your-runtime",
        passage="gates",
        why_left=_ACCEPTED,
        is_mendable=False,
        details="error name problems",
        variants={
            "": Variant("The arguments of {name} do not fit its schema: {problems}."),
            "reported": _REPORTED,
        },
    ),
    Rule(
        id="undeclared-call",
        title="The model called a tool that is not declared",
        cause="The model misspelt a name, or took one from the prompt or the history. The provider "
        "passes it on unchecked.",
        fix="Answer the call with an error that lists the tools. Check that the prompt names no "
        "tool that the request leaves out.",
        lesson="your-runtime",
        passage="errors",
        why_left=_ACCEPTED,
        is_mendable=False,
        details="error name near tools",
        variants={
            "": Variant("The model called {name}, which is not declared. The tools are: {tools}."),
            "near": Variant("The model called {name}, which is not declared. {near} is."),
            "reported": _REPORTED,
            "wrapper": Variant(
                "The model called {name}, which is not declared, and wrapped its real calls in "
                "the arguments. The tools are: {tools}.",
                "Answer it with an error that lists the tools, or turn parallel calls off.",
            ),
        },
    ),
    Rule(
        id="repeated-call",
        title="The model keeps making the same call",
        cause="The result does not tell the model what to do next, or the tool choice forces a "
        "call at every step.",
        fix="Say in the result what it means, such as that nothing matched. Release a forced "
        "choice after the first call, and keep a step budget.",
        lesson="the-loop-in-production",
        passage="budgets",
        why_left=_ACCEPTED,
        is_mendable=False,
        details="arguments count name",
        variants={
            "": Variant(
                "In one turn, {name} was called {count} times with {arguments} and gave the same "
                "result each time."
            )
        },
    ),
    Rule(
        id="no-tools-sent",
        title="The prompt asks for a tool, and none was sent",
        cause="The tools were never bound to the model, or a proxy or gateway dropped them. The "
        "model can then only answer in words.",
        fix="Send the declarations with every request, and look at the body that really leaves.",
        lesson="declaring-tools",
        passage="five-wires",
        why_left="The declarations are not in the request.",
        is_mendable=False,
        details="name",
        variants={"": Variant("The prompt asks for {name}, but the request declares no tools.")},
    ),
    Rule(
        id="tool-choice-ignored",
        title="The reply ignores the tool choice",
        cause="Some servers and gateways accept a tool choice and do not enforce it.",
        fix="Check each reply against the choice yourself, and run no call that it ruled out.",
        lesson="declaring-tools",
        passage="tool-choice",
        why_left=_ACCEPTED,
        is_mendable=False,
        details="name wanted",
        variants={
            "": Variant(
                "The tool choice demands a call to {wanted}, but the reply has none. This server "
                "did not enforce the choice."
            ),
            "none": Variant("The tool choice forbids calls, but the reply calls {name}."),
            "other": Variant("The tool choice allows only {wanted}, but the reply calls {name}."),
        },
    ),
    Rule(
        id="stream-index-clash",
        title="A stream numbers its calls wrongly",
        cause="A gateway numbered the calls wrongly. A client joins fragments by index, so it "
        "glues two calls together, or is left with one that has no id.",
        fix="Start a new call whenever a fragment brings a new id, or turn parallel calls off.",
        lesson="reading-the-reply",
        passage="streams",
        details="index name",
        default=None,
        variants={
            "": Variant("The call to {name} opens at index {index}, which another call has."),
            "split": Variant(
                "Arguments arrive at index {index}, where no call opened, and the call to {name} "
                "gets none.",
                "Give every fragment of a call one index, or turn streaming off.",
            ),
        },
    ),
)
