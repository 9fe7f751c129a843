"""Amazon Bedrock Converse: how it fails when the transcript is not at fault."""

from collections.abc import Sequence

from courseapp.engine.wire.dialect import Dialect, StreamEvent
from courseapp.engine.wire.failures import Failures
from courseapp.engine.wire.findings import Refusal

_UNEXPECTED = (
    "The system encountered an unexpected error during processing. Try your request again."
)


def _error_event(dialect: Dialect, sent: Sequence[StreamEvent]) -> StreamEvent:
    return StreamEvent("modelStreamErrorException", {"message": _UNEXPECTED})


FAILURES = Failures(
    rate_limit=Refusal(status=429, message="Too many tokens, please wait before trying again."),
    overload=Refusal(status=503, message="Bedrock is unable to process your request."),
    server_error=Refusal(status=500, message=_UNEXPECTED),
    context_overflow=Refusal(status=400, message="Input is too long for requested model."),
    error_event=_error_event,
)
