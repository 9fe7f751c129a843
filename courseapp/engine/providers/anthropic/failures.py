"""Anthropic Messages: how it fails when the transcript is not at fault."""

from courseapp.engine.wire.failures import Failures
from courseapp.engine.wire.findings import Refusal

FAILURES = Failures(
    rate_limit=Refusal(
        status=429,
        message="This request would exceed your organization's rate limit of {limit:,} input "
        "tokens per minute.",
    ),
    overload=Refusal(status=529, message="Overloaded"),
    server_error=Refusal(status=500, message="Internal server error"),
    context_overflow=Refusal(
        status=400, message="prompt is too long: {tokens} tokens > {limit} maximum"
    ),
    context_window=200_000,
)
