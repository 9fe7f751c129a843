"""Everything that a learner has answered, read once for a request."""

from collections import defaultdict

from django.http import HttpRequest
from django.utils.functional import cached_property

from courseapp.learn.quizzes.models import Attempt, Draft, Sitting
from courseapp.web.learners.identity import current_learner
from courseapp.web.learners.models import Learner


class Record:
    """A learner's attempts, drafts and sittings. Each costs one query, when first used."""

    def __init__(self, learner: Learner | None) -> None:
        self.learner = learner

    @cached_property
    def tries(self) -> defaultdict[str, list[Attempt]]:
        """Group the attempts by question id, oldest first."""
        by_question: defaultdict[str, list[Attempt]] = defaultdict(list)
        for attempt in self.learner.attempts.order_by("created_at", "pk") if self.learner else ():
            by_question[attempt.question].append(attempt)
        return by_question

    @cached_property
    def drafts(self) -> dict[tuple[str, str], Draft]:
        rows = self.learner.drafts.all() if self.learner else ()
        return {(draft.sheet, draft.question): draft for draft in rows}

    @cached_property
    def sittings(self) -> list[Sitting]:
        if not self.learner:
            return []
        return list(Sitting.objects.filter(learner=self.learner).order_by("started_at", "pk"))

    def add(self, attempts: list[Attempt]) -> None:
        """Store attempts, all or none. Those that a racing twin has stored are dropped."""
        # Read first, or the new ones would be listed twice.
        tries = self.tries
        Attempt.objects.bulk_create(attempts, ignore_conflicts=True)
        for attempt in attempts:
            tries[attempt.question].append(attempt)


def record_of(request: HttpRequest) -> Record:
    if "courseapp.record" not in request.META:
        request.META["courseapp.record"] = Record(current_learner(request))
    record: Record = request.META["courseapp.record"]
    return record
