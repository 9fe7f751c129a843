import json

from django.db import models
from django.utils import timezone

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

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="attempts", db_index=False)
    question = models.CharField(max_length=64)
    source = models.CharField(max_length=16, choices=Source)
    sitting = models.ForeignKey(
        Sitting, models.CASCADE, null=True, blank=True, related_name="attempts"
    )
    # A JSON list of strings: option ids, `id=value` pairs, or the one text that was typed.
    answer = models.TextField()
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


class Draft(models.Model):
    """What stands in the fields of one checkpoint, exam sitting or review, not yet graded."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="drafts", db_index=False)
    sheet = models.CharField(max_length=200)
    # A JSON object from question id to an answer, shaped like `Attempt.answer`.
    answers = models.TextField()
    # How many attempts the sheet had when this was typed. Any later attempt supersedes it.
    turn = models.PositiveIntegerField()
    # When it was typed, in milliseconds, so that a delayed save cannot replace a newer one.
    revision = models.BigIntegerField()
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "sheet"], name="one_draft")]

    def __str__(self) -> str:
        return f"draft of {self.sheet}"

    @property
    def given(self) -> dict[str, tuple[str, ...]]:
        return {question: tuple(answer) for question, answer in json.loads(self.answers).items()}
