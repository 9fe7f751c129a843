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
