"""A member's marks, from what they did on this site and when."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from django.utils import timezone

from courseapp.learn.quizzes.scores import pass_mark
from courseapp.school.classes.models import Membership
from courseapp.school.classes.tasks import EXAM, Task, counted_tasks

_NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass
class Credits:
    """The work that a learner has done here, with its times. Nothing is ever taken out."""

    # When each question was first answered right and each exercise first solved, by id or key.
    done_at: dict[str, datetime]
    # The right answers in each exam, and when it was handed in.
    exams: list[tuple[int, datetime]]

    def add(self, source: str, right: int, moment: datetime) -> None:
        if source == EXAM:
            self.exams.append((right, moment))
        else:
            self.done_at[source] = min(moment, self.done_at.get(source, moment))

    def points(self, task: Task, before: datetime) -> int:
        if task.kind == EXAM:
            best = max((right for right, moment in self.exams if moment < before), default=0)
            return min(best, task.points)
        if task.kind == "lesson":
            return sum(self.done_at.get(id, _NEVER) < before for id in task.questions)
        return task.points if self.done_at.get(task.key, _NEVER) < before else 0


@dataclass
class Mark:
    task: Task
    due: date | None
    # What the work is worth before the cap on late work, and after it.
    earned: int
    points: float
    is_late: bool
    is_past_due: bool

    @property
    def is_done(self) -> bool:
        return self.earned >= pass_mark(self.task.points)

    @property
    def is_overdue(self) -> bool:
        return self.is_past_due and not self.is_done

    @property
    def is_capped(self) -> bool:
        return self.points < self.earned


def marks_of(membership: Membership, credits: Credits) -> list[Mark]:
    """Mark each task that counts in the member's class."""
    classroom, now, marks = membership.classroom, timezone.now(), []
    for task in counted_tasks(classroom):
        due, deadline = None, _NEVER
        if written := classroom.due_dates.get(task.unit):
            due = date.fromisoformat(written) + timedelta(membership.extra_days)
            deadline = end_of_day(due, classroom.time_zone)
        earned, on_time = credits.points(task, _NEVER), credits.points(task, deadline)
        points = max(on_time, min(earned, rounded(task.points * classroom.late_cap / 100)))
        marks.append(Mark(task, due, earned, points, earned > on_time, deadline <= now))
    return marks


@lru_cache(maxsize=1000)
def end_of_day(day: date, time_zone: str) -> datetime:
    """Return the first instant of the next day, also where the clocks skip or repeat midnight."""
    return datetime.combine(day + timedelta(1), time(), ZoneInfo(time_zone)).astimezone(UTC)


def rounded(points: float) -> float:
    """Round to two places, and make a whole number print as one."""
    points = round(points, 2)
    return int(points) if points == int(points) else points
