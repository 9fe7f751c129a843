"""Mistakes in quiz.yaml and exam.yaml, for `courseapp check`."""

from collections.abc import Iterator
from typing import Any

from django.core import checks

from courseapp.engine.content.explaining import Location
from courseapp.engine.content.files import ContentError, Problem
from courseapp.engine.content.names import look_up
from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.lessons import Lesson, find_text, load_texts
from courseapp.learn.course.markup import MarkupError
from courseapp.learn.course.pages import lesson_body
from courseapp.learn.quizzes.catalogue import Catalogue
from courseapp.learn.quizzes.exhibits import exhibit
from courseapp.learn.quizzes.kinds.base import Question, UnreadableAnswerError, paragraphs, plain


def check_questions(**kwargs: Any) -> list[checks.CheckMessage]:
    try:
        lessons = load_texts()
    except ContentError:
        # The course's own check reports these, and no question can be placed until they are mended.
        return []
    return [
        checks.Error(str(problem), id="quizzes.E001") for problem in sorted({*_problems(lessons)})
    ]


def _problems(lessons: list[Lesson]) -> Iterator[Problem]:
    loaded = Catalogue()
    yield from loaded.problems
    unread = {problem.file for problem in loaded.problems}
    for lesson in lessons:
        if lesson.folder / "quiz.yaml" not in unread:
            yield from _placement_problems(lesson, loaded)
            yield from _activity_problems(lesson, loaded)
    for question in loaded.questions.values():
        for fault in (*_passage(question), *_markup(question), *_answer(question)):
            yield loaded.origins[question.id].problem(*fault)


def _placement_problems(lesson: Lesson, loaded: Catalogue) -> Iterator[Problem]:
    written = loaded.checkpoints[lesson.slug]
    for directive in lesson.directives:
        id = directive.options.get("id")
        if directive.name == "checkpoint" and id and id not in written:
            yield Problem(lesson.file, directive.line, f"quiz.yaml has no checkpoint '{id}'")
    for id, checkpoint in written.items():
        if lesson.checkpoints.count(id) != 1:
            message = f"lesson.md must place this once, with `::: checkpoint id={id}`"
            yield checkpoint.origin.problem(("id",), message)


def _activity_problems(lesson: Lesson, loaded: Catalogue) -> Iterator[Problem]:
    written = loaded.activities[lesson.slug]
    for dialect in DIALECTS.values():
        slots = lesson_body(lesson, dialect).renderer.slots
        for id in slots.keys() - written.keys():
            yield Problem(lesson.file, slots[id].line, f"quiz.yaml has nothing with the id '{id}'")
        for id, activity in written.items():
            try:
                activity.verify(
                    look_up(id, slots, "`predict` or `experiment` in lesson.md"), dialect
                )
            except ValueError as error:
                yield loaded.origins[id].problem((), str(error))


def _passage(question: Question) -> Iterator[tuple[Location, str]]:
    lesson = find_text(question.lesson)
    if lesson is None:
        yield ("lesson",), f"`lesson` must be the slug of a lesson, not '{question.lesson}'"
    elif all(section.anchor != question.passage for section in lesson.sections):
        yield ("passage",), f"'{lesson.slug}' has no heading {{#{question.passage}}}"


def _markup(question: Question) -> Iterator[tuple[Location, str]]:
    for location, text in question.texts():
        try:
            question.prose(text) if location[0] in ("hint", "explanation") else paragraphs(text)
        except ValueError as error:
            yield location, str(error)
    try:
        exhibit(question)
    except ContentError:
        # A broken scenario, which the course's own check reports.
        return
    except ValueError as error:
        yield ("show",), str(error)


def _answer(question: Question) -> Iterator[tuple[Location, str]]:
    """Yield what goes wrong when a question is laid out and given its own solution."""
    try:
        question.controls(question.arrange(""), ())
        verdict = question.grade(question.read(question.posted(question.solution())))
    except (MarkupError, ContentError):
        # Reported with a better line, by `_markup` or by the course's own check.
        return
    except (ValueError, UnreadableAnswerError) as error:
        yield (), str(error)
    else:
        if not verdict.correct:
            why = " ".join(plain(note.text) for note in verdict.notes)
            yield (), f"its own answer is graded wrong: {why}"
