"""The furthest point that each learner has reached."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from courseapp.engine.content.cache import built_once
from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.school.classes.concerns import QUIET_AFTER, idle_time
from courseapp.school.classes.members import Member


@dataclass
class Stage:
    group: str
    title: str
    url: str = ""
    # Those who got this far and no further.
    stopped: list[Member] = field(default_factory=list)
    working: list[Member] = field(default_factory=list)
    finished: list[Member] = field(default_factory=list)
    # Of those who got further, how many did this on the way and how many did not.
    beyond: int = 0
    skipped: int = 0

    @property
    def reached(self) -> int:
        return self.beyond + len(self.stopped) + len(self.working) + len(self.finished)

    @property
    def segments(self) -> Iterator[tuple[str, int, int]]:
        """Yield the parts of its bar: kind, start and length, in learners."""
        start = 0
        for kind, length in (
            ("beyond", self.beyond),
            ("finished", len(self.finished)),
            ("working", len(self.working)),
            ("stopped", len(self.stopped)),
            ("skipped", self.skipped),
        ):
            if length:
                yield kind, start, length
            start += length


def stages_of(members: list[Member]) -> list[Stage]:
    stages = list(_stages())
    for member in members:
        milestones = list(_milestones(member))
        furthest = max(index for index, done in enumerate(milestones) if done)
        stage = stages[furthest]
        if stage is stages[-1]:
            stage.finished.append(member)
        elif idle_time(member) >= QUIET_AFTER:
            stage.stopped.append(member)
        else:
            stage.working.append(member)
        for earlier, done in zip(stages[:furthest], milestones, strict=False):
            if done:
                earlier.beyond += 1
            else:
                earlier.skipped += 1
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
    """Say, for each of `_stages`, whether the learner has been there."""
    yield True
    for result in member.lessons:
        yield result.started
        yield from (
            not member.answered.isdisjoint(ids) for ids in _checkpoint_ids(result.lesson.slug)
        )
    yield bool(member.sittings)
    yield any(sitting.passed for sitting in member.sittings)


@built_once
def _checkpoint_ids(slug: str) -> list[set[str]]:
    checkpoints = catalogue().checkpoints[slug].values()
    return [{question.id for question in checkpoint.questions} for checkpoint in checkpoints]
