"""OpenAI Responses: how it fails when the transcript is not at fault."""

from dataclasses import replace

from courseapp.engine.providers.openai_shared.failures import OPENAI_FAILURES
from courseapp.engine.wire.findings import Refusal

FAILURES = replace(
    OPENAI_FAILURES,
    context_overflow=Refusal(
        status=400,
        param="input",
        code="context_length_exceeded",
        message="Your input exceeds the context window of this model. "
        "Please adjust your input and try again.",
    ),
)
