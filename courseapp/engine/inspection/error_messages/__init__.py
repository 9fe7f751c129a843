"""From the text of an error to its cause: a rule that was broken, or a failure that is no rule."""

from dataclasses import dataclass, field

from courseapp.engine.inspection.error_messages.exceptions import ClientException, match_exception
from courseapp.engine.inspection.error_messages.failures import ServiceFailure, match_failure
from courseapp.engine.inspection.error_messages.matching import ErrorMatch, match_error
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.rules.rule import Rule

__all__ = ["Diagnosis", "ErrorMatch", "ServiceFailure", "diagnose", "match_error"]


@dataclass(slots=True)
class Diagnosis:
    # The rules that give this error, likeliest first. Empty when it is a failure.
    matches: list[ErrorMatch] = field(default_factory=list)
    failure: ServiceFailure | None = None
    # Set when the text is a client's exception, whose `matches` are only likely.
    exception: ClientException | None = None
    notes: list[str] = field(default_factory=list)
    # It came with a request that could not be used.
    beside_request: bool = False

    @property
    def certain(self) -> bool:
        return not self.matches or self.matches[0].certain

    @property
    def title(self) -> str:
        return (self.failure or self.exception or self.matches[0].rule).title

    @property
    def causes(self) -> list[ServiceFailure | Rule]:
        return [self.failure] if self.failure else [match.rule for match in self.matches]

    @property
    def dialects(self) -> tuple[Dialect, ...]:
        return self.matches[0].dialects if self.matches else ()

    def names(self, rule: str) -> bool:
        return any(match.rule.id == rule for match in self.matches)


def diagnose(text: str, source_code: str = "") -> Diagnosis | None:
    """Return the cause of the error in a text, which `source_code` raised, if it is known here."""
    if not text.strip():
        return None
    matches = match_error(text)
    # Gateways wrap a refusal in a 500, so a rule's own words outrank a failure's.
    if matches and matches[0].certain:
        return Diagnosis(matches)
    if failure := match_failure(text):
        return Diagnosis(failure=failure)
    if exception := match_exception(text, source_code):
        likely = [ErrorMatch(RULES[rule], (), certain=False) for rule in exception.rules]
        return Diagnosis(likely, exception=exception)
    return Diagnosis(matches) if matches else None
