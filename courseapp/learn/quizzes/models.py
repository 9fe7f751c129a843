import json

from django.db import models
from django.utils import timezone

from courseapp.web.learners.drafts import StampedDraft
from courseapp.web.learners.models import Learner


class Sitting(models.Model):
    """One go at the exam. Its mark is stored, so that editing the pool never changes it."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="sittings", db_index=False)
    # The same for both requests of a double click, and different for any two learners.
    token = models.CharField(max_length=32)
    # Question ids in the order shown, separated by spaces.
    questions = models.TextField()
    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    right = models.PositiveSmallIntegerField(default=0)
    total = models.PositiveSmallIntegerField(default=0)
    passed = models.BooleanField(default=False)
    imported = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "token"], name="started_once")]

    def __str__(self) -> str:
        return f"sitting {self.pk}"


class Attempt(models.Model):
    """One graded answer. Never updated: first try, best and review dates are read off these."""

    class Source(models.TextChoices):
        CHECKPOINT = "checkpoint"
        EXAM = "exam"
        REVIEW = "review"
        PREDICTION = "prediction"
        EXPERIMENT = "experiment"

    # Remembered for the learner, and shown to nobody else.
    UNSCORED = (Source.PREDICTION, Source.EXPERIMENT)

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="attempts", db_index=False)
    question = models.CharField(max_length=64)
    source = models.CharField(max_length=16, choices=Source)
    sitting = models.ForeignKey(
        Sitting, models.CASCADE, null=True, blank=True, related_name="attempts"
    )
    # A JSON list of strings: option ids, `id=value` pairs, or the one text that was typed.
    answer = models.TextField()
    # The one that the question was shown in. Empty stands for the question's own `dialect`, if any.
    dialect = models.CharField(max_length=64, blank=True)
    correct = models.BooleanField()
    # Ids of the wrong options chosen or the mistakes recognised, separated by spaces.
    mistakes = models.TextField(blank=True)
    # The same for both requests of a double click, and different for any two learners.
    token = models.CharField(max_length=32)
    created_at = models.DateTimeField(default=timezone.now)
    imported = models.BooleanField(default=False)

    class Meta:
        # Its index also serves every read, since each starts from a learner or a class's learners.
        constraints = [
            models.UniqueConstraint(fields=["learner", "question", "token"], name="attempted_once")
        ]

    def __str__(self) -> str:
        return f"attempt at {self.question}"

    @property
    def given(self) -> tuple[str, ...]:
        return tuple(json.loads(self.answer))


class Draft(StampedDraft):
    """What stands in the fields of one question of a checkpoint, exam sitting or review."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="drafts", db_index=False)
    sheet = models.CharField(max_length=200)
    question = models.CharField(max_length=64)
    # Both as in `Attempt`. Grading empties the answer, and leaves the row to turn away late saves.
    answer = models.TextField(blank=True)
    dialect = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["learner", "sheet", "question"], name="drafted_once")
        ]

    def __str__(self) -> str:
        return f"draft of {self.question}"

    @property
    def is_spent(self) -> bool:
        return not self.answer

    @property
    def given(self) -> tuple[str, ...]:
        return tuple(json.loads(self.answer))
