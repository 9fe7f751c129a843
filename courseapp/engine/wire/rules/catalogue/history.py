"""Rules on how calls and results are paired and ordered."""

from courseapp.engine.wire.profile import REPORTED
from courseapp.engine.wire.rules.rule import Rule, Variant

_COPY_THE_ID = "Copy the id from the call into its result, unchanged."

RULES = (
    Rule(
        id="unanswered-call",
        title="A call has no result",
        cause="The run stopped between the call and its result: a crash, a cancellation, a tool "
        "that raised, or a loop that handles only the first of several calls.",
        fix="Answer every call. If the tool failed or never ran, say so in an error result.",
        lesson="round-trip",
        passage="call-id",
        why_left="A result with another id or shape may be its own; only you can tell.",
        details="ids name other",
        default=REPORTED,
        variants={
            "": Variant("The call to {name} has no result anywhere in the request."),
            "custom": Variant("The free-text call to {name} has no output."),
            "approval": Variant(
                "The request to approve {name} has no decision.",
                "Send an `mcp_approval_response` for it, with `approve` true or false.",
                special=True,
            ),
            "server-tool": Variant(
                "The provider's own call to {name} has no result before the user speaks again.",
                "Send the turn back with nothing but results after it, or remove the call.",
                special=True,
            ),
            "wrong-id": Variant(
                "No result quotes {id}, the id of this call to {name}. One that follows it quotes "
                "{other} instead.",
                _COPY_THE_ID,
            ),
        },
    ),
    Rule(
        id="orphan-result",
        title="A result has no call",
        cause="Trimming or summarising removed the message that made the call, the model's turn "
        "was never appended, or the result was given an id of its own.",
        fix="Send the model's whole turn before its results, and trim a call and its result "
        "together.",
        lesson="the-loop-in-production",
        passage="trimming",
        why_left="It may answer a call in the request after all, or be all that is left.",
        details="kind other",
        default=REPORTED,
        variants={
            "": Variant("This result answers {id}, but the request holds no such call."),
            "wrong-id": Variant(
                "This result quotes {id}, which no call has. The call before it that is still "
                "waiting has the id {other}.",
                _COPY_THE_ID,
            ),
            "server-tool": Variant(
                "This result of the provider's own tool answers {id}, but that call is gone.",
                "Keep or drop the provider's call and its result together.",
                special=True,
            ),
            "extra": Variant("This result quotes {id}, which is not among the calls before it."),
        },
    ),
    Rule(
        id="result-not-adjacent",
        title="A result is separated from its call",
        cause="Something was stored while the tool was still running, such as a message from the "
        "user, or parallel results were appended one message at a time.",
        fix="Put the results straight after the message that made the calls. Hold other messages "
        "back until then.",
        lesson="round-trip",
        passage="call-id",
        details="ids name",
        variants={
            "": Variant("Another message comes between the call to {name} and this result."),
            "split": Variant(
                "The results of one turn are spread over several messages, and the one for {name} "
                "is not in the first.",
                "Send all the results of a turn in one message.",
            ),
            "merged": Variant(
                "A message from the user comes between the call to {name} and this result."
            ),
            "early": Variant("This result comes before the call to {name} that it answers."),
        },
    ),
    Rule(
        id="result-not-first",
        title="Something comes before a result in its message",
        cause="A reminder or the user's next words were put at the start of the message that "
        "carries the results.",
        fix="Put the result blocks first in their message, and any text after them.",
        lesson="reading-the-reply",
        passage="parallel",
        details="ids model name",
        default=None,
        variants={
            "": Variant("Text comes before the result of {name} in its message."),
            "beside": Variant(
                "Text shares its message with a result, which {model} does not allow.",
                "Send the results alone. Put the words inside a result, or in a later turn.",
                special=True,
            ),
            "other-block": Variant(
                "A block of another type comes before the result of {name} in its message."
            ),
        },
    ),
    Rule(
        id="result-count-mismatch",
        title="A turn has the wrong number of responses",
        cause="Only some of the parallel calls were answered, or each response was sent in a turn "
        "of its own.",
        fix="Answer a turn of calls with one turn that has a response for each, in call order.",
        lesson="reading-the-reply",
        passage="parallel",
        why_left="Nothing shows which response belongs to which call.",
        details="calls results",
        default=None,
        variants={
            "": Variant("The model made {calls}, but the turn after it holds {results}."),
            "split": Variant(
                "The responses to {calls} are spread over several turns, the first of which "
                "holds {results}.",
                special=True,
            ),
        },
    ),
    Rule(
        id="call-out-of-turn",
        title="A call follows neither the user nor a result",
        cause="Trimming removed the message that led to the call.",
        fix="Start the history at a user message.",
        lesson="the-loop-in-production",
        passage="trimming",
        why_left="What came before the call is not in the request.",
        is_mendable=False,
        details="model name",
        variants={
            "": Variant("The history opens with a call to {name}, which nothing asked for."),
            "opening": Variant(
                "The history opens with the model's turn, which {model} does not allow.",
                special=True,
            ),
        },
    ),
    Rule(
        id="roles-not-alternating",
        title="This server wants the user and the model to take turns",
        cause="Two messages in a row have one role, or the history ends on the model's turn. A "
        "chat template with no place for results says the same of a `tool` message.",
        fix="Join neighbouring messages of one role, and end on the user or a result. If only "
        "requests with results fail, use a model or a template that takes tools.",
        lesson="the-loop-in-production",
        passage="trimming",
        default=None,
        variants={"": Variant("The server says that two neighbouring messages share a role.")},
    ),
    Rule(
        id="duplicate-call-id",
        title="Two calls share an id",
        cause="A retry or a stream handler stored the same call twice, or ids come from a counter "
        "that restarts on each turn.",
        fix="Store each call once, and give different calls different ids.",
        lesson="reading-the-reply",
        passage="parallel",
        why_left="The calls or their results differ, and nothing shows which go together.",
        details="ids item",
        variants={
            "": Variant("Another call in the same turn already has the id {id}."),
            "later-turn": Variant("A call in an earlier turn already has the id {id}."),
            "unanswered": Variant(
                "Calls in two turns have the id {id}, and no result follows this one."
            ),
            "item": Variant("An earlier item in the input already has the item id {item}."),
        },
    ),
    Rule(
        id="duplicate-result",
        title="A call is answered twice",
        cause="The tool was retried or the run was resumed, and both results were kept.",
        fix="Keep one result for each call: replace the earlier one instead of appending.",
        lesson="the-loop-in-production",
        passage="crash",
        why_left="The results differ, and only you know which is right.",
        variants={
            "": Variant("The call {id} already has a result, and this is another."),
            "elsewhere": Variant(
                "The call {id} was answered earlier, and is not in the turn before this result."
            ),
        },
    ),
    Rule(
        id="missing-reasoning",
        title="Reasoning state was dropped",
        cause="The model's turn was rebuilt from the name and arguments of each call, which loses "
        "the reasoning item, thinking block or signature that came with it.",
        fix="Replay the model's turn exactly as it arrived, with every part in its place.",
        lesson="reading-the-reply",
        passage="reasoning",
        why_left="Only the provider can write reasoning state.",
        details="item name reasoning",
        default=None,
        variants={
            "": Variant("The call to {name} is replayed without the reasoning that came with it."),
            "proven": Variant(
                "The call to {name} keeps its item id, but not the reasoning item before it.",
                special=True,
            ),
            "stranded": Variant(
                "The reasoning item {item} is not followed by the item that came with it.",
                "Keep or drop a reasoning item together with the original item after it.",
                special=True,
            ),
            "alone": Variant(
                "The reasoning item {item} is followed by nothing that the model sent with it.",
                "Keep or drop a reasoning item together with the original item after it.",
                special=True,
            ),
            "summary": Variant(
                "The reasoning item has no `summary`, which is required even when it is empty.",
                special=True,
            ),
        },
    ),
    Rule(
        id="altered-reasoning",
        title="Reasoning state was changed",
        cause="A thinking block or its signature was edited, cut or reordered in storage. The "
        "newest Claude models also refuse a block once anything before it has changed.",
        fix="Store reasoning state byte for byte, and only ever append to the history.",
        lesson="reading-the-reply",
        passage="reasoning",
        is_mendable=False,
        variants={"": Variant("This reasoning state is not what the model sent.")},
    ),
)
