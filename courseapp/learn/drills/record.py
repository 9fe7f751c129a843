"""What a learner's past drills say: which to set next, and the grid of fault by dialect."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from django.db.models import Count, Q

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.learn.drills.generating import Level, kinds_for, seed_for
from courseapp.learn.drills.kinds import KINDS, Kind
from courseapp.web.learners.models import Learner

# Only so many of the latest answers count, so that an old miss is forgiven.
MAX_ANSWERS_WEIGHED = 100
MISS_WEIGHT = 4


@dataclass(frozen=True)
class Cell:
    right: int
    tried: int

    @property
    def tone(self) -> str:
        return "good" if self.right == self.tried else "warn" if self.right else "bad"


def next_seed(learner: Learner | None, level: Level, dialect: Dialect, dice: Random) -> int:
    """Return a seed whose kind is drawn with a lean towards those that the learner misses."""
    latest = (
        learner.drill_attempts.order_by("-created_at")[:MAX_ANSWERS_WEIGHED] if learner else None
    )
    counts = Counter(() if latest is None else latest.values_list("kind", "correct"))
    kinds = kinds_for(level, dialect)
    weights = [(1 + MISS_WEIGHT * counts[k.id, False]) / (1 + counts[k.id, True]) for k in kinds]
    [wanted] = dice.choices(kinds, weights)
    return seed_for(wanted, level, dialect, dice)


def grid(learner: Learner | None) -> list[tuple[Kind, list[Cell | None]]]:
    """Return a row for each kind that the learner has met, with a cell for each dialect."""
    if learner is None:
        return []
    counted = learner.drill_attempts.values_list("kind", "dialect").annotate(
        right=Count("pk", filter=Q(correct=True)), tried=Count("pk")
    )
    cells = {(kind, dialect): Cell(right, tried) for kind, dialect, right, tried in counted}
    rows = ((kind, [cells.get((kind.id, id)) for id in DIALECTS]) for kind in KINDS.values())
    return [(kind, row) for kind, row in rows if any(row)]
