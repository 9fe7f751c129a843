"""OpenAI Chat Completions: how it fails when the transcript is not at fault."""

from dataclasses import replace

from courseapp.engine.providers.openai_shared.failures import OPENAI_FAILURES
from courseapp.engine.wire.findings import Refusal

FAILURES = replace(
    OPENAI_FAILURES,
    context_overflow=Refusal(
        status=400,
        param="messages",
        code="context_length_exceeded",
        message="This model's maximum context length is {limit} tokens. However, your messages "
        "resulted in {tokens} tokens. Please reduce the length of the messages.",
    ),
)
