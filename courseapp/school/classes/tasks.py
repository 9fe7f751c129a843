"""What an instructor can count towards a mark: lessons, challenges, labs and the exam."""

from dataclasses import dataclass

from django.urls import reverse

from courseapp.engine.content.cache import built_once
from courseapp.learn.course.lessons import Lesson, load_lessons
from courseapp.learn.progress.path import exercises_of
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.exam import exam_length
from courseapp.school.classes.models import Classroom

EXAM = "exam"
# A lesson and the exam have a point for each question.
_EXERCISE_POINTS = {"challenge": 2, "lab": 5}


@dataclass(frozen=True)
class Task:
    kind: str
    key: str
    # Its column's name in a gradebook.
    title: str
    url: str
    # Whose due date it has: a lesson's slug, or `EXAM`.
    unit: str
    points: int
    # The ids of a lesson's questions.
    questions: frozenset[str] = frozenset()


def exercise_key(kind: str, slug: str) -> str:
    return f"{kind}:{slug}"


@built_once
def lesson_question_ids() -> list[tuple[Lesson, frozenset[str]]]:
    return [
        (lesson, frozenset(question.id for question in catalogue().lesson_questions(lesson.slug)))
        for lesson in load_lessons()
    ]


@built_once
def all_tasks() -> list[Task]:
    """Return every task, in the order of the course."""
    tasks = []
    for lesson, ids in lesson_question_ids():
        key, title = f"lesson:{lesson.slug}", f"Lesson {lesson.number}: {lesson.short_title}"
        tasks.append(Task("lesson", key, title, lesson.url, lesson.slug, len(ids), ids))
        for exercise in exercises_of(lesson):
            kind = exercise.kind.value
            key, title = exercise_key(kind, exercise.slug), f"{kind.title()}: {exercise.title}"
            tasks.append(Task(kind, key, title, exercise.url, lesson.slug, _EXERCISE_POINTS[kind]))
    return [*tasks, Task(EXAM, EXAM, "Final exam", reverse("quizzes:exam"), EXAM, exam_length())]


def counted_tasks(classroom: Classroom) -> list[Task]:
    if classroom.counted is None:
        return [task for task in all_tasks() if task.kind in ("lesson", EXAM)]
    return [task for task in all_tasks() if task.key in classroom.counted]
