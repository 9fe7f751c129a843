"""The faults that a drill can hold. An id is stored with each answer, so never rename one."""

from dataclasses import dataclass
from typing import Literal

from courseapp.learn.drills import breaks, fair_places
from courseapp.learn.drills.breaks import Break, tampered
from courseapp.learn.drills.fair_places import Reach

Half = Literal["conversation", "declarations"]
MISCOUNT = "result-count-mismatch"


@dataclass(frozen=True)
class Kind:
    id: str
    title: str
    apply: Break
    # The rules that name it, of which a drill must break one. With none, the provider says 200.
    rules: tuple[str, ...] = ()
    half: Half = "conversation"
    # Where else it is fair to point, besides at what a rule blames or the break changed.
    reach: Reach = fair_places.nowhere
    # In some form it leaves a turn with the wrong number of results, which is all Gemini checks.
    miscounts: bool = False
    # Other kinds whose title could fairly be said of it, so that they are never offered beside it.
    resembles: tuple[str, ...] = ()
    # For a fault that no rule explains.
    explanation: str = ""
    # Where the rule's own does not fit this way of breaking it.
    cause: str = ""

    @property
    def possible_rules(self) -> set[str]:
        return {*self.rules, MISCOUNT} if self.miscounts else set(self.rules)


# A call whose result has no id, or a repeated id, is in effect unanswered as well.
_UNPAIRED = ("unanswered-call", "orphan-result", "wrong-id", "duplicate-result")
SOUND = Kind(
    "sound",
    "Nothing is wrong",
    lambda request, dice: None,
    explanation="Every part is as the provider wants it. Knowing when to stop looking is half of "
    "a diagnosis: if this agent misbehaves, the cause is somewhere else.",
)
LOUD = (
    Kind(
        "unanswered-call",
        "A call has no result",
        tampered("drop-result", "interrupt"),
        ("unanswered-call", MISCOUNT),
        reach=fair_places.result_slot,
    ),
    Kind(
        "orphan-result",
        "A result has lost its call",
        breaks.lose_call,
        ("orphan-result",),
        miscounts=True,
    ),
    Kind(
        "wrong-id",
        "A result quotes the wrong id",
        tampered("change-id"),
        ("orphan-result", "unanswered-call"),
        miscounts=True,
    ),
    Kind(
        "result-not-adjacent",
        "Something stands between a call and its result",
        tampered("insert-message"),
        ("result-not-adjacent", "result-not-first"),
        reach=fair_places.same_id,
        miscounts=True,
    ),
    Kind(
        "duplicate-result",
        "A call is answered twice",
        breaks.repeat_result,
        ("duplicate-result",),
        reach=fair_places.same_id,
        miscounts=True,
        resembles=("result-not-adjacent", "orphan-result", "wrong-id"),
    ),
    Kind(
        "duplicate-call-id",
        "Two calls share an id",
        breaks.share_id,
        ("duplicate-call-id",),
        reach=fair_places.same_id,
        resembles=_UNPAIRED,
    ),
    Kind(
        "missing-call-id",
        "A result quotes no id",
        breaks.drop_id,
        ("missing-call-id",),
        resembles=_UNPAIRED,
    ),
    Kind(
        "invalid-call-id",
        "An id is too long or has illegal characters",
        breaks.borrow_id,
        ("invalid-call-id",),
        reach=fair_places.same_id,
    ),
    Kind(
        "malformed-arguments",
        "The arguments’ text is not one JSON object",
        breaks.garble_arguments,
        ("malformed-arguments",),
        resembles=("arguments-wrong-type",),
    ),
    Kind(
        "arguments-wrong-type",
        "Arguments are a string for an object, or the reverse",
        breaks.mistype_arguments,
        ("arguments-wrong-type",),
        resembles=("malformed-arguments",),
    ),
    Kind(
        "result-wrong-type",
        "A result’s output has the wrong type",
        breaks.mistype_result,
        ("result-wrong-type",),
    ),
    Kind(
        "missing-reasoning",
        "Reasoning state was dropped",
        breaks.drop_reasoning,
        ("missing-reasoning",),
        reach=fair_places.same_turn,
    ),
    Kind("empty-tool-calls", "A list of calls is empty", breaks.empty_calls, ("empty-tool-calls",)),
    Kind(
        "invalid-tool-name",
        "A tool’s name is not allowed",
        breaks.misname_tool,
        ("invalid-tool-name",),
        "declarations",
    ),
    Kind(
        "duplicate-tool-name",
        "Two tools share a name",
        breaks.repeat_tool,
        ("duplicate-tool-name",),
        "declarations",
        reach=fair_places.nearest_tool,
    ),
    Kind(
        "invalid-schema",
        "A schema is not valid JSON Schema",
        breaks.spoil_schema,
        ("invalid-schema",),
        "declarations",
        resembles=("strict-schema",),
        cause="The schema was typed by hand or built from a language's own type names, and nothing "
        "validated it.",
    ),
    Kind(
        "strict-schema",
        "A valid schema breaks strict mode’s terms",
        breaks.loosen_strict_schema,
        ("strict-schema",),
        "declarations",
    ),
    Kind(
        "tool-choice-undeclared",
        "The tool choice names an undeclared tool",
        breaks.choose_undeclared,
        ("tool-choice-undeclared",),
        "declarations",
        reach=fair_places.nearest_tool,
    ),
)
SILENT = (
    Kind(
        "swapped-ids",
        "Two outputs are under each other’s ids",
        breaks.swap_outputs,
        explanation="Each id is answered once, so the provider is content, and the model believes "
        "what it reads. This comes of pairing ids with outputs in the order that the tools "
        "finished. Carry the id with the work.",
    ),
    Kind(
        "lost-output",
        "A result holds no tool’s output",
        breaks.lose_output,
        explanation="The runtime turned the wrong thing into text: a missing `return`, or a "
        "missing `await`. Any string is a valid result, so only the answer shows it.",
    ),
    Kind(
        "reused-output",
        "One output is sent for two different calls",
        breaks.reuse_output,
        reach=fair_places.same_output,
        explanation="Both calls are answered, with one call’s output. This comes of keeping "
        "outputs by the tool’s name, where a second call to that tool collides. Key them by id.",
    ),
)
KINDS = {kind.id: kind for kind in (*LOUD, *SILENT, SOUND)}
