"""Every kind of row that belongs to a learner, and what becomes of it.

Deleting a learner deletes all of them, by cascade. A test fails if a model is missing here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from django.db import models, transaction

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.drills.models import DrillAttempt
from courseapp.learn.progress.certificates import keep_best_marks
from courseapp.learn.progress.models import Certificate, Reading
from courseapp.learn.progress.reading import section_number
from courseapp.learn.quizzes.models import Attempt, Draft, Sitting
from courseapp.practice.labs.models import LabEndpoint
from courseapp.practice.playground.models import RealModelCall, Run
from courseapp.practice.runner.drafts import set_older_aside
from courseapp.practice.runner.models import CodeDraft
from courseapp.practice.traffic.models import TrafficEndpoint
from courseapp.school.classes.models import (
    Classroom,
    CoInstructor,
    KeptCredit,
    KeptFirstTry,
    Membership,
)
from courseapp.school.classes.resetting import keep_class_results
from courseapp.web.learners.models import Achievement, Learner

# SQLite limits the parameters of a query.
_MAX_QUERY_IDS = 10_000


@dataclass(frozen=True, kw_only=True)
class Rule:
    # Rows of two learners that agree on these fields are twins, and `losers` says which of the
    # two a merge drops. With no fields, a merge keeps every row.
    twins_by: tuple[str, ...] = ()
    losers: Callable[[Any, Any], list[Any]] = lambda one, other: []
    # Its list in a progress file, if it is exported and imported.
    exported_as: str | None
    survives_reset: bool


def _imported_copy(one: Attempt | Sitting, other: Attempt | Sitting) -> list[Any]:
    """Return the twin that was imported, if either was. Two real tries are both kept."""
    return [row for row in (one, other) if row.imported][:1]


def _keep_highest(rank: Callable[[Any], Any]) -> Callable[[Any, Any], list[Any]]:
    return lambda one, other: [min(one, other, key=rank)]


def _achievement_rank(achievement: Achievement) -> tuple[bool, float]:
    return not achievement.imported, -achievement.earned_at.timestamp()


def _reading_rank(reading: Reading) -> tuple[Any, ...]:
    lessons = (lesson for lesson in load_lessons() if lesson.slug == reading.lesson)
    reached = sum(section_number(lesson, reading.furthest) for lesson in lessons)
    return reading.finished, reached, not reading.imported, reading.updated_at


def _absorbed_place(one: Membership, other: Membership) -> list[Any]:
    """Keep the place that an instructor corrected, or else the newer, with all that either had."""
    dropped, kept = sorted((one, other), key=attrgetter("is_corrected", "joined_at"))
    kept.absorb(dropped)
    return [dropped]


RULES: dict[type[models.Model], Rule] = {
    Sitting: Rule(
        twins_by=("started_at",), losers=_imported_copy, exported_as="exams", survives_reset=False
    ),
    Attempt: Rule(
        twins_by=("created_at", "question"),
        losers=_imported_copy,
        exported_as="attempts",
        survives_reset=False,
    ),
    Draft: Rule(
        twins_by=("sheet", "question"),
        losers=_keep_highest(lambda draft: draft.saved_at),
        exported_as=None,
        survives_reset=False,
    ),
    # Code is the learner's own work, not progress.
    CodeDraft: Rule(
        twins_by=("key",),
        losers=set_older_aside,
        exported_as="code",
        survives_reset=True,
    ),
    Reading: Rule(
        twins_by=("lesson",),
        losers=_keep_highest(_reading_rank),
        exported_as="reading",
        survives_reset=False,
    ),
    Achievement: Rule(
        twins_by=("kind", "slug"),
        losers=_keep_highest(_achievement_rank),
        exported_as="achievements",
        survives_reset=False,
    ),
    DrillAttempt: Rule(
        twins_by=("level", "dialect", "seed"),
        losers=_keep_highest(
            lambda attempt: (not attempt.imported, -attempt.created_at.timestamp())
        ),
        exported_as="drills",
        survives_reset=False,
    ),
    # A base URL and its traffic. A merge keeps both sides', since a program may be using either.
    # Passing a lab is an achievement, which is kept apart.
    LabEndpoint: Rule(exported_as=None, survives_reset=False),
    # The journal is the learner's own work, not progress, and has a download of its own.
    TrafficEndpoint: Rule(exported_as=None, survives_reset=True),
    # A class exists on one site, and joining it is a consent that no file can give.
    Classroom: Rule(exported_as=None, survives_reset=True),
    # Only an account is added, and an account is never the learner that a merge empties.
    CoInstructor: Rule(exported_as=None, survives_reset=True),
    Membership: Rule(
        twins_by=("classroom_id",),
        losers=_absorbed_place,
        exported_as=None,
        survives_reset=True,
    ),
    KeptFirstTry: Rule(
        twins_by=("question",),
        losers=_keep_highest(lambda first: -first.created_at.timestamp()),
        exported_as=None,
        survives_reset=True,
    ),
    KeptCredit: Rule(exported_as=None, survives_reset=True),
    # A certificate's link may be on a CV, and only the site that issued it can vouch for it.
    Certificate: Rule(exported_as=None, survives_reset=True),
    # A run is the learner's own work, not progress, and has a download of its own.
    Run: Rule(exported_as=None, survives_reset=True),
    # Otherwise a reset would renew the daily allowance.
    RealModelCall: Rule(exported_as=None, survives_reset=True),
}


def rows_of(learner: Learner, model: type[models.Model]) -> models.QuerySet[Any]:
    return model._default_manager.filter(learner=learner)


@transaction.atomic
def merge(source: Learner, *, into: Learner) -> int:
    """Give `into` all that `source` has, and delete `source`. Returns how many rows moved."""
    # Locked, so that a save racing with this is either moved or refused, never dropped.
    both = Learner.objects.filter(pk__in=[source.pk, into.pk]).order_by("pk")
    if len(both.select_for_update()) < 2:
        return 0  # The other half of a double click has done it.
    moved = 0
    for model, rule in RULES.items():
        if rule.twins_by:
            _drop_twins(model, rule, source, into)
        moved += rows_of(source, model).update(learner=into)
    Learner.objects.filter(pk=source.pk).delete()
    return moved


@transaction.atomic
def reset(learner: Learner) -> None:
    # Locked, so that a double click copies these out once.
    learner.lock()
    keep_class_results(learner)
    keep_best_marks(learner)
    for model, rule in RULES.items():
        if not rule.survives_reset:
            rows_of(learner, model).delete()


def _drop_twins(model: type[models.Model], rule: Rule, source: Learner, into: Learner) -> None:
    identity = attrgetter(*rule.twins_by)

    def twinned(learner: Learner, other: Learner) -> models.QuerySet[Any]:
        # The first field narrows it down, so that a large import is not read in full.
        first = rule.twins_by[0]
        return rows_of(learner, model).filter(
            **{f"{first}__in": rows_of(other, model).values(first)}
        )

    arriving = {identity(row): row for row in twinned(source, into)}
    if arriving:
        twins = ((arriving.get(identity(row)), row) for row in twinned(into, source))
        losers = [loser.pk for new, old in twins if new for loser in rule.losers(new, old)]
        for start in range(0, len(losers), _MAX_QUERY_IDS):
            model._default_manager.filter(pk__in=losers[start : start + _MAX_QUERY_IDS]).delete()
