"""The failures that are not the transcript's fault, and which of them the loop retries."""

from dataclasses import dataclass

from courseapp.engine.runtime import events as ev

MAX_RETRIES = 2
OUT_OF_QUOTA = "insufficient_quota"
_FIRST_WAIT_MS = 500


@dataclass(frozen=True, slots=True)
class ProviderFailure:
    title: str
    meaning: str
    advice: str
    # Whether sending the same request again can work.
    is_transient: bool = True


_RATE_LIMIT = ProviderFailure(
    "A rate limit",
    "The request is sound, and came too soon.",
    "Wait as long as `Retry-After` says, then send the same request. Run no tool again.",
)
_NO_CREDIT = ProviderFailure(
    "The account is out of credit",
    "The status is a rate limit’s 429, but waiting does not cure `insufficient_quota`.",
    "Do not retry. Whoever owns the key must add credit or raise its spending limit.",
    is_transient=False,
)
_OVERLOAD = ProviderFailure(
    "The provider is overloaded",
    "The request is sound, and there was no room for it.",
    "Send the same request again after a wait that doubles, and give up after a few tries.",
)
_SERVER_ERROR = ProviderFailure(
    "The provider failed",
    "A 500 is a fault on the provider’s side, and no reply came of it.",
    _OVERLOAD.advice,
)
_OVERFLOW = ProviderFailure(
    "The context is full",
    "The transcript is longer than the model can read, and every later request is longer still.",
    "Do not retry. Shorten a result, or drop whole turns, and then send it.",
    is_transient=False,
)
_DROPPED_STREAM = ProviderFailure(
    "The stream stopped short",
    "The status was 200 and no error came. Only the missing stop reason gives it away.",
    "Throw away what arrived, run nothing from it, and send the same request again.",
)
_STREAM_ERROR = ProviderFailure(
    "An error in mid-stream",
    "The status was already 200, so the error came as an event, which an SDK does not retry.",
    _DROPPED_STREAM.advice,
)
_DECLINED = ProviderFailure(
    "The model declined",
    "The status is 200, and a loop that reads only text and calls may see an empty answer.",
    "Check for a refusal first. Run nothing, do not retry, and tell the user.",
    is_transient=False,
)


def failure_in(event: ev.Event) -> ProviderFailure | None:
    """Classify a provider's answer, or return None if it is not such a failure."""
    match event:
        case ev.Refused(is_overflow=True):
            return _OVERFLOW
        case ev.Refused(refusal=refusal) if refusal.code == OUT_OF_QUOTA:
            return _NO_CREDIT
        case ev.Refused(refusal=refusal) if refusal.status >= 500:
            return _OVERLOAD if refusal.status in (503, 529) else _SERVER_ERROR
        case ev.Refused(refusal=refusal) if refusal.status == 429:
            return _RATE_LIMIT
        case ev.Failed(stream=tuple()):
            return _STREAM_ERROR if event.ends_in_error else _DROPPED_STREAM
        case ev.Replied(reply=reply) if reply.stop == "refusal":
            return _DECLINED
    return None


def wait_after(event: ev.Event, setbacks: int) -> ev.Waited | None:
    """Return the wait before a retry, or None if no retry is due."""
    failure = failure_in(event)
    if not (failure and failure.is_transient) or setbacks > MAX_RETRIES:
        return None
    if isinstance(event, ev.Refused) and event.refusal.retry_after is not None:
        return ev.Waited(ms=1000 * event.refusal.retry_after, was_told=True)
    return ev.Waited(ms=_FIRST_WAIT_MS * 2 ** (setbacks - 1))
