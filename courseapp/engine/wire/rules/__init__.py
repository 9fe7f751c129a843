"""The providers' rules, written once over the neutral transcript."""

from courseapp.engine.wire.rules.checker import check, find_faults
from courseapp.engine.wire.rules.faults import make_finding
from courseapp.engine.wire.rules.reasoning import expects_reasoning

__all__ = [
    "check",
    "expects_reasoning",
    "find_faults",
    "make_finding",
]
