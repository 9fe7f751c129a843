"""Finding and deleting idle anonymous learners whose data nobody else relies on."""

from datetime import datetime
from itertools import islice

from django.db import transaction
from django.db.models import QuerySet

from courseapp.practice.playground.models import Run
from courseapp.web.learners.models import Learner
from courseapp.web.learners.stored_rows import idle_since

# Few enough that the site's writers hardly wait.
_BATCH = 100


def abandoned_since(moment: datetime) -> QuerySet[Learner]:
    sharing = Run.objects.exclude(share_token=None).values("learner")
    unattached = {"account": None, "certificates": None, "memberships": None, "classrooms": None}
    return idle_since(moment).filter(**unattached).exclude(pk__in=sharing)


def delete_abandoned(moment: datetime) -> int:
    """Delete them with all that they stored, and return how many there were."""
    ids, deleted = iter(list(abandoned_since(moment).values_list("pk", flat=True))), 0
    while batch := list(islice(ids, _BATCH)):
        with transaction.atomic():
            # Locked and judged again, since one may have come back meanwhile.
            list(Learner.objects.filter(pk__in=batch).select_for_update())
            _, counts = abandoned_since(moment).filter(pk__in=batch).delete()
        deleted += counts.get(Learner._meta.label, 0)
    return deleted
