"""The mock at one person's base URL, where it can follow a script and recall recent requests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from hashlib import blake2s
from itertools import takewhile

from courseapp.engine.mock.api.http import Received
from courseapp.engine.mock.serving import provider, tokens
from courseapp.engine.mock.serving.failures import RETRY_AFTER_SECONDS
from courseapp.engine.mock.serving.scripts import Cue
from courseapp.engine.mock.serving.streams import FaultyStream
from courseapp.engine.wire.transcript import Reply, Request

RECALLED_FOR = timedelta(minutes=5)
# Timers may wake a little early, and hosts' clocks may differ.
_MIN_WAIT = timedelta(seconds=RETRY_AFTER_SECONDS - 0.25)
# Of a long request's prefixes, only the first and last few are worth recalling.
_FIRST_KEPT, _LAST_KEPT = 4, 28


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """What is recalled of a request."""

    received_at: datetime
    # Digests of its prefixes, separated by spaces. The last is of the whole request.
    prefixes: str
    # Whether it got a whole reply.
    answered: bool


def answer(
    received: Received,
    now: datetime,
    earlier: Sequence[Fingerprint],
    take_cue: Callable[[], Cue | provider.Refused],
) -> tuple[provider.Outcome, Fingerprint]:
    """Return the outcome, and what to recall of the request. `earlier` is oldest first.

    `take_cue` uses up the script's next step, and is called only if the rules accept the request.
    """
    request, dialect = received.request, received.dialect
    recent = [past for past in earlier if now - past.received_at < RECALLED_FOR]
    prefixes = _prefixes(request, dialect.id)
    digests = list(prefixes)
    attempt = received.retries or _failed_tries(request, digests[-1], recent, now)
    cue = provider.judge(request, dialect) or take_cue()
    outcome = provider.play(cue, request, dialect, attempt=attempt) if isinstance(cue, Cue) else cue
    reply = outcome.reply if isinstance(outcome, FaultyStream) else outcome
    if isinstance(reply, Reply):
        reply.usage = replace(reply.usage, cached_tokens=_cached_tokens(prefixes, recent))
    del digests[_FIRST_KEPT:-_LAST_KEPT]
    is_broken = isinstance(outcome, FaultyStream) and outcome.is_broken
    return outcome, Fingerprint(now, " ".join(digests), isinstance(reply, Reply) and not is_broken)


def _prefixes(request: Request, dialect_id: str) -> dict[str, int]:
    """Map the digest of each prefix (the tools, then each message) to its token count."""
    running = blake2s(ascii((dialect_id, request.model, request.tools)).encode(), digest_size=6)
    count = sum(map(tokens.tool_tokens, request.tools))
    prefixes = {running.hexdigest(): count}
    for message in request.messages:
        running.update(ascii(message).encode())
        count += tokens.message_tokens(message)
        prefixes[running.hexdigest()] = count
    return prefixes


def _failed_tries(request: Request, digest: str, recent: list[Fingerprint], now: datetime) -> int:
    """Count this request's recent failures, or none if a rate limit's wait has not passed."""
    same = (past for past in reversed(recent) if past.prefixes.endswith(digest))
    failed = list(takewhile(lambda past: not past.answered, same))
    if failed and request.model == "mock-rate-limited":
        return len(failed) if now - failed[-1].received_at >= _MIN_WAIT else 0
    return len(failed)


def _cached_tokens(prefixes: dict[str, int], recent: list[Fingerprint]) -> int:
    seen = {digest for past in recent if past.answered for digest in past.prefixes.split()}
    longest = max((count for digest, count in prefixes.items() if digest in seen), default=0)
    # What opens the model's turn is never cached.
    return max(min(longest, max(prefixes.values()) - tokens.FRAMING_TOKENS), 0)
