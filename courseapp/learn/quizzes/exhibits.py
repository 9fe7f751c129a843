"""What a question borrows from the lessons."""

from django.utils.safestring import SafeString

from courseapp.engine.content.cache import built_once
from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.excerpts import pick
from courseapp.learn.course.lessons import load_texts
from courseapp.learn.quizzes.kinds.base import Question, phrase


@built_once
def exhibit(question: Question) -> SafeString:
    """Render the payload that `show` names. Raises `ValueError` if there is none."""
    if not question.show:
        return SafeString("")
    if question.show.get("dialect") not in DIALECTS:
        raise ValueError(f"`show` needs a dialect: one of {', '.join(DIALECTS)}")
    return pick(question.show, DIALECTS[question.show["dialect"]]).render()


def passage_title(question: Question) -> SafeString:
    titles = (
        section.title
        for lesson in load_texts()
        for section in lesson.sections
        if (lesson.slug, section.anchor) == (question.lesson, question.passage)
    )
    return phrase(next(titles, "the lesson"))
