"""What inspecting a request or a reply comes to."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from courseapp.engine.inspection.error_messages import Diagnosis, ErrorMatch
from courseapp.engine.inspection.reading import UnreadableInput
from courseapp.engine.inspection.reading.formats.history import History
from courseapp.engine.inspection.summary import counted, tally
from courseapp.engine.inspection.tool_support import ToolSupport
from courseapp.engine.inspection.waiting import Waiting
from courseapp.engine.wire.convert import Conversion, Loss, convert
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding, format_path
from courseapp.engine.wire.repair import Repair, repair
from courseapp.engine.wire.rules import Examination
from courseapp.engine.wire.transcript import Call, JSONObject, Path, Request, Result

InspectionVerdict = Literal[
    "partly-read", "errors", "error-reported", "warnings", "no-tool-use", "sound"
]


@dataclass(frozen=True, slots=True)
class ListedExchange:
    """One line in the list of an input's exchanges."""

    number: int
    verdict: str
    summary: str
    rules: tuple[str, ...] = ()
    is_shown: bool = False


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
    # The calls were checked against their tools' declarations.
    knows_tools: bool = False
    # The calls that a history ends on, which are no fault.
    waiting: Waiting | None = None
    # Every exchange in the input, if it holds several.
    exchanges: list[ListedExchange] = field(default_factory=list)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def reported(self) -> ErrorMatch | None:
        """Return the rule that the provider refused it by, when no finding accounts for that."""
        if self.errors or not self.diagnosis or self.diagnosis.exception:
            return None
        return next(iter(self.diagnosis.matches), None)

    @property
    def further_cause(self) -> Diagnosis | None:
        """Return the error that came with the input, unless the findings already explain it."""
        if not self.diagnosis or self.diagnosis.failure:
            return self.diagnosis
        if self.diagnosis.exception:
            found = {finding.rule for finding in self.findings}
            is_explained = not found.isdisjoint(self.diagnosis.exception.rules)
            return None if is_explained else self.diagnosis
        return None if self.errors else self.diagnosis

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
        if self.further_cause:
            return "error-reported"
        if self.findings:
            return "warnings"
        return "sound" if self.calls or self.results or self.request.tools else "no-tool-use"

    @property
    def summary(self) -> str:
        """Return the verdict in a few words: what is wrong, or else what holds."""
        if self.reported:
            return "refused, for a fault that the input does not show"
        if self.findings:
            return tally(self.findings)
        if self.unread:
            return "only part of this was understood"
        if self.diagnosis:
            return "it failed, for a reason that its calls and results do not show"
        if self.verdict == "no-tool-use":
            return "there is no tool use here to check"
        return self._holds()

    @property
    def asks_for_symptom(self) -> bool:
        """Say whether nothing was found, so that only what the person sees can lead further."""
        is_paused = self.waiting and self.waiting.resume
        return self.verdict in ("sound", "no-tool-use") and not is_paused

    @property
    def not_checked(self) -> list[str]:
        """Return what was not looked at, each to follow a colon."""
        tools = (
            [] if self.knows_tools else ["whether the calls fit the tools, which were not given"]
        )
        return [*tools, "whether the model chose well, or anything that it was told is true"]

    @property
    def understood(self) -> str:
        where = f" in {self.source}" if self.source else ""
        said = f"{self._counts()}{where}, read as {self.dialect.label}."
        if self.provider_run:
            said += (
                f" Not counted: {counted(self.provider_run, 'part')} of the provider's own tools."
            )
        return said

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
        return counted(self.calls, "call")

    def _holds(self) -> str:
        return "this reply's calls are whole"


@dataclass(kw_only=True)
class ReplyInspection(Judgement):
    """A model's reply, which can be judged but not repaired."""


@dataclass(kw_only=True)
class Inspection(Judgement):
    """A request, or the messages of one, with its reply if the input has that too."""

    # Only a list of messages was given.
    bare: bool
    examined: Examination = field(repr=False)
    # Which server's rules were applied and why, in a dialect that several speak.
    server_note: str = ""
    # What a reader made of the input, if it was not in a provider's format.
    history: History | None = field(default=None, repr=False)
    reply: ReplyInspection | None = None
    # Those of the findings that are about what the model did, which no repair changes.
    behaviour: list[Finding] = field(default_factory=list)
    # Which providers take each tool, if tools were all that was given.
    support: list[ToolSupport] = field(default_factory=list)

    @cached_property
    def request_findings(self) -> list[Finding]:
        """Return the findings that are about the form of the request."""
        others = set(map(id, self.behaviour))
        return [finding for finding in self.findings if id(finding) not in others]

    @property
    def not_checked(self) -> list[str]:
        if self.support:
            return ["whether a model can tell from the descriptions when to call each tool"]
        unchecked = ["the model's name, the other settings and the context limit"]
        if self.history and self.history.pause:
            unchecked.append("what is changed as the history is sent")
        if not self.reply:
            unchecked.append("the reply, which was not given")
        return unchecked + super().not_checked

    @property
    def understood(self) -> str:
        calls = f" Its reply has {counted(self.reply.calls, 'call')}." if self.reply else ""
        return super().understood + calls

    def as_given(self, body: JSONObject) -> Any:
        return body[self.dialect.history_key] if self.bare else body

    def repair(self, *, spend_request: bool = False) -> Repair:
        """Return the repair. `spend_request` is quicker, and leaves `request` edited."""
        self._require_understood()
        key, body = self.dialect.history_key, self.body
        if self.waiting:
            # Calls that may yet run must not be answered with an error.
            body = body | {key: body[key][: self.waiting.start]}
        done = repair(
            body,
            self.dialect,
            declarations=not self.bare,
            model=self.request.model,
            findings=self.request_findings,
            examined=self.examined if spend_request and not self.waiting else None,
        )
        if self.waiting:
            whole = [*done.body[key], *self.body[key][self.waiting.start :]]
            kept = [
                finding for finding in self.request_findings if self.waiting.holds(finding.path)
            ]
            done = replace(done, body=done.body | {key: whole}, left=done.left + kept)
        left = self.history.judgeable(done.left) if self.history else done.left
        return replace(done, left=left + self.behaviour)

    def convert(self, body: JSONObject, target: Dialect) -> Conversion:
        self._require_understood()
        model, declarations = self.request.model, not self.bare
        done = convert(body, self.dialect, target, model=model, declarations=declarations)
        if self.history and (dropped := ", ".join(sorted(self.history.dropped))):
            loss = Loss(f"Reading {self.source} left out parts of these kinds: {dropped}.")
            return replace(done, losses=[loss, *done.losses])
        return done

    def _require_understood(self) -> None:
        if self.unread:
            raise UnreadableInput(f"{self.understood} {self.not_understood}")

    def _counts(self) -> str:
        if self.support:
            return counted(len(self.support), "tool")
        return f"{counted(self.calls, 'call')} and {counted(self.results, 'result')}"

    def _holds(self) -> str:
        if self.waiting and self.waiting.resume:
            return self.waiting.summary
        if self.support:
            takers = all(not any(tool.refusals.values()) for tool in self.support)
            return (
                f"{'every provider' if takers else self.dialect.vendor} should accept these tools"
            )
        what = "these calls and results" if self.bare or self.history else "this request"
        return f"the provider should accept {what}"
