"""The providers' rules, written once over the neutral transcript."""

from courseapp.engine.wire.rules.behaviour import check_behaviour
from courseapp.engine.wire.rules.checker import Examination, check, examine
from courseapp.engine.wire.rules.reasoning import expects_reasoning
from courseapp.engine.wire.rules.wording import make_finding

__all__ = [
    "Examination",
    "check",
    "check_behaviour",
    "examine",
    "expects_reasoning",
    "make_finding",
]
