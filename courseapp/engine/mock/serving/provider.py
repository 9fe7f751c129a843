"""A whole provider, less HTTP: its rules first, then its model."""

from dataclasses import dataclass

from courseapp.engine.mock.model import respond
from courseapp.engine.mock.serving import failures
from courseapp.engine.mock.serving.replies import build_reply
from courseapp.engine.mock.serving.scripts import Cue
from courseapp.engine.mock.serving.signatures import is_altered
from courseapp.engine.mock.serving.streams import FaultyStream
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding, Refusal, errors_first
from courseapp.engine.wire.rules import check, make_finding
from courseapp.engine.wire.transcript import Reasoning, Reply, Request


@dataclass(frozen=True, slots=True)
class Refused:
    refusal: Refusal
    # Everything that the rules found, with the reason for the refusal first. Empty for a failure.
    findings: list[Finding]


Outcome = Reply | Refused | FaultyStream


def answer(request: Request, dialect: Dialect, *, attempt: int = 0) -> Outcome:
    """Judge and answer a request that the client has sent `attempt` times before."""
    return judge(request, dialect) or play(Cue(), request, dialect, attempt=attempt)


def findings_in(request: Request, dialect: Dialect) -> list[Finding]:
    """Check the rules, and that no reasoning state from the mock has been altered."""
    findings = check(request, dialect) + [
        make_finding("altered-reasoning", dialect, part.path)
        for part in request.parts()
        if isinstance(part, Reasoning) and is_altered(part)
    ]
    return errors_first(findings)


def judge(request: Request, dialect: Dialect) -> Refused | None:
    """Return the provider's 400, if it would give one."""
    findings = findings_in(request, dialect)
    if not findings or (first := findings[0]).severity != "error":
        return None
    refusal = Refusal(status=400, message=first.message, param=first.param, code=first.code)
    return Refused(refusal, findings)


def play(cue: Cue, request: Request, dialect: Dialect, *, attempt: int = 0) -> Outcome:
    """Answer a request that the rules accept. An empty cue leaves it to the model."""
    failure = cue.failure if cue else failures.chosen_by_model(request, attempt)
    if failure == "refusal":
        return build_reply(request, dialect, dialect.failures.refusal_text, stop="refusal")
    if error := failures.error_for(failure, request, dialect):
        return Refused(error, [])
    if cue.said is None:
        reply = respond(request, dialect, attempt=attempt)
    else:
        # Arguments that are objects cannot be broken, so such a provider reports a malformed call.
        is_malformed = not dialect.string_arguments and any(c.args is None for c in cue.calls)
        stop = cue.stop or ("bad-call" if is_malformed else None)
        reply = build_reply(request, dialect, cue.said, stop=stop, remark=cue.remark)
    return FaultyStream(reply, failure) if failure else reply


def rate_limited(seconds: int) -> Refused:
    """Make a 429 whose wording suits any dialect."""
    message = f"Rate limit reached. Try again in {seconds} s."
    refusal = Refusal(status=429, message=message, code="rate_limit_exceeded", retry_after=seconds)
    return Refused(refusal, [])
