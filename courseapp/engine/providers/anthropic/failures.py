"""Anthropic Messages: how it fails when the transcript is not at fault."""

from collections.abc import Sequence

from courseapp.engine.wire.dialect import Dialect, StreamEvent
from courseapp.engine.wire.failures import Failures
from courseapp.engine.wire.findings import Refusal

_OVERLOAD = Refusal(status=529, message="Overloaded")


def _error_event(dialect: Dialect, sent: Sequence[StreamEvent]) -> StreamEvent:
    return StreamEvent("error", dialect.encode_refusal(_OVERLOAD)[0])


FAILURES = Failures(
    rate_limit=Refusal(
        status=429,
        message="This request would exceed your organization's rate limit of {limit:,} input "
        "tokens per minute.",
    ),
    overload=_OVERLOAD,
    server_error=Refusal(status=500, message="Internal server error"),
    context_overflow=Refusal(
        status=400, message="prompt is too long: {tokens} tokens > {limit} maximum"
    ),
    context_window=200_000,
    error_event=_error_event,
)
