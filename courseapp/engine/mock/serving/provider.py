"""A whole provider, less HTTP: its rules first, then its model."""

from dataclasses import dataclass

from courseapp.engine.mock.model import respond
from courseapp.engine.mock.serving.signatures import is_altered
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding, Refusal
from courseapp.engine.wire.rules import check, make_finding
from courseapp.engine.wire.transcript import Reasoning, Reply, Request

RETRY_AFTER_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Refused:
    refusal: Refusal
    # Everything that the rules found, with the reason for the refusal first. Empty for a 429.
    findings: list[Finding]


def answer(request: Request, dialect: Dialect, *, attempt: int = 0) -> Reply | Refused:
    """`attempt` counts the times that the client has sent this request before."""
    if refused := judge(request, dialect):
        return refused
    if request.model == "mock-rate-limited" and not attempt and _opens_turn(request):
        return rate_limited()
    return respond(request, dialect, attempt=attempt)


def judge(request: Request, dialect: Dialect) -> Refused | None:
    """The provider's 400, if it would give one."""
    findings = check(request, dialect) + [
        make_finding("altered-reasoning", dialect, part.path)
        for part in request.parts()
        if isinstance(part, Reasoning) and is_altered(part)
    ]
    findings.sort(key=lambda finding: finding.severity != "error")
    if not findings or (first := findings[0]).severity != "error":
        return None
    refusal = Refusal(status=400, message=first.message, param=first.param, code=first.code)
    return Refused(refusal, findings)


def rate_limited(seconds: int = RETRY_AFTER_SECONDS) -> Refused:
    message = f"Rate limit reached. Try again in {seconds} s."
    refusal = Refusal(status=429, message=message, code="rate_limit_exceeded", retry_after=seconds)
    return Refused(refusal, [])


def _opens_turn(request: Request) -> bool:
    return not (request.messages and request.messages[-1].results)
