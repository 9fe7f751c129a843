"""Runs every check, and puts what they find in the order in which a provider would meet it."""

from itertools import chain

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules.declarations import declaration_faults
from courseapp.engine.wire.rules.faults import Fault
from courseapp.engine.wire.rules.fields import unknown_field_faults
from courseapp.engine.wire.rules.history import history_faults
from courseapp.engine.wire.rules.pairing import Pairing, pair
from courseapp.engine.wire.rules.reasoning import reasoning_faults
from courseapp.engine.wire.rules.values import value_faults
from courseapp.engine.wire.transcript import Request


def check(request: Request, dialect: Dialect, *, declarations: bool = True) -> list[Finding]:
    """Errors, then warnings. The first is the one that the provider would report.

    Pass `declarations=False` for a bare history, whose tools are unknown and not missing.
    """
    return as_findings(find_faults(request, dialect, declarations=declarations), dialect)


def as_findings(faults: list[Fault], dialect: Dialect) -> list[Finding]:
    """Return the faults as the provider would word them, errors first."""
    findings = [fault.finding(dialect) for fault in faults]
    return sorted(findings, key=lambda finding: finding.severity != "error")


def find_faults(
    request: Request, dialect: Dialect, *, declarations: bool = True, pairing: Pairing | None = None
) -> list[Fault]:
    """The faults that apply in this dialect, each still attached to its node."""
    pairing = pairing or pair(request, dialect)
    # Providers validate fields and declarations before they read the conversation.
    faults = chain(
        value_faults(request, dialect),
        unknown_field_faults(request, dialect),
        declaration_faults(request, dialect) if declarations else (),
        chain.from_iterable(own(request) for own in dialect.profile.checks),
        history_faults(request, pairing, dialect) if pairing.pairs or pairing.orphans else (),
        reasoning_faults(request, dialect) if pairing.pairs else (),
    )
    return [fault for fault in faults if fault.severity(dialect)]
