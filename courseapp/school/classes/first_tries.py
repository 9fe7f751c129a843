"""A learner's first try at each question, as a class counts it."""

from collections.abc import Iterable

from courseapp.learn.quizzes.models import Attempt
from courseapp.school.classes.models import KeptFirstTry
from courseapp.web.learners.models import Learner

FirstTry = Attempt | KeptFirstTry
COUNTED = (Attempt.Source.CHECKPOINT, Attempt.Source.EXAM)


def first_tries(attempts: Iterable[Attempt], kept: Iterable[KeptFirstTry]) -> dict[str, FirstTry]:
    """The first try made here at each question, by id. Anyone can edit an import."""
    made_here = (a for a in attempts if not a.imported and a.source in COUNTED)
    tries: list[FirstTry] = [*kept, *made_here]
    earliest: dict[str, FirstTry] = {}
    for each in sorted(tries, key=lambda each: each.created_at):
        earliest.setdefault(each.question, each)
    return earliest


def keep_first_tries(learner: Learner) -> None:
    """Before a reset: copy out what the learner's classes count. With no class, keep nothing."""
    attempts = learner.attempts.defer("answer").order_by("pk")
    firsts = first_tries(attempts, learner.kept_first_tries.all())
    learner.kept_first_tries.all().delete()
    if learner.memberships.exists():
        KeptFirstTry.objects.bulk_create(
            KeptFirstTry(
                learner=learner,
                question=each.question,
                dialect=each.dialect,
                correct=each.correct,
                mistakes=each.mistakes,
                created_at=each.created_at,
            )
            for each in firsts.values()
        )
