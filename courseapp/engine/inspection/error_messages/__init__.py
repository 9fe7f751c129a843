"""From the text of an error to its cause: a rule that was broken, or a failure that is no rule."""

from dataclasses import dataclass, field

from courseapp.engine.inspection.error_messages.failures import ServiceFailure, match_failure
from courseapp.engine.inspection.error_messages.matching import ErrorMatch, match_error
from courseapp.engine.wire.dialect import Dialect

__all__ = ["Diagnosis", "ErrorMatch", "ServiceFailure", "diagnose", "match_error"]


@dataclass(slots=True)
class Diagnosis:
    # The rules that give this error, likeliest first. Empty when it is a failure.
    matches: list[ErrorMatch] = field(default_factory=list)
    failure: ServiceFailure | None = None
    notes: list[str] = field(default_factory=list)
    # It came with a request that could not be used.
    beside_request: bool = False

    @property
    def certain(self) -> bool:
        return not self.matches or self.matches[0].certain

    @property
    def title(self) -> str:
        return self.failure.title if self.failure else self.matches[0].rule.title

    @property
    def dialects(self) -> tuple[Dialect, ...]:
        return self.matches[0].dialects if self.matches else ()


def diagnose(text: str) -> Diagnosis | None:
    """Return the cause of the error in a text, if it is one that is known here."""
    if not text.strip():
        return None
    matches = match_error(text)
    # Gateways wrap a refusal in a 500, so a rule's own words outrank a failure's.
    if not (matches and matches[0].certain) and (failure := match_failure(text)):
        return Diagnosis(failure=failure)
    return Diagnosis(matches) if matches else None
