"""The rules by which a page saves a draft, whether of an answer or of code.

A page says which draft it last saw stored, so one that is out of date can be told from one that
has something new to say.
"""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

from django.db import models
from django.http import QueryDict
from django.utils import timezone


class StampedDraft(models.Model):
    # Which load of a page wrote it, and at which of that page's edits.
    page = models.CharField(max_length=32, blank=True)
    revision = models.BigIntegerField()
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


@dataclass(frozen=True)
class Stamp:
    """What a page sends with a draft, so that its saves can be put in order."""

    # The fingerprint of the draft that the page last knew to be stored.
    seen: str
    # A script names each load of a page, and numbers its edits. Without one, both are empty.
    page: str
    revision: int

    @classmethod
    def read(cls, form: QueryDict, seen_field: str) -> Self:
        revision = form.get("revision", "")
        number = int(revision) if revision.isdecimal() and len(revision) < 16 else 0
        return cls(form.get(seen_field, ""), fingerprint(form.get("page", "")), number)

    def clashes(self, draft: StampedDraft | None, *, stored: str, sent: str) -> bool:
        """Say, from two fingerprints, whether saving would replace what the page never showed."""
        return stored not in ("", self.seen, sent) and not self._wrote(draft)

    def is_overtaken_by(self, draft: StampedDraft | None) -> bool:
        return draft is not None and self._wrote(draft) and draft.revision >= self.revision

    def _wrote(self, draft: StampedDraft | None) -> bool:
        return bool(draft and self.page and draft.page == self.page)


def fingerprint(text: str) -> str:
    return blake2b(text.encode(), digest_size=16).hexdigest() if text else ""
