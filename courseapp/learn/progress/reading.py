"""How far into a lesson someone has read."""

from django.db import transaction
from django.utils import timezone

from courseapp.learn.course.lessons import Lesson
from courseapp.learn.progress.models import Reading
from courseapp.web.learners.models import Learner

# The section that the template adds after a lesson's own.
FRAMEWORKS_ANCHOR = "in-your-framework"


def section_number(lesson: Lesson, anchor: str) -> int:
    """The section's position from 1, or 0 for the opening or a section that is gone."""
    anchors = [*(section.anchor for section in lesson.sections), FRAMEWORKS_ANCHOR]
    return anchors.index(anchor) + 1 if anchor in anchors else 0


def percent_read(lesson: Lesson, reading: Reading) -> int:
    if reading.finished:
        return 100
    return 100 * section_number(lesson, reading.furthest) // (len(lesson.sections) + 1)


@transaction.atomic
def note_reading(learner: Learner, lesson: Lesson, place: str, *, finished: bool) -> None:
    """Store the reader's place. Going back moves it, but loses nothing that was reached."""
    locked = Reading.objects.select_for_update()
    reading, _ = locked.get_or_create(learner=learner, lesson=lesson.slug)
    if section_number(lesson, place) >= section_number(lesson, reading.furthest):
        reading.furthest = place
        reading.imported = reading.imported and reading.finished and not finished
    reading.place = place
    reading.finished |= finished
    reading.updated_at = timezone.now()
    reading.save()
