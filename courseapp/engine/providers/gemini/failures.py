"""Gemini generateContent: how it fails when the transcript is not at fault."""

from courseapp.engine.wire.failures import Failures
from courseapp.engine.wire.findings import Refusal

FAILURES = Failures(
    rate_limit=Refusal(
        status=429,
        message="You exceeded your current quota, please check your plan and billing details.",
    ),
    overload=Refusal(
        status=503,
        message="This model is currently experiencing high demand. Spikes in demand are usually "
        "temporary. Please try again later.",
    ),
    server_error=Refusal(
        status=500,
        message="An internal error has occurred. Please retry or report in "
        "https://developers.generativeai.google/guide/troubleshooting",
    ),
    context_overflow=Refusal(
        status=400,
        message="The input token count ({tokens}) exceeds the maximum number of tokens allowed "
        "({limit}).",
    ),
    context_window=1_048_576,
)
