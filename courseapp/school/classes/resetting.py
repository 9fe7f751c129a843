"""What a learner's classes go on counting after a reset."""

from django.utils import timezone

from courseapp.school.classes.members import load_members
from courseapp.school.classes.models import KeptCredit, KeptFirstTry
from courseapp.school.classes.tasks import EXAM
from courseapp.web.learners.models import Learner


def keep_class_results(learner: Learner) -> None:
    """Copy out first tries and credits before a reset. With no class, keep nothing."""
    first_tries, credits = [], []
    for member in load_members(learner.memberships.all()[:1]):
        first_tries = [KeptFirstTry(**first._asdict()) for first in member.first_tries.values()]
        rows = [(source, 1, moment) for source, moment in member.credits.done_at.items()]
        rows += [(EXAM, right, moment) for right, moment in member.credits.exams]
        credits = [
            KeptCredit(learner=learner, source=source, right=right, earned_at=moment)
            for source, right, moment in rows
        ]
    learner.kept_first_tries.all().delete()
    learner.kept_credits.all().delete()
    KeptFirstTry.objects.bulk_create(first_tries)
    KeptCredit.objects.bulk_create(credits)
    learner.memberships.update(reset_at=timezone.now())
