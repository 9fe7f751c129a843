"""Amazon Bedrock Converse: how it fails when the transcript is not at fault."""

from courseapp.engine.wire.failures import Failures
from courseapp.engine.wire.findings import Refusal

FAILURES = Failures(
    rate_limit=Refusal(status=429, message="Too many tokens, please wait before trying again."),
    overload=Refusal(status=503, message="Bedrock is unable to process your request."),
    server_error=Refusal(
        status=500,
        message="The system encountered an unexpected error during processing. Try your request "
        "again.",
    ),
    context_overflow=Refusal(status=400, message="Input is too long for requested model."),
)
