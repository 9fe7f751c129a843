"""Which models behave differently from the rest of their API. This is what goes stale first."""

import re
from dataclasses import dataclass
from datetime import date

from courseapp.engine.wire.profile import Evidence

CHECKED_ON = date(2026, 12, 26)


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelList:
    # `/reference/#models-<id>` shows it.
    id: str
    behaviour: str
    names: str
    evidence: Evidence
    pattern: str

    def __contains__(self, model: str | None) -> bool:
        return re.search(self.pattern, model or "", re.IGNORECASE) is not None


REFUSE_FORCING = ModelList(
    id="refuse-forcing",
    behaviour="Refuse a tool choice that forces a call, on Anthropic and on Bedrock",
    names="Claude Opus and Sonnet 5.5 and 5.6; Fable and Mythos 5.1 and 5.2",
    evidence="reported",
    pattern=r"claude-(?:(?:opus|sonnet)-5[-.][56]|(?:fable|mythos)-5[-.][12])\b",
)
NEED_RESPONSES = ModelList(
    id="need-responses",
    behaviour="Take tools only on Responses, because they cannot stop reasoning",
    names="gpt-6-astra, gpt-6.1-sol, GPT-6.2 and GPT-6.3",
    evidence="reported",
    pattern=r"^gpt-6(?:-astra|\.1-sol|\.[23])\b",
)
NEED_EFFORT_NONE = ModelList(
    id="need-effort-none",
    behaviour='Take tools on Chat only with `reasoning_effort: "none"`',
    names="GPT-5.6, and the other GPT-6 and GPT-6.1 models",
    evidence="reported",
    pattern=r"^gpt-(?:5\.6|6(?:\.1)?)(?:$|-(?!chat))",
)
REFUSE_EFFORT = ModelList(
    id="refuse-effort",
    behaviour="Take tools on Chat unless the request turns reasoning on",
    names="GPT-5.4",
    evidence="reported",
    pattern=r"^gpt-5\.4\b",
)
SEND_REASONING_ITEMS = ModelList(
    id="reasoning-items",
    behaviour="May send a `reasoning` item with a call, on Responses",
    names="The o series, Codex, and GPT-5 and later, but not their `-chat` models",
    evidence="recorded",
    pattern=r"^(?!.*-chat)(?:.*[/:.])?(?:o[1-9]\b|gpt-(?:[5-9]|[12]\d)\b|codex-)",
)
NEED_SIGNATURES = ModelList(
    id="need-signatures",
    behaviour="Refuse a call that is replayed without its thought signature",
    names="Gemini 3 and later",
    evidence="documented",
    pattern=r"gemini-(?:[3-9]|[1-9]\d)\b",
)
REFUSE_JSON_WITH_TOOLS = ModelList(
    id="refuse-json-with-tools",
    behaviour="Refuse JSON output in a request that declares functions",
    names="Gemini 2.5 and earlier",
    evidence="reported",
    pattern=r"gemini-[12]\.",
)
THINK_BY_DEFAULT = ModelList(
    id="think-by-default",
    behaviour="Think unless told not to, and then want `reasoning_content` back",
    names="deepseek-reasoner and DeepSeek V4; Kimi K2 Thinking, K2.5 and later",
    evidence="reported",
    pattern=r"deepseek-(?:reasoner|v4)|kimi-k(?:2-thinking|2\.[5-9]|[3-9])",
)
REFUSE_TEXT_BESIDE_RESULTS = ModelList(
    id="refuse-text-beside-results",
    behaviour="Refuse any text in the message that holds results, on Bedrock",
    names="Llama and Mistral",
    evidence="reported",
    pattern=r"\b(?:meta\.llama|mistral\.)",
)
NEED_USER_FIRST = ModelList(
    id="need-user-first",
    behaviour="Refuse a history that does not open with the user, on Bedrock",
    names="Nova, Llama, Mistral and Command, but not Claude or Qwen",
    evidence="reported",
    pattern=r"\b(?:amazon\.nova|meta\.llama|mistral\.|cohere\.)",
)
MODEL_LISTS = (
    REFUSE_FORCING,
    NEED_RESPONSES,
    NEED_EFFORT_NONE,
    REFUSE_EFFORT,
    SEND_REASONING_ITEMS,
    NEED_SIGNATURES,
    REFUSE_JSON_WITH_TOOLS,
    THINK_BY_DEFAULT,
    REFUSE_TEXT_BESIDE_RESULTS,
    NEED_USER_FIRST,
)
