"""The parts of a lesson's page that are the same for every reader of a dialect."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from django.utils.safestring import SafeString

from courseapp.engine.content.cache import built_once
from courseapp.engine.content.explaining import Location
from courseapp.engine.content.files import ContentError, Problem
from courseapp.engine.wire.dialect import Dialect
from courseapp.learn.course.blocks import is_directive
from courseapp.learn.course.directives import DIRECTIVES
from courseapp.learn.course.glossary import find_term
from courseapp.learn.course.lessons import Lesson, load_lessons, load_notes
from courseapp.learn.course.markup import MarkupError, render_inline
from courseapp.learn.course.rendering import Renderer, Slot


@dataclass(frozen=True)
class Body:
    # What stands before each checkpoint, and after the last: HTML, with the slot that follows it.
    passages: list[list[tuple[SafeString, Slot | None]]]
    renderer: Renderer


@built_once
def lesson_body(lesson: Lesson, dialect: Dialect) -> Body:
    """Render a lesson, cut at its checkpoints. The body's renderer holds any problems."""
    renderer = Renderer(lesson.file, dialect, DIRECTIVES, chapter=lesson.number)
    body, html = Body([[]], renderer), SafeString()
    for block in lesson.blocks:
        html += renderer.render([block])
        if is_directive(block, "checkpoint", "predict", "experiment"):
            slot = next((slot for slot in renderer.slots.values() if slot.line == block.line), None)
            body.passages[-1].append((html, slot))
            html = SafeString()
        if is_directive(block, "checkpoint"):
            body.passages.append([])
    body.passages[-1].append((html, None))
    return body


@built_once
def lesson_context(lesson: Lesson, dialect: Dialect) -> dict[str, Any]:
    """Build the template's context. Raises `ContentError` for a mistake in the lesson."""
    body = lesson_body(lesson, dialect)
    if problems := [*front_matter_problems(lesson), *body.renderer.problems]:
        raise ContentError(*problems)
    series = load_lessons() if lesson.number else load_notes()
    by_place, place = dict(enumerate(series)), series.index(lesson)
    return {
        "lesson": lesson,
        "passages": list(zip_longest(body.passages, lesson.checkpoints)),
        "count": len(series),
        "terms": list(filter(None, map(find_term, lesson.terms))),
        "previous": by_place.get(place - 1),
        "next": by_place.get(place + 1),
    }


def front_matter_problems(lesson: Lesson) -> list[Problem]:
    problems = [
        lesson.front_matter.problem(("terms", index), f"'{name}' is not in glossary.yaml")
        for index, name in enumerate(lesson.terms)
        if find_term(name) is None
    ]
    texts: dict[Location, str] = {("summary",): lesson.summary}
    texts |= {("objectives", index): text for index, text in enumerate(lesson.objectives)}
    for location, text in texts.items():
        try:
            render_inline(text)
        except MarkupError as error:
            problems.append(lesson.front_matter.problem(location, str(error)))
    return problems
