"""The parts of a lesson's page that are the same for every reader of a dialect."""

from dataclasses import dataclass

from django.template.loader import render_to_string

from courseapp.content.cache import built_once
from courseapp.content.files import ContentError, Problem
from courseapp.course.blocks import Directive
from courseapp.course.directives import DIRECTIVES
from courseapp.course.glossary import Term, find_term
from courseapp.course.lessons import Lesson, load_lessons
from courseapp.course.markup import MarkupError, render_inline
from courseapp.course.rendering import Renderer
from courseapp.wire.dialects.base import Dialect


@dataclass(frozen=True)
class Body:
    # The text before each checkpoint, and after the last.
    passages: list[str]
    renderer: Renderer


@dataclass(frozen=True)
class Frame:
    assets: str
    opening: str
    key_terms: str
    onward: str


@built_once
def lesson_body(lesson: Lesson, dialect: Dialect) -> Body:
    """Its renderer holds any problems."""
    renderer = Renderer(lesson.file, dialect, DIRECTIVES, chapter=lesson.number)
    passages = [""]
    for block in lesson.blocks:
        passages[-1] += renderer.render([block])
        if isinstance(block, Directive) and block.name == "checkpoint":
            passages.append("")
    return Body(passages, renderer)


@built_once
def lesson_frame(lesson: Lesson) -> Frame:
    """Raises `ContentError` for a mistake in the front matter."""
    if problems := front_matter_problems(lesson):
        raise ContentError(*problems)
    by_number = {each.number: each for each in load_lessons()}
    terms: list[Term] = list(filter(None, map(find_term, lesson.terms)))
    context = {
        "lesson": lesson,
        "count": len(by_number),
        "terms": terms,
        "previous": by_number.get(lesson.number - 1),
        "next": by_number.get(lesson.number + 1),
    }
    parts = ("assets", "opening", "key-terms", "onward")
    return Frame(*(render_to_string(f"course/frame.html#{part}", context) for part in parts))


def front_matter_problems(lesson: Lesson) -> list[Problem]:
    problems = [
        lesson.front_matter.problem(("terms", index), f"'{name}' is not in glossary.yaml")
        for index, name in enumerate(lesson.terms)
        if find_term(name) is None
    ]
    texts: dict[tuple[str | int, ...], str] = {("summary",): lesson.summary}
    texts |= {("objectives", index): text for index, text in enumerate(lesson.objectives)}
    for location, text in texts.items():
        try:
            render_inline(text)
        except MarkupError as error:
            problems.append(lesson.front_matter.problem(location, str(error)))
    return problems
