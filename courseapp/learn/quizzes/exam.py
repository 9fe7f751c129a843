"""Drawing the questions of a sitting."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds.base import Question, digest
from courseapp.learn.quizzes.models import Sitting
from courseapp.web.learners.models import Learner

LENGTH = 12


def exam_length() -> int:
    return min(LENGTH, len(catalogue().pool))


def open_sitting(sittings: Sequence[Sitting]) -> Sitting | None:
    """Return the latest unfinished sitting that still has a question."""
    known = catalogue().questions.keys()
    unfinished = (sitting for sitting in reversed(sittings) if not sitting.finished_at)
    return next(
        (sitting for sitting in unfinished if not known.isdisjoint(sitting.questions.split())), None
    )


def start_sitting(learner: Learner, earlier: Sequence[Sitting]) -> Sitting:
    """Return the open sitting, or else start one."""
    if unfinished := open_sitting(earlier):
        return unfinished
    token = digest(learner.key, "exam", [sitting.token for sitting in earlier])
    seen = Counter(id for sitting in earlier for id in sitting.questions.split())
    questions = " ".join(question.id for question in draw(token, seen))
    sitting, _ = learner.sittings.get_or_create(token=token, defaults={"questions": questions})
    return sitting


def draw(seed: str, seen: Counter[str]) -> list[Question]:
    """Draw from each lesson in turn, least seen first, and sort into the course's order."""
    by_lesson: dict[str, list[Question]] = {}
    for question in sorted(
        catalogue().pool, key=lambda question: (seen[question.id], digest(seed, question.id))
    ):
        by_lesson.setdefault(question.lesson, []).append(question)
    dealt = [question for turn in zip_longest(*by_lesson.values()) for question in turn if question]
    slugs = list(catalogue().checkpoints)
    return sorted(dealt[:LENGTH], key=lambda question: slugs.index(question.lesson))
