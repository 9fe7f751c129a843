from django.db import models
from django.utils import timezone

from courseapp.web.learners.models import Learner


class DrillAttempt(models.Model):
    """A learner's first answer to one drill. A second would come after seeing the solution."""

    learner = models.ForeignKey(
        Learner, models.CASCADE, related_name="drill_attempts", db_index=False
    )
    level = models.CharField(max_length=16)
    dialect = models.CharField(max_length=32)
    seed = models.PositiveIntegerField()
    # The fault that the drill held, and the one that the learner named.
    kind = models.CharField(max_length=64)
    named = models.CharField(max_length=64)
    # A path such as `messages[2]`. Empty where there was none to point at.
    place = models.CharField(max_length=100, blank=True)
    correct = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)
    imported = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["learner", "level", "dialect", "seed"], name="drilled_once"
            )
        ]

    def __str__(self) -> str:
        return f"drill {self.seed}"
