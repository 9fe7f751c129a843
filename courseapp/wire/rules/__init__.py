"""The providers' rules, written once over the neutral transcript."""

from courseapp.wire.rules.checker import check, find_faults
from courseapp.wire.rules.faults import make_finding
from courseapp.wire.rules.matching import ErrorMatch, match_error
from courseapp.wire.rules.reasoning import expects_reasoning

__all__ = [
    "ErrorMatch",
    "check",
    "expects_reasoning",
    "find_faults",
    "make_finding",
    "match_error",
]
