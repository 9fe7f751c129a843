"""The furthest point that each learner has reached."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta

from django.utils import timezone

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.school.classes.roster import Member

QUIET_AFTER = timedelta(days=7)


@dataclass
class Stage:
    group: str
    title: str
    url: str = ""
    # Those who got this far and no further.
    stopped: list[Member] = field(default_factory=list)
    working: list[Member] = field(default_factory=list)
    finished: list[Member] = field(default_factory=list)
    # How many got further.
    beyond: int = 0

    @property
    def reached(self) -> int:
        return self.beyond + len(self.stopped) + len(self.working) + len(self.finished)

    @property
    def segments(self) -> Iterator[tuple[str, int, int]]:
        """The parts of its bar: kind, start and length, in learners."""
        start = 0
        for kind, length in (
            ("beyond", self.beyond),
            ("finished", len(self.finished)),
            ("working", len(self.working)),
            ("stopped", len(self.stopped)),
        ):
            if length:
                yield kind, start, length
            start += length


def stages_of(members: list[Member]) -> list[Stage]:
    stages = list(_stages())
    cutoff = timezone.now() - QUIET_AFTER
    for member in members:
        furthest = max(index for index, done in enumerate(_milestones(member)) if done)
        stage = stages[furthest]
        if stage is stages[-1]:
            stage.finished.append(member)
        elif (member.last_active or member.membership.joined_at) < cutoff:
            stage.stopped.append(member)
        else:
            stage.working.append(member)
        for earlier in stages[:furthest]:
            earlier.beyond += 1
    return stages


def _stages() -> Iterator[Stage]:
    yield Stage("", "Joined")
    for lesson in load_lessons():
        group = f"{lesson.number}. {lesson.short_title}"
        yield Stage(group, "Began reading", lesson.url)
        for checkpoint in catalogue().checkpoints[lesson.slug].values():
            yield Stage(group, checkpoint.title, checkpoint.url)
    yield Stage("Final exam", "Tried the exam")
    yield Stage("Final exam", "Passed the exam")


def _milestones(member: Member) -> Iterator[bool]:
    """For each of `_stages`, whether the learner has been there."""
    yield True
    for lesson in member.standing.lessons:
        yield lesson.started
        yield from (score.answered > 0 for _, score in lesson.checkpoints)
    yield bool(member.record.sittings)
    yield any(each.passed for each in member.record.sittings)
