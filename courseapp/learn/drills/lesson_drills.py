"""The few drills that each lesson offers, on the faults that it teaches."""

from random import Random

from courseapp.engine.content.cache import built_once
from courseapp.engine.wire.dialect import Dialect
from courseapp.learn.drills.conversations import load_drill_file
from courseapp.learn.drills.generating import (
    SHORT,
    SILENT_LEVEL,
    Drill,
    kinds_for,
    make_drill,
    seed_for,
)
from courseapp.web.learners.models import Learner

DRILLS_PER_LESSON = 3


def lesson_drills(
    slug: str, dialect: Dialect, learner: Learner | None
) -> list[tuple[Drill, bool | None]]:
    """Return each of a lesson's drills, and whether it was answered rightly if at all."""
    if slug not in load_drill_file().lessons:
        return []
    drills = _drills(slug, dialect)
    verdicts = {}
    if learner:
        seeds = [drill.seed for drill in drills]
        attempts = learner.drill_attempts.filter(dialect=dialect.id, seed__in=seeds)
        verdicts = {(row.level, row.seed, row.kind): row.correct for row in attempts}
    return [(drill, verdicts.get((drill.level.id, drill.seed, drill.kind.id))) for drill in drills]


@built_once
def _drills(slug: str, dialect: Dialect) -> list[Drill]:
    """Make a drill of each of the lesson's first kinds that are faults in the dialect."""
    dice = Random(f"lesson {slug}")
    known = {
        kind.id: (level, kind)
        for level in (SHORT, SILENT_LEVEL)
        for kind in kinds_for(level, dialect)
    }
    wanted = [known[kind_id] for kind_id in load_drill_file().lessons[slug] if kind_id in known]
    return [
        make_drill(level, dialect, seed_for(kind, level, dialect, dice))
        for level, kind in wanted[:DRILLS_PER_LESSON]
    ]
