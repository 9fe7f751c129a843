"""Where to look when no rule is broken, by what the person sees."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Symptom:
    seen: str
    advice: str
    # Where it is taught: a lesson's slug and the anchor of a section, and a playground scenario.
    lesson: str
    passage: str
    scenario: str


SYMPTOMS = (
    Symptom(
        seen="It never calls a tool",
        advice="Check that the request that was really sent has `tools`, and that each "
        "description says when to use its tool. Force one call with the tool choice: if that "
        "works, the wording is at fault, and if not, the server or the model is.",
        lesson="declaring-tools",
        passage="prompt-text",
        scenario="fix-the-description",
    ),
    Symptom(
        seen="It calls the wrong tool",
        advice="The model has only names and descriptions to choose by. Where two tools overlap, "
        "say in each when to use the other, or offer fewer at a time.",
        lesson="declaring-tools",
        passage="prompt-text",
        scenario="fix-the-description",
    ),
    Symptom(
        seen="It calls again and again",
        advice="Check that a forced tool choice is lifted after the first call, and that each "
        "result reaches the next request and says plainly what happened.",
        lesson="declaring-tools",
        passage="forced-loop",
        scenario="fix-the-loop",
    ),
    Symptom(
        seen="It answers wrongly",
        advice="Read each result beside its call. Results under each other's ids, an error that "
        "reads like data and a result that was cut short are all accepted.",
        lesson="round-trip",
        passage="call-id",
        scenario="swapped-ids",
    ),
)
