"""The facts about a provider that the rules need. The defaults suit one that nobody has studied."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from courseapp.engine.wire.findings import Severity
from courseapp.engine.wire.transcript import Path, Request

# The mock's reasoning model, which is held to the same rules as a provider's.
MOCK_REASONING_MODEL = "mock-reasoning"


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

    def fault(self, text: str) -> Literal["characters", "length"] | None:
        if self.characters and not re.fullmatch(f"[{self.characters}]+", text):
            return "characters"
        if self.first and not re.match(f"[{self.first}]", text):
            return "characters"
        return "length" if self.longest and len(text) > self.longest else None

    def __str__(self) -> str:
        limits = (
            self.characters and f"only {self.characters}",
            self.first and f"one of {self.first} first",
            self.longest and f"at most {self.longest} characters",
        )
        return ", ".join(limit for limit in limits if limit)


@dataclass(frozen=True, slots=True, kw_only=True)
class FieldPaths:
    """Where a value sits below its call, result or tool. A finding points that far if it can."""

    call_id: Path = ()
    arguments: Path = ()
    result_id: Path = ()
    payload: Path = ()
    tool_name: Path = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    # Where a result belongs: in the unbroken run of results after its call, in the very next
    # message, or anywhere later.
    slot: Literal["run", "next", "later"] = "run"
    call_ids: Spelling = Spelling()
    tool_names: Spelling = Spelling("A-Za-z0-9_-", 64)
    fields: FieldPaths = FieldPaths()
    # Late results: a flag on a tool or call that lets the model go on without one, and the
    # `status` of a result that keeps its call open.
    async_flag: str | None = None
    running_status: str | None = None
    # Which part of the current turn must carry reasoning state, and on which requests.
    reasoning_on: Literal["every-step", "item-ids", "first-step"] = "every-step"
    reasons: Callable[[Request], bool] = lambda request: False
    # Models that refuse to be made to call a tool.
    never_forced: re.Pattern[str] | None = None
    # The key under which a schema is read as OpenAPI 3.0, not as JSON Schema.
    openapi_key: str | None = None
    # Keyed by `rule` or `rule/variant`, where they differ from the catalogue. None: does not apply.
    severities: Mapping[str, Severity | None] = field(default_factory=dict)
    # Keyed likewise, but a variant never borrows its rule's wording.
    wordings: Mapping[str, Wording] = field(default_factory=dict)
    # Shortened, older or from compatible servers: recognised when pasted, but never sent.
    also_seen: tuple[tuple[str, str], ...] = ()
