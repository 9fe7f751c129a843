"""What a question borrows from the lessons."""

from django.utils.safestring import SafeString

from courseapp.course.lessons import load_lessons
from courseapp.quizzes.kinds.base import Question, phrase


def passage_title(question: Question) -> SafeString:
    titles = (
        section.title
        for lesson in load_lessons()
        for section in lesson.sections
        if (lesson.slug, section.anchor) == (question.lesson, question.passage)
    )
    return phrase(next(titles, "the lesson"))
