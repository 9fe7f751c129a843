import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from courseapp.web.learners.models import Learner


class Reading(models.Model):
    """How far a learner has read in one lesson."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="readings", db_index=False)
    lesson = models.CharField(max_length=100)
    # Anchors of sections: the one last on screen, and the furthest ever reached.
    place = models.CharField(max_length=100, blank=True)
    furthest = models.CharField(max_length=100, blank=True)
    finished = models.BooleanField(default=False)
    updated_at = models.DateTimeField(default=timezone.now)
    imported = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "lesson"], name="one_reading")]

    def __str__(self) -> str:
        return f"reading of {self.lesson}"


def new_token() -> str:
    return secrets.token_hex(16)


class Certificate(models.Model):
    """An issued certificate, which anyone with the link can see. A merge may leave several."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="certificates")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    name = models.CharField(max_length=100)
    exam_right = models.PositiveSmallIntegerField()
    exam_total = models.PositiveSmallIntegerField()
    issued_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"certificate {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("progress:verify", args=[self.token])

    @property
    def name_size(self) -> str:
        """The class of type size at which the name's longest word fits on one line."""
        longest = max(map(len, self.name.split()), default=0)
        return "large" if longest <= 14 else "medium" if longest <= 22 else "small"
