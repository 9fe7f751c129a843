from courseapp.web.learners.models import Achievement, Learner


def award(learner_id: int, kind: Achievement.Kind, slug: str) -> None:
    Achievement.objects.update_or_create(
        learner_id=learner_id, kind=kind, slug=slug, defaults={"imported": False}
    )


def earned(learner: Learner | None, kind: Achievement.Kind) -> set[str]:
    if learner is None:
        return set()
    return set(learner.achievements.filter(kind=kind).values_list("slug", flat=True))
