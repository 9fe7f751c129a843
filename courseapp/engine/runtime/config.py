"""How a run is set up. It is stored inside the run, so a new field needs a default."""

from dataclasses import dataclass
from typing import Literal

Fault = Literal["none", "error", "timeout", "huge", "injection"]
Choice = Literal["auto", "required", "none"]
# Which guarded calls wait for a person: all of them, those a custom handler picks, or none.
ReviewPolicy = Literal["always", "large", "never"]
User = Literal["customer", "guest", "staff"]

# In pounds: the most that the `large` policy refunds without asking.
SMALL_REFUND = 25


@dataclass(frozen=True, slots=True, kw_only=True)
class ToolConfig:
    name: str
    description: str
    # JSON text. A shop tool's is copied in, so that an old run still shows what it sent.
    parameters: str
    strict: bool = False
    enabled: bool = True
    fault: Fault = "none"
    # What a learner's own tool returns. None for the shop's tools, which have real logic.
    sample: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Config:
    model: str = "mock"
    # Send to the operator's endpoint, where `model` is, in place of the mock.
    real: bool = False
    system: str = ""
    tools: tuple[ToolConfig, ...] = ()
    tool_choice: Choice = "auto"
    # With `required`, the one tool that must be called.
    forced_tool: str = ""
    parallel: bool = True
    stream: bool = False
    max_tokens: int | None = None
    # Model replies allowed for each message from the user.
    step_budget: int = 6
    review: ReviewPolicy = "always"
    user: User = "customer"
    # The learner writes the results, and no tool runs.
    manual: bool = False

    @property
    def offered(self) -> dict[str, ToolConfig]:
        return {tool.name: tool for tool in self.tools if tool.enabled}
