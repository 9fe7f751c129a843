"""The failures that OpenAI's two APIs word alike."""

from courseapp.engine.wire.failures import Failures
from courseapp.engine.wire.findings import Refusal

OPENAI_FAILURES = Failures(
    rate_limit=Refusal(
        status=429,
        code="rate_limit_exceeded",
        message="Rate limit reached for {model} in organization org-mock on tokens per min (TPM): "
        "Limit {limit}, Used {limit}, Requested {tokens}. Please try again in {seconds}s.",
    ),
    overload=Refusal(
        status=503,
        code="server_is_overloaded",
        message="Our servers are currently overloaded. Please try again later.",
    ),
    server_error=Refusal(
        status=500,
        message="The server had an error while processing your request. Sorry about that!",
    ),
    refusal_text="I'm sorry, I can't assist with that request.",
)
