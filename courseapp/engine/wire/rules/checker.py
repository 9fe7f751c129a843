"""Runs every check, and puts what they find in the order in which a provider would meet it."""

from dataclasses import dataclass
from itertools import chain

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Fault, Finding, errors_first
from courseapp.engine.wire.rules.declarations import declaration_faults
from courseapp.engine.wire.rules.fields import unknown_field_faults
from courseapp.engine.wire.rules.history import history_faults
from courseapp.engine.wire.rules.pairing import Pairing, pair
from courseapp.engine.wire.rules.reasoning import reasoning_faults
from courseapp.engine.wire.rules.values import value_faults
from courseapp.engine.wire.rules.wording import finding_for, severity_of
from courseapp.engine.wire.transcript import Request


@dataclass(frozen=True, slots=True)
class Examination:
    """A request with the faults that apply in a dialect, each still attached to its node."""

    request: Request
    dialect: Dialect
    pairing: Pairing
    faults: list[Fault]

    def findings(self) -> list[Finding]:
        return errors_first(finding_for(fault, self.dialect) for fault in self.faults)


def check(request: Request, dialect: Dialect, *, declarations: bool = True) -> list[Finding]:
    """Return errors, then warnings. The first is the one that the provider would report.

    Pass `declarations=False` for a bare history, whose tools are unknown and not missing.
    """
    return examine(request, dialect, declarations=declarations).findings()


def examine(request: Request, dialect: Dialect, *, declarations: bool = True) -> Examination:
    """Run every check, and keep what a repair would need."""
    pairing = pair(request, dialect)
    # Providers validate fields and declarations before they read the conversation.
    faults = chain(
        value_faults(request, dialect),
        unknown_field_faults(request, dialect),
        declaration_faults(request, dialect) if declarations else (),
        chain.from_iterable(own(request) for own in dialect.profile.checks),
        history_faults(request, pairing, dialect) if pairing.pairs or pairing.orphans else (),
        reasoning_faults(request, dialect) if pairing.pairs else (),
    )
    return Examination(request, dialect, pairing, [f for f in faults if severity_of(f, dialect)])
