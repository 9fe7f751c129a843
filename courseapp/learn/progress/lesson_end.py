"""The score at the foot of a lesson."""

from django.template.loader import render_to_string

from courseapp.learn.course.lessons import Lesson
from courseapp.learn.progress.standing import LessonStanding
from courseapp.learn.quizzes.catalogue import Checkpoint
from courseapp.learn.quizzes.frames import shared
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.scores import Score


def score_notice(lesson: Lesson, record: Record) -> str:
    standing = LessonStanding(lesson, record)
    unfinished = tuple(
        (checkpoint, its.best) for checkpoint, its in standing.checkpoints if its.best < its.total
    )
    return shared(_render, lesson, standing.score, unfinished)


def _render(lesson: Lesson, score: Score, unfinished: tuple[tuple[Checkpoint, int], ...]) -> str:
    context = {"lesson": lesson, "score": score, "unfinished": unfinished}
    return render_to_string("progress/lesson_score.html", context)
