"""How a provider fails when the transcript is not at fault."""

from dataclasses import dataclass

from courseapp.engine.wire.findings import Refusal

_RATE_LIMIT = Refusal(status=429, message="Rate limit reached. Try again in {seconds} s.")
_OVERLOAD = Refusal(status=503, message="The server is overloaded.")
_SERVER_ERROR = Refusal(status=500, message="The server had an error.")
_CONTEXT_OVERFLOW = Refusal(status=400, message="{tokens} tokens is over the limit of {limit}.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Failures:
    """The defaults suit a provider that nobody has studied.

    In a message `{model}` is the model's name, `{tokens}` the size of the request, `{limit}` the
    limit that it passed, and `{seconds}` the time to wait.
    """

    rate_limit: Refusal = _RATE_LIMIT
    overload: Refusal = _OVERLOAD
    server_error: Refusal = _SERVER_ERROR
    context_overflow: Refusal = _CONTEXT_OVERFLOW
    # A typical model's, for the message above.
    context_window: int = 128_000
    # What a model says when it declines. Empty where only the stop reason says so.
    refusal_text: str = ""
