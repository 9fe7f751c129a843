"""Runs every check, and puts what they find in the order in which a provider would meet it."""

from itertools import chain

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules.declarations import declaration_faults
from courseapp.engine.wire.rules.faults import Fault
from courseapp.engine.wire.rules.history import history_faults
from courseapp.engine.wire.rules.pairing import pair
from courseapp.engine.wire.rules.reasoning import reasoning_faults
from courseapp.engine.wire.rules.values import value_faults
from courseapp.engine.wire.transcript import Request


def check(request: Request, dialect: Dialect, *, declarations: bool = True) -> list[Finding]:
    """Errors, then warnings. The first is the one that the provider would report.

    Pass `declarations=False` for a bare history, whose tools are unknown and not missing.
    """
    faults = find_faults(request, dialect, declarations=declarations)
    findings = [fault.finding(dialect) for fault in faults]
    return sorted(findings, key=lambda finding: finding.severity != "error")


def find_faults(request: Request, dialect: Dialect, *, declarations: bool = True) -> list[Fault]:
    """The faults that apply in this dialect, each still attached to its node."""
    pairing = pair(request, dialect)
    # Providers validate fields and declarations before they read the conversation.
    faults = chain(
        value_faults(request, dialect),
        declaration_faults(request, dialect) if declarations else (),
        history_faults(request, pairing, dialect) if pairing.pairs or pairing.orphans else (),
        reasoning_faults(request, dialect) if pairing.pairs else (),
    )
    return [fault for fault in faults if fault.severity(dialect)]
