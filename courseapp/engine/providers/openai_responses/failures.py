"""OpenAI Responses: how it fails when the transcript is not at fault."""

from collections.abc import Sequence
from dataclasses import replace

from courseapp.engine.providers.openai_shared.failures import OPENAI_FAILURES
from courseapp.engine.wire.codec.sse import typed_event
from courseapp.engine.wire.dialect import Dialect, StreamEvent
from courseapp.engine.wire.findings import Refusal


def _error_event(dialect: Dialect, sent: Sequence[StreamEvent]) -> StreamEvent:
    """A flat `error` event, which OpenAI's SDK yields like any other and does not raise."""
    message = OPENAI_FAILURES.server_error.message
    return typed_event(
        "error", sequence_number=len(sent), code="server_error", message=message, param=None
    )


FAILURES = replace(
    OPENAI_FAILURES,
    context_overflow=Refusal(
        status=400,
        param="input",
        code="context_length_exceeded",
        message="Your input exceeds the context window of this model. "
        "Please adjust your input and try again.",
    ),
    error_event=_error_event,
)
