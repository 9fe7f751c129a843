import secrets

from django.db import models
from django.utils import timezone

from courseapp.web.learners.models import Learner


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Bench(models.Model):
    """A learner's base URL for one lab, and how their latest attempt stands."""

    class State(models.TextChoices):
        IDLE = "idle"
        RUNNING = "running"
        FAILED = "failed"
        PASSED = "passed"

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="benches")
    lab = models.CharField(max_length=100)
    # Kept as it is, because the page shows it. It can send traffic to this lab and nothing more.
    token = models.CharField(max_length=64, unique=True, default=new_token)
    # Decides the attempt's values.
    seed = models.CharField(max_length=32, blank=True)
    state = models.CharField(max_length=16, choices=State, default=State.IDLE)
    # Ids of the checks passed, separated by spaces.
    ticked = models.TextField(blank=True)
    failed_check = models.CharField(max_length=100, blank=True)
    failure = models.TextField(blank=True)
    # Why the latest request was turned away before it could be graded.
    turned_away = models.TextField(blank=True)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "lab"], name="one_bench_a_lab")]

    def __str__(self) -> str:
        return f"{self.lab} for learner {self.learner_id}"

    @property
    def version(self) -> str:
        return self.updated_at.strftime("%Y%m%d%H%M%S%f")


class Exchange(models.Model):
    """A request of the latest attempt, and its response. Only bodies are kept, never headers."""

    bench = models.ForeignKey(Bench, models.CASCADE, related_name="exchanges")
    dialect = models.CharField(max_length=32)
    model = models.CharField(max_length=100)
    streamed = models.BooleanField()
    request = models.TextField()
    status = models.PositiveSmallIntegerField()
    response = models.TextField()
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.dialect} {self.status}"
