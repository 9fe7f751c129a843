from django.db import models

from courseapp.practice.traffic.endpoints import Endpoint, StoredExchange
from courseapp.web.learners.models import Learner


class LabEndpoint(Endpoint):
    """A learner's base URL for one lab, and how the latest attempt there stands."""

    class State(models.TextChoices):
        IDLE = "idle"
        RUNNING = "running"
        FAILED = "failed"
        PASSED = "passed"

    view_name = "labs:api"

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="lab_endpoints")
    lab = models.CharField(max_length=100)
    # Decides the attempt's values.
    seed = models.CharField(max_length=32, blank=True)
    state = models.CharField(max_length=16, choices=State, default=State.IDLE)
    # Ids of the checks passed, separated by spaces.
    ticked = models.TextField(blank=True)
    failed_check = models.CharField(max_length=100, blank=True)
    failure = models.TextField(blank=True)
    # The check that the last failed attempts all failed, and how many they were. A pass clears it.
    repeated_check = models.CharField(max_length=100, blank=True, db_default="")
    repeated_failures = models.PositiveIntegerField(default=0, db_default=0)
    # Why the latest request was turned away before it could be graded.
    turned_away = models.TextField(blank=True)

    class Meta:
        db_table = "labs_bench"

    def __str__(self) -> str:
        return f"{self.lab} for learner {self.learner_id}"


class LabRequest(StoredExchange):
    """A request of the latest attempt, and its response."""

    endpoint = models.ForeignKey(
        LabEndpoint, models.CASCADE, related_name="exchanges", db_column="bench_id"
    )

    class Meta(StoredExchange.Meta):
        db_table = "labs_exchange"
