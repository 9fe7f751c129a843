from django.conf import settings
from django.db import models
from django.utils import timezone


class Learner(models.Model):
    """Someone who has saved something. All that they store cascades from this row."""

    # A hash of the cookie, so that a copy of the database signs nobody in.
    key = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Once this is set, the cookie no longer opens the learner.
    account = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="learner"
    )
    # As last measured for the quota, which only a public site does.
    stored_bytes = models.PositiveBigIntegerField(default=0, db_default=0)

    def __str__(self) -> str:
        return f"learner {self.pk}"

    def lock(self) -> None:
        """Make others who lock this learner wait until the current transaction ends."""
        Learner.objects.select_for_update().filter(pk=self.pk).exists()


class Achievement(models.Model):
    """A lab passed or a playground challenge solved. It outlives the traffic that earned it."""

    class Kind(models.TextChoices):
        LAB = "lab"
        CHALLENGE = "challenge"

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="achievements")
    kind = models.CharField(max_length=16, choices=Kind)
    slug = models.CharField(max_length=100)
    earned_at = models.DateTimeField(default=timezone.now)
    imported = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["learner", "kind", "slug"], name="achieved_once")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.slug}"
