"""Reasons for an instructor to talk to a learner."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.practice.labs.content import load_labs
from courseapp.school.classes.marks import Mark
from courseapp.school.classes.members import Member
from courseapp.school.classes.tasks import exercise_key

QUIET_AFTER = timedelta(days=7)
STUCK_AFTER_FAILURES = 3


@dataclass(frozen=True)
class Obstacle:
    """A check that a learner keeps failing, in the course's words and never in theirs."""

    place: str
    url: str
    check: str
    failures: int


@dataclass(frozen=True)
class Concern:
    member: Member
    overdue: list[Mark]
    obstacles: list[Obstacle]
    # Zero unless they are quiet.
    quiet_days: int

    def __bool__(self) -> bool:
        return bool(self.overdue or self.obstacles or self.quiet_days)


def idle_time(member: Member) -> timedelta:
    return timezone.now() - (member.last_active or member.membership.joined_at)


def concern_for(member: Member) -> Concern:
    marks, idle = member.shared_marks, idle_time(member)
    has_finished = all(mark.is_done for mark in marks) if marks else member.is_complete
    return Concern(
        member,
        overdue=[mark for mark in marks if mark.is_overdue],
        obstacles=list(_obstacles(member)) if member.membership.shares_marks else [],
        quiet_days=idle.days if idle >= QUIET_AFTER and not has_finished else 0,
    )


def concerns_among(members: list[Member]) -> list[Concern]:
    """Return those who are stuck, then those most overdue, then those longest quiet."""
    return sorted(
        filter(None, map(concern_for, members)),
        key=lambda concern: (not concern.obstacles, -len(concern.overdue), -concern.quiet_days),
    )


def _obstacles(member: Member) -> Iterator[Obstacle]:
    unsolved = (tried.question for tried in member.tries if tried.question not in member.right_here)
    for id, failures in Counter(unsolved).items():
        if failures >= STUCK_AFTER_FAILURES:
            yield from _in_a_checkpoint(member, id, failures)
    for row in member.lab_failures:
        lab, is_passed = (
            load_labs().get(row.lab),
            exercise_key("lab", row.lab) in member.credits.done_at,
        )
        if lab and row.repeated_failures >= STUCK_AFTER_FAILURES and not is_passed:
            labels = (check.label_html for check in lab.checks if check.id == row.repeated_check)
            url = reverse("labs:lab", args=[lab.slug])
            yield Obstacle(f"Lab: {lab.title}", url, next(labels, ""), row.repeated_failures)
    marked = sum(bool(exam.finished_at) and not exam.imported for exam in member.sittings)
    if marked >= STUCK_AFTER_FAILURES and not member.passed_exam_here:
        yield Obstacle("the final exam", reverse("quizzes:exam"), "", marked)


def _in_a_checkpoint(member: Member, question_id: str, failures: int) -> Iterator[Obstacle]:
    question = catalogue().questions[question_id]
    for result in member.lessons:
        # Someone who has passed the lesson without this question has moved on.
        if result.lesson.slug == question.lesson and not result.passed_here:
            for checkpoint in catalogue().checkpoints[question.lesson].values():
                if question in checkpoint.questions:
                    place = f"Lesson {result.lesson.number}: {checkpoint.title}"
                    yield Obstacle(place, checkpoint.url, question.summary, failures)
