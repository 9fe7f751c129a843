"""What inspecting a request or a reply comes to."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from courseapp.engine.inspection.error_messages import Diagnosis, ErrorMatch
from courseapp.engine.inspection.reading import UnreadableInput
from courseapp.engine.inspection.summary import counted
from courseapp.engine.wire.convert import Conversion, convert
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding, format_path
from courseapp.engine.wire.repair import Repair, repair
from courseapp.engine.wire.rules import Examination
from courseapp.engine.wire.transcript import Call, JSONObject, Path, Request, Result

InspectionVerdict = Literal[
    "partly-read", "errors", "error-reported", "warnings", "no-tool-use", "sound"
]


@dataclass(kw_only=True)
class Judgement:
    dialect: Dialect
    body: JSONObject
    # A reply is held as a conversation of one message.
    request: Request
    findings: list[Finding]
    # What the input was, if not a request: "a Codex session".
    source: str = ""
    # Where something like a call or a result was not understood.
    unread: list[Path] = field(default_factory=list)
    # How many calls and results belong to tools that the provider runs, which no rule reads.
    provider_run: int = 0
    # An error that came with the input.
    diagnosis: Diagnosis | None = None
    # How the input was understood, where that was not obvious.
    notes: list[str] = field(default_factory=list)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def reported(self) -> ErrorMatch | None:
        """The rule that the provider refused it by, when no finding accounts for that."""
        matches = self.diagnosis.matches if self.diagnosis else []
        return matches[0] if matches and not self.errors else None

    @property
    def further_cause(self) -> Diagnosis | None:
        """The error that came with the input, unless the findings already explain it."""
        is_explained = self.errors and self.diagnosis and not self.diagnosis.failure
        return None if is_explained else self.diagnosis

    @cached_property
    def calls(self) -> int:
        return sum(isinstance(part, Call) for part in self.request.parts())

    @cached_property
    def results(self) -> int:
        return sum(isinstance(part, Result) for part in self.request.parts())

    @property
    def verdict(self) -> InspectionVerdict:
        if self.unread:
            return "partly-read"
        if self.errors:
            return "errors"
        if self.diagnosis:
            return "error-reported"
        if self.findings:
            return "warnings"
        return "sound" if self.calls or self.results or self.request.tools else "no-tool-use"

    @property
    def understood(self) -> str:
        where = f" in {self.source}" if self.source else ""
        said = f"{self._counts()}{where}, read as {self.dialect.label}."
        passed = f" Not counted: {counted(self.provider_run, 'part')} of the provider's own tools."
        return said + passed * bool(self.provider_run)

    @property
    def not_understood(self) -> str:
        if not self.unread:
            return ""
        first = next(filter(None, map(format_path, self.unread)), "")
        return (
            f"{counted(len(self.unread), 'part')} that may hold a call or a result could not be "
            f"read{f', starting at `{first:.200}`' if first else ''}. No verdict on the rest is "
            "safe, so nothing is repaired or converted. Give it the request that was really sent."
        )

    def _counts(self) -> str:
        return f"{counted(self.calls, 'call')} and {counted(self.results, 'result')}"


@dataclass(kw_only=True)
class ReplyInspection(Judgement):
    """A model's reply, which can be judged but not repaired."""

    def _counts(self) -> str:
        return counted(self.calls, "call")


@dataclass(kw_only=True)
class Inspection(Judgement):
    """A request, or the messages of one."""

    # Only a list of messages was given, so nothing is known of the tools.
    bare: bool
    examined: Examination = field(repr=False)
    # Which server's rules were applied and why, in a dialect that several speak.
    server_note: str = ""
    # The rules that its source cannot be held to.
    unjudged: tuple[str, ...] = ()

    def as_given(self, body: JSONObject) -> Any:
        return body[self.dialect.history_key] if self.bare else body

    def judgeable(self, findings: list[Finding]) -> list[Finding]:
        """Drop what a history cannot show, such as the prompt before a run's items."""
        if not self.source:
            return findings
        return [
            finding
            for finding in findings
            if finding.rule not in self.unjudged
            and (finding.rule, finding.severity) != ("call-out-of-turn", "warning")
        ]

    def repair(self, *, spend_request: bool = False) -> Repair:
        """Return the repair. `spend_request` is quicker, and leaves `request` edited."""
        self._require_understood()
        done = repair(
            self.body,
            self.dialect,
            declarations=not self.bare,
            model=self.request.model,
            findings=self.findings,
            examined=self.examined if spend_request else None,
        )
        return replace(done, left=self.judgeable(done.left))

    def convert(self, body: JSONObject, target: Dialect) -> Conversion:
        self._require_understood()
        model, declarations = self.request.model, not self.bare
        return convert(body, self.dialect, target, model=model, declarations=declarations)

    def _require_understood(self) -> None:
        if self.unread:
            raise UnreadableInput(f"{self.understood} {self.not_understood}")
