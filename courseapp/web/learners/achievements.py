from django.utils import timezone

from courseapp.web.learners.models import Achievement, Learner


def award(learner_id: int, kind: Achievement.Kind, slug: str) -> None:
    """Record the first time that it was earned here. An imported copy's date is not believed."""
    row, _ = Achievement.objects.get_or_create(learner_id=learner_id, kind=kind, slug=slug)
    if row.imported:
        row.imported, row.earned_at = False, timezone.now()
        row.save(update_fields=["imported", "earned_at"])


class Earned(set[str]):
    """The slugs of a learner's achievements of one kind."""

    # Those that came from a progress file, and have not been earned here since.
    imported: frozenset[str] = frozenset()


def earned(learner: Learner | None, kind: Achievement.Kind) -> Earned:
    rows = list(learner.achievements.filter(kind=kind)) if learner else []
    slugs = Earned(row.slug for row in rows)
    slugs.imported = frozenset(row.slug for row in rows if row.imported)
    return slugs
