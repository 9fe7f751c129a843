"""Keeping the code that a learner writes in the page."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils import timezone

from courseapp.practice.runner.models import CodeDraft
from courseapp.web.learners.drafts import Stamp, fingerprint
from courseapp.web.learners.identity import current_learner
from courseapp.web.learners.models import Learner
from courseapp.web.learners.owners import owner_mark


def list_drafts(request: HttpRequest, key_pattern: str = "") -> dict[str, Any]:
    """Return the learner's code as static/js/runner/code-drafts.js reads it."""
    get_token(request)  # Sets the cookie that a save needs.
    learner = current_learner(request)
    rows = learner.code_drafts.filter(key__regex=key_pattern) if learner else ()
    drafts = {row.key: {"source": row.source, "seen": fingerprint(row.source)} for row in rows}
    return {"owner": owner_mark(request), "drafts": drafts}


@transaction.atomic
def save_draft(learner: Learner, key: str, source: str, stamp: Stamp, *, overwrite: bool) -> bool:
    """Store the code, unless another page has stored other code that this one has not seen."""
    learner.lock()
    draft = learner.code_drafts.filter(key=key).first()
    stored = fingerprint(draft.source) if draft else ""
    if stamp.clashes(draft, stored=stored, sent=fingerprint(source)) and not overwrite:
        return False
    if not stamp.is_overtaken_by(draft):
        stamped = {"page": stamp.page, "revision": stamp.revision, "saved_at": timezone.now()}
        learner.code_drafts.update_or_create(key=key, defaults={"source": source, **stamped})
    return True


def set_older_aside(one: CodeDraft, other: CodeDraft) -> list[CodeDraft]:
    """Give the older of two drafts a key of its own, or return it if dropping it loses nothing."""
    older, newer = sorted([one, other], key=lambda draft: (bool(draft.source), draft.saved_at))
    key = f"old:{fingerprint(older.source)}:{older.key}"[:100]
    kept = CodeDraft.objects.filter(learner__in=[one.learner_id, other.learner_id], key=key)
    if older.source in ("", newer.source) or kept.exists():
        return [older]
    CodeDraft.objects.filter(pk=older.pk).update(key=key)
    return []
