"""The facts about a provider that the rules need. The defaults suit one that nobody has studied."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from courseapp.engine.wire.findings import Fault, Severity
from courseapp.engine.wire.transcript import Path, Request

# The mock's reasoning model, which is held to the same rules as a provider's.
MOCK_REASONING_MODEL = "mock-reasoning"

# Strongest first: real traffic, the provider's documents or SDK types, a user's report, or none.
Evidence = Literal["recorded", "documented", "reported", "inferred"]
# The key of a fault in a schema, its place there, and what its templates need.
Flaw = tuple[str, Path, Mapping[str, object]]


@dataclass(frozen=True, slots=True)
class ProviderVerdict:
    """What a provider does with a fault, and how that is known."""

    severity: Severity
    evidence: Evidence


# There is no error on inference: a false refusal makes someone change code that works.
RECORDED = ProviderVerdict("error", "recorded")
DOCUMENTED = ProviderVerdict("error", "documented")
REPORTED = ProviderVerdict("error", "reported")
SEEN_ACCEPTED = ProviderVerdict("warning", "recorded")
# Reported to be accepted, or to be refused only some of the time.
DISPUTED = ProviderVerdict("warning", "reported")
INFERRED = ProviderVerdict("warning", "inferred")


@dataclass(frozen=True, slots=True)
class Wording:
    """A provider's own message.

    In a template `{i}` and `{j}` are the first two indexes in the fault's path, `{next}` is
    `{i}` plus one, and `{path}` is the whole of it. The check that found the fault gives the rest.
    """

    template: str
    param: str | None = None
    code: str | None = None


@dataclass(frozen=True, slots=True)
class Spelling:
    """What a name or an id may be made of."""

    characters: str = ""
    longest: int | None = None
    first: str = ""
    # No shorter either.
    exact: bool = False

    def fault(self, text: str) -> Literal["characters", "length"] | None:
        if self.characters and not re.fullmatch(f"[{self.characters}]+", text):
            return "characters"
        if self.first and not re.match(f"[{self.first}]", text):
            return "characters"
        if self.exact and len(text) != self.longest:
            return "length"
        return "length" if self.longest and len(text) > self.longest else None

    def __str__(self) -> str:
        limits = (
            self.characters and f"only {self.characters}",
            self.first and f"one of {self.first} first",
            self.longest and f"{'exactly' if self.exact else 'at most'} {self.longest} characters",
        )
        return ", ".join(limit for limit in limits if limit)


@dataclass(frozen=True, slots=True, kw_only=True)
class FieldPaths:
    """Where a value sits below its call, result or tool. A finding points that far if it can."""

    call_id: Path = ()
    arguments: Path = ()
    result_id: Path = ()
    payload: Path = ()
    call_name: Path = ()
    tool_name: Path = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    # Where a result belongs: in the unbroken run of results after its call, in the very next
    # message, or anywhere later.
    slot: Literal["run", "next", "later"] = "run"
    # Consecutive messages of one role are read as one.
    merges_turns: bool = False
    call_ids: Spelling = Spelling()
    # For the ids that a server makes, where the dialect's own prefix would not do.
    call_id_prefix: str | None = None
    tool_names: Spelling = Spelling("A-Za-z0-9_-", 64)
    # The name in a replayed call. An empty one is always a fault.
    call_names: Spelling = Spelling()
    max_tools: int | None = None
    fields: FieldPaths = FieldPaths()
    # By a node's kind (or "message"), then by the way down to an object in it: the fields that
    # the object may have. An object that is not listed may have any.
    known_fields: Mapping[str, Mapping[Path, frozenset[str]]] = field(default_factory=dict)
    # The types of part that a result may hold besides text, each with a field that it must have.
    # None where the decoder tells for itself.
    result_parts: Mapping[str, str] | None = None
    # Late results: a flag on a tool or call that lets the model go on without one, and the
    # `status` of a result that keeps its call open.
    async_flag: str | None = None
    running_status: str | None = None
    # Which part of the current turn must carry reasoning state, and on which requests.
    reasoning_on: Literal["every-step", "every-message", "item-ids", "first-step"] = "every-step"
    reasons: Callable[[Request], bool] = lambda request: False
    # The provider's own checks, beyond those that every dialect shares.
    checks: tuple[Callable[[Request], Iterable[Fault]], ...] = ()
    # Its own limits on a valid schema, which is given with the tool's `strict` flag.
    schema_limits: Callable[[Any, bool], Iterable[Flaw]] | None = None
    # The key under which a schema is read as OpenAPI 3.0, not as JSON Schema.
    openapi_key: str | None = None
    # Keyed by `rule` or `rule/variant`, where they differ from the catalogue. None: does not apply.
    verdicts: Mapping[str, ProviderVerdict | None] = field(default_factory=dict)
    # Keyed likewise, but a variant never borrows its rule's wording.
    wordings: Mapping[str, Wording] = field(default_factory=dict)
    # Shortened, older or from compatible servers: recognised when pasted, but never sent.
    also_seen: tuple[tuple[str, str], ...] = ()


def field_names(names: str) -> frozenset[str]:
    """Return the names in a string, for `Profile.known_fields`."""
    return frozenset(names.split())
