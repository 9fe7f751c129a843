"""What a rule reports, and what a provider answers when it refuses a request."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from courseapp.engine.schemas.json_paths import format_path as format_path
from courseapp.engine.wire.transcript import Node, Path

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Edit:
    """A mend that sets or removes one field, and changes nothing that the request means."""

    description: str
    # From the faulty node down to the field.
    below: Path
    # None removes the field.
    value: object = None


@dataclass(slots=True)
class Fault:
    """What a check sees."""

    # `rule` or `rule/variant`, as the catalogue and the profiles name it.
    key: str
    node: Node
    # From the node down to the value at fault.
    below: Path = ()
    call_id: str | None = None
    # For the templates' braces.
    details: Mapping[str, object] = field(default_factory=dict)
    edit: Edit | None = None

    @property
    def rule(self) -> str:
        return self.key.partition("/")[0]


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """A fault, judged and worded for one provider."""

    rule: str
    # `error` where the provider rejects it or is expected to; otherwise `warning`.
    severity: Severity
    call_id: str | None
    path: Path
    explanation: str
    fix: str
    # What goes in the error envelope: the provider's own words if `verbatim`, else ours.
    message: str
    verbatim: bool
    param: str | None = None
    code: str | None = None
    # The path leads into the reply's body, and not the request's.
    in_reply: bool = False


def errors_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.severity != "error")


@dataclass(frozen=True, slots=True, kw_only=True)
class Refusal:
    """An error reply, before a dialect puts it in its envelope."""

    status: int
    message: str
    param: str | None = None
    code: str | None = None
    retry_after: int | None = None

    @property
    def headers(self) -> dict[str, str]:
        return {} if self.retry_after is None else {"Retry-After": str(self.retry_after)}


class DecodeError(ValueError):
    """The body is not a request or reply of this dialect at all, so no rule can judge it."""

    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"{format_path(path)}: {problem}" if path else problem)
        self.path = path
