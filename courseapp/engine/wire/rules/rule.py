"""A rule as the catalogue describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Severity
from courseapp.engine.wire.profile import INFERRED, ProviderVerdict


@dataclass(frozen=True, slots=True)
class Template:
    """A message, with its variable parts in braces."""

    text: str
    # The provider's own words, as opposed to ours.
    verbatim: bool


@dataclass(frozen=True, slots=True)
class Variant:
    """One way of breaking a rule."""

    explanation: str
    # Where the rule's own advice would not fit.
    fix: str = ""
    # Applies only where a profile names it.
    special: bool = False
    # Its verdict wherever no profile names it, whatever the rule's own.
    always: ProviderVerdict | None = None
    # The field that an error names, where the provider's wording is unknown.
    param: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    id: str
    title: str
    cause: str
    fix: str
    # Where it is taught: a lesson's slug, and the anchor of a section in it.
    lesson: str
    passage: str
    # The ordinary way to break it has the empty name.
    variants: Mapping[str, Variant] = field(repr=False)
    # Unless the dialect's profile says otherwise. None: only where a profile names it.
    default: ProviderVerdict | None = INFERRED
    # The placeholders that its checks fill, besides those that every `Wording` has.
    details: str = ""
    # Whether a repair has anything to try, and what it says when it leaves the fault.
    is_mendable: bool = True
    why_left: str = "Mending it would take a guess, or cause another fault."

    def key(self, variant: str) -> str:
        return f"{self.id}/{variant}" if variant else self.id

    def verdict(self, dialect: Dialect, variant: str) -> ProviderVerdict | None:
        """Return how the dialect treats one form of the fault; None if it does not apply."""
        verdicts = dialect.profile.verdicts
        if (key := self.key(variant)) in verdicts:
            return verdicts[key]
        if self.variants[variant].special:
            return None
        return self.variants[variant].always or verdicts.get(self.id, self.default)

    def variant_severity(self, dialect: Dialect, variant: str) -> Severity | None:
        verdict = self.verdict(dialect, variant)
        return verdict.severity if verdict else None

    def severity(self, dialect: Dialect) -> Severity | None:
        """Return the severity of the fault's commonest form; None if it does not apply."""
        return next(filter(None, (self.variant_severity(dialect, v) for v in self.variants)), None)

    def templates(self, dialect: Dialect) -> list[Template]:
        """Return the provider's messages for it where any are known, and otherwise ours."""
        if self.severity(dialect) is None:
            return []
        wordings = dialect.profile.wordings
        variants = [name for name in self.variants if self.variant_severity(dialect, name)]
        known = [wordings[key].template for key in map(self.key, variants) if key in wordings]
        if not known:
            return [Template(self.variants[variants[0]].explanation, verbatim=False)]
        shown = (text.replace("{{", "{").replace("}}", "}") for text in dict.fromkeys(known))
        return [Template(text, verbatim=True) for text in shown]
