import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from courseapp.web.learners.models import Learner


class Run(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    learner = models.ForeignKey(Learner, models.CASCADE, related_name="runs")
    title = models.CharField(max_length=100)
    # The name of the scenario that it began as, if any.
    scenario = models.CharField(max_length=100, blank=True)
    # Raised by every change to the events. A page that shows an older one cannot act.
    version = models.PositiveIntegerField(default=0)
    # Null rather than empty, so that it can be unique.
    share_token = models.CharField(max_length=43, unique=True, null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("playground:run", args=[self.pk])


class RunEvent(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="events")
    position = models.PositiveIntegerField()
    # From `runtime.events.dump`. Text, because jsonb would reorder keys and refuse a NUL.
    data = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "position"], name="one_event_a_position")
        ]

    def __str__(self) -> str:
        return f"event {self.position} of run {self.run_id}"


class RealModelCall(models.Model):
    """One request to the real model. It counts towards a daily cap, and outlives its run."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="real_model_calls")
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"call at {self.made_at}"
