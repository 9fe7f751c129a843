"""Rules on what the model sent. A reply, a stream or an error shows them, and never a request."""

from courseapp.engine.wire.profile import DOCUMENTED, INFERRED
from courseapp.engine.wire.rules.rule import Rule, Variant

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
        default=DOCUMENTED,
        checked=False,
        variants={
            "": Variant("The server says that the model's call was malformed."),
            "as-text": Variant(
                "The reply's text looks like a call that the server did not parse.",
                "Do not run it. Check that the server's tool parser matches the model.",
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
        default=None,
        checked=False,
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
