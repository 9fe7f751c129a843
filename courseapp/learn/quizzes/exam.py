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
    """The latest unfinished sitting, if it still has a question and so can be handed in."""
    known = catalogue().questions.keys()
    unfinished = (each for each in reversed(sittings) if not each.finished_at)
    return next((each for each in unfinished if not known.isdisjoint(each.questions.split())), None)


def start_sitting(learner: Learner, earlier: Sequence[Sitting]) -> Sitting:
    """A new sitting, unless one is open."""
    if unfinished := open_sitting(earlier):
        return unfinished
    token = digest(learner.key, "exam", [each.token for each in earlier])
    seen = Counter(id for each in earlier for id in each.questions.split())
    questions = " ".join(question.id for question in draw(token, seen))
    sitting, _ = learner.sittings.get_or_create(token=token, defaults={"questions": questions})
    return sitting


def draw(seed: str, seen: Counter[str]) -> list[Question]:
    """One from each lesson in turn, the least seen first, then put in the course's order."""
    by_lesson: dict[str, list[Question]] = {}
    for question in sorted(
        catalogue().pool, key=lambda each: (seen[each.id], digest(seed, each.id))
    ):
        by_lesson.setdefault(question.lesson, []).append(question)
    dealt = [each for turn in zip_longest(*by_lesson.values()) for each in turn if each]
    slugs = list(catalogue().checkpoints)
    return sorted(dealt[:LENGTH], key=lambda question: slugs.index(question.lesson))
