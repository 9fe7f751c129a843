"""Whether a question tells stronger learners from weaker ones.

The measure is the corrected item-total (point-biserial) correlation: between a learner's first
try at the question and the share of their other first tries that were right.
"""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass

MIN_LEARNERS = 10
MIN_OTHER_ANSWERS = 5
# With fewer on one side, the figure describes those one or two people and not the question.
MIN_ON_EACH_SIDE = 3
_Z_95 = statistics.NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Discrimination:
    value: float
    # An approximate 95% interval, by Fisher's transformation.
    low: float
    high: float
    learners: int

    @property
    def verdict(self) -> str:
        if self.low > 0:
            return "separates"
        return "reversed" if self.high < 0 else "inconclusive"


@dataclass(frozen=True)
class Unmeasured:
    reason: str


def discrimination(results: Iterable[tuple[bool, int, int]]) -> Discrimination | Unmeasured:
    """Correlate getting one question right with doing well on the others.

    Each result is one learner's: right here or not, then how many right and answered in all.
    """
    pairs = [
        (float(correct), (right - correct) / (answered - 1))
        for correct, right, answered in results
        if answered - 1 >= MIN_OTHER_ANSWERS
    ]
    if len(pairs) < MIN_LEARNERS:
        return Unmeasured("too few learners")
    here, elsewhere = zip(*pairs, strict=True)
    if here.count(0) < MIN_ON_EACH_SIDE:
        return Unmeasured("too few were wrong")
    if here.count(1) < MIN_ON_EACH_SIDE:
        return Unmeasured("too few were right")
    if len(set(elsewhere)) == 1:
        return Unmeasured("all did equally well elsewhere")
    value = statistics.correlation(here, elsewhere)
    # The transformation is infinite at a perfect correlation.
    centre = math.atanh(max(-0.999999, min(value, 0.999999)))
    margin = _Z_95 / math.sqrt(len(pairs) - 3)
    return Discrimination(value, math.tanh(centre - margin), math.tanh(centre + margin), len(pairs))
