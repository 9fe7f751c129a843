import json
from typing import Any

from django.db import models

from courseapp.web.learners.drafts import StampedDraft
from courseapp.web.learners.models import Learner

KEY_PATTERN = r"[a-z0-9:-]{1,100}"
MAX_SOURCE_LENGTH = 100_000


class EscapedTextField(models.TextField):
    """Text stored as a JSON string, so it may hold NUL, and the quota counts its exported size."""

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value)

    def from_db_value(self, value: str, *context: Any) -> Any:
        return json.loads(value)


class CodeDraft(StampedDraft):
    """A learner's version of a snippet, or their program for a lab."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="code_drafts", db_index=False)
    # A snippet's key, or `lab:<slug>:<language>`. One that a merge has set aside starts `old:`.
    key = models.CharField(max_length=100)
    # Reset empties it, and leaves the row to turn away late saves.
    source = EscapedTextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "key"], name="code_drafted_once")]

    def __str__(self) -> str:
        return f"draft of {self.key}"
