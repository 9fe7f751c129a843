"""The failures that production has: which one a model's name chooses, and its HTTP error."""

from dataclasses import replace

from courseapp.engine.mock.serving.behaviours import FAILURES, SMALL_CONTEXT_TOKENS
from courseapp.engine.mock.serving.tokens import request_tokens
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import Request

RETRY_AFTER_SECONDS = 1
BROKEN_STREAMS = ("dropped-stream", "stream-error")
_TOKENS_A_MINUTE = 30_000
_SMALL_CONTEXT = "mock-small-context"
_BY_MODEL = {f"mock-{name}": name for name in FAILURES}
# These strike a turn's first request, and a retry gets past them.
_PASSING = ("rate-limited", "overloaded", "server-error", *BROKEN_STREAMS)


def chosen_by_model(request: Request, attempt: int) -> str:
    """Return the failure that the request's model name selects, if any."""
    if request.model == _SMALL_CONTEXT:
        return "context-overflow" if request_tokens(request) > SMALL_CONTEXT_TOKENS else ""
    failure = _BY_MODEL.get(request.model or "", "")
    if failure in _PASSING and (attempt or (request.messages and request.messages[-1].results)):
        return ""
    return failure


def error_for(failure: str, request: Request, dialect: Dialect) -> Refusal | None:
    """Return the provider's error for a failure, unless that failure comes with a 200."""
    own = dialect.failures
    if failure == "overloaded":
        return own.overload
    if failure == "server-error" or (failure in BROKEN_STREAMS and not request.stream):
        return own.server_error
    if failure == "rate-limited":
        waiting = replace(own.rate_limit, retry_after=RETRY_AFTER_SECONDS)
        return _worded(waiting, request, request_tokens(request), _TOKENS_A_MINUTE)
    if failure != "context-overflow":
        return None
    tokens = request_tokens(request)
    limit = SMALL_CONTEXT_TOKENS if request.model == _SMALL_CONTEXT else own.context_window
    # A request that would fit is counted as if the window had been full before it.
    tokens += limit if tokens <= limit else 0
    return _worded(own.context_overflow, request, tokens, limit)


def _worded(error: Refusal, request: Request, tokens: int, limit: int) -> Refusal:
    model, seconds = request.model or "mock", error.retry_after
    message = error.message.format(model=model, tokens=tokens, limit=limit, seconds=seconds)
    return replace(error, message=message)
