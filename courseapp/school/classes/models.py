import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from courseapp.web.learners.models import Learner


def new_token() -> str:
    return secrets.token_hex(10)


class Classroom(models.Model):
    # Its instructor.
    learner = models.ForeignKey(Learner, models.CASCADE, related_name="classrooms")
    name = models.CharField(max_length=100)
    # Names the class in addresses and opens nothing. The join token is the secret.
    token = models.CharField(max_length=32, unique=True, default=new_token)
    join_token = models.CharField(max_length=32, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"class {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("classes:overview", args=[self.token])


class Membership(models.Model):
    """A learner's consent to be seen by one instructor. It holds no results of its own."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="memberships")
    classroom = models.ForeignKey(
        Classroom, models.CASCADE, related_name="memberships", db_index=False
    )
    name = models.CharField(max_length=100)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["classroom", "learner"], name="joined_once")]

    def __str__(self) -> str:
        return f"membership {self.pk}"


class KeptFirstTry(models.Model):
    """The grade of a member's first try, which outlives a reset. The answer itself does not."""

    learner = models.ForeignKey(
        Learner, models.CASCADE, related_name="kept_first_tries", db_index=False
    )
    # All as in the attempt that it was copied from.
    question = models.CharField(max_length=64)
    dialect = models.CharField(max_length=64, blank=True)
    correct = models.BooleanField()
    mistakes = models.TextField(blank=True)
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "question"], name="kept_once")]

    def __str__(self) -> str:
        return f"first try at {self.question}"
